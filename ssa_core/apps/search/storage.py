"""An index's folder: tantivy's segments, which never change, and a manifest that names them.

Replacing the manifest is what commits a change, so a kill leaves the old index or the new one.
tantivy itself works only in temporary folders, so a reader needs no right to write.
"""

import os
import re
import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec
import xxhash

from ssa_core.errors import FileError
from ssa_core.io.contents import INDEX_MANIFEST
from ssa_core.io.permissions import restrict
from ssa_core.store.manifest import FORMAT
from ssa_core.store.scratch import scratch_folder

CHECKED_SIZE = 64 << 20  # bytes. A larger index is opened with only its files' sizes checked.

_META = "meta.json"  # only in the folders where tantivy works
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
        meta, files = (folder / _META).read_text("utf-8"), {}
        for segment in msgspec.json.decode(meta)["segments"]:
            name, deletes = segment["segment_id"].replace("-", ""), segment["deletes"]
            for path in folder.glob(f"{name}.*"):
                if path.suffix != ".del" or path.name == f"{name}.{deletes['opstamp']}.del":
                    files[path.name] = self.files.get(path.name) or _described(path)
        return Manifest(self.model, next_number, meta, files)

    def lay_out(self, source: Path, folder: Path, stack: ExitStack) -> None:
        """Makes a folder that tantivy can open, with links that outlast the files of another."""
        for name in self.files:
            path = self._path(source, name)
            try:
                os.link(path.resolve(), folder / name)
            except OSError:  # It is on another disk, or another's.
                held = Path(f"/proc/self/fd/{stack.enter_context(path.open('rb')).fileno()}")
                (folder / name).symlink_to(held if held.exists() else path.resolve())
        if self.meta:
            (folder / _META).write_text(self.meta, "utf-8")

    def publish(self, source: Path, folder: Path, sources: Iterable[Path | None]) -> None:
        """Makes it the index at a path, which only those can read who can read the `sources`."""
        if (folder / INDEX_MANIFEST).exists():
            restrict(folder, sources, folder.parent)
            self._write(source, folder)
            ours = {self._path(folder, name) for name in self.files}
            for path in {*folder.iterdir()} - ours:  # A reader keeps those that it has open.
                if _SEGMENT_FILE.fullmatch(path.name):
                    path.unlink(missing_ok=True)
            return
        with scratch_folder(folder.parent) as scratch:
            (draft := scratch / folder.name).mkdir()
            if folder.is_dir():
                shutil.copymode(folder, draft)
            restrict(draft, sources, folder.parent)
            self._write(source, draft)
            if is_file := folder.is_file():  # No folder can take a file's place at once.
                folder.rename(set_aside(folder))
            draft.rename(folder)
            if is_file:
                set_aside(folder).unlink()

    def _path(self, folder: Path, name: str) -> Path:
        """Two copies of an index may give one name to different deletions, so ours go by hash."""
        if name.endswith(".del") and not (folder / _META).exists():
            return folder / f"{name.partition('.')[0]}.{self.files[name][1]}.del"
        return folder / name

    def lacking(self, folder: Path) -> list[str]:
        """The names of its files that a folder lacks, or has with other content."""
        is_small = sum(size for size, _ in self.files.values()) <= CHECKED_SIZE
        lacking = [*self.files]
        for name, described in self.files.items():
            path = self._path(folder, name)
            with suppress(FileNotFoundError):
                if (
                    _described(path) == described
                    if is_small
                    else path.stat().st_size == described[0]
                ):
                    lacking.remove(name)
        return lacking

    def _write(self, source: Path, folder: Path) -> None:
        """Each file comes whole or not at all, and the manifest last."""
        with scratch_folder(folder) as scratch:
            draft = scratch / "draft"
            for name in self.lacking(folder):
                shutil.copyfile(self._path(source, name), draft)
                if _described(draft) != self.files[name]:
                    raise damaged(source)
                _replace(draft, self._path(folder, name))
            content = msgspec.json.encode(self)
            draft.write_bytes(xxhash.xxh3_64_hexdigest(content).encode() + b"\n" + content)
            _replace(draft, folder / INDEX_MANIFEST)


def set_aside(path: Path) -> Path:
    """Where an index of an older format is for the moment in which a folder takes its place."""
    return path.with_name(f"{path.name}.before-conversion")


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
    draft.chmod(path.parent.stat().st_mode & 0o666)  # whatever the umask of this writer
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    draft.replace(path)
