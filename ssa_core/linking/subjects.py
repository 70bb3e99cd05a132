"""The concepts that texts may be about, and the regression by which they become tags."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import regex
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
# A common noun has a low confidence since it is seldom linked, but a name since it is another's.
DOUBTFUL_NAME = 0.2
FEW_MENTIONS = 3  # So many more are presumed, which speak for nothing.

# `default_weights.toml` says what each is.
FEATURES = (
    *("bias", "length", "topic", "mentions", "links_from"),
    *("named", "mass", "first", "number", "title_words", "title_uses"),
)

_WORD = regex.compile(r"\p{L}.|.\p{L}|\p{Lo}")  # One letter is enough only in scripts like Chinese.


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
    (links, topics, stems), concepts = _read(linker, texts), linker.store.concepts
    order = np.argsort(links.texts << 32 | links.concepts, kind="stable")
    cells = (links.texts << 32 | links.concepts)[order]
    named, places = np.unique(cells, return_inverse=True)
    masses = np.bincount(places, links.scores[order])
    kept = _strongest(named, masses, MOST_NAMED)
    named, masses = named[kept], masses[kept]

    # Each named concept speaks for its neighbours, as strongly as the text mentions it.
    shares = masses / (np.bincount(named >> 32, masses)[named >> 32] + FEW_MENTIONS)
    neighbors = _neighbors(concepts, named, shares)
    linked, places, linkers = np.unique(neighbors.columns, return_inverse=True, return_counts=True)
    support = np.bincount(places, neighbors.weights, len(linked))
    (new,) = ((places_in(named, linked) < 0) & (linkers > 1)).nonzero()
    keys = np.sort(
        np.append(named, linked[new[_strongest(linked[new], support[new], MOST_UNNAMED)]])
    )

    edges = np.column_stack([cells.searchsorted(keys), cells.searchsorted(keys, "right")]).ravel()
    mentions = heads(SparseRows(edges, order, links.scores[order]), np.arange(0, len(edges), 2))
    owners = keys >> 32
    distinct, places = np.unique(keys & 0xFFFFFFFF, return_inverse=True)
    features = [
        np.ones(len(keys)),
        np.log1p([*map(len, texts)])[owners],
        np.vecdot(concepts.topics(distinct)[places], topics[owners]),
        np.log1p(concepts.mentions(distinct))[places],
        np.sqrt(np.append(support, 0)[places_in(linked, keys)]),
        *_mention_features(texts, links, mentions),
        *_title_features(linker, stems, keys, mentions.sizes()),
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


def _read(linker: Linker, texts: Sequence[str]) -> tuple[Links, Floats, Counter[tuple[int, str]]]:
    """The mentions but for those like £ and 2005; texts × axes of topics; and each text's stems."""
    store, runs, stems = linker.store, [], Counter[tuple[int, str]]()
    topics = np.zeros((len(texts), len(store.zero_vectors.topic)), np.float32)
    for numbers, _, tokens, links in linker.linked_parts(texts):
        ranks = store.ranks(tokens.ids)
        cells, counts = np.unique((tokens.texts << 32 | ranks)[ranks >= 0], return_counts=True)
        words = SparseRows.of(cells >> 32, cells & 0xFFFFFFFF, counts**COUNT_POWER, len(numbers))
        np.add.at(topics, numbers, store.concepts.context_topics.sums(words))
        of_types = linker.analyzer.language.stems([own.spelling for own in tokens.types.tokens])
        used = map(of_types.__getitem__, tokens.type_ids.tolist())
        stems.update(zip(numbers[tokens.texts].tolist(), used, strict=True))
        runs.append(links)
    links = in_order(runs)
    places = zip(*(column.tolist() for column in links[:3]), strict=True)
    spans = [texts[text][start:end] for text, start, end in places]
    is_word = np.array([_WORD.search(own) is not None for own in spans], bool)
    is_name = np.array([own[0].isupper() for own in spans], bool)
    is_kept = is_word & (links.scores >= DOUBTFUL_NAME * is_name)
    return taken(links, np.flatnonzero(is_kept)), unit_rows(topics), stems


def _mention_features(texts: Sequence[str], links: Links, mentions: SparseRows) -> Floats:
    """Those from "named" to "number" × subjects. They are 0 for a subject with no mention."""
    (named,) = mentions.sizes().nonzero()
    firsts = mentions.columns[mentions.ends[named]]
    places = zip(*(column[firsts].tolist() for column in links[:3]), strict=True)
    features = np.zeros((4, len(mentions.ends) - 1))
    features[:, named] = [
        np.ones(len(named)),
        np.log1p(mentions.reduced(np.add, mentions.weights)[named]),
        np.log1p(links.starts[firsts] / 100),
        [texts[n][start].isdigit() or texts[n][end - 1].isdigit() for n, start, end in places],
    ]
    return features


def _title_features(
    linker: Linker, stems: Counter[tuple[int, str]], keys: Ints, mentions: Ints
) -> Floats:
    """The last two × subjects. They tell "Mobile phone" from "Mobile, Alabama".

    Titles are in the model's own language. In a bridge's other one, mentions stand in for them.
    """
    language, concepts = linker.store.manifest.language, (keys & 0xFFFFFFFF).tolist()
    if linker.analyzer.code != language.code:
        return np.array([mentions > 0, np.log1p(mentions)])
    titles = {own: language.terms(linker.title(own)) or ["-"] for own in {*concepts}}
    pairs = zip((keys >> 32).tolist(), concepts, strict=True)
    uses = np.array([stems[text, stem] for text, concept in pairs for stem in titles[concept]])
    sizes = np.array([len(titles[concept]) for concept in concepts], int)
    owners = np.arange(len(keys)).repeat(sizes)
    return np.array([np.bincount(owners, own) / sizes for own in (uses > 0, np.log1p(uses))])
