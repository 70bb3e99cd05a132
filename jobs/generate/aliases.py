"""Lets a word that is typed without its accents find the word that was meant."""

from collections.abc import Callable, Iterable

import numpy as np

from ssa_core.text.language import Language
from ssa_core.text.words import without_accents

from ..corpus.arrays import Index, Ints, fingerprints
from ..corpus.vocabulary import Spellings, Vocabulary

MISSPELLED = 20  # A bare spelling that is so many times rarer is no word of its own.
FEWEST_USES = 5  # A rarer accented word does not take a spelling from a stem that is known.


def aliases(
    partitions: Callable[[], Iterable[Spellings]], vocabulary: Vocabulary, language: Language
) -> dict[str, str]:
    """The stem of each bare spelling that stemming would not take there; "" for a stop word."""
    best: dict[str, tuple[int, str]] = {}
    for part in partitions():
        known = vocabulary.numbers(fingerprints([stem for _, _, stem in part.accented])) >= 0
        for (count, spelling, stem), is_known in zip(part.accented, known, strict=True):
            if is_known or not stem:
                bare = without_accents(spelling)
                best[bare] = max((count, stem), best.get(bare, (0, "")))
    spellings = [*best]
    own_stems, own_counts = language.stems(spellings), _counts(spellings, partitions())
    taken = vocabulary.numbers(fingerprints(own_stems)) >= 0
    return {
        bare: stem
        for n, (bare, (count, stem)) in enumerate(best.items())
        if own_stems[n] not in ("", stem)
        and (not taken[n] or (count >= FEWEST_USES and count > MISSPELLED * own_counts[n]))
    }


def _counts(spellings: list[str], partitions: Iterable[Spellings]) -> Ints:
    keys, places = np.unique(fingerprints(spellings), return_inverse=True)
    index, counts = Index(keys), np.zeros(len(keys) + 1, np.int64)  # The last is of all others.
    for part in partitions:
        np.add.at(counts, index.find(part.bare_keys), part.bare_counts)
    return counts[places]
