import bz2
import gzip
import json
import lzma
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard

from jobs.annotating import driver, jobs
from jobs.cli.annotate import main
from ssa_core import cli
from ssa_core.apps.classification import Classifier
from ssa_core.io.collection import read_collection
from tests.support import dumps
from tests.support.corpora import documents, json_lines, rows_in
from tests.support.running import script

ROWS = [*documents(300)]
PACKERS = {
    "": bytes,
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
    ".zst": lambda text: zstandard.compress(text[:999]) + zstandard.compress(text[999:]),
}


@pytest.fixture
def annotate(named, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(driver, "LEAST_SPLIT", 1)
    monkeypatch.setattr("jobs.runtime.engine.Engine.split_size", lambda *_: 20_000)
    monkeypatch.setattr(jobs, "_BLOCK", 1000)

    def run(content, *args, name="in.jsonl", output="out"):
        if content is not None:
            dumps.write(tmp_path / name, content)
        flags = "-q", "-r", "inline", name, "--model", named.path, "-o", output, *args
        return main([*map(str, flags)]), capfd.readouterr().err

    return run


def printed(command, model, *args):
    assert cli.main([*map(str, [command, *args, "-o", "cli.jsonl", "--model", model.path])]) == 0
    return [*map(json.loads, open("cli.jsonl"))]


@pytest.mark.parametrize("terms", [[], ["--vocabulary", "terms.csv"]])
def test_each_document_gets_what_the_commands_give_it(annotate, named, tmp_path, terms):
    (tmp_path / "terms.csv").write_text("id,term\nt1,telescope\nt2,comet\n")
    assert annotate(json_lines(ROWS), "--link", "--tag", "--embed", *terms) == (0, "")
    found = rows_in(tmp_path / "out")
    assert len([*tmp_path.glob("out/part-*")]) > 2
    for command, name in ("link", "mentions"), ("tag", "tags"), ("embed", "vector"):
        expected = printed(command, named, "in.jsonl", *terms * (command != "embed"))
        assert any(row[name] for row in expected)
        assert [(row["id"], row[name]) for row in found] == [(r["id"], r[name]) for r in expected]


@pytest.mark.slow
def test_the_local_runner_labels_and_keeps_fields(named, tmp_path):
    classifier = Classifier.fit(named, {"sky": ["comet orbit"], "dogs": ["kennel leash"]})
    classifier.save(tmp_path / "labels.json")
    rows = [{"key": "a", "story": "A leash.", "label": 7}, {"key": 2, "story": "An orbit."}]
    result = script(
        *("annotate.py", dumps.write(tmp_path / "in [1].jsonl", json_lines(rows))),
        *("--text-field", "story", "--id-field", "key", "--keep", "label,text"),
        *("--classifier", tmp_path / "labels.json", "--model", named.path, "-o", tmp_path / "a/b"),
    )
    assert result.returncode == 0, result.stderr
    found = [(row["id"], row["earlier label"], row["label"]) for row in rows_in(tmp_path / "a/b")]
    assert found == [("a", 7, "dogs"), (2, None, "sky")]
    assert rows_in(tmp_path / "a/b")[0]["text"] == "A leash."


@pytest.mark.parametrize("ending", PACKERS)
def test_a_large_file_as_saved_is_split_and_nothing_is_lost(annotate, tmp_path, ending):
    text = b"\xef\xbb\xbf" + json_lines(ROWS).replace(b"\n", b"\r\n").rstrip()
    name, kind = f"in.jsonl{ending}", f"jsonl{ending.replace('.zst', '')}"
    flags = "--link", "--keep", "text", "--format", kind
    assert annotate(PACKERS[ending](text), *flags, name=name)[0] == 0
    assert len([*tmp_path.glob(f"out/part-*.{kind}")]) > 2
    assert [(row["id"], row["text"]) for row in rows_in(tmp_path / "out")] == [
        (row.get("id", f"{name} line {n}"), row["text"]) for n, row in enumerate(ROWS, 1)
    ]


@pytest.mark.parametrize("ending", [*PACKERS][1:])
def test_a_file_that_is_cut_off_gives_no_output(annotate, tmp_path, ending):
    code, said = annotate(PACKERS[ending](json_lines(ROWS))[:-3], "--link", name=f"a.json{ending}")
    assert (code, "cut off" in said) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == [f"a.json{ending}"]


def test_parquet_keeps_its_types_and_is_a_collection(annotate, named, tmp_path):
    rows = [row | {"id": n, "day": date(2003, 5, 31)} for n, row in enumerate(ROWS)]
    table = pa.Table.from_pylist(rows)
    table = table.set_column(2, "year", table["year"].cast(pa.int16()))
    pq.write_table(table, tmp_path / "in.parquet", row_group_size=170)
    flags = "--link", "--tag", "--embed", "--keep", "text,year,day", "--format", "parquet"
    assert annotate(None, *flags, name="in.parquet") == (0, "")
    found, kept = pq.read_table(tmp_path / "out"), ["id", "text", "year", "day"]
    assert len([*tmp_path.glob("out/part-*")]) > 2
    assert found.select(kept).equals(table.select(kept))
    expected = printed("link", named, "in.parquet")
    assert found["mentions"].to_pylist() == [
        [mention | {"id": None} for mention in row["mentions"]] for row in expected
    ]
    assert len([*read_collection(tmp_path / "out")]) == len(rows)


def test_bad_records_go_aside_and_fail_the_command(annotate, tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "SAMPLED_RECORDS", 50)
    odd = [[1], {"name": "a"}, {"text": "a" * 300_000}, {"text": "a", "year": 1.5}]
    content = (
        json_lines(ROWS) + b'{"text": "\xff"}\n\n{"text\n' + json_lines(odd) + json_lines(ROWS)
    )
    flags = "--embed", "--keep", "year", "--format", "parquet"
    code, said = annotate(content, *flags)
    assert (code, (tmp_path / "out").exists()) == (1, False)
    assert "6 of the records" in said
    assert "in.jsonl, line 301: not UTF-8" in said
    assert pq.read_table(tmp_path / "out.incomplete").num_rows == 600

    assert annotate(content, *flags, "--allow-bad")[0] == 0
    bad = {own["place"]: own["record"] for own in rows_in(tmp_path / "out/_bad")}
    assert sorted(bad) == [f"line {n}" for n in (301, 303, 304, 305, 306, 307)]
    assert json.loads(bad["line 307"]) == odd[-1]


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (b"id,text\n1,a\n", ["--link"], "not a JSON object"),
        (json_lines(ROWS).decode().encode("utf-16"), ["--link"], "UTF-8"),
        (json_lines([{"story": "a"}] * 2), ["--link"], "--text-field"),
        (json_lines(ROWS), ["--link", "--keep", "yeer"], "no field 'yeer'"),
        (json_lines(ROWS), ["--link", "--link-threshold", "2"], "threshold"),
        (json_lines(ROWS), [], "say what to do"),
        (None, ["--link"], "does not exist"),
    ],
    ids=range(7),
)
def test_a_mistake_is_refused_before_the_job(annotate, tmp_path, content, flags, cause):
    code, said = annotate(content, *flags)
    assert (code > 0, cause in said, [*tmp_path.glob("out*")]) == (True, True, [])


@pytest.mark.parametrize(("first", "later"), [(["Ann"], "Bob"), ([1], [2.7]), (1, "1")])
def test_parquet_never_changes_a_value(annotate, tmp_path, monkeypatch, first, later):
    monkeypatch.setattr(driver, "SAMPLED_RECORDS", 1)
    rows = [{"id": 1, "text": "a", "x": first}, {"text": "a", "x": later}, {"text": "a"}]
    flags = "--link", "--keep", "x", "--format", "parquet", "--allow-bad"
    assert annotate(json_lines(rows), *flags)[0] == 0
    assert pq.read_table(tmp_path / "out")["x"].to_pylist() == [first, None]


def test_a_folder_is_read_in_order_and_the_output_is_as_private(annotate, tmp_path):
    (tmp_path / "in/b").mkdir(parents=True)
    for name in ("b/part-00000", "a.jsonl", "_SUCCESS", "notes.txt"):
        dumps.write(tmp_path / "in" / name, json_lines([{"id": name, "text": "comet"}])).chmod(
            0o600
        )
    code, said = annotate(None, "--tag", name="in")
    assert (code, "notes.txt" in said) == (0, True)
    assert [row["id"] for row in rows_in(tmp_path / "out")] == ["a.jsonl", "b/part-00000"]
    assert (tmp_path / "out").stat().st_mode & 0o077 == 0
    assert "exists already" in annotate(None, "--tag", name="in")[1]


def test_embed_streams_to_a_matrix(named, tmp_path):
    rows = [*documents(2500, words=3)]
    flags = "-o", tmp_path / "v.npy", "--ids", tmp_path / "ids.jsonl", "--model", named.path
    source = dumps.write(tmp_path / "in.jsonl", json_lines(rows))
    for _ in range(2):
        assert cli.main([*map(str, ["embed", source, *flags])]) == 0
    expected = named.embed(f"{row['title']}\n{row['text']}" for row in rows)
    assert np.array_equal(np.load(tmp_path / "v.npy"), expected)
    assert rows_in(tmp_path, "ids.jsonl")[-2] == {"id": 2498}
