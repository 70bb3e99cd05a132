"""What the analysis gives: a batch's words end to end, as flat arrays."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.words import NO_WORD, BatchWords
from ssa_core.store.arrays import ends_of
from ssa_core.text.capitals import Shape
from ssa_core.text.tokens import Token

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]


class Types(NamedTuple):
    """A batch's distinct tokens, with the fields of each one's `Spelling`."""

    tokens: list[Token]
    ids: Ints
    hashes: Hashes
    lemmas: Hashes
    kinds: NDArray[np.int8]
    negations: Flags


class Gap(IntEnum):
    """What lies between a word and the one before, from the weakest to the strongest."""

    SPACE = 0
    HYPHEN = 1  # or the dot of an abbreviation
    PAUSE = 2  # one comma, dash or the like
    MARKS = 3  # more, or a quote, a bracket or a colon
    END = 4  # of a sentence, a paragraph, a table's cell or a text


@dataclass(frozen=True)
class Tokens:
    """The words of some texts, stop words too. Each array has an item for each word."""

    types: Types
    vocabulary: BatchWords
    plain_texts: list[str]  # without their tags and wraps
    text_ends: Ints  # Text n has the words from `text_ends[n]` to `text_ends[n + 1]`.
    compounds: Ints  # the first halves of words like e-mail. A second half has `NO_WORD`.

    ids: Ints  # the model's, or `NO_WORD`. See `BatchWords` for words that it lacks.
    type_ids: Ints  # places in `types`
    texts: Ints  # the number of the word's text
    starts: Ints  # in the characters of that text
    stops: Ints
    shapes: NDArray[np.uint8]
    gaps: NDArray[np.uint8]  # the `Gap` before the word
    opens: Flags  # whether it may start a sentence, so that a capital says nothing

    def __len__(self) -> int:
        return len(self.ids)

    def spelling(self, word: int) -> str:
        """The folded letters of the word at a place."""
        return self.types.tokens[self.type_ids.item(word)].spelling

    @cached_property
    def content_before(self) -> Ints:
        """For each word, and for the end: how many content words come before."""
        return ends_of(self.ids != NO_WORD)

    @cached_property
    def hashes(self) -> Hashes:
        """Of each word's spelling, for `phrase_hash`."""
        return self.types.hashes.take(self.type_ids)

    @cached_property
    def lemmas(self) -> Hashes:
        """See `Spelling`. An acronym is no plural: AIDS."""
        return np.where(self.acronyms, self.hashes, self.types.lemmas.take(self.type_ids))

    @cached_property
    def acronyms(self) -> Flags:
        """Whether its capitals make it another word than its letters are: WHO, but not NATO."""
        is_other = self.ids != self.types.ids.take(self.type_ids)
        is_other[self.compounds] = is_other[self.compounds + 1] = False
        acronyms: Flags = is_other & (self.shapes >= Shape.ACRONYM.value)
        return acronyms

    @cached_property
    def kinds(self) -> NDArray[np.int8]:
        """`STOP_WORD`, `NUMBER` or `CONTENT`. US has the first, though it has a word's id."""
        return self.types.kinds.take(self.type_ids)

    @cached_property
    def negations(self) -> Flags:
        """Whether the word is one of its language's negations."""
        return self.types.negations.take(self.type_ids)

    @cached_property
    def determiners(self) -> Flags:
        """Whether the word is one of its language's articles."""
        articles = self.vocabulary.determiners
        is_article: Flags = np.any(self.types.hashes[:, None] == articles, axis=1)
        return is_article.take(self.type_ids)

    @cached_property
    def capitals(self) -> Flags:
        """Whether the word starts with a capital."""
        return self.shapes > Shape.PLAIN.value

    @cached_property
    def cased(self) -> Flags:
        """Whether the word's text has both capitals and lower case."""
        cased = [not (text.isupper() or text == text.lower()) for text in self.plain_texts]
        return np.array(cased, bool).take(self.texts)

    @cached_property
    def marked(self) -> Flags:
        """Whether the word has a capital that neither a sentence's start nor a shout explains."""
        opens = self.opens & (self.shapes < Shape.ACRONYM.value)
        is_short = np.diff(self.text_ends).take(self.texts) <= 2  # "NASA" alone is no shout.
        is_always_capital = self.shapes == Shape.PRONOUN.value
        marked: Flags = self.capitals & ~opens & ~is_always_capital & (self.cased | is_short)
        return marked

    @cached_property
    def adjacent(self) -> Flags:
        """Whether only a space, a hyphen or an abbreviation's dot parts it from the word before."""
        return self.gaps <= Gap.HYPHEN.value
