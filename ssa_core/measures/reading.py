"""`Text`: one text of the analysis, as lists of words for a measure to loop over."""

import reprlib
from collections.abc import Iterator, Sequence
from itertools import compress, pairwise
from typing import NamedTuple

from ssa_core.analysis.analyzer import Analyzer
from ssa_core.analysis.tokens import Ints, Tokens
from ssa_core.errors import UsageError
from ssa_core.store.reader import Store
from ssa_core.store.values import Word

MAX_TEXT_LENGTH = 200_000


class Text(NamedTuple):
    """One side of a pair."""

    words: list[Word]  # the content words
    spellings: list[str]  # all words, stop words too
    stems: list[str]  # of each spelling; "" for a stop word
    language: str
    written: list[str]  # each spelling as it was typed
    typed: str = ""  # the whole text, where the measure that read it needs that

    def __str__(self) -> str:
        return self.typed or " ".join(self.written)

    def terms(self) -> list[str]:
        """The key of each content word, and the spelling of each stop word."""
        return [stem or word for stem, word in zip(self.stems, self.spellings, strict=True)]

    def part(self, start: int, stop: int, words: list[Word]) -> "Text":
        """A run of its spellings, which has these content words."""
        run = slice(start, stop)
        return Text(words, self.spellings[run], self.stems[run], self.language, self.written[run])

    def shares_wording(self, other: "Text") -> bool:
        """Whether both have several words, and one in common."""
        longer_than_a_word = min(len(self.spellings), len(other.spellings)) > 1
        return longer_than_a_word and not set(self.spellings).isdisjoint(other.spellings)


class Reader:
    """Makes `Text`s of one language."""

    def __init__(self, store: Store, code: str) -> None:
        self.code, self.analyzer, self._prefix = code, Analyzer(store, code), store.prefix(code)

    def read(self, text: str) -> Text:
        """One text."""
        return self.read_many([text])[0]

    def read_many(self, texts: Sequence[str]) -> list[Text]:
        """Far quicker than `read` of each."""
        if len(texts) == 1 and (found := self.analyzer.lone_word(checked_text(texts[0]))):
            word = self.analyzer.dictionary.word(found[1])
            return [Text([word] if word.stem else [], [found[0]], [word.stem], self.code, [*texts])]
        return [*self.views(self.analyzer.analyze([*map(checked_text, texts)]))]

    def views(self, tokens: Tokens) -> Iterator[Text]:
        """Each text of a batch. The two halves of a word like e-mail are one spelling."""
        types = [*map(tokens.types.tokens.__getitem__, tokens.type_ids.tolist())]
        spellings, written = [t.spelling for t in types], [t.written for t in types]
        words = [*map(tokens.vocabulary.__getitem__, tokens.ids.tolist())]
        if len(tokens.compounds):
            kept = [True] * len(words)
            for first in tokens.compounds.tolist():
                spellings[first] += f" {spellings[first + 1]}"
                written[first] += f"-{written[first + 1]}"
                kept[first + 1] = False
            spellings, written = [*compress(spellings, kept)], [*compress(written, kept)]
            words = [*compress(words, kept)]
        stems = [word.stem for word in words]
        for start, stop in pairwise(places_in_views(tokens, tokens.text_ends).tolist()):
            content = [*compress(words[start:stop], stems[start:stop])]
            yield Text(
                content, spellings[start:stop], stems[start:stop], self.code, written[start:stop]
            )

    def unstemmed(self, text: Text) -> Text:
        """Each spelling as a term of its own, with the counts of its key."""
        rest = iter(text.words)
        spellings, words, written = list[str](), list[Word](), list[str]()
        for spelling, stem, typed in zip(text.spellings, text.stems, text.written, strict=True):
            word, halves = next(rest) if stem else Word(""), spelling.split(" ")
            spellings += halves
            words += map(self.analyzer.dictionary.word, halves) if halves[1:] else [word]
            written += typed.split("-", len(halves) - 1)
        words = [
            word._replace(stem=word.stem and self._prefix + spelling, spelling=spelling)
            for word, spelling in zip(words, spellings, strict=True)
        ]
        stems = [word.stem for word in words]
        return Text([*compress(words, stems)], spellings, stems, self.code, written)


def places_in_views(tokens: Tokens, places: Ints) -> Ints:
    """From places in `Tokens` to those among the spellings of all its views."""
    return places - tokens.compounds.searchsorted(places)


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
