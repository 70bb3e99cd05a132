"""Opens a model folder."""

import struct
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.errors import ModelError
from ssa_core.store import compact
from ssa_core.store.codecs import Key, NumberMap, Value, lines_of
from ssa_core.store.columns import Columns, Keys
from ssa_core.store.concept_rows import NO_TOPICS, Concepts
from ssa_core.store.dbm import DbmReader
from ssa_core.store.manifest import Manifest
from ssa_core.store.names import Names
from ssa_core.store.rows import Rows, count_of
from ssa_core.store.signatures import Signatures
from ssa_core.store.tables import (
    ALIAS_HASHES,
    ALIASES,
    COMMON,
    CONCEPT_ROWS,
    CONCEPT_TOPICS,
    CONCEPTS,
    CONTEXT_STEMS,
    CONTEXT_TOPICS,
    GUEST_NAMES,
    LSA,
    NAMES,
    PAGE_IDS,
    PAGES,
    SIGNATURES,
    SSA,
    TABLES,
    TITLES_PER_KEY,
    WIKIDATA,
    WORD_HASHES,
    WORDS,
    ColumnTable,
    Table,
    check_names,
)
from ssa_core.store.upgrading import current
from ssa_core.store.values import NO_PROFILE, Profile, Word, guest_prefix
from ssa_core.store.word_vectors import VectorRows, WordVectors
from ssa_core.text.base import BaseLanguage
from ssa_core.text.capitals import MARK
from ssa_core.text.words import is_number

CLOSED = "this model is closed: load it again"


class _Tables(dict[str, DbmReader]):
    def __missing__(self, name: str) -> DbmReader:
        raise ModelError(f"this model has no table {name!r}: build it again")


class _Closed(_Tables):
    def __missing__(self, name: str) -> DbmReader:
        raise ModelError(CLOSED)


def _opened(folder: Path, manifest: Manifest) -> _Tables:
    tables = folder / manifest.tables_folder
    return _Tables((name, DbmReader(tables / name, info)) for name, info in manifest.tables.items())


class Store:
    """A model's manifest and tables. Every file is mapped at once, so a rebuild cannot mix in.

    `stored` is the manifest in the folder that was named. For an older format, `folder` and
    `manifest` are those of its conversion.
    """

    def __init__(self, folder: Path) -> None:
        self.stored, self.closed = Manifest.read(folder), False
        while True:
            try:
                self._originals = _opened(folder, self.stored)
                self.folder, self.manifest = current(folder, self.stored)
                break
            except ModelError:
                # A rebuild may have replaced the model since its manifest was read.
                stale, self.stored = self.stored, Manifest.read(folder)
                if self.stored == stale:
                    raise
        if self.folder == folder:
            self.tables, self._originals = self._originals, _Tables()
        else:
            self.tables = _opened(self.folder, self.manifest)
        try:
            check_names(self.tables, bool(self.manifest.guest), self.manifest.shrunk)
        except ValueError as error:
            raise ModelError(f"{folder} is damaged ({error}): build the model again") from None
        self._columns: dict[str, Columns[Any]] = {}

    def close(self) -> None:
        """Lets go of the files. A map ends with its last view, so all that holds one is emptied."""
        holders: list[object] = [*self.tables.values(), *self._originals.values()]
        holders += *self._columns.values(), *vars(self).pop("names", {}).values()
        holders += filter(
            None, [vars(self).pop(name, None) for name in ("word_keys", "alias_keys")]
        )
        if concepts := vars(self).pop("concepts", None):
            concepts.vectors.cache_clear()
            holders.append(concepts)
        for holder in holders:
            vars(holder).clear()
        self.tables, self._columns, self.closed = _Closed(), {}, True

    @cached_property
    def languages(self) -> dict[str, BaseLanguage]:
        """By code."""
        return {language.code: language for language in self.manifest.languages}

    def prefix(self, code: str) -> str:
        """What the keys of a language's words begin with."""
        return "" if code == self.manifest.language.code else guest_prefix(code)

    def language_of(self, word: Word) -> str:
        """The code of the language that a word's key belongs to."""
        guest = self.manifest.guest
        is_guest = guest and word.stem.startswith(guest_prefix(guest.language.code))
        return (guest if guest and is_guest else self.manifest).language.code

    def stems(self, forms: Sequence[str], code: str = "") -> list[str]:
        """The key of each word of a language, by default the model's own; "" for a stop word."""
        entries = self.entries(code or self.manifest.language.code)
        return [entries.key(form) for form in forms]

    def entries(self, code: str) -> "LanguageEntries":
        """The part of the tables that one language's word rules ask about."""
        return LanguageEntries(self, self.prefix(code), self.languages[code])

    def get(self, table: Table[Key, Value, Any], key: Key) -> Value | None:
        """The value of a key in a table, or None."""
        value = self.tables[table.name].get(table.key.encode(key))
        return None if value is None else table.value.decode(value)

    def required(self, table: Table[Key, Value, Any], key: Key) -> Value:
        """The value of a key that a sound model has."""
        return table.read(self.tables[table.name], key)

    def items(self, table: Table[Key, Value, Any]) -> Iterator[tuple[Key, Value]]:
        """All keys and values of a table, in the order of the keys' fingerprints."""
        for key, value in self.tables[table.name].items():
            yield table.key.decode(key), table.value.decode(value)

    def verify(self) -> None:
        """Checks every checksum, and that each table's codecs can read its records."""
        for files in self._originals.values():
            files.verify()
        for name, files in self.tables.items():
            files.verify()
            try:
                self._check_records(TABLES[name])
            except (ValueError, TypeError, struct.error) as error:
                raise files.damaged(f"a record cannot be read: {error}") from None

    def _check_records(self, table: Table[Any, Any, Any]) -> None:
        if not isinstance(table, ColumnTable):
            deque(self.items(table), maxlen=0)
            return
        others = {
            ALIASES.name: len(self.alias_keys),
            CONCEPT_ROWS.name: self.manifest.counts.concepts,
            WIKIDATA.name: self.manifest.counts.concepts,
        }
        rows = others.get(table.name, len(self.word_keys))
        full, left = divmod(rows, size := table.layout.rows_per_key)
        if [*map(count_of, self.columns(table).blocks())] != [size] * full + [left] * bool(left):
            raise ValueError("it does not have a row for each id")

    def columns(self, table: ColumnTable[Rows]) -> Columns[Rows]:
        """A table whose rows are known by their ids."""
        if table.name not in self._columns:
            self._columns[table.name] = Columns(self.tables[table.name], table.layout)
        return self._columns[table.name]

    @cached_property
    def word_keys(self) -> Keys:
        """From a word's key to its id."""
        return Keys(self.required(WORD_HASHES, 0))

    @cached_property
    def alias_keys(self) -> Keys:
        """From a form to its row in `ALIASES`."""
        return Keys(self.required(ALIAS_HASHES, 0))

    def alias(self, form: str) -> str | None:
        """What the table `aliases` has for a form."""
        row = self.alias_keys.find(form)
        return None if row is None else str(self.columns(ALIASES).row(row)[1], "utf-8")

    def aliases(self) -> Iterator[tuple[str, str]]:
        """Each form with what it leads to, in the order of the forms' fingerprints."""
        for forms, targets in self.columns(ALIASES).blocks():
            yield from zip(forms.texts(), targets.texts(), strict=True)

    def word(self, stem: str, typed: str = "") -> Word:
        """A stem with its counts. An unknown one gets the spelling `typed`."""
        id = self.word_keys.find(stem)
        return Word(stem, spelling=typed) if id is None else self.word_at(id)

    def word_at(self, id: int) -> Word:
        """The word with an id."""
        stem, frequency, articles, spelling = self.columns(WORDS).row(id)
        return Word(str(stem, "utf-8"), frequency, articles, str(spelling, "utf-8"))

    def words_at(self, ids: NDArray[np.integer]) -> list[Word]:
        """`word_at` of each id, but faster."""
        return self.columns(WORDS).take(ids).words()

    def words(self, stems: Sequence[str]) -> list[Word]:
        """`word` of each stem, but faster."""
        ids = self.word_keys.find_many(stems)
        known = iter(self.words_at(ids[ids >= 0]))
        return [next(known) if id >= 0 else Word(s) for s, id in zip(stems, ids, strict=True)]

    def vocabulary(self) -> list[Word]:
        """Every word, commonest first."""
        words = (word for block in self.columns(WORDS).blocks() for word in block.words())
        return sorted(words, key=lambda word: (-word.frequency, word.stem))

    @cached_property
    def signatures(self) -> dict[str, Signatures]:
        """Those of each language's commoner words."""
        return {
            code: Signatures.from_bytes(self.required(COMMON, self.prefix(code) + SIGNATURES))
            for code in self.languages
        }

    def profile(self, table: str, word: Word) -> Profile:
        """A word's row in a table of profiles, such as "pmi". An unknown word's is empty."""
        declared = TABLES[table]
        if not isinstance(declared, ColumnTable):
            return self.get(declared, word.stem) or NO_PROFILE
        row = self._row(declared, word)
        return compact.from_bytes(row[0].data) if row else NO_PROFILE

    def lsa_vector(self, word: Word) -> NDArray[np.float64]:
        """A known word's row in the table `lsa`."""
        vector: NDArray[np.float64] = self._row(LSA, word)[0].astype(np.float64)
        return vector

    def vectors(self, word: Word) -> WordVectors:
        """The default measure's vectors of a word. An unknown one's are `zero_vectors`."""
        row = self._row(SSA, word)
        return WordVectors.of_row(row) if row else self.zero_vectors

    def vector_rows(self, words: Sequence[Word]) -> VectorRows:
        """The default measure's vectors of known words."""
        return self.columns(SSA).take(self.word_keys.find_many([word.stem for word in words]))

    def _row(self, table: ColumnTable[Any], word: Word) -> list[Any]:
        columns, id = self.columns(table), self.word_keys.find(word.stem)
        return [] if id is None else columns.row(id)

    @cached_property
    def zero_vectors(self) -> WordVectors:
        """Vectors of this model's sizes that are related to nothing."""
        rows = self.columns(SSA).take(np.empty(0, int))
        topic, usage = (np.zeros(axes.shape[1], np.float32) for axes in (rows.topic, rows.usage))
        return WordVectors(-1, 1.0, 1.0, NO_PROFILE, topic, usage, (0, 0, 0))

    @cached_property
    def context_stems(self) -> list[str]:
        """The words that serve as contexts, by rank."""
        return self.required(COMMON, CONTEXT_STEMS).decode().splitlines()

    def ranks(self, ids: NDArray[np.integer]) -> NDArray[np.int64]:
        """Each word's place among the context words, or -1. A guest's has its translation's."""
        ranks, is_known = np.full(len(ids), -1), (ids >= 0) & (ids < len(self.word_keys))
        if self.manifest.guest:
            ranks[is_known] = self.columns(SSA).take(ids[is_known], concepts=0, collocates=0).ranks
        else:  # This reads far less.
            ranks[is_known] = self._ranks[ids[is_known]]
        return ranks

    @cached_property
    def _ranks(self) -> NDArray[np.int32]:
        ranks = np.full(len(self.word_keys) + 1, -1, np.int32)
        ranks[self.word_keys.find_many(self.context_stems)] = np.arange(len(self.context_stems))
        return ranks

    @cached_property
    def names(self) -> dict[str, Names]:
        """Those of each language. They are empty, and so false, if it has no such table."""
        tables = {code: GUEST_NAMES if self.prefix(code) else NAMES for code in self.languages}
        return {code: Names(self.tables.get(table.name)) for code, table in tables.items()}

    @cached_property
    def concepts(self) -> Concepts:
        """The concepts' own rows."""
        return Concepts(
            self.columns(CONCEPT_ROWS),
            self.required(CONTEXT_TOPICS, 0),
            self.required(CONCEPT_TOPICS, 0) if CONCEPT_TOPICS.name in self.tables else NO_TOPICS,
            len(self.zero_vectors.topic),
        )

    def wikidata(self, concepts: NDArray[np.integer] | None = None) -> NDArray[np.integer]:
        """The numbers in Wikidata of some concepts, by default of all; 0 for none."""
        if WIKIDATA.name not in self.tables:
            return np.zeros(
                self.manifest.counts.concepts if concepts is None else len(concepts), "u4"
            )
        if concepts is None:
            return np.concatenate([block.items for block in self.columns(WIKIDATA).blocks()])
        return self.columns(WIKIDATA).take(concepts).items

    def title_of_page(self, page: int) -> str | None:
        """The title of the article that had this id in the dump."""
        concept = self._pages.get(page)
        return None if concept is None else self.title(concept)

    @cached_property
    def _pages(self) -> NumberMap:
        return self.required(PAGES, PAGE_IDS)

    def title(self, concept: int) -> str:
        """The title of a concept's number."""
        key, line = divmod(concept, TITLES_PER_KEY)
        value = self.tables[CONCEPTS.name].required(CONCEPTS.key.encode(key))
        return lines_of(value).split(b"\n", line + 1)[line].decode()  # The others are not decoded.

    def titles(self) -> Iterator[str]:
        """Of all concepts, by number."""
        for key in range(len(self.tables[CONCEPTS.name])):
            yield from self.required(CONCEPTS, key)


class LanguageEntries(NamedTuple):
    """A store's words and aliases, with a language's prefix put on and taken off."""

    store: Store
    prefix: str
    language: BaseLanguage

    def key(self, form: str) -> str:
        """The key of a form's word, with the prefix; "" for a stop word."""
        key = self.language.key(form, self)
        if self.prefix and key and not self.has(key):
            # Numbers, and the names that only the host has met, are the same in both languages.
            (hosts,) = self.store.stems([form.lstrip(MARK)])
            if is_number(hosts) or self.store.word_keys.find(hosts) is not None:
                return hosts
        return key and self.prefix + key

    def has(self, key: str) -> bool:
        """Whether a key has a row."""
        return self.store.word_keys.find(self.prefix + key) is not None

    def alias(self, form: str) -> str | None:
        """What the table `aliases` has for a form."""
        found = self.store.alias(self.prefix + form)
        return found and found.removeprefix(self.prefix)
