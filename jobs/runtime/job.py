"""What all the jobs have in common."""

import gc
import io
import itertools
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, Protocol, Self, TypeVar

from mrjob.job import MRJob

from .bundles import unbundled
from .records import RecordProtocol, Records, unpack

REPORT_SECONDS = 5
DRIVER_PID = "SSA_DRIVER_PID"  # in the environment of tasks on the driver's machine

Plan = TypeVar("Plan")


class LookupTable(Protocol):
    """A file that the driver writes, and all tasks read."""

    @classmethod
    def file_name(cls) -> str:
        """Its name, which tells it from a job's other tables."""

    @classmethod
    def open(cls, path: Path) -> Self:
        """Maps the file."""


Lookup = TypeVar("Lookup", bound=LookupTable)


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Among millions of small objects with no cycles, looking for garbage wastes time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


class Job(MRJob, Generic[Plan]):
    """A job over packed records. The driver gives it one plan, and any lookup tables."""

    INPUT_PROTOCOL = INTERNAL_PROTOCOL = OUTPUT_PROTOCOL = RecordProtocol
    READS: tuple[str, ...] = ()  # If any kinds are named, the mapper gets no others.

    def configure_args(self) -> None:
        """Adds the two options through which the driver speaks to tasks."""
        super().configure_args()
        self.add_passthru_arg("--plan")
        self.add_file_arg("--table", action="append", default=[])

    @cached_property
    def plan(self) -> Plan:
        """What the driver gave `Engine.run`."""
        plan: Plan = unpack(self.options.plan)
        return plan

    def input_protocol(self) -> Any:
        """Unpacks only the kinds of record that the job reads."""
        return RecordProtocol(self.READS) if self.READS else super().input_protocol()

    def map_pairs(self, pairs: Records, step_num: int = 0) -> Any:
        """Keeps the other kinds from the mapper."""
        return super().map_pairs((pair for pair in pairs if pair[1] is not None), step_num)

    def reduce_pairs(self, pairs: Records, step_num: int = 0) -> Any:
        """Gives the reducer a partition at a time, however they were bundled."""
        return super().reduce_pairs(unbundled(pairs), step_num)

    def execute(self) -> None:
        """Runs one task, beside a thread that reports on it."""
        if self.stdin is getattr(sys.stdin, "buffer", None):
            # Records are long lines. In a file of short ones, reading ahead would hide progress.
            size = 512 if self.options.run_mapper and not self.READS else 1 << 20
            stdin = io.BufferedReader(io.FileIO(0, closefd=False), size)
            self.sandbox(stdin, self.stdout, self.stderr)
        done = threading.Event()
        threading.Thread(target=self._keep_in_touch, args=[done]).start()
        try:
            with seldom_collecting():
                super().execute()
        finally:
            done.set()

    def _keep_in_touch(self, done: threading.Event) -> None:
        """Reports while the task works, since Hadoop kills a silent one, and ends an orphan."""
        worked, driver = time.process_time(), int(os.environ.get(DRIVER_PID, 0))
        for second in itertools.count(1):
            if done.wait(1):
                return
            if driver and not _lives(driver):
                os._exit(1)
            # A task that hangs stays silent, so that Hadoop does try it again.
            if second % REPORT_SECONDS == 0 and time.process_time() > worked + 0.05:
                worked = time.process_time()
                os.write(2, b"reporter:status:%d CPU seconds\n" % worked)

    def table(self, kind: type[Lookup]) -> Lookup:
        """One of the lookup tables that the driver gave `Engine.run`. Each is opened once."""
        if kind not in self._opened:
            (path,) = (p for p in map(Path, self.options.table) if p.name == kind.file_name())
            self._opened[kind] = kind.open(path)
        table: Lookup = self._opened[kind]
        return table

    @cached_property
    def _opened(self) -> dict[type, Any]:
        return {}


def _lives(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError:
        return False
    return True
