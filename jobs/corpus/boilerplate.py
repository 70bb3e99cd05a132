"""Boilerplate: sentences and headings that many articles have, but for their names and numbers.

Each such pattern counts in about `FEW` articles, which a hash chooses.
"""

from dataclasses import dataclass

import numpy as np

from ssa_core.store.arrays import ranges

from .arrays import Floats, Ints, Keys, Mask, draws
from .articles import Articles
from .columns import Keyed

FEW = 10


@dataclass(frozen=True)
class Boilerplate(Keyed):
    """The patterns of more than `FEW` articles."""

    articles: Ints

    @classmethod
    def of(cls, patterns: Keys) -> "Boilerplate":
        """From some patterns, each listed once for every article that has it."""
        keys, counts = np.unique(patterns, return_counts=True)
        return cls(keys[counts > FEW], counts[counts > FEW].astype(np.uint32))

    def sentences(self, block: Articles) -> Mask:
        """Whether each of a block's sentences is left out."""
        rows = self.numbers(block.sentences.patterns)
        left_out = rows >= 0
        left_out[left_out] = _draws(block)[left_out] * self.articles[rows[left_out]] >= FEW
        return left_out

    def tokens(self, block: Articles, frequencies: Ints | None = None) -> Mask:
        """Whether each token is left out.

        With the `frequencies` of the block's spellings, every word keeps about `FEW` of its uses.
        A district that only stubs mention is then still known by what they say of it.
        """
        chosen = np.flatnonzero(self.sentences(block))
        starts = block.sentences.starts[chosen]
        sizes = block.sentences.stops[chosen] - starts
        places = ranges(starts, sizes)
        if frequencies is not None:
            uses = frequencies[block.tokens[places]]
            places = places[_draws(block)[chosen].repeat(sizes) * uses >= FEW]
        left_out = np.zeros(len(block.tokens), bool)
        left_out[places] = True
        return left_out


def _draws(block: Articles) -> Floats:
    return draws(block.titles[block.sentences.owners] + block.sentences.patterns)
