"""Whole texts: the cosine of the weighted sums of their terms' vectors."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ssa_core.measures.ssa.arrays import Floats, TermArrays, summed
from ssa_core.measures.ssa.settings import TextSettings
from ssa_core.measures.ssa.terms import Term, summed_profile
from ssa_core.measures.vectors import dot


def whole_cosine(pairs: TermArrays, settings: TextSettings) -> list[Floats]:
    """Of the texts of some pairs, end to end: what concepts, topic and shared names each add."""
    each = zip(pairs.terms[::2], pairs.terms[1::2], strict=True)
    found = np.array([(*_profile_products(*own), sum(shared_names(*own).values())) for own in each])
    topics, own_axes = pairs.summed_topics(pairs.records["whole"]), pairs.records["own_axis"]
    squared = squares(found[:, :2].ravel(), topics, summed(own_axes * own_axes), settings)
    topic, lengths = np.vecdot(topics[::2], topics[1::2]), np.sqrt(squared[::2] * squared[1::2])
    return cosine_parts(found[:, 2], topic, found[:, 3], lengths, settings)


def squares(concepts: Floats, topics: Floats, own_axes: Floats, settings: TextSettings) -> Floats:
    """Of the texts' lengths, from their summed topics and the squares of their other parts."""
    by_topic: Floats = (1 - settings.concepts) * np.vecdot(topics, topics).astype(np.float64)
    return by_topic + settings.concepts * concepts + own_axes


def cosine_parts(
    concepts: Any, topic: Any, names: Any, lengths: Any, settings: TextSettings
) -> list[Floats]:
    """From the three dot products of two texts, and the product of their lengths."""
    share, lengths = settings.concepts, np.maximum(lengths, 1e-30)
    return [
        part / lengths for part in (share * concepts, (1 - share) * np.maximum(topic, 0), names)
    ]


def shared_names(first: Sequence[Term], second: Sequence[Term]) -> dict[str, float]:
    """The stems of the numbers and unknown words that both texts have. Each is an axis."""
    mine = {term.word.stem: term.weight for term in first if term.vectorless}
    shared = (term for term in second if term.word.stem in mine) if mine else ()
    return {term.word.stem: mine[term.word.stem] * term.weight for term in shared}


def _profile_products(first: Sequence[Term], second: Sequence[Term]) -> tuple[float, float, float]:
    """Of each text's summed profile with itself, and then with the other's."""
    if not (first and second):
        return 0, 0, 0
    p, q = summed_profile(first), summed_profile(second)
    return float(p.weights.dot(p.weights)), float(q.weights.dot(q.weights)), dot(p, q)
