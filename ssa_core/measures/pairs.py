"""The rules that hold for every measure: symmetry, 1 for the same word, and unknown words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.base import Measure
from ssa_core.measures.reading import Reader, Text
from ssa_core.measures.unknown import Unknown, unknown_score, why_unknown

BATCH = 8192  # pairs

_RUN_LENGTH = 16_000  # characters


class PairScorer(NamedTuple):
    """A measure, with the reader of each side and what to do about unknown words."""

    measure: Measure
    readers: tuple[Reader, Reader]
    unknown: Unknown

    def one(self, a: str, b: str) -> float:
        """The score of a pair."""
        found = self._read(a, b)
        return min(1.0, self.measure.score_texts(*found)) if isinstance(found, tuple) else found

    def batch(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
        """Pairs of known words go to the measure together, and so do the other pairs, in runs."""
        measure, columns = self.measure, ([a for a, _ in pairs], [b for _, b in pairs])
        texts: defaultdict[Reader, list[str]] = defaultdict(list)
        for reader, column in zip(self.readers, columns, strict=True):
            texts[reader] += column if measure.stemmed else []
        stems = {reader: reader.single_stems(some) for reader, some in texts.items()}
        found = measure.store.words([*{stem for some in stems.values() for stem in some.values()}])
        words = [word for word in found if word.frequency]
        numbers = {word.stem: n for n, word in enumerate(words) if measure.knows(word)}
        firsts, seconds = (
            np.array([numbers.get(stem or "", -1) for stem in map(stems[reader].get, column)])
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
            for place in run:
                if isinstance(read := self._read(*pairs[place]), tuple):
                    waiting[place] = read
                else:
                    scores[place] = read
            scores[[*waiting]] = np.minimum(1.0, measure.score_text_pairs([*waiting.values()]))
        return scores

    def matrix(self, rows: Sequence[str], columns: Sequence[str]) -> NDArray[np.float64]:
        """What the measure's `text_matrix` leaves is scored in batches."""
        measure, (left, right), _ = self
        firsts = [measure.read(text, left) for text in rows]
        is_square = columns is rows and left is right
        seconds = firsts if is_square else [measure.read(text, right) for text in columns]
        scores = np.minimum(1.0, measure.text_matrix(firsts, seconds))
        rest = np.flatnonzero(np.isnan(scores))
        for start in range(0, len(rest), BATCH):
            places = rest[start : start + BATCH]
            pairs = (divmod(place, len(columns)) for place in places.tolist())
            scores.flat[places] = self.batch([(rows[i], columns[j]) for i, j in pairs])
        return scores

    def _read(self, a: str, b: str) -> float | tuple[Text, Text]:
        """The score, or else the two texts that the measure has to compare."""
        measure, (left, right), unknown = self
        first, second = measure.read(a, left), measure.read(b, right)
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
