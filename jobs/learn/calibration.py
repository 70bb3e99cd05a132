"""Scores random pairs of words and of texts from the dump, on which the scale of scores rests."""

from itertools import dropwhile, pairwise
from typing import NamedTuple

import numpy as np

from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.scale import LENGTHS, SHARES
from ssa_core.store.arrays import ends_of, ranges
from ssa_core.store.reader import Store
from ssa_core.store.rows import heads
from ssa_core.store.values import SparseRows

from ..corpus.arrays import Ints, Keys, Mask, draws, mixed
from ..corpus.articles import Articles, Opens
from .pairs import with_words

TEXTS = 800  # that are drawn, about
# With fewer of either, many random pairs are truly related, so the default scale is better.
LEAST_TEXTS, LEAST_ARTICLES = 100, 300
SIDES, SIDE_WORDS = 600, 16_000  # of one length, at most. Each of one half meets each of the other.


class Samples(NamedTuple):
    """Texts that each start with a sentence."""

    keys: Keys
    texts: SparseRows  # the id of each word, or -1 for a stop word or a rare one


def samples_of(block: Articles, left_out: Mask, words: Ints, tokens: int) -> Samples:
    """`words` has the id of each spelling, and the corpus has so many `tokens`."""
    starts, _, owners, opens, patterns = block.sentences
    keys = mixed(block.titles[owners] + patterns + np.uint64(1))
    content = np.add.reduceat(block.content.take(block.tokens), starts, dtype=np.int32)
    chosen = ~left_out & (opens != Opens.SECTION) & (draws(keys) * tokens < TEXTS * content)
    starts, ends = starts[chosen], np.flatnonzero(block.tokens == 0)[owners[chosen]]
    sizes = np.minimum(ends - starts, LENGTHS[-1] + LENGTHS[1])
    ids = words[block.tokens[ranges(starts, sizes)]].astype(np.int32)
    texts = SparseRows(ends_of(sizes), ids, np.ones(len(ids), np.uint8))
    return Samples(with_words(keys[chosen], texts), texts)


def random_scores(store: Store, samples: Samples) -> tuple[tuple[float, ...], ...]:
    """For each of `LENGTHS`: the raw scores under which `SHARES` of the random pairs lie."""
    order = np.unique(samples.keys, return_index=True)[1][: 2 * TEXTS]
    if len(order) < LEAST_TEXTS or store.manifest.counts.articles < LEAST_ARTICLES:
        return ()
    measure, spelled, rows = Ssa(store), _spelled(store, heads(samples.texts, order)), []
    for length in LENGTHS:
        sides = [" ".join(words[:length]) for words in spelled]
        sides = [*dict.fromkeys(filter(None, sides))][: min(SIDES, SIDE_WORDS // length)]
        scores = measure.raw_scores(sides[: len(sides) // 2], sides[len(sides) // 2 :])
        if len(scores) < LEAST_TEXTS:
            return ()
        rows.append(tuple(np.quantile(scores, SHARES).round(4).tolist()))
    return tuple(rows)


def _spelled(store: Store, texts: SparseRows) -> list[list[str]]:
    """Each text from its first known word on. One stop word stands in for all other words."""
    language = store.manifest.language
    filler = min(language.stop_set - {*language.negations}, key=lambda w: (len(w), w), default="")
    ids, places = np.unique(texts.columns, return_inverse=True)
    spellings = [filler] * int(ids.min(initial=0) < 0) + [
        w.spelling for w in store.words_at(ids[ids >= 0])
    ]
    words = [*map(spellings.__getitem__, places.tolist())]
    runs = (words[start:stop] for start, stop in pairwise(texts.ends.tolist()))
    return [[*dropwhile(filler.__eq__, run)] for run in runs]
