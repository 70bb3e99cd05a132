"""The overlap of two senses' definitions (thesis 3.1.2.1)."""

import math
from itertools import product

from ssa_core.baselines.wordnet import CACHED_WORDS, Sense, WordNetMeasure
from ssa_core.store.caching import cached
from ssa_core.store.reader import Store
from ssa_core.store.values import Word

# One definition is too short to overlap much, so those of related senses join it, as Banerjee &
# Pedersen (2003) proposed.
RELATIONS = (
    *("hypernyms", "instance_hypernyms", "hyponyms", "similar_tos", "also_sees", "attributes"),
    *("part_meronyms", "part_holonyms", "member_meronyms", "member_holonyms"),
)


class Lesk(WordNetMeasure):
    """The cosine of the two sets of stems."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._glosses = cached(self._all_glosses, CACHED_WORDS)

    def compare(self, a: str, b: str) -> float:
        """Of the two senses whose definitions overlap most."""
        pairs = product(self._glosses(a), self._glosses(b))
        return max(len(x & y) / math.sqrt(len(x) * len(y) or 1) for x, y in pairs)

    def _all_glosses(self, word: Word) -> list[frozenset[str]]:
        return [*map(self._gloss, self.senses(word))]

    def _gloss(self, sense: Sense) -> frozenset[str]:
        related = (other for relation in RELATIONS for other in getattr(sense, relation)())
        text = " ".join(" ".join([*s.lemma_names(), s.definition()]) for s in (sense, *related))
        return frozenset(self.store.manifest.language.terms(text))
