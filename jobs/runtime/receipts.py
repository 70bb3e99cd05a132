"""A finished stage leaves a receipt in its folder: JSON that says what decided its output.

That is its inputs and settings, the libraries, and a digest of each file of the code that it
imports. So a changed constant redoes each stage that it can affect.
"""

import json
import logging
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
import xxhash

from ssa_core import __version__

from ..errors import BuildError
from .code import PROJECT, code_digest, code_digests
from .workspace import Workspace

log = logging.getLogger(__name__)

RECEIPT = "receipt.json"
_LIBRARIES = (
    "markdown-it-py",
    "mwparserfromhell",
    "numpy",
    "PyStemmer",
    "regex",
    "scipy",
    "simplemma",
)

Result = TypeVar("Result")


@dataclass(frozen=True)
class Finished(Generic[Result]):
    """A stage's output. A later stage lists `stamp` among its own sources."""

    folder: Path
    stamp: str
    result: Result


@dataclass(frozen=True)
class _Receipt:
    sources: dict[str, Any]
    versions: dict[str, str]
    code: dict[str, str]
    result: Any = None
    files: dict[str, int] = field(default_factory=dict)  # the size of each local one

    @property
    def stamp(self) -> str:
        deciding = json.dumps([self.sources, self.versions, self.code], sort_keys=True)
        return xxhash.xxh3_128_hexdigest(deciding.encode())

    def is_current(self) -> bool:
        same_code = (code_digest(name) == digest for name, digest in self.code.items())
        return self.versions == _versions() and all(same_code)


@dataclass(frozen=True)
class Stage(Generic[Result]):
    """A part of a build that is done once, in a folder of its own in the work folder."""

    name: str  # of its folder
    driver: str  # the module that does the work
    result: type[Result]  # a dataclass or other plain data

    def once(
        self, work: Workspace, sources: Mapping[str, object], make: Callable[[Path], Result]
    ) -> Finished[Result]:
        """Calls `make`, unless the folder's receipt shows the same work done.

        The folder is empty, or else has what the same work left when it was stopped.
        """
        folder = work.root / self.name
        sources = msgspec.to_builtins({"location": work.location(folder), **sources})
        new, old = _Receipt({**sources}, _versions(), code_digests(self.driver)), _read(folder)
        if old and old.stamp == new.stamp and work.holds(folder):
            log.info("Reusing %s", folder)
            return self._finished(folder, old)
        if old and old.stamp != new.stamp:
            log.info("Redoing %s, since its inputs, settings or code have changed", folder)
        (folder / RECEIPT).unlink(missing_ok=True)
        if not (begun := folder / f"begun-{new.stamp}").exists():
            work.clear(folder)
            folder.mkdir(parents=True)
            begun.touch()
        result = msgspec.to_builtins(make(folder))
        begun.unlink()
        new = replace(new, result=result, files=_sizes(folder))
        (draft := folder / f"{RECEIPT}.new").write_text(json.dumps(vars(new), indent=1))
        draft.replace(folder / RECEIPT)
        return self._finished(folder, new)

    def finished(self, work: Workspace, command: str) -> Finished[Result]:
        """The output of an earlier run, for a later stage that runs alone. `command` makes it."""
        folder = work.root / self.name
        receipt = _read(folder)
        if receipt and receipt.is_current():
            return self._finished(folder, receipt)
        if receipt:
            raise BuildError(f"{folder} was made by another version: run `{command}` again")
        raise BuildError(f"{folder} holds no finished stage: run `{command}` first")

    def clear(self, work: Workspace) -> None:
        """Removes the stage's output."""
        work.clear(work.root / self.name)

    def _finished(self, folder: Path, receipt: _Receipt) -> Finished[Result]:
        return Finished(folder, receipt.stamp, msgspec.convert(receipt.result, self.result))


@dataclass(frozen=True)
class JobReceipt:
    """Lies beside the output of a job that has finished, so that a stopped stage can go on."""

    counters: dict[str, int]
    files: dict[str, int]

    @classmethod
    def write(cls, output: Path, counters: Mapping[str, int]) -> None:
        """Says that the output is whole."""
        output.with_suffix(".json").write_bytes(
            msgspec.json.encode(cls({**counters}, _sizes(output)))
        )

    @classmethod
    def read(cls, work: Workspace, output: Path) -> "JobReceipt | None":
        """None unless the output is there, and its local files still have their sizes."""
        try:
            receipt = msgspec.json.decode(output.with_suffix(".json").read_bytes(), type=cls)
        except (FileNotFoundError, msgspec.DecodeError):
            return None
        return receipt if receipt.files == _sizes(output) and work.holds(output) else None

    @staticmethod
    def clear(work: Workspace, output: Path) -> None:
        """Removes an output, and first its receipt."""
        output.with_suffix(".json").unlink(missing_ok=True)
        work.clear(output)


def library_versions(names: Iterable[str]) -> dict[str, str]:
    """For the sources of a stage that needs an extra."""
    return {name: metadata.version(name) for name in sorted(names)}


@cache
def _versions() -> dict[str, str]:
    ours = {PROJECT: __version__, "unicode": unicodedata.unidata_version}
    return ours | library_versions(_LIBRARIES)


def _read(folder: Path) -> _Receipt | None:
    """None unless the stage was finished, and its local files still have their sizes."""
    try:
        receipt = msgspec.convert(json.loads((folder / RECEIPT).read_bytes()), _Receipt)
    except (FileNotFoundError, ValueError, msgspec.ValidationError):
        return None
    return receipt if receipt.files.items() <= _sizes(folder).items() else None


def _sizes(folder: Path) -> dict[str, int]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.stat().st_size for path in files}
