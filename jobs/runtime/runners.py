"""Chooses the engine for a command line, and checks that it can run before any work is done."""

import posixpath
import shutil
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from mrjob.compat import jobconf_from_dict
from threadpoolctl import threadpool_limits

from ssa_core.store.folder import held

from ..errors import BuildError
from .cluster import HadoopEngine, SparkEngine
from .engine import Engine, InlineEngine
from .hadoop_client import HadoopClient
from .job import Job
from .packing import FROM_HERE, ON_NODES
from .workspace import HdfsWorkspace, Workspace, naming_a_full_disk


class Runner:
    """`options.mrjob` holds the arguments that are mrjob's."""

    def __init__(self, options: Namespace) -> None:
        self._options = options
        self._args = [*options.mrjob, "--runner", options.runner]

    @cached_property
    def hadoop(self) -> HadoopClient:
        """The client of the cluster that the flags and mrjob.conf name."""
        hadoop_bin = self._configured("hadoop")._opts["hadoop_bin"]
        return HadoopClient(hadoop_bin, self._options.webhdfs)

    def close(self) -> None:
        """Gives up what the cluster has granted."""
        if "hadoop" in vars(self):
            self.hadoop.close()

    @contextmanager
    def engine(self, folder: Path) -> Iterator[Engine]:
        """An engine that holds the work folder.

        Meanwhile the driver has one BLAS thread, as tasks do. More would spin between calls, and
        make the tables depend on the number of cores.
        """
        engine = self.choose(folder)
        with held(folder), naming_a_full_disk(folder), engine.forks, threadpool_limits(1):
            engine.work.clear(engine.work.scratch)
            yield engine
            engine.work.clear(engine.work.scratch)
            engine.work.remove_if_empty()

    def choose(self, folder: Path) -> Engine:
        """The engine for a work folder, which is not touched."""
        name, dependencies = self._options.runner, self._options.dependencies
        runner = self._configured(name)
        if name in ("local", "inline"):
            return (Engine if name == "local" else InlineEngine)(self._args, Workspace(folder))
        if dependencies not in (FROM_HERE, ON_NODES) and not Path(dependencies).is_dir():
            raise BuildError(f"--dependencies takes {FROM_HERE}, {ON_NODES} or an existing folder")
        if name == "spark":
            if not shutil.which(runner.get_spark_submit_bin()[0]):
                raise BuildError(
                    "there is no `spark-submit`: pip install pyspark, or set $SPARK_HOME"
                )
            on_this_machine = not runner._spark_executors_have_own_wd()
            work = Workspace(folder) if on_this_machine else self._mirrored(folder)
            return SparkEngine(self._args, work, self.hadoop, dependencies)

        work = self._mirrored(folder)
        jar = runner.get_hadoop_streaming_jar()
        if not jar or not Path(jar).is_file():
            where = f"at {jar}" if jar else "under $HADOOP_HOME"
            raise BuildError(f"there is no streaming jar {where}: pass --hadoop-streaming-jar JAR")
        work.holds(folder)  # Fails if HDFS is down.
        self.hadoop.check_yarn(
            jobconf_from_dict(runner._opts["jobconf"], "mapreduce.job.queuename")
        )
        args = [*self._args, "--hadoop-streaming-jar", jar]
        return HadoopEngine(args, work, self.hadoop, dependencies)

    def _mirrored(self, folder: Path) -> HdfsWorkspace:
        parent = self._configured("hadoop")._opts["hadoop_tmp_dir"]
        if not parent.startswith("hdfs://"):
            parent = "hdfs://" + posixpath.join(self.hadoop.file("hdfs:///").home().path, parent)
        return HdfsWorkspace(folder, self.hadoop.file(parent))

    def _configured(self, name: str) -> Any:
        """A runner that is never run: it tells what the flags and mrjob.conf add up to."""
        try:
            return Job([*self._options.mrjob, "--runner", name]).make_runner()
        except Exception as error:  # mrjob passes on whatever its YAML reader raises.
            raise BuildError(
                f"mrjob cannot use its settings: {error}".replace("\n", " ")
            ) from error
