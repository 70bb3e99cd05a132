"""Two words: five parts give evidence, hubness discounts it, and the sum becomes a score."""

import math
import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.ssa.settings import WordSettings
from ssa_core.measures.vectors import Indices, dot, end_to_end, row_dots
from ssa_core.store.rows import taken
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
        math.sqrt(dot(x.senses, y.senses)),
        math.sqrt(dot(x.senses, y.concepts) * y.scales[0])
        + math.sqrt(dot(y.senses, x.concepts) * x.scales[0]),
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
    scales, scores = words.scales.astype(np.float64), []
    for start in range(0, len(firsts), _PAIRS_AT_ONCE):
        i, j = (rows[start : start + _PAIRS_AT_ONCE] for rows in (firsts, seconds))
        x, y, size = taken(words, i), taken(words, j), len(i)
        x_concepts, x_senses, y_concepts, y_senses = map(
            end_to_end, (x.concepts, x.senses, y.concepts, y.senses)
        )
        parts = _weighted(
            settings,
            scaling[i] * scaling[j],
            (scales[i] * scales[j]).T,
            row_dots(x_concepts, y_concepts, size),
            np.sqrt(row_dots(x_senses, y_senses, size)),
            np.sqrt(row_dots(x_senses, y_concepts, size) * scales[j, 0])
            + np.sqrt(row_dots(y_senses, x_concepts, size) * scales[i, 0]),
            _dense_dots(x.topic, y.topic),
            _dense_dots(x.usage, y.usage),
            _collocations(x, y) + _collocations(y, x),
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


def _collocations(owners: VectorRows, others: VectorRows) -> NDArray[np.float64]:
    """`WordVectors.collocation` for each row of the first with that row of the second."""
    rows = owners.collocates
    return rows.reduced(np.maximum, rows.weights * (rows.columns == rows.spread(others.ranks)))
