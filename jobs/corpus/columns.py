"""Lookup tables of the build: columns in one file, which all tasks on a node map and share."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from ssa_core.store.arrays import ALIGNMENT, ends_of, ranges, unpack_arrays
from ssa_core.store.columns import fingerprints

from .arrays import Index, Ints, Keys

_HEAD_SIZE = 128  # bytes with the columns' types. The layout of `pack_arrays` follows.
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Columns:
    """A table whose fields are all one-dimensional arrays."""

    @classmethod
    def file_name(cls) -> str:
        """Each class has one file in a stage's folder."""
        return f"{cls.__name__.lower()}.table"

    @classmethod
    def path(cls, folder: Path) -> Path:
        """Its file in a stage's folder."""
        return folder / cls.file_name()

    @classmethod
    def write(cls, folder: Path, pieces: Iterable[Self]) -> Self:
        """Stores the pieces end to end, holding one at a time, and opens the result."""
        names = [column.name for column in fields(cls)]
        types = dict.fromkeys(names, "<u8")
        with ExitStack() as stack:
            spools = {n: stack.enter_context(tempfile.TemporaryFile(dir=folder)) for n in names}
            for piece in pieces:
                for name, spool in spools.items():
                    column = np.ascontiguousarray(getattr(piece, name))
                    types[name] = column.dtype.str
                    spool.write(column.data)
            lengths = [spool.tell() // np.dtype(types[n]).itemsize for n, spool in spools.items()]
            with cls.path(folder).open("wb") as file:
                file.write(" ".join(types.values()).ljust(_HEAD_SIZE).encode())
                file.write(np.array(lengths, "<u8").data)
                for spool in spools.values():
                    spool.seek(0)
                    shutil.copyfileobj(spool, file)
                    file.write(bytes(-file.tell() % ALIGNMENT))
        return cls._mapped(cls.path(folder))

    @classmethod
    def open(cls, path: Path) -> Self:
        """Maps a file that `write` made."""
        return cls._mapped(path)

    @classmethod
    def _mapped(cls, path: Path) -> Self:
        content = np.memmap(path, np.uint8, "r").data
        return cls(*unpack_arrays(content[_HEAD_SIZE:], str(content[:_HEAD_SIZE], "ascii").split()))


@dataclass(frozen=True)
class Keyed(Columns):
    """A table whose rows are in the order of their fingerprints."""

    keys: Keys

    @classmethod
    def write(cls, folder: Path, pieces: Iterable[Self]) -> Self:
        """The file ends with the index, so that tasks share that too."""
        firsts = Index(super().write(folder, pieces).keys).firsts
        with cls.path(folder).open("ab") as file:
            file.write(firsts.data)
        return cls.open(cls.path(folder))

    @classmethod
    def open(cls, path: Path) -> Self:
        """Maps the index too."""
        table = cls._mapped(path)
        vars(table)["_index"] = Index(table.keys, np.asarray(np.memmap(path, np.int32, "r")))
        return table

    def numbers(self, keys: Keys) -> Ints:
        """The row of each key, or -1."""
        return self._index.find(keys)

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)


@dataclass(frozen=True)
class Lines(Columns):
    """A table with a line of text for each row."""

    text: Ints
    sizes: Ints

    @staticmethod
    def pack(lines: Sequence[str]) -> tuple[Ints, Ints]:
        """The fields `text` and `sizes` of some lines."""
        encoded = [f"{line}\n".encode() for line in lines]
        return np.frombuffer(b"".join(encoded), np.uint8), np.array([*map(len, encoded)], np.int32)

    def __len__(self) -> int:
        return len(self.sizes)

    def line(self, row: int) -> str:
        """The text of one row."""
        return self.lines(row, row + 1)[0]

    def lines(self, start: int, stop: int) -> list[str]:
        """The text of a run of rows."""
        text = self.text[self._offsets[start] : self._offsets[stop]]
        return text.tobytes().decode().split("\n")[:-1]

    def taken(self, rows: Ints) -> list[str]:
        """The text of any rows."""
        text = self.text[ranges(self._offsets[rows], self.sizes[rows])]
        return text.tobytes().decode().split("\n")[:-1]

    @cached_property
    def _offsets(self) -> Ints:
        return ends_of(self.sizes)


def in_key_order(parts: Iterable[Sequence[Sequence[object]]]) -> Iterator[list[list[str]]]:
    """Rows as text, in one run or more, by the fingerprints of their first cells.

    All rows wait as bytes, which take a tenth of the memory of objects.
    """
    packed = [(fingerprints([]), *Lines.pack([]))]
    for rows in parts:
        lines = ["\t".join(map(str, row)) for row in rows]
        packed.append((fingerprints([str(row[0]) for row in rows]), *Lines.pack(lines)))
    keys, text, sizes = map(np.concatenate, zip(*packed, strict=True))
    del packed
    every, order = Lines(text, sizes), keys.argsort()
    for some in np.split(order, range(_ROWS_AT_ONCE, len(order), _ROWS_AT_ONCE)):
        yield [line.split("\t") for line in every.taken(some)]
