"""Where the documents' concepts and words lie in the extended model."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.reader import Store
from ssa_core.store.values import Profile, Word

from ..corpus.arrays import Ints
from ..corpus.models import same_titles


class Numbering:
    """`concepts` and `ranks` have the new number of each of the documents' own, or -1."""

    def __init__(self, own: Store, base: Store) -> None:
        self.concepts = same_titles(own, base)
        self.added = np.flatnonzero(self.concepts < 0)  # They follow the base's concepts.
        self.concepts[self.added] = base.manifest.counts.concepts + np.arange(len(self.added))

        # The two may group a word's forms differently. The base's key holds where it has one.
        self.words: dict[str, Word] = {}
        self.keys: dict[str, str] = {}
        for word in own.vocabulary():
            keys = word.stem, *base.stems([word.stem])
            key = next((key for key in keys if base.word(key).frequency), word.stem)
            self.keys[word.stem] = key
            first = self.words.get(key, word._replace(frequency=0))  # The commonest gives the rest.
            self.words[key] = first._replace(frequency=first.frequency + word.frequency)
        self.ranks = base.ranks(base.word_keys.find_many([self.keys[s] for s in own.context_stems]))


def renumbered(profile: tuple[NDArray[Any], NDArray[Any]], numbers: Ints) -> Profile:
    """With the new numbers in rising order. An entry that has none goes, and so does a repeat."""
    columns, places = np.unique(numbers[profile[0]], return_index=True)
    kept = columns >= 0
    return Profile(columns[kept].astype(np.uint32), profile[1][places[kept]])
