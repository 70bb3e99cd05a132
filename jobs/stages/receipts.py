"""A stage's folder gets a receipt when the stage is done, which says what it was made from."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import xxhash
import zstandard

from jobs.errors import BuildError
from jobs.plumbing.records import pack, unpack
from jobs.plumbing.workspace import Workspace
from ssa_core import __version__

log = logging.getLogger(__name__)

Result = TypeVar("Result")


class Receipt(NamedTuple):
    stamp: str
    result: Any


def once(work: Workspace, folder: Path, sources: object, make: Callable[[], Result]) -> Result:
    """Does the work in a fresh folder, unless it has been done there from the same sources."""
    stamp = xxhash.xxh3_128_hexdigest(repr((__version__, work.location(folder), sources)).encode())
    receipt = _read(folder)
    if receipt and receipt.stamp == stamp and work.holds(folder):
        log.info("Reusing %s", folder)
        result: Result = receipt.result
        return result
    (folder / "receipt").unlink(missing_ok=True)
    work.clear(folder)
    folder.mkdir(parents=True)
    result = make()
    (folder / "receipt.new").write_bytes(pack((Receipt(stamp, result), _sizes(folder))))
    (folder / "receipt.new").replace(folder / "receipt")
    return result


def finished(folder: Path, command: str) -> Receipt:
    """The receipt of an earlier stage, which `command` runs."""
    receipt = _read(folder)
    if not receipt:
        raise BuildError(f"{folder} holds no finished stage: run `{command}` first")
    return receipt


def _read(folder: Path) -> Receipt | None:
    """None unless the stage was finished, and its local files still have their sizes."""
    try:
        receipt, sizes = unpack((folder / "receipt").read_bytes())
    except (FileNotFoundError, ValueError, zstandard.ZstdError):
        return None
    return receipt if sizes.items() <= _sizes(folder).items() else None


def _sizes(folder: Path) -> dict[str, int]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.stat().st_size for path in files}
