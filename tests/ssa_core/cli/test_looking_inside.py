import json
from html.parser import HTMLParser

import numpy as np
import pytest

from tests.support import dumps
from tests.support.running import built
from tests.support.wikis import TOPICS

TEXTS = "The tiger hunted its prey in the jungle", "A lion is a predator of the jungle"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def test_profile(ssa, model):
    found = json.loads(ssa("profile", "tiger", "--top", 3, "--json")[1])
    assert [(row["concept"], row["weight"]) for row in found] == model.profile("tiger", 3)


@pytest.mark.parametrize("measure", ["ssa", "ssa-n"])
def test_neighbors_are_words_of_the_topic_with_their_scores(ssa, model, measure):
    found = json.loads(ssa("neighbors", "guitars", "--top", 5, "--measure", measure, "--json")[1])
    words, scores = ([row[name] for row in found] for name in ("word", "score"))
    assert len(words) == 5
    assert scores == sorted(scores, reverse=True)
    assert scores == pytest.approx([model.score("guitar", word, measure) for word in words])
    assert measure != "ssa" or len({*words} & {*TOPICS["Music"].split()} - {"guitar"}) >= 4


@pytest.mark.parametrize("pair", [("tiger", "lion"), TEXTS])
def test_an_explanation_adds_up(ssa, model, pair):
    facts = json.loads(ssa("explain", *pair, "--json")[1])
    assert facts["score"] == model.score(*pair)
    assert sum(part["score"] for part in facts["parts"]) == pytest.approx(facts["score"])
    assert facts["concepts"]
    assert bool(facts["pairings"]) == (pair == TEXTS)


def test_the_page_stands_alone_and_text_stays_text(ssa, pages, tmp_path):
    title = "Tiger \"&' co"
    renamed = {t: text.replace("[[tiger]]", f"[[{title}|tiger]]") for t, text in pages.items()}
    base = b"<siteinfo><base>https://wiki.example/wiki/Main_Page</base>"
    dump = dumps.write(tmp_path / "wiki.xml", dumps.xml(renamed).replace(b"<siteinfo>", base))
    text, page = (
        f"[[{title}]] {TEXTS[0]} <script>alert(1)</script><img src=x>",
        tmp_path / "why.html",
    )
    flags = "--html", page, "--top", 500, "--model", built(dump).path
    assert ssa("explain", text, TEXTS[1], *flags)[0] == 0
    read = Page(page)
    assert text in read.text
    assert title in read.text
    assert "svg" in read.tags
    assert not read.tags & {"script", "img", "link"}
    assert "https://wiki.example/wiki/Tiger_%22%26%27_co" in read.addresses
    assert all(address.startswith("https://wiki.example/wiki/") for address in read.addresses)


def test_matrix(ssa, model):
    rows, columns = ["car", "tiger"], ["road", "jungle", "tiger"]
    scores = json.loads(ssa("matrix", *rows, "--against", *columns, "--json")[1])["scores"]
    assert np.allclose(scores, [[model.score(a, b) for b in columns] for a in rows])
    assert ssa("matrix", "=car", "tiger")[1].splitlines()[0] == "\t'=car\ttiger"


def test_expand_suggests_new_terms_of_the_topic(ssa):
    found = json.loads(ssa("expand", "car engine", "--top", 4, "--json")[1])
    words = {row["term"] for row in found["words"]}
    assert len(words) == len(found["concepts"]) == 4
    assert words < {*TOPICS["Vehicles"].split()} - {"car", "engine"}
