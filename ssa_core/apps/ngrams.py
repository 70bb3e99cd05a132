"""Counts of runs of letters. They need no model, and serve any spelling in any language."""

from collections.abc import Sequence

import numpy as np

from ssa_core.analysis.tokens import Hashes, Ints
from ssa_core.store.arrays import ends_of, ranges
from ssa_core.text.phrases import MULTIPLIER


def letter_runs(texts: Sequence[str], size: int) -> tuple[Ints, Hashes]:
    """Each run's text and hash. A run lies in one word, with the spaces at its ends."""
    padded = [f" {text} " for text in texts]
    codes = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), "<u4")
    lengths = np.array([*map(len, padded)], np.int64)
    counts = (lengths - size + 1).clip(min=0)
    starts, owners = ranges(ends_of(lengths)[:-1], counts), np.arange(len(texts)).repeat(counts)
    hashes, is_inside = np.zeros(len(starts), np.uint64), np.ones(len(starts), bool)
    for offset in range(size):
        letters = codes[starts + offset]
        hashes = (hashes + letters) * np.uint64(MULTIPLIER)
        is_inside &= (letters != ord(" ")) | (offset in (0, size - 1))
    return owners[is_inside], hashes[is_inside]
