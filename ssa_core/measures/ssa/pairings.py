"""Pairings: each word of a text with its best match in the other."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from ssa_core.measures.reading import Text
from ssa_core.measures.ssa.names import Name
from ssa_core.measures.ssa.pair import Floats, Synonyms, TextPair, numbered_stems
from ssa_core.measures.ssa.settings import TextSettings
from ssa_core.measures.ssa.terms import Term
from ssa_core.store.reader import Store
from ssa_core.store.values import Word
from ssa_core.text.words import is_number

LEAST_LIKENESS = 0.5  # of two spellings that match by their letters
FORMAT_1_LONGEST_PHRASE = 4


def pairings_score(pair: TextPair, settings: TextSettings) -> float:
    """Eq. 13, with the geometric mean of its two directions."""
    return mean_match(word_matches(pair, settings), *pair.weights, settings.smoothing)


def mean_match(matches: Floats, first: Floats, second: Floats, extra: float) -> float:
    """From the matches of two texts' words, their weights, and a weight that is never matched."""
    forward = float(np.maximum.reduce(matches, 1).dot(first)) / (sum(first.tolist()) + extra)
    backward = float(np.maximum.reduce(matches).dot(second)) / (sum(second.tolist()) + extra)
    return math.sqrt(forward * backward)


def word_matches(pair: TextPair, settings: TextSettings) -> Floats:
    """How well each word of the first text matches each word of the second, from 0 to 1."""
    first, second = pair.words
    cosines = pair.word_cosines(settings.concepts)
    matches: Floats = np.minimum(np.maximum(pair.across(cosines), 0), 1) ** settings.match_power
    rows, columns = numbered_stems(first), numbered_stems(second)
    for stem in pair.vectorless:
        if stem in first:
            _match_by_letters(first[stem], second.values(), matches[rows[stem]])
        if stem in second:
            _match_by_letters(second[stem], first.values(), matches[:, columns[stem]])
    for name in pair.names[0]:
        _match_shorter_forms(name, second.values(), pair, matches[rows[name.stem]])
    for name in pair.names[1]:
        _match_shorter_forms(name, first.values(), pair, matches[:, columns[name.stem]])
    for stem in rows.keys() & columns.keys():
        matches[rows[stem], columns[stem]] = 1
    for x, y in pair.synonyms:
        matches[rows[x], columns[y]] = 1
    if settings.other_sense:
        for stem, sure in [*_other_senses(pair, cosines, matches, settings)]:
            matches[rows[stem]] *= (kept := 1 - settings.other_sense * sure)
            matches[:, columns[stem]] *= kept
            matches[rows[stem], columns[stem]] = kept
    return matches


def same_concept(texts: tuple[Text, Text], terms: Mapping[str, Term]) -> Synonyms:
    """The stems of terms that name one concept, as "USA" and "America" do."""
    first, second = ({word.stem: terms[word.stem].concept for word in t.words} for t in texts)
    shared = {*first.values()}.intersection(second.values()) - {None}
    return [(x, y) for x in first if first[x] in shared for y in second if first[x] == second[y]]


def same_phrase(store: Store, pairs: Sequence[tuple[Text, Text]]) -> list[Synonyms]:
    """`same_concept` of each pair for format 1, where a name is not a term.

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
    for start, stop, concept in store.phrases(spellings, stems, FORMAT_1_LONGEST_PHRASE):
        owners[start].setdefault(concept, set()).update(filter(None, stems[start:stop]))
    return [
        [(x, y) for concept in a.keys() & b.keys() for x in a[concept] for y in b[concept]]
        for a, b in zip(named[::2], named[1::2], strict=True)
    ]


def sense_cues(
    own: TextPair, settings: TextSettings, margin: float
) -> Iterator[tuple[Word, Word, bool]]:
    """Of a text paired with itself: each word that `_other_senses` may doubt, and its cue.

    The third value is whether the cue was chosen by more than a margin.
    """
    words = [*own.words[0].values()]
    nouns = _nouns(own, own.words[0], settings)
    if nouns and settings.other_sense and len(words) > 1:
        cosines, _ = own.within(own.word_cosines(settings.concepts), nouns)
        peaks = cosines.max(axis=1)
        near = cosines >= np.maximum(peaks, settings.cue_cosine)[:, None] - margin
        are_clear = (near.sum(axis=1) == 1) & (peaks > settings.cue_cosine + margin)
        for noun, cue in np.argwhere(near).tolist():
            word = own.words[0][nouns[noun]]
            if own.score_words(word, words[cue]) > settings.sense_gap[0]:
                yield word, words[cue], are_clear[noun]


def _nouns(pair: TextPair, stems: Iterable[str], settings: TextSettings) -> list[str]:
    words = (stem for stem in stems if not isinstance(pair.words[0][stem], Name))
    return [stem for stem in words if pair.terms[stem].links >= settings.sense_links]


def _match_shorter_forms(
    name: Name, others: Iterable[Word], pair: TextPair, matches: Floats
) -> None:
    """A name matches some of its words that may mean the same: "Obama", but not "dog"."""
    own, concept = {word.stem for word in name.text.words}, name.entry.concepts[0]
    for place, other in enumerate(others):
        theirs = other.text.words if isinstance(other, Name) else [other]
        if theirs and theirs[0].stem in own and concept in pair.terms[other.stem].senses:
            matches[place] = 1


def _other_senses(
    pair: TextPair, cosines: Floats, matches: Floats, settings: TextSettings
) -> Iterator[tuple[str, float]]:
    """The shared words that the texts have in different senses, and how sure that is.

    Such a word is related to a word of each text, and those two are not related: bank, to river
    and to money. Links tell of too few of a common word's senses to go by them.
    """
    first, second = pair.words
    shared = _nouns(pair, filter(second.__contains__, first), settings)
    if not shared:
        return
    left, right = pair.within(cosines, shared)
    rows, columns = left.argmax(axis=1), right.argmax(axis=1)
    likely = np.minimum(left.max(axis=1), right.max(axis=1)) >= settings.cue_cosine
    for n in np.flatnonzero(likely).tolist():
        word, a, b = first[shared[n]], [*first.values()][rows[n]], [*second.values()][columns[n]]
        if a.stem in second or b.stem in first:
            continue
        rest = np.append(
            matches[rows[n], [stem != word.stem for stem in second]],
            matches[[stem != word.stem for stem in first], columns[n]],
        )
        if rest.max() >= settings.cue_match:
            continue
        gap = min(pair.score_words(word, a), pair.score_words(word, b)) - pair.score_words(a, b)
        yield word.stem, float(np.interp(gap, settings.sense_gap, (0, 1)))


def _match_by_letters(word: Word, others: Iterable[Word], matches: Floats) -> None:
    """An unknown word, often a name, matches one that is spelled much like it."""
    if not is_number(word.stem):
        mine = letter_triples(word)
        for place, theirs in enumerate(map(letter_triples, others)):
            if (likeness := 2 * len(mine & theirs) / (len(mine) + len(theirs))) >= LEAST_LIKENESS:
                matches[place] = likeness


def letter_triples(word: Word) -> set[str]:
    """Of its spelling, with a space at each end."""
    padded = f" {word.spelling.lower()} "
    return {padded[i : i + 3] for i in range(len(padded) - 2)}
