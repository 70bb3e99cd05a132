"""Finds the runs of words that are phrases of some table: names, anchors or titles.

A phrase is known by its `phrase_hash`, which grows word by word. All runs of one length are looked
up together, and a run grows only while some phrase begins with it.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.names import MAX_NAME_WORDS
from ssa_core.text.phrases import MULTIPLIER

Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]
Ints = NDArray[np.integer]

_MULTIPLIER = np.uint64(MULTIPLIER)


class Runs(NamedTuple):
    """The runs of one length that were looked up."""

    length: int
    starts: Ints
    hashes: Hashes
    values: NDArray[Any]  # what `find` gave for each


def runs_of(
    spellings: Hashes,
    tokens: Ints,
    find: Callable[[Hashes], tuple[NDArray[Any], Flags]],
    joinable: Flags | None = None,
) -> Iterator[Runs]:
    """Those of 1, 2, ... words, in a text whose word n has the hash `spellings[tokens[n]]`.

    `find` gives a value for each hash, and whether a longer phrase may begin so.
    `joinable` says whether a run may go on to each word from the one before.
    """
    words = spellings.take(tokens)
    starts, hashes = np.arange(len(words)), words
    values, begins = (column.take(tokens) for column in find(spellings))
    for length in range(1, MAX_NAME_WORDS + 1):
        yield Runs(length, starts, hashes, values)
        (growing,) = begins[: starts.searchsorted(len(words) - length)].nonzero()
        if joinable is not None:
            growing = growing[joinable[length:].take(starts.take(growing))]
        if not len(growing):
            return
        starts = starts.take(growing)
        hashes = hashes.take(growing) * _MULTIPLIER + words[length:].take(starts)
        values, begins = find(hashes)
