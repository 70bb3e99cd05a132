"""A model as one file, which is unpacked into the cache before it is used.

A pack is a zip archive of the manifest, a note of credit, each table's records and their checksums.
It may come from a stranger. So no name in it becomes a path, and no table may outgrow its manifest.
"""

import hashlib
import json
import shutil
import struct
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

import zstandard

from ssa_core.errors import ModelError
from ssa_core.store.caching import cache_folder
from ssa_core.store.folder import cached_model, is_whole
from ssa_core.store.manifest import MANIFEST, Manifest
from ssa_core.store.planes import read_records, write_records
from ssa_core.store.reader import Store
from ssa_core.store.tables import TABLES
from ssa_core.store.upgrading import upgrade_in_place
from ssa_core.store.writer import copy_table, tables_folder_name

CHECKSUMS, CREDIT = "SHA256SUMS", "CREDIT.txt"

_LONGEST_NOTE = 16 << 20
_MOST_GROWTH = 100  # A real pack grows two to five times.
_DAMAGE = (
    *(zipfile.BadZipFile, zstandard.ZstdError, struct.error, EOFError, RuntimeError),
    *(ValueError, KeyError, TypeError, AttributeError, OverflowError),
)


class BadPackError(ModelError):
    """The file itself is at fault, so it is not worth keeping."""


def write_archive(store: Store, manifest: Manifest, path: Path) -> None:
    """The same model always gives the same bytes."""
    note = f"{manifest.credit}\nLicence: {manifest.licence or 'not stated'}\n"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(zipfile.ZipInfo(MANIFEST), manifest.to_json())
        archive.writestr(zipfile.ZipInfo(CREDIT), note)
        for name, table in store.tables.items():
            with archive.open(zipfile.ZipInfo(f"{name}.table"), "w", force_zip64=True) as member:
                write_records(table.items(), TABLES[name].value.fields, member)
        archive.writestr(zipfile.ZipInfo(CHECKSUMS), _checksums(archive))


def is_pack(path: Path) -> bool:
    """Going by its first bytes."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(64)
    return start.startswith(b"PK") and MANIFEST.encode() in start


def unpacked(path: Path, name: object) -> Path:
    """The cache's folder for a pack. A file is checked when first met. `name` is for errors."""
    models, identity = cache_folder("models"), identity_of(path)
    with _opened(path, name) as archive:
        folder = models / hashlib.sha256(_note(archive, CHECKSUMS)).hexdigest()[:32]
        checked = folder / f"checked-{hashlib.sha256(ascii(identity).encode()).hexdigest()[:16]}"
        is_there = is_whole(folder)
        if is_there and checked.exists():
            return folder
        manifest = _checked_manifest(archive, name)
        if not is_there:
            with cached_model(folder, name) as draft:
                _read_tables(archive, manifest, draft / "tables")
                manifest = upgrade_in_place(manifest, draft / "tables")
                (draft / "tables").rename(draft / manifest.tables_folder)
                (draft / MANIFEST).write_text(manifest.to_json(), "utf-8")
                Store(draft).verify()
    with suppress(OSError):  # A cache that is only read still serves.
        checked.touch()
    return folder


def identity_of(path: Path) -> tuple[object, ...]:
    """It changes whenever the file does."""
    status = path.stat()
    return path.resolve(), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def known_sha256(path: Path) -> str:
    """As `sha256sum` prints it. It is worked out again only if the file has changed."""
    return _sha256(path, identity_of(path))


@lru_cache(16)
def _sha256(path: Path, _identity: object) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def unpack_tables(path: Path, folder: Path) -> Manifest:
    """Writes a pack's tables into a folder of the caller's."""
    with _opened(path, path) as archive:
        _read_tables(archive, manifest := _checked_manifest(archive, path), folder)
    return upgrade_in_place(manifest, folder)


@contextmanager
def _opened(path: Path, name: object) -> Iterator[zipfile.ZipFile]:
    if not is_pack(path):
        raise BadPackError(f"{name} is neither a model's folder nor a file from `ssa pack`")
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except _DAMAGE as error:
        raise BadPackError(f"{name} is cut off or damaged ({error}): get it again") from None


def _checksums(archive: zipfile.ZipFile) -> str:
    """As `sha256sum` writes them."""
    lines = []
    for entry in archive.infolist():
        if entry.filename != CHECKSUMS:
            with archive.open(entry) as member:
                digest = hashlib.file_digest(member, "sha256")  # type: ignore[call-overload]
            lines.append(f"{digest.hexdigest()}  {entry.filename}\n")
    return "".join(lines)


def _note(archive: zipfile.ZipFile, name: str) -> bytes:
    if any(e.compress_type != zipfile.ZIP_STORED or e.header_offset < 0 for e in archive.filelist):
        raise ValueError("its members are not as `ssa pack` stores them")
    if archive.getinfo(name).file_size > _LONGEST_NOTE:
        raise ValueError(f"its {name} is too long")
    return archive.read(name)


def _checked_manifest(archive: zipfile.ZipFile, name: object) -> Manifest:
    manifest = Manifest.parse(json.loads(_note(archive, MANIFEST)), name)
    if manifest.tables_folder != tables_folder_name(manifest.tables):
        raise ValueError("its tables are misnamed")
    numbers = [n for table in manifest.tables.values() for n in (table.keys, *table.shard_sizes)]
    if not all(isinstance(n, int) and n >= 0 for n in numbers):
        raise ValueError("its tables have impossible sizes")
    if manifest.size > _MOST_GROWTH * sum(entry.file_size for entry in archive.filelist):
        raise ValueError("its tables are too large for the file")
    members = [MANIFEST, CREDIT, *(f"{table}.table" for table in manifest.tables), CHECKSUMS]
    if archive.namelist() != members:
        raise ValueError("it does not hold just what its manifest lists")
    if _note(archive, CHECKSUMS).decode() != _checksums(archive):
        raise ValueError("it fails its checksums")
    return manifest


def _read_tables(archive: zipfile.ZipFile, manifest: Manifest, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if manifest.size > (free := shutil.disk_usage(folder).free):
        raise ModelError(
            f"the pack needs {manifest.size / 1e6:,.0f} MB when it is unpacked, and the disk has "
            f"{free / 1e6:,.0f} MB free: make room, or set $XDG_CACHE_HOME to another disk"
        )
    for name, info in manifest.tables.items():
        with archive.open(f"{name}.table") as member:
            copy_table(read_records(member, sum(info.shard_sizes)), info, folder / name)
