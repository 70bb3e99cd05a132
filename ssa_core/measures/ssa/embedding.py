"""A dense vector of a text, for a vector store. Its dot products follow `whole.py`'s cosine.

The topics and usages are kept. The concepts, and the terms themselves, are folded into the other
axes by a count sketch: each adds its weight to a few axes, with signs, that its hash chooses.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.names import Name
from ssa_core.measures.ssa.terms import summed_profile
from ssa_core.store.dbm import fingerprint
from ssa_core.store.values import Word
from ssa_core.text.phrases import MULTIPLIER

# Stored vectors must stay comparable with new ones, so none of these may change.
DIMENSIONS, TOPIC_AXES, USAGE_AXES = 1024, 300, 200
TOPIC, USAGE, CONCEPTS, WORDS = 0.45, 0.1, 0.35, 0.1  # shares of a known word's squared length
_COPIES = 4  # of each word in the sketch


def embedding(measure: Ssa, words: Sequence[Word]) -> NDArray[np.float32]:
    """Of a text's terms, with length 1; or zeros if there are none."""
    vector = np.zeros(DIMENSIONS, np.float32)
    terms = [*map(measure.term, {word.stem: word for word in words}.values())]
    if not terms:
        return vector
    topic, usage, sketch = np.split(vector, [TOPIC_AXES, TOPIC_AXES + USAGE_AXES])
    keys, weights = list[int](), list[float]()
    for term in terms:
        if not term.vectorless and (found := measure.vectors(term.word)):
            for axes, own, share in zip(
                (topic, usage), found.unit_axes(), (TOPIC, USAGE), strict=True
            ):
                axes[: len(own)] += term.weight * math.sqrt(share) * own
        parts = term.word.text.words if isinstance(term.word, Name) else ()
        share = (1 if term.vectorless else WORDS) / _COPIES / (len(parts) or 1)
        keys += [
            fingerprint(w.stem.encode(), n) for w in parts or [term.word] for n in range(_COPIES)
        ]
        weights += [term.weight * math.sqrt(share)] * (len(keys) - len(weights))
    concepts, strengths = summed_profile(terms)
    sketch += _sketch(np.array(keys, np.uint64), np.array(weights), len(sketch))
    sketch += _sketch(concepts.astype(np.uint64), strengths * math.sqrt(CONCEPTS), len(sketch))
    vector /= np.linalg.norm(vector) or 1
    return vector


def _sketch(
    keys: NDArray[np.uint64], weights: NDArray[np.floating], size: int
) -> NDArray[np.floating]:
    for _ in range(2):
        keys = (keys ^ keys >> 32) * MULTIPLIER
    places, is_negative = np.divmod((keys >> 32).astype(np.int64) % (2 * size), 2)
    return np.bincount(places, np.where(is_negative, -weights, weights), size).astype(np.float32)
