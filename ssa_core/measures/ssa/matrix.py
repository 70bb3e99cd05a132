"""Each of some texts against each of others, by products: `texts.py` for all pairs at once.

Every term of one side is matched once with every term of the other. The few pairs that need more
are left as NaN: words, phrases, and texts that may have a noun in two senses.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ssa_core.measures.reading import Text
from ssa_core.measures.ssa.arrays import Floats
from ssa_core.measures.ssa.lexicon import Lexicon
from ssa_core.measures.ssa.matches import term_matches
from ssa_core.measures.ssa.pairings import both_ways, coverage, cues, weights_in_context
from ssa_core.measures.ssa.phrases import is_bare
from ssa_core.measures.ssa.settings import TextSettings
from ssa_core.measures.ssa.texts import weighted_parts
from ssa_core.measures.ssa.whole import cosine_parts, squares
from ssa_core.measures.ssa.wording import Wording, is_negated
from ssa_core.text.words import is_number

_TERMS_AT_ONCE, _TEXTS_AT_ONCE = 7000, 2000  # of a side
_ROWS_AT_ONCE = 256
_MARGIN = 1e-4  # A value so near a limit may round to its other side in a single pair.


class Side:
    """Some texts, and their distinct terms. The sparse arrays are texts × terms, or × concepts."""

    def __init__(self, texts: Sequence[Text], lexicon: Lexicon) -> None:
        self.texts, self.lexicon, settings = texts, lexicon, lexicon.settings
        each = [lexicon.terms(text) for text in texts]
        self.terms = [*{term.word: term for own in each for term in own}.values()]
        self.arrays = lexicon.arrays([self.terms])
        places = {term.word: place for place, term in enumerate(self.terms)}
        self.rows = [np.array([places[term.word] for term in own]) for own in each]
        self.sizes = np.array([*map(len, each)])
        # For each noun's stem: its texts, each with the places of it and its cue, and their cosine.
        self.cues: defaultdict[str, list[tuple[int, int, int, float]]] = defaultdict(list)
        weights = []
        for number, (own, rows) in enumerate(zip(each, self.rows, strict=True)):
            weights.append(np.vstack(weights_in_context(one := lexicon.arrays([own]), settings)))
            (best,), (cosines,) = cues(one)
            for n in np.flatnonzero(cosines > settings.sense_gap[0]).tolist():
                self.cues[own[n].word.stem].append((number, rows[n], rows[best[n]], cosines[n]))
        columns, ends = np.concatenate(self.rows), np.append(0, self.sizes.cumsum())
        self.matched, self.missed, self.whole, self.own_axes = (
            csr_array((values, columns, ends), copy=True)
            for values in (
                *np.hstack(weights),
                *(self.arrays.records[name][0, columns] for name in ("whole", "own_axis")),
            )
        )
        profiles = [term.concepts for term in self.terms]
        concepts, strengths = map(np.concatenate, zip(*profiles, strict=True))
        cells = strengths, concepts.astype(np.int32), np.cumsum([0, *(len(p[0]) for p in profiles)])
        shape = len(profiles), lexicon.store.manifest.counts.concepts
        self.profiles = self.whole @ csr_array(cells, shape=shape)
        self.unit_topics = self.arrays.records["topic"][0] * self.arrays.records["topic_scale"].T
        self.topics = self.whole @ self.unit_topics
        lengths = self.profiles.power(2).sum(axis=1), self.own_axes.power(2).sum(axis=1)
        self.squares = squares(lengths[0], self.topics, lengths[1], settings)


def sides(texts: Iterable[Text], lexicon: Lexicon) -> Iterator[Side]:
    """In runs whose terms × terms fit in memory. Each text must have a content word."""
    run, stems = list[Text](), set[str]()
    for text in texts:
        stems.update(own := {word.stem for word in text.words})
        if run and (len(stems) > _TERMS_AT_ONCE or len(run) == _TEXTS_AT_ONCE):
            yield Side(run, lexicon)
            run, stems = [], own
        run.append(text)
    yield from [Side(run, lexicon)] if run else ()


def side_scores(a: Side, b: Side, longest_phrases: float) -> Floats:
    """The first's texts × the second's."""
    settings, store = a.lexicon.settings, a.lexicon.store

    def each(work: Callable[[Text], Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        return np.array([*map(work, a.texts)])[:, None], np.array([*map(work, b.texts)])

    def shared(work: Callable[[Text], Iterable[Hashable]]) -> NDArray[Any]:
        found: NDArray[Any] = _shared(map(work, a.texts), map(work, b.texts)).toarray()
        return found

    same = _shared(*([[term.word.stem] for term in side.terms] for side in (a, b)))
    cosine = cosine_parts(
        (a.profiles @ b.profiles.T).toarray(),
        a.topics @ b.topics.T,
        (a.own_axes @ same @ b.own_axes.T).toarray(),
        np.sqrt(np.outer(a.squares, b.squares)),
        settings,
    )
    wording = Wording(
        2 * shared(_occurrences) / np.add(*each(lambda text: len(text.spellings))),
        np.minimum(*each(lambda text: len({*text.spellings})))
        * (a.texts[0].language == b.texts[0].language),
        np.not_equal(*each(lambda text: is_negated(text, store))),
        shared(_numbers) < np.minimum(*each(lambda text: len(_numbers(text)))),
    )
    shorter = np.minimum.outer(a.sizes, b.sizes)
    pairings = _pairings(a, b, settings) if (shorter < settings.whole_words[1]).any() else 0
    scores: Floats = np.sum(weighted_parts(pairings, cosine, wording, shorter, settings), axis=0)

    terms = np.add(*each(lambda text: len(text.words)))
    are_phrases = (terms == 2) | (np.logical_and(*each(is_bare)) & (terms < longest_phrases))
    are_same = (wording.dice == 1) | (shared(lambda text: [" ".join(text.spellings)]) > 0)
    scores[are_phrases | are_same] = np.nan
    return scores


def _pairings(a: Side, b: Side, settings: TextSettings) -> Floats:
    matches = np.empty((len(a.terms), len(b.terms)), np.float32)
    for start in range(0, len(matches), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        (matches[rows],) = term_matches(a.lexicon.arrays([a.terms[rows]]), b.arrays, settings)
    forward = _coverage(a, b, np.ascontiguousarray(matches.T), settings)
    scores = both_ways(forward, _coverage(b, a, matches, settings).T, settings)
    for stem in a.cues.keys() & b.cues.keys() if settings.other_sense else ():
        firsts, seconds = ([*map(np.array, zip(*s.cues[stem], strict=True))] for s in (a, b))
        gaps = np.minimum.outer(firsts[3], seconds[3])
        gaps -= (a.unit_topics[firsts[2]] @ b.unit_topics[seconds[2]].T).clip(min=0)
        doubted = gaps > settings.sense_gap[0] - _MARGIN
        doubted &= _cue_matches(firsts, seconds, b, matches) < settings.cue_match + _MARGIN
        doubted &= settings.cue_match + _MARGIN > _cue_matches(seconds, firsts, a, matches.T).T
        i, j = doubted.nonzero()
        scores[firsts[0][i], seconds[0][j]] = np.nan
    return scores


def _coverage(a: Side, b: Side, matches: Floats, settings: TextSettings) -> Floats:
    """Of the first's texts by the second's. `matches` is the second's terms × the first's."""
    best = np.array([matches[rows].max(axis=0) for rows in b.rows]).T ** settings.match_power
    return coverage(a.matched @ best, a.missed @ (1 - best), settings)


def _cue_matches(
    own: Sequence[NDArray[Any]], others: Sequence[NDArray[Any]], side: Side, matches: Floats
) -> Floats:
    """Some cues × some of a side's texts: each cue's best match there, apart from the noun."""
    rest = (
        side.rows[text][side.rows[text] != noun] for text, noun in zip(*others[:2], strict=True)
    )
    return np.array([matches[own[2][:, None], terms].max(axis=1) for terms in rest]).T


def _shared(
    firsts: Iterable[Iterable[Hashable]], seconds: Iterable[Iterable[Hashable]]
) -> csr_array:
    """How many things each of the first sets shares with each of the second."""
    numbers: dict[Hashable, int] = {}
    both = [
        [[numbers.setdefault(thing, len(numbers)) for thing in own] for own in sets]
        for sets in (firsts, seconds)
    ]
    left, right = (
        csr_array(
            (
                np.ones(sum(map(len, rows))),
                [n for row in rows for n in row],
                np.cumsum([0, *map(len, rows)]),
            ),
            shape=(len(rows), len(numbers)),
        )
        for rows in both
    )
    return csr_array(left @ right.T)


def _occurrences(text: Text) -> list[tuple[str, int]]:
    return [(term, n) for term, count in Counter(text.terms()).items() for n in range(count)]


def _numbers(text: Text) -> set[str]:
    return {*filter(is_number, text.spellings)}
