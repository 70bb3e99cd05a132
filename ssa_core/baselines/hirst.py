"""Hirst & St-Onge (1998): short paths through WordNet that seldom change direction."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property

from ssa_core.baselines.wordnet import Sense, WordNetMeasure
from ssa_core.store.caching import cached
from ssa_core.store.reader import Store

STRONG, MEDIUM, LONGEST = 16, 8, 5

_WHOLES = ("part_holonyms", "member_holonyms", "substance_holonyms")
_PARTS = ("part_meronyms", "member_meronyms", "substance_meronyms")

Step = Callable[[Sense], Iterable[Sense]]
Reach = dict[Sense, set[tuple[int, int]]]  # the links and directions of each path that ends there


def _related(sense: Sense, *relations: str) -> list[Sense]:
    return [other for relation in relations for other in getattr(sense, relation)()]


@cache
def upward(sense: Sense) -> list[Sense]:
    """The senses that one upward link reaches."""
    return _related(sense, "hypernyms", "instance_hypernyms", *_PARTS)


def downward(sense: Sense) -> list[Sense]:
    """The senses that one downward link reaches."""
    return _related(sense, "hyponyms", "instance_hyponyms", *_WHOLES, "entailments", "causes")


@cache
def horizontal(sense: Sense) -> list[Sense]:
    """The senses that one horizontal link reaches."""
    lemmas = (o for lemma in sense.lemmas() for o in (*lemma.antonyms(), *lemma.pertainyms()))
    return [
        *_related(sense, "also_sees", "attributes", "similar_tos"),
        *(o.synset() for o in lemmas),
    ]


class HirstStOnge(WordNetMeasure):
    """16 for a strong relation, and else 8 less the links and turns of the best allowed path.

    A path has 2 to 5 links. It goes up, across and down in that order, or else down and across.
    Going down reaches thousands of senses, so that part is followed backwards, from its end.
    """

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._reaches = cached(self._find_reaches, 1024)

    def compare(self, a: str, b: str) -> float:
        """The better of the two directions."""
        return max(self._directed(a, b), self._directed(b, a)) / STRONG

    def _directed(self, a: str, b: str) -> int:
        mine, theirs, compound = self.senses(a), set(self.senses(b)), a in b or b in a
        for sense in mine:
            linked = [*upward(sense), *downward(sense)] if compound else []
            if not theirs.isdisjoint([sense, *horizontal(sense), *linked]):
                return STRONG
        (starts, _, _), (_, ends, down_across) = self._reaches(a), self._reaches(b)
        paths = [
            (links + more, directions + further)
            for sense in starts.keys() & ends.keys()
            for links, directions in starts[sense]
            for more, further in ends[sense]
        ]
        paths += (path for sense in mine for path in down_across.get(sense, ()))
        return max((MEDIUM - n - (d - 1) for n, d in paths if 2 <= n <= LONGEST), default=0)

    def _find_reaches(self, word: str) -> tuple[Reach, Reach, Reach]:
        """Up and across from the word; down to it; and down and across to it."""
        start = {sense: {(0, 0)} for sense in self.senses(word)}
        above, beside = self._backwards
        return (
            _extended(_extended(start, upward), horizontal),
            _extended(start, above),
            _extended(_extended(start, beside), above),
        )

    @cached_property
    def _backwards(self) -> tuple[Step, Step]:
        """The senses from which a downward link, and a horizontal one, leads to a sense."""
        above: defaultdict[Sense, list[Sense]] = defaultdict(list)
        beside: defaultdict[Sense, list[Sense]] = defaultdict(list)
        for sense in self.wordnet.all_synsets():
            for other in downward(sense):
                above[other].append(sense)
            for other in horizontal(sense):
                beside[other].append(sense)
        return above.__getitem__, beside.__getitem__


def _extended(reach: Reach, step: Step) -> Reach:
    """The paths, and each of them carried on by one link or more in a new direction."""
    found = defaultdict(set, {sense: set(paths) for sense, paths in reach.items()})
    frontier = {(sense, n, d + 1) for sense, paths in reach.items() for n, d in paths}
    while frontier := {(o, n + 1, d) for s, n, d in frontier if n < LONGEST for o in step(s)}:
        for sense, links, directions in frontier:
            found[sense].add((links, directions))
    return dict(found)
