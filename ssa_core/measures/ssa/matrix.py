"""Each of some texts against each of others, by products: `texts.py` for all pairs at once.

Every term of one side is matched once with every term of the other. The few pairs that need more,
as on the edge of a rule, are scored one by one. Pairs of words or phrases are left as NaN.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ssa_core.measures.reading import Text
from ssa_core.measures.ssa.names import Name
from ssa_core.measures.ssa.packed import unpack
from ssa_core.measures.ssa.pair import Floats, TextPair
from ssa_core.measures.ssa.pairings import (
    LEAST_LIKENESS,
    letter_triples,
    mean_match,
    same_concept,
    sense_cues,
)
from ssa_core.measures.ssa.phrases import is_bare
from ssa_core.measures.ssa.settings import TextSettings
from ssa_core.measures.ssa.texts import text_parts
from ssa_core.measures.ssa.whole import whole_products
from ssa_core.measures.ssa.wording import is_negated
from ssa_core.store.values import Word
from ssa_core.text.words import is_number

_TERMS_AT_ONCE, _TEXTS_AT_ONCE = 7000, 2000  # of a side
_MARGIN = 1e-4  # A value so near a limit may round to its other side in a single pair.


class Side:
    """Some texts, each as a pair with itself. `weights` is texts × their distinct `words`."""

    def __init__(self, selves: Sequence[TextPair], settings: TextSettings) -> None:
        self.selves, self.texts = selves, [own.texts[0] for own in selves]
        terms = {word: own.terms[s] for own in selves for s, word in own.words[0].items()}
        self.words, self.terms = [*terms], [*terms.values()]
        self.places = {word: place for place, word in enumerate(terms)}
        self.rows = [np.array([*map(self.places.get, own.words[0].values())]) for own in selves]
        self.sizes = np.array([*map(len, self.rows)])
        cells = np.concatenate([own.weights[0] for own in selves]), np.concatenate(self.rows)
        self.weights = csr_array((*cells, np.append(0, self.sizes.cumsum())))
        self.squares = np.array([whole_products(own, settings)[0] for own in selves])
        self.topics = np.array([term.topic for term in self.terms])
        self.hub_scaling = np.array([term.hub_scaling for term in self.terms], np.float32)
        self.vectorless = np.array([term.vectorless for term in self.terms])
        packed = [term.concepts for term in self.terms]
        concepts, weights = unpack(packed, [term.scale for term in self.terms])
        cells = weights.astype(np.float32), concepts.astype(np.int32)
        ends = np.cumsum([0, *map(len, packed)], dtype=np.int32)
        shape = len(packed), selves[0].store.manifest.counts.concepts
        self.concepts = csr_array((*cells, ends), shape=shape)
        # For each noun: the texts that have it, each with the word there that may tell its sense.
        self.cues: defaultdict[Word, list[tuple[int, Word, bool]]] = defaultdict(list)
        for number, own in enumerate(selves):
            for word, cue, is_clear in sense_cues(own, settings, _MARGIN):
                self.cues[word].append((number, cue, is_clear))

    def having(self, word: int) -> list[int]:
        """The texts that have the word at a place."""
        cells = np.flatnonzero(self.weights.indices == word)
        return [*self.weights.indptr.searchsorted(cells, "right") - 1]


def sides(selves: Iterable[TextPair], settings: TextSettings) -> Iterator[Side]:
    """In runs whose terms × terms fit in memory. Each text must have a content word."""
    run, stems = list[TextPair](), set[str]()
    for own in selves:
        stems.update(own.terms)
        if run and (len(stems) > _TERMS_AT_ONCE or len(run) == _TEXTS_AT_ONCE):
            yield Side(run, settings)
            run, stems = [], {*own.terms}
        run.append(own)
    yield from [Side(run, settings)] if run else ()


def side_scores(a: Side, b: Side, settings: TextSettings, longest_phrases: float) -> Floats:
    """The first's texts × the second's."""
    cosines = (a.concepts @ b.concepts.T).toarray()
    cosines *= np.float32(settings.concepts)
    by_concepts = (a.weights @ cosines) @ b.weights.T
    by_topic = (1 - settings.concepts) * (a.weights @ a.topics) @ (b.weights @ b.topics).T
    same = _shared([[w.stem] for w in a.words], [[w.stem] for w in b.words])
    by_names = (a.weights @ same.multiply(a.vectorless[:, None]) @ b.weights.T).toarray()
    lengths = np.sqrt(np.outer(a.squares, b.squares))
    as_wholes = (by_concepts + by_topic.clip(min=0) + by_names) / np.where(lengths, lengths, 1)

    matches = _matches(a, b, cosines, settings)
    matches[same.nonzero()] = 1
    forward = _matched(a, b, np.ascontiguousarray(matches.T), settings)
    as_pairings = np.sqrt(forward * _matched(b, a, matches, settings).T)
    doubts = defaultdict[tuple[int, int], list[tuple[Word, float]]](list)
    exceptions = set[tuple[int, int]]()
    for place, word, kept_share, is_clear in _other_senses(a, b, matches, settings):
        doubts[place].append((word, kept_share))
        exceptions.update(() if is_clear else [place])
    for (i, j), words in doubts.items():
        own = matches[np.ix_(a.rows[i], b.rows[j])]
        for word, kept_share in words:
            row, column = a.rows[i] == a.places[word], b.rows[j] == b.places[word]
            own *= np.where(row[:, None] | column, np.float32(kept_share), np.float32(1))
        weights = a.selves[i].weights[0], b.selves[j].weights[0]
        as_pairings[i, j] = mean_match(own, *weights, settings.smoothing)

    def each(work: Callable[[Text], Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        return np.array([*map(work, a.texts)])[:, None], np.array([*map(work, b.texts)])

    def shared(work: Callable[[Text], Iterable[Hashable]]) -> NDArray[Any]:
        found: NDArray[Any] = _shared(map(work, a.texts), map(work, b.texts)).toarray()
        return found

    low, high = settings.whole_words
    content_words = np.minimum.outer(a.sizes, b.sizes)
    whole = ((content_words - low) / (high - low)).clip(settings.least_whole, 1)
    all_words = np.minimum(*each(lambda text: len({*text.spellings})))
    wording = (1 - whole) * np.minimum(settings.wording, (all_words / settings.wording_words) ** 2)
    wording *= a.texts[0].language == b.texts[0].language
    dice = 2 * shared(_occurrences) / np.add(*each(lambda text: len(text.spellings)))
    clash = shared(_numbers) < np.minimum(*each(lambda text: len(_numbers(text))))
    negation = np.not_equal(*each(lambda text: is_negated(text, a.selves[0].store)))
    kept = (1 - settings.conflict) ** (clash.astype(int) + negation)
    scores: Floats = whole * as_wholes + kept * (
        (1 - whole - wording) * as_pairings + wording * dice
    )

    terms = np.add(*each(lambda text: len(text.words)))
    are_phrases = (terms == 2) | (np.logical_and(*each(is_bare)) & (terms < longest_phrases))
    are_same = (dice == 1) | (shared(lambda text: [" ".join(text.spellings)]) > 0)
    scores[are_phrases | are_same] = np.nan
    for i, j in zip(*same.nonzero(), strict=True):
        if a.words[i] != b.words[j]:  # A pair keeps one of a term's two spellings.
            exceptions.update(product(a.having(i), b.having(j)))
    for i, j in exceptions:
        scores[i, j] += _one(a.selves[i], b.selves[j], settings) - scores[i, j]  # NaN stays.
    return scores


def _one(x: TextPair, y: TextPair, settings: TextSettings) -> float:
    x, y = (y, x) if y.texts < x.texts else (x, y)
    texts, terms = (x.texts[0], y.texts[0]), {**x.terms, **y.terms}
    pair = TextPair(x.store, texts, terms, same_concept(texts, terms), x.score_words)
    return sum(text_parts(pair, settings))


def _matches(a: Side, b: Side, matches: Floats, settings: TextSettings) -> Floats:
    """`word_matches` of the first's words × the second's, made in place of their concepts' part."""
    for start in range(0, len(matches), 256):
        some, rows = matches[start : start + 256], slice(start, start + 256)
        some += (np.float32(1 - settings.concepts) * a.topics[rows]) @ b.topics.T
        some *= a.hub_scaling[rows, None] * b.hub_scaling
        np.power(some.clip(1e-20, 1, out=some), np.float32(settings.match_power), out=some)
    for own, other, view in (a, b, matches), (b, a, matches.T):
        _match_by_letters(own, other, view)
    for own, other, view in (a, b, matches), (b, a, matches.T):
        _match_shorter_forms(own, other, view)
    concepts = ([{term.concept} - {None} for term in side.terms] for side in (a, b))
    matches[_shared(*concepts).nonzero()] = 1
    return matches


def _match_by_letters(a: Side, b: Side, matches: Floats) -> None:
    rows = np.flatnonzero(a.vectorless & [not is_number(word.stem) for word in a.words])
    mine, theirs = [letter_triples(a.words[n]) for n in rows], [*map(letter_triples, b.words)]
    met = _shared(mine, theirs).tocoo()
    sizes = np.array([*map(len, mine)], int)[met.row] + np.array([*map(len, theirs)])[met.col]
    like = (likeness := 2 * met.data / sizes) >= LEAST_LIKENESS
    matches[rows[met.row[like]], met.col[like]] = likeness[like]


def _match_shorter_forms(a: Side, b: Side, matches: Floats) -> None:
    names = (
        {(part.stem, w.entry.concepts[0]) for part in w.text.words} if isinstance(w, Name) else ()
        for w in a.words
    )
    starts = ((w.text.words if isinstance(w, Name) else [w])[:1] for w in b.words)
    forms = (
        {(part.stem, sense) for part in start for sense in term.senses}
        for start, term in zip(starts, b.terms, strict=True)
    )
    matches[_shared(names, forms).nonzero()] = 1


def _matched(a: Side, b: Side, matches: Floats, settings: TextSettings) -> Floats:
    """One direction of eq. 13. `matches` is the second's words × the first's."""
    best = np.array([matches[rows].max(axis=0) for rows in b.rows])
    shares: Floats = (a.weights @ best.T) / (a.weights.sum(axis=1)[:, None] + settings.smoothing)
    return shares


def _other_senses(
    a: Side, b: Side, matches: Floats, settings: TextSettings
) -> Iterator[tuple[tuple[int, int], Word, float, bool]]:
    """As in `pairings.py`: the pair, the word, what it keeps, and whether no test was close."""
    score, limit = cache(a.selves[0].score_words), settings.cue_match + _MARGIN
    for word in a.cues.keys() & b.cues.keys():
        firsts, xs, clear_x = zip(*a.cues[word], strict=True)
        seconds, ys, clear_y = zip(*b.cues[word], strict=True)
        rows, columns = [a.places[x] for x in xs], [b.places[y] for y in ys]
        mine = (b.rows[j][b.rows[j] != b.places[word]] for j in seconds)
        theirs = (a.rows[i][a.rows[i] != a.places[word]] for i in firsts)
        rest = np.maximum(
            np.array([matches[np.ix_(rows, own)].max(axis=1) for own in mine]).T,
            np.array([matches[np.ix_(own, columns)].max(axis=0) for own in theirs]),
        )
        for i, j in np.argwhere(rest < limit).tolist():
            gap = min(score(word, xs[i]), score(word, ys[j])) - score(xs[i], ys[j])
            if gap > settings.sense_gap[0]:
                kept = 1 - settings.other_sense * float(np.interp(gap, settings.sense_gap, (0, 1)))
                is_clear = clear_x[i] and clear_y[j] and rest[i, j] < limit - 2 * _MARGIN
                yield (firsts[i], seconds[j]), word, kept, is_clear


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
