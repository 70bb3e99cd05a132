import itertools
import json
import shutil

import numpy as np
import pytest
from scipy import stats

import ssa_core
from ssa_core.measures.thesis import SsaP
from ssa_core.store.manifest import Parameters

PAIRS = list(itertools.combinations(["car", "road", "fuel", "tiger", "lion", "fur", "monk"], 2))


def write(path, pairs, ratings):
    path.write_text("".join(f"{a}\t{b}\t{r}\n" for (a, b), r in zip(pairs, ratings, strict=True)))
    return path


def test_every_pair_counts(ssa, model, tmp_path):
    ratings = np.arange(22)[::-1]
    path = write(tmp_path / "rated.tsv", [*PAIRS, ("car", "zzyzx")], ratings)
    results = json.loads(ssa("evaluate", path, path, "--measure", "ssa,esa", "--json")[1])
    assert [result["measure"] for result in results] == ["ssa", "esa", "ssa", "esa"]
    result, scores = results[1], [*model.score_many(PAIRS, "esa"), 0]
    assert (result["pairs"], result["coverage"]) == (22, 21 / 22)
    assert result["spearman"] == pytest.approx(stats.spearmanr(scores, ratings).statistic)
    assert result["spearman_interval"][0] < result["spearman"] < result["spearman_interval"][1]


def test_the_threshold_comes_from_the_training_file(ssa, model, tmp_path):
    scores = model.score_many(PAIRS)
    answers = (scores > np.median(scores)).astype(int)
    train = write(tmp_path / "train", PAIRS, answers)
    opposite = write(tmp_path / "test", PAIRS, 1 - answers)
    results = json.loads(ssa("evaluate", train, opposite, "--train", train, "--json")[1])
    assert [result["accuracy"] for result in results] == [1, 0]
    assert "--train" in ssa("evaluate", train)[2]


def test_a_table_and_a_plot(ssa, tmp_path):
    path = write(tmp_path / r"$\x$.tsv", PAIRS, range(21))
    code, out, _ = ssa("evaluate", path, "--plot", tmp_path / "plot.png")
    assert code == 0
    assert out.splitlines()[1].split()[:4] == [path.name, "ssa", "21", "100.0%"]
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_tune_finds_the_parameters_behind_the_ratings_and_stores_them(ssa, model, tmp_path):
    folder = shutil.copytree(model.path, tmp_path / "model")
    hidden = Parameters(delta=0.7, lambda_=0.5, gamma=1.5)
    ratings = model.score_many(PAIRS, SsaP(model.store, hidden))
    assert ssa("tune", write(tmp_path / "rated", PAIRS, ratings), "--model", folder)[0] == 0
    tuned = ssa_core.load(folder)
    assert tuned.manifest.tuned == hidden
    assert (tuned.score_many(PAIRS, "ssa-p") == ratings).all()
    assert (tuned.score_many(PAIRS, "ssa-n") == model.score_many(PAIRS, "ssa-n")).all()
    assert ssa("tune", "--reset", "--model", folder)[0] == 0
    assert ssa_core.load(folder).manifest == model.manifest


def test_tune_refuses_ratings_of_unknown_words(ssa, model, tmp_path):
    folder = shutil.copytree(model.path, tmp_path / "model")
    code, _, err = ssa("tune", "--model", folder)
    assert code == 1
    assert "no setting agrees with hm30.tsv, hm65.tsv" in err


@pytest.mark.parametrize("name", ["plot.xyz", "nowhere/plot.png"])
def test_a_plot_that_cannot_be_written_is_refused_first(ssa, tmp_path, name):
    code, _, err = ssa("evaluate", "missing.csv", "--plot", tmp_path / name)
    assert (code, "cannot write" in err) == (2, True)
