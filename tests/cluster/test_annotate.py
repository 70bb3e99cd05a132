import gzip
import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ssa_core
from ssa_core.apps.classification import Classifier
from tests.cluster.test_hadoop_build import executable
from tests.support.corpora import documents, json_lines, rows_in
from tests.support.running import script

SENTENCES = "Apollo 11 landed on the Moon.", "Aristotle taught Alexander.", "Wheat in Alabama."

# Each job's first task is killed once it has begun to write its file.
UNLUCKY_PYTHON = """#!/bin/bash
echo $1 $(readlink ssa-folder-1) >> {log}
case $1:$mapreduce_task_attempt_id in
    Annotate.py:*_m_000000_0)
        {python} "$@" <&0 &
        until [ -n "$(find tmp* -name 'part-*' -size +0 2>/dev/null)" ]; do sleep 0.01; done
        kill -9 $! && echo killed >> {log}
        exit 1 ;;
esac
exec {python} "$@"
"""


@pytest.fixture(scope="module")
def corpus(hdfs):
    rows, table = [*documents(9000, SENTENCES, 60)], io.BytesIO()
    (hdfs / "corpus/a.jsonl").write(json_lines(rows[:4000]) + b"{broken\n")
    (hdfs / "corpus/b.jsonl.gz").write(gzip.compress(json_lines(rows[4000:8900]), 0))
    pq.write_table(pa.Table.from_pylist(rows[8900:]), table)
    (hdfs / "corpus/c.parquet").write(table.getvalue())
    return "hdfs:///tests/corpus"


def annotate(*args):
    result = script("annotate.py", *args, "--link", "--tag", "--keep", "year", "--allow-bad")
    assert result.returncode == 0, result.stderr


def test_with_a_task_killed_the_output_is_the_local_one(
    corpus, hdfs, fetch, local_model, bare_python, hadoop_home, tmp_path
):
    labels, log = tmp_path / "labels.json", tmp_path / "log"
    Classifier.fit(ssa_core.load(local_model), {"space": "moon", "farms": "wheat"}).save(labels)
    python = executable(tmp_path / "python", UNLUCKY_PYTHON.format(python=bare_python, log=log))
    flags = corpus, "--embed", "--classifier", labels, "--model", local_model
    annotate(*flags, "-o", "hdfs:///tests/annotated/here")
    (hdfs / "corpus").set_permission("750")
    annotate(*flags, "-o", "hdfs:///tests/annotated/there", "-r", "hadoop", "--python-bin", python)

    found = fetch("hdfs:///tests/annotated")
    assert len(rows := rows_in(found / "here")) == 9000
    assert rows_in(found / "there") == rows
    assert [own["place"] for own in rows_in(found / "there/_bad")] == ["line 4001"]
    assert sorted(path.name for path in found.iterdir()) == ["here", "there"]
    modes = [(hdfs / f"annotated/{own}").status()["permission"] for own in ("here", "there")]
    assert modes == ["755", "700"]
    lines = log.read_text().splitlines()
    assert "killed" in lines
    assert any(line.startswith("SplitLines") for line in lines)
    (model,) = {line.split()[1] for line in lines if line.startswith("Annotate")}
    assert "filecache" in model


@pytest.mark.parametrize("runner", [["hadoop"], ["spark", "--spark-master", "local[2]"]], ids=str)
def test_local_files_and_a_vocabulary_give_local_parquet(
    hadoop_home, local_model, bare_python, tmp_path, runner
):
    (tmp_path / "in.jsonl").write_bytes(json_lines(documents(200, SENTENCES)))
    (tmp_path / "terms.csv").write_text("id,term\nt1,Moon\n")
    flags = tmp_path / "in.jsonl", "--vocabulary", tmp_path / "terms.csv", "--format", "parquet"
    python = ["--python-bin", bare_python] * (runner == ["hadoop"])
    annotate(*flags, "--model", local_model, "-o", tmp_path / "here")
    annotate(*flags, "--model", local_model, "-o", tmp_path / "there", "-r", *runner, *python)
    assert pq.read_table(tmp_path / "there").equals(pq.read_table(tmp_path / "here"))
