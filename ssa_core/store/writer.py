"""Writes a model's tables, and changes its manifest."""

import os
import tempfile
from array import array
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from ssa_core.errors import ModelError
from ssa_core.store.columns import Columns, Keys
from ssa_core.store.concept_rows import ConceptTopics
from ssa_core.store.dbm import DbmReader, DbmWriter, TableInfo, fingerprint
from ssa_core.store.manifest import MANIFEST, Manifest
from ssa_core.store.rows import Rows, in_blocks
from ssa_core.store.tables import (
    ALIAS_HASHES,
    ALIASES,
    CONCEPT_ROWS,
    CONCEPT_TOPICS,
    CONTEXT_TOPICS,
    TABLES,
    WIKIDATA,
    WORD_HASHES,
    WORDS,
    ColumnTable,
    Record,
    Table,
    check_names,
)
from ssa_core.store.values import AliasRows, ItemRows, WordRows

TABLES_PREFIX = "tables-"


class ModelWriter:
    """Writes a model's tables into a folder. Threads may each write their own."""

    def __init__(self, folder: Path, shards: int) -> None:
        self._folder, self._shards = folder, shards
        self._written: dict[str, TableInfo] = {}

    def write(self, table: Table[Any, Any, Any], records: Iterable[Record]) -> None:
        """Writes a whole table from records in the order of their keys' fingerprints."""
        files = DbmWriter(self._folder / table.name, table.shards or self._shards)
        for key, value in records:
            files.add(key, value)
        self._written[table.name] = files.close()

    def write_unordered(self, table: Table[Any, Any, Any], records: Iterable[Record]) -> None:
        """Writes a whole table that fits in memory."""
        self.write(table, sorted(records, key=lambda record: fingerprint(record[0])))

    def write_spooled(self, table: Table[Any, Any, Any], records: Iterable[Record]) -> None:
        """Writes a table of few, large values that come in any order, holding one at a time."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=self._folder) as spool:
            places = [(fingerprint(k), k, spool.tell(), spool.write(v)) for k, v in records]

            def in_order() -> Iterator[Record]:
                for _, key, start, size in sorted(places):
                    spool.seek(start)
                    yield key, spool.read(size)

            self.write(table, in_order())

    def write_rows(self, table: ColumnTable[Rows], runs: Iterable[Rows]) -> None:
        """Writes a table of columns, from runs of any length in the order of their ids."""
        blocks = enumerate(in_blocks(runs, table.layout.rows_per_key))
        self.write_spooled(table, (table.records([key], [block])[0] for key, block in blocks))

    def write_words(self, runs: Iterable[WordRows]) -> None:
        """From runs in the order of their keys' fingerprints, which gives the words their ids."""
        self._write_keyed(WORDS, WORD_HASHES, runs)

    def write_aliases(self, runs: Iterable[AliasRows]) -> None:
        """From runs in the order of their forms' fingerprints."""
        self._write_keyed(ALIASES, ALIAS_HASHES, runs)

    def write_wikidata(self, items: NDArray[np.integer]) -> None:
        """Each concept's number there, or 0. A model with none does without the table."""
        if items.any():
            self.write_rows(WIKIDATA, [ItemRows(items)])

    def _write_keyed(
        self, table: ColumnTable[Any], index: Table[int, Any, Any], runs: Iterable[Any]
    ) -> None:
        listed = array("Q")

        def noted(run: WordRows | AliasRows) -> WordRows | AliasRows:
            listed.extend(map(fingerprint, run.keys.values()))
            return run

        self.write_rows(table, map(noted, runs))
        hashes = np.asarray(listed)
        if (hashes[1:] <= hashes[:-1]).any():
            raise ValueError(f"the keys of {table.name} are out of fingerprint order")
        self.write(index, index.records([0], [hashes]))

    def columns(self, table: ColumnTable[Rows]) -> Columns[Rows]:
        """Opens a table of columns that has been written."""
        return Columns(self.read(table), table.layout)

    def word_keys(self) -> Keys:
        """The ids of the words that have been written."""
        return Keys(WORD_HASHES.read(self.read(WORD_HASHES), 0))

    def read(self, table: Table[Any, Any, Any]) -> DbmReader:
        """Opens a table that has been written."""
        return DbmReader(self._folder / table.name, self._written[table.name])

    def finish(self, is_bridge: bool = False, is_shrunk: bool = False) -> dict[str, TableInfo]:
        """Writes what follows from the tables, and gives their part of the manifest."""
        check_names(self._written, is_bridge, is_shrunk)
        if not is_shrunk and CONCEPT_TOPICS.name not in self._written:
            topics = CONTEXT_TOPICS.read(self.read(CONTEXT_TOPICS), 0)
            stored = ConceptTopics.of(self.columns(CONCEPT_ROWS), topics)
            self.write(CONCEPT_TOPICS, CONCEPT_TOPICS.records([0], [stored]))
        return {name: self._written[name] for name in TABLES if name in self._written}


def copy_table(records: Iterable[Record], info: TableInfo, folder: Path) -> None:
    """Writes a table that came in another form. Raises ValueError unless it is as `info` says."""
    if not 0 < len(info.shard_sizes) < 1000:
        raise ValueError(f"the table {folder.name} cannot have {len(info.shard_sizes):,} shards")
    table = DbmWriter(folder, len(info.shard_sizes))
    for key, value in islice(records, info.keys):
        table.add(key, value)
    if table.close() != info:
        raise ValueError(f"the table {folder.name} is not what the manifest says")


def tables_folder_name(tables: Mapping[str, TableInfo]) -> str:
    """A name that follows from the content, so a file's path never stands for two contents."""
    return TABLES_PREFIX + xxhash.xxh3_64_hexdigest(repr(sorted(tables.items())).encode())


def rewrite_manifest(folder: Path, old: Manifest, **changes: Any) -> None:
    """Changes a model's settings in one step, unless a build has come between."""
    with locked(folder):
        if Manifest.read(folder) != old:
            raise ModelError(f"{folder} was rebuilt meanwhile: run the command again")
        draft = folder / f"{MANIFEST}.new"
        draft.write_text(replace(old, **changes).to_json(), "utf-8")
        draft.replace(folder / MANIFEST)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps other writers out of a folder. The lock ends with its process, and leaves no file."""
    import fcntl  # Windows lacks it, and can score all the same.

    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ModelError(f"another build is using {folder}: wait for it to finish") from None
        yield
    finally:
        os.close(handle)
