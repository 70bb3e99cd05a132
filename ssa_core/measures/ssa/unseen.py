"""A word that the corpus never had backs off to the known words that it is made of."""

import numpy as np

from ssa_core.measures.ssa.packed import HEAVIEST
from ssa_core.measures.vectors import total, unit
from ssa_core.store.reader import Store
from ssa_core.store.tables import SSA
from ssa_core.store.values import Profile, Word
from ssa_core.store.word_vectors import WordVectors
from ssa_core.text.splits import best_split

RELATIVES = 3
# Of its vectors, so that a word does not tie with its own root. Format 1 keeps its scores.
BACK_OFF_LENGTH, FORMAT_1_BACK_OFF_LENGTH = 0.95, 0.8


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
    shortened = FORMAT_1_BACK_OFF_LENGTH if store.has_old_rules(word) else BACK_OFF_LENGTH
    scales = [shortened / (length or 1) for length in lengths]
    return WordVectors(-1, max(part.hubness for part in parts), concepts, topic, usage, scales)


def known_parts(store: Store, word: Word) -> list[Word]:
    """The known words with an unknown one's stem, or else those that it is made of."""
    code = store.language_of(word)
    language, entries = store.languages[code], store.entries(code)

    def words(parts: list[str]) -> list[Word]:
        return store.words([entries.prefix + language.part_key(part, entries) for part in parts])

    if relatives := language.relatives(word.spelling, entries):
        return store.words([entries.prefix + key for key in relatives[:RELATIVES]])
    return words(best_split(word.spelling, lambda parts: (w.frequency for w in words(parts))))
