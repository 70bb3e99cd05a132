"""Sources of translations (thesis 4.2.3). Each goes from one language into one other."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import Protocol, Self

import numpy as np

from ssa_core.errors import FileError
from ssa_core.io.columns import Role
from ssa_core.io.sheets import Layout, Sheet
from ssa_core.languages.lexicon import Entry
from ssa_core.model import Model
from ssa_core.store.values import Word

Pair = tuple[str, str]

SENSES = 8


class Translator(Protocol):
    """Anything that can translate pairs."""

    def translate(self, pairs: Sequence[Pair]) -> Sequence[Pair | None]:
        """One translation for each pair, in order, or None where there is none."""


class Parallel:
    """Pairs that someone has translated already."""

    def __init__(self, translations: Iterable[tuple[Pair, Pair]]) -> None:
        given = [(_folded(pair), theirs) for pair, theirs in translations]
        self._known = {pair[::-1]: theirs[::-1] for pair, theirs in given} | dict(given)

    @classmethod
    def read(cls, path: Path, source: str, target: str, layout: Layout = Layout()) -> Self:
        """Four columns: a pair and its translation, or those named like en1, en2, es1, es2."""
        names = [f"{code}{side}" for code in (source, target) for side in "12"]
        sheet = Sheet(
            path, [Role(name.upper(), name) for name in names], layout, "name the columns"
        )
        rows = []
        for row in sheet:
            a, b, x, y = sheet.picked(row)
            if not (a and b):
                raise sheet.bad(row, "two texts and their translations")
            rows += [((a, b), (x, y))] if x and y else []
        if not rows:
            raise FileError(f"{sheet.name} has no rows of two texts and their translations")
        return cls(rows)

    def translate(self, pairs: Sequence[Pair]) -> list[Pair | None]:
        """A pair is found in either order, and in any letter case."""
        return [self._known.get(_folded(pair)) for pair in pairs]


class Lexicon:
    """Two words get the senses that suit each other best. In a text, each gets its commonest."""

    def __init__(self, entries: Iterable[Entry], source: Model, target: Model) -> None:
        self._source, self._target = source, target
        self._entries: defaultdict[str, set[str]] = defaultdict(set)
        listed = [*entries]
        read = source.words_of_each(text for text, _ in listed)
        for (text, translation), words in zip(listed, read, strict=True):
            for key in self._keys(text, words):
                self._entries[key].add(translation)

    def translate(self, pairs: Sequence[Pair]) -> list[Pair | None]:
        """A pair gets None if no word of one side is in the lexicon."""
        return [self._pair(a, b) for a, b in pairs]

    def _pair(self, a: str, b: str) -> Pair | None:
        if b < a:  # One fixed order breaks ties alike both ways.
            found = self._pair(b, a)
            return found and (found[1], found[0])
        pairs = [*product(self._options(a), self._options(b))]
        if len(pairs) < 2:
            return pairs[0] if pairs else None
        return pairs[int(np.nan_to_num(self._target.score_many(pairs, unknown="nan")).argmax())]

    def _options(self, text: str) -> list[str]:
        """The translations of an entry, or else one of the text, word by word."""
        if senses := self._senses(text):
            return senses
        found = [s for word in self._source.words(text) for s in self._senses(word.spelling)[:1]]
        return [" ".join(found)] if found else []

    def _senses(self, text: str) -> list[str]:
        """The translations that the target knows, commonest first."""
        keys = self._keys(text, self._source.words(text))
        listed = next(filter(None, map(self._entries.get, keys)), set())
        counts = {sense: _rarest(self._target.words(sense)) for sense in sorted(listed)}
        return sorted(filter(counts.get, counts), key=lambda sense: -counts[sense])[:SENSES]

    def _keys(self, text: str, words: Iterable[Word]) -> list[str]:
        """As it is spelled, and for other forms of the word, by its stems."""
        language = self._source.manifest.language
        stems = " ".join(word.stem for word in words)
        return [" ".join(language.split(text)), f"~{stems}"] if stems else []


def _rarest(words: Sequence[Word]) -> int:
    """The count of a word. A phrase is much rarer than its words, and counts as seen once."""
    least = min((word.frequency for word in words), default=0)
    return least if len(words) == 1 else min(least, 1)


def _folded(pair: Pair) -> Pair:
    a, b = (" ".join(unicodedata.normalize("NFC", text).casefold().split()) for text in pair)
    return a, b
