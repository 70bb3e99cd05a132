"""The installed commands. Importing `ssa_core` takes a while, and Ctrl-C may come meanwhile.

So this is installed apart, as `ssa_start`, and imports nothing of the project at its top.
"""

import os
import signal
from importlib import import_module


def _run(name: str, module: str, argv: list[str] | None) -> int:
    def interrupted(*_: object) -> None:  # A library's import may swallow an exception.
        os.write(2, f"{name}: interrupted\n".encode())
        os._exit(130)

    usual = signal.signal(signal.SIGINT, interrupted)
    main = import_module(module).main
    signal.signal(signal.SIGINT, usual)
    try:
        code: int = main(argv)
    except KeyboardInterrupt:
        interrupted()
    return code


def ssa(argv: list[str] | None = None) -> int:
    """Runs `ssa`."""
    # Its products are small, and those are several times slower on threads if the machine is busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    return _run("ssa", "ssa_core.cli", argv)


def build(argv: list[str] | None = None) -> int:
    """Runs `ssa-build`."""
    return _run("ssa-build", "ssa_jobs.cli.build", argv)


def bridge(argv: list[str] | None = None) -> int:
    """Runs `ssa-bridge`."""
    return _run("ssa-bridge", "ssa_jobs.cli.bridge", argv)


def annotate(argv: list[str] | None = None) -> int:
    """Runs `ssa-annotate`."""
    return _run("ssa-annotate", "ssa_jobs.cli.annotate", argv)
