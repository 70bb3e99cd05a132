"""The vectors and weights of some terms, side by side in arrays."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.columns import fingerprints
from ssa_core.store.reader import Store
from ssa_core.store.rows import Ints, count_of, cut, end_to_end, heads
from ssa_core.store.tables import SSA, WORDS
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import FULL_BYTE, Floats, idf_of, inverse_lengths, quantized
from ssa_core.text.words import is_number

USUAL_HUBNESS = 0.39  # A word with this hubness keeps its cosines as they are.
MOST_CONCEPTS = 400  # of a term
START_LETTERS = 4
RARE_IDF = float(idf_of(0, 1))

_MOST_BAGS = 1 << 14  # whose numbers fit into a sorted key
_LEVELS = 256  # A text's heaviest term has its weights in bytes multiplied by this.


class TermVectors(NamedTuple):
    """Of n terms. Vectors are in whole numbers, so that their products are exact."""

    topic: NDArray[np.float32]  # n × axes
    usage: NDArray[np.float32]
    concepts: SparseRows  # strongest first, as are the senses
    senses: SparseRows
    scales: NDArray[np.float64]  # n × 4: what gives those four their true lengths, of 1 at most
    known: Floats  # 1, but for an unseen word how far the guess at it is trusted
    hubness: Floats
    focus: Floats
    idf: Floats
    is_number: NDArray[np.bool_]
    identities: Ints  # Two terms are the same if these are equal,
    starts: Ints  # and begin with the same letters if these are. Both are hashes.
    endings: Ints  # the last two letters

    @classmethod
    def of_words(cls, store: Store, ids: Ints, most: Ints | int = MOST_CONCEPTS) -> "TermVectors":
        """Each with its `most` strongest concepts."""
        rows = store.columns(SSA).take(ids, concepts=most, senses=most, collocates=0)
        words = store.columns(WORDS).take(ids, keys=0)
        spellings = words.spellings.texts()
        scales = [
            rows.scales[:, 1],
            rows.scales[:, 2],
            rows.scales[:, 0],
            np.full(len(ids), 1 / FULL_BYTE),
        ]
        return cls(
            topic=rows.topic.astype(np.float32),
            usage=rows.usage.astype(np.float32),
            concepts=rows.concepts,
            senses=rows.senses,
            scales=np.column_stack(scales),
            known=np.ones(len(ids)),
            hubness=rows.hubness.astype(np.float64),
            focus=rows.focus.astype(np.float64),
            idf=idf_of(words.articles, store.manifest.all_articles),
            is_number=np.array([*map(is_number, spellings)], bool),
            identities=ids.astype(np.int64),
            starts=starts_of(spellings),
            endings=endings_of(spellings),
        )

    def blank(self, count: int) -> "TermVectors":
        """Rare words with no vectors, and as many axes as these."""
        none = SparseRows(np.zeros(count + 1, int), np.empty(0, np.uint32), np.empty(0, np.uint8))
        return TermVectors(
            topic=np.zeros((count, self.topic.shape[1]), np.float32),
            usage=np.zeros((count, self.usage.shape[1]), np.float32),
            concepts=none,
            senses=none,
            scales=np.zeros((count, 4)),
            known=np.ones(count),
            hubness=np.full(count, USUAL_HUBNESS),
            focus=np.ones(count),
            idf=np.full(count, RARE_IDF),
            is_number=np.zeros(count, bool),
            identities=np.zeros(count, np.int64),
            starts=np.zeros(count, np.int64),
            endings=np.zeros(count, np.int64),
        )

    def mixed(self, bags: SparseRows) -> "TermVectors":
        """A term for each row of `bags`, whose columns are these terms.

        Its topic and its concepts are their sums, with length 1, and its usage is their mean.
        """
        topic = quantized(weighted(bags, self.scales[:, 0]).times(self.topic))
        usage, usage_scales = self.mean_usage(bags)
        concepts = _as_bytes(summed(weighted(bags, self.scales[:, 2]), self.concepts))
        made = self.blank(len(topic))._replace(topic=topic, usage=usage, concepts=concepts)
        made.scales.T[:3] = inverse_lengths(topic), usage_scales, concepts.inverse_lengths()
        return made

    def mean_usage(self, bags: SparseRows) -> tuple[NDArray[np.float32], Floats]:
        """For each bag: whole numbers, and their scale. Words of unlike usage give a short mean."""
        usage = weighted(as_shares(bags), self.scales[:, 1]).times(self.usage)
        levels = quantized(usage)
        return levels, np.sqrt(np.vecdot(usage, usage), dtype=np.float64).round(
            4
        ) * inverse_lengths(levels)

    @property
    def weights(self) -> Floats:
        """Each term's weight in a text."""
        return self.focus * self.idf

    def first_senses(self) -> Ints:
        """Each term's commonest sense, or -1."""
        firsts = np.full(count_of(self), -1)
        (linked,) = self.senses.sizes().nonzero()
        firsts[linked] = self.senses.columns[self.senses.ends[linked]]
        return firsts


def starts_of(spellings: list[str]) -> Ints:
    """A hash of each word's first letters, or 0 if it is short or a number."""
    starts = [spelling[:START_LETTERS].lower() for spelling in spellings]
    has_start = [len(start) == START_LETTERS and not start[0].isdigit() for start in starts]
    return np.where(has_start, fingerprints(starts).view(np.int64), 0)


def endings_of(spellings: list[str]) -> Ints:
    """The last two letters of each, as one number."""
    return np.array([spelling[-2:] for spelling in spellings], "U2").view(np.int64)


def weighted(bags: SparseRows, factors: Floats) -> SparseRows:
    """With each cell's weight multiplied by its column's factor."""
    return SparseRows(bags.ends, bags.columns, bags.weights * factors.take(bags.columns))


def scaled(rows: SparseRows, factors: Floats) -> SparseRows:
    """With each row multiplied by its factor."""
    return SparseRows(rows.ends, rows.columns, rows.weights * rows.spread(factors))


def as_shares(bags: SparseRows) -> SparseRows:
    """With weights that add up to 1 in each row."""
    totals = bags.reduced(np.add, bags.weights).clip(min=1e-30)
    return bags._replace(weights=bags.weights / bags.spread(totals))


def summed(bags: SparseRows, rows: SparseRows, most: Any = None) -> SparseRows:
    """The product of `bags` and `rows`, with rising columns.

    `rows` have weights in a byte, and for bag n they are cut after `most[n]` cells. The weights are
    added as whole numbers, in the low bits of the keys that are sorted.
    """
    if (count := len(bags.ends) - 1) > _MOST_BAGS:
        runs = (
            slice(start, min(start + _MOST_BAGS, count)) for start in range(0, count, _MOST_BAGS)
        )
        return end_to_end(
            [
                summed(cut(bags, r.start, r.stop), rows, None if most is None else most[r])
                for r in runs
            ]
        )
    units = bags.reduced(np.maximum, bags.weights).clip(min=1e-30) / _LEVELS
    cells = heads(rows, bags.columns, None if most is None else bags.spread(most))
    factors = np.rint(bags.weights / bags.spread(units)).astype(np.int64)
    keys = cells.spread(factors) * cells.weights
    keys |= cells.spread(bags.owners() << 48) | cells.columns.astype(np.int64) << 16
    keys.sort()
    levels, keys = keys & 0xFFFF, keys >> 16
    is_last = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=is_last[:-1])
    (lasts,) = is_last.nonzero()
    keys, sums = keys.take(lasts), levels.cumsum().take(lasts)
    sums[1:] -= sums[:-1].copy()
    product = SparseRows(
        keys.searchsorted(np.arange(len(units) + 1) << 32), keys & 0xFFFFFFFF, sums
    )
    return product._replace(weights=sums * product.spread(units))


def _as_bytes(rows: SparseRows) -> SparseRows:
    """As a word's concepts are stored."""
    peaks = rows.spread(rows.reduced(np.maximum, rows.weights)).clip(min=1e-30)
    levels = rows._replace(weights=np.rint(rows.weights * (255 / peaks)).astype(np.uint8))
    levels = levels.where(levels.weights > 0).strongest_first()
    return heads(levels, np.arange(len(rows.ends) - 1), MOST_CONCEPTS)
