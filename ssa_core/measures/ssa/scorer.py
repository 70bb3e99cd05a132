"""`score`, `score_many` and `matrix` for the default measure."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.pairs import PairScorer
from ssa_core.measures.reading import Reader, checked_text
from ssa_core.measures.ssa.comparison import Comparison
from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.products import Crossed, Paired, Products
from ssa_core.measures.ssa.terms import Terms
from ssa_core.measures.unknown import Unknown, unknown_score, why_unknown

# Texts are read and compared in runs, so that memory does not grow with their number.
_PAIRED_CHARACTERS, _CROSSED_CHARACTERS = 200_000, 60_000
_CHARACTERS_PER_TEXT = 30  # Even a short one has hundreds of concepts.


class SsaScorer(NamedTuple):
    """The measure, with the reader of each side and what to do about unknown words."""

    measure: Ssa
    readers: tuple[Reader, Reader]
    unknown: Unknown

    def one(self, a: str, b: str) -> float:
        """The score of a pair. Two known words need no arrays."""
        measure, (left, right), _ = self
        x, y = (
            measure.lone_word(checked_text(a), left.code),
            measure.lone_word(checked_text(b), right.code),
        )
        if x and y:
            return 1.0 if x.id == y.id else measure.word_score(x, y)
        score: float = self.batch([(a, b)]).item()
        return score

    def batch(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
        """The score of each pair."""
        firsts, seconds = ([checked_text(pair[side]) for pair in pairs] for side in (0, 1))
        sizes, scores = np.maximum(_sizes(firsts), _sizes(seconds)), [np.empty(0)]
        for run in _runs(sizes, _PAIRED_CHARACTERS):
            texts = firsts[run], seconds[run]
            scores.append(self._scores(texts, self._read_both(*texts), Paired()))
        return np.concatenate(scores)

    def matrix(self, rows: Sequence[str], columns: Sequence[str]) -> NDArray[np.float64]:
        """The score of each row with each column."""
        firsts, seconds = (
            [
                (run, self.measure.terms_of(texts[run], reader.code))
                for run in _runs(_sizes([*map(checked_text, texts)]), _CROSSED_CHARACTERS)
            ]
            for texts, reader in zip((rows, columns), self.readers, strict=True)
        )
        scores = np.empty((len(rows), len(columns)))
        for i, first in firsts:
            for j, second in seconds:
                scores[i, j] = self._scores((rows[i], columns[j]), (first, second), Crossed())
        return scores

    def scores_of(
        self, found: Comparison, texts: Sequence[Sequence[str]], products: Products
    ) -> Any:
        """On the scale, and with what the caller chose for texts that cannot be scored."""
        scores = self.measure.scaled(found)
        if found.is_scored.all():
            return scores
        places = products.aligned(*(np.arange(len(own)) for own in texts))
        firsts, seconds = (own[~found.is_scored] for own in np.broadcast_arrays(*places))
        is_first = ~found.are_known[0][firsts]
        for side, lacking in enumerate([firsts[is_first], seconds[~is_first]]):
            for place in np.unique(lacking).tolist() if self.unknown != "nan" else ():
                text = texts[side][place]
                unknown_score(why_unknown(text, self.readers[side].read(text).words), self.unknown)
        return np.where(found.is_scored, scores, math.nan if self.unknown == "nan" else 0)

    def _scores(
        self, texts: Sequence[Sequence[str]], sides: Sequence[Terms], products: Products
    ) -> Any:
        found = self.measure.compare(sides, products, self.readers[0] is self.readers[1])
        return self.scores_of(found, texts, products)

    def _read_both(self, firsts: Sequence[str], seconds: Sequence[str]) -> list[Terms]:
        left, right = self.readers
        if left is not right:
            return [
                self.measure.terms_of(firsts, left.code),
                self.measure.terms_of(seconds, right.code),
            ]
        both, count = self.measure.terms_of([*firsts, *seconds], left.code), len(firsts)
        return [both.part(0, count), both.part(count, 2 * count)]


Scorer = SsaScorer | PairScorer  # The second serves any other measure.


def _sizes(texts: Sequence[str]) -> NDArray[np.int64]:
    return np.fromiter(map(len, texts), np.int64, len(texts)) + _CHARACTERS_PER_TEXT


def _runs(sizes: NDArray[np.int64], most: int) -> Iterator[slice]:
    start, ends = 0, sizes.cumsum()
    while start < len(sizes):
        stop = max(start + 1, int(ends.searchsorted(ends[start] - sizes[start] + most, "right")))
        yield slice(start, stop)
        start = stop
