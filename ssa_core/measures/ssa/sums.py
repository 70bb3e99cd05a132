"""Each text's weighted sums of its terms' vectors: all that the comparison of whole texts needs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.ssa.formula import concepts_kept, hub_scaling
from ssa_core.measures.ssa.settings import Settings
from ssa_core.measures.ssa.term_vectors import TermVectors, as_shares, scaled, summed, weighted
from ssa_core.measures.ssa.terms import KEY_BITS, Terms, counted
from ssa_core.store.rows import Ints
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import Floats, inverse_lengths, quantized


class Dense(NamedTuple):
    """Texts × axes in whole numbers, and what gives each row its true length."""

    levels: NDArray[np.float32]
    scales: Floats


class Sums(NamedTuple):
    """Of n texts. The sparse rows have rising columns."""

    bags: SparseRows  # texts × the rows of their `TermVectors`, with each term's weight
    # What is not known of a term is an axis of its own. With those, a topic has length 1.
    topic: Dense
    own_axes: SparseRows
    usage: Dense  # the mean of the terms', as are the senses
    senses: SparseRows
    concepts: SparseRows  # with length 1, or less if the terms are guesses
    hub_scaling: Floats
    wording: SparseRows  # the distinct terms and stop words
    lengths: Ints

    @classmethod
    def of(cls, terms: Terms, bags: SparseRows, vectors: TermVectors, settings: Settings) -> "Sums":
        """`bags` are those of `terms`, with the rows of `vectors` for their columns."""
        bags = bags_with_weights(bags, vectors, settings)
        shares, most = as_shares(bags), concepts_kept(terms.lengths, settings)
        topic, own_axes = topic_of(bags, vectors)
        concepts = summed(weighted(bags, vectors.scales[:, 2]), vectors.concepts, most)
        known = np.sqrt(1 - own_axes.reduced(np.add, own_axes.weights**2).clip(max=1))
        scaling, wording = (
            hub_scaling(vectors.hubness, vectors.focus, settings),
            counted(terms.sequences),
        )
        return cls(
            bags=bags,
            topic=topic,
            own_axes=own_axes,
            usage=Dense(*vectors.mean_usage(bags)),
            senses=summed(weighted(shares, vectors.scales[:, 3]), vectors.senses, most),
            concepts=scaled(concepts, known * concepts.inverse_lengths()),
            hub_scaling=shares.reduced(np.add, weighted(shares, scaling).weights),
            wording=wording._replace(weights=np.ones(len(wording.columns))),
            lengths=terms.lengths,
        )


def bags_with_weights(bags: SparseRows, vectors: TermVectors, settings: Settings) -> SparseRows:
    """From counts n to (1 + ln n) times a power of each term's weight."""
    return weighted(
        bags._replace(weights=1 + np.log(bags.weights)), vectors.weights**settings.weight
    )


def topic_of(bags: SparseRows, vectors: TermVectors) -> tuple[Dense, SparseRows]:
    """The fields `topic` and `own_axes` of `Sums`, from bags with their weights."""
    own = weighted(bags, np.sqrt(1 - vectors.known**2))
    own = own._replace(columns=vectors.identities[own.columns]).where(own.weights > 0)
    # Two spellings of one unseen word share an axis.
    cells, places = np.unique(own.owners() << KEY_BITS | own.columns, return_inverse=True)
    weights = np.bincount(places, own.weights).astype(np.float64)
    own = SparseRows.of(cells >> KEY_BITS, cells & (1 << KEY_BITS) - 1, weights, len(bags.ends) - 1)

    topic = weighted(bags, vectors.scales[:, 0]).times(vectors.topic)
    squares, levels = np.vecdot(topic, topic).astype(np.float64), quantized(topic)
    lengths = np.sqrt(squares + own.reduced(np.add, own.weights**2)).clip(min=1e-30)
    return Dense(levels, np.sqrt(squares) / lengths * inverse_lengths(levels)), scaled(
        own, 1 / lengths
    )
