"""Reads finished models, for a bridge or an extended model that is made of two."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from ssa_core.store.dbm import DbmReader
from ssa_core.store.reader import Store
from ssa_core.store.signatures import Signatures, signs
from ssa_core.store.tables import WORDS
from ssa_core.store.word_vectors import WordVectorBatch

from .arrays import Index, Ints, Keys, fingerprints

_TITLES_AT_ONCE, _WORDS_AT_ONCE = 1 << 16, 1024


def same_titles(own: Store, other: Store) -> Ints:
    """For each concept of one model, the number of the other's with the very same title, or -1."""
    theirs = _title_keys(other)
    order = theirs.argsort()
    places = Index(theirs[order]).find(_title_keys(own))
    return np.append(order, -1)[places]


def signed_stems(store: Store) -> Iterator[str]:
    """The words that have a signature."""
    positions = store.signatures[store.manifest.language.code].positions
    return (store.word_at(position).stem for position in positions.tolist())


def signatures_of(stems: Iterable[str], words: DbmReader, vectors: DbmReader) -> Signatures:
    """Of those of some words that two new tables have."""
    positions = [n for n in map(words.position, map(WORDS.key.encode, stems)) if n is not None]
    articles = [WORDS.value.decode(words.at(position)[1])[1] for position in positions]
    bits = [signs(np.empty((0, 0)))]
    for start in range(0, len(positions), _WORDS_AT_ONCE):
        rows = WordVectorBatch(
            [vectors.at(n)[1] for n in positions[start : start + _WORDS_AT_ONCE]]
        )
        bits.append(signs(np.hstack([rows.topic, rows.usage])))
    return Signatures(np.array(positions), np.array(articles), np.hstack(bits))


def _title_keys(store: Store) -> Keys:
    titles = store.titles()
    runs = iter(lambda: [*islice(titles, _TITLES_AT_ONCE)], [])
    return np.concatenate([fingerprints([]), *map(fingerprints, runs)])
