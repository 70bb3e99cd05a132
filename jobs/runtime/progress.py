"""Tells the user how a job is getting on."""

import logging
import re
import sys
import time
from collections.abc import Mapping
from typing import Self

from tqdm import tqdm

log = logging.getLogger(__name__)

_HADOOP_PROGRESS = re.compile(r"map (\d+)% reduce (\d+)%")
_HADOOP_JOB = re.compile(r"Running job: (job_\w+)")
_HADOOP_COUNTERS = {
    "Launched map tasks": "mappers",
    "Launched reduce tasks": "reducers",
    "Failed map tasks": "failed mappers",
    "Failed reduce tasks": "failed reducers",
    "Killed map tasks": "killed mappers",
    "Killed reduce tasks": "killed reducers",
    "Reduce shuffle bytes": "shuffled bytes",
}


class JobReport(logging.Handler):
    """A bar on a terminal, and now and then a line in a log. It follows mrjob's log to do so."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.title = title.partition("\n")[0].rstrip(".")
        self.hadoop_job: str | None = None
        self.messages: list[str] = []

    def __enter__(self) -> Self:
        log.info("%s", self.title)
        self._started = self._logged = time.monotonic()
        self._phase = ""
        live = sys.stderr.isatty() and log.isEnabledFor(logging.INFO)
        layout = "  {desc} {percentage:3.0f}% {bar} {elapsed}"
        self._bar = tqdm(total=1, disable=not live, leave=False, bar_format=layout)
        logging.getLogger("mrjob").addHandler(self)
        return self

    def __exit__(self, *_: object) -> None:
        logging.getLogger("mrjob").removeHandler(self)
        self._bar.close()

    def progress(self, phase: str, share: float) -> None:
        """Shows how far the mappers or reducers have come."""
        if not self._bar.disable:
            self._bar.n = share
            self._bar.set_description_str(phase)
        elif time.monotonic() - self._logged >= 60 or (self.hadoop_job and phase != self._phase):
            self._logged = time.monotonic()
            log.info("  %s %.0f%%", phase, 100 * share)
        self._phase = phase

    def finish(self, counters: Mapping[str, Mapping[str, int]]) -> None:
        """Shows the job's time and counters."""
        self._bar.close()
        shown = dict(counters.get("ssa", {}))
        for group in counters.values():
            shown |= {ours: group[name] for name, ours in _HADOOP_COUNTERS.items() if name in group}
        facts = [f"{name} {number:,}" for name, number in shown.items()]
        log.info("  %s", ", ".join([f"{time.monotonic() - self._started:.0f} s", *facts]))

    def emit(self, record: logging.LogRecord) -> None:
        """Takes progress and the job's id from a line of mrjob's log, or keeps it for a failure."""
        message = record.getMessage()
        if shares := _HADOOP_PROGRESS.search(message):
            mapped, reduced = int(shares[1]), int(shares[2])
            self.progress("reducers" if reduced else "mappers", (reduced or mapped) / 100)
        elif job := _HADOOP_JOB.search(message):
            self.hadoop_job = job[1]
            self._bar.clear()
            log.info("  %s", job[1])
        elif record.levelno >= logging.INFO:
            self.messages = [*self.messages[-200:], message]
