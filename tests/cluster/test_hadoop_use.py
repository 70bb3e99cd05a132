"""HDFS paths, scoring, and what goes wrong on a cluster."""

import shutil
import socket
import sys

import pytest

import ssa_core
from jobs.runtime.workspace import owner
from ssa_core.store.folder import held
from tests.support.running import build, script, tables

PAIRS = [("moon", "astronaut"), ("The crew left lunar orbit", "A rocket"), ("acid", "ethics")]


@pytest.fixture(scope="module")
def dump_uri(hdfs, real_dump):
    (hdfs / "the dump.bz2").write(real_dump.read_bytes())
    return "hdfs:///tests/the dump.bz2"


def test_a_dump_on_hdfs_replaces_a_model_on_hdfs(
    dump, dump_uri, local_model, hdfs, fetch, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for source in (dump, dump, dump_uri):
        assert build(source, "--model", "hdfs:///tests/replaced") == 0
    assert tables(fetch("hdfs:///tests/replaced")) == tables(local_model)
    assert len((hdfs / "replaced").names()) == 2


def test_a_failed_task_shows_its_own_error(dump_uri, bare_python, tmp_path):
    result = script(
        *("mapper_reducer.py", "-r", "hadoop", dump_uri, "--model", tmp_path / "model"),
        *("--dependencies", "nodes", "--python-bin", bare_python),
        *("--jobconf", "mapreduce.map.maxattempts=1"),
    )
    assert result.returncode == 1
    assert "failed: ModuleNotFoundError: No module named" in result.stderr.splitlines()[-1]
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize("dependencies", ["here", "nodes"])
def test_score_pairs(hdfs, fetch, local_model, bare_python, dependencies):
    (hdfs / "pairs.tsv").write("".join(f"{a}\t{b}\n" for a, b in PAIRS * 100).encode())
    output = f"hdfs:///tests/scores/{dependencies}"
    result = script(
        *("score_pairs.py", "-r", "hadoop", "hdfs:///tests/pairs.tsv", "--model", local_model),
        *("--python-bin", bare_python if dependencies == "here" else sys.executable),
        *("--dependencies", dependencies, "--output-dir", output),
    )
    assert result.returncode == 0, result.stderr
    rows = "".join(part.read_text() for part in fetch(output).glob("part-*")).splitlines()
    expected = [f"{a}\t{b}\t{ssa_core.score(a, b, local_model):.6f}" for a, b in PAIRS * 100]
    assert sorted(row.rstrip("\t") for row in rows) == sorted(expected)


@pytest.fixture
def refusal(hdfs, dump_uri, tmp_path):
    def run(*args, dump=dump_uri, env=()):
        args = "-r", "hadoop", dump, "--model", tmp_path / "model", *args
        result = script("mapper_reducer.py", *args, env=env, cwd=tmp_path, timeout=60)
        assert result.returncode == 1
        assert not (tmp_path / "model").exists()
        (line,) = result.stderr.splitlines()
        return line

    return run


def test_no_hadoop_command(refusal, real_dump):
    env = {"HADOOP_HOME": "", "PATH": "/nowhere"}
    assert "no `hadoop` command" in refusal(dump=real_dump, env=env)


def test_no_streaming_jar(refusal):
    assert "no streaming jar at no.jar" in refusal("--hadoop-streaming-jar", "no.jar")


def test_a_missing_input(refusal):
    assert "hdfs:///tests/typo does not exist" in refusal(dump="hdfs:///tests/typo")


def test_an_output_folder_that_holds_something_else(refusal, hdfs):
    (hdfs / "precious/notes.txt").write(b"mine")
    assert "something other than a model" in refusal("--model", "hdfs:///tests/precious")
    assert (hdfs / "precious").names() == ["notes.txt"]


def test_a_model_that_another_build_holds(refusal, hdfs):
    (hdfs / "busy/_lock").write(b"other:/work")
    assert "another build (other:/work)" in refusal("--model", "hdfs:///tests/busy")


def test_the_same_command_twice_leaves_the_first_its_lock(refusal, hdfs, tmp_path):
    work = tmp_path.resolve() / "work"
    (hdfs / "twice/_lock").write(owner(work).encode())
    with held(work):
        assert "another build" in refusal("--model", "hdfs:///tests/twice", "--work-dir", work)
    assert (hdfs / "twice").names() == ["_lock"]


def test_an_unknown_queue(refusal):
    assert "no queue 'typo'" in refusal("--jobconf", "mapreduce.job.queuename=typo")


@pytest.mark.parametrize(
    ("site", "port", "service"), [("hdfs", "01", "HDFS"), ("yarn", "10", "YARN")]
)
def test_a_cluster_that_is_down(refusal, hadoop_home, tmp_path, site, port, service):
    """The client's settings name a port of this test's own, on which nothing listens."""
    settings = shutil.copytree(hadoop_home / "etc", tmp_path / "etc") / f"{site}-site.xml"
    command = tmp_path / "hadoop"
    launcher = (hadoop_home / "bin/hadoop").read_text()
    command.write_text(launcher.replace(f"{hadoop_home}/etc", str(settings.parent)))
    command.chmod(0o755)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.write_text(
            settings.read_text().replace(f"191{port}", str(closed.getsockname()[1]))
        )
        assert f"{service} does not answer" in refusal("--hadoop-bin", command)
