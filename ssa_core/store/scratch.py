"""Temporary folders and locks that the next run clears if a kill leaves them behind.

A lock ends with its process, so a folder whose lock is free belongs to no one.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX, _LOCK = ".ssa-scratch-", ".in-use"


@contextmanager
def scratch_folder(parent: Path | None = None, for_forks: bool = False) -> Iterator[Path]:
    """A folder that only its user can enter, by default among the system's temporary ones.

    One that is `for_forks` stays until they too have done with it.
    """
    parent = parent or Path(tempfile.gettempdir())
    for abandoned in parent.glob(f"{_PREFIX}*"):
        _clear_if_free(abandoned)
    name, owner = tempfile.mkdtemp(prefix=_PREFIX, dir=parent), os.getpid()
    try:
        with Path(name, f"{_LOCK}.new").open("w") as lock:
            if _try_lock(lock.fileno(), wait=False):  # It gets its name only once it is held.
                Path(lock.name).rename(Path(name, _LOCK))
            folder = Path(name, "files").absolute()
            folder.mkdir()
            yield folder
    finally:
        if for_forks and Path(name, _LOCK).exists():
            _clear_if_free(Path(name))
        elif os.getpid() == owner:  # A fork leaves it to its parent.
            shutil.rmtree(name, ignore_errors=True)


def _clear_if_free(folder: Path) -> None:
    with suppress(OSError), (folder / _LOCK).open("r+") as lock:
        if _try_lock(lock.fileno(), wait=False):
            shutil.rmtree(folder)


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Waits until no other process or thread is changing a file, and keeps them waiting."""
    path = path.resolve()
    lock_file = path.with_name(f".{path.name}.lock")
    while True:
        with lock_file.open("a") as lock:
            _try_lock(lock.fileno(), wait=True)
            if os.fstat(lock.fileno()).st_nlink:  # Or else the last holder has just removed it.
                try:
                    yield
                finally:
                    with suppress(OSError):
                        lock_file.unlink()
                return


def _try_lock(descriptor: int, wait: bool) -> bool:
    with suppress(ImportError, OSError):
        import fcntl  # Windows lacks it, and can score all the same.

        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        return True
    return False
