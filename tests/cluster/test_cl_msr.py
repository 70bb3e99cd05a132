from contextlib import chdir

import pytest

from tests.support.running import tables
from tests.support.tagged import cl_msr_flags, plain_texts


@pytest.fixture(scope="module")
def bridged(bridge, lexicon_file, pages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cl-msr")
    flags = "--lexicon", lexicon_file, *cl_msr_flags(folder, plain_texts(pages))

    def run(runner, *more):
        with chdir(folder):
            assert bridge(runner, *flags, *more, runner=runner) == 0
        return tables(folder / runner)

    return run


@pytest.fixture(scope="module")
def local(bridged):
    found = bridged("local")
    assert found["mapped-nouns"]
    return found


def test_hadoop_gives_the_local_tables(bridged, local, hadoop_home):
    """The tasks run on the node's own `python3`, which need not be the driver's."""
    assert bridged("hadoop") == local


def test_spark_gives_the_local_tables(bridged, local):
    assert bridged("spark", "--spark-master", "local[2]") == local
