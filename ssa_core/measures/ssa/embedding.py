"""A dense vector of a text, for a vector store.

It is the weighted sum of its terms' topics, and of a count sketch of the terms themselves and of
their first letters: each adds its weight to a few axes, with signs, that its hash chooses.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.ssa.comparison import Gatherer
from ssa_core.measures.ssa.term_vectors import weighted
from ssa_core.measures.ssa.terms import Terms
from ssa_core.store.word_vectors import inverse_lengths
from ssa_core.text.phrases import MULTIPLIER

# Stored vectors must stay comparable with new ones, so none of these may change.
DIMENSIONS, TOPIC_AXES = 1024, 300
TOPIC, ITSELF, START = 0.6, 0.2, 0.2  # shares of a known term's squared length
COUNT_POWER, TOPIC_FOCUS, SKETCH_FOCUS, NUMBER = 0.8, 0.7, 0.3, 1.4  # in a term's weight
COPIES = 4  # of each hash in the sketch
# The first axes are broad subjects, which all the texts of one collection share.
AXIS_WEIGHTS = (((np.arange(TOPIC_AXES) + 5) / 105) ** 0.15).astype(np.float32)


def embeddings(gatherer: Gatherer, terms: Terms) -> NDArray[np.float32]:
    """Texts × `DIMENSIONS`, in rows of length 1, or of zeros for a text with no term."""
    _, vectors, (bags,) = gatherer.gather([terms], most=0)
    bags, focus = bags._replace(weights=bags.weights**COUNT_POWER), vectors.focus
    rows = np.zeros((len(terms.lengths), DIMENSIONS), np.float32)

    weights = vectors.idf * focus**TOPIC_FOCUS * vectors.scales[:, 0] * ~vectors.is_number
    topics = weighted(bags, math.sqrt(TOPIC) * weights).times(vectors.topic)
    np.multiply(topics, AXIS_WEIGHTS[: topics.shape[1]], out=rows[:, : topics.shape[1]])

    # What a term lacks of a topic goes to the term itself.
    known = vectors.known * ~vectors.is_number
    shares = np.array([ITSELF + TOPIC * (1 - known**2), np.full(len(known), START)]) / COPIES
    weights = vectors.idf * focus**SKETCH_FOCUS * np.where(vectors.is_number, NUMBER, 1)
    hashes = np.array(
        [vectors.identities, np.where(vectors.starts, vectors.starts, ~vectors.identities)]
    )
    keys = (
        hashes.view(np.uint64) * np.uint64(COPIES)
        + np.arange(COPIES, dtype=np.uint64)[:, None, None]
    )
    axes, signs = sketched(keys + np.uint64(1), DIMENSIONS - TOPIC_AXES)  # copies × 2 × terms
    cells = axes.take(bags.columns, axis=2) + (bags.owners() * DIMENSIONS + TOPIC_AXES)
    amounts = (signs * np.sqrt(shares) * weights).take(bags.columns, axis=2) * bags.weights
    np.add.at(rows.ravel(), cells.ravel(), amounts.astype(np.float32).ravel())
    rows *= inverse_lengths(rows).astype(np.float32)[:, None]
    return rows


def sketched(keys: NDArray[np.uint64], size: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each key's axis, and its sign."""
    for _ in range(2):
        keys = (keys ^ keys >> 32) * MULTIPLIER
    axes, is_negative = np.divmod((keys >> 32).astype(np.int64) % (2 * size), 2)
    return axes, 1 - 2 * is_negative
