"""How well each sense of each name suits a passage: by topic, by words and by links."""

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.concept_rows import Concepts, ConceptVectors

NEAR_WORDS = 20  # on each side of a mention

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]


class Context:
    """Of one model."""

    def __init__(self, concepts: Concepts) -> None:
        self._concepts = concepts
        self.vectors = concepts.vectors

    def topics(self, ranks: Ints, starts: Ints, stops: Ints) -> tuple[Floats, Floats]:
        """For each mention, the topic of the words near it and of all words, without its own.

        `ranks` has each word of the passage among the context words, or -1.
        """
        known = np.flatnonzero(ranks >= 0)
        rows = self._concepts.context_topics.rows(ranks[known])
        running = np.zeros((len(known) + 1, rows.shape[1]), np.float32)
        np.cumsum(rows, axis=0, out=running[1:])
        edges = starts - NEAR_WORDS, starts, stops, stops + NEAR_WORDS
        before, start, stop, after = running[known.searchsorted(edges)]
        return _unit(after - stop + start - before), _unit(running[-1] - stop + start)

    def shared_words(self, senses: list[ConceptVectors], ranks: Ints) -> Floats:
        """For each sense, the weight of those of its row's words that the passage has."""
        present = np.zeros(len(self._concepts.context_topics.scales) + 1, bool)
        present[ranks] = True
        words, weights = (np.concatenate([s[n] for s in senses]) for n in (2, 3))
        owners = np.repeat(np.arange(len(senses)), [len(sense.words) for sense in senses])
        return np.bincount(owners, weights**2 * present[words], len(senses)).astype(np.float64)


def coherence(senses: list[ConceptVectors], concepts: Ints, names: Ints, beliefs: Floats) -> Floats:
    """4 × senses: links out to, links in from, links shared with, and being another name's sense.

    Sense n is `concepts[n]` for the name `names[n]`, and is believed so much. A name's senses lend
    each other no support.
    """
    size = len(senses)
    owners = np.repeat(np.arange(size), [len(sense.neighbors) for sense in senses])
    weights = np.concatenate([sense.neighbor_weights for sense in senses])
    # The cells are first each sense's own concept, and then all their neighbours.
    cells = np.concatenate([concepts, *(sense.neighbors for sense in senses)])
    _, by_concept = np.unique(cells, return_inverse=True)
    _, by_name = np.unique(
        np.append(names, names[owners]) * len(cells) + by_concept, return_inverse=True
    )

    def from_others(part: slice, values: Floats) -> Floats:
        everyone, own = (np.bincount(n[part], values, len(cells))[n] for n in (by_concept, by_name))
        support: Floats = (everyone - own).clip(min=0)
        return support

    meant, linked = (
        from_others(slice(size), beliefs),
        from_others(slice(size, None), weights * beliefs[owners]),
    )
    out, shared = (np.bincount(owners, weights * cell[size:], size) for cell in (meant, linked))
    return np.log1p(np.sqrt([out, linked[:size], shared, meant[:size]]))


def _unit(rows: Floats) -> Floats:
    scaled: Floats = rows / np.sqrt(np.vecdot(rows, rows)).clip(min=1e-3)[:, None]
    return scaled
