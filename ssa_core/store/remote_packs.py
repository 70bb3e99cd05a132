"""Keeps the packs that were named by URL, and asks whether a newer one is there."""

import hashlib
import warnings
from pathlib import Path

from ssa_core.errors import DownloadError, ModelError
from ssa_core.store.caching import cache_folder
from ssa_core.store.download import TIMEOUT_SECONDS, Client, shown
from ssa_core.store.packs import BadPackError, known_sha256, unpacked
from ssa_core.store.scratch import sole_writer

ASKING_SECONDS = 5  # The copy in the cache serves if the server is silent for so long.

_ADVICE = "check the address"


def downloaded(url: str, sha256: str | None) -> Path:
    """The model's folder. With a hash, a copy that has it needs no word with the server."""
    path = (
        cache_folder("packs")
        / f"{hashlib.sha256(url.encode(errors='replace')).hexdigest()[:32]}.ssa"
    )
    try:
        if not (sha256 and path.exists() and known_sha256(path) == sha256):
            _refresh(url, path, sha256)
        return unpacked(path, shown(url))
    except DownloadError as error:
        raise ModelError(f"cannot download the pack: {error}") from None
    except BadPackError:
        for file in path, path.with_suffix(".version"):  # The next try asks the server again.
            file.unlink(missing_ok=True)
        raise


def _refresh(url: str, path: Path, sha256: str | None) -> None:
    """A file's version is what its server says of it. A part of another version is not resumed."""
    note, has_copy = path.with_suffix(".version"), path.exists() and not sha256
    try:
        # With a copy to fall back on, one short try will do.
        asking = (
            (Client(_ADVICE, tries=0), url, ASKING_SECONDS)
            if has_copy
            else (Client(_ADVICE), url, TIMEOUT_SECONDS)
        )
        version = sha256[:16] if sha256 else _version(*asking)
    except DownloadError as error:
        if not has_copy:
            raise
        warnings.warn(
            f"{str(error).rpartition(': ')[0]}, so the copy in the cache is used", stacklevel=1
        )
        return

    def is_current() -> bool:
        return bool(version) and path.exists() and note.exists() and note.read_text() == version

    if is_current() and not sha256:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with sole_writer(path):
        if is_current() and (not sha256 or known_sha256(path) == sha256):  # Another was quicker.
            return
        part = path.with_suffix(f".{version}.part")
        for old in path.parent.glob(f"{path.stem}.*.part"):
            if old != part or not version:
                old.unlink()
        Client(_ADVICE).fetch(url, part)
        if sha256 and known_sha256(part) != sha256:
            part.unlink()
            raise ModelError(f"{shown(url)} does not have the SHA-256 hash {sha256}")
        part.replace(path)
        note.write_text(version)


def _version(client: Client, url: str, timeout: float) -> str:
    """Empty if the server gives no way to tell. A signed URL allows no HEAD, so this is a GET."""
    with client.get(url, timeout=timeout) as response:
        marks = [
            response.headers.get(name, "") for name in ("ETag", "Last-Modified", "Content-Length")
        ]
    return hashlib.sha256(repr(marks).encode()).hexdigest()[:16] if any(marks[:2]) else ""
