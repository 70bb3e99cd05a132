"""Runs a job on the runner that the user chose, with the user's own mrjob options."""

import logging
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from mrjob.inline import InlineMRJobRunner

from .code import task_script
from .forks import ForkServer
from .job import DRIVER_PID, Job, Plan
from .local_runner import LocalRunner, usable_cores
from .progress import JobReport
from .receipts import JobReceipt
from .records import Key, RecordProtocol, pack
from .workspace import Workspace

log = logging.getLogger(__name__)

_SIMD = np.show_config("dicts")["SIMD Extensions"]
TASK_ENV = {
    # Tasks already fill the cores, and numerical libraries would start a thread for each.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    # Fresh pages from the system cost a tenth of a build, so glibc keeps and reuses its own.
    "GLIBC_TUNABLES": (
        "glibc.malloc.mmap_threshold=0x2000000:glibc.malloc.trim_threshold=0x20000000:"
        "glibc.malloc.top_pad=0x2000000:glibc.malloc.hugetlb=1"
    ),
    # mrjob imports distutils, and setuptools' copy of it takes as long as all the rest.
    **({"SETUPTOOLS_USE_DISTUTILS": "stdlib"} if sys.version_info < (3, 12) else {}),
    # Counting is mostly sorting, and on AMD's Zen 4 numpy sorts five times slower with AVX-512.
    "NPY_DISABLE_CPU_FEATURES": ",".join(
        name
        for name in _SIMD.get("found", []) + _SIMD.get("not found", [])
        if name.startswith(("AVX512", "X86_V4"))
    ),
}

Options = dict[str, Any]


class Engine:
    """Runs jobs on this machine's cores. Subclasses run them elsewhere."""

    def __init__(self, mrjob_args: Sequence[str], work: Workspace) -> None:
        self.work = work
        self.libraries: set[str] = set()  # the extras that tasks need; name them before any job
        self.forks = ForkServer()
        self._args = list(mrjob_args)
        self.cores: int = Job(self._args).options.num_cores or usable_cores()

    def split_size(self, dump_bytes: int) -> int:
        """Splits are small here, since one task reads many and all should finish together."""
        return max(64 << 10, min(dump_bytes // (32 * self.cores), 16 << 20))

    def write_input(self, folder: Path, values: Sequence[object]) -> None:
        """Stores values as the input of a job."""
        self.work.clear(folder)
        folder.mkdir()
        for number, value in enumerate(values):
            with (folder / self._input_file(number)).open("ab") as file:
                file.write(RecordProtocol().write(Key("input", number), value) + b"\n")
        self.work.share(folder)

    def ship(self, folder: Path) -> str:
        """Sends a folder along with the jobs to come, and returns the tasks' path to it."""
        return str(folder)

    def run(
        self,
        kind: type[Job[Plan]],
        plan: Plan,
        sources: Sequence[Path | str],
        target: Path,
        tables: Sequence[Path] = (),
        partitions: int = 0,
    ) -> Mapping[str, int]:
        """Runs one job, unless a stopped build has finished it, and returns its counters.

        A `Path` is in the work folder; a string goes to mrjob as it is. `partitions` is the number
        of keys that the reducers will get.
        """
        if (counters := self.finished(target)) is not None:
            return counters
        JobReceipt.clear(self.work, target)
        with (
            JobReport(kind.__doc__ or "") as report,
            self.work.for_mrjob() as root,
            task_script(kind) as script,
        ):

            def place(path: Path | str) -> str:
                return (
                    path if isinstance(path, str) else f"{root}/{path.relative_to(self.work.root)}"
                )

            args = [*self._args, "--plan", pack(plan).decode()]
            for table in tables:
                self.work.share(table)
                args += ["--table", place(table)]
            options = kind(args)._runner_kwargs() | {"mr_job_script": str(script)}
            options |= {"input_paths": [*map(place, sources)], "output_dir": place(target)}
            (groups,) = self._execute(kind, options, report, partitions, place(self.work.scratch))
            report.finish(groups)
        JobReceipt.write(target, counters := {**groups.get("ssa", {})})
        return counters

    def finished(self, target: Path) -> Mapping[str, int] | None:
        """The counters of the job that wrote an output, if it is whole."""
        if receipt := JobReceipt.read(self.work, target):
            log.info("Reusing %s", target)
        return receipt.counters if receipt else None

    def _input_file(self, number: int) -> str:
        return "all"

    def _execute(
        self,
        kind: type[Job[Any]],
        options: Options,
        report: JobReport,
        partitions: int,
        scratch: str,
    ) -> Any:
        set_task_env(options, [script_folder(options)], {DRIVER_PID: str(os.getpid())})
        options["bootstrap_mrjob"] = False
        with LocalRunner(report.progress, kind.READS, self.forks, **options) as runner:
            runner._opts["local_tmp_dir"] = runner._opts["local_tmp_dir"] or scratch
            runner.run()
            return runner.counters()


def script_folder(options: Options) -> str:
    """Where tasks on this machine find the driver's own copy of the project."""
    return str(Path(options["mr_job_script"]).parent)


def set_task_env(options: Options, path: Sequence[str], more: Mapping[str, str]) -> None:
    """The user's --cmdenv wins, except that their PYTHONPATH comes after ours."""
    theirs = options["cmdenv"] or {}
    whole = os.pathsep.join(filter(None, [*path, theirs.get("PYTHONPATH")]))
    options["cmdenv"] = {**TASK_ENV, **more, **theirs, "PYTHONPATH": whole}


class InlineEngine(Engine):
    """Runs every task in this process, for tests and debuggers."""

    def _execute(
        self,
        kind: type[Job[Any]],
        options: Options,
        report: JobReport,
        partitions: int,
        scratch: str,
    ) -> Any:
        with InlineMRJobRunner(**options | {"local_tmp_dir": scratch}) as runner:
            runner.run()
            return runner.counters()
