"""Keeps downloaded dumps. A file gets its own name only once its checksum is right."""

import hashlib
import logging
import shutil
from pathlib import Path

from tqdm import tqdm

from ssa_core.store.folder import held

from ...errors import DownloadError
from .listing import Release, RemoteFile
from .server import Server

log = logging.getLogger(__name__)

_FRUITLESS_TRIES = 2


def lacking_bytes(release: Release, folder: Path) -> int:
    """What is still to be fetched, as far as the server tells."""
    waiting = (file for file in release.files if not (folder / file.name).exists())
    return sum(max(0, (file.size or 0) - _size(folder / f"{file.name}.part")) for file in waiting)


def fetch(server: Server, release: Release, folder: Path) -> list[Path]:
    """The files of a release, fetched one at a time."""
    with held(folder):
        if (needed := lacking_bytes(release, folder)) > (free := shutil.disk_usage(folder).free):
            raise DownloadError(
                f"the dump needs {tqdm.format_sizeof(needed, 'B')} more, and {folder} has "
                f"{tqdm.format_sizeof(free, 'B')} free: make room, or pass --cache-dir DIR"
            )
        for file in release.files:
            if (folder / file.name).exists():
                log.info("Using %s", folder / file.name)
            else:
                log.info("Fetching %s/%s/%s", server.url, release.folder, file.name)
                _download(server, f"{release.folder}/{file.name}", file, folder / file.name)
    return [folder / file.name for file in release.files]


def _download(server: Server, path: str, file: RemoteFile, target: Path) -> None:
    part, fruitless = target.with_name(f"{target.name}.part"), 0
    while True:
        before = _size(part)
        try:
            _append(server, path, part, file.size)
            break
        except DownloadError:  # A long transfer often breaks off.
            fruitless = 0 if _size(part) > before else fruitless + 1
            if fruitless == _FRUITLESS_TRIES:
                raise
    with part.open("rb") as content:
        checksum = hashlib.file_digest(content, file.algorithm).hexdigest()
    if checksum != file.checksum:
        part.unlink()
        raise DownloadError(
            f"{file.name} fails its {file.algorithm} checksum, and has been removed: "
            "run the command again, or try another --mirror"
        )
    part.replace(target)


def _append(server: Server, path: str, part: Path, size: int | None) -> None:
    have = _size(part)
    with server.get(path, {"Range": f"bytes={have}-"} if have else None, also=[416]) as response:
        if response.status_code == 416:  # Nothing is left to fetch.
            return
        have *= response.status_code == 206  # Otherwise the server sends it all.
        total = size or have + int(response.headers.get("Content-Length", 0))
        quiet = None if log.isEnabledFor(logging.INFO) else True
        with (
            part.open("ab" if have else "wb") as file,
            tqdm(total=total, initial=have, unit="B", unit_scale=True, disable=quiet) as bar,
        ):
            for block in response.iter_content(1 << 16):
                bar.update(file.write(block))
            if size and file.tell() < size:
                raise DownloadError(f"{server.url}/{path} ends early: try another --mirror")


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
