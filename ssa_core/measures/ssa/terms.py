"""A word of a text: its weight, and its vectors in the form that texts need."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.ssa.packed import Packed, pack, unpack
from ssa_core.measures.ssa.settings import TextSettings
from ssa_core.measures.ssa.unseen import vectors_of
from ssa_core.measures.vectors import total
from ssa_core.store.reader import Store
from ssa_core.store.values import Profile, Word
from ssa_core.text.words import is_number

RARE_SHARE = 0.015  # Words in fewer of the articles than this all weigh about the same.
NEUTRAL_HUBNESS = 0.39  # A word with this hubness keeps its cosines as they are.


class Term(NamedTuple):
    """What is worked out once for each word."""

    vectorless: bool  # a number or an unknown word: it is matched by its letters alone
    weight: float
    hub_scaling: float  # of its cosines; above 1 for a word with few close neighbours
    concepts: Packed
    scale: float  # what gives the concepts length 1
    square: float  # of their length before that
    topic: NDArray[np.float32]  # with length 1


def smoothed_idf(share: float) -> float:
    """The weight of a word that is in a share of the articles."""
    return math.log(1 + 1 / (share + RARE_SHARE))


def term_of(store: Store, settings: TextSettings, word: Word) -> Term:
    """The weight is a smoothed idf."""
    share, number = word.articles / store.manifest.counts.articles, is_number(word.stem)
    weight = smoothed_idf(share) ** settings.idf_power
    found = None if number else vectors_of(store, word)
    vectors = found or store.zero_vectors
    return Term(
        found is None,
        weight * settings.number if number else weight,
        (NEUTRAL_HUBNESS / vectors.hubness) ** settings.hubness_power,
        pack(vectors.concepts),
        vectors.scales[0],
        float(vectors.concepts.weights.dot(vectors.concepts.weights)),
        vectors.topic * vectors.scales[1],
    )


def summed_profile(terms: Sequence[Term]) -> Profile:
    """The weighted sum of the terms' concepts."""
    return total([unpack([t.concepts for t in terms], [t.scale * t.weight for t in terms])])
