"""The measures of WordNet's hierarchies of nouns and verbs (thesis 3.1.2.2 to 3.1.2.6).

nltk scores two senses. It is slow, so it gets only those that could be a word pair's best.
"""

import math
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, cached_property

from ssa_core.baselines.aggregations import LiBoth
from ssa_core.baselines.wordnet import CACHED_WORDS, Sense, WordNetMeasure
from ssa_core.store.caching import cached
from ssa_core.store.reader import Store

LI_LENGTH_DECAY, LI_DEPTH_GAIN = 0.2, 0.45


@cache
def ancestors(sense: Sense) -> dict[Sense, int]:
    """The sense and all above it, each with the fewest edges that lead to it."""
    found = {sense: 0}
    for parent in (*sense.hypernyms(), *sense.instance_hypernyms()):
        for ancestor, edges in ancestors(parent).items():
            found[ancestor] = min(edges + 1, found.get(ancestor, edges + 1))
    return found


class Taxonomic(WordNetMeasure):
    """Two senses with no common ancestor score 0."""

    parts_of_speech = "nv"

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._nearest = cached(self._find_nearest, CACHED_WORDS)

    def compare(self, a: str, b: str) -> float:
        """Tries the nearest two senses under each common ancestor."""
        x, y = self._nearest(a), self._nearest(b)
        pairs = {(x[ancestor], y[ancestor]) for ancestor in x.keys() & y.keys()}
        return max((self.of_senses(*pair) for pair in pairs), default=0.0)

    @abstractmethod
    def of_senses(self, a: Sense, b: Sense) -> float:
        """The score of two senses that have a common ancestor."""

    def remoteness(self, sense: Sense, edges: int) -> float:
        """Of the senses below one ancestor, the least remote scores highest."""
        return edges

    def depth(self, sense: Sense) -> int:
        """D of Eq. 5: the greatest depth of the sense's part of speech."""
        return _greatest_depth(self.wordnet, sense.pos())

    def _find_nearest(self, word: str) -> dict[Sense, Sense]:
        """For each ancestor of any of the word's senses, the best of those senses."""
        below = [(s, *above) for s in self.senses(word) for above in ancestors(s).items()]
        below.sort(key=lambda item: -self.remoteness(item[0], item[2]))
        return {ancestor: sense for sense, ancestor, _ in below}


@cache
def _greatest_depth(wordnet: Sense, part_of_speech: str) -> int:
    return int(max(sense.max_depth() for sense in wordnet.all_synsets(part_of_speech)))


class Edges(Taxonomic):
    """2D less the edges between the senses: the thesis's WNE."""

    def of_senses(self, a: Sense, b: Sense) -> float:
        """The share of the longest path that is not needed."""
        return float(1 - a.shortest_path_distance(b) / (2 * self.depth(a)))


class InversePath(Taxonomic):
    """The shortest path between two senses."""

    def of_senses(self, a: Sense, b: Sense) -> float:
        """1 / (1 + edges)."""
        return float(a.path_similarity(b, simulate_root=False))


class LeacockChodorow(Taxonomic):
    """Eq. 5."""

    def of_senses(self, a: Sense, b: Sense) -> float:
        """Over its greatest value."""
        return max(0.0, a.lch_similarity(b, simulate_root=False) / math.log(2 * self.depth(a)))


class WuPalmer(Taxonomic):
    """Eq. 6. nltk's own can miss the lowest ancestor where a sense has several parents."""

    def of_senses(self, a: Sense, b: Sense) -> float:
        """At the best common ancestor."""
        return max(2 * (depth + 1) / (edges + 2 * (depth + 1)) for edges, depth in _joins(a, b))


class Li(Taxonomic):
    """Li et al. (2006), for words and for sentences."""

    aggregation = LiBoth

    def of_senses(self, a: Sense, b: Sense) -> float:
        """Falls with the path's length, and rises with the common ancestor's depth."""
        return max(
            math.exp(-LI_LENGTH_DECAY * edges) * math.tanh(LI_DEPTH_GAIN * depth)
            for edges, depth in _joins(a, b)
        )


def _joins(a: Sense, b: Sense) -> list[tuple[int, int]]:
    """For each common ancestor, the edges of the path through it, and its depth."""
    x, y = ancestors(a), ancestors(b)
    return [(x[shared] + y[shared], shared.max_depth()) for shared in x.keys() & y.keys()]


class Resnik(Taxonomic):
    """Eq. 7, over the information content of a sense that was never seen."""

    def of_senses(self, a: Sense, b: Sense) -> float:
        """The information content of their lowest common ancestor."""
        return float(a.res_similarity(b, self.counts) / math.log(self.counts[a.pos()][0]))

    @cached_property
    def counts(self) -> Mapping[str, Mapping[int, float]]:
        """For Eq. 8, as nltk wants them: by a sense's offset, and the total under 0.

        A stem's count in the model's corpus is shared evenly among the senses of its words. Each
        sense gets 1 more, and passes what it has to its ancestors.
        """
        every = [sense for part in self.parts_of_speech for sense in self.wordnet.all_synsets(part)]
        by_stem: defaultdict[str, set[Sense]] = defaultdict(set)
        for sense in every:
            for stem in self.store.stems([n.lower() for n in sense.lemma_names() if n.isalpha()]):
                by_stem[stem].add(sense)
        own = dict.fromkeys(every, 1.0)
        for word in self.store.words([*by_stem]):
            for sense in by_stem[word.stem]:
                own[sense] += word.frequency / len(by_stem[word.stem])
        counts = {part: defaultdict[int, float](float) for part in self.parts_of_speech}
        for sense, count in own.items():
            for offset in (0, *(ancestor.offset() for ancestor in ancestors(sense))):
                counts[sense.pos()][offset] += count
        return counts


class Lin(Resnik):
    """Eq. 9."""

    def remoteness(self, sense: Sense, edges: int) -> float:
        """A commoner sense is nearer."""
        return -self.counts[sense.pos()][sense.offset()]

    def of_senses(self, a: Sense, b: Sense) -> float:
        """The information that they share, over what they have."""
        return 1.0 if a == b else float(a.lin_similarity(b, self.counts))


class JiangConrath(Lin):
    """Eq. 10 has no upper bound, so its x becomes x / (1 + x), which keeps the order."""

    def of_senses(self, a: Sense, b: Sense) -> float:
        """Falls with the information that they do not share."""
        unbounded: float = a.jcn_similarity(b, self.counts)
        return unbounded / (1 + unbounded) if unbounded >= 0 else 1.0
