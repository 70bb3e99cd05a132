"""What the word rules of all formats have in common."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import Stemmer

from ssa_core.text.codes import stemmer_code
from ssa_core.text.numbers import with_thousands_joined
from ssa_core.text.segmenters import SEGMENTERS
from ssa_core.text.tokens import MAX_WORD_LENGTH, Token, pieces

_stemmers = threading.local()  # A Snowball stemmer has state, so threads cannot share one.


class Entries(Protocol):
    """What a model holds of one language's words."""

    def has(self, key: str) -> bool:
        """Whether a key has a row."""

    def alias(self, form: str) -> str | None:
        """What the table `aliases` has for a form."""


@dataclass(frozen=True)
class BaseLanguage(ABC):
    """A model stores its language whole, so that later edits to `data/` cannot change it."""

    code: str
    stemmed: bool
    stop_words: Sequence[str] = ()
    near_synonyms: Sequence[Sequence[str]] = ()  # Table 5.5
    keyphraseness: float = 0.4  # Table 4.3; the defaults are those of its mid-sized wikis
    monosemy: float = 0.85
    redirect_words: Sequence[str] = ()
    negations: Sequence[str] = ()
    same_letters: Mapping[str, str] = field(default_factory=dict)  # what each is read as
    articles: Sequence[str] = ()  # that are written onto the front of a word; longest first
    determiners: Sequence[str] = ()  # the articles that are words of their own
    honorifics: Sequence[str] = ()  # that stand before a surname, as a given name might
    segmenter: str = ""
    decimal = "."

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.code!r})"

    @abstractmethod
    def tokens(self, piece: str) -> list[Token]:
        """The words and punctuation of one of `pieces`."""

    @abstractmethod
    def key(self, form: str, entries: Entries) -> str:
        """The key under which a model has a form's row, or would have it; "" for a stop word."""

    def part_key(self, part: str, entries: Entries) -> str:
        """`key`, for a run of letters out of an unseen word."""
        return self.key(part, entries)

    def relatives(self, spelling: str, entries: Entries) -> list[str]:
        """The keys of other words with the spelling's Snowball stem, commonest first."""
        return []

    @property
    def libraries(self) -> Sequence[str]:
        """The extras that it needs."""
        return SEGMENTERS[self.segmenter].modules if self.segmenter else ()

    def split(self, text: str) -> list[str]:
        """The folded words of a title or the like, which has no layout and needs no model."""
        cut = pieces(with_thousands_joined(text, self.decimal))
        return [token.spelling for piece in cut for token in self.tokens(piece) if token.spelling]

    def is_content(self, spelling: str) -> bool:
        """False for a stop word, and for a run of letters too long to be a word."""
        return spelling not in self.stop_set and len(spelling) <= MAX_WORD_LENGTH

    def stems(self, words: Sequence[str]) -> list[str]:
        """The Snowball stem of each folded word, or "" where it is not a content word."""
        return self.snowball([word if self.is_content(word) else "" for word in words])

    def snowball(self, words: list[str]) -> list[str]:
        """The stem of each folded word, stop word or not. With no stemmer, the word itself."""
        if self.articles:
            words = [*map(self._without_article, words)]
        if not self.stemmed:
            return words
        mine = vars(_stemmers)
        if self.code not in mine:
            mine[self.code] = Stemmer.Stemmer(stemmer_code(self.code), 0)
        stems: list[str] = mine[self.code].stemWords(words)
        return stems

    def terms(self, text: str) -> list[str]:
        """The stems of a text's content words, in order."""
        return [stem for stem in self.stems(self.split(text)) if stem]

    def _without_article(self, word: str) -> str:
        """Snowball's Arabic stemmer cuts a word otherwise when it has the article."""
        bare = (word.removeprefix(article) for article in self.articles if word.startswith(article))
        return next((rest for rest in bare if len(rest) > 1), word)

    @cached_property
    def _letters(self) -> dict[int, str]:
        return {ord(c): read for letters, read in self.same_letters.items() for c in letters}

    @cached_property
    def stop_set(self) -> frozenset[str]:
        """The stop words."""
        return frozenset(self.stop_words)
