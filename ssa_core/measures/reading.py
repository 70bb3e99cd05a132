"""Reads a word or text as the model sees it."""

import reprlib
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ssa_core.errors import UsageError
from ssa_core.store.reader import Store
from ssa_core.store.values import Word
from ssa_core.text.language import MAX_WORD_LENGTH

MAX_TEXT_LENGTH = 200_000


class Text(NamedTuple):
    """One side of a pair."""

    words: list[Word]  # the content words
    spellings: list[str]  # all words, stop words too
    stems: list[str]  # of each spelling; "" for a stop word
    language: str

    def shares_wording(self, other: "Text") -> bool:
        """Whether both have several words, and one in common."""
        longer_than_a_word = min(len(self.spellings), len(other.spellings)) > 1
        return longer_than_a_word and not set(self.spellings).isdisjoint(other.spellings)


class Reader:
    """Of one language."""

    def __init__(self, store: Store, code: str) -> None:
        self.code, self._store = code, store
        self._split = store.languages[code].split
        self._word = lru_cache(1 << 15)(self._look_up)

    def read(self, text: str, stemmed: bool = True) -> Text:
        """Unstemmed, each spelling is a term of its own, with the counts of its stem."""
        if not isinstance(text, str):
            raise TypeError(f"a word or text must be a str, not {reprlib.repr(text)}")
        if len(text) > MAX_TEXT_LENGTH:
            raise UsageError(
                f"a text of {len(text):,} characters is over the limit of {MAX_TEXT_LENGTH:,}: "
                "score it in parts"
            )
        spellings = self._split(text)
        words = [*map(self._word, spellings)]
        if not stemmed:
            prefix = self._store.prefix(self.code)
            words = [
                word._replace(stem=word.stem and prefix + spelling, spelling=spelling)
                for word, spelling in zip(words, spellings, strict=True)
            ]
        return Text([w for w in words if w.stem], spellings, [w.stem for w in words], self.code)

    def single_stems(self, texts: Iterable[str]) -> dict[str, str]:
        """The stems of those texts that are one word."""
        short = {text for text in texts if isinstance(text, str) and len(text) <= MAX_WORD_LENGTH}
        single = {text: words[0] for text in short if len(words := self._split(text)) == 1}
        return dict(zip(single, self._store.stems([*single.values()], self.code), strict=True))

    def _look_up(self, spelling: str) -> Word:
        (stem,) = self._store.stems([spelling], self.code)
        return self._store.word(stem, spelling)
