"""An index's folder: tantivy's segments, which never change, and a manifest that names them.

Replacing the manifest is what commits a change, so a kill leaves the old index or the new one.
tantivy itself works only in temporary folders, so a reader needs no right to write.
"""

import os
import re
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
import xxhash

from ssa_core.errors import FileError
from ssa_core.io.contents import INDEX_MANIFEST
from ssa_core.io.permissions import restrict
from ssa_core.store.manifest import FORMAT
from ssa_core.store.scratch import scratch_folder

CHECKED_SIZE = 64 << 20  # bytes. A larger index is opened with only its files' sizes checked.

_SEGMENT_FILE = re.compile(r"[0-9a-f]{32}(\.\d+)?\.[a-z]+")


class Manifest(msgspec.Struct, frozen=True):
    """docs/model-format.md says what each field holds."""

    model: str
    next_number: int = 0
    meta: str = ""
    files: Mapping[str, tuple[int, int]] = {}
    format: int = FORMAT

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        """Its first line is the checksum of the rest."""
        try:
            checksum, _, content = (folder / INDEX_MANIFEST).read_bytes().partition(b"\n")
            if checksum != xxhash.xxh3_64_hexdigest(content).encode():
                raise damaged(folder)
        except FileNotFoundError:
            raise damaged(folder) from None
        if msgspec.json.decode(content)["format"] > FORMAT:
            raise FileError(f"{folder} is a newer kind of index: upgrade salient-semantic-analysis")
        manifest = msgspec.json.decode(content, type=cls)
        if not all(map(_SEGMENT_FILE.fullmatch, manifest.files)):
            raise damaged(folder)
        return manifest

    def after(self, folder: Path, next_number: int) -> "Manifest":
        """That of the files which tantivy's last commit in a folder uses."""
        meta, files = (folder / "meta.json").read_text("utf-8"), {}
        for segment in msgspec.json.decode(meta)["segments"]:
            name, deletes = segment["segment_id"].replace("-", ""), segment["deletes"]
            for path in folder.glob(f"{name}.*"):
                if path.suffix != ".del" or path.name == f"{name}.{deletes['opstamp']}.del":
                    files[path.name] = self.files.get(path.name) or _described(path)
        return Manifest(self.model, next_number, meta, files)

    def lay_out(self, source: Path, folder: Path) -> None:
        """Makes a folder that tantivy can open, with links to the files of another."""
        for name in self.files:
            try:
                os.link((source / name).resolve(), folder / name)
            except OSError:  # It is on another disk, or another's.
                (folder / name).symlink_to((source / name).resolve())
        if self.meta:
            (folder / "meta.json").write_text(self.meta, "utf-8")

    def is_whole(self, folder: Path) -> bool:
        """Whether a folder has its files."""
        with suppress(FileNotFoundError):
            if sum(size for size, _ in self.files.values()) <= CHECKED_SIZE:
                return all(_described(folder / name) == own for name, own in self.files.items())
            return all((folder / n).stat().st_size == size for n, (size, _) in self.files.items())
        return False

    def copy(self, source: Path, folder: Path) -> None:
        """Gives a folder the files that it lacks, each whole or not at all."""
        for name, described in self.files.items():
            if not (folder / name).exists():
                with scratch_folder(folder) as scratch:
                    shutil.copyfile(source / name, draft := scratch / name)
                    if _described(draft) != described:
                        raise damaged(source)
                    _replace(draft, folder / name)

    def drop_others(self, folder: Path) -> None:
        """Removes the segments that it does not name. A reader keeps those that it has open."""
        for path in folder.iterdir():
            if _SEGMENT_FILE.fullmatch(path.name) and path.name not in self.files:
                path.unlink(missing_ok=True)

    def publish(self, source: Path, folder: Path, sources: Iterable[Path | None]) -> None:
        """Makes it the index at a path, which only those can read who can read the `sources`."""
        if not (folder / INDEX_MANIFEST).exists():
            with scratch_folder(folder.parent) as scratch:
                (draft := scratch / folder.name).mkdir()
                restrict(draft, sources, folder.parent)
                self._write(source, draft)
                if is_file := folder.is_file():  # No folder can take a file's place at once.
                    folder.rename(aside := folder.with_name(f"{folder.name}.{os.getpid()}.old"))
                draft.rename(folder)
                if is_file:
                    aside.unlink()
            return
        restrict(folder, sources, folder.parent)
        with suppress(FileError):  # A file of an unfinished change may have the name of a new one.
            (present := Manifest.read(folder)).drop_others(folder)
            for name in self.files.keys() & present.files.keys():
                if self.files[name] != present.files[name]:
                    (folder / name).unlink()
        self._write(source, folder)
        self.drop_others(folder)

    def _write(self, source: Path, folder: Path) -> None:
        self.copy(source, folder)
        content = msgspec.json.encode(self)
        with scratch_folder(folder) as scratch:
            draft = scratch / INDEX_MANIFEST
            draft.write_bytes(xxhash.xxh3_64_hexdigest(content).encode() + b"\n" + content)
            _replace(draft, folder / INDEX_MANIFEST)


def damaged(path: Path) -> FileError:
    """The error for what is not a whole index."""
    return FileError(f"{path} is damaged, or not a search index: index again")


def _described(path: Path) -> tuple[int, int]:
    checksum = xxhash.xxh3_64()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum.update(block)
        return file.tell(), checksum.intdigest()


def _replace(draft: Path, path: Path) -> None:
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    draft.replace(path)
