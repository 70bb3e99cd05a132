"""Pairings: each word of a text with its best match in the other."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from ssa_core.measures.reading import Text
from ssa_core.measures.ssa.pair import Floats, Synonyms, TextPair, numbered_stems
from ssa_core.measures.ssa.settings import TextSettings
from ssa_core.store.reader import Store
from ssa_core.store.values import Word
from ssa_core.text.words import is_number

LEAST_LIKENESS = 0.5  # of two spellings that match by their letters


def pairings_score(pair: TextPair, settings: TextSettings) -> float:
    """Eq. 13, with the geometric mean of its two directions."""
    matches, (first, second), extra = word_matches(pair, settings), pair.weights, settings.smoothing
    forward = float(np.maximum.reduce(matches, 1).dot(first)) / (sum(first.tolist()) + extra)
    backward = float(np.maximum.reduce(matches).dot(second)) / (sum(second.tolist()) + extra)
    return math.sqrt(forward * backward)


def word_matches(pair: TextPair, settings: TextSettings) -> Floats:
    """How well each word of the first text matches each word of the second, from 0 to 1."""
    first, second = pair.words
    cosines = pair.word_cosines(settings.concepts)
    matches: Floats = np.minimum(np.maximum(cosines, 0), 1) ** settings.match_power
    rows, columns = numbered_stems(first), numbered_stems(second)
    for stem in pair.vectorless:
        if stem in first:
            _match_by_letters(first[stem], second.values(), matches[rows[stem]])
        if stem in second:
            _match_by_letters(second[stem], first.values(), matches[:, columns[stem]])
    for stem in rows.keys() & columns.keys():
        matches[rows[stem], columns[stem]] = 1
    for x, y in pair.synonyms:
        matches[rows[x], columns[y]] = 1
    return matches


def same_concept(store: Store, pairs: Sequence[tuple[Text, Text]], longest: int) -> list[Synonyms]:
    """For each pair, the stems of phrases that name one concept, as "USA" and "America" do.

    All texts are looked up at once, with a blank that no phrase has after each.
    """
    spellings: list[str] = []
    stems: list[str] = []
    owners: list[dict[int, set[str]]] = []
    named: list[dict[int, set[str]]] = []
    for text in (text for pair in pairs for text in pair):
        named.append({})
        spellings += [*text.spellings, ""]
        stems += [*text.stems, ""]
        owners += named[-1:] * (len(text.stems) + 1)
    for start, stop, concept in store.phrases(spellings, stems, longest):
        owners[start].setdefault(concept, set()).update(filter(None, stems[start:stop]))
    return [
        [(x, y) for concept in a.keys() & b.keys() for x in a[concept] for y in b[concept]]
        for a, b in zip(named[::2], named[1::2], strict=True)
    ]


def _match_by_letters(word: Word, others: Iterable[Word], matches: Floats) -> None:
    """An unknown word, often a name, matches one that is spelled much like it."""
    if not is_number(word.stem):
        mine = _trigrams(word)
        for place, theirs in enumerate(map(_trigrams, others)):
            if (likeness := 2 * len(mine & theirs) / (len(mine) + len(theirs))) >= LEAST_LIKENESS:
                matches[place] = likeness


def _trigrams(word: Word) -> set[str]:
    padded = f" {word.spelling.lower()} "
    return {padded[i : i + 3] for i in range(len(padded) - 2)}
