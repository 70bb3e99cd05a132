"""The concepts that texts may be about, and the regression by which they become tags."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.linking.linker import Linker, Links, in_order
from ssa_core.linking.weights import default_weights, dot, logistic
from ssa_core.store.columns import places_in
from ssa_core.store.concept_rows import Concepts
from ssa_core.store.rows import Ints, heads, taken
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import Floats, unit_rows

MOST_NAMED, MOST_UNNAMED = 40, 8  # subjects of one text
COUNT_POWER = 0.7  # of a word's uses, in a text's topic

# `default_weights.toml` says what each is.
FEATURES = (
    *("bias", "length", "topic", "mentions", "links_from", "named", "count", "confidence"),
    *("first", "capital", "phrase", "number", "capital_mentions", "count_mentions"),
)


class Subjects(NamedTuple):
    """Of some texts. A key is a text's number times 2³² plus a concept."""

    keys: Ints  # rising
    features: Floats  # subjects × `FEATURES`
    links: Links
    mentions: SparseRows  # subjects × the links that name each
    neighbors: SparseRows  # named subjects × their neighbours' keys, by the support that they give

    def reasons(self, subject: int, most: int) -> Ints:
        """The first links of the concepts that speak most for one that the text never names."""
        (named,) = self.mentions.sizes().nonzero()
        (cells,) = (self.neighbors.columns == self.keys[subject]).nonzero()
        cells = cells[np.argsort(-self.neighbors.weights[cells], kind="stable")[:most]]
        speakers = named[self.neighbors.ends.searchsorted(cells, "right") - 1]
        return np.sort(self.mentions.columns[self.mentions.ends[speakers]])

    def confidences(self, weights: Floats) -> Floats:
        """That each is a main subject of its text."""
        return logistic(dot(self.features, weights))


def tag_weights(table: Mapping[str, float]) -> Floats:
    """From a manifest's table; or the default ones, if that is empty."""
    table = table or default_weights()["tags"]
    return np.array([table[name] for name in FEATURES])


def subjects_of(linker: Linker, texts: Sequence[str]) -> Subjects:
    """The concepts that a text mentions most, and those to which several of these are linked."""
    (links, topics), concepts = _linked(linker, texts), linker.store.concepts
    order = np.argsort(links.texts << 32 | links.concepts, kind="stable")
    cells = (links.texts << 32 | links.concepts)[order]
    named, places = np.unique(cells, return_inverse=True)
    masses = np.bincount(places, links.scores[order])
    kept = _strongest(named, masses, MOST_NAMED)
    named, masses = named[kept], masses[kept]

    # Each named concept speaks for its neighbours, as strongly as the text mentions it.
    shares = masses / np.bincount(named >> 32, masses)[named >> 32]
    neighbors = _neighbors(concepts, named, shares)
    linked, places, linkers = np.unique(neighbors.columns, False, True, True)
    support = np.bincount(places, neighbors.weights, len(linked))
    (new,) = ((places_in(named, linked) < 0) & (linkers > 1)).nonzero()
    keys = np.sort(
        np.append(named, linked[new[_strongest(linked[new], support[new], MOST_UNNAMED)]])
    )

    edges = np.column_stack([cells.searchsorted(keys), cells.searchsorted(keys, "right")]).ravel()
    mentions = heads(SparseRows(edges, order, links.scores[order]), np.arange(0, len(edges), 2))
    owners = keys >> 32
    distinct, places = np.unique(keys & 0xFFFFFFFF, return_inverse=True)
    known = np.log1p(concepts.mentions(distinct))[places]
    _, count, *_, capital, _, _ = of_mentions = _mention_features(texts, links, mentions)
    features = [
        np.ones(len(keys)),
        np.log1p([*map(len, texts)])[owners],
        np.vecdot(concepts.topics(distinct)[places], topics[owners]),
        known,
        np.sqrt(np.append(support, 0)[places_in(linked, keys)]),
        *of_mentions,
        capital * known,
        count * known / 5,
    ]
    return Subjects(keys, np.transpose(features), links, mentions, neighbors)


def _neighbors(concepts: Concepts, keys: Ints, lengths: Floats) -> SparseRows:
    """Of each text's concept, as keys of the same text, in rows of those lengths."""
    rows = concepts.rows.take(keys & 0xFFFFFFFF, words=0).neighbors
    weights = rows.weights * rows.spread(rows.inverse_lengths() * lengths)
    return SparseRows(rows.ends, rows.spread(keys >> 32 << 32) | rows.columns, weights)


def _strongest(keys: Ints, weights: NDArray[np.number], most: int) -> Ints:
    """The places of each text's `most` heaviest keys, rising."""
    owners = keys >> 32
    order = np.lexsort((-weights, owners))
    return np.sort(order[np.arange(len(keys)) - owners.searchsorted(owners) < most])


def _linked(linker: Linker, texts: Sequence[str]) -> tuple[Links, Floats]:
    """The texts' mentions but for those like £ and 2005; and their topics, as texts × axes."""
    store, runs = linker.store, []
    topics = np.zeros((len(texts), len(store.zero_vectors.topic)), np.float32)
    for part in linker.linked_parts(texts):
        ranks = store.ranks(part.tokens.ids)
        cells, counts = np.unique((part.tokens.texts << 32 | ranks)[ranks >= 0], return_counts=True)
        words = SparseRows.of(cells >> 32, cells & 0xFFFFFFFF, counts**COUNT_POWER, len(part.texts))
        np.add.at(topics, part.texts, store.concepts.context_topics.sums(words))
        runs.append(part.links)
    links = in_order(runs)
    places = zip(*(column.tolist() for column in links[:3]), strict=True)
    has_letter = [any(map(str.isalpha, texts[text][start:end])) for text, start, end in places]
    return taken(links, np.flatnonzero(has_letter)), unit_rows(topics)


def _mention_features(texts: Sequence[str], links: Links, mentions: SparseRows) -> Floats:
    """Those from "named" to "number" × subjects. They are 0 for a subject with no mention."""
    sizes = mentions.sizes()
    (named,) = sizes.nonzero()
    firsts, lasts = mentions.columns[[mentions.ends[named], mentions.ends[named + 1] - 1]]
    places = zip(*(column[lasts].tolist() for column in links[:3]), strict=True)
    words = [texts[text][start:end] for text, start, end in places]
    features = np.zeros((7, len(sizes)))
    features[:, named] = [
        np.ones(len(named)),
        np.log(sizes[named]),
        mentions.reduced(np.maximum, mentions.weights)[named],
        np.log1p(links.starts[firsts] / 100),
        [own[0].isupper() for own in words],
        [" " in own for own in words],
        [own[0].isdigit() or own[-1].isdigit() for own in words],
    ]
    return features
