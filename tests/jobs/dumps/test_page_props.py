"""Wikidata ids, from the wiki's table to everything that shows a concept."""

import gzip
import json

import pytest
import spacy
from fastapi.testclient import TestClient

import ssa_core
from jobs.dumps.page_props import PageProps
from ssa_core import Concept
from ssa_core.cli import main
from ssa_core.server.app import create_app
from ssa_core.server.settings import Settings
from tests.support import dumps
from tests.support.running import build, built
from tests.support.wikis import COMMON, FIELDS, foreign, wiki_of_names

WORDS = " ".join([*FIELDS, COMMON]).split()
TITLES = ["Mercury (element)", "Venus", *map(str.capitalize, WORDS)]
TEXT = "Mercury is a toxic liquid, like molten zinc."


def with_ids(folder, language, translated):
    """Each of `TITLES` has an article, and the ids from Q100 on."""
    pages = {title: f"{title} is known." for title in TITLES} | wiki_of_names()
    pages = {
        translated(t): translated(text) if "#" not in text else text for t, text in pages.items()
    }
    pages["Choice"] = "It may be:\n* [[Venus]]\n* [[Zinc]]"
    numbered = [dumps.page(*page, number=n) for n, page in enumerate(pages.items(), 1)]
    rows = [(n + 1, "wikibase_item", f"Q{100 + n}") for n in range(len(TITLES))]
    rows += (len(pages), "disambiguation", ""), (2, "displaytitle", r"(1,\'wikibase_item\',\'Q9\'")
    table = dumps.write(
        folder / "props.sql.gz", gzip.compress(dumps.page_props(rows, f"{language}wiki"))
    )
    content = dumps.xml(numbered, language=language, database=f"{language}wiki")
    return built(dumps.write(folder / "wiki.xml", content), "--page-props", table)


@pytest.fixture(scope="module")
def identified(tmp_path_factory):
    return with_ids(tmp_path_factory.mktemp("ids"), "en", str)


@pytest.mark.parametrize("name", ["Mercury (element)", "quicksilver", "[[Quicksilver]]", "Q100"])
def test_a_concept_is_found_by_its_title_a_redirect_or_its_id(identified, name):
    assert identified.concept(name) == Concept("Mercury (element)", None, "Q100")


def test_what_has_no_id(identified, named):
    assert identified.concept("Zinc") == Concept("Zinc", None, None)
    assert named.concept("Venus") == Concept("Venus", "https://wiki.example/wiki/Venus", None)
    assert [*map(identified.concept, ["Zzyzx", "Q99", ""])] == [None] * 3


def test_the_table_marks_disambiguation_pages(identified):
    assert identified.concept("Choice") is None
    assert sorted(title for title, _ in identified.senses("choice")) == ["Venus", "Zinc"]


@pytest.mark.parametrize("flags", [[], ["--max-mb", "1"]])
def test_ssa_link_gives_ids_also_from_a_pack(identified, tmp_path, capsys, flags):
    assert (
        main(
            [
                "pack",
                str(tmp_path / "m.ssa"),
                "--allow-private",
                "--model",
                str(identified.path),
                *flags,
            ]
        )
        == 0
    )
    capsys.readouterr()
    assert main(["link", TEXT, "--model", str(tmp_path / "m.ssa")]) == 0
    assert json.loads(capsys.readouterr().out)["mentions"][0]["wikidata"] == "Q100"


def test_the_server_and_spacy_give_ids(identified):
    with TestClient(
        create_app(Settings(str(identified.path), identified.languages)), "http://localhost"
    ) as client:
        assert client.post("/link", json={"text": TEXT}).json()["mentions"][0]["wikidata"] == "Q100"
    nlp = spacy.blank("en")
    nlp.add_pipe("ssa", config={"model": str(identified.path)})
    ids = {span.kb_id_: span._.wikidata for span in nlp(TEXT).ents}
    assert (ids["Mercury (element)"], ids["Zinc"]) == ("Q100", None)


def test_documents_keep_the_ids_of_their_base(identified, tmp_path):
    (tmp_path / "notes.txt").write_text(f"{TEXT}\n" * 20)
    extended = built(tmp_path / "notes.txt", "--concepts-from", identified.path)
    extended.store.verify()
    assert extended.concept("Venus").wikidata == "Q101"


def test_ids_are_all_the_seed_that_a_bridge_needs(identified, bridge, tmp_path):
    other = with_ids(tmp_path, "xx", foreign)
    assert bridge(tmp_path / "m", models=(identified, other)) == 0
    bridged = ssa_core.load(tmp_path / "m").between(["en", "xx"])
    assert (
        bridged.score("comet", foreign("orbit")) > bridged.score("mustard", foreign("orbit")) + 0.2
    )
    assert {bridged.concept(name).wikidata for name in ("Venus", "Q101")} == {"Q101"}


ROWS = [(1, "wikibase_item", "Q1")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.sql", dumps.page_props(ROWS, "rmwiki"), "is of rmwiki, but the input is of enwiki"),
        (
            "rmwiki-latest-page_props.sql",
            dumps.page_props(ROWS).partition(b"\n")[2],
            "is of rmwiki",
        ),
        ("a.sql", dumps.page_props(ROWS, "enwiki")[:-25], "is cut off"),
        (
            "a.sql.gz",
            gzip.compress(dumps.page_props(ROWS, "enwiki"), mtime=0)[:-9],
            "download it again",
        ),
        ("a.sql", b"CREATE TABLE `langlinks`;", "is not a table page_props"),
        ("a.sql", None, "is no file"),
    ],
    ids=range(6),
)
def test_a_wrong_table_is_refused(tmp_path, capsys, name, content, cause):
    site = b"<base>https://en.wikipedia.org/wiki/Main_Page</base><case>"
    dump = dumps.write(tmp_path / "wiki.xml", dumps.xml({"A": "b"}).replace(b"<case>", site))
    if content:
        dumps.write(tmp_path / name, content)
    assert build(dump, "--model", tmp_path / "m", "--page-props", tmp_path / name) == 1
    assert cause in capsys.readouterr().err


def test_a_real_table(data):
    props = PageProps.read(data / "dumps/rmwiki-20240301-page_props.sql.gz")
    assert [*map(props.item_of, (1, 799, 3824, 14564))] == [5296, 72, 662541, 0]
