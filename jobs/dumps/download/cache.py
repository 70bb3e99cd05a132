"""Keeps downloaded dumps. A file gets its own name only once its checksum is right."""

import hashlib
import logging
import shutil
from pathlib import Path

from tqdm import tqdm

from ssa_core.errors import DownloadError
from ssa_core.store.download import size_of
from ssa_core.store.folder import held

from .listing import Release, RemoteFile
from .server import Server

log = logging.getLogger(__name__)


def lacking_bytes(release: Release, folder: Path) -> int:
    """What is still to be fetched, as far as the server tells."""
    waiting = (file for file in release.files if not (folder / file.name).exists())
    return sum(max(0, (file.size or 0) - size_of(folder / f"{file.name}.part")) for file in waiting)


def fetch(server: Server, release: Release, folder: Path) -> list[Path]:
    """The files of a release, fetched one at a time."""
    with held(folder):
        if (needed := lacking_bytes(release, folder)) > (free := shutil.disk_usage(folder).free):
            raise DownloadError(
                f"the dump needs {tqdm.format_sizeof(needed, 'B')} more, and {folder} has "
                f"{tqdm.format_sizeof(free, 'B')} free: make room, or pass --cache-dir DIR"
            )
        for file in release.files:
            path = folder / file.name
            if path.exists() and _is_sound(path, file):  # It may have been published again.
                log.info("Using %s", path)
            else:
                log.info("Fetching %s/%s/%s", server.url, release.folder, file.name)
                _download(server, f"{server.url}/{release.folder}/{file.name}", file, path)
    return [folder / file.name for file in release.files]


def _download(server: Server, url: str, file: RemoteFile, target: Path) -> None:
    part = target.with_name(f"{target.name}.part")
    quiet = None if log.isEnabledFor(logging.INFO) else True
    for _ in range(2 if part.exists() else 1):  # What was there may be of an earlier publication.
        server.client.fetch(url, part, file.size, quiet)
        if _is_sound(part, file):
            part.replace(target)
            return
        part.unlink()
    raise DownloadError(
        f"{file.name} fails its {file.algorithm} checksum, and has been removed: "
        "run the command again, or try another --mirror"
    )


def _is_sound(path: Path, file: RemoteFile) -> bool:
    with path.open("rb") as content:
        return hashlib.file_digest(content, file.algorithm).hexdigest() == file.checksum
