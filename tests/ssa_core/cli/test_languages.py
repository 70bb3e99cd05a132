import json
import shutil

import pytest

import ssa_core
from tests.support.wikis import foreign, lexicon

RATED = [("tiger", "lion", 4), ("car", "road", 3), ("year", "north", 2), ("monk", "truck", 0)]


@pytest.fixture
def parallel(tmp_path):
    rows = "".join(f"{foreign(a)};{foreign(b)};{a};{b};{rating}\n" for a, b, rating in RATED)
    (tmp_path / "both.csv").write_text(f"XX.1;XX.2;EN.1;EN.2;score\n{rows}")
    return tmp_path / "both.csv"


def test_combine_names_the_languages_that_it_left_out(ssa, foreign_model, parallel, tmp_path):
    flags = "--with", foreign_model.path, f"parallel:{parallel}"
    result = json.loads(ssa("combine", "tiger", "lion", "--json", *flags)[1])
    assert result["score"] == pytest.approx(sum(result["scores"].values()) / 2)
    (tmp_path / "pairs").write_text("tiger\tlion\ntiger\tcub\n")
    rows = ssa("combine", "--pairs", tmp_path / "pairs", *flags)[1].splitlines()
    assert [row.split("\t")[2] for row in rows] == ["", "xx"]


def test_a_lexicon_the_wrong_way_round_is_named(ssa, foreign_model, tmp_path):
    (path := tmp_path / "xx-en.tsv").write_text("".join(f"{b}\t{a}\n" for a, b in lexicon()))
    command = "combine", "tiger", "lion", "--with", foreign_model.path
    assert f"Write reverse-lexicon:{path}" in ssa(*command, f"lexicon:{path}")[2]
    assert foreign("tiger | lion") in ssa(*command, f"reverse-lexicon:{path}")[1]


def test_combinations(ssa, foreign_model, parallel, tmp_path):
    flags = "--with", foreign_model.path, f"parallel:{parallel}", "--columns", "en1,en2,score"
    rows = json.loads(
        ssa("combinations", parallel, *flags, "--json", "--plot", tmp_path / "p.svg")[1]
    )
    alone = json.loads(ssa("evaluate", parallel, *flags[-2:], "--json")[1])[0]
    assert [row["languages"] for row in rows] == ["en", "en+xx", "any 1", "any 2"]
    assert rows[0]["pearson"] == pytest.approx(alone["pearson"])
    assert "Spearman" in (tmp_path / "p.svg").read_text("utf-8")


def test_synonyms_give_lambda_to_a_language_that_has_none(ssa, foreign_model, tmp_path):
    folder, pair = shutil.copytree(foreign_model.path, tmp_path / "m"), foreign("car road").split()
    cosine = foreign_model.score(*pair, "ssa-n")
    (tmp_path / "near").write_text(",".join(pair))
    assert ssa("tune", "--synonyms", tmp_path / "near", "--model", folder)[0] == 0
    assert ssa_core.load(folder).measure("ssa-n").lambda_ == pytest.approx(cosine)
    assert json.loads(ssa("info", "--json", "--model", folder)[1])["near_synonyms"] == [pair]
    assert ssa("tune", "--reset", "--model", folder)[0] == 0
    assert ssa_core.load(folder).score(*pair, "ssa-n") == cosine


@pytest.mark.filterwarnings("always::UserWarning")
def test_a_lexicon_that_matches_nothing_is_named(ssa, foreign_model, parallel, tmp_path):
    (path := tmp_path / "de-it.tsv").write_text("Hund\tcane\nKatze\tgatto\n")
    flags = "--with", foreign_model.path, f"lexicon:{path}", "--columns", "en1,en2,score"
    err = ssa("combinations", parallel, *flags)[2]
    assert "de-it.tsv matches too few words" in err
    assert "'xx' scores only 0 of 4 pairs; 4 have no translation" in err
