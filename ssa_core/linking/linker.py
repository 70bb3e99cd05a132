"""Links a text to its concepts."""

import reprlib
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from ssa_core.errors import UsageError
from ssa_core.linking.choosing import CONTEXT_FEATURES, Choices, Passage, choices
from ssa_core.linking.context import Context, Floats, Ints
from ssa_core.linking.senses import WIKI_LINK, concept_of, names_of
from ssa_core.linking.settings import (
    DEFAULT_THRESHOLD,
    ConfidenceWeights,
    MentionWeights,
    SenseWeights,
)
from ssa_core.linking.short_names import OTHER_WORD, in_unknown_names, longer_names
from ssa_core.linking.spans import checked_spans, name_of
from ssa_core.linking.spotting import Candidates, Name, Spotter, Written, beside_capital
from ssa_core.linking.tokens import WordReader, Words
from ssa_core.store.reader import Store

MAX_LINKED_LENGTH = 16 << 20
PASSAGE_WORDS = 1500  # A longer text's senses are chosen a passage at a time.
SHORT_NAME_ODDS = 1.0  # at least, for a word that stands for a longer name of the text
PART_CONFIDENCE = 0.5  # if only a part of a given span is a name

_BATCH_LENGTH = 500_000

Item = TypeVar("Item")


class Mention(NamedTuple):
    """`text[start:end]` names the concept `title`, with a confidence from 0 to 1."""

    start: int
    end: int
    title: str | None
    score: float


class Run(NamedTuple):
    """A mention before its sense is chosen."""

    first: int  # of its words
    stop: int
    name: Name
    odds: float  # the log odds that it is a mention


class Linker:
    """Of one language of a model. Threads can share one."""

    def __init__(self, store: Store, code: str) -> None:
        self._spotter = Spotter(names_of(store, code), MentionWeights())
        self._store, self._code, self._reader = store, code, WordReader(store, code)
        self._context, self._title = Context(store.concepts), lru_cache(1 << 16)(store.title)
        self.sense_weights, self.confidence_weights = map(
            np.array, (SenseWeights(), ConfidenceWeights())
        )

    def link(self, text: str, threshold: float = DEFAULT_THRESHOLD) -> list[Mention]:
        """The mentions with at least that confidence, in order. No two overlap."""
        words, runs, exact = self.read(_checked(text))
        concepts, features = self.weigh(text, words, runs)
        scores = _probability((features * self.confidence_weights).sum(axis=1)).tolist()
        found = [
            Mention(
                words.starts.item(run.first),
                words.ends.item(run.stop - 1),
                self._title(concept),
                score,
            )
            for run, concept, score in zip(runs, concepts, scores, strict=True)
            if score >= threshold and run.name[0]
        ]
        return sorted([*(mention for mention in found if mention.start < mention.end), *exact])

    def link_spans(
        self, text: str, spans: Iterable[tuple[int, int]], threshold: float = 0
    ) -> list[Mention]:
        """A mention for each span. Its title is None if no concept has that confidence."""
        spans = checked_spans(spans, len(_checked(text)))
        words, runs, given = self.read_spans(text, spans)
        concepts, features = self.weigh(text, words, runs)
        chances = np.exp(features[:, ConfidenceWeights._fields.index("sense")]).tolist()
        mentions = []
        for (start, end), (place, trust) in zip(spans, given, strict=True):
            concept, score = concepts[place], trust * chances[place]
            title = self._title(concept) if concept >= 0 and score >= threshold else None
            mentions.append(Mention(start, end, title, score if concept >= 0 else 0.0))
        return mentions

    def find_names(
        self, texts: Iterable[str], threshold: float = DEFAULT_THRESHOLD
    ) -> Iterator[list[Mention]]:
        """For each text, its mentions in their commonest senses. No context is weighed."""
        for batch in _batches(texts):
            words = self._reader.read(batch)
            spots = self._spotter.spot(words)
            senses = [*map(self._spotter.candidates, spots.names)]
            weights = ConfidenceWeights()
            shares = np.log([sense.share for sense in senses])
            scores = _probability(
                weights.bias + weights.mention * spots.odds + weights.sense * shares
            )
            starts, ends = words.starts[spots.starts], words.ends[spots.stops - 1]
            kept = np.flatnonzero((scores >= threshold) & (starts < ends))
            titles = (self._title(senses[n].concepts[0]) for n in kept.tolist())
            found = [
                *map(
                    Mention,
                    starts[kept].tolist(),
                    ends[kept].tolist(),
                    titles,
                    scores[kept].tolist(),
                )
            ]
            edges = words.texts[spots.starts[kept]].searchsorted(range(len(batch) + 1)).tolist()
            for text, start, stop in zip(batch, edges, edges[1:], strict=False):
                exact = [mention for mention, _ in self._wiki_links(text)]
                own = found[start:stop]
                yield (
                    sorted([*_outside(exact, own, [m[:2] for m in own]), *exact]) if exact else own
                )

    def read(self, text: str) -> tuple[Words, list[Run], list[Mention]]:
        """A text's words, the runs that may be mentions, and the mentions that are wiki links."""
        words = self._reader.read([text])
        spots, links = self._spotter.spot(words), self._wiki_links(text)
        runs = [
            *map(Run, spots.starts.tolist(), spots.stops.tolist(), spots.names, spots.odds.tolist())
        ]
        runs = self._with_short_names(text, words, runs)
        if exact := [mention for mention, _ in links]:
            places = [(words.starts[run.first], words.ends[run.stop - 1]) for run in runs]
            runs = _outside(exact, runs, places)
            runs += [_run(words, *link[:2], _exact(concept)) for link, concept in links]
        return words, runs, exact

    def read_spans(
        self, text: str, spans: Sequence[tuple[int, int]]
    ) -> tuple[Words, list[Run], list[tuple[int, float]]]:
        """As `read`; and for each span, its place among the runs and the trust in its name."""
        words, others, _ = self.read(text)
        runs, given, names = [], [], lru_cache(None)(self._name_of_span)
        for start, end in spans:
            run = _run(words, start, end, (0, 0, 0))
            own = slice(run.first, run.stop)
            lower = words.cased[own].any() and not words.capitals[own].any()
            written = Written.CAPITAL if words.clear[own].any() else Written(int(lower))
            name, whole = names(text[start:end], written)
            given.append((len(runs), 1.0 if whole else PART_CONFIDENCE))
            runs.append(run._replace(name=name))
        covered = np.zeros(len(words.hashes) + 1, int)
        np.add.at(covered, [run.first for run in runs], 1)
        np.add.at(covered, [run.stop for run in runs], -1)
        free = (covered.cumsum() == 0).tolist()
        return words, runs + [run for run in others if all(free[run.first : run.stop])], given

    def passages(self, text: str, words: Words, runs: list[Run]) -> Iterator[tuple[Ints, Choices]]:
        """For each passage: which of the runs it has, and their senses. A run may have none."""
        candidates = {run.name: self._candidates(run.name) for run in runs}
        longer = self._longer_names(text, words, runs)
        usable = np.array(
            [
                bool(candidates[r.name].concepts)
                or (r.name[2] != Written.LOWER and r.name[0] in longer)
                for r in runs
            ],
            bool,
        )
        firsts, stops, odds = (np.array([run[n] for run in runs]) for n in (0, 1, 3))
        size = len(words.hashes) // (len(words.hashes) // PASSAGE_WORDS + 1) + 1
        order = np.flatnonzero(usable)[firsts[usable].argsort(kind="stable")]
        for chosen in np.split(order, np.flatnonzero(np.diff(firsts[order] // size)) + 1):
            if len(chosen):
                start = firsts[chosen[0]] // size * size
                names = [runs[n].name for n in chosen.tolist()]
                places = firsts[chosen] - start, stops[chosen] - start
                passage = Passage(
                    words.ranks[start : start + size], *places, names, _probability(odds[chosen])
                )
                yield (
                    chosen,
                    choices(passage, candidates, longer, self._context, self.sense_weights),
                )

    def weigh(self, text: str, words: Words, runs: list[Run]) -> tuple[list[int], Floats]:
        """Each run's concept or -1, and a row of its features for `ConfidenceWeights`."""
        concepts, features = (
            np.full(len(runs), -1),
            np.zeros((len(runs), len(ConfidenceWeights._fields))),
        )
        for chosen, senses in self.passages(text, words, runs):
            probabilities = senses.probabilities(self.sense_weights)
            best = senses.best(probabilities)
            fit = senses.features[best, CONTEXT_FEATURES] @ self.sense_weights[CONTEXT_FEATURES]
            concepts[chosen], features[chosen, 2], features[chosen, 3] = (
                senses.concepts[best],
                np.log(probabilities[best]),
                fit,
            )
        edges = (np.array([run[n] for run in runs], np.int64) for n in (0, 1))
        unknown = in_unknown_names(words, *edges)
        features[:, 0], features[:, 1] = 1, [run.odds for run in runs]
        features[:, 4] = [run.name[0] in unknown for run in runs]
        return concepts.tolist(), features

    def _candidates(self, name: Name) -> Candidates:
        if name[0] or not name[1]:
            return self._spotter.candidates(name)
        return Candidates([name[1] - 1], [(0, 0, 0, 0)], 1, ())

    def _name_of_span(self, span: str, written: Written) -> tuple[Name, bool]:
        for link, concept in self._wiki_links(span):
            if link[:2] == (0, len(span)):
                return _exact(concept), True
        return name_of(span, written, self._reader, self._spotter)

    def _wiki_links(self, text: str) -> list[tuple[Mention, int]]:
        found = (
            (link, concept_of(self._store, self._code, link[1]))
            for link in WIKI_LINK.finditer(text)
        )
        return [
            (Mention(*link.span(), self._title(c), 1.0), c) for link, c in found if c is not None
        ]

    def _longer_names(self, text: str, words: Words, runs: list[Run]) -> dict[int, dict[int, int]]:
        long = {
            run.name: run
            for run in runs
            if run.stop - run.first > 1 and run.name[2] == Written.CAPITAL and run.odds > -1
        }
        senses = ((run, self._candidates(name).concepts) for name, run in long.items())
        return longer_names(text, words, ((*run[:2], own[0]) for run, own in senses if own))

    def _with_short_names(self, text: str, words: Words, runs: list[Run]) -> list[Run]:
        """A surname or an acronym is a mention wherever its longer name is one."""
        longer = self._longer_names(text, words, runs)
        short = [word for word, senses in longer.items() if {*senses.values()} != {OTHER_WORD}]
        places = np.flatnonzero(np.isin(words.hashes, np.array(short, np.uint64)) & words.capitals)
        by_start = {run.first: run for run in runs}
        firsts = sorted(by_start)
        for n in places[~beside_capital(words, places, places + 1)].tolist():
            before = by_start[firsts[max(0, bisect(firsts, n) - 1)]]
            name = words.hashes.item(n), words.lemmas.item(n), int(Written.CAPITAL)
            if before[:2] == (n, n + 1):
                by_start[n] = before._replace(
                    odds=max(before.odds, before.odds / 2 + SHORT_NAME_ODDS)
                )
            elif not before.first <= n < before.stop and not self._candidates(name).concepts:
                by_start[n] = Run(n, n + 1, name, SHORT_NAME_ODDS)
        return [*by_start.values()]


def checked_threshold(threshold: float | None) -> float:
    """Refuses what is no confidence. None gives the default."""
    if threshold is not None and not 0 <= threshold <= 1:
        raise UsageError(f"threshold must be from 0 to 1, not {threshold}")
    return DEFAULT_THRESHOLD if threshold is None else threshold


def _exact(concept: int) -> Name:
    """No name has the hash 0, so the second field can say which concept a wiki link names."""
    return 0, concept + 1, Written.UNCLEAR


def _run(words: Words, start: int, end: int, name: Name) -> Run:
    first, stop = int(words.ends.searchsorted(start, "right")), int(words.starts.searchsorted(end))
    return Run(first, max(first, stop), name, 9.0)


def _outside(
    links: list[Mention], items: list[Item], places: Sequence[Sequence[int]]
) -> list[Item]:
    """The items whose places overlap no link."""
    ends = [link.end for link in links]
    starts = [*(link.start for link in links), float("inf")]
    return [
        item
        for item, (start, end) in zip(items, places, strict=True)
        if end <= starts[bisect(ends, start)]
    ]


def _probability(odds: Floats) -> Floats:
    probabilities: Floats = 1 / (1 + np.exp(-odds))
    return probabilities


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"a text must be a str, not {reprlib.repr(text)}")
    if len(text) > MAX_LINKED_LENGTH:
        raise UsageError(
            f"a text of {len(text):,} characters is over the limit of {MAX_LINKED_LENGTH:,}: link it in parts"
        )
    return text


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, length = [], 0
    for text in texts:
        batch.append(_checked(text))
        if (length := length + len(text) + 1) >= _BATCH_LENGTH:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch
