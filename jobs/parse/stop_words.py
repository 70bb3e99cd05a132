"""Counts the stop list of a language that has none in a data file."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ssa_core.text.capitals import Case
from ssa_core.text.words import is_number

from ..corpus.forms import COMPOUND, Forms

LEAST_SHARE = 1 / 1000  # of all words
LEAST_ARTICLES, LEAST_ARTICLE_SHARE = 3, 0.2
TIMES_THE_MEAN = 3  # of all words' counts
MOST_LINKED = 0.01
MOST_CAPITALIZED = 0.1


class Candidates(NamedTuple):
    """What one partition has toward the stop list."""

    counts: dict[str, int]
    spellings: int  # how many distinct ones it has in all


def candidates(forms: Forms, words: int, articles: int) -> Candidates:
    """Function words are very common, are spread over many articles, and name nothing.

    A common word that is often linked, or written with a capital, is the subject of the wiki.
    """
    forms = forms.where(forms.cases != COMPOUND)
    _, firsts, rows = np.unique(forms.keys - forms.cases, return_index=True, return_inverse=True)
    counts, links = np.bincount(rows, forms.counts), np.bincount(rows, forms.links)
    spread = np.bincount(rows, forms.articles * (forms.cases == Case.NONE))
    capitalized = np.bincount(rows, forms.counts * (forms.cases > Case.UNCLEAR))
    chosen = (
        (counts >= LEAST_SHARE * words)
        & (spread >= max(LEAST_ARTICLES, LEAST_ARTICLE_SHARE * articles))
        & (links <= MOST_LINKED * counts)
        & (capitalized <= MOST_CAPITALIZED * counts)
    )
    found = zip(forms.spellings[firsts[chosen]].tolist(), counts[chosen].tolist(), strict=True)
    return Candidates({word: int(n) for word, n in found if not is_number(word)}, len(firsts))


def stop_list(parts: Sequence[Candidates], words: int) -> list[str]:
    """The candidates that stand out. In a few short pages, any word may be common."""
    least = TIMES_THE_MEAN * words / max(1, sum(part.spellings for part in parts))
    return sorted(word for part in parts for word, n in part.counts.items() if n >= least)
