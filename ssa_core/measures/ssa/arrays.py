"""The terms of many texts, side by side in arrays.

A pair's score must not depend on the others of its batch, down to the last bit. So the products of
axes are of whole numbers, and sums over terms run in order, where zeros at the end change nothing.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.ssa.terms import Term

Floats = NDArray[np.floating]

_CELLS_AT_ONCE, _TERMS_AT_ONCE = 1 << 15, 512  # So many stay in the cache.


class TermArrays(NamedTuple):
    """`records` is texts × terms, with the fields of `Term.record`, and filled up with zeros."""

    terms: Sequence[Sequence[Term]]
    records: NDArray[Any]

    @classmethod
    def of(cls, terms: Sequence[Sequence[Term]], kind: np.dtype[Any]) -> "TermArrays":
        """`kind` is the type of a record."""
        width, pieces = max(1, *map(len, terms)), []
        for own in terms:
            pieces += [term.record for term in own]
            pieces.append(bytes(kind.itemsize * (width - len(own))))
        return cls(terms, np.frombuffer(b"".join(pieces), kind).reshape(len(terms), width))

    def sides(self) -> list["TermArrays"]:
        """Of the texts of some pairs, end to end: the first of each pair, and the second."""
        halves = ((self.terms[side::2], self.records[side::2]) for side in (0, 1))
        return [TermArrays(own, rows[:, : max(1, *map(len, own))]) for own, rows in halves]

    def summed_topics(self, weights: Floats | float) -> Floats:
        """Texts × axes."""
        scales = (weights * self.records["topic_scale"]).astype(np.float32)
        sums: Floats = np.einsum("tw,twa->ta", scales, self.records["topic"])
        return sums


def cosines(a: NDArray[Any], b: NDArray[Any], axes: str) -> Floats:
    """Of two arrays of records: texts × the first's terms × the second's, by "topic" or "usage"."""
    scales = across(np.multiply, a[f"{axes}_scale"], b[f"{axes}_scale"])
    scales *= a[axes] @ b[axes].mT
    return scales


def across(operation: np.ufunc, first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
    """Of two arrays of texts × terms: texts × the first's terms × the second's."""
    results: NDArray[Any] = operation(first[:, :, None], second[:, None, :])
    return results


def summed(values: Floats) -> Floats:
    """Over each text's terms."""
    return values.cumsum(axis=1)[:, -1]


def batches(sizes: Sequence[int]) -> Iterator[list[int]]:
    """The places of some texts or pairs, in runs of much the same size."""
    run: list[int] = []
    for place in sorted(range(len(sizes)), key=sizes.__getitem__):
        terms = (len(run) + 1) * sizes[place]
        if run and (terms > _TERMS_AT_ONCE or terms * sizes[place] > _CELLS_AT_ONCE):
            yield run
            run = []
        run.append(place)
    yield from [run] if run else ()
