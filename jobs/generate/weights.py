"""Weights raw counts (thesis 4.2.2 and 5.2.4). docs/measures.md has the formulas.

All is done in double precision and then rounded to single. Processors differ in the last bit of a
logarithm, and this keeps the difference out of the model.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..corpus.arrays import Floats, Ints, run_starts, run_sums
from ..corpus.keys import BANDS, BOILERPLATE, Cells, Step

# The default measure's settings.
BAND_TENTHS = (10, 10, 7, 4)
CONTEXT_POWER = 0.8  # Below 1, rare contexts look commoner than they are, and so count for less.
WORDS_PER_MENTION = 20
HALF_TRUSTED_MENTIONS = 10

_TABULATED = 4096


class Matrix(NamedTuple):
    """Sparse weights in order of word and column."""

    words: Ints
    columns: Ints
    weights: NDArray[Any]


def concept_counts(cells: Cells) -> tuple[Matrix, Matrix]:
    """Eq. 14; and in tenths the same with the loose step, near words counting for more."""
    starts = cells.run_starts()
    words, concepts = cells.words.take(starts), cells.columns.take(starts)
    thesis = run_sums(cells.counts * (cells.kinds % BOILERPLATE < Step.LOOSE * BANDS), starts)
    tenths = np.array(BAND_TENTHS * len(Step) + (0,) * BOILERPLATE)
    weighted = run_sums(cells.counts * tenths.take(cells.kinds), starts)
    seen = np.flatnonzero(thesis > 0)
    return (
        Matrix(words.take(seen), concepts.take(seen), thesis.take(seen)),
        Matrix(words, concepts, weighted),
    )


def pmi(counts: Matrix, frequencies: Ints, mentions: Ints, tokens: int) -> Matrix:
    """Eq. 15."""
    words, concepts, together = counts
    ratio = together / mentions[concepts] * (tokens / frequencies[words])
    return Matrix(words, concepts, np.log2(ratio))


def tf_idf(cells: Cells, idf: Floats | float) -> Matrix:
    """ESA's weights of words in articles."""
    return Matrix(cells.words, cells.columns, tabulated(_log_count, cells.counts) * idf)


def _log_count(counts: Floats) -> Floats:
    logs: Floats = np.log(counts.clip(min=1))
    return 1 + logs


def salience(counts: Matrix, frequencies: Ints, mentions: Ints, scale: float) -> Matrix:
    """PMI that trusts repeated meetings more, and rare concepts less. See `salience_scale`."""
    words, concepts, tenths = counts
    seen = mentions[concepts]
    expected = tabulated(lambda n: n**CONTEXT_POWER * (10 * scale), seen) * frequencies[words]
    kept = np.flatnonzero(tenths > expected)
    tenths, seen = tenths[kept], seen[kept]
    trust = tabulated(lambda n: np.log1p(n / 10) ** 0.75, tenths)
    trust *= seen / (seen + HALF_TRUSTED_MENTIONS)
    return Matrix(words[kept], concepts[kept], np.log2(tenths / expected[kept]) * trust)


def salience_scale(mentions: Ints, tokens: int) -> float:
    """What turns a word's frequency and a concept's smoothed mentions into meetings by chance."""
    smoothed = sum(float(np.sum(some**CONTEXT_POWER)) for some in np.array_split(mentions, 16))
    return WORDS_PER_MENTION * int(mentions.sum()) / max(smoothed * tokens, 1)


def senses(cells: Cells) -> Matrix:
    """How often editors link a word to each concept. Half of an anchor counts a quarter."""
    starts = cells.run_starts()
    links = np.add.reduceat(cells.counts / cells.kinds**2, starts)
    return Matrix(cells.words[starts], cells.columns[starts], np.log1p(links))


def association(
    cells: Cells, shares: Floats, trust_power: float, totals: Ints | None = None
) -> Matrix:
    """PMI with contexts that have the given shares of all, times a power of log(1 + count).

    `totals` has the sum of each cell's whole row, if the cells may be only some of it.
    """
    together = cells.counts
    if totals is None:
        starts = run_starts(cells.words)
        totals = np.repeat(np.add.reduceat(together, starts), np.diff(starts, append=len(together)))
    weights = np.log2(together / (totals * shares[cells.columns]))
    weights *= tabulated(lambda n: np.log1p(n) ** trust_power, together)
    return Matrix(cells.words, cells.columns, weights)


def shares_of(frequencies: Ints, power: float) -> Floats:
    """Each context's share of all, after its count is raised to a power."""
    smoothed = frequencies.astype(np.float64) ** power
    shares: Floats = (smoothed / max(smoothed.sum(), 1)).astype(np.float32)
    return shares


def tabulated(function: Callable[[Floats], Floats], numbers: Ints) -> Floats:
    """A costly function of whole numbers, most of which are small."""
    values = function(np.arange(_TABULATED + 1.0)).take(numbers, mode="clip")
    large = np.flatnonzero(numbers > _TABULATED)
    values[large] = function(numbers[large].astype(np.float64))
    return values
