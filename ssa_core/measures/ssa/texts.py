"""Two texts: a weighted mean of pairings, whole texts and wording, by the texts' lengths."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ssa_core.measures.reading import Text
from ssa_core.measures.ssa.arrays import Floats, batches
from ssa_core.measures.ssa.lexicon import Lexicon
from ssa_core.measures.ssa.pairings import pairings_score
from ssa_core.measures.ssa.settings import TextSettings
from ssa_core.measures.ssa.whole import whole_cosine
from ssa_core.measures.ssa.wording import Wording, wording_of

TEXT_PARTS = ("pairings", "concepts", "topic", "names", "wording")


def text_parts(pairs: Sequence[tuple[Text, Text]], lexicon: Lexicon) -> Floats:
    """`TEXT_PARTS` × pairs: what each adds to the score."""
    settings, parts = lexicon.settings, np.zeros((len(TEXT_PARTS), len(pairs)))
    terms = [(lexicon.terms(a), lexicon.terms(b)) for a, b in pairs]
    for places in batches([max(len(first), len(second)) for first, second in terms]):
        arrays = lexicon.arrays([own for n in places for own in terms[n]])
        shorter = [min(map(len, terms[n])) for n in places]
        are_long = min(shorter) >= settings.whole_words[1]
        wording = np.array([wording_of(*pairs[n], lexicon.store) for n in places], float)
        parts[:, places] = weighted_parts(
            0 if are_long else pairings_score(arrays, settings),
            whole_cosine(arrays, settings),
            Wording(*wording.T),
            np.array(shorter),
            settings,
        )
    return parts


def weighted_parts(
    pairings: Any, cosine: Sequence[Floats], wording: Wording, terms: Any, settings: TextSettings
) -> list[Floats]:
    """`TEXT_PARTS`, from the three comparisons and the number of the shorter text's terms."""
    low, high = settings.whole_words
    whole = np.minimum(1, np.maximum(settings.least_whole, (terms - low) / (high - low)))
    by_words = np.minimum(settings.wording, (wording.words / settings.wording_words) ** 2)
    rest = (1 - whole) * (1 - settings.negation * wording.one_is_negated)
    rest *= 1 - settings.numbers * wording.numbers_clash
    return [
        rest * (1 - by_words) * pairings,
        *(whole * part for part in cosine),
        np.where(terms, rest * by_words, 1) * wording.dice,  # Stop words have only their wording.
    ]
