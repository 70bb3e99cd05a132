"""Prunes and scales the sparse rows of a run of words, all at once."""

import numpy as np

from ssa_core.store.values import SparseRows

from ..corpus.arrays import Floats, Ints, run_starts
from ..corpus.keys import ROW

_WIDTHS = 8, 16, 32, 64, 128  # Rows up to these lengths are quicker to sort together.


def positive(words: Ints, columns: Ints, weights: Floats, run: range) -> SparseRows:
    """The rows of weights that are in order of word and column."""
    kept = np.flatnonzero(weights > 0)
    ends = kept.searchsorted(words.searchsorted(np.arange(run.start, run.stop + 1)))
    return SparseRows(ends, columns.take(kept).astype(np.uint32), weights.take(kept).astype("f4"))


def strongest(rows: SparseRows, sizes: Ints | int) -> SparseRows:
    """`Profile.strongest` of each row: each gets a threshold, and all are cut at once."""
    ends, columns, weights = rows
    lengths = np.diff(ends)
    sizes = np.minimum(sizes, lengths)
    # Positive floats are in the order of their bits. In a tie, the lower column wins.
    ranks = weights.view(np.int32).astype(np.int64) << 32
    ranks -= columns
    least = np.where(sizes > 0, 0, np.iinfo(np.int64).max)
    cut = np.flatnonzero((sizes < lengths) & (sizes > 0))
    for width in _WIDTHS:
        short, cut = cut[lengths[cut] <= width], cut[lengths[cut] > width]
        padded = ranks.take(ends[short, None] + np.arange(width), mode="clip")
        padded *= np.arange(width) < lengths[short, None]
        padded.sort()
        least[short] = padded[np.arange(len(short)), width - sizes[short]]
    spare = ranks.copy()
    for row, start, stop, size in np.array([cut, ends[cut], ends[cut + 1], sizes[cut]]).T.tolist():
        spare[start:stop].partition(-size)
        least[row] = spare[stop - size]
    kept = np.flatnonzero(ranks >= np.repeat(least, lengths))
    return SparseRows(np.append(0, sizes.cumsum()), columns.take(kept), weights.take(kept))


def unit(rows: SparseRows, length: float = 1) -> SparseRows:
    """Each row scaled to a length."""
    scales = length * rows.inverse_lengths()
    return rows._replace(weights=(rows.weights * rows.spread(scales)).astype(np.float32))


def added(a: SparseRows, b: SparseRows) -> SparseRows:
    """The sum of each row of one with the same row of the other."""
    numbers = ROW.pack(np.arange(len(a.ends) - 1))
    keys = np.concatenate([rows.spread(numbers) | rows.columns for rows in (a, b)])
    order = keys.argsort(kind="stable")
    keys, weights = keys.take(order), np.append(a.weights, b.weights).take(order)
    shared = np.flatnonzero(keys[1:] == keys[:-1])
    weights[shared] += weights[shared + 1]
    firsts = run_starts(keys)
    keys = keys.take(firsts)
    ends = np.append(keys.searchsorted(numbers), len(keys))
    return SparseRows(ends, keys.astype(np.uint32), weights.take(firsts))
