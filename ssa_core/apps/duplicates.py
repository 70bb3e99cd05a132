"""Finds near-duplicates in a collection, or between two, without comparing all pairs.

A record's rarest words and letter triples find its candidates. Their distance is then set against
that of each one's nearest others, since in a series of like products every record is near another.
Long records that share nearly all their words are duplicates however many there are.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, product
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array, hstack, vstack
from scipy.sparse.csgraph import connected_components

from ssa_core.apps.bags import tf_idf, unit_sparse
from ssa_core.apps.ngrams import letter_runs
from ssa_core.linking.linker import checked_threshold
from ssa_core.model import Model, checked_top
from ssa_core.store.arrays import ends_of
from ssa_core.store.columns import fingerprints
from ssa_core.store.rows import batched
from ssa_core.text.containers import texts_in
from ssa_core.text.phrases import MULTIPLIER
from ssa_core.text.words import without_accents

NEAREST, CANDIDATES = 6, 12  # of each record
FAR = 0.9  # the distance of a neighbour that was not found
NEAR_COPY = 0.7  # From this overlap on, a pair scores whatever its neighbours are.
ENOUGH = 40  # shared triples of letters. With fewer, an overlap counts less.
NOT_THE_SAME = 0.95  # the highest score of two records that differ, if only in their words' order
BANDS, BAND_SIZE = 8, 3  # of MinHash
DEFAULT_THRESHOLD = 0.3
MOST_COPIES = 100

_LEAST_WORK, _WORK = 500, 60_000_000  # postings read for each record at least, and for all
_LETTERS_READ, _HASH_BITS = 1000, 21
_CELLS_AT_ONCE = 4_000_000
_INSIDE_CODE = re.compile(r"(?<=\w)(?!(?<=\d).\d)[-./'’](?=\w)")  # but not that of 1.5 or 1/2
_PUNCTUATION = re.compile(r"[;!?|()\"'‘’“”«»„]|[.,:](?!\d)")
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\w+(?:[./]\w+)*")

Ints = NDArray[np.integer]
Progress = Callable[[Iterable[int], str], Iterable[int]]  # takes the steps, and what they are


class Duplicate(NamedTuple):
    """Two records' places, and from 0 to 1 how clearly they are the same."""

    i: int
    j: int
    score: float


def duplicates(
    model: Model | None,
    texts: Iterable[str],
    top: int | None = None,
    *,
    others: Iterable[str] | None = None,
    threshold: float | None = None,
    progress: Progress = lambda steps, unit: steps,
) -> list[Duplicate]:
    """The `top` best pairs, best first; or without `top`, all from `DEFAULT_THRESHOLD` up.

    With `others`, `j` is a place among those. The same words in the same order score 1.
    No model is used, so pass None.
    """
    threshold = (DEFAULT_THRESHOLD if top is None else 0) if threshold is None else threshold
    checked_threshold(threshold)
    checked_top(top)
    sides = [
        [*texts_in(texts, "texts")],
        *([] if others is None else [[*texts_in(others, "others")]]),
    ]
    # Each distinct record is compared once. It has its places in each side.
    places: dict[tuple[int, str], list[int]] = {}
    for side, own in enumerate(sides):
        for place, text in enumerate(own):
            if key := _plain(text):
                places.setdefault((side, key), []).append(place)
    copies, keys = [*places.values()], [*places]
    split = sum(side == 0 for side, _ in keys) if others is not None else None
    wanted = CANDIDATES + 2 * (top or 0) // max(1, len(keys))
    firsts, seconds, scores = _scored([key for _, key in keys], split, wanted, progress)

    def pairs() -> Iterator[Duplicate]:
        for own in copies if others is None else ():
            yield from (Duplicate(i, j, 1.0) for i, j in _paired(own, own) if i < j)
        order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= threshold)]
        for a, b, score in zip(
            *(c[order].tolist() for c in (firsts, seconds, scores)), strict=True
        ):
            for pair in _paired(copies[a], copies[b]):
                i, j = pair if others is not None else sorted(pair)
                yield Duplicate(i, j, score)

    return [*islice(pairs(), top)]


def groups(pairs: Iterable[Duplicate]) -> list[list[int]]:
    """The records of one collection that pairs join, directly or through others; largest first."""
    edges = np.array([pair[:2] for pair in pairs], int).reshape(-1, 2)
    records, ends = np.unique(edges, return_inverse=True)
    graph = coo_array((np.ones(len(edges)), ends.reshape(-1, 2).T), (len(records),) * 2)
    found: dict[int, list[int]] = {}
    for record, group in zip(
        records.tolist(), connected_components(graph)[1].tolist(), strict=True
    ):
        found.setdefault(group, []).append(record)
    return sorted(found.values(), key=len, reverse=True)


def _paired(firsts: list[int], seconds: list[int]) -> Iterable[tuple[int, int]]:
    """Of two records' copies. Very many are each paired with the other's first alone."""
    if len(firsts) * len(seconds) <= MOST_COPIES**2:
        return product(firsts, seconds)
    return [*product(firsts[:1], seconds), *product(firsts[1:], seconds[:1])]


def _plain(text: str) -> str:
    """In lower case, with no accents, single spaces, and "KX-TG6700" as one word."""
    if not isinstance(text, str):
        raise TypeError(f"a text must be a str, not {type(text).__name__}")
    folded = _INSIDE_CODE.sub("", without_accents(unicodedata.normalize("NFKC", text).casefold()))
    return " ".join(_PUNCTUATION.sub(" ", folded).split())


def _scored(
    texts: Sequence[str], split: int | None, wanted: int, progress: Progress
) -> tuple[Ints, Ints, NDArray[np.floating]]:
    """The candidate pairs. With `split`, only those of a record before it and one from it on."""
    size, (words, triples) = len(texts), _counts(texts)
    rows = unit_sparse(csr_array(hstack([tf_idf(words), tf_idf(triples)], "csr", np.float32)))
    pairs = np.union1d(_candidates(rows, split, wanted, progress), _alike(words, split))
    firsts, seconds = pairs >> 32, pairs & 0xFFFFFFFF
    cosines, *shared = products = np.zeros((3, len(pairs)))
    step, kinds = 1 + _CELLS_AT_ONCE * size // (rows.nnz + 1), (rows, words.sign(), triples.sign())
    for start in progress(range(0, len(pairs), step), "batches of pairs"):
        some = slice(start, start + step)
        products[:, some] = [(own[firsts[some]] * own[seconds[some]]).sum(axis=1) for own in kinds]

    distances = (1 - cosines).clip(min=0).round(6)
    owners, both = np.append(firsts, seconds), np.tile(distances, 2).clip(max=FAR)
    nearest = _best_of_each(owners, -both, NEAREST)
    usual = FAR + np.bincount(owners[nearest], both[nearest] - FAR, size) / NEAREST
    around = (usual[firsts] + usual[seconds]) / 2 + 0.025

    # The geometric mean of two Dice coefficients. Unlike idf, these ignore the other records.
    totals = [np.diff(own.indptr)[firsts] + np.diff(own.indptr)[seconds] for own in kinds[1:]]
    overlaps = 2 * np.sqrt(shared[0] / totals[0].clip(min=1) * shared[1] / totals[1])
    overlaps *= np.sqrt(np.minimum(1, shared[1] / ENOUGH))
    as_copies = (overlaps - NEAR_COPY) / (1 - NEAR_COPY)
    is_same = [texts[i] == texts[j] for i, j in zip(firsts.tolist(), seconds.tolist(), strict=True)]
    scores = np.maximum(1 - distances / around, as_copies).clip(min=0)
    return firsts, seconds, np.where(is_same, 1, NOT_THE_SAME * scores)


def _counts(texts: Sequence[str]) -> tuple[csr_array, csr_array]:
    """Texts × hashed words, and texts × hashed triples of letters."""
    words, triples = [], []
    for some in [[], *batched(texts, 10_000)]:
        found = [*map(_WORD.findall, some)]
        hashes = fingerprints([*chain.from_iterable(found)])
        words.append(_hashed(hashes, ends_of(np.array([*map(len, found)], int))))
        owners, hashes = letter_runs([text[:_LETTERS_READ] for text in some], 3)
        triples.append(_hashed(hashes, owners.searchsorted(np.arange(len(some) + 1))))
    return csr_array(vstack(words)), csr_array(vstack(triples))


def _hashed(hashes: NDArray[np.uint64], ends: Ints) -> csr_array:
    """How often each row has each hash, from the rows end to end."""
    columns = (hashes >> 64 - _HASH_BITS).astype(np.int32)
    cells = np.ones(len(columns), np.float32), columns, ends.astype(np.int32)
    counts = csr_array(cells, shape=(len(ends) - 1, 1 << _HASH_BITS))
    counts.sum_duplicates()
    return counts


def _alike(words: csr_array, split: int | None) -> Ints:
    """Candidates by MinHash, which finds the copies of a form letter: their rare words differ.

    Each record is paired with the first and the last that have the same band.
    """
    (filled,), found = np.diff(words.indptr).nonzero(), [np.empty(0, int)]
    hashes = words.indices.astype(np.uint64)
    for _ in range(BANDS * bool(len(filled))):
        band = np.zeros(len(filled), np.uint64)
        for _ in range(BAND_SIZE):
            hashes = (hashes ^ hashes >> 29) * np.uint64(MULTIPLIER)
            band += np.minimum.reduceat(hashes, words.indptr[filled])
        order = band.argsort(kind="stable")
        records, band = filled[order], band[order]
        firsts = records[band.searchsorted(band)]
        lasts = records[band.searchsorted(band, "right") - 1]
        for i, j in (firsts, records), (records, lasts):
            found.append((i << 32 | j)[i < j if split is None else (i < split) & (split <= j)])
    return np.concatenate(found)


def _candidates(rows: csr_array, split: int | None, wanted: int, progress: Progress) -> Ints:
    """Each record looks up its rarest features, as many as its share of the work allows."""
    size, holding = rows.shape[0], np.bincount(rows.indices, minlength=rows.shape[1])
    postings = rows.T.tocsr()
    work = max(_LEAST_WORK, _WORK // (size + 1))
    found = [np.empty(0, int)]
    step = max(1, _CELLS_AT_ONCE // min(work, size + 1))
    for start in progress(range(0, size, step), "batches of records"):
        some = rows[start : start + step]
        owners = np.arange(some.shape[0]).repeat(np.diff(some.indptr))
        costs = holding[some.indices] - 1
        order = np.argsort(owners << 32 | costs)
        before = np.append(0, costs[order].cumsum())
        spent = before[:-1] - before[some.indptr[owners]]
        some.data[order[(spent + costs[order] > work) & (spent > 0)]] = 0
        some.eliminate_zeros()
        i, j, values = (met := (some @ postings).tocoo()).row + start, met.col, met.data
        allowed = i != j if split is None else (i < split) != (j < split)
        peaks = np.zeros(size, np.float32)
        np.maximum.at(peaks, i, values * allowed)
        kept = np.flatnonzero(allowed & (values >= 0.3 * peaks[i]))
        kept = kept[_best_of_each(i[kept], values[kept], wanted)]
        found.append(np.minimum(i, j)[kept].astype(int) << 32 | np.maximum(i, j)[kept])
    return np.concatenate(found)


def _best_of_each(owners: Ints, values: NDArray[np.floating], count: int) -> Ints:
    """The places of each owner's highest values, which lie from -1 to 1."""
    order = np.argsort(owners.astype(np.int64) << 32 | ((2 - values) * (1 << 30)).astype(np.int64))
    ranks = np.arange(len(order)) - owners[order].searchsorted(owners[order])
    best: Ints = order[ranks < count]
    return best
