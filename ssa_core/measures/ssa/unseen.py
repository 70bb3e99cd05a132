"""A word that the corpus never had backs off to the known words that it is made of."""

import math

import numpy as np

from ssa_core.measures.ssa.packed import HEAVIEST
from ssa_core.measures.vectors import total, unit
from ssa_core.store.reader import Store
from ssa_core.store.tables import SSA
from ssa_core.store.values import Profile, Word
from ssa_core.store.word_vectors import WordVectors

SHORTEST_PART = 4
LONGEST_AFFIX = 5
BACK_OFF_LENGTH = 0.8  # of its vectors, so that a word does not tie with its own root


def vectors_of(store: Store, word: Word) -> WordVectors | None:
    """A known word's own vectors, or else the sums of its parts' vectors, or else None."""
    if word.frequency:
        return store.required(SSA, word.stem)
    parts = [store.required(SSA, part.stem) for part in known_parts(store, word)]
    if not parts:
        return None
    summed = unit(total([part.profile() for part in parts]))
    concepts = Profile(summed.concepts, np.rint(summed.weights * HEAVIEST))
    topic, usage = (np.sum(a, axis=0) for a in zip(*(p.unit_axes() for p in parts), strict=True))
    lengths = HEAVIEST, float(np.linalg.norm(topic)), float(np.linalg.norm(usage))
    scales = [BACK_OFF_LENGTH / (length or 1) for length in lengths]
    return WordVectors(-1, max(part.hubness for part in parts), concepts, topic, usage, scales)


def known_parts(store: Store, word: Word) -> list[Word]:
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
    code = store.language_of(word)
    prefix = store.prefix(code)
    stems = [prefix + stem for stem in store.languages[code].stems(pieces)]
    words = dict(zip(pieces, store.words(stems), strict=True))

    def quality(option: list[str]) -> float:
        """A longer match is better, unless it is so rare that it may be a match by chance."""
        rarest = min(words[piece].frequency for piece in option)
        return sum(map(len, option)) + math.log(rarest) / 2 - SHORTEST_PART * (len(option) - 1)

    known = (option for option in options if all(words[piece].frequency for piece in option))
    return [words[piece] for piece in max(known, key=quality, default=[])]
