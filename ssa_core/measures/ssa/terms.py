"""A word of a text: its weight, and its vectors in the form that texts need."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.ssa.packed import Packed, pack, unpack
from ssa_core.measures.ssa.settings import TextSettings
from ssa_core.measures.vectors import total
from ssa_core.store.names import Entry
from ssa_core.store.reader import Store
from ssa_core.store.values import Profile, Word
from ssa_core.store.word_vectors import WordVectors
from ssa_core.text.words import is_number

RARE_SHARE = 0.015  # Words in fewer of the articles than this all weigh about the same.
NEUTRAL_HUBNESS = 0.39  # A word with this hubness keeps its cosines as they are.


class Term(NamedTuple):
    """What is worked out once for each word."""

    vectorless: bool  # a number or an unknown word: it is matched by its letters alone
    weight: float
    concept: int | None  # that it clearly names
    senses: Sequence[int]  # all that it may name
    links: float  # to them
    hub_scaling: float  # of its cosines; above 1 for a word with few close neighbours
    concepts: Packed
    scale: float  # what gives the concepts length 1
    square: float  # of their length before that
    topic: NDArray[np.float32]  # with length 1


def smoothed_idf(share: float) -> float:
    """The weight of a word that is in a share of the articles."""
    return math.log(1 + 1 / (share + RARE_SHARE))


def word_weight(store: Store, settings: TextSettings, word: Word) -> float:
    """A smoothed idf."""
    weight: float = smoothed_idf(word.articles / store.manifest.all_articles) ** settings.idf_power
    return weight * settings.number if is_number(word.stem) else weight


def term_of(
    found: WordVectors | None,
    weight: float,
    entry: Entry | None,
    is_clear: bool,
    store: Store,
    settings: TextSettings,
) -> Term:
    """From a word's vectors, if it has any."""
    vectors = found or store.zero_vectors
    return Term(
        found is None,
        weight,
        entry.concepts[0] if entry and is_clear else None,
        entry.concepts if entry else (),
        sum(entry.weights) if entry else 0,
        (NEUTRAL_HUBNESS / vectors.hubness) ** settings.hubness_power,
        pack(vectors.concepts),
        vectors.scales[0],
        float(vectors.concepts.weights.dot(vectors.concepts.weights)),
        vectors.topic * vectors.scales[1],
    )


def summed_profile(terms: Sequence[Term]) -> Profile:
    """The weighted sum of the terms' concepts."""
    return total([unpack([t.concepts for t in terms], [t.scale * t.weight for t in terms])])
