"""Whole texts: the cosine of the weighted sums of their words' vectors."""

import math

from ssa_core.measures.ssa.pair import TextPair
from ssa_core.measures.ssa.settings import TextSettings
from ssa_core.store.values import Word


def whole_cosine(pair: TextPair, settings: TextSettings) -> tuple[float, float, float]:
    """What concepts, topic and shared names each add to the cosine."""
    first, second, concepts, topic = whole_products(pair, settings)
    names = sum(square for _, square in shared_names(pair))
    length = math.sqrt(first * second or 1)
    return concepts / length, topic / length, names / length


def whole_products(pair: TextPair, settings: TextSettings) -> tuple[float, ...]:
    """The square of each text's length, and the products of their concepts and of their topics."""
    share = settings.concepts
    first, second, both = pair.profile_products()
    uu, vv, uv = pair.topic_products()
    squares = [share * first + (1 - share) * uu, share * second + (1 - share) * vv]
    for stem, weight in pair.vectorless.items():
        for side, words in enumerate(pair.words):
            squares[side] += weight**2 * (stem in words)
    return *squares, share * both, (1 - share) * max(0.0, uv)


def shared_names(pair: TextPair) -> list[tuple[Word, float]]:
    """The numbers and unknown words that both texts have. Each is an axis of its own."""
    first, second = pair.words
    return [(first[s], w**2) for s, w in pair.vectorless.items() if s in first and s in second]
