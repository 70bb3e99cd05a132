"""Cuts runs of names and of concepts' rows into a model's records, and joins such runs."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from ssa_core.store.arrays import ends_of
from ssa_core.store.concept_rows import ROW_TYPES, ROWS_PER_KEY, ConceptRows
from ssa_core.store.names import NAME_TYPES, NAMES_PER_KEY, NameRows, key_of

Rows = TypeVar("Rows", NameRows, ConceptRows)

NO_NAMES = NameRows._make(np.empty(0, kind) for kind in NAME_TYPES)
NO_ROWS = ConceptRows._make(np.empty(0, kind) for kind in ROW_TYPES)


def joined(runs: Sequence[Rows]) -> Rows:
    """The runs end to end."""
    return runs[0]._make(map(np.concatenate, zip(*runs, strict=True)))


def name_records(runs: Iterable[NameRows], names: int) -> Iterator[tuple[int, NameRows]]:
    """Each key with its value, from runs in the order of their hashes, of about so many names."""
    keys, key, waiting = names // NAMES_PER_KEY + 1, 0, NO_NAMES
    for run in runs:
        waiting = joined([waiting, run])
        while len(waiting.keys) and key < key_of(int(waiting.keys[-1]), keys):
            size = int(key_of(waiting.keys, keys).searchsorted(np.uint64(key + 1)))
            senses = int(waiting.senses()[:size].sum())
            cuts = [size] * 3 + [senses] * 4
            yield key, NameRows._make(a[:n] for a, n in zip(waiting, cuts, strict=True))
            key, waiting = (
                key + 1,
                NameRows._make(a[n:] for a, n in zip(waiting, cuts, strict=True)),
            )
    yield key, waiting
    yield from ((later, NO_NAMES) for later in range(key + 1, keys))


def blank_rows(size: int) -> ConceptRows:
    """Of concepts that no article mentions."""
    sizes = np.zeros(size, np.uint8)
    return NO_ROWS._replace(mentions=np.zeros(size), word_sizes=sizes, neighbor_sizes=sizes)


def row_records(rows: ConceptRows) -> Iterator[ConceptRows]:
    """The values of a run that starts where a record does."""
    word_ends, neighbor_ends = ends_of(rows.word_sizes), ends_of(rows.neighbor_sizes)
    for start in range(0, len(rows.mentions), ROWS_PER_KEY):
        stop = min(start + ROWS_PER_KEY, len(rows.mentions))
        words, neighbors = (slice(ends[start], ends[stop]) for ends in (word_ends, neighbor_ends))
        cuts = [slice(start, stop)] * 3 + [words] * 2 + [neighbors] * 2
        yield ConceptRows._make(array[cut] for array, cut in zip(rows, cuts, strict=True))
