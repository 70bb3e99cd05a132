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
from ssa_core.store.word_vectors import Floats

CONCEPTS, UNSEEN, STOP_WORDS = 1 << 44, 2 << 44, 3 << 44  # where each kind's keys start
KEY_BITS = 46

HASH_SHIFT = 20


class Terms(NamedTuple):
    """Of n texts."""

    sequences: SparseRows  # the keys of each text's terms and stop words, in order
    bags: SparseRows  # the keys of its distinct terms, rising, with their counts
    outer: Floats  # n × 2: the sum of the keys of the stop words before the sequence, and after it
    unseen: dict[int, Word]  # by key

    @classmethod
    def of(cls, reading: Reading) -> "Terms":
        """A negation is a term too, though it is a stop word."""
        keys, kept, unseen = token_keys(reading)
        tokens = reading.tokens
        is_no_article = ~tokens.determiners[kept]
        rows = SparseRows.of(tokens.texts[kept], keys[kept], is_no_article, len(tokens.plain_texts))
        return cls._of(rows, unseen)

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
        """Stop words before a text's first term and after its last go, unless it has no term.

        Those with the weight 0, the articles, are not even `outer` ones.
        """
        is_term = sequences.columns < STOP_WORDS
        before = ends_of(is_term.astype(np.int64))
        first, last = (
            sequences.spread(before[sequences.ends[:-1]]),
            sequences.spread(before[sequences.ends[1:]]),
        )
        is_outer = np.array([before[1:] == first, before[:-1] == last]) & (first < last)
        keys = sequences.columns * (sequences.weights > 0)
        outer = np.column_stack([sequences.reduced(np.add, keys * own) for own in is_outer])
        inner = sequences.where(~is_outer.any(axis=0))
        return cls(inner, counted(sequences.where(is_term)), outer, unseen)

    @property
    def lengths(self) -> Ints:
        """Of the sequences. A name is one word, and "the moon" as long as "moon"."""
        return self.sequences.sizes()

    def part(self, start: int, stop: int) -> "Terms":
        """A run of the texts."""
        sequences, bags = (cut(rows, start, stop) for rows in (self.sequences, self.bags))
        return Terms(sequences, bags, self.outer[start:stop], self.unseen)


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
