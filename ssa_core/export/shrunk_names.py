"""What a shrunk model keeps of the names and of the concepts' rows.

`numbers` has the new number of each concept, or -1.
"""

from array import array
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.arrays import ends_of, ranges
from ssa_core.store.concept_rows import ROWS_PER_KEY, ConceptRows
from ssa_core.store.names import NAMES_PER_KEY, NameRows, Route, key_of
from ssa_core.store.reader import Store
from ssa_core.store.tables import CONCEPT_ROWS, GUEST_NAMES, NAMES, Record
from ssa_core.text.phrases import grown_hash, word_hashes

Numbers = NDArray[np.integer]

LINKS_PER_MENTION = 0.02  # A sense must have this share of the mentions that a concept must have.
_WEIGHT_STEP = 16
_ROW_POWER, _MOST_MENTIONS = 0.3, 1000  # A row grows as this power of its mentions, up to so many.
_NEIGHBORS_PER_WORD = 0.3


def kept_names(
    store: Store, code: str, numbers: Numbers, least_mentions: float, spellings: Iterable[str]
) -> list[NameRows]:
    """The values of a language's table of names.

    Only hashes are stored, so it is not known which names a beginning leads to. Those stay that
    begin one of the `spellings`: the titles and words that are kept.
    """
    language, prefix = store.languages[code], store.prefix(code)
    hashes_of = cache(lambda run: [h for word in language.split(run) for h in word_hashes(word)])
    begun = array("Q")
    for text in chain(spellings, language.stop_words):
        phrase = 0
        for word in chain.from_iterable(map(hashes_of, text.removeprefix(prefix).split())):
            begun.append(phrase := grown_hash([word], phrase))
    beginnings = np.sort(np.asarray(begun))
    table, least = GUEST_NAMES if prefix else NAMES, LINKS_PER_MENTION * least_mentions
    old = (store.required(table, key) for key in range(len(store.tables[table.name])))
    runs = [_kept(rows, numbers, least, beginnings) for rows in old]
    rows = NameRows._make(map(np.concatenate, zip(*runs, strict=True)))
    keys, ends = len(rows.keys) // NAMES_PER_KEY + 1, ends_of(rows.senses())
    edges = key_of(rows.keys, keys).searchsorted(np.arange(keys + 1, dtype=np.uint64)).tolist()
    return [
        NameRows._make(
            [*(own[a:b] for own in rows[:3]), *(own[ends[a] : ends[b]] for own in rows[3:])]
        )
        for a, b in pairwise(edges)
    ]


def kept_rows(store: Store, numbers: Numbers, contexts: int, size: int) -> Iterator[Record]:
    """Each with its heaviest words, of the first `contexts`, and its heaviest neighbours.

    A concept with one mention keeps `size` words. Short rows for all concepts keep far more of the
    scores of names than long rows for the commonest.
    """
    runs = []
    for key in range(len(store.tables[CONCEPT_ROWS.name])):
        rows = store.required(CONCEPT_ROWS, key)
        own = np.flatnonzero(numbers[key * ROWS_PER_KEY : (key + 1) * ROWS_PER_KEY] >= 0)
        ranks = np.where(rows.words < contexts, rows.words.astype(np.int32), -1)
        most = size * rows.mentions[own].astype(np.float32).clip(1, _MOST_MENTIONS) ** _ROW_POWER
        word_sizes, *words = _heaviest_cells(own, rows.word_sizes, ranks, rows.word_weights, most)
        neighbor_sizes, *neighbors = _heaviest_cells(
            own,
            rows.neighbor_sizes,
            numbers[rows.neighbors],
            rows.neighbor_weights,
            most * _NEIGHBORS_PER_WORD,
        )
        runs.append([rows.mentions[own], word_sizes, neighbor_sizes, *words, *neighbors])
    if runs:
        whole = ConceptRows._make(map(np.concatenate, zip(*runs, strict=True)))
        for key, rows in enumerate(whole.records()):
            yield from CONCEPT_ROWS.records([key], [rows])


def rounded_up(weights: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """To fewer distinct values, which compress better."""
    return weights | np.uint8(_WEIGHT_STEP - 1)


def _kept(rows: NameRows, numbers: Numbers, least: float, beginnings: Numbers) -> NameRows:
    count, concepts = len(rows.keys), numbers[rows.concepts]
    owners = np.arange(count).repeat(rows.senses())
    senses = (concepts >= 0) & ((rows.weights >= least) | (rows.routes & Route.TITLE > 0))
    sizes = np.bincount(owners[senses], minlength=count)
    # A name that has lost its chief senses must not be linked as often to the rest.
    left, whole = (np.bincount(owners, rows.weights * own, count) for own in (senses, 1))
    keyphraseness = (rows.keyphraseness * left / whole.clip(min=1e-9)).clip(min=1e-7)
    needed = beginnings.take(beginnings.searchsorted(rows.keys), mode="clip") == rows.keys
    kept = (sizes > 0) | (rows.begins() & needed)
    names = rows.keys, keyphraseness * (sizes > 0), NameRows.sizes_of(sizes, rows.begins())
    return NameRows._make(
        [*(own[kept] for own in names), *(own[senses] for own in (concepts, *rows[4:]))]
    )


def _heaviest_cells(
    rows: Numbers,
    sizes: Numbers,
    columns: Numbers,
    weights: NDArray[np.uint8],
    most: NDArray[np.floating],
) -> tuple[Numbers, Numbers, Numbers]:
    """Of some rows that lie end to end: the sizes, columns and weights of their heaviest cells."""
    lengths = sizes[rows].astype(np.int64)
    cells, owners = ranges(ends_of(sizes)[rows], lengths), np.arange(len(rows)).repeat(lengths)
    cells, owners = (own[columns[cells] >= 0] for own in (cells, owners))
    order = np.argsort(owners << 8 | ~weights[cells], kind="stable")
    kept = np.sort(order[np.arange(len(order)) - owners.searchsorted(owners) < most[owners]])
    cells = cells[kept]
    return (
        np.bincount(owners[kept], minlength=len(rows)),
        columns[cells],
        rounded_up(weights[cells]),
    )
