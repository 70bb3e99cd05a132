"""Two words: five parts give evidence, hubness discounts it, and the sum becomes a score."""

import math
import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.ssa.packed import row_dots, row_keys
from ssa_core.measures.ssa.settings import WordSettings
from ssa_core.measures.vectors import Indices, dot
from ssa_core.store.values import Profile
from ssa_core.store.word_vectors import FULL_BYTE, VectorRows, WordVectors

WORD_PARTS = ("concepts", "senses", "topic", "usage", "company")

# The evidence that scores one half. Scores near 1 but never reach it, so good pairs do not tie.
EVIDENCE_AT_HALF = 0.5

_HALF_ROOT = math.sqrt(FULL_BYTE) / 2
_PAIRS_AT_ONCE = 256  # So many stay in the cache.

Number = TypeVar("Number", float, NDArray[Any])


def word_evidence(x: WordVectors, y: WordVectors, settings: WordSettings) -> tuple[float, ...]:
    """What each of `WORD_PARTS` finds for two words."""
    return _weighted(
        settings,
        x.hubness**-settings.hubness_power * y.hubness**-settings.hubness_power,
        [*map(operator.mul, x.scales, y.scales)],
        dot(x.concepts, y.concepts),
        math.sqrt(sum(x.shared_senses(y).values())),
        math.sqrt(y.named_by(x) * y.scales[0]) + math.sqrt(x.named_by(y) * x.scales[0]),
        max(0.0, float(x.topic.dot(y.topic))),
        max(0.0, float(x.usage.dot(y.usage))),
        x.collocation(y) + y.collocation(x),
    )


def score_of(parts: Sequence[Number]) -> Number:
    """Evidence, brought between 0 and 1."""
    summed = reduce(operator.add, parts)  # `sum` rounds floats in its own way.
    score: Number = summed / (summed + EVIDENCE_AT_HALF)
    return score


def pair_scores(
    words: VectorRows, firsts: Indices, seconds: Indices, settings: WordSettings
) -> NDArray[np.float64]:
    """`score_of(word_evidence(...))` for pairs of the batch's rows, each part as one array."""
    scaling = np.array([hubness**-settings.hubness_power for hubness in words.hubness.tolist()])
    concepts, senses, scores = (
        row_keys(words.concepts.padded()),
        row_keys(words.senses.padded()),
        [],
    )
    scales, collocates = words.scales.astype(np.float64), words.collocates.padded()
    for start in range(0, len(firsts), _PAIRS_AT_ONCE):
        i, j = (rows[start : start + _PAIRS_AT_ONCE] for rows in (firsts, seconds))
        parts = _weighted(
            settings,
            scaling[i] * scaling[j],
            (scales[i] * scales[j]).T,
            row_dots(concepts[i], concepts[j]),
            np.sqrt(row_dots(senses[i], senses[j])),
            np.sqrt(row_dots(senses[i], concepts[j]) * scales[j, 0])
            + np.sqrt(row_dots(senses[j], concepts[i]) * scales[i, 0]),
            *(_dense_dots(axes[i], axes[j]) for axes in (words.topic, words.usage)),
            _collocations(collocates, i, words.ranks[j])
            + _collocations(collocates, j, words.ranks[i]),
        )
        scores.append(score_of(parts))
    return np.concatenate(scores)


def _weighted(
    weights: WordSettings, hub_scaling: Number, scales: Any, *products: Number
) -> tuple[Number, ...]:
    """One pair and many take the same steps from whole numbers, and so get the same score."""
    concepts, senses, named, topic, usage, collocation = products
    return (
        hub_scaling * weights.concepts * concepts * scales[0],
        weights.senses / FULL_BYTE * (senses + weights.named * _HALF_ROOT * named),
        hub_scaling * weights.topic * topic * scales[1],
        hub_scaling * weights.usage * usage * scales[2],
        hub_scaling * (weights.company / (2 * FULL_BYTE)) * collocation,
    )


def _dense_dots(a: NDArray[np.int8], b: NDArray[np.int8]) -> NDArray[np.float64]:
    products: NDArray[np.float32] = np.vecdot(a.astype(np.float32), b.astype(np.float32))
    return np.asarray(products.clip(min=0), np.float64)


def _collocations(rows: Profile, owners: Indices, ranks: NDArray[np.int32]) -> NDArray[np.float64]:
    """`WordVectors.collocation` for pairs of rows."""
    collocates, weights = rows
    found = np.flatnonzero(collocates[owners] == ranks[:, None])  # Beats `nonzero`.
    pairs, places = np.divmod(found, collocates.shape[1])
    return np.bincount(pairs, weights[owners[pairs], places], len(owners)).astype(np.float64)
