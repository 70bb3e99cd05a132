"""What the `hadoop` command can tell of its cluster."""

import getpass
import os
import shutil
import socket
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit

from mrjob.fs.hadoop import HadoopFilesystem

from ssa_core.store.scratch import scratch_folder

from ..errors import BuildError
from .tokens import OWN_FILE
from .webhdfs import HdfsFile

# Left alone, Hadoop tries to reach a stopped YARN for a quarter of an hour.
_IMPATIENT = [
    "-Dyarn.resourcemanager.connect.max-wait.ms=1000",
    "-Dyarn.resourcemanager.connect.retry-interval.ms=500",
    "-Dipc.client.connect.max.retries=1",
    "-Dipc.client.connect.max.retries.on.timeouts=0",
]
_FETCHER = "org.apache.hadoop.hdfs.tools.DelegationTokenFetcher"


class _Cluster(NamedTuple):
    default: str
    policy: str
    http: str
    https: str
    services: str  # It comes last, since it alone may not be set.


_CLUSTER_KEYS = _Cluster(
    "fs.defaultFS",
    "dfs.http.policy",
    "dfs.namenode.http-address",
    "dfs.namenode.https-address",
    "dfs.nameservices",
)


class HadoopClient:
    """Runs nothing until it is asked something, so a build with no HDFS needs no Hadoop."""

    def __init__(self, hadoop_bin: Sequence[str] | None, web_address: str | None) -> None:
        self._hadoop_bin = hadoop_bin
        addresses = filter(None, (web_address or "").replace(" ", "").split(","))
        self._given_urls = tuple(
            "http://" * ("://" not in own) + own.rstrip("/") for own in addresses
        )
        self._token_folder: Path | None = None
        self._cleanup = ExitStack()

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
        named = urlsplit(f"//{authority}")
        is_given = named.hostname in (urlsplit(url).hostname for url in self._given_urls)
        if authority and not (is_given or _is_same(named, self._default_fs)):
            raise BuildError(
                f"{uri} is not on this cluster's HDFS ({self._default_fs.netloc}): "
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
        """The name under which HDFS is used, unless it has Kerberos."""
        return os.environ.get("HADOOP_USER_NAME") or getpass.getuser()

    def close(self) -> None:
        """Cancels the driver's delegation token, if it has fetched one."""
        if self._token_folder:
            with suppress(BuildError):
                self._run(_FETCHER, "--cancel", os.environ.pop(OWN_FILE))
            self._cleanup.close()
            self._token_folder = None

    @cached_property
    def _root(self) -> HdfsFile:
        root = HdfsFile(self.user, self._given_urls or self._configured_urls(), "/")
        root.name_nodes.fetch_token = self._fetch_token
        return root

    def _fetch_token(self) -> None:
        """Hadoop's own client has Kerberos, so Python needs no library for it."""
        self._token_folder = self._token_folder or self._cleanup.enter_context(scratch_folder())
        path = self._token_folder / "token"
        os.environ[OWN_FILE] = str(path)
        answer = self._run(_FETCHER, str(draft := path.with_suffix(".new")))
        if answer.returncode or not draft.exists():
            causes = [line for line in answer.stderr.splitlines() if "Exception" in line]
            raise BuildError(
                f"HDFS asks for Kerberos: run kinit ({(causes or ['no reason'])[-1].strip()})"
            )
        draft.replace(path)

    def _configured_urls(self) -> tuple[str, ...]:
        scheme = "https" if self._cluster.policy == "HTTPS_ONLY" else "http"
        host, service = self._default_fs.hostname or "", self._default_fs.netloc
        addresses = [self._cluster.https if scheme == "https" else self._cluster.http]
        if service in self._cluster.services.split(","):
            (nodes,) = self._settings([f"dfs.ha.namenodes.{service}"])
            suffixes = [f"{service}.{node}" for node in nodes.split(",")] if nodes else [service]
            addresses = self._settings([f"dfs.namenode.{scheme}-address.{s}" for s in suffixes])
        if not all(addresses):
            raise BuildError(f"Hadoop's settings lack a web address of {service}: pass --webhdfs")
        return tuple(f"{scheme}://{address.replace('0.0.0.0', host)}" for address in addresses)

    @cached_property
    def _default_fs(self) -> SplitResult:
        if not (default := self._cluster.default).startswith("hdfs://"):
            raise BuildError(
                f"Hadoop's default file system is {default}, not HDFS: "
                "point $HADOOP_CONF_DIR at the cluster's settings"
            )
        return urlsplit(default)

    @cached_property
    def _cluster(self) -> _Cluster:
        return _Cluster(*self._settings(_CLUSTER_KEYS))

    def _settings(self, keys: Sequence[str]) -> list[str]:
        """All from one start of Java. From the first that is not set, they are ""."""
        wanted = "|".join(f"${{{key}}}" for key in keys)
        answer = self._run(
            "org.apache.hadoop.hdfs.tools.GetConf",
            f"-Dssa.wanted={wanted}",
            "-confKey",
            "ssa.wanted",
        )
        values = answer.stdout.strip().rpartition("\n")[2].replace(" ", "").split("|")
        if answer.returncode or len(values) != len(keys):
            cause = answer.stderr.strip().rpartition("\n")[2]
            raise BuildError(f"`{self.command[0]}` could not tell its {keys[0]}: {cause}")
        return [value * ("${" not in value) for value in values]

    def _run(self, *args: str) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                [*self.command, *args], capture_output=True, text=True, errors="replace", timeout=60
            )
        except subprocess.TimeoutExpired:
            raise BuildError("the cluster did not answer in a minute: is it running?") from None


def _is_same(named: SplitResult, other: SplitResult) -> bool:
    if named.port and other.port and named.port != other.port:
        return False
    hosts = named.hostname or "", other.hostname or ""
    try:
        return hosts[0] == hosts[1] or len({*map(socket.gethostbyname, hosts)}) == 1
    except OSError:
        return False
