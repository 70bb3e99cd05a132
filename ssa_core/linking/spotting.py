"""Finds the runs of words that are mentions, without weighing their context."""

import math
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.linking.senses import lower_share, with_singular
from ssa_core.linking.settings import MentionWeights
from ssa_core.linking.tokens import CONTENT, STOP_WORD, Words
from ssa_core.store.names import MAX_NAME_WORDS, Names, Route
from ssa_core.text.phrases import MULTIPLIER

MOST_CANDIDATES = 12
LEAST_KEYPHRASENESS = 0.001  # of a name with no capital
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


Name = tuple[int, int, int]  # its hash, the hash with its last word's key, and how it is `Written`
NO_NAME: Name = 0, 0, Written.UNCLEAR


class Candidates(NamedTuple):
    """The likeliest senses of a `Name`."""

    concepts: list[int]
    features: Sequence[tuple[float, ...]]  # for each, the first four of `SenseWeights`
    share: float  # of the first
    own: tuple[float, ...]  # the name's keyphraseness, links, title, weak_route and wrong_case


class Run(NamedTuple):
    """A mention before its sense is chosen."""

    first: int  # of its words
    stop: int
    name: Name
    odds: float  # the log odds that it is a mention


class Spots(NamedTuple):
    """Runs of words, in the order of the text."""

    starts: Ints
    stops: Ints
    names: list[Name]
    features: NDArray[np.float64]  # a row for each, and a column for each of `MentionWeights`
    odds: NDArray[np.float64]


class Spotter:
    """Of one language of a model."""

    def __init__(self, names: Names, weights: MentionWeights) -> None:
        self._names, self._weights = names, np.array(weights)
        self._find = lru_cache(1 << 17)(names.find)
        self.candidates = lru_cache(1 << 16)(self._candidates)

    def spot(self, words: Words) -> Spots:
        """No two overlap. Where they would, the likelier and longer one stays."""
        spots = self.runs(words)
        worth = spots.odds + WORD_BONUS * (spots.stops - spots.starts)
        order = np.argsort(-worth, kind="stable")
        order = order[spots.odds[order] >= LEAST_ODDS]
        taken, chosen = bytearray(len(words.hashes)), []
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

    def runs(self, words: Words) -> Spots:
        """Every run of words that is a name. They are in no order, and may overlap."""
        starts, stops, hashes, lemmas, keyphraseness = self._occurrences(words)
        clear, capitals, content, others = (
            _between(marked, starts, stops)
            for marked in (
                words.clear,
                words.capitals,
                words.kinds == CONTENT,
                words.kinds != STOP_WORD,
            )
        )
        lower = (capitals == 0) & words.cased[starts]
        kept = np.flatnonzero((clear > 0) | ((others > 0) & (keyphraseness >= LEAST_KEYPHRASENESS)))
        written = np.where(clear > 0, Written.CAPITAL, lower * Written.LOWER)[kept]
        starts, stops = starts[kept], stops[kept]
        names = [*zip(hashes[kept].tolist(), lemmas[kept].tolist(), written.tolist(), strict=True)]
        own = np.array([self.candidates(name).own for name in names]).reshape(-1, 5).T
        plain_stop = (words.kinds == STOP_WORD) & ~words.clear
        columns = (
            *(np.ones(len(kept)), *own[:2], written == Written.CAPITAL, written == Written.LOWER),
            *(
                stops - starts > 1,
                *own[2:],
                (capitals[kept] > 0) & beside_capital(words, starts, stops),
            ),
            plain_stop[starts] | plain_stop[stops - 1],
            (content[kept] == 0) & (others[kept] > 0),
        )
        features = np.array(columns, np.float64).T
        return Spots(starts, stops, names, features, (features * self._weights).sum(axis=1))

    def _occurrences(self, words: Words) -> list[NDArray[Any]]:
        """Starts, stops, both hashes and the keyphraseness. A run grows while a name begins so."""
        starts, found = np.arange(len(words.hashes)), []
        before, joinable = np.zeros(len(starts), np.uint64), np.append(words.joinable, False)
        for length in range(1, MAX_NAME_WORDS + 1):
            lasts = starts + (length - 1)
            hashes, lemmas = before + words.hashes[lasts], before + words.lemmas[lasts]
            distinct, places = np.unique(np.append(hashes, lemmas), return_inverse=True)
            facts = np.array([*map(self._find, distinct.tolist())]).reshape(-1, 2)
            (own, begins), singular = (
                facts[places[: len(starts)]].T,
                facts[places[len(starts) :], 0],
            )
            keyphraseness = np.where(own > 0, own, singular)
            found.append(
                [a[keyphraseness > 0] for a in (starts, lasts + 1, hashes, lemmas, keyphraseness)]
            )
            growing = (begins > 0) & joinable[lasts + 1]
            starts, before = starts[growing], hashes[growing] * np.uint64(MULTIPLIER)
            if not len(starts):
                break
        return [np.concatenate(column) for column in zip(*found, strict=True)]

    def _candidates(self, name: Name) -> Candidates:
        own, lemma, written = name
        if not own:
            return Candidates([lemma - 1] if lemma else [], [(0, 0, 0, 0)][:lemma], 1, ())
        singular = self._names.get(lemma) if lemma != own else None
        entry = with_singular(self._names.get(own), singular)
        if not entry:
            return Candidates([], [], 0, ())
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


def exact_name(concept: int) -> Name:
    """That of a wiki link. No words have the hash 0, so the second field can hold the concept."""
    return 0, concept + 1, Written.UNCLEAR


def beside_capital(words: Words, starts: Ints, stops: Ints) -> NDArray[np.bool_]:
    """Whether a capitalized word stands right before or after each run."""
    named = np.append(words.clear & (words.kinds == CONTENT), False)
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
