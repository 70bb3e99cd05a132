"""Sparse rows of counts, and their weights."""

import numpy as np
from scipy.sparse import csr_array


def tf_idf(counts: csr_array) -> csr_array:
    """(1 + ln count) · idf, by the rows' own idf, with rows of length 1."""
    holding = np.bincount(counts.indices, minlength=counts.shape[1])
    idf = np.log((counts.shape[0] + 1) / (holding + 0.5))
    values = (1 + np.log(counts.data)) * idf.astype(np.float32)[counts.indices]
    return unit_sparse(csr_array((values, counts.indices, counts.indptr), shape=counts.shape))


def unit_sparse(rows: csr_array) -> csr_array:
    """Each row with length 1, unless it is empty."""
    lengths = np.sqrt(rows.power(2).sum(axis=1)).repeat(np.diff(rows.indptr))
    return csr_array((rows.data / lengths, rows.indices, rows.indptr), rows.shape)
