"""The linker is fitted and checked on articles that its tables have not seen."""

import random
import re

import numpy as np
import pytest

from jobs.corpus.held_out import MOST_SHARE, is_held_out
from jobs.learn import driver
from ssa_core.apps.tagging import tag
from ssa_core.linking.senses import concept_of, entry_of
from ssa_core.linking.weights import default_weights
from ssa_core.store.columns import fingerprints
from tests.support import dumps
from tests.support.running import built
from tests.support.wikis import FIELDS, wiki_of_names


def held_out(titles):
    return [title for title in titles if is_held_out(fingerprints([title]), MOST_SHARE)[0]]


def knowledge(store):
    """All that the linker reads of some names and their concepts."""
    known = {}
    for name in "mercury", "zinc", "secret", "quicksilver":
        if entry := entry_of(store, "en", [name]):
            known[name] = entry._replace(concepts=[*map(store.title, entry.concepts)])
    for title in "Mercury (planet)", "Venus":
        row = store.concepts.vectors(concept_of(store, "en", title))
        words = {store.context_stems[rank] for rank in row.words}
        known[title] = (
            row.mentions,
            "mustard" in words,
            "Sausage" in map(store.title, row.neighbors),
        )
    return known


def test_what_a_held_out_article_adds_is_in_the_model_but_not_in_the_fit(tmp_path, monkeypatch):
    seen, report = [], driver.text_report
    monkeypatch.setattr(
        driver,
        "text_report",
        lambda store, *rest: seen.append(knowledge(store)) or report(store, *rest),
    )
    pages = wiki_of_names()
    more = " mustard [[Venus|mercury]] [[Sausage]] zinc [[Secret]] [[Venus|zinc]] mustard" * 30
    title = held_out(pages)[-1]
    versions = pages, pages | {title: pages[title] + more}
    models = [
        built(dumps.write(tmp_path / f"{n}.xml", dumps.xml(own))) for n, own in enumerate(versions)
    ]
    before, after = (knowledge(model.store) for model in models)
    assert seen[0] == seen[1]
    assert [name for name in after if before.get(name) != after[name]] == [
        "mercury",
        "zinc",
        "secret",
        "Venus",
    ]


def editors_wiki(seed, articles):
    """Each field's "Echo" is its own. Editors link "ore" seldom, and "Yarrow" once an article."""
    draw, fields = random.Random(seed), [words.split() for words in FIELDS]
    for number in range(articles):
        field, lines = number % len(fields), []
        for line in range(6):
            echo = field if draw.random() < 0.8 else draw.randrange(len(fields))
            names = [f"[[Echo ({echo})|Echo]]", "Yarrow" if line else "[[Yarrow]]"]
            names += (
                "[[ore]]" if draw.random() < 0.02 else "ore",
                f"[[Topic {field}{draw.randrange(9)}]]",
            )
            lines.append(
                " ".join(f"{' '.join(draw.choices(fields[field], k=5))} {name}" for name in names)
                + "."
            )
        yield f"Story {seed} {number}", "\n\n".join(lines)


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    content = dumps.xml(dict(editors_wiki(0, 900)))
    return built(dumps.write(tmp_path_factory.mktemp("editors") / "wiki.xml", content))


def test_a_given_spans_score_is_how_often_it_is_right(fitted):
    scores, rights = [], []
    for _, text in editors_wiki(1, 60):
        for line in text.split("\n\n"):
            title, plain = (
                re.findall(r"Echo \(\d\)", line)[0],
                re.sub(r"Echo \(\d\)\||[][]", "", line),
            )
            (mention,) = fitted.link(plain, [re.search("Echo", plain).span()])
            scores.append(mention.score)
            rights.append(mention.title == title)
    assert np.mean(rights) > 0.78
    assert np.mean(scores) == pytest.approx(np.mean(rights), abs=0.08)


def test_a_name_that_is_linked_only_once_is_a_mention_and_an_everyday_word_is_not(fitted):
    scores = {m.title: m.score for m in fitted.link("A toxic alloy Yarrow smelt ore.", threshold=0)}
    assert scores["Yarrow"] > 0.8
    assert scores.get("Ore", 0) < 0.35


def test_the_report_sets_the_linker_beside_the_commonest_sense(fitted):
    report = fitted.manifest.report
    assert report.articles == len(held_out(dict(editors_wiki(0, 900))))
    assert report.linker.given > 0.9 > 0.75 > report.commonest_sense.given


def test_a_wiki_with_few_links_keeps_the_default_weights(named, fitted):
    assert (bool(named.manifest.linker), bool(fitted.manifest.linker)) == (False, True)


def test_tags_are_ranked_as_the_wikis_own_openings_teach(tmp_path):
    """Here an article is about what it mentions last, and so against the default weights."""
    draw, words, pages = random.Random(0), next(iter(FIELDS)).split(), {}
    for number in range(2400):
        topics = [f"[[Topic {n}]]" for n in draw.sample(range(40), 4)]
        lines = ([topics[-1]], topics)
        pages[f"Story {number}"] = "\n\n".join(
            " ".join(f"{' '.join(draw.choices(words, k=16 // len(line)))} {link}" for link in line)
            for line in lines
        )
    model = built(dumps.write(tmp_path / "wiki.xml", dumps.xml(pages)))
    text = " ".join(f"orbit comet probe lunar Topic {n}" for n in (1, 2, 3, 4))
    assert model.manifest.tagger["first"] > 0 > default_weights()["tags"]["first"]
    assert tag(model, text)[0][0].title == "Topic 4"
