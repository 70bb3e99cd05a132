"""How well each sense suits its text: by topic, and by its links to the other mentions' senses."""

import numpy as np

from ssa_core.analysis.tokens import Ints, Tokens
from ssa_core.linking.candidates import Candidates
from ssa_core.linking.spotting import Spans
from ssa_core.store.arrays import ends_of, ranges
from ssa_core.store.reader import Store
from ssa_core.store.rows import heads
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import Floats, unit_rows

NEAR_WORDS = 30  # on each side of a mention
PASSAGE_WORDS = 1000  # Only the mentions of one passage of a longer text support each other.


def passages_of(tokens: Tokens, starts: Ints) -> tuple[Ints, Ints]:
    """For some words: the first word of each one's passage, and that passage's length."""
    texts = tokens.texts[starts]
    firsts, lengths = tokens.text_ends[texts], np.diff(tokens.text_ends)[texts]
    sizes = lengths // (lengths // PASSAGE_WORDS + 1) + 1
    return starts - (starts - firsts) % sizes, sizes


def context_features(
    store: Store, tokens: Tokens, spans: Spans, candidates: Candidates, beliefs: Floats
) -> Floats:
    """Senses × the last of `weights.FEATURES`. Each sense is believed so much without context."""
    spread, (passages, lengths) = candidates.rows.spread, passages_of(tokens, spans.starts)
    concepts, places = np.unique(candidates.concepts, return_inverse=True)
    rows = store.concepts.rows.take(concepts, words=0)
    near = _near_topics(store, tokens, spans).repeat(candidates.rows.sizes(), axis=0)
    cosines = np.vecdot(store.concepts.topics(concepts)[places], near)

    # A name is the same in any case and number. A wiki link is a name of its own.
    keys = spans.lemmas + (passages << 32 | spans.linked + 1).view(np.uint64)
    _, names, repeats = np.unique(keys, return_inverse=True, return_counts=True)
    neighbors = rows.neighbors._replace(
        weights=rows.neighbors.weights * rows.neighbors.spread(rows.neighbors.inverse_lengths())
    )
    # Each sense of a name counts once, as much as it is believed at its likeliest mention.
    _, firsts, senses = np.unique(spread(names) << 32 | candidates.concepts, True, True)
    believed = np.zeros(len(firsts))
    np.maximum.at(believed, senses, beliefs)
    links = _coherence(
        spread(passages)[firsts] << 32,
        spread(names)[firsts],
        candidates.concepts[firsts],
        heads(neighbors, places[firsts]),
        believed,
    )
    counts = np.log(
        [rows.mentions[places] + 1.0, spread(lengths), spread(repeats[names])], dtype=float
    )
    return np.vstack([cosines, links[:, senses], counts]).T


def _near_topics(store: Store, tokens: Tokens, spans: Spans) -> Floats:
    """Spans × axes: the topic of the words around each, without its own."""
    ranks = store.ranks(tokens.ids)
    (known,) = (ranks >= 0).nonzero()
    texts = tokens.texts[spans.starts]
    before = np.maximum(spans.starts - NEAR_WORDS, tokens.text_ends[texts])
    after = np.minimum(spans.stops + NEAR_WORDS, tokens.text_ends[texts + 1])
    edges = known.searchsorted(np.column_stack([before, spans.starts, spans.stops, after]).ravel())
    sizes = edges[1::2] - edges[::2]
    words = ranks[known[ranges(edges[::2], sizes)]]
    around = SparseRows(ends_of(sizes)[::2], words, np.ones(len(words)))
    return unit_rows(store.concepts.context_topics.sums(around))


def _coherence(
    passages: Ints, names: Ints, concepts: Ints, neighbors: SparseRows, beliefs: Floats
) -> Floats:
    """4 × senses: links to, links from, links shared with, and being the other names' senses.

    The senses of one name lend each other no support.
    """
    count, spread = len(concepts), neighbors.spread
    # The cells are first each sense's own concept, and then all their neighbours.
    cells = np.append(passages | concepts, spread(passages) | neighbors.columns)
    _, by_concept = np.unique(cells, return_inverse=True)
    _, by_name = np.unique(np.append(names, spread(names)) << 32 | by_concept, return_inverse=True)

    def from_others(part: slice, values: Floats) -> Floats:
        everyone, own = (np.bincount(n[part], values, len(cells))[n] for n in (by_concept, by_name))
        support: Floats = (everyone - own).clip(min=0)
        return support

    meant = from_others(slice(count), beliefs)
    linked = from_others(slice(count, None), neighbors.weights * spread(beliefs))
    to, shared = (neighbors.reduced(np.add, neighbors.weights * n[count:]) for n in (meant, linked))
    return np.log1p(np.sqrt([to, linked[:count], shared, meant[:count]]))
