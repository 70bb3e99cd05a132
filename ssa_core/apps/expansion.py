"""Suggests terms to add to a query (thesis 7.6)."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ssa_core.measures.vectors import total
from ssa_core.model import Model, checked_top
from ssa_core.store.values import Profile, Word
from ssa_core.text.words import without_qualifier

_POWER = 1 / 3  # A mean of this power is low unless all its terms are high.


class Expansion(NamedTuple):
    """Terms with their weights, best first."""

    concepts: list[tuple[str, float]]  # titles from the query's profile, less any "(qualifier)"
    words: list[tuple[str, float]]  # the query's neighbours


def expand(model: Model, query: str, top: int = 10) -> Expansion:
    """Up to `top` terms of each kind. Those that suit all the query's words come first."""
    near = [word for word, _ in model.neighbors(query, 3 * (checked_top(top) or 0) + 20)]
    words = [*filter(model.default_measure.knows, dict.fromkeys(model.terms(query)))]
    if not words:
        return Expansion([], [])
    scores = np.nan_to_num(model.matrix([word.spelling for word in words], near, unknown="nan"))
    means = np.mean(scores**_POWER, axis=0) ** (1 / _POWER)
    ranked = sorted(zip(near, means.tolist(), strict=True), key=lambda item: -item[1])
    return Expansion([*islice(_concepts(model, words), top)], ranked[:top])


def _concepts(model: Model, words: Sequence[Word]) -> Iterator[tuple[str, float]]:
    """None only repeats the query or an earlier one."""
    profiles = map(model.default_measure.profile, words)
    concepts, sums = total([Profile(found, weights**_POWER) for found, weights in profiles])
    asked, seen = {w.stem for word in words for w in model.words(word.spelling)}, set()
    for place in np.argsort(-sums, kind="stable"):
        term = without_qualifier(model.concept_columns.title(int(concepts[place])))
        stems = frozenset(word.stem for word in model.words(term, model.manifest.language.code))
        if not (stems <= asked or stems in seen):
            seen.add(stems)
            yield term, float(sums[place] / len(words)) ** (1 / _POWER)
