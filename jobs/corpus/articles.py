"""A block of articles: the only form in which later stages see the corpus."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ssa_core.store.dbm import fingerprint
from ssa_core.text.phrases import MULTIPLIER

from .arrays import Ints, Keys, Mask

NO_STEM = np.uint64(fingerprint(b""))


class Opens(IntEnum):
    """What begins with a sentence."""

    NOTHING = 0
    PARAGRAPH = 1
    SECTION = 2  # The sentence is its heading.


class Sentences(NamedTuple):
    """They cover a block's tokens. An article's last one has the token that ends the article."""

    starts: Ints
    stops: Ints
    owners: Ints  # the place of each one's article in `titles`
    opens: Ints
    patterns: Keys  # a hash of its words that are no names or numbers; 0 if it has none


class Labels(NamedTuple):
    """Each article's title, and then its categories. Label n is `words[ends[n]:ends[n + 1]]`."""

    ends: Ints
    words: Keys  # the fingerprints of their spellings
    owners: Ints


@dataclass(frozen=True)
class Articles:
    """Articles end to end. Words and titles are fingerprints; the inventory has their letters."""

    titles: Keys
    spellings: Keys
    cases: Ints  # of each spelling. One that has several is listed once with each.
    stems: Keys  # of each: Snowball's, or after `Lexicon.read` its key. A stop word's is "".
    tokens: Ints  # places in `spellings`. Place 0, whose spelling is "", follows each article.
    hyphens: Ints  # the places of tokens that a hyphen joins to the next, with no third
    link_starts: Ints  # Link i covers tokens[link_starts[i]:link_stops[i]].
    link_stops: Ints
    link_targets: Keys
    sentences: Sentences
    labels: Labels

    @property
    def content(self) -> Mask:
        """Whether each spelling is a content word."""
        content: Mask = self.stems != NO_STEM
        return content

    def forms(self) -> Keys:
        """The `form_keys` of each spelling."""
        return form_keys(self.spellings, self.cases)

    def compounds(self) -> Keys:
        """The hash of each hyphenated pair, as a phrase."""
        firsts, seconds = (self.spellings[self.tokens[self.hyphens + n]] for n in (0, 1))
        return firsts * np.uint64(MULTIPLIER) + seconds

    def stopped(self, stop_words: Keys) -> "Articles":
        """With more stop words, known by the fingerprints of their spellings."""
        return replace(
            self, stems=np.where(np.isin(self.spellings, stop_words), NO_STEM, self.stems)
        )

    def owners(self) -> Ints:
        """For each token, the place of its article in `titles`."""
        ends = self.tokens == 0
        owners: Ints = np.cumsum(ends, dtype=np.int32) - ends
        return owners


class PageIds(NamedTuple):
    """Wikipedia's table of language links names articles by these numbers."""

    ids: Ints  # 0 where the dump gives none
    titles: Keys
    items: Ints  # each article's number in Wikidata, or 0


def form_keys(spellings: Keys, cases: Ints) -> Keys:
    """What a spelling with a case is known by. With no case, that is its own fingerprint."""
    return spellings + cases.astype(np.uint64)
