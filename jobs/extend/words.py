"""The tables of words: all of the base's, and those that only the documents have."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import Any

import numpy as np

from ssa_core.store.dbm import DbmReader, fingerprint
from ssa_core.store.reader import LanguageEntries, Store
from ssa_core.store.tables import (
    ALIASES,
    COMMON,
    CONTEXT_STEMS,
    ESA,
    LSA,
    NEAR,
    PMI,
    SIGNATURES,
    SSA,
    WORDS,
    Record,
    Table,
)
from ssa_core.store.writer import ModelWriter
from ssa_core.text.language import STEM_MARK, Language

from ..corpus.models import signatures_of, signed_stems
from .numbering import Numbering, renumbered
from .vectors import as_rows, mixed, mixed_vectors, own_share


def write_words(writer: ModelWriter, own: Store, base: Store, numbering: Numbering) -> None:
    """Each table that has words as keys, and `COMMON`."""
    words = sorted(numbering.words.items(), key=lambda item: fingerprint(item[0].encode()))
    general = {key: base.word(key, word.spelling) for key, word in words}
    shares = ((key, word, own_share(word, general[key], own, base)) for key, word in words)
    changed = [(key, word, share) for key, word, share in shares if share]

    def write(table: Table[str, Any, Any], runs: Iterable[tuple[str, Any]]) -> None:
        records = (table.records([key], run)[0] for key, run in runs)
        writer.write(table, _overlaid(base.tables[table.name].items(), records))

    counted = (
        known._replace(
            frequency=known.frequency + w.frequency, articles=known.articles + w.articles
        )
        for known, (_, w) in zip(general.values(), words, strict=True)
    )
    write(WORDS, ((word.stem, [word]) for word in counted))
    write(
        SSA,
        (
            (key, mixed_vectors(base.get(SSA, key), own.required(SSA, w.stem), s, base, numbering))
            for key, w, s in changed
        ),
    )
    for table in PMI, ESA:
        found = (renumbered(own.profile(table.name, w), numbering.concepts) for _, w, _ in changed)
        write(
            table,
            (
                (key, as_rows([mixed(base.profile(table.name, general[key]), profile, share)]))
                for (key, _, share), profile in zip(changed, found, strict=True)
            ),
        )
    _write_optional(writer, own, numbering, writer.read(WORDS))

    added = [key for key, known in general.items() if not known.frequency]
    _write_aliases(writer, own, base, {*added})
    stems = chain(signed_stems(base), added)
    signatures = signatures_of(stems, writer.read(WORDS), writer.read(SSA))
    values = base.required(COMMON, CONTEXT_STEMS), signatures.to_bytes()
    writer.write_unordered(COMMON, COMMON.records([CONTEXT_STEMS, SIGNATURES], values))


def _write_optional(
    writer: ModelWriter, own: Store, numbering: Numbering, words: DbmReader
) -> None:
    """`--lsa` and `--pmi` are of the documents alone."""
    if LSA.name in own.tables:
        vectors = {key: own.vector(LSA.name, word) for key, word in numbering.words.items()}
        blank = 0 * next(iter(vectors.values()), np.empty(0))
        keys = (key.decode() for key, _ in words.items())
        writer.write(LSA, (LSA.records([k], vectors.get(k, blank)[None])[0] for k in keys))
    if NEAR.name in own.tables:
        stems = (numbering.keys[stem] for stem, _ in own.items(WORDS))
        positions = np.array([words.position(stem.encode()) for stem in stems], int)
        rows = (
            (k, renumbered(own.profile(NEAR.name, w), positions))
            for k, w in numbering.words.items()
        )
        writer.write_unordered(NEAR, (NEAR.records([k], as_rows([row]))[0] for k, row in rows))


def _write_aliases(writer: ModelWriter, own: Store, base: Store, added: set[str]) -> None:
    """The forms of the added words, unless the base knows a form as another word."""
    new, stems, language = {}, {*added}, base.manifest.language
    for form, keys in own.items(ALIASES):
        if form.startswith(STEM_MARK):
            stems.add(form.removeprefix(STEM_MARK))
        elif keys in added and not base.word(base.stems([form])[0]).frequency:
            new[form] = keys
    assert isinstance(language, Language)  # A base of format 1 is not extended.
    for stem in stems:
        ours, theirs = (language.with_stem(stem, LanguageEntries(s, "")) for s in (own, base))
        if relatives := [key for key in ours if key in added]:
            new[STEM_MARK + stem] = " ".join([*theirs, *relatives])
    records = sorted(ALIASES.records(new, new.values()), key=lambda record: fingerprint(record[0]))
    writer.write(ALIASES, _overlaid(base.tables[ALIASES.name].items(), records))


def _overlaid(old: Iterable[tuple[bytes, memoryview]], new: Iterable[Record]) -> Iterator[Record]:
    """Both are in the order of their keys' fingerprints. A new record replaces an old one."""
    copied = ((key, bytes(value)) for key, value in old)
    both = heapq.merge(new, copied, key=lambda record: fingerprint(record[0]))
    return (next(records) for _, records in groupby(both, lambda record: record[0]))
