"""A batch of texts as bags of terms. A term is a word, a concept, or a word that the model lacks.

Each has a key that does not depend on the batch: a word's is its id, and the others' lie above.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ssa_core.analysis.words import NO_WORD
from ssa_core.measures.ssa.name_views import Name
from ssa_core.measures.ssa.names import Reading
from ssa_core.store.arrays import ends_of, ranges
from ssa_core.store.dbm import fingerprint
from ssa_core.store.reader import Store
from ssa_core.store.rows import Ints, cut
from ssa_core.store.values import SparseRows, Word

CONCEPTS, UNSEEN, STOP_WORDS = 1 << 44, 2 << 44, 3 << 44  # where each kind's keys start
KEY_BITS = 46

HASH_SHIFT = 20


class Terms(NamedTuple):
    """Of n texts."""

    sequences: SparseRows  # the keys of each text's terms and stop words, in order
    bags: SparseRows  # the keys of its distinct terms, rising, with their counts
    lengths: Ints  # from each text's first term to its last. A name is one word.
    unseen: dict[int, Word]  # by key

    @classmethod
    def of(cls, reading: Reading) -> "Terms":
        """A negation is a term too, though it is a stop word. An opening article is left out."""
        tokens, (keys, kept, unseen) = reading.tokens, token_keys(reading)
        owners, keys = tokens.texts[kept], keys[kept]
        (firsts,) = (
            (np.diff(owners, prepend=-1) > 0) & (np.diff(owners, append=-1) == 0)
        ).nonzero()
        articles = firsts[(keys[firsts] >= STOP_WORDS) & tokens.determiners[kept[firsts]]]
        owners, keys = np.delete(owners, articles), np.delete(keys, articles)
        return cls._of(SparseRows.of(owners, keys, keys, len(reading.tokens.plain_texts)), unseen)

    @classmethod
    def of_words(cls, texts: Sequence[Sequence[Word]], store: Store) -> "Terms":
        """From the terms of `Text`s."""
        words = [word for text in texts for word in text]
        keys, unseen = store.word_keys.find_many([word.stem for word in words]), {}
        for place in np.flatnonzero(keys < 0).tolist():
            if isinstance(word := words[place], Name):
                keys[place] = CONCEPTS + word.entry.concepts[0]
            else:
                keys[place] = key = _unseen_key(word)
                unseen[key] = word
        return cls._of(SparseRows(ends_of(np.array([*map(len, texts)], int)), keys, keys), unseen)

    @classmethod
    def _of(cls, sequences: SparseRows, unseen: dict[int, Word]) -> "Terms":
        is_term = sequences.columns < STOP_WORDS
        before = ends_of(is_term.astype(np.int64))
        first, last = (
            sequences.spread(before[sequences.ends[:-1]]),
            sequences.spread(before[sequences.ends[1:]]),
        )
        is_inside = (before[1:] > first) & (before[:-1] < last)
        lengths = sequences.where(is_inside | (first == last)).sizes()
        return cls(sequences, counted(sequences.where(is_term)), lengths, unseen)

    def part(self, start: int, stop: int) -> "Terms":
        """A run of the texts."""
        sequences, bags = (cut(rows, start, stop) for rows in (self.sequences, self.bags))
        return Terms(sequences, bags, self.lengths[start:stop], self.unseen)


def token_keys(reading: Reading) -> tuple[Ints, Ints, dict[int, Word]]:
    """Each token's key; the places of those that count, which a name's first does; the unseen."""
    tokens, names, _ = reading
    vocabulary, unseen = tokens.vocabulary, dict[int, Word]()
    keys = np.where(
        tokens.ids == NO_WORD, STOP_WORDS + (tokens.hashes >> HASH_SHIFT).view("i8"), tokens.ids
    )
    lacking = (tokens.ids >= vocabulary.first_unseen) | (tokens.negations & (tokens.ids == NO_WORD))
    for place in np.flatnonzero(lacking).tolist():
        word = vocabulary[tokens.ids.item(place)]
        keys[place] = key = _unseen_key(word)
        unseen[key] = word
    is_kept = np.ones(len(keys), bool)
    is_kept[tokens.compounds + 1] = False
    if names:
        starts, stops, concepts = np.array([(*n[:2], n.entry.concepts[0]) for n in names]).T
        is_kept[ranges(starts, stops - starts)] = False
        is_kept[starts], keys[starts] = True, CONCEPTS + concepts
    return keys, np.flatnonzero(is_kept), unseen


def counted(rows: SparseRows) -> SparseRows:
    """Each row's distinct keys, rising, with their counts."""
    cells, counts = np.unique(rows.owners() << KEY_BITS | rows.columns, return_counts=True)
    return SparseRows.of(cells >> KEY_BITS, cells & (1 << KEY_BITS) - 1, counts, len(rows.ends) - 1)


def _unseen_key(word: Word) -> int:
    """All negations are one term: the word with no stem."""
    return UNSEEN + (fingerprint(f"{word.stem} {word.spelling}".encode()) >> HASH_SHIFT)
