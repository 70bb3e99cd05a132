"""The rules that hold for every measure: symmetry, 1 for the same word, and unknown words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.base import Measure
from ssa_core.measures.reading import Reader, Text
from ssa_core.measures.unknown import Unknown, unknown_score, why_unknown
from ssa_core.store.values import Word

BATCH = 8192  # pairs

_RUN_LENGTH = 16_000  # characters


class PairScorer(NamedTuple):
    """A measure, with the reader of each side and what to do about unknown words."""

    measure: Measure
    readers: tuple[Reader, Reader]
    unknown: Unknown

    def one(self, a: str, b: str) -> float:
        """The score of a pair."""
        (found,) = self._read([(a, b)])
        return min(1.0, self.measure.score_texts(*found)) if isinstance(found, tuple) else found

    def batch(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
        """Pairs of known words go to the measure together, and so do the other pairs, in runs."""
        measure, columns = self.measure, ([a for a, _ in pairs], [b for _, b in pairs])
        texts: defaultdict[Reader, list[str]] = defaultdict(list)
        for reader, column in zip(self.readers, columns, strict=True):
            texts[reader] += column if measure.stemmed else []
        singles = {reader: reader.single_words(some) for reader, some in texts.items()}
        distinct = {word for some in singles.values() for word in some.values()}
        words = [word for word in distinct if word.frequency and measure.knows(word)]
        numbers: dict[Word | None, int] = {word: n for n, word in enumerate(words)}
        firsts, seconds = (
            np.array([numbers.get(word, -1) for word in map(singles[reader].get, column)])
            for reader, column in zip(self.readers, columns, strict=True)
        )
        together = (firsts >= 0) & (seconds >= 0) & (firsts != seconds)
        scores = np.empty(len(pairs))
        if together.any():
            some = measure.score_word_pairs(words, firsts[together], seconds[together])
            scores[together] = np.minimum(1.0, some)
        others = np.flatnonzero(~together).tolist()
        for run in _runs(pairs, others):
            waiting = {}
            for place, read in zip(run, self._read([pairs[n] for n in run]), strict=True):
                if isinstance(read, tuple):
                    waiting[place] = read
                else:
                    scores[place] = read
            scores[[*waiting]] = np.minimum(1.0, measure.score_text_pairs([*waiting.values()]))
        return scores

    def matrix(self, rows: Sequence[str], columns: Sequence[str]) -> NDArray[np.float64]:
        """What the measure's `text_matrix` leaves is scored in batches."""
        measure, (left, right), _ = self
        firsts = [*measure.read_all(rows, left)]
        is_square = columns is rows and left is right
        seconds = firsts if is_square else [*measure.read_all(columns, right)]
        scores = np.minimum(1.0, measure.text_matrix(firsts, seconds))
        rest = np.flatnonzero(np.isnan(scores))
        for start in range(0, len(rest), BATCH):
            places = rest[start : start + BATCH]
            pairs = (divmod(place, len(columns)) for place in places.tolist())
            scores.flat[places] = self.batch([(rows[i], columns[j]) for i, j in pairs])
        return scores

    def _read(self, pairs: Sequence[tuple[str, str]]) -> list[float | tuple[Text, Text]]:
        """For each pair: the score, or else the two texts that the measure has to compare."""
        left, right = self.readers
        firsts, seconds = [a for a, _ in pairs], [b for _, b in pairs]
        if left is right:
            views = self.measure.read_many(firsts + seconds, left)
        else:
            views = self.measure.read_many(firsts, left) + self.measure.read_many(seconds, right)
        return [*map(self._settled, firsts, seconds, views, views[len(pairs) :])]

    def _settled(self, a: str, b: str, first: Text, second: Text) -> float | tuple[Text, Text]:
        measure, _, unknown = self
        for text, words in ((a, first.words), (b, second.words)):
            if not (any(map(measure.knows, words)) or measure.compares_wording(first, second)):
                return unknown_score(why_unknown(text, words), unknown)
        if second < first:  # One fixed order makes ties and rounding exactly symmetric.
            first, second = second, first
        if measure.are_words(first, second):
            x, y = first.words[0], second.words[0]
            return 1.0 if x.stem == y.stem else min(1.0, measure.score_words(x, y))
        return 1.0 if measure.are_same(first, second) else (first, second)


def _runs(pairs: Sequence[tuple[str, str]], places: Iterable[int]) -> Iterator[list[int]]:
    """Some of the places at a time, so that long texts are not all held in memory."""
    run, length = [], 0
    for place in places:
        run.append(place)
        length += sum(len(text) for text in pairs[place] if isinstance(text, str))
        if length >= _RUN_LENGTH:
            yield run
            run, length = [], 0
    if run:
        yield run
