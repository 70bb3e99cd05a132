"""These tests need the cluster that `make test-hadoop` starts."""

import bz2
import os
import re
import subprocess
import venv
from pathlib import Path

import pytest

from jobs.runtime.hadoop_client import HadoopClient
from tests.support import dumps
from tests.support.running import ROOT, script


@pytest.fixture(scope="session")
def hadoop_home():
    if "SSA_TEST_CLUSTER" not in os.environ:
        pytest.exit("run these tests with `make test-hadoop`", 2)
    os.environ["HADOOP_HOME"] = os.environ["SSA_TEST_CLUSTER"]
    return Path(os.environ["HADOOP_HOME"])


@pytest.fixture(scope="session")
def hdfs(hadoop_home):
    """An empty hdfs:///tests."""
    folder = HadoopClient(None, None).file("hdfs:///tests")
    folder.remove()
    return folder


@pytest.fixture(scope="session")
def fetch(hadoop_home, tmp_path_factory):
    """Copies from HDFS with Hadoop's own client."""

    def get(uri):
        target = tmp_path_factory.mktemp("fetched") / "copy"
        subprocess.run([hadoop_home / "bin/hadoop", "fs", "-get", uri, target], check=True)
        return target

    return get


@pytest.fixture(scope="session")
def real_dump(tmp_path_factory):
    """The demo's dump of English Wikipedia, in streams of ten pages."""
    xml = bz2.decompress((ROOT / "build/demo/enwiki-sample.xml.bz2").read_bytes())
    header, *pages = re.split(rb"(?=  <page>)", xml)
    streams = [header, *(b"".join(pages[i : i + 10]) for i in range(0, len(pages), 10))]
    path = tmp_path_factory.mktemp("input") / "enwiki-multistream.xml.bz2"
    return dumps.write(path, b"".join(map(bz2.compress, streams)))


@pytest.fixture(scope="session")
def local_model(real_dump, tmp_path_factory):
    folder = tmp_path_factory.mktemp("local") / "model"
    assert script("mapper_reducer.py", "-r", "local", real_dump, "--model", folder).returncode == 0
    return folder


@pytest.fixture(scope="session")
def bare_python(tmp_path_factory):
    """An interpreter with nothing installed."""
    folder = tmp_path_factory.mktemp("bare")
    venv.create(folder, symlinks=True)
    python = folder / "bin/python"
    assert subprocess.run([python, "-I", "-c", "import numpy"], capture_output=True).returncode
    return python
