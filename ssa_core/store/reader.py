"""Opens a model folder."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ssa_core.errors import ModelError
from ssa_core.store.manifest import Manifest
from ssa_core.store.meaning import Meaning, MeaningRows
from ssa_core.store.sketches import SKETCHES, Sketches
from ssa_core.store.table import Table
from ssa_core.store.values import (
    ALIASES,
    COMMON,
    CONCEPTS,
    PAGES,
    PHRASES,
    TITLES_PER_KEY,
    WORDS,
    Profile,
    Word,
    guest_prefix,
)
from ssa_core.text.language import Language
from ssa_core.text.phrases import phrase_keys
from ssa_core.text.words import without_accents


class Store:
    """A model's manifest and tables. Every file is mapped at once, so a rebuild cannot mix in."""

    def __init__(self, folder: Path) -> None:
        self.manifest = Manifest.read(folder)
        while True:
            try:
                self.tables = {
                    name: Table(folder / self.manifest.tables_folder / name, info)
                    for name, info in self.manifest.tables.items()
                }
                return
            except ModelError:
                # A rebuild may have replaced the model since its manifest was read.
                stale, self.manifest = self.manifest, Manifest.read(folder)
                if self.manifest == stale:
                    raise

    @cached_property
    def languages(self) -> dict[str, Language]:
        return {language.code: language for language in self.manifest.languages}

    def prefix(self, code: str) -> str:
        """What the keys of a language's words begin with."""
        return "" if code == self.manifest.language.code else guest_prefix(code)

    def language_of(self, word: Word) -> str:
        guest = self.manifest.guest
        is_guest = guest and word.stem.startswith(guest_prefix(guest.language.code))
        return (guest if guest and is_guest else self.manifest).language.code

    def stems(self, spellings: Sequence[str], code: str = "") -> list[str]:
        """The key of each word of a language, by default the model's own; "" for a stop word."""
        code = code or self.manifest.language.code
        stems = self._stems(spellings, code)
        for place, stem in enumerate(stems if self.prefix(code) else ()):
            # Numbers, and the names that only the host has met, are the same in both languages.
            if stem and not self.word(stem).frequency:
                (theirs,) = self.stems([spellings[place]])
                if theirs[:1].isdigit() or self.word(theirs).frequency:
                    stems[place] = theirs
        return stems

    def _stems(self, spellings: Sequence[str], code: str) -> list[str]:
        """A word with missing or extra accents gets the stem that was meant."""
        language, prefix, aliases = self.languages[code], self.prefix(code), self.tables[ALIASES]
        stems = [stem and prefix + stem for stem in language.stems(spellings)]
        for place, (spelling, stem) in enumerate(zip(spellings, stems, strict=True)):
            bare = without_accents(spelling)
            if not stem or (bare != spelling and self.word(stem).frequency):
                continue
            if (meant := aliases.get((prefix + bare).encode())) is not None:
                stems[place] = str(meant, "utf-8")
            elif bare != spelling:
                other = prefix + language.stems([bare])[0]
                stems[place] = other if self.word(other).frequency else stem
        return stems

    def word(self, stem: str, typed: str = "") -> Word:
        value = self.tables[WORDS].get(stem.encode())
        return Word(stem, spelling=typed) if value is None else Word.from_bytes(stem, value)

    def words(self, stems: Sequence[str]) -> list[Word]:
        found = dict(self.tables[WORDS].get_many([stem.encode() for stem in stems]))
        return [
            Word.from_bytes(s, found[n]) if n in found else Word(s) for n, s in enumerate(stems)
        ]

    def word_at(self, position: int) -> Word:
        stem, value = self.tables[WORDS].at(position)
        return Word.from_bytes(stem.decode(), value)

    def vocabulary(self) -> list[Word]:
        """Every word, commonest first."""
        words = map(self.word_at, range(len(self.tables[WORDS])))
        return sorted(words, key=lambda word: (-word.frequency, word.stem))

    @cached_property
    def sketches(self) -> dict[str, Sketches]:
        """By language."""
        keys = {code: self.prefix(code).encode() + SKETCHES for code in self.languages}
        values = {code: self.tables[COMMON].get(key) for code, key in keys.items()}
        return {code: Sketches.from_bytes(value or b"") for code, value in values.items()}

    def profile(self, table: str, word: Word) -> Profile:
        return Profile.from_bytes(self.tables[table].get(word.stem.encode()) or b"")

    def vector(self, table: str, word: Word) -> NDArray[np.float64]:
        return np.frombuffer(self._required(table, word.stem), "<f2").astype(np.float64)

    def meaning(self, word: Word) -> Meaning:
        return Meaning.from_bytes(self._required("ssa", word.stem))

    def meaning_rows(self, words: Sequence[Word]) -> MeaningRows:
        found = dict(self.tables["ssa"].get_many([word.stem.encode() for word in words]))
        return MeaningRows(
            [found.get(n) or self._required("ssa", word.stem) for n, word in enumerate(words)]
        )

    def _required(self, table: str, key: str) -> memoryview:
        value = self.tables[table].get(key.encode())
        if value is None:
            raise ModelError(f"the table {table} lacks {key!r}: copy or build the model again")
        return value

    @cached_property
    def no_meaning(self) -> Meaning:
        """Vectors of this model's sizes that are related to nothing."""
        topic = usage = np.empty(0, np.float32)
        for _, value in islice(self.tables["ssa"].items(), 1):
            some = Meaning.from_bytes(value)
            topic, usage = some.topic * 0, some.usage * 0
        return Meaning(-1, 1.0, Profile.from_bytes(b""), topic, usage)

    @cached_property
    def common_stems(self) -> list[str]:
        """The words that serve as contexts, by rank."""
        return str(self._required(COMMON, "stems"), "utf-8").splitlines()

    def phrases(
        self, words: Sequence[str], stems: Sequence[str], longest: int
    ) -> Iterator[tuple[int, int, int]]:
        """The start, stop and concept of the phrases that name one, leftmost and longest first."""
        starts, stops, keys = phrase_keys(words, stems, longest)
        found = self.tables[PHRASES].get_many(keys)
        longest_at = {starts.item(i): (stops.item(i), value) for i, value in found}
        covered = 0
        for start, (stop, value) in longest_at.items():
            if start >= covered:
                covered = stop
                yield start, stop, int(bytes(value))

    def title_of_page(self, page: int) -> str | None:
        """The title of the article that had this id in the dump."""
        rows = self._pages
        place = int(rows.searchsorted(np.uint64(page << 32)))
        found, concept = divmod(int(rows[place]), 1 << 32) if place < len(rows) else (-1, 0)
        return self.title(concept) if found == page else None

    @cached_property
    def _pages(self) -> NDArray[np.uint64]:
        return np.frombuffer(bytes(self.tables[PAGES].get(b"ids") or b""), "<u8")

    def title(self, concept: int) -> str:
        key, line = divmod(concept, TITLES_PER_KEY)
        return self._titles(key)[line]

    def titles(self) -> Iterator[str]:
        """Of all concepts, by number."""
        return chain.from_iterable(map(self._titles, range(len(self.tables[CONCEPTS]))))

    def _titles(self, key: int) -> list[str]:
        return str(self._required(CONCEPTS, str(key)), "utf-8").split("\n")
