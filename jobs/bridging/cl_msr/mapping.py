"""The matrices of cl-msr (Kennedy & Hirst 2.1 and 2.2), a block of rows at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, eye_array, kron

from ssa_core.store.columns import fingerprints
from ssa_core.store.values import SparseRows

from ...corpus.arrays import Floats, Ints
from ...corpus.columns import Columns, Keyed
from .tagging import PART_OF_SPEECH, Cooccurrences

CELLS_AT_ONCE = 8_000_000
_PARTS = PART_OF_SPEECH + 1


@dataclass(frozen=True)
class Contexts(Keyed):
    """The contexts that are common enough, with their counts."""

    totals: Ints

    def parts_of_speech(self) -> Ints:
        """That of each context."""
        return (self.keys & PART_OF_SPEECH).astype(np.int32)


class NounRows(NamedTuple):
    """Rows of a term-context matrix, in the order of the nouns' fingerprints."""

    nouns: list[str]
    matrix: csr_array

    def sparse_rows(self) -> SparseRows:
        """The matrix as a model's table takes it."""
        return SparseRows(self.matrix.indptr, self.matrix.indices, self.matrix.data)


def weighted(counts: Cooccurrences, contexts: Contexts, total: int, min_count: int) -> NounRows:
    """The positive PMI of the nouns that are common enough."""
    rows, cells = counts.rows(), counts.cells.counts
    sums = np.bincount(rows, cells, len(counts.nouns))
    columns = contexts.numbers(counts.contexts)[counts.columns()]
    common = columns >= 0
    rows, columns, cells = rows[common], columns[common], cells[common]
    pmi = np.log2(cells / sums[rows] * (total / contexts.totals[columns])).astype(np.float32)
    matrix = csr_array(
        (pmi[pmi > 0], (rows[pmi > 0], columns[pmi > 0])), (len(sums), len(contexts.keys))
    )
    kept = np.flatnonzero(sums >= min_count)
    kept = kept[fingerprints(counts.nouns[kept].tolist()).argsort()]
    return NounRows(counts.nouns[kept].tolist(), matrix[kept])


@dataclass(frozen=True)
class Sparse(Columns):
    """A matrix that tasks share as a memory map."""

    sizes: Ints
    columns: Ints
    weights: Floats

    @classmethod
    def of(cls, rows: csr_array) -> Self:
        """SciPy's matrix, in the types that are stored."""
        return cls(
            np.diff(rows.indptr).astype("<i4"), rows.indices.astype("<i4"), rows.data.astype("<f4")
        )

    def matrix(self, width: int) -> csr_array:
        """As SciPy's matrix, with no copy of the weights."""
        ends = np.cumsum(np.append(0, self.sizes))
        return csr_array(
            (self.weights, self.columns, ends.astype(np.int32) if ends[-1] < 1 << 31 else ends),
            shape=(len(self.sizes), width),
        )


class HostSeeds(Sparse):
    """The rows of the host's nouns that the seed has, cut up by `by_part_of_speech`."""


class GuestSeeds(Sparse):
    """The same of the guest's nouns."""


class SeedPairs(Sparse):
    """A 1 for each translation: rows are the guest's nouns of the seed, and columns the host's."""


class ContextMapping(Sparse):
    """For each of the guest's contexts, its shares among the host's."""


def by_part_of_speech(rows: csr_array, parts: Ints) -> csr_array:
    """Each row becomes one for each part of speech, so that products join like contexts alone."""
    cells = rows.tocoo()
    places = cells.row * _PARTS + parts[cells.col], cells.col
    return csr_array((cells.data, places), (rows.shape[0] * _PARTS, rows.shape[1]))


class Associations:
    """Eq. 1 to 3: how much more weight of translations two contexts share than chance gives."""

    def __init__(self, guest: csr_array, pairs: csr_array, host: csr_array) -> None:
        self._guest, self._host = guest, host
        self._pairs = kron(pairs, eye_array(_PARTS, dtype=np.float32), format="csr")
        own, theirs = (m.sum(axis=1).reshape(-1, _PARTS).sum(axis=1) for m in (guest, host))
        self._guest_margins = (pairs @ theirs).repeat(_PARTS) @ guest
        self._host_margins = (own @ pairs).repeat(_PARTS) @ host
        self._total = float(own @ (pairs @ theirs))

    def mapping(self, contexts: range, min_pmi: float) -> ContextMapping:
        """A run of the guest's contexts, each shared out among the host's by PMI."""
        own = self._guest[:, contexts.start : contexts.stop].T.tocsr()
        observed = _times(own @ self._pairs, self._host)
        margins = self._guest_margins[contexts.start : contexts.stop]
        expected = margins.repeat(np.diff(observed.indptr)) * self._host_margins[observed.indices]
        pmi = np.log2(observed.data * self._total / expected)
        observed.data = np.where(pmi >= min_pmi, pmi, 0)
        observed.eliminate_zeros()
        observed.data /= observed.sum(axis=1).repeat(np.diff(observed.indptr))
        return ContextMapping.of(observed)


def mapped(rows: NounRows, mapping: csr_array, min_weight: float) -> Iterator[NounRows]:
    """The guest's nouns in the host's contexts."""
    for run in runs(len(rows.nouns), mapping.shape[1]):
        product = _times(rows.matrix[run.start : run.stop], mapping)
        product.data[product.data < min_weight] = 0
        product.eliminate_zeros()
        product.sort_indices()
        yield NounRows(rows.nouns[run.start : run.stop], product)


def runs(rows: int, width: int) -> list[range]:
    """Runs of rows that would fit in memory even if they were dense."""
    step = max(1, CELLS_AT_ONCE // max(1, width))
    return [range(start, min(rows, start + step)) for start in range(0, rows, step)]


def _times(small: csr_array, shared: csr_array) -> csr_array:
    """With any difference in types, SciPy would make a private copy of the memory map."""
    numbers = (array.astype(shared.indices.dtype) for array in (small.indices, small.indptr))
    return csr_array((small.data.astype(shared.dtype), *numbers), small.shape) @ shared
