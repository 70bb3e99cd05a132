"""Cuts runs of names and of concepts' rows into a model's records, and joins or unites them."""

from collections.abc import Iterable, Iterator, Sequence
from operator import getitem

import numpy as np

from ssa_core.store.names import MOST_SENSES, NO_NAMES, NameRows, Route, key_of
from ssa_core.store.rows import joined

from .arrays import Ints

LEAST_KEYPHRASENESS = 1e-7  # that 16 bits can hold


def name_records(runs: Iterable[NameRows], keys: int) -> Iterator[tuple[int, NameRows]]:
    """Each of so many keys with its value, from runs in the order of their hashes."""
    key, waiting = 0, NO_NAMES
    for run in runs:
        waiting = joined([waiting, run])
        while len(waiting.keys) and key < key_of(int(waiting.keys[-1]), keys):
            size = int(key_of(waiting.keys, keys).searchsorted(np.uint64(key + 1)))
            senses = int(waiting.senses()[:size].sum())
            cuts = [size] * 3 + [senses] * 4
            yield key, NameRows._make(map(getitem, waiting, map(slice, cuts)))
            waiting = NameRows._make(map(getitem, waiting, (slice(cut, None) for cut in cuts)))
            key += 1
    yield key, waiting
    yield from ((later, NO_NAMES) for later in range(key + 1, keys))


def renumbered(rows: NameRows, numbers: Ints) -> NameRows:
    """With another model's number for each concept. A sense whose number is -1 weighs 0."""
    concepts, owners = numbers[rows.concepts], np.arange(len(rows.keys)).repeat(rows.senses())
    weights = rows.weights.astype(np.float64) * (concepts >= 0)
    kept, whole = (np.bincount(owners, some, len(rows.keys)) for some in (weights, rows.weights))
    keyphraseness = (rows.keyphraseness * kept / whole.clip(min=1e-9)).clip(min=LEAST_KEYPHRASENESS)
    return rows._replace(
        keyphraseness=keyphraseness, concepts=concepts.clip(min=0), weights=weights
    )


def united(runs: Sequence[NameRows]) -> NameRows:
    """Each name once, with all its senses that weigh something. They keep their order of weight."""
    rows = joined(runs)
    keys, names = np.unique(rows.keys, return_inverse=True)
    senses = np.flatnonzero(rows.weights > 0)
    owners = names.repeat(rows.senses())
    _, distinct = np.unique((owners << 32 | rows.concepts)[senses], return_index=True)
    senses = senses[np.sort(distinct)]
    # A title is never cut, since [[Title]] is found through it.
    inexact = (rows.routes[senses] & (Route.TITLE | Route.REDIRECT)) == 0
    senses = senses[np.lexsort((-rows.weights[senses], inexact, owners[senses]))]
    places = np.arange(len(senses)) - owners[senses].searchsorted(owners[senses])
    senses = np.sort(senses[places < MOST_SENSES])
    senses = senses[np.lexsort((-rows.weights[senses], owners[senses]))]

    sizes = np.bincount(owners[senses], minlength=len(keys))
    begins, keyphraseness = np.bincount(names, rows.begins(), len(keys)) > 0, np.zeros(len(keys))
    np.maximum.at(keyphraseness, names, rows.keyphraseness)
    kept = (sizes > 0) | begins
    own = keys[kept], keyphraseness[kept], NameRows.sizes_of(sizes, begins)[kept]
    return NameRows._make([*own, *(column[senses] for column in rows[3:])])
