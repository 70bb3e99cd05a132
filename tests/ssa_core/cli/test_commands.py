import json

import pytest

from ssa_core.cli import main


def test_score_prints_the_number(ssa, model):
    code, out, err = ssa("score", "car", "a wheel of fuel", "--measure", "ssa-n")
    assert (code, err) == (0, "")
    assert float(out) == pytest.approx(model.score("car", "a wheel of fuel", "ssa-n"), abs=1e-6)


@pytest.mark.filterwarnings("always::ssa_core.UnknownWordWarning")
def test_an_unknown_word_warns_in_one_line(ssa):
    warning = "ssa: warning: the model does not know 'zzyzx', so the score is 0\n"
    assert ssa("score", "car", "zzyzx") == (0, "0.000000\n", warning)


def test_info(ssa, pages):
    facts = json.loads(ssa("info", "--json")[1])
    assert (facts["articles"], facts["redirects"]) == (len(pages) - 5, 5)
    assert facts["settings"]["window"] == 10
    assert "wiki.xml.bz2" in ssa("info")[1]


@pytest.mark.parametrize(
    ("args", "code", "advice"),
    [
        (["info", "--model", "nowhere"], 1, "ssa-build DUMP --model nowhere"),
        (["score", "a", "b", "--measure", "x"], 2, "choose from ssa, ssa-n"),
        (["score", "car", "zzyzx", "--unknown", "error"], 1, "does not know 'zzyzx'"),
    ],
)
def test_errors_are_one_line(ssa, args, code, advice):
    result, out, err = ssa(*args)
    assert (result, out, err.count("\n")) == (code, "", 1)
    assert advice in err


def test_a_bad_flag_points_to_the_help(ssa, capsys):
    with pytest.raises(SystemExit, match="2"):
        ssa("score", "a", "b", "--mesure", "x")
    assert "--help" in capsys.readouterr().err


@pytest.mark.parametrize("args", [[], ["scor"], ["--", "score"], ["--json", "score"]])
def test_the_command_comes_first(capsys, args):
    with pytest.raises(SystemExit, match="2"):
        main(args)
    assert "ssa --help" in capsys.readouterr().err
