"""One build on three nodes with Kerberos and HTTPS, which loses a node and its active name node.

These tests need the cluster that `make test-hadoop-full` starts.
"""

import base64
import ipaddress
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import psutil
import pytest

from jobs.runtime.hadoop_client import HadoopClient
from tests.cluster.test_hadoop_build import executable, listening
from tests.support.running import ROOT, script, tables

# Each task notes its token and its node. Some wait while a daemon is killed.
WATCHED_PYTHON = """#!/bin/sh
{python} -S -c 'from ssa_tokens import *; print(delegation_token())' >> {folder}/tokens
echo $1 $NM_HOST >> {folder}/tasks
case $1 in
    ParseArticles.py | CountContexts.py)
        echo $NM_HOST >> {folder}/$1.waits
        while [ ! -e {folder}/$1.goes ]; do sleep 0.5; done ;;
esac
exec {python} "$@"
"""


def kill(hadoop_home, daemon):
    """With its containers, as if its machine had lost power."""
    process = psutil.Process(int((hadoop_home / f"{daemon}.pid").read_text()))
    for each in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            each.kill()


def lose_a_node(hadoop_home, host):
    node = socket.gethostbyname(host)[-1]  # The first calls itself localhost.
    kill(hadoop_home, f"nodemanager{node}")
    kill(hadoop_home, f"datanode{node}")


def fail_over(hadoop_home, _):
    kill(hadoop_home, "namenode1")
    admin = hadoop_home / "bin/hadoop", "org.apache.hadoop.hdfs.tools.DFSHAAdmin"
    tickets = {"SSA_TICKETS": f"FILE:{hadoop_home}/secrets/hadoop.tickets"}
    subprocess.run(
        [*admin, "-transitionToActive", "--forceactive", "nn2"],
        env=os.environ | tickets,
        check=True,
    )


def command_lines(processes):
    for process in processes:
        with suppress(psutil.Error):
            yield from (" ".join(each.cmdline()) for each in [process, *process.children(True)])


@pytest.fixture(scope="module", autouse=True)
def trust(hadoop_home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REQUESTS_CA_BUNDLE", str(hadoop_home / "authority.pem"))
        yield


@pytest.fixture(scope="module")
def run(hadoop_home, dump, bare_python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("secure")
    python = executable(folder / "python", WATCHED_PYTHON.format(python=bare_python, folder=folder))
    command = [
        *(sys.executable, ROOT / "jobs/mapper_reducer.py", "-r", "hadoop", "-v", dump),
        *("--model", "hdfs://ssa/model", "--work-dir", folder / "work", "--python-bin", python),
    ]
    daemons = [psutil.Process(int(file.read_text())) for file in hadoop_home.glob("*.pid")]
    losses, ports, commands = (
        {"ParseArticles": lose_a_node, "CountContexts": fail_over},
        set(),
        set(),
    )
    with (folder / "stderr").open("w") as stderr, ExitStack() as cleanup:
        build = subprocess.Popen(command, stderr=stderr)
        cleanup.callback(build.kill)  # After an error here, its tasks would wait for ever.
        daemons.append(psutil.Process(build.pid))
        while build.poll() is None:
            commands.update(command_lines(daemons))
            for waits in folder.glob("*.py.waits"):
                job = waits.name.partition(".")[0]
                if job in losses and (hosts := waits.read_text().split()):
                    ports = ports or listening(hadoop_home)
                    losses.pop(job)(hadoop_home, hosts[0])
                    (folder / f"{job}.py.goes").touch()
            time.sleep(2)
    said = (folder / "stderr").read_text()
    assert (build.returncode, losses) == (0, {}), said[-5000:]
    return SimpleNamespace(said=said, folder=folder, ports=ports, commands=commands)


@pytest.mark.parametrize(
    ("env", "advice"),
    [
        ({"SSA_TICKETS": "FILE:/nonexistent"}, "run kinit"),
        ({"REQUESTS_CA_BUNDLE": ""}, "is not trusted"),
    ],
)
def test_a_user_without_a_ticket_or_the_certificate_is_told(dump, tmp_path, env, advice):
    result = script("mapper_reducer.py", "-r", "hadoop", dump, "--model", tmp_path / "m", env=env)
    (line,) = result.stderr.splitlines()
    assert advice in line


def test_every_table_is_the_local_builds(run, fetch, model_folder):
    assert tables(fetch("hdfs:///model")) == tables(model_folder)


def test_tasks_ran_on_several_nodes_and_every_port_is_on_loopback(run):
    assert len({line.split()[1] for line in (run.folder / "tasks").read_text().splitlines()}) > 1
    assert all(ipaddress.ip_address(address).is_loopback for _, address in run.ports)
    for daemon in ("DataNode", "NodeManager"):
        assert {(daemon, f"127.0.0.{n}") for n in (1, 2, 3)} <= run.ports


def test_no_token_reaches_a_log_a_command_line_or_a_file(run, fetch, hadoop_home):
    tokens = {*(run.folder / "tokens").read_text().split("\n")[:-1]}
    assert all(b"HDFS_DELEGATION_TOKEN" in base64.urlsafe_b64decode(t + "==") for t in tokens)
    folders = hadoop_home / "logs", run.folder / "work", fetch("hdfs:///model")
    texts = [file.read_bytes() for own in folders for file in own.rglob("*") if file.is_file()]
    texts += [text.encode() for text in (run.said, *run.commands)]
    pattern = re.compile(
        "|".join([*(token[:60] for token in tokens), r"delegation=[\w-]{20}"]).encode()
    )
    assert not any(map(pattern.search, texts))


def test_a_failed_task_shows_its_own_error(run, dump, bare_python, tmp_path):
    result = script(
        *("mapper_reducer.py", "-r", "hadoop", dump, "--model", tmp_path / "model"),
        *("--dependencies", "nodes", "--python-bin", bare_python),
        *("--jobconf", "mapreduce.map.maxattempts=1"),
    )
    assert "failed: ModuleNotFoundError: No module named" in result.stderr.splitlines()[-1]


def test_tasks_on_this_machine_read_a_dump_on_hdfs(run, dump, model_folder, tmp_path):
    client = HadoopClient(None, None)
    client.file("hdfs:///dump.bz2").write(dump.read_bytes())
    client.close()
    result = script("mapper_reducer.py", "hdfs:///dump.bz2", "--model", tmp_path / "model")
    assert result.returncode == 0, result.stderr
    assert tables(tmp_path / "model") == tables(model_folder)
