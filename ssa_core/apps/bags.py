"""Sparse rows of counts, and their weights."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


def counted(columns: NDArray[np.integer], ends: NDArray[np.integer], width: int) -> csr_array:
    """How often each row has each column, from the rows end to end."""
    cells = np.ones(len(columns), np.float32), columns.astype(np.int32), ends.astype(np.int32)
    counts = csr_array(cells, shape=(len(ends) - 1, width))
    counts.sum_duplicates()
    return counts


def tf_idf(counts: csr_array) -> csr_array:
    """By the rows' own idf, with rows of length 1."""
    holding = np.bincount(counts.indices, minlength=counts.shape[1])
    return weighted(counts, np.log((counts.shape[0] + 1) / (holding + 0.5)))


def weighted(counts: csr_array, idf: NDArray[np.floating]) -> csr_array:
    """(1 + ln count) · idf, with rows of length 1."""
    values = (1 + np.log(counts.data)) * idf.astype(np.float32)[counts.indices]
    return unit_sparse(csr_array((values, counts.indices, counts.indptr), shape=counts.shape))


def unit_sparse(rows: csr_array) -> csr_array:
    """Each row with length 1, unless it is empty."""
    lengths = np.sqrt(rows.power(2).sum(axis=1)).repeat(np.diff(rows.indptr))
    return csr_array((rows.data / lengths, rows.indices, rows.indptr), rows.shape)
