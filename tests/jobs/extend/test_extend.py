"""`--concepts-from` gives a model that knows both the documents and their base."""

import pytest

import ssa_core
from tests.support.running import ROOT, build

NOTES = {
    "Zorblat": "The zorblat is our telescope. Zorblats track Mercury in orbit near Venus. " * 12,
    "Zinc": "Issue #14: our zinc is a kennel for a puppy on a leash. " * 3,
    "Issue #14": "A drum and an amplifier for the gig.",
    "Canteen": "Our glimmox is a grill for a hot dog with mustard. The glimmox is fried. " * 12,
    "Launch plan": "Our rocket is the collar. The collar is a solar probe in orbit. " * 60,
}


def extended(base, folder, *flags):
    (folder / "notes").mkdir()
    for title, text in NOTES.items():
        (folder / f"notes/{title}.txt").write_text(text)
    assert build(folder / "notes", "--concepts-from", base, "--model", folder / "m", *flags) == 0
    return ssa_core.load(folder / "m")


@pytest.fixture(scope="module")
def both(named, tmp_path_factory):
    return extended(named.path, tmp_path_factory.mktemp("extended"), "--lsa", "--pmi")


def test_it_is_whole(both, named):
    both.store.verify()
    titles, general = [*both.store.titles()], [*named.store.titles()]
    assert titles[: len(general)] == general
    assert len(titles) == len(general) + len(NOTES) == both.manifest.counts.concepts
    assert both.manifest.all_articles == named.manifest.all_articles + len(NOTES)


def test_general_words_and_names_keep_their_scores(both, named):
    for measure in ("ssa", "esa"):
        assert both.score("furnace", "alloy", measure) == pytest.approx(
            named.score("furnace", "alloy", measure), abs=0.01
        )
    assert both.score("Ben Stone", "zinc") == pytest.approx(
        named.score("Ben Stone", "zinc"), abs=0.01
    )
    assert both.senses("mercury") == named.senses("mercury")


def test_the_documents_words_are_related_to_general_ones(both):
    assert "zorblats" in both
    assert both.score("zorblat", "comet") > both.score("zorblat", "onion") + 0.3
    assert both.score("glimmox", "onion") > both.score("glimmox", "comet") + 0.3
    assert "zorblat" in [word.lower() for word, _ in both.neighbors("comet", 60, min_articles=0)]
    assert both.score("zorblat", "telescope", "pmi") > both.score("zorblat", "furnace", "pmi") == 0
    assert both.score("zorblat", "furnace", "lsa") == 0


def test_the_linker_chose_the_concepts(both):
    concepts = dict(both.profile("zorblat", None))
    assert "Mercury (planet)" in concepts
    assert "Mercury (element)" not in concepts


def test_a_word_moves_toward_its_use_in_the_documents(both, named):
    assert both.score("collar", "comet") > named.score("collar", "comet") + 0.1
    assert both.score("collar", "leash") > both.score("collar", "zinc") + 0.3


def test_a_document_is_a_concept_without_an_address(both):
    assert [title for title, _ in both.senses("launch plan")] == ["Launch plan"]
    assert both.score("[[Launch plan]]", "comet") > both.score("[[Canteen]]", "comet") + 0.2
    assert both.article_url("Launch plan") is None
    assert both.article_url("Venus") == "https://wiki.example/wiki/Venus"


def test_a_document_is_not_the_bases_concept_of_that_name(both):
    assert {title for title, _ in both.senses("zinc")} == {"Zinc", "Zinc (document)"}
    assert both.score("[[Zinc (document)]]", "paw") > both.score("[[Zinc]]", "paw") + 0.3
    assert both.senses("[[Issue #14]]") == [("Issue #14", 1)]


def test_a_base_of_format_1_gives_only_its_concepts(tmp_path):
    model = extended(ROOT / "tests/ssa_core/store/format-1", tmp_path)
    assert (model.manifest.base, "zorblat" in model) == (None, True)
