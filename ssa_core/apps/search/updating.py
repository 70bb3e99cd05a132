"""Brings an index up to date with files, and loses no document that came from another file.

An index notes each document's source as a path from its own folder, so the two can move together.
"""

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, count
from pathlib import Path
from typing import Literal, NamedTuple

from ssa_core.apps.search.index import Index
from ssa_core.errors import UsageError
from ssa_core.io.documents import Record

OnClash = Literal["refuse", "replace", "keep both"]

_PLACE = re.compile(r"(.+\.\w+)(?:(?::| line | item )\d+)?")


class _Held(NamedTuple):
    """What an update must know of a document that the index has."""

    source: Path | None
    has_own_id: bool


@dataclass
class Changes:
    """Numbers of documents."""

    added: int = 0
    replaced: int = 0
    removed: int = 0


class Update:
    """One run of changes to the index that is, or will be, at `path`."""

    def __init__(self, index: Index, path: Path) -> None:
        self._index, self._folder, self.changes = index, path.resolve().parent, Changes()
        self._resolved = cache(lambda folder, name: Path(os.path.realpath(folder / name)))
        self._relative = cache(lambda source: os.path.relpath(source, self._folder))
        self._held = {record.id: self._held_of(record) for record in index.documents if record.id}

    def remove(self, name: str) -> None:
        """The document with this id or, if there is none, all from this file or folder."""
        named = self._from_here(name) if name.strip() and name not in self._held else None
        self._drop([id for id, held in self._held.items() if _is_in(held.source, named)] or [name])

    def add(self, records: Iterable[Record], paths: Sequence[Path], on_clash: OnClash) -> None:
        """`records` are all documents of `paths`. `on_clash` is for an id of another source."""
        ids, sources = set[str](), set[Path | None]()

        def named() -> Iterator[Record]:
            renamed = []
            for record in records:
                source = self._from_here(record.source) if record.source else None
                id = self._free_id(record, source, ids, on_clash)
                if id != record.id:
                    renamed.append((record.id, id))
                self.changes.replaced += id in self._held
                self.changes.added += id not in self._held
                ids.add(id)
                sources.add(source)
                record.id, record.source = id, self._relative(source) if source else ""
                yield record
            for old, new in renamed[:1]:
                message = f"{len(renamed):,} of the ids came again: another {old!r} is {new!r}"
                warnings.warn(message, stacklevel=1)

        self._index.add(named(), sources)
        folders = [*map(self._from_here, paths)]

        @cache
        def is_gone(source: Path | None) -> bool:
            is_named = source and any(_is_in(source, folder) for folder in folders)
            return bool(source and is_named and not (source.exists() and source.stat().st_size))

        self._drop(
            [
                id
                for id, (source, has_own_id) in self._held.items()
                if id not in ids
                and (is_gone(source) or (source and source in sources and not has_own_id))
            ]
        )

    def _free_id(
        self, record: Record, source: Path | None, taken: set[str], on_clash: OnClash
    ) -> str:
        """Its id, or that with a count after it. One that it was given before is found again."""
        clash = ""
        for id in chain([record.id], (f"{record.id} ({times})" for times in count(2))):
            if id in taken:
                continue
            if id not in self._held:
                break
            if source and self._held[id].source == source:
                return id
            clash = clash or id
        if clash and on_clash == "refuse":
            held = self._held[clash].source
            raise UsageError(
                f"the id {clash!r} of {record.source or 'standard input'} is that of a document "
                f"from {os.path.relpath(held) if held else 'another source'}, so nothing is "
                "changed: pass --replace or --keep-both"
            )
        return clash if clash and on_clash == "replace" else id

    def _drop(self, ids: Sequence[str]) -> None:
        self._index.remove(ids)
        self.changes.removed += len(ids)
        for id in ids:
            self._held.pop(id, None)

    def _from_here(self, name: str | Path) -> Path:
        return self._resolved(Path(), name)

    def _held_of(self, record: Record) -> _Held:
        """Of a document that was stored without its source, only an id like a.txt:7 tells it."""
        if record.source:
            return _Held(self._resolved(self._folder, record.source), record.has_own_id)
        place = _PLACE.fullmatch(record.id)
        if place and (file := self._from_here(place[1])).parent.is_dir():
            return _Held(file, False)
        return _Held(None, True)


def _is_in(source: Path | None, named: Path | None) -> bool:
    return bool(source and named and source.is_relative_to(named))
