"""Floors of accuracy, on the model of 1,500 real English articles and a thousand stubs.

Each floor is about 0.01 under what was measured, which is three times what another random start
of the SVD changes. Where a floor is missed, a change has made the model or the measure worse.
"""

import subprocess
import sys

import numpy as np
import pytest

import ssa_core
from ssa_core.evaluation.metrics import spearman
from ssa_core.evaluation.ratings import read_ratings
from tests.bench import linking
from tests.support.running import script

pytestmark = pytest.mark.large

FLOORS = {"men-dev": 0.653, "word-train": 0.504, "bird": 0.589, "stsb-dev": 0.809}
EMBED_FLOOR = 0.799
LINKING_FLOOR = 0.407


@pytest.fixture(scope="module")
def raw(data, tmp_path_factory):
    folder, dump = tmp_path_factory.mktemp("raw"), data / "corpora/enwiki-raw-multistream.xml.bz2"
    subprocess.run([sys.executable, data / "cases/files/make_stubs.py"], cwd=folder, check=True)
    result = script("mapper_reducer.py", dump, folder / "stubs.xml", "--model", folder / "model")
    assert result.returncode == 0, result.stderr
    return ssa_core.load(folder / "model")


def rated(data, name):
    return read_ratings(data / f"gold/tune/{name}.tsv")


@pytest.mark.parametrize("name", FLOORS)
def test_scores_agree_with_people(raw, data, name):
    own = rated(data, name)
    assert (
        spearman(np.nan_to_num(raw.score_many(own.pairs, unknown="nan")), own.values) > FLOORS[name]
    )


def test_dense_vectors_agree_with_people(raw, data):
    own = rated(data, "stsb-dev")
    assert (
        spearman(np.vecdot(*map(raw.embed, zip(*own.pairs, strict=True))), own.values) > EMBED_FLOOR
    )


def test_training_is_kept(raw):
    assert raw.manifest.training.steps > 100


def test_unrelated_pairs_of_all_kinds_score_alike(raw, data):
    tenths = []
    for name in "men-dev", "word-train", "stsb-dev":
        firsts, seconds = zip(*rated(data, name).pairs, strict=True)
        pairs = zip(
            firsts, np.random.default_rng(0).permutation(np.array(seconds, object)), strict=True
        )
        tenths.append(np.nanquantile(raw.score_many(pairs, unknown="nan"), 0.9))
    assert np.ptp(tenths) < 0.12


def test_boilerplate_is_near_nothing(raw):
    near = {word.lower() for word, _ in raw.neighbors("France", 20)}
    assert near.isdisjoint({"references", "reference", "commune", "department", "region"})
    assert raw.score("France", "references") < 0.2 < raw.score("France", "Belgium")
    assert raw.score("references", "external") < raw.score("references", "mention")


@pytest.mark.parametrize("word", ["Moon", "Earth", "Sun", "Netherlands", "war"])
def test_an_article_does_not_make_a_word_a_rare_name(raw, word):
    assert raw.score(f"the {word}", word) == 1


def test_the_linker_is_fitted_and_beats_the_commonest_sense(raw, data):
    judged, report = linking.documents(data / "tasks/linking/tune/oke.jsonl"), raw.manifest.report
    ours, commonest = linking.accuracy(raw, judged)
    assert raw.manifest.linker
    assert ours > max(LINKING_FLOOR, commonest + 0.035)
    assert report.linker.precision > report.commonest_sense.precision
    assert report.by_model > report.by_overlap


@pytest.mark.parametrize(
    "text", ["How long does it take?", "She keeps the lead, and they want to build on it."]
)
def test_everyday_words_are_no_mentions(raw, text):
    assert raw.link(text) == []
