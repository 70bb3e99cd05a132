import math
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

import ssa_core
from tests.support.wikis import TOPICS

MEASURES = ["ssa", "ssa-n", "ssa-p", "esa"]
WORDS = " ".join(TOPICS.values()).split()
PAIRS = [(a, b) for a in WORDS for b in WORDS[::3]]

texts = st.lists(st.sampled_from(WORDS) | st.text(st.characters()), max_size=6).map(" ".join)


@pytest.mark.parametrize("measure", MEASURES)
@given(a=texts, b=texts)
def test_scores_are_symmetric_and_from_0_to_1(model, measure, a, b):
    forward, backward = model.score_many([(a, b), (b, a)], measure, unknown="nan")
    assert 0 <= forward == backward <= 1 or (math.isnan(forward) and math.isnan(backward))


@pytest.mark.parametrize("measure", MEASURES)
def test_score_many_gives_the_very_scores_of_score(model, measure, monkeypatch):
    monkeypatch.setattr("ssa_core.model.BATCH", 500)
    pairs = [*PAIRS, ("Cars", "car"), ("the car", "road"), ("car fuel", "road")]
    expected = [model.score(a, b, measure) for a, b in pairs]
    assert model.score_many(iter(pairs), measure).tolist() == expected
    assert model.score_many([], measure).shape == (0,)


@pytest.mark.parametrize("measure", MEASURES)
def test_a_known_word_scores_1_with_itself(model, measure):
    assert model.score("Tigers", "the tiger", measure) == 1


@pytest.mark.parametrize("measure", ["ssa", "ssa-n", "esa"])
def test_words_and_texts_of_one_topic_score_higher(model, measure):
    assert model.score("car", "engine", measure) > model.score("car", "prayer", measure)
    text = "A truck on the road"
    assert model.score(text, "motor fuel", measure) > model.score(text, "piano melody", measure)


@pytest.mark.parametrize("text", ["zzyzx", "the", "", "zzyzx qwerty"])
def test_unknown_words(model, text):
    assert text not in model
    with pytest.warns(ssa_core.UnknownWordWarning, match=repr(text)) as caught:
        assert model.score(text, "car") == 0
    assert caught[0].filename == __file__
    assert math.isnan(model.score("car", text, unknown="nan"))
    with pytest.raises(ssa_core.UnknownWordError):
        model.score_many([("car", text)], unknown="error")
    with pytest.warns(ssa_core.UnknownWordWarning):
        assert model.profile(text) == []


def test_profile_gives_titles_strongest_first(model):
    titles, weights = zip(*model.profile("Guitars", top=5), strict=True)
    assert len(titles) == 5
    assert set(" ".join(titles).lower().split()) <= set(TOPICS["Music"].split())
    assert list(weights) == sorted(weights, reverse=True)


def test_wrong_arguments_say_what_is_right(model):
    with pytest.raises(ValueError, match="choose from ssa, ssa-n, ssa-p, esa"):
        model.score("car", "road", "cosign")
    with pytest.raises(ValueError, match="'nan'"):
        model.score("car", "road", unknown="zero")
    with pytest.raises(ValueError, match="over the limit of 200,000"):
        model.score("car", "road " * 50_000)
    with pytest.raises(TypeError, match="must be a str, not nan"):
        model.score("car", math.nan)


def test_ssa_model_is_the_default(model, monkeypatch):
    with pytest.raises(ssa_core.ModelError, match="SSA_MODEL"):
        ssa_core.load()
    monkeypatch.setenv("SSA_MODEL", str(model.path))
    assert ssa_core.score("car", "road") == ssa_core.load().score("car", "road") > 0


def test_threads_share_a_model(model):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(model.score_many, [PAIRS] * 8))
    assert all((scores == model.score_many(PAIRS)).all() for scores in results)


def test_forked_and_spawned_processes_share_a_model(model):
    expected = model.score_many(PAIRS)

    def check():
        sys.exit(int((model.score_many(PAIRS) != expected).any()))

    children = [multiprocessing.get_context("fork").Process(target=check) for _ in range(4)]
    for child in children:
        child.start()
    for child in children:
        child.join()
    assert [child.exitcode for child in children] == [0] * 4
    assert (pickle.loads(pickle.dumps(model)).score_many(PAIRS) == expected).all()


def test_scoring_writes_nothing_and_imports_nothing_of_the_build(model_folder):
    """Permissions do not bind root, so an audit hook stands in for a read-only folder."""
    code = """if True:
        import os, sys
        def hook(event, args):
            writes = event == "os.mkdir" or event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
            assert not (writes and sys.argv[1] in str(args[0])), args
        sys.addaudithook(hook)
        import ssa_core
        assert ssa_core.score("car", "road", sys.argv[1]) > 0
        outer = "io apps baselines languages evaluation export cli".split()
        others = {"mrjob", "jobs", "ssa_jobs", "mwparserfromhell", "scipy"}
        print(*sorted({*others, *(f"ssa_core.{name}" for name in outer)} & set(sys.modules)))
    """
    assert subprocess.check_output([sys.executable, "-c", code, model_folder]).strip() == b""


def test_a_warning_points_at_the_caller(model):
    with pytest.warns(UserWarning, match="zzyzx") as caught:
        model.matrix(["zzyzx"], ["car"])
    assert caught[0].filename == __file__


def test_the_threads_of_blas_are_left_as_the_caller_set_them(model):
    def pairs():
        seen.extend(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")
        yield "tiger", "lion"

    seen = []
    with threadpool_limits(2):
        model.score_many(pairs())
    assert {*seen} == {2}
