"""Finds near-duplicates in a collection, or between two, without comparing all pairs.

A record's rarest words and letter triples find its candidates. Their distance is then set against
that of each one's nearest others, since in a series of like products every record is near another.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array, hstack
from scipy.sparse.csgraph import connected_components

from ssa_core.apps.bags import Bags, counted, tf_idf
from ssa_core.errors import UsageError
from ssa_core.model import Model, checked_top
from ssa_core.store.word_vectors import unit_rows
from ssa_core.text.containers import texts_in

WORDS_WEIGHT, LETTERS_WEIGHT, TOPIC_WEIGHT = 0.45, 0.5, 0.05
NEAREST, CANDIDATES = 6, 12  # of each record
FAR = 0.9  # the distance of a neighbour that was not found
DEFAULT_THRESHOLD = 0.3
MOST_COPIES = 100

_LEAST_WORK, _WORK = 500, 60_000_000  # postings read for each record at least, and for all
_LETTERS_READ, _TRIPLES = 1000, 1 << 21
_CELLS_AT_ONCE = 4_000_000
_INSIDE_CODE = re.compile(r"(?<=\w)(?!(?<=\d).\d)[-./](?=\w)")  # but not that of 1.5 or 1/2

Ints = NDArray[np.integer]
Progress = Callable[[Iterable[int], str], Iterable[int]]  # takes the steps, and what they are


class Duplicate(NamedTuple):
    """Two records' places, and from 0 to 1 how much nearer they are than their other neighbours."""

    i: int
    j: int
    score: float


def duplicates(
    model: Model,
    texts: Iterable[str],
    top: int | None = None,
    *,
    others: Iterable[str] | None = None,
    threshold: float | None = None,
    progress: Progress = lambda steps, unit: steps,
) -> list[Duplicate]:
    """The `top` best pairs, best first; or without `top`, all from `DEFAULT_THRESHOLD` up.

    With `others`, `j` is a place among those. The same words in the same order score 1.
    """
    threshold = (DEFAULT_THRESHOLD if top is None else 0) if threshold is None else threshold
    if not 0 <= threshold <= 1:
        raise UsageError(f"threshold must be from 0 to 1, not {threshold}")
    checked_top(top)
    sides = [
        [*texts_in(texts, "texts")],
        *([] if others is None else [[*texts_in(others, "others")]]),
    ]
    # Each distinct record is compared once. It has its places in each side.
    places: dict[tuple[int, str], list[int]] = {}
    originals = []
    for side, own in enumerate(sides):
        for place, text in enumerate(own):
            if key := _plain(text):
                if (side, key) not in places:
                    originals.append(text)
                places.setdefault((side, key), []).append(place)
    copies, keys = [*places.values()], [*places]
    split = sum(side == 0 for side, _ in keys) if others is not None else None
    wanted = CANDIDATES + 2 * (top or 0) // max(1, len(keys))
    firsts, seconds, scores = _scored(
        model, originals, [key for _, key in keys], split, wanted, progress
    )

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
    """In lower case, with single spaces, and "KX-TG6700" as one word."""
    if not isinstance(text, str):
        raise TypeError(f"a text must be a str, not {type(text).__name__}")
    folded = _INSIDE_CODE.sub("", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(filter(None, (word.strip(".,;:!?|()\"'") for word in folded.split())))


def _scored(
    model: Model,
    texts: Sequence[str],
    plain: Sequence[str],
    split: int | None,
    wanted: int,
    progress: Progress,
) -> tuple[Ints, Ints, NDArray[np.floating]]:
    """The candidate pairs. With `split`, only those of a record before it and one from it on."""
    bags, size = Bags(model, texts, model.languages[1]), len(texts)
    parts = bags.tf_idf() * WORDS_WEIGHT**0.5, tf_idf(_triples(plain)) * LETTERS_WEIGHT**0.5
    rows, topics = csr_array(hstack(parts, format="csr", dtype=np.float32)), bags.topics()
    topics = unit_rows(topics - topics.sum(axis=0) / (size + 20)) * topics.any(
        axis=1, keepdims=True
    )
    firsts, seconds = _candidates(rows, split, wanted, progress)
    likeness, step = (
        np.zeros(len(firsts)),
        max(1, _CELLS_AT_ONCE * size // (rows.nnz + 300 * size + 1)),
    )
    for start in progress(range(0, len(firsts), step), "batches of pairs"):
        i, j = firsts[start : start + step], seconds[start : start + step]
        by_topic = np.vecdot(topics[i], topics[j]).clip(min=0)
        likeness[start : start + step] = (
            rows[i].multiply(rows[j]).sum(axis=1) + TOPIC_WEIGHT * by_topic
        )
    # A record with no content word, or none that is known, is compared by what it has.
    lengths = np.sqrt(rows.multiply(rows).sum(axis=1) + TOPIC_WEIGHT * np.vecdot(topics, topics))
    distances = (1 - likeness / (lengths[firsts] * lengths[seconds])).clip(min=0).round(6)

    owners, both = np.append(firsts, seconds), np.tile(distances, 2).clip(max=FAR)
    nearest = _best_of_each(owners, -both, NEAREST)
    usual = FAR + np.bincount(owners[nearest], both[nearest] - FAR, size) / NEAREST
    around = (usual[firsts] + usual[seconds]) / 2 + 0.025
    return firsts, seconds, (1 - distances / around).clip(min=0)


def _triples(texts: Sequence[str]) -> csr_array:
    """Texts × hashed triples of letters, with a space at each end of a word."""
    columns, sizes = [np.empty(0, np.int32)], [0]
    for start in range(0, len(texts), 10_000):
        padded = [f" {text[:_LETTERS_READ]} " for text in texts[start : start + 10_000]]
        codes = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), "<u4").astype(
            np.uint64
        )
        mixed = (codes[:-2] << 42 | codes[1:-1] << 21 | codes[2:]) * np.uint64(0x9E3779B97F4A7C15)
        inside = codes[1:-1] != ord(" ")
        ends = np.cumsum([*map(len, padded)]).clip(max=len(inside))
        sizes += np.diff(np.append(0, inside.cumsum())[ends], prepend=0).tolist()
        columns.append((mixed[inside] >> 43).astype(np.int32))
    return counted(np.concatenate(columns), np.cumsum(sizes), _TRIPLES)


def _candidates(
    rows: csr_array, split: int | None, wanted: int, progress: Progress
) -> tuple[Ints, Ints]:
    """Each record looks up its rarest features, as many as its share of the work allows."""
    size, holding = rows.shape[0], np.bincount(rows.indices, minlength=rows.shape[1])
    postings, work, found = (
        rows.T.tocsr(),
        max(_LEAST_WORK, _WORK // (size + 1)),
        [np.empty(0, int)],
    )
    step = max(1, _CELLS_AT_ONCE // min(work, size + 1))
    for start in progress(range(0, size, step), "batches of records"):
        some = rows[start : start + step]
        owners, costs = (
            np.arange(some.shape[0]).repeat(np.diff(some.indptr)),
            holding[some.indices] - 1,
        )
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
    pairs = np.unique(np.concatenate(found))
    return pairs >> 32, pairs & 0xFFFFFFFF


def _best_of_each(owners: Ints, values: NDArray[np.floating], count: int) -> Ints:
    """The places of each owner's highest values, which lie from -1 to 1."""
    order = np.argsort(owners.astype(np.int64) << 32 | ((2 - values) * (1 << 30)).astype(np.int64))
    ranks = np.arange(len(order)) - owners[order].searchsorted(owners[order])
    best: Ints = order[ranks < count]
    return best
