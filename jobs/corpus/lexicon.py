"""Gives each token of a block the key of its word."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from .arrays import Keys
from .articles import NO_STEM, Articles
from .columns import Keyed
from .forms import Forms, Halves


@dataclass(frozen=True)
class Lexicon(Keyed):
    """The forms that are not their own word's key."""

    words: Keys  # the fingerprint of that key

    @classmethod
    def of(cls, parts: Iterable[tuple[Keys, Keys]]) -> "Lexicon":
        """From each partition's forms and their words."""
        keys, words = map(np.concatenate, zip(*parts, strict=True))
        order = keys.argsort()
        return cls(keys[order], words[order])

    def keys_of(self, spellings: Keys) -> Keys:
        """The key of each spelling's word, whatever its case."""
        rows, keys = self.numbers(spellings), spellings.copy()
        keys[rows >= 0] = self.words[rows[rows >= 0]]
        return keys

    def read(self, articles: Articles) -> Articles:
        """The block with keys for stems. A hyphenated word takes its first half's place."""
        stems = np.where(articles.content, articles.spellings, NO_STEM)
        for forms in (articles.spellings, articles.forms()):
            rows = self.numbers(forms)
            stems[rows >= 0] = self.words[rows[rows >= 0]]

        # Each half of such a word gets an entry of its own, with the spelling that it had.
        rows = self.numbers(articles.compounds())
        firsts, words = articles.hyphens[rows >= 0], self.words[rows[rows >= 0]]
        halves, tokens = np.append(firsts, firsts + 1), articles.tokens.copy()
        tokens[halves] = len(stems) + np.arange(len(halves))
        return replace(
            articles,
            spellings=np.append(articles.spellings, articles.spellings[articles.tokens[halves]]),
            cases=np.append(articles.cases, articles.cases[articles.tokens[halves]]),
            stems=np.concatenate([stems, words, np.full(len(words), NO_STEM)]),
            tokens=tokens,
        )


def without_halves(forms: Forms, halves: Halves) -> Forms:
    """Less the uses that are just half of a hyphenated word, from the commonest rows first."""
    counts, rows = forms.counts.copy(), halves.numbers(forms.keys)
    affected, left = np.flatnonzero(rows >= 0), dict[int, int]()
    for place in affected[np.argsort(-counts[affected], kind="stable")].tolist():
        owed = left.get(rows[place], halves.counts[rows[place]])
        taken = min(owed, counts[place])
        counts[place], left[rows[place]] = counts[place] - taken, owed - taken
    return forms._replace(counts=counts).where(counts > 0)
