"""Finds the runs of words that are mentions, without weighing their context."""

import math
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.names import name_spans
from ssa_core.analysis.tokens import Gap, Tokens
from ssa_core.analysis.words import CONTENT, NO_WORD, STOP_WORD
from ssa_core.linking.senses import for_acronym, lower_share, names_of, with_singular
from ssa_core.linking.settings import MentionWeights
from ssa_core.store.caching import cached
from ssa_core.store.names import Route
from ssa_core.store.reader import Store
from ssa_core.text.capitals import Shape

MOST_CANDIDATES = 12
LEAST_KEYPHRASENESS = 0.001  # of a name with no capital
STOP_KEYPHRASENESS = 0.05  # at least, of stop words in capitals
LEAST_ODDS = -4.0  # A less likely mention is not worth a look at its context.
WORD_BONUS = 1.5  # in log odds, for each word of a mention that competes with shorter ones

_STRONG = int(Route.ANCHOR | Route.TITLE | Route.REDIRECT)
_EXACT, _SURNAME = int(Route.TITLE | Route.REDIRECT), int(Route.SURNAME)

Ints = NDArray[np.int64]


class Written(IntEnum):
    """What a mention's letters say."""

    UNCLEAR = 0
    LOWER = 1
    CAPITAL = 2


class NameKey(NamedTuple):
    """All that a mention's senses depend on, but for its context."""

    words: int  # their hash, or 0 for a wiki link
    lemma: int  # the hash with the last word's key
    written: int  # see `Written`
    concept: int = -1  # of a wiki link
    acronym: str = ""  # the spelling of its last word that is one of `Tokens.acronyms`


NO_NAME = NameKey(0, 0, Written.UNCLEAR)


class Candidates(NamedTuple):
    """The likeliest senses of a `NameKey`."""

    concepts: list[int]
    features: Sequence[tuple[float, ...]]  # for each, the first four of `SenseWeights`
    share: float  # of the first
    mention_features: tuple[float, ...]  # keyphraseness, links, title, weak_route and wrong_case


_NO_SENSES = Candidates([], [], 0, (0,) * 5)


class Run(NamedTuple):
    """A mention before its sense is chosen."""

    first: int  # of its words
    stop: int
    name: NameKey
    odds: float  # the log odds that it is a mention


class Spots(NamedTuple):
    """Runs of words, in the order of the text."""

    starts: Ints
    stops: Ints
    names: list[NameKey]
    features: NDArray[np.float64]  # a row for each, and a column for each of `MentionWeights`
    odds: NDArray[np.float64]


class Spotter:
    """Of one language of a model."""

    def __init__(self, store: Store, code: str) -> None:
        self._names, self._weights = names_of(store, code), np.array(MentionWeights())
        self.title = lru_cache(1 << 16)(store.title)
        self.candidates = cached(self._candidates, 1 << 16)

    def spot(self, words: Tokens) -> Spots:
        """No two overlap. Where they would, the likelier and longer one stays."""
        spots = self.runs(words)
        worth = spots.odds + WORD_BONUS * (spots.stops - spots.starts)
        order = np.argsort(-worth, kind="stable")
        order = order[spots.odds[order] >= LEAST_ODDS]
        taken, chosen = bytearray(len(words)), []
        for n, start, stop in zip(
            *(a.tolist() for a in (order, spots.starts[order], spots.stops[order])), strict=True
        ):
            if taken.find(1, start, stop) < 0:
                taken[start:stop] = b"\1" * (stop - start)
                chosen.append(n)
        kept = np.array(chosen, int)[spots.starts[chosen].argsort()]
        names = [spots.names[n] for n in kept.tolist()]
        return Spots(
            spots.starts[kept], spots.stops[kept], names, spots.features[kept], spots.odds[kept]
        )

    def runs(self, words: Tokens) -> Spots:
        """Every run of words that is a name. They are in no order, and may overlap."""
        spans = name_spans(words, self._names)
        # Of all punctuation, a mention holds only a comma or "&" between two capitals.
        is_pause = (words.gaps == Gap.PAUSE) & words.capitals & np.roll(words.capitals, 1)
        is_whole = _between(~(words.adjacent | is_pause), spans.starts + 1, spans.stops) == 0
        starts, stops, hashes, lemmas, keyphraseness = (column[is_whole] for column in spans)
        marked, capitals, content, others = (
            _between(counted, starts, stops)
            for counted in (
                words.marked,
                words.capitals,
                words.kinds == CONTENT,
                words.kinds != STOP_WORD,
            )
        )
        lower = (capitals == 0) & words.cased[starts]
        kept = np.flatnonzero(
            (marked > 0) | ((others > 0) & (keyphraseness >= LEAST_KEYPHRASENESS))
        )
        written = np.where(marked > 0, Written.CAPITAL, lower * Written.LOWER)[kept]
        starts, stops = starts[kept], stops[kept]
        hashes, lemmas = hashes[kept], lemmas[kept]
        latest = np.maximum.accumulate(np.where(words.acronyms, np.arange(len(words)), -1))
        acronyms = np.where(latest[stops - 1] >= starts, words.ids[latest[stops - 1]], NO_WORD)
        _, firsts, places = np.unique(
            hashes + (acronyms * len(Written) + written).astype(np.uint64),
            return_index=True,
            return_inverse=True,
        )
        fields = (column[firsts].tolist() for column in (hashes, lemmas, written, acronyms))
        keys = [
            NameKey(spelled, lemma, case, acronym=words.vocabulary[acronym].spelling)
            for spelled, lemma, case, acronym in zip(*fields, strict=True)
        ]
        names = [*map(keys.__getitem__, places.tolist())]
        own = np.array([self.candidates(key).mention_features for key in keys])
        own = own.reshape(-1, 5)[places].T
        # How seldom "us" is linked says nothing of "US".
        shouted = (others[kept] == 0) & (words.shapes[starts] == Shape.ACRONYM)
        own[0, shouted] = own[0, shouted].clip(min=math.log(STOP_KEYPHRASENESS))
        plain_stop = (words.kinds == STOP_WORD) & ~words.marked
        columns = (
            *(np.ones(len(kept)), *own[:2], written == Written.CAPITAL, written == Written.LOWER),
            *(
                stops - starts > 1,
                *own[2:],
                (capitals[kept] > 0) & beside_capital(words, starts, stops),
            ),
            plain_stop[starts] | plain_stop[stops - 1],
            (content[kept] == 0) & (others[kept] > 0),
            (written == Written.CAPITAL) * own[0],
            self._stray_commas(words, starts, stops, names),
        )
        features = np.array(columns, np.float64).T
        odds = (features * self._weights).sum(axis=1)
        odds[np.array([not self.candidates(key).concepts for key in keys], bool)[places]] = -np.inf
        return Spots(starts, stops, names, features, odds)

    def _stray_commas(self, words: Tokens, starts: Ints, stops: Ints, names: list[NameKey]) -> Ints:
        """Whether each run has a comma that its title lacks: "Young, Labour" is no party."""
        stray = _between(~words.adjacent, starts + 1, stops).clip(max=1)
        for n in np.flatnonzero(stray).tolist():
            stray[n] = "," not in self.title(self.candidates(names[n]).concepts[0])
        return stray

    def _candidates(self, name: NameKey) -> Candidates:
        own, lemma, written, linked, acronym = name
        if not own:
            return Candidates([linked], [(0, 0, 0, 0)], 1, ()) if linked >= 0 else _NO_SENSES
        singular = self._names.get(lemma) if lemma != own else None
        entry = for_acronym(with_singular(self._names.get(own), singular), acronym, self.title)
        if not entry:
            return _NO_SENSES
        total, senses = sum(entry.weights), []
        for concept, weight, lower, routes in zip(*entry[1:], strict=True):
            in_lower = lower_share(weight, lower, routes)
            senses.append((weight * (1, in_lower, 1 - in_lower)[written], weight, routes, concept))
        senses.sort(reverse=True)
        in_case, (best, _, routes, _) = sum([sense[0] for sense in senses]), senses[0]
        del senses[MOST_CANDIDATES:]
        return Candidates(
            [sense[-1] for sense in senses],
            [
                (math.log(w / total), math.log(c / w), r & _EXACT > 0, r == _SURNAME)
                for c, w, r, _ in senses
            ],
            best / in_case,
            (
                math.log(entry.keyphraseness),
                math.log(total),
                routes & _EXACT > 0,
                not routes & _STRONG,
                1 - in_case / total,
            ),
        )


def beside_capital(words: Tokens, starts: Ints, stops: Ints) -> NDArray[np.bool_]:
    """Whether a capitalized word stands right before or after each run."""
    named = np.append(words.marked & (words.kinds == CONTENT), False)
    adjacent = np.append(words.adjacent, False)
    beside: NDArray[np.bool_] = (named[starts - 1] & adjacent[starts]) | (
        named[stops] & adjacent[stops]
    )
    return beside


def _between(marked: NDArray[np.bool_], starts: Ints, stops: Ints) -> Ints:
    counts = np.append(0, marked.cumsum())
    found: Ints = counts[stops] - counts[starts]
    return found


def probability(odds: NDArray[np.floating]) -> NDArray[np.floating]:
    """From log odds."""
    probabilities: NDArray[np.floating] = 1 / (1 + np.exp(-odds))
    return probabilities
