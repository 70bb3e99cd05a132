"""How much of some texts a model knows."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ssa_core.analysis.analyzer import Analyzer, batches
from ssa_core.analysis.words import NO_WORD, NUMBER
from ssa_core.store.reader import Store
from ssa_core.store.tables import WORDS

WELL_KNOWN_USES = 100  # With fewer, a word's vectors are rough.


class Coverage(NamedTuple):
    """Of running words, without stop words and numbers."""

    words: int
    known: float  # a share of those, or NaN if there are none
    well_known: float
    unknown: Counter[str]


def coverage_of(
    store: Store, analyzer: Analyzer, texts: Iterable[str], own_articles: int = 0
) -> Coverage:
    """A word that only `own_articles` hold is unknown: 1, for texts that the model has seen."""
    counts, unknown = np.zeros(3, np.int64), Counter[str]()
    for tokens in map(analyzer.analyze, batches(texts)):
        ids, uses = np.unique(
            tokens.ids[(tokens.ids != NO_WORD) & (tokens.kinds != NUMBER)], return_counts=True
        )
        stored = int(ids.searchsorted(tokens.vocabulary.first_unseen))
        rows = store.columns(WORDS).take(ids[:stored], keys=0, spellings=0)
        known = uses[:stored] * (rows.articles > own_articles)
        counts += uses.sum(), known.sum(), known[rows.frequencies >= WELL_KNOWN_USES].sum()
        for id, count in zip(ids[stored:].tolist(), uses[stored:].tolist(), strict=True):
            unknown[tokens.vocabulary[id].spelling] += count
    words, known_words, well_known = counts.tolist()
    return (
        Coverage(words, known_words / words, well_known / words, unknown)
        if words
        else Coverage(0, math.nan, math.nan, unknown)
    )
