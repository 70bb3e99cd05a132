"""One whole build on Hadoop, under all the hardships at once, since each build takes minutes."""

import ipaddress
import re
import shutil
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest
import requests

from tests.support.running import ROOT, tables

# Apache's own client, with the checkout and the dump moved away for as long as a job runs.
# The driver is killed when it first comes to the generator.
HIDING_HADOOP = """#!/bin/sh
[ "$1" = jar ] || exec {hadoop} "$@"
case "$*" in *"GenerateProfiles.py --step-num"*)
    mkdir {log}.killed 2>/dev/null && kill -9 $PPID && exit
esac
mv {visible} {visible}.hidden
{hadoop} "$@"; status=$?
mv {visible}.hidden {visible}
exit $status
"""

# In each job, the first try of mapper 0 dies with half its output written. In the job that counts
# contexts, the first try of mapper 1 stalls until a speculative one has won.
UNLUCKY_PYTHON = """#!/bin/sh
[ -e {visible} ] && seen=visible || seen=hidden
echo $mapreduce_task_attempt_id $1 $seen $(readlink titles.table) >> {log}
case $1:$mapreduce_task_attempt_id in
    *_m_000000_0)
        {python} "$@" > whole
        head -c $(($(wc -c < whole) / 2)) whole
        kill -9 $$ ;;
    CountContexts.py:*_m_000001_0)
        sleep 120
        echo $mapreduce_task_attempt_id $1 woke >> {log} ;;
esac
exec {python} "$@"
"""


def executable(path, text):
    path.write_text(text)
    path.chmod(0o755)
    return path


def listening(hadoop_home):
    """The open ports of the daemons and all their containers, with the class that opened each."""
    found = set()
    for pid_file in hadoop_home.glob("*.pid"):
        daemon = psutil.Process(int(pid_file.read_text()))
        for process in [daemon, *daemon.children(recursive=True)]:
            try:
                main = next((a for a in process.cmdline() if a.startswith("org.apache")), "")
                sockets = process.net_connections("inet")
            except (psutil.NoSuchProcess, psutil.AccessDenied):
                continue
            found |= {
                (main.rpartition(".")[2], s.laddr.ip) for s in sockets if s.status == "LISTEN"
            }
    return found


@pytest.fixture(scope="module")
def run(hadoop_home, hdfs, real_dump, bare_python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hadoop")
    visible, log = folder / "visible", folder / "tasks.log"
    for package in ("jobs", "ssa_core"):
        shutil.copytree(ROOT / package, visible / package)
    values = {"hadoop": hadoop_home / "bin/hadoop", "python": bare_python}
    values |= {"visible": visible, "log": log}
    command = [
        *(sys.executable, visible / "jobs/mapper_reducer.py", "-r", "hadoop"),
        *(shutil.copy(real_dump, visible), "--model", "hdfs:///tests/model"),
        *("--hadoop-bin", executable(folder / "hadoop", HIDING_HADOOP.format(**values))),
        *("--python-bin", executable(folder / "python", UNLUCKY_PYTHON.format(**values))),
        *("-c", ROOT / "conf/mrjob.conf", "--hadoop-tmp-dir", "/tests/tmp"),
        *("--jobconf", "mapreduce.job.queuename=ssa", "--jobconf", "mapreduce.job.reduces=3"),
    ]
    ports, endings = set(), []
    with (folder / "stderr").open("w") as stderr:
        for _ in range(2):
            build = subprocess.Popen(command, cwd=folder, stderr=stderr)
            while build.poll() is None:
                ports |= listening(hadoop_home)
                time.sleep(2)
            endings.append(build.returncode)
    said = (folder / "stderr").read_text()
    assert endings == [-signal.SIGKILL, 0], said
    tasks = [line.split() for line in log.read_text().splitlines()]
    return SimpleNamespace(said=said, ports=ports, tasks=tasks, folder=folder)


def test_every_table_is_the_local_builds(run, fetch, local_model):
    model = fetch("hdfs:///tests/model")
    assert tables(model) == tables(local_model)
    assert (model / "manifest.json").read_text() == (local_model / "manifest.json").read_text()


def test_one_dump_is_spread_over_mappers_and_reducers(run):
    def tasks(script, kind):
        return {task[0][:-2] for task in run.tasks if task[1] == script and kind in task[0]}

    assert "Repacking" not in run.said
    assert len(tasks("ParseArticles.py", "_m_")) >= 4
    assert len(tasks("CountContexts.py", "_r_")) == 3
    assert not tasks("ParseArticles.py", "_r_")
    assert tasks("GenerateProfiles.py", "_m_")


def test_tasks_saw_neither_the_checkout_nor_the_dump(run):
    assert {task[2] for task in run.tasks} == {"hidden"}


def test_a_killed_task_and_a_speculative_one_both_happened(run):
    assert run.said.count("failed mappers 1") == run.said.count("  job_")
    attempts = {task[0].partition("_m_")[2] for task in run.tasks if task[1] == "CountContexts.py"}
    assert {"000001_0", "000001_1"} <= attempts
    assert not [task for task in run.tasks if "woke" in task]


def test_the_killed_build_went_on_from_its_last_stage(run):
    assert run.said.count("Reusing") >= 2
    assert run.said.count("Parser: reading") == run.said.count("ssa-mapper") == 1


def test_a_table_reaches_the_node_once(run):
    copies = [task[3] for task in run.tasks if len(task) > 3]
    assert len(copies) > 10
    assert len(set(copies)) == 1


def test_progress_and_counters_reach_the_terminal(run):
    assert re.search(r"mappers \d+%", run.said)
    assert "articles 106" in run.said
    assert re.search(r"shuffled bytes [\d,]+", run.said)


def test_the_jobs_ran_on_yarn_in_the_queue(run, hadoop_home):
    address = re.search(r"webapp.address</name><value>([^<]+)", yarn_site(hadoop_home))[1]
    applications = requests.get(f"http://{address}/ws/v1/cluster/apps", timeout=30).json()
    queues = {app["id"].partition("_")[2]: app["queue"] for app in applications["apps"]["app"]}
    assert {queues[job] for job in re.findall(r"  job_(\w+)", run.said)} == {"root.ssa"}


def yarn_site(hadoop_home):
    return (hadoop_home / "etc/yarn-site.xml").read_text()


def test_every_port_is_on_loopback(run):
    owners = {owner for owner, _ in run.ports}
    assert owners >= {"NameNode", "DataNode", "ResourceManager", "NodeManager", "MRAppMaster"}
    assert all(ipaddress.ip_address(address).is_loopback for _, address in run.ports)


def test_nothing_is_left_behind(run, hdfs):
    assert (hdfs / "tmp").names() == []
    assert len((hdfs / "model").names()) == 2
    assert not list(run.folder.glob("*.ssa-work"))
