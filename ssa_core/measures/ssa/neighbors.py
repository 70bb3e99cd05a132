"""Finds the words that are likely to score highest with a word or text."""

from collections.abc import Sequence

import numpy as np

from ssa_core.measures.ssa.measure import Ssa
from ssa_core.store.values import Word
from ssa_core.text.words import is_number

CANDIDATES = 400


def usual_min_articles(articles: int) -> int:
    """A word of very few articles is mostly a name, and would crowd out ordinary words."""
    return min(articles // 1000, 200)


def candidates(
    measure: Ssa, words: Sequence[Word], count: int, language: str, min_articles: int
) -> list[Word]:
    """Words with much the same axes as these, and their collocates; no numbers, and not these."""
    store, axes, collocates = measure.store, [], set[int]()
    for word in words:
        if vectors := measure.vectors(word):
            axes.append(np.concatenate(vectors.unit_axes()) * measure.term(word).weight)
            collocates.update(vectors.collocates if len(words) == 1 else ())
    if not axes:
        return []
    nearest = store.signatures[language].nearest(np.sum(axes, axis=0), count, min_articles)
    found = [*map(store.word_at, nearest)]
    found += store.words([store.context_stems[rank] for rank in collocates])
    own = {word.stem for word in words}
    others = {w for w in found if w.stem not in own and store.language_of(w) == language}
    return sorted(
        word for word in others if word.articles >= min_articles and not is_number(word.stem)
    )
