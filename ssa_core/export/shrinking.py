"""Makes a smaller model of the default measure: fewer words, concepts and names, in less detail."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.errors import ModelError
from ssa_core.export.shrunk_names import heaviest, kept_names, kept_rows, rounded_up
from ssa_core.store.concept_rows import ContextTopics
from ssa_core.store.manifest import MANIFEST
from ssa_core.store.reader import Store
from ssa_core.store.signatures import Signatures
from ssa_core.store.tables import (
    ADDRESSES,
    COMMON,
    CONCEPT_ROWS,
    CONCEPTS,
    CONTEXT_STEMS,
    CONTEXT_TOPICS,
    GUEST_NAMES,
    NAMES,
    SIGNATURES,
    SSA,
    TITLES_PER_KEY,
    WORDS,
    Record,
)
from ssa_core.store.values import AliasRows, SparseRows, Word, WordRows
from ssa_core.store.word_vectors import SparseVectors, VectorRows
from ssa_core.store.writer import ModelWriter, tables_folder_name
from ssa_core.text.capitals import MARK

Numbers = NDArray[np.integer]

_WORDS_AT_ONCE = 4096


class Detail(NamedTuple):
    """The most that is kept."""

    words: int
    concepts: int
    profile: int  # concepts of a word
    collocates: int
    row: int  # words of a concept with one mention; those with more have longer rows
    levels: int  # of an axis, on each side of 0

    @classmethod
    def of(cls, scale: float) -> "Detail":
        """A pack of a large model has about `scale` MB. The shares are from the tuning sets."""
        root = math.sqrt(scale)
        return cls(
            words=math.ceil(930 * scale),
            concepts=math.ceil(8000 * scale),
            profile=math.ceil(9.5 * root),
            collocates=math.ceil(4 * root),
            row=math.ceil(0.68 * root),
            levels=min(127, math.ceil(2 + root / 1.5)),
        )


class Shrinker:
    """Ranks a model's words by their articles, and its concepts by their mentions."""

    def __init__(self, store: Store) -> None:
        if not all(store.names.values()):
            raise ModelError("a model without names can only be packed whole: build it again first")
        self._store = store
        articles = [np.empty(0, int), *(rows.articles for rows in store.columns(WORDS).blocks())]
        self._words = np.argsort(-np.concatenate(articles), kind="stable")  # their ids
        self._contexts = store.word_keys.find_many(store.context_stems)
        mentions = (rows.mentions for rows in store.concepts.rows.blocks())
        self._mentions = np.concatenate([np.empty(0, np.float16), *mentions])
        self._concepts = np.argsort(-self._mentions, kind="stable")

    def write(self, detail: Detail, folder: Path) -> Store:
        """Into a new folder."""
        store, writer = self._store, ModelWriter(folder / "tables", 1)
        contexts = min(len(self._contexts), math.ceil(detail.words / 2))
        listed = self._contexts[:contexts]
        places = np.union1d(self._words[: detail.words], listed[listed >= 0])
        words = store.words_at(places)
        concepts = np.sort(self._concepts[: detail.concepts])
        numbers = np.full(len(self._mentions), -1)  # of each concept in the new model
        numbers[concepts] = np.arange(len(concepts))

        writer.write_words([WordRows.of(words)])
        writer.write_rows(SSA, self._vectors(places, numbers, contexts, detail))
        aliases = [*self._aliases({word.stem for word in words})]
        writer.write_aliases([AliasRows.of(aliases)])
        writer.write_unordered(COMMON, self._common(places, contexts, detail))
        topics = store.concepts.context_topics.rows(slice(contexts))
        writer.write(CONTEXT_TOPICS, CONTEXT_TOPICS.records([0], [_coarse_topics(topics, detail)]))

        titles = [*map(store.title, concepts.tolist())]
        writer.write_unordered(CONCEPTS, _plain_titles(titles))
        writer.write_wikidata(store.wikidata(concepts))
        if ADDRESSES.name in store.tables:
            kept = {title.encode() for title in titles}
            addresses = store.tables[ADDRESSES.name].items()
            writer.write(ADDRESSES, ((k, bytes(v)) for k, v in addresses if k in kept))
        writer.write_rows(CONCEPT_ROWS, kept_rows(store, concepts, numbers, contexts, detail.row))
        spellings = [*(word.stem for word in words), *(form for form, _ in aliases)]
        least = float(self._mentions[self._concepts[detail.concepts :][:1]].sum())
        for code in store.names:
            table = GUEST_NAMES if store.prefix(code) else NAMES
            names = kept_names(store, code, numbers, least, [*titles, *spellings])
            writer.write_unordered(table, table.records(range(len(names)), names))

        old = store.manifest
        tables = writer.finish(is_bridge=bool(old.guest), is_shrunk=True)
        guests = sum(store.language_of(word) != old.language.code for word in words)
        manifest = replace(
            old,
            counts=replace(old.counts, words=len(words) - guests, concepts=len(concepts)),
            guest=old.guest and replace(old.guest, words=guests),
            base=old.base
            and replace(old.base, concepts=int(concepts.searchsorted(old.base.concepts))),
            tables=tables,
            tables_folder=tables_folder_name(tables),
            tuned=None,
            shrunk=True,
            built_as="",
        )
        (folder / "tables").rename(folder / manifest.tables_folder)
        (folder / MANIFEST).write_text(manifest.to_json(), "utf-8")
        return Store(folder)

    def _vectors(
        self, ids: Numbers, numbers: Numbers, contexts: int, detail: Detail
    ) -> Iterator[VectorRows]:
        ranks = np.arange(1 << 16)
        ranks[contexts:] = -1
        for start in range(0, len(ids), _WORDS_AT_ONCE):
            rows = self._store.columns(SSA).take(ids[start : start + _WORDS_AT_ONCE])
            sparse = SparseVectors(
                rounded_up(_strongest(rows.concepts, numbers, detail.profile)),
                _strongest(rows.senses, numbers, detail.profile),
                _strongest(rows.collocates, ranks, detail.collocates),
            )
            axes = (
                _coarse(own.astype(np.float32), detail.levels) for own in (rows.topic, rows.usage)
            )
            own_ranks = np.where(rows.ranks < contexts, rows.ranks, -1).tolist()
            yield VectorRows.of(sparse, own_ranks, rows.hubness, rows.focus, *axes)

    def _aliases(self, kept: set[str]) -> Iterator[tuple[str, str]]:
        """Those that lead to a word that is kept, and those that tell a name from such a word."""
        for form, keys in self._store.aliases():
            prefix = self._store.prefix(self._store.language_of(Word(form)))
            left = [key for key in keys.removeprefix(prefix).split() if prefix + key in kept]
            if left and keys not in kept:
                keys = prefix + " ".join(left)
            if left or keys in kept or not keys or form.replace(MARK, "") in kept:
                yield form, keys

    def _common(self, places: Numbers, contexts: int, detail: Detail) -> list[Record]:
        store = self._store
        values = {CONTEXT_STEMS: "\n".join(store.context_stems[:contexts]).encode()}
        for code, (positions, articles, bits) in store.signatures.items():
            kept = np.isin(positions, self._words[: math.ceil(detail.words / 2)])
            own = Signatures(places.searchsorted(positions[kept]), articles[kept], bits[:, kept])
            values[store.prefix(code) + SIGNATURES] = own.to_bytes()
        return COMMON.records(values, values.values())


def _plain_titles(titles: list[str]) -> Iterator[Record]:
    """They are not compressed, since the pack does that better for all at once."""
    for key, start in enumerate(range(0, len(titles), TITLES_PER_KEY)):
        yield CONCEPTS.key.encode(key), "\n".join(titles[start : start + TITLES_PER_KEY]).encode()


def _strongest(sparse: SparseRows, numbers: Numbers, size: int) -> SparseRows:
    """Each word's heaviest entries, under new numbers. Those without one go."""
    rows = sparse._replace(columns=np.append(numbers, -1).take(sparse.columns, mode="clip"))
    rows = rows.where((rows.columns >= 0) & (rows.weights > 0))
    return heaviest(rows, np.full(len(rows.ends) - 1, size))


def _coarse(rows: NDArray[np.float32], levels: int) -> NDArray[np.float32]:
    """Whole numbers up to `levels`. They still take a byte each, but compress to a few bits."""
    coarse: NDArray[np.float32] = np.rint(
        rows * (levels / np.abs(rows).max(axis=1, initial=1e-30, keepdims=True))
    )
    return coarse


def _coarse_topics(topics: NDArray[np.float32], detail: Detail) -> ContextTopics:
    scales = np.abs(topics).max(axis=1, initial=1e-30) / detail.levels
    return ContextTopics(scales, _coarse(topics, detail.levels).astype(np.int8).ravel())
