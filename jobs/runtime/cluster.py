"""Runs jobs on Hadoop and on Spark."""

import logging
import os
import re
import sys
import tarfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mrjob.compat import jobconf_from_dict
from mrjob.hadoop import HadoopJobRunner
from mrjob.spark.runner import SparkMRJobRunner
from mrjob.step import StepFailedException

from ..errors import BuildError
from .bundles import BUNDLES
from .engine import Engine, Options, script_folder, set_task_env
from .hadoop_client import HadoopClient
from .job import Job
from .mrjob_files import filesystem
from .packing import AUTHORITIES, AUTHORITIES_VARIABLE, pack_environment
from .progress import JobReport
from .workspace import HdfsWorkspace, Workspace

log = logging.getLogger(__name__)

ENVIRONMENT = "ssa-env"
PARTITIONS_PER_REDUCER = 32

# The user's --jobconf and mrjob.conf override these. A container holds the task's Python, which
# takes up to 1.3 GB, and the JVM that feeds it.
HADOOP_DEFAULTS = {
    "mapreduce.map.memory.mb": "2048",
    "mapreduce.reduce.memory.mb": "2048",
    "mapreduce.map.java.opts": "-Xmx640m",
    "mapreduce.reduce.java.opts": "-Xmx640m",
}
SPARK_LOCAL_DEFAULTS = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
}
# The driver reads records in place, and they are compressed already.
_UNCOMPRESSED = {"mapreduce.output.fileoutputformat.compress": "false"}

# Every job logs that an optional file is missing, as in "resource-types.xml not found".
_CAUSE = re.compile(
    r"\w(Error|Exception): \S|Container .* is running|[Tt]imed out|(?<!\.xml )not found"
)


class ClusterEngine(Engine):
    """What Hadoop and Spark share. Only a Spark on this machine has a workspace off HDFS."""

    def __init__(
        self, mrjob_args: Sequence[str], work: Workspace, hadoop: HadoopClient, dependencies: str
    ) -> None:
        super().__init__(mrjob_args, work)
        self._hadoop = hadoop
        self._dependencies = dependencies
        self._archives: list[Path] = []

    def split_size(self, dump_bytes: int) -> int:
        """Each split is a mapper. 64 MB of bz2 keep one busy for about a minute."""
        return max(2 << 10, min(-(-dump_bytes // 4), 64 << 20))

    def ship(self, folder: Path) -> str:
        """Packs the folder, which each node unpacks once."""
        if not isinstance(self.work, HdfsWorkspace):
            return super().ship(folder)
        self._archives.append(self.work.scratch / f"ssa-folder-{len(self._archives)}.tar")
        self.work.scratch.mkdir(exist_ok=True)
        with tarfile.open(self._archives[-1], "w", dereference=True) as archive:
            archive.add(folder, ".")
        return self._archives[-1].stem

    def _input_file(self, number: int) -> str:
        return f"{number:06d}"  # Both give a small file one mapper, with no input format to set.

    def _runner(self, options: Options, scratch: str) -> Any:
        raise NotImplementedError

    def _execute(
        self,
        kind: type[Job[Any]],
        options: Options,
        report: JobReport,
        partitions: int,
        scratch: str,
    ) -> Any:
        options |= {"bootstrap_mrjob": False, "check_input_paths": False, "read_logs": False}
        options["cleanup_on_failure"] = options["cleanup_on_failure"] or ["TMP"]
        set_task_env(options, self._python_path(options), self._hdfs_env())
        with self._runner(options, scratch) as runner:
            reducers = max(2, min(partitions // PARTITIONS_PER_REDUCER, BUNDLES))
            set_defaults(runner, {"mapreduce.job.reduces": str(reducers)})
            runner._opts["jobconf"] |= _UNCOMPRESSED
            if "reducer" not in options["steps"][0]:  # The user's number is for the other jobs.
                runner._opts["jobconf"].pop("mapred.reduce.tasks", None)
                runner._opts["jobconf"]["mapreduce.job.reduces"] = "0"
            try:
                runner.run()
            except StepFailedException:
                raise BuildError(f"{report.title}: {self._cause(report)}") from None
            except KeyboardInterrupt:
                if report.hadoop_job:
                    self._hadoop.kill(report.hadoop_job)
                raise
            return runner.counters()

    def _python_path(self, options: Options) -> list[str]:
        raise NotImplementedError

    def _hdfs_env(self) -> dict[str, str]:
        """Where a failing task leaves its error (see `task_start.py`), and whom tasks trust."""
        if not isinstance(self.work, HdfsWorkspace):
            return {}
        errors = self.work.file(self.work.scratch / "errors")
        errors.remove()
        urls = (f"{url}/webhdfs/v1{quote(errors.path)}" for url in errors.urls)
        trusted = [] if AUTHORITIES_VARIABLE not in os.environ else [AUTHORITIES_VARIABLE]
        return {"SSA_ERRORS": ",".join(urls), "SSA_USER": errors.user} | dict.fromkeys(
            trusted, f"{ENVIRONMENT}/{AUTHORITIES}"
        )

    def _shipped(self, scratch: str) -> list[str]:
        """The archives that nodes unpack once and keep, each as URI#name."""
        archives = [self._environment, *self._archives]
        for archive in archives:
            self.work.share(archive)
        return [f"{scratch}/{archive.name}#{archive.stem}" for archive in archives]

    @cached_property
    def _environment(self) -> Path:
        path = self.work.scratch / f"{ENVIRONMENT}.tar"
        path.parent.mkdir(exist_ok=True)
        pack_environment(path, self._dependencies, self.libraries)
        return path

    def _cause(self, report: JobReport) -> str:
        """The failed task's own error if it left one, and otherwise what the cluster said."""
        if isinstance(self.work, HdfsWorkspace):
            errors = self.work.file(self.work.scratch / "errors")
            with suppress(FileNotFoundError):
                attempt = errors.names()[-1]
                *trace, cause = (errors / attempt).read().decode().strip().split("\n")
                log.info("%s", "\n".join(trace))
                return f"{attempt} failed: {cause}"
        return f"{logged_cause(report.messages)} (-v shows the cluster's whole log)"


def logged_cause(messages: Iterable[str]) -> str:
    """The last line that tells why a job failed, and if possible none of Java's."""
    lines = [line.strip() for message in messages for line in message.split("\n")]
    causes = [line for line in lines if _CAUSE.search(line)]
    ours = [line for line in causes if not re.search(r"java\.|py4j\.|org\.apache\.", line)]
    return (ours or causes or ["the job failed"])[-1]


class HadoopEngine(ClusterEngine):
    """Runs jobs by Hadoop streaming."""

    def _python_path(self, options: Options) -> list[str]:
        return [ENVIRONMENT]

    def _runner(self, options: Options, scratch: str) -> Any:
        options["upload_archives"] = [*options["upload_archives"], *self._shipped(scratch)]
        # In the scratch folder, what a killed driver has uploaded goes when the build resumes.
        runner = HadoopJobRunner(**options | {"hadoop_tmp_dir": scratch})
        runner._fs = self._files
        set_defaults(runner, HADOOP_DEFAULTS)
        return runner

    @cached_property
    def _files(self) -> Any:
        return filesystem(self._hadoop)


class SparkEngine(ClusterEngine):
    """Runs jobs through mrjob's harness for Spark."""

    def _python_path(self, options: Options) -> list[str]:
        """Spark's driver imports the job on this machine, whatever the master."""
        return [ENVIRONMENT] * isinstance(self.work, HdfsWorkspace) + [script_folder(options)]

    def _runner(self, options: Options, scratch: str) -> Any:
        runner = SparkMRJobRunner(
            **options | {"spark_tmp_dir": options["spark_tmp_dir"] or scratch}
        )
        if isinstance(self.work, HdfsWorkspace):
            # Only the executors need the archives.
            runner._opts["task_python_bin"] = runner._task_python_bin()
            runner._opts["spark_args"] += ["--archives", ",".join(self._shipped(scratch))]
        else:
            set_defaults(runner, SPARK_LOCAL_DEFAULTS)
            runner.fs.mkdir(runner._spark_tmp_dir)  # mrjob writes counters there, but forgets to.
        runner._opts["python_bin"] = runner._opts["python_bin"] or [sys.executable]
        return runner


def set_defaults(runner: Any, defaults: Mapping[str, str]) -> None:
    """Adds the settings that neither a flag nor mrjob.conf gives, under any of their names."""
    jobconf = runner._opts["jobconf"]
    jobconf |= {k: v for k, v in defaults.items() if jobconf_from_dict(jobconf, k) is None}
