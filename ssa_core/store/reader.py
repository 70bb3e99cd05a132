"""Opens a model folder."""

import struct
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.errors import ModelError
from ssa_core.store.codecs import Key, NumberMap, Value, lines_of
from ssa_core.store.concept_rows import Concepts
from ssa_core.store.dbm import DbmReader
from ssa_core.store.manifest import Manifest
from ssa_core.store.names import Names
from ssa_core.store.signatures import Signatures
from ssa_core.store.tables import (
    ALIASES,
    COMMON,
    CONCEPT_ROWS,
    CONCEPTS,
    CONTEXT_STEMS,
    CONTEXT_TOPICS,
    GUEST_NAMES,
    NAMES,
    PAGE_IDS,
    PAGES,
    SIGNATURES,
    SSA,
    TABLES,
    TITLES_PER_KEY,
    WORDS,
    Table,
)
from ssa_core.store.values import Profile, Word, guest_prefix
from ssa_core.store.word_vectors import WordVectorBatch, WordVectors
from ssa_core.text.base import BaseLanguage
from ssa_core.text.capitals import MARK
from ssa_core.text.format1 import Format1Language
from ssa_core.text.words import is_number

CLOSED = "this model is closed: load it again"


class _Tables(dict[str, DbmReader]):
    def __missing__(self, name: str) -> DbmReader:
        raise ModelError(f"this model has no table {name!r}: build it again")


class _Closed(_Tables):
    def __missing__(self, name: str) -> DbmReader:
        raise ModelError(CLOSED)


class Store:
    """A model's manifest and tables. Every file is mapped at once, so a rebuild cannot mix in."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.manifest, self.closed = folder, Manifest.read(folder), False
        while True:
            try:
                self.tables = _Tables(
                    (name, DbmReader(folder / self.manifest.tables_folder / name, info))
                    for name, info in self.manifest.tables.items()
                )
                return
            except ModelError:
                # A rebuild may have replaced the model since its manifest was read.
                stale, self.manifest = self.manifest, Manifest.read(folder)
                if self.manifest == stale:
                    raise

    def close(self) -> None:
        """Lets go of the files. A map ends with its last view, so all that holds one is emptied."""
        holders = [*self.tables.values(), *vars(self).pop("names", {}).values()]
        if concepts := vars(self).pop("concepts", None):
            concepts.vectors.cache_clear()
            holders.append(concepts)
        for holder in holders:
            vars(holder).clear()
        self.tables, self.closed = _Closed(), True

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

    def has_old_rules(self, word: Word) -> bool:
        """Whether a word's language was built in format 1, and so keeps that format's scores."""
        return isinstance(self.languages[self.language_of(word)], Format1Language)

    def stems(self, forms: Sequence[str], code: str = "") -> list[str]:
        """The key of each word of a language, by default the model's own; "" for a stop word."""
        code = code or self.manifest.language.code
        key, entries = self.languages[code].key, self.entries(code)
        stems = [(stem := key(form, entries)) and entries.prefix + stem for form in forms]
        for place, stem in enumerate(stems if entries.prefix else ()):
            # Numbers, and the names that only the host has met, are the same in both languages.
            if stem and not self.word(stem).frequency:
                (theirs,) = self.stems([forms[place].lstrip(MARK)])
                if is_number(theirs) or self.word(theirs).frequency:
                    stems[place] = theirs
        return stems

    def entries(self, code: str) -> "LanguageEntries":
        """The part of the tables that one language's word rules ask about."""
        return LanguageEntries(self, self.prefix(code))

    def get(self, table: Table[Key, Value, Any], key: Key) -> Value | None:
        """The value of a key in a table, or None."""
        value = self.tables[table.name].get(table.key.encode(key))
        return None if value is None else table.codec(self.manifest.format).decode(value)

    def required(self, table: Table[Key, Value, Any], key: Key) -> Value:
        """The value of a key that a sound model has."""
        return table.read(self.tables[table.name], key, self.manifest.format)

    def items(self, table: Table[Key, Value, Any]) -> Iterator[tuple[Key, Value]]:
        """All keys and values of a table, in the order of the keys' fingerprints."""
        for key, value in self.tables[table.name].items():
            yield table.key.decode(key), table.codec(self.manifest.format).decode(value)

    def verify(self) -> None:
        """Checks every checksum, and that each table's codecs can read its records."""
        for name, files in self.tables.items():
            files.verify()
            try:
                deque(self.items(TABLES[name]), maxlen=0)
            except (ValueError, TypeError, struct.error) as error:
                raise files.damaged(f"a record cannot be read: {error}") from None

    def word(self, stem: str, typed: str = "") -> Word:
        """A stem with its counts. An unknown one gets the spelling `typed`."""
        found = self.get(WORDS, stem)
        return Word(stem, *found) if found else Word(stem, spelling=typed)

    def words(self, stems: Sequence[str]) -> list[Word]:
        """`word` of each stem, but faster."""
        found = dict(self.tables[WORDS.name].get_many([*map(WORDS.key.encode, stems)]))
        return [
            Word.from_bytes(s, found[n]) if n in found else Word(s) for n, s in enumerate(stems)
        ]

    def word_at(self, position: int) -> Word:
        """The word at a position of its table."""
        stem, value = self.tables[WORDS.name].at(position)
        return Word.from_bytes(WORDS.key.decode(stem), value)

    def vocabulary(self) -> list[Word]:
        """Every word, commonest first."""
        words = map(self.word_at, range(len(self.tables[WORDS.name])))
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
        return self.get(TABLES[table], word.stem) or Profile.from_bytes(b"")

    def vector(self, table: str, word: Word) -> NDArray[np.float64]:
        """A known word's row in a table of dense vectors, such as "lsa"."""
        vector: NDArray[np.float64] = self.required(TABLES[table], word.stem)
        return vector

    def vector_batch(self, words: Sequence[Word]) -> WordVectorBatch:
        """The default measure's vectors of known words."""
        files = self.tables[SSA.name]
        values = [value for _, value in files.get_many([SSA.key.encode(w.stem) for w in words])]
        if len(values) < len(words):
            raise files.damaged("it lacks a word")
        return WordVectorBatch(values)

    @cached_property
    def zero_vectors(self) -> WordVectors:
        """Vectors of this model's sizes that are related to nothing."""
        topic = usage = np.empty(0, np.float32)
        for _, some in islice(self.items(SSA), 1):
            topic, usage = some.topic * 0, some.usage * 0
        return WordVectors(-1, 1.0, Profile.from_bytes(b""), topic, usage, (0, 0, 0))

    @cached_property
    def context_stems(self) -> list[str]:
        """The words that serve as contexts, by rank."""
        return self.required(COMMON, CONTEXT_STEMS).decode().splitlines()

    def rank(self, key: str) -> int:
        """A word's place among the context words, or -1. A guest's word has its translation's."""
        if not self.manifest.guest:
            return self._ranks.get(key, -1)
        vectors = self.get(SSA, key)
        return vectors.rank if vectors else -1

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {key: rank for rank, key in enumerate(self.context_stems)}

    @cached_property
    def names(self) -> dict[str, Names]:
        """Those of each language that has any. A language of format 1 has none."""
        tables = {code: GUEST_NAMES if self.prefix(code) else NAMES for code in self.languages}
        return {
            code: Names(partial(table.read, self.tables[table.name]), len(self.tables[table.name]))
            for code, table in tables.items()
            if table.name in self.tables
        }

    @cached_property
    def concepts(self) -> Concepts:
        """The concepts' own rows."""
        return Concepts(
            partial(CONCEPT_ROWS.read, self.tables[CONCEPT_ROWS.name]),
            self.required(CONTEXT_TOPICS, 0),
        )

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
        value = self.tables[CONCEPTS.name].get(CONCEPTS.key.encode(key))
        if value is None:
            raise self.tables[CONCEPTS.name].damaged(f"it lacks {key}")
        return lines_of(value).split(b"\n", line + 1)[line].decode()  # The others are not decoded.

    def titles(self) -> Iterator[str]:
        """Of all concepts, by number."""
        for key in range(len(self.tables[CONCEPTS.name])):
            yield from self.required(CONCEPTS, key)


class LanguageEntries(NamedTuple):
    """A store's words and aliases, with a language's prefix put on and taken off."""

    store: Store
    prefix: str
    sure: bool = True  # Otherwise a miss is not checked for damage, which is far quicker.

    def has(self, key: str) -> bool:
        """Whether a key has a row."""
        files = self.store.tables[WORDS.name]
        return files.position((self.prefix + key).encode(), self.sure) is not None

    def alias(self, form: str) -> str | None:
        """What the table `aliases` has for a form."""
        found = self.store.tables[ALIASES.name].get((self.prefix + form).encode(), self.sure)
        return None if found is None else ALIASES.value.decode(found).removeprefix(self.prefix)
