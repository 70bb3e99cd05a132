"""Weights and prunes the concepts' own rows. A concept keeps more, the more often it is met."""

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.concept_rows import ConceptRows
from ssa_core.store.rows import joined, taken
from ssa_core.store.values import SparseRows

from ..corpus.arrays import Floats, Ints
from ..corpus.counts import Counts
from ..corpus.held_out import of_all, of_the_rest
from ..corpus.keys import ROW_OWNER, Cells, RowPart
from ..corpus.mentions import Mentions
from ..corpus.vocabulary import ContextWords
from . import weights
from .rows import added, positive, strongest, unit

# A concept with n mentions keeps so many times √n entries, up to the second number.
WORDS_KEPT, NEIGHBORS_KEPT = (7, 60), (3.5, 120)
OWN_ARTICLE_MENTIONS = 20  # what an article of its own counts as
LEAD_WEIGHT, ARTICLE_WEIGHT = 0.7, 0.5  # beside 1 for the concepts near its mentions
COMMON_SHARE = 1e-4  # A word with this share of all tokens counts half, when words are chosen.

_MOST_MENTIONS = float(np.finfo(np.float16).max)


class RowMaker:
    """Turns a partition's counts into its concepts' rows."""

    def __init__(self, contexts: ContextWords, mentions: Mentions, tokens: int) -> None:
        self._mentions = mentions
        self._rarity = np.log1p(COMMON_SHARE * tokens / contexts.frequencies + 1)
        smoothed = (
            np.sum(some**weights.CONTEXT_POWER) for some in np.array_split(mentions.loose, 16)
        )
        self._smoothed = max(1.0, float(sum(smoothed)))

    def rows(self, counts: Counts, run: range) -> ConceptRows:
        """For the partition's run of concepts."""
        own = slice(run.start, run.stop)
        met = self._mentions.loose[own] + OWN_ARTICLE_MENTIONS * (
            self._mentions.article_shares[own] > 0
        )
        word_sizes, sizes = (
            np.minimum(factor * np.sqrt(met), most).astype(int)
            for factor, most in (WORDS_KEPT, NEIGHBORS_KEPT)
        )
        word, near, lead, article = (Cells.of_rows(counts, part) for part in RowPart)

        weighted: Floats = self._rarity[word.columns] * word.counts
        words = strongest(positive(word.words, word.columns, weighted, run), word_sizes)
        words = words._replace(weights=words.weights / self._rarity[words.columns])

        def best(cells: Cells, found: Floats, length: float) -> SparseRows:
            return unit(strongest(positive(cells.words, cells.columns, found, run), sizes), length)

        shares = self._mentions.article_shares[article.columns]
        shares[shares == 0] = 1  # An article without content words then gets no weight.
        holding = weights.association(
            article._replace(columns=np.arange(len(shares))), shares, 1
        ).weights
        neighbors = added(
            best(near, self._salience(near), 1), best(lead, self._salience(lead), LEAD_WEIGHT)
        )
        neighbors = strongest(added(neighbors, best(article, holding, ARTICLE_WEIGHT)), sizes)
        return ConceptRows(
            met.clip(max=_MOST_MENTIONS),
            SparseRows(
                words.ends.astype(np.int32), words.columns.astype(np.uint16), _levels(words)
            ),
            SparseRows(neighbors.ends.astype(np.int32), neighbors.columns, _levels(neighbors)),
        )

    def rest_rows(self, counts: Counts, run: range, whole: ConceptRows) -> ConceptRows:
        """Without the held-out articles. Only the rows that they add to differ from the `whole`."""
        owners = ROW_OWNER.of(counts.keys) - run.start
        differs = np.zeros(len(run), bool)
        differs[owners[len(of_all(counts).keys) :]] = True
        (cells,) = differs.take(owners).nonzero()
        rest = self.rows(of_the_rest(Counts(counts.keys[cells], counts.counts[cells])), run)
        rows = taken(joined([whole, rest]), np.arange(len(run)) + differs * len(run))
        return rows._replace(mentions=rest.mentions)

    def _salience(self, cells: Cells) -> Floats:
        """As `weights.salience`, with a concept in place of the word. Itself gets no weight."""
        seen: Ints = self._mentions.loose[cells.columns]
        shares = weights.tabulated(
            lambda n: n**weights.CONTEXT_POWER / self._smoothed, seen.clip(min=1)
        )
        found = weights.association(cells._replace(columns=np.arange(len(seen))), shares, 0.75)
        trust = seen / (seen + weights.HALF_TRUSTED_MENTIONS)
        salience: Floats = found.weights * trust * (cells.words != cells.columns)
        return salience


def _levels(rows: SparseRows) -> NDArray[np.uint8]:
    peaks = rows.spread(rows.reduced(np.maximum, rows.weights))
    levels: NDArray[np.uint8] = np.ceil(rows.weights * (254.9 / peaks)).astype(np.uint8)
    return levels
