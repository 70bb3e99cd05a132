"""Pairings: each term with its best match in the other text, in Tversky's ratio model."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.ssa.formula import hub_scaling
from ssa_core.measures.ssa.settings import Settings
from ssa_core.measures.ssa.term_vectors import RARE_IDF, TermVectors
from ssa_core.store.rows import Ints
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import Floats

_TERMS_AT_ONCE = 512  # of each side. So many stay in the cache.


class Matcher:
    """Of some terms, which are known by their rows in `vectors`."""

    def __init__(self, vectors: TermVectors, settings: Settings, is_one_language: bool) -> None:
        self._vectors, self._settings = vectors, settings
        has_axes = ~vectors.is_number  # 1990 is close to 1991, and no match for it.
        focus = vectors.focus
        self._topic_scales = (
            vectors.scales[:, 0] * hub_scaling(vectors.hubness, focus, settings) * has_axes
        )
        # Across languages, a word that is used just as another is its translation.
        self._usage_scales = vectors.scales[:, 1] * has_axes * is_one_language
        self._senses = vectors.first_senses() + 1
        weights = np.where(vectors.is_number, settings.number, 1) * vectors.idf
        self.if_matched = weights / focus**settings.matched
        self.if_missed = np.where(weights > 0, weights, RARE_IDF) * focus**settings.missed

    def matches(self, firsts: Ints, seconds: Ints) -> Floats:
        """From 0 to 1, for arrays of terms that are ... × m and ... × n. It is ... × m × n."""
        vectors, settings = self._vectors, self._settings

        def across(operation: np.ufunc, values: NDArray[Any]) -> Any:
            return operation(values.take(firsts)[..., None], values.take(seconds)[..., None, :])

        def cosines(axes: Floats, scales: Floats) -> Any:
            products = axes.take(firsts, axis=0) @ axes.take(seconds, axis=0).mT
            return products * across(np.multiply, scales)

        def share(hashes: Ints) -> Any:
            return across(np.equal, hashes) & (hashes.take(firsts) != 0)[..., None]

        starts = share(vectors.starts)
        matches: Floats = cosines(vectors.topic, self._topic_scales)
        matches *= 1 + settings.kinship * (starts | share(self._senses))
        matches -= (
            settings.alternatives * np.maximum(cosines(vectors.usage, self._usage_scales), 0) ** 2
        )
        # An unseen word that begins and ends as another does is mostly a misspelling of it.
        are_alike = starts & across(np.equal, vectors.endings)
        are_alike &= across(np.logical_or, vectors.known < 1)
        matches[are_alike | across(np.equal, vectors.identities)] = 1
        return matches.clip(0, 1)

    def coverage(self, matched: Any, missed: Any) -> Floats:
        """Of one text by another: from its matched weight, and its missed weight."""
        shares: Floats = matched / (matched + missed + self._settings.smoothing + 1e-30)
        return shares

    def paired(self, firsts: SparseRows, seconds: SparseRows, wanted: Ints) -> Floats:
        """The pairings of each of some pairs of bags, and 0 for the other pairs."""
        best = [np.zeros(len(bags.columns)) for bags in (firsts, seconds)]
        sizes = firsts.sizes(), seconds.sizes()
        for pairs in _runs(*sizes, wanted[(sizes[0][wanted] > 0) & (sizes[1][wanted] > 0)]):
            rows, columns = (_cells(bags, pairs) for bags in (firsts, seconds))
            matches = self.matches(firsts.columns[rows], seconds.columns[columns])
            best[0][rows], best[1][columns] = matches.max(axis=2), matches.max(axis=1)
        first, second = (
            self.coverage(
                bags.reduced(np.add, self.if_matched[bags.columns] * own),
                bags.reduced(np.add, self.if_missed[bags.columns] * (1 - own)),
            )
            for bags, own in zip((firsts, seconds), best, strict=True)
        )
        return np.sqrt(first * second)

    def crossed(self, firsts: SparseRows, seconds: SparseRows) -> Floats:
        """The pairings of each bag with each."""
        rows, columns = _Distinct.of(firsts), _Distinct.of(seconds)
        matches = self.matches(rows.terms, columns.terms)
        first = self._coverages(rows, columns.best(np.ascontiguousarray(matches.T)))
        return np.sqrt(first * self._coverages(columns, rows.best(matches)).T)

    def _coverages(self, texts: "_Distinct", best: Floats) -> Floats:
        """Texts × other texts, from the other texts × the distinct terms."""
        terms, bags = texts
        matched = bags._replace(weights=self.if_matched[terms][bags.columns]).times(best.T.copy())
        missed = bags._replace(weights=self.if_missed[terms][bags.columns]).times(1 - best.T)
        return self.coverage(matched, missed)


class _Distinct(NamedTuple):
    """The terms of some bags, and the bags with places among those."""

    terms: Ints
    bags: SparseRows

    @classmethod
    def of(cls, bags: SparseRows) -> "_Distinct":
        terms, columns = np.unique(bags.columns, return_inverse=True)
        return cls(terms, bags._replace(columns=columns))

    def best(self, matches: Floats) -> Floats:
        """Bags × other terms, from these terms × the others."""
        ends, columns = self.bags.ends.tolist(), self.bags.columns
        best = np.zeros((len(ends) - 1, matches.shape[1]))
        for row, start, stop in zip(best, ends, ends[1:], strict=False):
            matches[columns[start:stop]].max(axis=0, initial=0, out=row)
        return best


def _runs(firsts: Ints, seconds: Ints, pairs: Ints) -> Iterator[Ints]:
    """Some pairs at a time, whose sides have much the same numbers of terms."""
    sizes = np.maximum(firsts[pairs], seconds[pairs])
    order = sizes.argsort()
    pairs, sizes, stop = pairs[order], sizes[order].tolist(), len(pairs)
    while stop:
        start = max(0, stop - max(1, _TERMS_AT_ONCE // sizes[stop - 1]))
        yield pairs[start:stop]
        stop = start


def _cells(bags: SparseRows, rows: Ints) -> Ints:
    """Rows × the longest one's cells. A shorter one repeats its last, which changes no maximum."""
    starts, stops = bags.ends[rows, None], bags.ends[rows + 1, None]
    cells: Ints = np.minimum(starts + np.arange((stops - starts).max()), stops - 1)
    return cells
