"""What a shrunk model keeps of the names and of the concepts' rows.

`numbers` has the new number of each concept, or -1.
"""

from array import array
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.arrays import ends_of
from ssa_core.store.concept_rows import ConceptRows
from ssa_core.store.names import NAMES_PER_KEY, NameRows, Route, key_of
from ssa_core.store.reader import Store
from ssa_core.store.tables import GUEST_NAMES, NAMES
from ssa_core.store.values import SparseRows
from ssa_core.text.phrases import grown_hash, word_hashes

Numbers = NDArray[np.integer]

LINKS_PER_MENTION = 0.02  # A sense must have this share of the mentions that a concept must have.
_WEIGHT_STEP = 16
_ROW_POWER, _MOST_MENTIONS = 0.3, 1000  # A row grows as this power of its mentions, up to so many.
_NEIGHBORS_PER_WORD = 0.3
_ROWS_AT_ONCE = 1 << 16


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


def kept_rows(
    store: Store, concepts: Numbers, numbers: Numbers, contexts: int, size: int
) -> Iterator[ConceptRows]:
    """Each with its heaviest words, of the first `contexts`, and its heaviest neighbours.

    A concept with one mention keeps `size` words. Short rows for all concepts keep far more of the
    scores of names than long rows for the commonest.
    """
    for start in range(0, len(concepts), _ROWS_AT_ONCE):
        mentions, words, neighbors = store.concepts.rows.take(concepts[start:][:_ROWS_AT_ONCE])
        most = size * mentions.astype(np.float32).clip(1, _MOST_MENTIONS) ** _ROW_POWER
        neighbors = neighbors._replace(columns=numbers[neighbors.columns])
        neighbors = neighbors.where(neighbors.columns >= 0)
        yield ConceptRows(
            mentions,
            rounded_up(heaviest(words.where(words.columns < contexts), most)),
            rounded_up(heaviest(neighbors, most * _NEIGHBORS_PER_WORD)),
        )


def rounded_up(rows: SparseRows) -> SparseRows:
    """With fewer distinct weights, which compress better."""
    return rows._replace(weights=rows.weights | np.uint8(_WEIGHT_STEP - 1))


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


def heaviest(rows: SparseRows, most: NDArray[np.number]) -> SparseRows:
    """Each row's heaviest cells, in the order that they had."""
    owners = rows.owners()
    order = np.argsort(owners << 8 | ~rows.weights, kind="stable")
    kept = np.zeros(len(order), bool)
    kept[order] = np.arange(len(order)) - rows.ends[owners] < rows.spread(most)
    return rows.where(kept)
