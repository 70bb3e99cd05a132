"""What the `hadoop` command can tell of its cluster."""

import getpass
import os
import shutil
import socket
import subprocess
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import urlsplit

from mrjob.fs.hadoop import HadoopFilesystem

from ..errors import BuildError
from .webhdfs import HdfsFile

# Left alone, Hadoop tries to reach a stopped YARN for a quarter of an hour.
_IMPATIENT = [
    "-Dyarn.resourcemanager.connect.max-wait.ms=1000",
    "-Dyarn.resourcemanager.connect.retry-interval.ms=500",
    "-Dipc.client.connect.max.retries=1",
    "-Dipc.client.connect.max.retries.on.timeouts=0",
]


class HadoopClient:
    """Runs nothing until it is asked something, so a build with no HDFS needs no Hadoop."""

    def __init__(self, hadoop_bin: Sequence[str] | None, web_address: str | None) -> None:
        self._hadoop_bin = hadoop_bin
        self._web_address = web_address

    @cached_property
    def command(self) -> list[str]:
        """The words that start `hadoop`."""
        command = list(HadoopFilesystem(self._hadoop_bin or None).get_hadoop_bin())
        if not shutil.which(command[0]):
            raise BuildError(
                f"there is no `{command[0]}` command: set $HADOOP_HOME or pass --hadoop-bin "
                "(`make hadoop-up` starts a cluster to try)"
            )
        return command

    def file(self, uri: str) -> HdfsFile:
        """The file of an hdfs:// URI."""
        authority, _, path = uri.removeprefix("hdfs://").partition("/")
        if authority and not self._web_address and not _same_host(authority, self._default_host):
            raise BuildError(
                f"{uri} is not on this cluster's HDFS ({self._default_host}): "
                "copy it there, or write hdfs:///PATH"
            )
        return self._root / path.rstrip("/")

    def locate(self, name: str) -> str:
        """The location of a file that the user named."""
        if name.startswith("hdfs://"):
            return str(self.file(name))
        if "://" in name:
            raise BuildError(f"{name} cannot be read in place: give a local path or hdfs:// URI")
        return os.path.realpath(name)

    def check_yarn(self, queue: str | None) -> None:
        """Refuses a YARN that is down, or that lacks the queue."""
        answer = self._run("org.apache.hadoop.mapred.JobQueueClient", *_IMPATIENT, "-list")
        if answer.returncode:
            causes = [line for line in answer.stderr.splitlines() if "Exception" in line]
            raise BuildError(f"YARN does not answer: start it ({(causes or ['no reason'])[-1]})")
        queues = [
            line.partition(":")[2].strip().rpartition(".")[2]
            for line in answer.stdout.splitlines()
            if line.strip().startswith("Queue Name")
        ]
        if queue and queue.rpartition(".")[2] not in queues:
            raise BuildError(f"YARN has no queue {queue!r}: choose from {', '.join(queues)}")

    def kill(self, job: str) -> None:
        """Stops a job by its id."""
        self._run("org.apache.hadoop.mapred.JobClient", *_IMPATIENT, "-kill", job)

    @cached_property
    def user(self) -> str:
        """The name under which HDFS is used."""
        return os.environ.get("HADOOP_USER_NAME") or getpass.getuser()

    @cached_property
    def _root(self) -> HdfsFile:
        address = self._web_address
        if not address:
            address = self._setting("dfs.namenode.http-address")
            address = address.replace("0.0.0.0", self._default_host)
        return HdfsFile(self.user, address.removeprefix("http://").rstrip("/"), "/")

    @cached_property
    def _default_host(self) -> str:
        default = self._setting("fs.defaultFS")
        if not default.startswith("hdfs://"):
            raise BuildError(
                f"Hadoop's default file system is {default}, not HDFS: "
                "point $HADOOP_CONF_DIR at the cluster's settings"
            )
        return urlsplit(default).hostname or ""

    def _setting(self, key: str) -> str:
        answer = self._run("org.apache.hadoop.hdfs.tools.GetConf", "-confKey", key)
        if answer.returncode or not answer.stdout.strip():
            cause = answer.stderr.strip().rpartition("\n")[2]
            raise BuildError(f"`{self.command[0]}` could not tell its {key}: {cause}")
        return answer.stdout.split()[-1]

    def _run(self, *args: str) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                [*self.command, *args], capture_output=True, text=True, errors="replace", timeout=60
            )
        except subprocess.TimeoutExpired:
            raise BuildError("the cluster did not answer in a minute: is it running?") from None


def _same_host(authority: str, host: str) -> bool:
    named = urlsplit(f"//{authority}").hostname or ""
    try:
        return named == host or socket.gethostbyname(named) == socket.gethostbyname(host)
    except OSError:
        return False
