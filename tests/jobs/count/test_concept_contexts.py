"""The concepts' own rows, in whole builds."""

from jobs.count import concept_contexts
from tests.support import dumps
from tests.support.running import built
from tests.support.wikis import FIELDS


def row_of(model, title):
    store, titles = model.store, [*model.store.titles()]
    row = store.concepts.vectors(titles.index(title))
    words = dict(
        zip(map(store.context_stems.__getitem__, row.words), row.word_weights, strict=True)
    )
    return words, {titles[concept] for concept in row.neighbors}


def test_a_row_has_the_words_and_concepts_around_the_mentions(named):
    words, neighbors = row_of(named, "Mercury (planet)")
    assert {"orbit", "comet"} <= words.keys()
    assert not {"toxic", "zinc"} & words.keys()
    near = {title for title in neighbors if not title.startswith("Report")}
    assert near == {*next(iter(FIELDS.values())).values()} - {"Mercury (planet)"}


def test_an_article_that_nothing_links_has_a_row_of_its_own_text(named):
    words, neighbors = row_of(named, "Lonely Probe")
    assert "rocket" in words
    assert neighbors == {"Venus"}


def test_a_common_concept_makes_no_more_keys_than_a_fairly_common_one(tmp_path, monkeypatch):
    def keys(articles):
        made.clear()
        pages = {f"Page {n}": f"alpha [[Hub]] beta [[Spoke]] gamma{n}" for n in range(articles)}
        model = built(dumps.write(tmp_path / str(articles), dumps.xml(pages)))
        assert "Spoke" in row_of(model, "Hub")[1]
        return sum(made)

    def counted(starts, *rest):
        made.append(len(starts))
        return around(starts, *rest)

    made, around = [], concept_contexts._around
    monkeypatch.setattr(concept_contexts, "_around", counted)
    assert 0 < keys(3000) < 1.3 * keys(500)


def test_an_article_of_stop_words_may_mention_a_concept_very_often(tmp_path):
    pages = {
        "Empty": "[[Hub|the]] the " * 9,
        "Other": "alpha [[Hub]] beta " * 9,
        "Long": "gamma " * 99,
    }
    assert row_of(built(dumps.write(tmp_path / "d", dumps.xml(pages))), "Hub")[1] == {"Other"}
