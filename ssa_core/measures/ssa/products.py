"""The products of two batches of texts: of each with its partner, or of each with each.

Each method takes something of the first batch and of the second.
"""

from typing import Any

import numpy as np

from ssa_core.measures.ssa.pairings import Matcher
from ssa_core.measures.ssa.sums import Dense
from ssa_core.measures.ssa.terms import KEY_BITS
from ssa_core.store.columns import places_in
from ssa_core.store.rows import heads
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import Floats


class Paired:
    """Two batches of n texts give n results."""

    def aligned(self, first: Any, second: Any) -> tuple[Any, Any]:
        """Arrays with a number for each text, so shaped that they broadcast to the result."""
        return first, second

    def dense(self, first: Dense, second: Dense) -> Floats:
        """Dot products, row by row."""
        products: Floats = np.vecdot(first.levels, second.levels) * (first.scales * second.scales)
        return products

    def sparse(self, first: SparseRows, second: SparseRows) -> Floats:
        """Dot products of rows whose columns rise. One search finds the shared columns of all."""
        shared = shared_cells(first, second)
        return np.bincount(shared.owners(), shared.weights, len(first.ends) - 1).astype(np.float64)

    def pairings(
        self, matcher: Matcher, first: SparseRows, second: SparseRows, shares: Floats
    ) -> Floats:
        """Of bags. A pair in whose score they have no share may get any number."""
        return matcher.paired(first, second, np.flatnonzero(shares))


class Crossed:
    """Batches of m and n texts give m × n results."""

    def aligned(self, first: Any, second: Any) -> tuple[Any, Any]:
        """A column and a row."""
        return first[:, None], second[None, :]

    def dense(self, first: Dense, second: Dense) -> Floats:
        """A product of matrices."""
        return (first.levels @ second.levels.T) * np.outer(first.scales, second.scales)

    def sparse(self, first: SparseRows, second: SparseRows) -> Floats:
        """Over the columns that the first batch has."""
        from scipy.sparse import csr_array  # Slow to import.

        columns, places = np.unique(first.columns, return_inverse=True)
        second = second._replace(columns=places_in(columns, second.columns))
        left, right = (
            csr_array(
                (rows.weights, rows.columns, rows.ends), (len(rows.ends) - 1, len(columns) + 1)
            )
            for rows in (first._replace(columns=places), second.where(second.columns >= 0))
        )
        products: Floats = (left @ right.T).toarray()
        return products

    def pairings(
        self, matcher: Matcher, first: SparseRows, second: SparseRows, shares: Floats
    ) -> Floats:
        """Of those texts for which they count in some pair."""
        rows, columns = np.flatnonzero(shares.any(axis=1)), np.flatnonzero(shares.any(axis=0))
        pairings = np.zeros(shares.shape)
        if len(rows):
            pairings[np.ix_(rows, columns)] = matcher.crossed(
                heads(first, rows), heads(second, columns)
            )
        return pairings


Products = Paired | Crossed


def shared_cells(first: SparseRows, second: SparseRows) -> SparseRows:
    """The cells that both have, with the products of their weights."""
    if len(first.columns) > len(second.columns):
        first, second = second, first
    wanted, keys = (rows.owners() << KEY_BITS | rows.columns for rows in (first, second))
    places = places_in(keys, wanted)
    shared = first.where(places >= 0)
    return shared._replace(weights=shared.weights * second.weights[places[places >= 0]])
