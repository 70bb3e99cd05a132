"""Finds the default measure's vectors of a word, through its parts if the corpus never had it."""

import math
from functools import lru_cache

import numpy as np

from ssa_core.measures.packed import HEAVIEST
from ssa_core.measures.vectors import total, unit
from ssa_core.store.meaning import Meaning
from ssa_core.store.reader import Store
from ssa_core.store.values import Profile, Word

SHORTEST_PART = 4
LONGEST_AFFIX = 5
BORROWED = 0.8
CACHED_WORDS = 8192


class Meanings:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.of = lru_cache(CACHED_WORDS)(self.find)

    def parts(self, word: Word) -> list[Word]:
        """The known words that an unknown one is made of: two, or one and short affixes."""
        spelling = word.spelling
        size = len(spelling)
        if any(map(str.isdigit, spelling)):
            return []
        cuts = range(SHORTEST_PART, size - SHORTEST_PART + 1)
        options = [[spelling[:cut], spelling[cut:]] for cut in cuts]
        options += [
            [spelling[start : size - end]]
            for start in range(LONGEST_AFFIX + 1)
            for end in range(LONGEST_AFFIX + 1)
            if size - start - end >= max(SHORTEST_PART, size / 2)
        ]
        pieces = [*{piece for option in options for piece in option}]
        code = self._store.language_of(word)
        prefix = self._store.prefix(code)
        stems = [prefix + stem for stem in self._store.languages[code].stems(pieces)]
        words = dict(zip(pieces, self._store.words(stems), strict=True))

        def merit(option: list[str]) -> float:
            """A longer match is better, unless it is so rare that it may be a match by chance."""
            rarest = min(words[piece].frequency for piece in option)
            return sum(map(len, option)) + math.log(rarest) / 2 - SHORTEST_PART * (len(option) - 1)

        known = (option for option in options if all(words[piece].frequency for piece in option))
        return [words[piece] for piece in max(known, key=merit, default=[])]

    def find(self, word: Word) -> Meaning | None:
        if word.frequency:
            return self._store.meaning(word)
        parts = [self._store.meaning(part) for part in self.parts(word)]
        if not parts:
            return None
        summed = unit(total([part.profile() for part in parts]))
        concepts = Profile(summed.concepts, np.rint(summed.weights * HEAVIEST))
        topic = np.sum([part.topic * part.scales[1] for part in parts], axis=0)
        usage = np.sum([part.usage * part.scales[2] for part in parts], axis=0)
        # Shortened, so that a word does not tie with its own root.
        lengths = HEAVIEST, float(np.linalg.norm(topic)), float(np.linalg.norm(usage))
        scales = [BORROWED / (length or 1) for length in lengths]
        return Meaning(-1, max(part.crowding for part in parts), concepts, topic, usage, scales)
