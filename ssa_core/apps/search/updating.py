"""Brings an index up to date with files, and loses no document that came from another file.

An index notes each document's source as a path from its own folder, so the two can move together.
"""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, count
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import unquote_to_bytes

from tantivy import Query

from ssa_core.apps.search.engine import GUESSED, ID_OF_FILE, SCHEMA, source_key
from ssa_core.apps.search.index import Index
from ssa_core.errors import UsageError
from ssa_core.io.documents import Record

OnClash = Literal["refuse", "replace", "keep both"]


class _Entry(NamedTuple):
    """What an update must know of a document in the index."""

    source: Path | None
    has_own_id: bool
    content: int  # a hash
    # It was stored without a source, which its id suggests from the working folder.
    is_guessed: bool


class Update:
    """One run of changes to the index that is, or will be, at `path`. It counts the documents."""

    def __init__(self, index: Index, path: Path) -> None:
        self._index, self._folder = index, path.resolve().parent
        self.added = self.replaced = self.removed = 0
        self._absolute = cache(_absolute)
        self._engine = index.state().engine  # as it was before
        self._entries: dict[str, _Entry | None] = {}  # None for a document that is dealt with
        self._guesses_hold = False  # A guessed source has been read, and still has its document.

    def remove(self, name: str) -> None:
        """The document with this id or, if there is none, all from this file or folder.

        The working folder and those above it are too easily typed for that.
        """
        named = self._absolute(Path(), name)
        is_path = not self._get(name) and not Path.cwd().is_relative_to(named)
        ids = self._ids([named], lambda source: True) if is_path else []
        self._drop(ids or [name], purge=True)

    def drop_gone(self, paths: Sequence[Path]) -> None:
        """Removes the documents of the files that are gone from some folders, or are empty now."""
        named = [Path(os.path.realpath(path)) for path in paths]
        self._drop(self._ids(named, _is_missing, self._is_sure))

    def add(self, records: Iterable[Record], on_clash: OnClash) -> None:
        """`records` are all the documents of their files. `on_clash` is for another's id."""
        ids, sources = set[str](), set[Path | None]()
        relative = cache(lambda source: os.path.relpath(source, self._folder))
        renamed, unsure = list[tuple[str, str]](), list[str]()
        self._guesses_hold = on_clash == "replace"

        def identified() -> Iterator[Record]:
            for record in records:
                source = self._absolute(Path(), record.source) if record.source else None
                id = self._id_for(record, source, ids, on_clash)
                if entry := self._get(id):
                    self.replaced += 1
                    self._guesses_hold |= entry.is_guessed and entry.content == _content(record)
                    unsure.extend([id] if entry.is_guessed else [])
                renamed.extend([(record.id, id)] if id != record.id else [])
                ids.add(id)
                sources.add(source)
                record.id, record.source = id, relative(source) if source else ""
                yield record

        self._index.add(identified(), sources)
        if unsure and not self._guesses_hold:
            raise _clash(unsure[0], "a file", None)
        self.added = len(ids) - self.replaced
        self._entries.update(dict.fromkeys(ids))
        read = [*filter(None, sources)]  # What is left of these was at a place that is gone.
        self._drop(
            self._ids(read, bool, lambda entry: self._is_sure(entry) and not entry.has_own_id)
        )
        for old, new in renamed[:1]:
            message = f"{len(renamed):,} of the ids came again: another {old!r} is {new!r}"
            warnings.warn(message, stacklevel=1)

    def _id_for(
        self, record: Record, source: Path | None, taken: set[str], on_clash: OnClash
    ) -> str:
        """Its id, or that with a count after it. One that it was given before is found again."""
        clash, other = "", None
        for id in chain([record.id], (f"{record.id} ({times})" for times in count(2))):
            if id in taken:
                continue
            if not (entry := self._get(id)):
                break
            is_unchanged = entry.content == _content(record)
            if source and entry.source == source:
                may_be_another = record.has_own_id or entry.is_guessed
                if is_unchanged or not (on_clash == "keep both" and may_be_another):
                    return id
            elif is_unchanged and _is_missing(entry.source):  # Its file has moved, or is not known.
                return id
            clash, other = (clash, other) if clash else (id, entry.source)
        if clash and on_clash == "refuse":
            raise _clash(clash, record.source or "standard input", other)
        return clash if clash and on_clash == "replace" else id

    def _is_sure(self, entry: _Entry) -> bool:
        return self._guesses_hold or not entry.is_guessed

    def _get(self, id: str) -> _Entry | None:
        if id not in self._entries and (number := self._engine.number_of(id)) is not None:
            self._entries[id] = self._entry(self._engine.record(self._engine.first_passage(number)))
        return self._entries.get(id)

    def _ids(
        self,
        named: Sequence[Path],
        is_meant: Callable[[Path], bool],
        condition: Callable[[_Entry], bool] = bool,
    ) -> list[str]:
        """Of the documents from some files or folders. No other document is read."""
        engine, keys = self._engine, {GUESSED}
        for path in named:
            relative = os.path.relpath(path, self._folder)
            start = source_key("" if self._folder.is_relative_to(path) else relative)
            for key, _ in engine.searcher.terms_with_prefix("keys", start):
                source = self._absolute(self._folder, os.fsdecode(unquote_to_bytes(key[1:])))
                keys.update([key] if source.is_relative_to(path) and is_meant(source) else [])
        found = engine.all(Query.term_set_query(SCHEMA, "keys", [*keys]))
        ids, places = [], {*named}
        for record in (engine.record(address) for _, address in found):
            entry = self._entries.setdefault(record.id, self._entry(record))
            if entry and entry.source and condition(entry) and is_meant(entry.source):
                ids += [record.id] * (not places.isdisjoint([entry.source, *entry.source.parents]))
        return ids

    def _drop(self, ids: Sequence[str], purge: bool = False) -> None:
        if ids:
            self._index.remove(ids, purge=purge)
        self.removed += len(ids)
        self._entries.update(dict.fromkeys(ids))

    def _entry(self, record: Record) -> _Entry:
        if record.source:
            source = self._absolute(self._folder, record.source)
            return _Entry(source, record.has_own_id, _content(record), False)
        if place := ID_OF_FILE.fullmatch(record.id):
            return _Entry(
                self._absolute(Path(), place[1] or place[2]), False, _content(record), True
            )
        return _Entry(None, True, _content(record), False)


def _absolute(folder: Path, name: str) -> Path:
    """A file that is a link keeps its own name, so that it is missed when it goes."""
    path = folder / name
    return Path(os.path.realpath(path) if path.is_dir() else path.parent.resolve() / path.name)


def _content(record: Record) -> int:
    return hash((record.heading, record.text))


def _is_missing(source: Path | None) -> bool:
    return not (source and source.exists() and source.stat().st_size)


def _clash(id: str, source: str, other: Path | None) -> UsageError:
    origin = os.path.relpath(other) if other and other.exists() else "a source that is not known"
    return UsageError(
        f"the id {id!r} of {source} is that of a document from {origin}, so nothing is changed: "
        "pass --replace or --keep-both"
    )
