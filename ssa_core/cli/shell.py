"""How every command behaves in a shell: one-line errors, exit codes and quiet pipes."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Callable
from typing import Any, NoReturn

from ssa_core.errors import SSAError, UsageError
from ssa_core.io.terminal import one_line


class Parser(argparse.ArgumentParser):
    """The parser of every command."""

    def __init__(self, **options: Any) -> None:
        # With abbreviations, a new flag could break a command line that works today.
        super().__init__(
            allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **options
        )
        sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115 It stays open.
        if not sys.stdout:
            self.exit(1, f"{self.prog}: error: standard output is closed\n")
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # No title may crash a narrow locale.
                stream.reconfigure(errors="backslashreplace")

    def error(self, message: str) -> NoReturn:
        """Exits with one line, and not the whole usage."""
        self.exit(2, f"{self.prog}: error: {one_line(message)} (see '{self.prog} --help')\n")


def run_command(name: str, command: Callable[[], object]) -> int:
    """Runs a command, and returns its exit code: 1 for a failure, 2 for wrong usage."""

    def show_warning(message: Warning | str, *_: object, **__: object) -> None:
        print(f"{name}: warning: {one_line(message)}", file=sys.stderr)

    try:
        with warnings.catch_warnings():
            warnings.showwarning = show_warning
            command()
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        print(f"{name}: interrupted", file=sys.stderr)
        return 130
    except (MemoryError, RecursionError) as error:
        cause = (
            "out of memory" if isinstance(error, MemoryError) else "an input is nested too deeply"
        )
        print(f"{name}: error: {cause}", file=sys.stderr)
        return 1
    except (SSAError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename and not error.filename2:
            message = f"{error.filename}: {error.strerror}"
        print(f"{name}: error: {one_line(message)}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    return 0
