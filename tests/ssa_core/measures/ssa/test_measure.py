import itertools
import random
from dataclasses import fields

import numpy as np
import pytest

import ssa_core
from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.settings import Settings
from tests.support import dumps
from tests.support.running import built
from tests.support.wikis import COMMON, TOPICS

TOPIC_OF = {word: topic for topic, words in TOPICS.items() for word in words.split()}
WORDS = list(TOPIC_OF)


def separation(model, measure):
    """How often two words of one topic score above two of different topics."""
    pairs = list(itertools.combinations(WORDS, 2))
    scores = model.score_many(pairs, measure)
    same = np.array([TOPIC_OF[a] == TOPIC_OF[b] for a, b in pairs])
    return np.greater.outer(scores[same], scores[~same]).mean()


@pytest.mark.parametrize("part", ["concepts", "topic", "usage"])
def test_each_part_alone_tells_the_topics_apart(model, part):
    weights = dict.fromkeys(["concepts", "senses", "topic", "usage"], 0) | {part: 1}
    assert separation(model, Ssa(model.store, Settings(**weights))) > 0.7


def test_different_words_never_tie_at_1(model):
    scores = model.score_many(itertools.combinations(WORDS, 2))
    assert 0.5 < scores.max() < 1


def test_an_unseen_word_is_reached_through_its_parts(model):
    assert "nonmusical" not in model
    assert 1 > model.score("nonmusical", "music") > model.score("nonmusical", "truck")
    assert model.score("guitartruck", "piano") > model.score("guitartruck", "monk")
    assert model.score("guitartruck", "engine") > model.score("guitartruck", "monk")
    with pytest.warns(ssa_core.UnknownWordWarning):
        assert model.score("nonmusical", "music", "ssa-n") == 0


@pytest.mark.parametrize(
    ("closer", "further"),
    [("Zzyzx has 40 cars", "Zzyzx has 41 cars"), ("Zzyzazx had 40 cars", "Quux had 40 cars")],
)
def test_numbers_and_names_are_evidence(model, closer, further):
    text = "40 cars of Zzyzx"
    assert model.score(text, closer) > model.score(text, further)


def test_texts_of_stop_words_or_names_are_compared_by_their_wording(model):
    assert model.score("it is here", "it is there") > model.score("it is here", "it was there") > 0
    assert model.score("Zzyzx Quux", "Quux of Zzyzx") > model.score("Zzyzx Quux", "Quux Blorf") > 0


def test_a_telling_word_counts_for_more(model):
    assert model.score("tiger year", "tiger monk") > model.score("tiger year", "year monk")


def test_words_that_editors_link_to_one_concept_share_a_sense(tmp_path):
    pages = {"A": "[[car]] " * 5 + "[[Car|motor]] [[Engine|motor]] " * 5 + "[[road]] " * 5}
    model = built(dumps.write(tmp_path / "d", dumps.xml(pages)))
    only = Ssa(model.store, Settings(concepts=0, topic=0, usage=0))
    assert model.score("car", "motor", only) > model.score("car", "road", only) + 0.2


def test_long_texts_are_compared_whole(model):
    long = " ".join([*WORDS, *COMMON.split()])
    shares = {part.name: part.score for part in model.explain(long, long + " zzyzx").parts}
    assert shares["pairings"] == shares["wording"] == 0
    assert sum(shares.values()) > 0.9


@pytest.mark.parametrize(
    "pair",
    [
        ("car", "engine"),
        ("tigers", "tiger"),
        ("nonmusical", "song"),
        ("The 2 lions of Zzyzx hunted", "Zzyzx kept 2 tigers in the jungle"),
        ("it is here", "it is there"),
    ],
)
def test_an_explanation_adds_up(model, pair):
    explanation = model.explain(*pair, top=None)
    assert explanation.score == model.score(*pair) > 0
    assert sum(part.score for part in explanation.parts) == pytest.approx(explanation.score)
    for part in explanation.parts:
        if part.name in ("concepts", "senses", "pairings", "wording"):
            assert sum(share for _, share in part.evidence) <= part.score + 1e-6


def test_an_explanation_names_concepts_and_words_of_the_topic(model):
    concepts, _, topic, *_ = model.explain("guitar", "piano", top=3).parts
    names = " ".join(name for name, _ in concepts.evidence + topic.evidence)
    assert {TOPIC_OF.get(word) for word in names.lower().split()} == {"Music"}


def test_lsa_is_built_on_request(model, dump, tmp_path):
    with pytest.raises(ssa_core.UsageError, match="--lsa"):
        model.score("car", "road", "lsa")
    with_lsa = built(dumps.write(tmp_path / "d", dump.read_bytes()), "--lsa")
    assert separation(with_lsa, "lsa") > 0.95
    assert with_lsa.score("car fuel", "road", "lsa") > with_lsa.score("car fuel", "monk", "lsa")


def test_a_negation_and_clashing_numbers_lower_the_score(model):
    text = "2 tigers hunt in the jungle"
    for other in ("2 tigers do not hunt", "3 tigers hunt"):
        assert model.score(text, other) < 0.97 * model.score(text, "2 tigers hunt")


@pytest.mark.parametrize("form", ["{}.", "{}?", "the {}", "The {}."])
def test_a_last_mark_and_a_first_article_hardly_move_a_score(model, form):
    rng = random.Random(0)
    pairs = [[" ".join(rng.sample(WORDS, rng.randint(1, 3))) for _ in "ab"] for _ in range(100)]
    changed = model.score_many([[*map(form.format, pair)] for pair in pairs])
    assert changed == pytest.approx(model.score_many(pairs), abs=0.03)


def test_there_are_at_most_25_settings():
    assert len(fields(Settings)) <= 25


def test_a_pair_scores_the_same_in_any_batch(model):
    rng, pieces = random.Random(0), [*WORDS, "nonmusical", "zzyzx", "7", "the", "not"]
    texts = [" ".join(rng.choices(pieces, k=rng.randint(2, 30))) + "." for _ in range(120)]
    pairs = [*itertools.pairwise([*texts, *WORDS])]
    assert model.score_many(pairs).tolist() == [model.score(b, a) for a, b in pairs]


@pytest.mark.parametrize("form", ["{} {}", "the {} is {} in the year"])
def test_a_shared_negation_is_no_likeness(model, form):
    plain, negated = ([form.format(w, mark) for w in ("tiger", "piano")] for mark in ("so", "not"))
    assert model.score(*negated) == pytest.approx(model.score(*plain), abs=0.05)
    assert "not" not in model.explain(*negated).shared
    assert np.dot(*model.embed(negated)) == pytest.approx(np.dot(*model.embed(plain)), abs=1e-5)


def test_an_unseen_word_is_not_one_that_begins_alike(model):
    said = "the monk saw a {} by the road".format
    assert model.score(said("jungqozzy"), said("jungle")) < model.score(said("lion"), said("tiger"))
    assert model.score(said("junggle"), said("jungle")) > model.score(said("lion"), said("tiger"))


def test_any_number_of_terms_is_summed(model):
    measure, words = model.default_measure, model.words("tiger lion piano")
    assert (
        measure.word_matrix(words * 11_000, words[:1])[-3:] == measure.word_matrix(words, words[:1])
    ).all()


def test_a_text_of_the_plain_reader_is_scored(model):
    measure, texts = model.default_measure, ("tiger prey", "lion jungle")
    assert measure.score_texts(*map(measure.titles.read, texts)) == model.score(*texts)


def test_a_negated_word_is_not_the_word(model):
    assert model.score("not tiger", "tiger") < 0.9
    assert model.score("the tiger", "tiger") == model.score("no tiger", "not tiger") == 1


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("for the tiger", "against the tiger"),
        ("He was hunting", "She was hunting"),
        ("a tiger to", "a tiger from"),
    ],
)
def test_outer_stop_words_tell_texts_apart(model, a, b):
    assert 0.5 < model.score(a, b) < 0.95


def test_articles_do_not_nor_those_that_only_one_side_has(model):
    assert model.score("the tiger", "A tiger.") == model.score("with tigers", "tiger") == 1
