"""Reads a word or text as the model sees it."""

import reprlib
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from ssa_core.errors import UsageError
from ssa_core.store.caching import cached
from ssa_core.store.reader import Store
from ssa_core.store.values import Word
from ssa_core.text.base import MAX_WORD_LENGTH, Use
from ssa_core.text.caching import bounded
from ssa_core.text.capitals import MARK

MAX_TEXT_LENGTH = 200_000

_IS_HYPHENATED = attrgetter("hyphenated")


class Text(NamedTuple):
    """One side of a pair."""

    words: list[Word]  # the content words
    spellings: list[str]  # all words, stop words too
    stems: list[str]  # of each spelling; "" for a stop word
    language: str

    def terms(self) -> list[str]:
        """The key of each content word, and the spelling of each stop word."""
        return [stem or word for stem, word in zip(self.stems, self.spellings, strict=True)]

    def shares_wording(self, other: "Text") -> bool:
        """Whether both have several words, and one in common."""
        longer_than_a_word = min(len(self.spellings), len(other.spellings)) > 1
        return longer_than_a_word and not set(self.spellings).isdisjoint(other.spellings)


class Reader:
    """Of one language."""

    def __init__(self, store: Store, code: str) -> None:
        self.code, self._store, self._language = code, store, store.languages[code]
        self._word = cached(self._look_up, 1 << 15)
        self._alias = bounded(store.entries(code).alias, 1 << 12)

    def read(self, text: str, stemmed: bool = True) -> Text:
        """Unstemmed, each spelling is a term of its own, with the counts of its key."""
        uses = self.uses(text, stemmed)
        spellings, words = [use.spelling for use in uses], [self._word(use.form) for use in uses]
        if not stemmed:
            prefix = self._store.prefix(self.code)
            words = [
                word._replace(stem=word.stem and prefix + spelling, spelling=spelling)
                for word, spelling in zip(words, spellings, strict=True)
            ]
        return Text([w for w in words if w.stem], spellings, [w.stem for w in words], self.code)

    def uses(self, text: str, joined: bool = True) -> list[Use]:
        """The text's words. Two halves become one where the model has them as a word: e-mail."""
        apart = self._language.read(checked_text(text))
        if not (joined and any(map(_IS_HYPHENATED, apart))):
            return apart
        uses, rest = [], iter(apart)
        for use in rest:
            if not use.hyphenated:
                uses.append(use)
                continue
            second = next(rest)
            tails = second.spelling, *self._language.snowball([second.spelling])
            forms = (f"{use.spelling}-{tail}" for tail in tails)
            if form := next(filter(self._alias, forms), None):
                uses.append(Use(f"{use.written}-{second.written}", form.replace("-", " "), form))
            else:
                uses += use, second
        return uses

    def single_stems(self, texts: Iterable[str]) -> dict[str, str]:
        """The keys of those texts that are one word."""
        short = {text for text in texts if isinstance(text, str) and len(text) <= MAX_WORD_LENGTH}
        short = {text for text in short if "[[" not in text and " " not in text}
        single = {
            text: uses[0].form for text in short if len(uses := self._language.read(text)) == 1
        }
        return dict(zip(single, self._store.stems([*single.values()], self.code), strict=True))

    def _look_up(self, form: str) -> Word:
        if (spelling := form.lstrip(MARK)) != form and not self._alias(form):
            return self._word(spelling)  # Its capitals make no difference.
        (stem,) = self._store.stems([form], self.code)
        return self._store.word(stem, spelling)


def checked_text(text: str) -> str:
    """Refuses what is no str, or is too long."""
    if not isinstance(text, str):
        raise TypeError(f"a word or text must be a str, not {reprlib.repr(text)}")
    if len(text) > MAX_TEXT_LENGTH:
        raise UsageError(
            f"a text of {len(text):,} characters is over the limit of {MAX_TEXT_LENGTH:,}: "
            "score it in parts"
        )
    return text
