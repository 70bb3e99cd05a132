"""Names the concepts and words that carry a part of a score."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.vectors import products, total
from ssa_core.results.parts import Evidence, strongest
from ssa_core.store.reader import Store
from ssa_core.store.values import Profile, Word
from ssa_core.store.word_vectors import FULL_BYTE, WordVectors
from ssa_core.text.words import is_number

HALF_ATTESTED = 50  # mentions. An article of its own counts as 20.
ONE_OFF = 5  # A concept with fewer mentions is listed only if nothing else is shared.
_WEIGHED = 300  # A text shares thousands of concepts. The weaker ones could not lead anyway.


class EvidenceFinder:
    """Of one model."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def concepts(self, found: Profile, share: float, top: int | None) -> Evidence:
        """Titles, each with its piece of a share. A list that is cut keeps well-attested ones."""
        order = np.argsort(-found.weights, kind="stable")[: np.count_nonzero(found.weights)]
        if top is not None and len(order):
            order = order[: max(_WEIGHED, top)]
            rows = map(self._store.concepts.row, found.concepts[order].tolist())
            mentions = np.array([row.mentions for row in rows])
            worth = found.weights[order] * (mentions / (mentions + HALF_ATTESTED)) ** 2
            best = np.argsort(-worth, kind="stable")
            best = best[mentions[best] >= min(ONE_OFF, mentions.max())]
            order = order[np.sort(best[:top])]
        scale = share / (float(found.weights.sum()) or 1)
        return [
            (self._store.title(found.concepts.item(n)), found.weights.item(n) * scale)
            for n in order[:top].tolist()
        ]

    def senses(
        self, senses: Sequence[Profile], concepts: Sequence[Profile], named: float
    ) -> Profile:
        """What each concept adds to the part "senses", from both sides' vectors with length 1."""
        terms = products(*senses), *map(products, senses, concepts[::-1])
        roots = (np.sqrt(term.weights.sum()) or 1 for term in terms)
        weighted = zip(terms, roots, (1, named / 2, named / 2), strict=True)
        return total([Profile(t.concepts, t.weights * (w / root)) for t, root, w in weighted])

    def near_both(
        self,
        vectors: Sequence[NDArray[np.floating]],
        own: Collection[str],
        top: int | None,
        usage: bool = False,
    ) -> Evidence:
        """Common words with the lesser of their cosines with two topics or usages; not `own`."""
        words, *spaces = self._common
        a, b = (spaces[usage] @ v / (np.linalg.norm(v) or 1) for v in vectors)
        closeness = np.minimum(a, b)
        order = np.argsort(-closeness, kind="stable")[: top and top + len(own)].tolist()
        near = ((words[n].spelling, closeness.item(n)) for n in order if words[n].stem not in own)
        return strongest(near, top)

    def company(self, x: WordVectors, y: WordVectors, top: int | None) -> Evidence:
        """The collocates of both, each with the lesser of its two weights."""
        first, second = (
            dict(zip(*(array.tolist() for array in word.collocates), strict=True))
            for word in (x, y)
        )
        shared = {
            self._store.context_stems[rank]: min(weight, first[rank]) / FULL_BYTE
            for rank, weight in second.items()
            if rank in first and rank not in (x.rank, y.rank)
        }
        return strongest(((w.spelling, shared[w.stem]) for w in self._store.words([*shared])), top)

    @cached_property
    def _common(self) -> tuple[list[Word], NDArray[np.float32], NDArray[np.float32]]:
        words = self._store.words(self._store.context_stems)
        words = [word for word in words if not is_number(word.stem)] or words
        return words, *self._store.vector_rows(words).unit_axes()
