"""Converts models of formats 1 and 2. No other module knows how those were laid out.

Both had a record for each word, in the order of the keys' hashes, which is that of today's ids.
Their words have no focus, and get that which training starts from.
"""

import hashlib
import logging
import os
import shutil
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ssa_core.errors import ModelError
from ssa_core.store import compact
from ssa_core.store.arrays import ends_of, unpack_arrays
from ssa_core.store.caching import cache_folder
from ssa_core.store.codecs import UINT64_KEY
from ssa_core.store.concept_rows import ConceptRows, ContextTopics, blank_rows
from ssa_core.store.dbm import DbmReader, TableInfo
from ssa_core.store.folder import cached_model, is_whole
from ssa_core.store.manifest import FORMAT, MANIFEST, Manifest
from ssa_core.store.rows import Strings, batched
from ssa_core.store.scratch import scratch_folder
from ssa_core.store.tables import (
    ALIASES,
    COMMON,
    CONCEPT_ROWS,
    CONTEXT_STEMS,
    CONTEXT_TOPICS,
    ESA,
    LSA,
    NEAR,
    PMI,
    SSA,
    TABLES,
    WORDS,
    ColumnTable,
)
from ssa_core.store.values import AliasRows, DenseRows, ProfileRows, SparseRows, WordRows
from ssa_core.store.word_vectors import VectorRows, counted_focus
from ssa_core.store.writer import ModelWriter, tables_folder_name
from ssa_core.text.base import BaseLanguage
from ssa_core.text.language import Language

log = logging.getLogger(__name__)

_WORD_HEAD = struct.Struct("<QI")  # frequency and articles. The spelling follows.
# Rank; hubness; the numbers of concepts, topic axes, usage axes, senses and collocates; scales.
_VECTOR_HEAD = np.dtype(
    [("rank", "<i4"), ("hub", "<f4"), ("sizes", "<u2", 5), ("scales", "<f4", 3)]
)
_WORDS_AT_ONCE = 4096


def current(folder: Path, manifest: Manifest) -> tuple[Path, Manifest]:
    """The model in today's format: itself, or its conversion in the cache, which is made once."""
    if manifest.format == FORMAT:
        return folder, manifest
    # `ssa tune` changes a manifest and no table. Such models share their converted files.
    same_tables = cache_folder("converted") / _digest(repr(manifest.tables))
    target = same_tables / _digest(manifest.to_json())
    if not is_whole(target):
        with cached_model(target, folder) as draft:
            _convert_folder(folder, manifest, draft, same_tables)
    return target, Manifest.read(target)


def upgrade_in_place(manifest: Manifest, tables: Path) -> Manifest:
    """For tables that have just come out of a pack or a flat file, and are no one's yet."""
    if manifest.format == FORMAT:
        return manifest
    with scratch_folder(tables.parent) as scratch:
        tables.rename(scratch / "old")
        return convert(manifest, scratch / "old", tables)


def convert(manifest: Manifest, source: Path, target: Path) -> Manifest:
    """Writes the tables of the folder `source` anew into `target`, and gives their manifest."""
    from tqdm import tqdm  # Slow to import.

    old = {name: DbmReader(source / name, info) for name, info in manifest.tables.items()}
    writer = ModelWriter(target, max(len(info.shard_sizes) for info in manifest.tables.values()))
    about = f"Converting a model of format {manifest.format}"
    try:
        with tqdm(total=manifest.size, desc=about, unit="B", unit_scale=True, delay=1) as bar:
            for name, files in old.items():
                files.verify()
                _convert_table(TABLES[name], files, old[WORDS.name], manifest.format, writer)
                bar.update(manifest.tables[name].size)
        if CONCEPT_ROWS.name not in old:
            _write_blank_concepts(manifest, old, writer)
        tables = writer.finish(is_bridge=bool(manifest.guest), is_shrunk=manifest.shrunk)
    except (ValueError, KeyError, struct.error) as error:
        raise ModelError(f"{source} is damaged ({error}): copy or build the model again") from None
    return _with_tables(manifest, tables)


def _with_tables(old: Manifest, tables: Mapping[str, TableInfo]) -> Manifest:
    folder = tables_folder_name(tables)
    guest = old.guest and replace(old.guest, language=_with_word_lists(old.guest.language))
    new = replace(old, language=_with_word_lists(old.language), guest=guest)
    return replace(new, format=FORMAT, tables=tables, tables_folder=folder, built_as=old.identity)


def _with_word_lists(language: BaseLanguage) -> BaseLanguage:
    """Those that no table rests on, and that the older formats lacked."""
    today = Language.named(language.code)
    return replace(language, determiners=today.determiners, honorifics=today.honorifics)


def _convert_folder(folder: Path, manifest: Manifest, target: Path, same_tables: Path) -> None:
    if other := next(filter(is_whole, same_tables.glob("[!.]*")), None):
        new = _with_tables(manifest, Manifest.read(other).tables)
        shutil.copytree(other / new.tables_folder, target / "tables", copy_function=os.link)
    else:
        log.info("Converting %s, once, into %s", folder, same_tables.parent)
        new = convert(manifest, folder / manifest.tables_folder, target / "tables")
    (target / "tables").rename(target / new.tables_folder)
    (target / MANIFEST).write_text(new.to_json(), "utf-8")


def _convert_table(
    table: Any, files: DbmReader, words: DbmReader, format: int, writer: ModelWriter
) -> None:
    if table is WORDS:
        writer.write_words(map(_word_rows, batched(files.items(), _WORDS_AT_ONCE)))
    elif table is ALIASES:
        pairs = (zip(*batch, strict=True) for batch in batched(files.items(), _WORDS_AT_ONCE))
        writer.write_aliases(AliasRows(*map(Strings.of, columns)) for columns in pairs)
    elif table is CONCEPT_ROWS:
        values = (files.required(UINT64_KEY.encode(key)) for key in range(len(files)))
        writer.write_rows(CONCEPT_ROWS, map(_concept_rows, values))
    elif table is SSA:
        counts = map(_word_rows, batched(words.items(), _WORDS_AT_ONCE))
        focus = (counted_focus(own.frequencies, own.articles) for own in counts)
        runs = batched((value for _, value in files.items()), _WORDS_AT_ONCE)
        writer.write_rows(SSA, map(_vector_rows, runs, focus))
    elif isinstance(table, ColumnTable):
        # A model with a base has rows in `near` for only some of its words.
        keys = (key for key, _ in words.items())
        values = (value for _, value in files.items())
        if len(files) != len(words):
            values = (files.get(key) or memoryview(b"") for key in keys)
        reader = _reader_of(table, format)
        writer.write_rows(table, map(reader, batched(values, _WORDS_AT_ONCE)))
    else:
        writer.write(table, ((key, bytes(value)) for key, value in files.items()))


def _reader_of(table: Any, format: int) -> Callable[[Sequence[memoryview]], Any]:
    if table is LSA:
        return lambda values: DenseRows(np.array([np.frombuffer(v, "<f2") for v in values]))
    if table is NEAR or format == 1:  # Their weights were not rounded, and must stay as they are.
        return lambda values: ProfileRows(Strings.of(map(compact.unrounded, values)))
    assert table in (PMI, ESA)
    return lambda values: ProfileRows(Strings.of(values))


def _word_rows(records: Sequence[tuple[bytes, memoryview]]) -> WordRows:
    keys, values = zip(*records, strict=True)
    frequencies, articles = np.array([*map(_WORD_HEAD.unpack_from, values)], np.uint64).T
    spellings = Strings.of(value[_WORD_HEAD.size :] for value in values)
    return WordRows(Strings.of(keys), frequencies, articles, spellings)


def _concept_rows(value: memoryview) -> ConceptRows:
    """Mentions, the numbers of words and of neighbours, and then each of those with its weights."""
    kinds = "<f2", "u1", "u1", "<u2", "u1", "<u4", "u1"
    mentions, word_sizes, neighbor_sizes, *cells = unpack_arrays(value, kinds)
    words = SparseRows(ends_of(word_sizes), *cells[:2])
    return ConceptRows(mentions, words, SparseRows(ends_of(neighbor_sizes), *cells[2:]))


def _vector_rows(values: Sequence[memoryview], focus: Any) -> VectorRows:
    """Each value is a head and then eight arrays, in the order in which they are read here."""
    cursors = [0] * len(values)

    def read(kind: Any, sizes: Iterable[int]) -> Any:
        """The next array of every value, end to end."""
        parts, width = [], np.dtype(kind).itemsize
        for n, size in enumerate(sizes):
            parts.append(values[n][cursors[n] : cursors[n] + width * size])
            cursors[n] += width * size
        return np.frombuffer(b"".join(parts), kind)

    heads = read(_VECTOR_HEAD, [1] * len(values))
    concepts, topic, usage, senses, collocates = heads["sizes"].T.tolist()
    columns = read("<u4", concepts), read("<u4", senses), read("<u2", collocates)
    concept_weights = read("u1", concepts)
    axes = [read("i1", sizes).reshape(len(values), sizes[0]) for sizes in (topic, usage)]
    weights = concept_weights, read("u1", senses), read("u1", collocates)
    ends = (ends_of(np.array(sizes)) for sizes in (concepts, senses, collocates))
    *ranked, near = map(SparseRows, ends, columns, weights)
    numbers = heads["rank"], heads["hub"], focus, heads["scales"]
    return VectorRows._make([*numbers, *axes, *map(SparseRows.strongest_first, ranked), near])


def _write_blank_concepts(
    manifest: Manifest, old: dict[str, DbmReader], writer: ModelWriter
) -> None:
    """Format 1 knew nothing of a concept but its title."""
    writer.write_rows(CONCEPT_ROWS, [blank_rows(manifest.counts.concepts)])
    contexts = len(COMMON.read(old[COMMON.name], CONTEXT_STEMS).splitlines())
    first = [value for _, value in islice(old[SSA.name].items(), 1)]
    axes = _vector_rows(first, ()).topic.shape[1] if first else 0
    topics = ContextTopics.of(np.zeros((contexts, axes), np.float32))
    writer.write(CONTEXT_TOPICS, CONTEXT_TOPICS.records([0], [topics]))


def _digest(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()[:16]
