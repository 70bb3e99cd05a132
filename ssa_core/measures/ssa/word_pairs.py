"""The `Likeness` of two known words, without the arrays of a batch, which would take far longer."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.ssa.formula import Likeness, Shares, hub_scaling, parts_of
from ssa_core.measures.ssa.settings import Settings
from ssa_core.store.reader import Store
from ssa_core.store.tables import SSA
from ssa_core.store.word_vectors import FULL_BYTE

_AS_WHOLES = Shares()


class LoneWord(NamedTuple):
    """A word's row of the table `ssa`, in whole numbers."""

    id: int
    hub_scaling: float
    topic: NDArray[np.float32]
    usage: NDArray[np.float32]
    scales: tuple[float, float, float]  # of its topic, its usage and its concepts
    concepts: NDArray[np.uint32]  # rising
    weights: NDArray[np.float64]
    senses: NDArray[np.uint32]
    links: NDArray[np.uint8]  # the senses' weights
    by_sense: dict[int, int]

    @classmethod
    def of(cls, store: Store, id: int, settings: Settings) -> "LoneWord":
        """It holds no file open."""
        _, hubness, focus, _, topic, usage, concepts, weights, senses, links, *_ = store.columns(
            SSA
        ).row(id)
        topic, usage, order = topic.astype(np.float32), usage.astype(np.float32), concepts.argsort()
        weights = weights.take(order).astype(np.float64)
        return cls(
            id,
            float(hub_scaling(hubness, focus, settings)),
            topic,
            usage,
            (_scale(topic), _scale(usage), _scale(weights)),
            concepts.take(order),
            weights,
            senses.copy(),
            links.copy(),
            dict(zip(senses.tolist(), links.tolist(), strict=True)),
        )

    def dot(self, concepts: NDArray[np.uint32], weights: NDArray[Any]) -> float:
        """The product of its concepts, with length 1, and some others."""
        if not (len(self.concepts) and len(concepts)):
            return 0.0
        places = self.concepts[:-1].searchsorted(concepts)
        shared = self.weights[places] * (self.concepts[places] == concepts)
        return float(shared.dot(weights)) * self.scales[2]


def raw_score(x: LoneWord, y: LoneWord, settings: Settings) -> float:
    """Just what a `Comparison` gives."""
    likeness = Likeness(
        x.hub_scaling * y.hub_scaling,
        min(1.0, max(0.0, float(x.topic.dot(y.topic)) * (x.scales[0] * y.scales[0]))),
        max(0.0, float(x.usage.dot(y.usage)) * (x.scales[1] * y.scales[1])),
        x.dot(y.concepts, y.weights) * y.scales[2],
        sum(
            [
                x.by_sense[sense] * y.by_sense[sense]
                for sense in x.by_sense.keys() & y.by_sense.keys()
            ]
        )
        / FULL_BYTE**2,
        y.dot(x.senses, x.links) / FULL_BYTE,
        x.dot(y.senses, y.links) / FULL_BYTE,
    )
    score: float = sum(parts_of(likeness, _AS_WHOLES, settings))
    return score


def _scale(vector: NDArray[np.floating]) -> float:
    return 1 / math.sqrt(vector.dot(vector) or math.inf)
