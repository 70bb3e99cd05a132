"""The words that get a profile, numbered in the order of their keys' fingerprints."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ssa_core.store.columns import fingerprints

from .arrays import Index, Ints, Keys
from .columns import Columns, Keyed, Lines, in_key_order

TOPIC_WORDS = 20_000
USAGE_WORDS = 10_000


@dataclass(frozen=True)
class Vocabulary(Keyed, Lines):
    """Each line is a word's key, a tab, and the word as it is most often written."""

    frequencies: Ints

    @classmethod
    def of(cls, words: Sequence[tuple[str, str, int]]) -> "Vocabulary":
        """From each word's key, spelling and count, in any order."""
        keys = fingerprints([key for key, _, _ in words])
        ordered = [words[place] for place in keys.argsort().tolist()]
        text, sizes = Lines.pack([f"{key}\t{spelling}" for key, spelling, _ in ordered])
        return cls(text, sizes, np.sort(keys), np.array([n for _, _, n in ordered], np.int64))

    @classmethod
    def joined(cls, parts: Iterable[Sequence[tuple[str, str, int]]]) -> Iterator["Vocabulary"]:
        """The pieces of the whole table, from each partition's words."""
        for rows in in_key_order(parts):
            yield cls.of([(key, spelling, int(count)) for key, spelling, count in rows])

    def entries(self, start: int, stop: int) -> list[tuple[str, str]]:
        """The key and the spelling of each of a run of words."""
        return [line.partition("\t")[::2] for line in self.lines(start, stop)]


@dataclass(frozen=True)
class ContextWords(Columns):
    """The words that serve as contexts, commonest first. However large the corpus, they are few."""

    columns: Ints  # each word's rank among these, or -1; and a last -1 for any other word
    words: Ints
    frequencies: Ints
    stop_keys: Keys
    stop_frequencies: Ints

    @classmethod
    def of(cls, vocabulary: Vocabulary, stop_words: Mapping[str, int]) -> "ContextWords":
        """The commonest words, and all stop words with their counts."""
        words = np.argsort(-vocabulary.frequencies, kind="stable")[:TOPIC_WORDS]
        columns = np.full(len(vocabulary) + 1, -1, np.int32)
        columns[words] = np.arange(len(words))
        keys = fingerprints(list(stop_words))
        order = np.argsort(keys)
        counts = np.array(list(stop_words.values()), np.int64)
        return cls(columns, words, vocabulary.frequencies[words], keys[order], counts[order])

    def usage_columns(self, words: Ints, spellings: Keys) -> Ints:
        """Stop words come first. Other words than these and the commonest get -1."""
        columns = self.columns[words]
        common = (columns >= 0) & (columns < USAGE_WORDS)
        stop_words = Index(self.stop_keys).find(spellings)
        return np.where(common, columns + len(self.stop_keys), stop_words)

    def usage_frequencies(self) -> Ints:
        """The count of each column of usage: two for each word, as it stands before or after."""
        return np.repeat(np.append(self.stop_frequencies, self.frequencies[:USAGE_WORDS]), 2)
