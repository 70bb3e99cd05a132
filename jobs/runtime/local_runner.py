"""mrjob's local runner, made fit for builds that take hours.

The stock runner shows no progress, leaves tasks running when one fails, and copies each record
three times to sort and split it. Here records go from where they lie straight to a task's pipe.
Tasks are other processes, so threads drive them.
"""

import os
import subprocess
import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import IO, Any

from mrjob.local import LocalMRJobRunner

from ..errors import BuildError
from .feed import PAUSE, Feed
from .forks import Fork, ForkServer
from .records import Extent, extents

BYTES_PER_TASK = 1 << 20  # at least

Progress = Callable[[str, float], None]


def usable_cores() -> int:
    """The cores that this process may run on."""
    affinity = getattr(os, "sched_getaffinity", None)  # macOS has none.
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class LocalRunner(LocalMRJobRunner):
    """Runs a task on each core, and feeds it records through a pipe."""

    def __init__(
        self, progress: Progress, kinds: Collection[str], forks: ForkServer, **options: Any
    ) -> None:
        """`kinds` are the records that the mappers read. With none, mrjob splits their input."""
        super().__init__(**options)
        self._progress = progress
        self._kinds = kinds
        self._forks = forks
        self._lock = threading.Lock()
        self._stopping = False
        self._processes: list[Fork | subprocess.Popen[bytes]] = []
        self._feed: Feed | None = None
        self._shares: list[Callable[[], float]] = []
        self._phase = ""

    def _num_cores(self) -> int:
        return int(self._opts["num_cores"] or usable_cores())

    def _num_mappers(self, step_num: int) -> float:
        return self._num_cores() / 2  # mrjob doubles it; each task costs an interpreter's start.

    def _split_mapper_input(self, input_paths: Iterable[str], step_num: int) -> Any:
        if not self._kinds:
            return super()._split_mapper_input(input_paths, step_num)
        records = [[extent] for extent in extents(input_paths) if extent.key.kind in self._kinds]
        feed = self._deal(records, "mapper", step_num, PAUSE)
        return [{"file": group[0].file, "start": 0, "length": 0} for group in feed.firsts]

    def _sort_reducer_input(self, step_num: int, num_map_tasks: int) -> None:
        outputs = (self._task_output_path("mapper", step_num, n) for n in range(num_map_tasks))
        groups = groupby(extents(outputs), lambda extent: extent.key)
        self._deal([list(group) for _, group in groups], "reducer", step_num)

    def _split_reducer_input(self, step_num: int) -> int:
        return len(self._feed.firsts) if self._feed else 0

    def _deal(
        self, groups: list[list[Extent]], task_type: str, step_num: int, after: bytes = b""
    ) -> Feed:
        # A task's start costs more than a few small records do. An input only names its work.
        size = sum(extent.size for group in groups for extent in group)
        tasks = self._num_cores() if "input" in self._kinds else 1 + size // BYTES_PER_TASK
        self._feed = Feed(groups, min(tasks, self._num_cores()), after)
        files = self._yield_split_fileobjs(task_type, step_num)
        for _ in self._feed.firsts:
            next(files).close()  # mrjob opens an input file for each task.
        return self._feed

    def _invoke_task_func(
        self, task_type: str, step_num: int, task_num: int
    ) -> Callable[..., None]:
        self._phase = f"{task_type}s"
        return partial(self._run_task, self._substep_args(step_num, task_type), task_num)

    def _run_task(
        self,
        command: Sequence[str],
        number: int,
        stdin: IO[bytes],
        stdout: IO[bytes],
        stderr: IO[bytes],
        folder: str,
        env: dict[str, str],
    ) -> None:
        feed = self._feed
        self._shares.append(feed.share_sent if feed else partial(_share_read, stdin))
        with self._lock:
            if self._stopping:
                raise BuildError("the build was stopped")
            files = (None if feed else stdin, stdout, stderr)
            task = self._forks.start(command, files, folder, env)
            self._processes.append(task)
        if feed and task.stdin:
            feed.send(number, task.stdin)
        if code := task.wait():
            lines = Path(stderr.name).read_text("utf-8", "replace").splitlines()
            said = [line for line in lines if line and not line.startswith("reporter:")]
            cause = said[-1] if said and code > 0 else f"it ended with status {code}"
            raise BuildError(f"a task failed: {cause} (its log is {os.path.realpath(stderr.name)})")

    def _run_multiple(
        self, funcs: Iterable[Callable[[], None]], num_processes: None = None
    ) -> None:
        self._shares = []
        with ThreadPoolExecutor(self._num_cores()) as pool:
            try:
                tasks = pending = {pool.submit(func) for func in funcs}
                while pending:
                    done, pending = wait(pending, timeout=0.5, return_when=FIRST_EXCEPTION)
                    for task in done:
                        task.result()
                    self._progress(self._phase, sum(share() for share in self._shares) / len(tasks))
            except BaseException:
                self._stop()
                raise

    def _stop(self) -> None:
        with self._lock:
            self._stopping = True
            for process in self._processes:
                process.kill()
                process.wait()


def _share_read(stdin: IO[bytes]) -> float:
    """A task shares its input's file position with us, which tells how far it has come."""
    with suppress(ValueError, OSError, ZeroDivisionError):
        return os.lseek(stdin.fileno(), 0, os.SEEK_CUR) / os.fstat(stdin.fileno()).st_size
    return 1.0
