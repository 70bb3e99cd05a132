import json
from dataclasses import replace

import pytest

from ssa_core.evaluation.check import grades_of, verdict_of
from ssa_core.store.manifest import LinkFigures, Report
from tests.support.running import ROOT, build

GOOD = Report(300, 0.98, 0.9, 0.01, 900, 0.88, 0.82, 2000, *[LinkFigures(0.68, 0.6, 0.5)] * 2)


def test_a_build_ends_with_what_check_prints(ssa, dump, tmp_path, capsys):
    assert build(dump, "--model", tmp_path / "m") == 0
    said = capsys.readouterr().err
    code, out, _ = ssa("check", "--model", tmp_path / "m")
    assert (code, out in said) == (0, True)
    assert "by the commonest sense" in out
    assert "default weights: there were too few links to fit it" in " ".join(out.split())


def test_a_collections_unknown_words_are_listed(ssa, model, tmp_path):
    (tmp_path / "notes.txt").write_text("The tiger ate Kubernetes.\nkubernetes 2024 and lions\n")
    args = "check", tmp_path / "notes.txt", "--model", model.path
    facts = json.loads(ssa(*args, "--json")[1])
    unknown = [{"word": "kubernetes", "uses": 2}, {"word": "ate", "uses": 1}]
    assert facts["collection"] == {"words": 5, "known": 0.4, "well_known": 0.4, "unknown": unknown}
    assert facts["report"]["known"] == model.manifest.report.known > 0.9
    assert "unknown words: kubernetes (2)\n\nThe model lacks many" in ssa(*args, "--top", 1)[1]


def test_an_older_model_says_what_it_lacks(ssa):
    args = "check", "--model", ROOT / "tests/ssa_core/store/format-1"
    facts = json.loads(ssa(*args, "--json")[1])
    assert (facts["report"], facts["linker_weights"]) == (None, "default")
    assert "build it again" in " ".join(ssa(*args)[1].split())


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({}, "This model is good for relating words, comparing texts and linking."),
        (
            {"well_known": 0.7, "by_model": 0.8, "linker": None},
            "This model's results will be rough for relating words. "
            "Its corpus is too small for comparing texts.",
        ),
        (
            {"well_known": 0.2, "by_model": 0, "by_overlap": 0, "linker": LinkFigures(0.3, 1, 1)},
            "This model's corpus is too small for relating words, comparing texts and linking.",
        ),
    ],
)
def test_the_verdict(changes, verdict):
    assert verdict_of(grades_of(replace(GOOD, **changes))) == verdict
