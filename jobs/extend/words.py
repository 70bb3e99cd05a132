"""The tables of words: all of the base's, and those that only the documents have."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from ssa_core.store.columns import fingerprints
from ssa_core.store.compact import rounded_rows, unrounded_rows
from ssa_core.store.reader import Store
from ssa_core.store.rows import Merger, Rows, joined, taken
from ssa_core.store.tables import (
    COMMON,
    CONTEXT_STEMS,
    ESA,
    LSA,
    NEAR,
    PMI,
    SIGNATURES,
    SSA,
    WORDS,
    ColumnTable,
)
from ssa_core.store.values import DenseRows, ProfileRows, Word, WordRows
from ssa_core.store.word_vectors import VectorRows
from ssa_core.store.writer import ModelWriter
from ssa_core.text.language import STEM_MARK, Language

from ..corpus.arrays import Ints
from ..corpus.models import signatures_of, signed_stems, write_aliases_over
from .numbering import Numbering, renumbered
from .vectors import as_rows, mixed, mixed_vectors, own_share


class Mix(NamedTuple):
    """A word as the base and as the documents have it, with the documents' share of its meaning."""

    general: Word
    own: Word
    share: float


def write_words(writer: ModelWriter, own: Store, base: Store, numbering: Numbering) -> None:
    """Each table that has a row for each word, and `COMMON`."""
    general = {key: base.word(key, word.spelling) for key, word in numbering.words.items()}
    keys, words = [*general], [*numbering.words.values()]
    counted = WordRows.of(
        known._replace(
            frequency=known.frequency + w.frequency, articles=known.articles + w.articles
        )
        for known, w in zip(general.values(), words, strict=True)
    )
    merger = Merger(base.word_keys.hashes, fingerprints(keys))
    writer.write_words(merger.rows(base.columns(WORDS).take, partial(taken, counted)))

    shares = map(partial(own_share, own=own, base=base), words, general.values())
    changed = [Mix(*mix) for mix in zip(general.values(), words, shares, strict=True) if mix[2]]
    merger = Merger(base.word_keys.hashes, fingerprints([mix.general.stem for mix in changed]))

    def write(table: ColumnTable[Rows], row_of: Callable[[Mix], Rows]) -> None:
        def rows(places: Ints) -> Rows:
            return joined([row_of(changed[place]) for place in places.tolist()])

        writer.write_rows(table, merger.rows(base.columns(table).take, rows))

    def vectors(mix: Mix) -> VectorRows:
        known = base.vectors(mix.general) if mix.general.frequency else None
        return mixed_vectors(known, own.vectors(mix.own), mix.share, base, numbering)

    def profile(table: str, mix: Mix) -> ProfileRows:
        ours = renumbered(own.profile(table, mix.own), numbering.concepts)
        return rounded_rows(as_rows([mixed(base.profile(table, mix.general), ours, mix.share)]))

    write(SSA, vectors)
    for table in PMI, ESA:
        write(table, partial(profile, table.name))
    _write_optional(writer, own, numbering)

    added = [key for key, known in general.items() if not known.frequency]
    _write_aliases(writer, own, base, {*added})
    signatures = signatures_of(chain(signed_stems(base), added), writer)
    values = base.required(COMMON, CONTEXT_STEMS), signatures.to_bytes()
    writer.write_unordered(COMMON, COMMON.records([CONTEXT_STEMS, SIGNATURES], values))


def _write_optional(writer: ModelWriter, own: Store, numbering: Numbering) -> None:
    """`--lsa` and `--pmi` are of the documents alone, so other words get blank rows."""

    def runs() -> Iterator[list[Word]]:
        for block in writer.columns(WORDS).blocks():
            yield [numbering.words.get(key, Word("")) for key in block.keys.texts()]

    if LSA.name in own.tables:
        blank = np.zeros(own.columns(LSA).take(np.empty(0, int)).vectors.shape[1])
        vectors = ([own.lsa_vector(w) if w.stem else blank for w in run] for run in runs())
        writer.write_rows(LSA, map(DenseRows, map(np.array, vectors)))
    if NEAR.name in own.tables:
        stems = (key for block in own.columns(WORDS).blocks() for key in block.keys.texts())
        ids = writer.word_keys().find_many([numbering.keys[stem] for stem in stems])
        rows = ([renumbered(own.profile(NEAR.name, word), ids) for word in run] for run in runs())
        writer.write_rows(NEAR, map(unrounded_rows, map(as_rows, rows)))


def _write_aliases(writer: ModelWriter, own: Store, base: Store, added: set[str]) -> None:
    """The forms of the added words, unless the base knows a form as another word."""
    new, stems, language = {}, {*added}, base.manifest.language
    for form, keys in own.aliases():
        if form.startswith(STEM_MARK):
            stems.add(form.removeprefix(STEM_MARK))
        elif keys in added and not base.word(base.stems([form])[0]).frequency:
            new[form] = keys
    assert isinstance(language, Language)  # A base of format 1 is not extended.
    for stem in stems:
        ours, theirs = (
            language.with_stem(stem, s.entries(s.manifest.language.code)) for s in (own, base)
        )
        if relatives := [key for key in ours if key in added]:
            new[STEM_MARK + stem] = " ".join([*theirs, *relatives])
    write_aliases_over(writer, base, new)
