import json
from pathlib import Path

import pytest
import requests

from tests.support.serving import served

EXAMPLES = "label,example\n1,lion prey\n1,lion cub\n1,truck road\n2,truck fuel\n2,fuel road\n"


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("examples.csv").write_text(EXAMPLES)


def test_it_reports_on_the_examples_that_it_left_out(ssa):
    code, out, report = ssa("classify", "--examples", "examples.csv")
    assert (code, out) == (0, "")
    assert "Each of 5 examples was left out in turn" in report
    assert "  1 of 1 went to 2" in report.splitlines()


def test_what_was_saved_gives_the_same_here_and_on_the_server(ssa, model):
    _, first, _ = ssa(
        "classify", "a lion", "--examples", "examples.csv", "--save", "ours.json", "--json"
    )
    assert ssa("classify", "a lion", "--classifier", "ours.json", "--json") == (0, first, "")
    with served(model.path, "--classifier", "ours.json") as (url, _):
        answers = [
            requests.post(f"{url}/classify", json={"texts": ["a lion"], **more}, timeout=60)
            for more in ({"classifier": "ours"}, {"classifier": "other"}, {})
        ]
    assert [answer.status_code for answer in answers] == [200, 404, 422]
    (choice,) = answers[0].json()["choices"]
    assert choice == {name: json.loads(first).get(name, ["1"]) for name in choice}


def test_a_classifier_replaces_no_other_file(ssa):
    Path("notes.json").write_text("{}")
    assert (
        "is not a saved classifier" in ssa("classify", "--labels", "car", "--save", "notes.json")[2]
    )


def test_several_labels_in_a_cell_and_examples_of_none(ssa):
    Path("examples.csv").write_text(EXAMPLES + "1;2,lion truck\n,piano song\n")
    flags = "--examples", "examples.csv", "--multi", "--scores"
    header, *rows = (
        r.split("\t") for r in ssa("classify", "lion truck", "piano song", *flags)[1].splitlines()
    )
    assert header[7:] == ["labels", "score of 1", "score of 2"]
    assert [sorted(row[7].split("; ")) for row in rows] == [["1", "2"], [""]]
