"""Links a text to its concepts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from ssa_core.analysis.analyzer import Analyzer
from ssa_core.analysis.tokens import Tokens
from ssa_core.linking.choosing import CONTEXT_FEATURES, Choices, Passage, choices
from ssa_core.linking.context import Context, Floats, Ints
from ssa_core.linking.lookup import NameFinder
from ssa_core.linking.mentions import checked_text, outside, wiki_links
from ssa_core.linking.senses import concept_of
from ssa_core.linking.settings import (
    DEFAULT_THRESHOLD,
    ConfidenceWeights,
    SenseWeights,
)
from ssa_core.linking.short_names import in_unknown_names, longer_names, with_short_names
from ssa_core.linking.spans import checked_spans, name_of
from ssa_core.linking.spotting import NO_NAME, NameKey, Run, Spotter, Written, probability
from ssa_core.results.mentions import Mention
from ssa_core.store.reader import Store

PASSAGE_WORDS = 1500  # A longer text's senses are chosen a passage at a time.
PART_CONFIDENCE = 0.5  # if only a part of a given span is a name


class Linker:
    """Of one language of a model. Threads can share one."""

    def __init__(self, store: Store, analyzer: Analyzer) -> None:
        code = analyzer.code
        self._spotter = Spotter(store, code)
        self._store, self._code, self._analyzer = store, code, analyzer
        self._context, self._title = Context(store.concepts), self._spotter.title
        self.finder = NameFinder(store, analyzer, self._spotter)
        self.sense_weights, self.confidence_weights = map(
            np.array, (SenseWeights(), ConfidenceWeights())
        )

    def link(self, text: str, threshold: float = DEFAULT_THRESHOLD) -> list[Mention]:
        """The mentions with at least that confidence, in order. No two overlap."""
        words, runs, exact = self.read(checked_text(text))
        concepts, features = self.weigh(text, words, runs)
        scores = probability((features * self.confidence_weights).sum(axis=1)).tolist()
        found = [
            Mention(
                words.starts.item(run.first),
                words.stops.item(run.stop - 1),
                self._title(concept),
                score,
            )
            for run, concept, score in zip(runs, concepts, scores, strict=True)
            if score >= threshold and run.name.words and concept >= 0
        ]
        return sorted([*(mention for mention in found if mention.start < mention.end), *exact])

    def link_spans(
        self, text: str, spans: Iterable[tuple[int, int]], threshold: float = 0
    ) -> list[Mention]:
        """A mention for each span. Its title is None if no concept has that confidence."""
        spans = checked_spans(spans, len(checked_text(text)))
        words, runs, given = self.read_spans(text, spans)
        concepts, features = self.weigh(text, words, runs)
        chances = np.exp(features[:, ConfidenceWeights._fields.index("sense")]).tolist()
        mentions = []
        for (start, end), (place, trust) in zip(spans, given, strict=True):
            concept, score = concepts[place], trust * chances[place]
            title = self._title(concept) if concept >= 0 and score >= threshold else None
            mentions.append(Mention(start, end, title, score if concept >= 0 else 0.0))
        return mentions

    def has_title(self, title: str) -> bool:
        """Whether `[[title]]` names a concept."""
        return concept_of(self._store, self._code, title) is not None

    def read(self, text: str) -> tuple[Tokens, list[Run], list[Mention]]:
        """A text's words, the runs that may be mentions, and the mentions that are wiki links."""
        words = self._analyzer.analyze([text])
        spots, links = self._spotter.spot(words), wiki_links(self._store, self._code, text)
        runs = [
            *map(Run, spots.starts.tolist(), spots.stops.tolist(), spots.names, spots.odds.tolist())
        ]
        runs = with_short_names(text, words, runs, self._spotter)
        if exact := [mention for mention, _ in links]:
            places = [(words.starts[run.first], words.stops[run.stop - 1]) for run in runs]
            runs = outside(exact, runs, places)
            runs += [
                _run(words, *link[:2], NO_NAME._replace(concept=concept)) for link, concept in links
            ]
        return words, runs, exact

    def read_spans(
        self, text: str, spans: Sequence[tuple[int, int]]
    ) -> tuple[Tokens, list[Run], list[tuple[int, float]]]:
        """As `read`; and for each span, its place among the runs and the trust in its name."""
        words, others, _ = self.read(text)
        runs: list[Run] = []
        given, names = [], lru_cache(None)(self._name_of_span)
        for start, end in spans:
            run = _run(words, start, end, NO_NAME)
            own = slice(run.first, run.stop)
            lower = words.cased[own].any() and not words.capitals[own].any()
            written = Written.CAPITAL if words.marked[own].any() else Written(int(lower))
            name, whole = names(text[start:end], written)
            given.append((len(runs), 1.0 if whole else PART_CONFIDENCE))
            runs.append(run._replace(name=name))
        covered = np.zeros(len(words) + 1, int)
        np.add.at(covered, [run.first for run in runs], 1)
        np.add.at(covered, [run.stop for run in runs], -1)
        free = (covered.cumsum() == 0).tolist()
        return words, runs + [run for run in others if all(free[run.first : run.stop])], given

    def passages(self, text: str, words: Tokens, runs: list[Run]) -> Iterator[tuple[Ints, Choices]]:
        """For each passage: which of the runs it has, and their senses. A run may have none."""
        candidates = {run.name: self._spotter.candidates(run.name) for run in runs}
        longer = longer_names(text, words, runs, self._spotter)
        usable = np.array(
            [
                bool(candidates[r.name].concepts)
                or (r.name.written != Written.LOWER and r.name.words in longer)
                for r in runs
            ],
            bool,
        )
        firsts, stops, odds = (np.array([run[n] for run in runs]) for n in (0, 1, 3))
        ranks = self._store.ranks(words.ids)
        size = len(words) // (len(words) // PASSAGE_WORDS + 1) + 1
        order = np.flatnonzero(usable)[firsts[usable].argsort(kind="stable")]
        for chosen in np.split(order, np.flatnonzero(np.diff(firsts[order] // size)) + 1):
            if len(chosen):
                start = firsts[chosen[0]] // size * size
                names = [runs[n].name for n in chosen.tolist()]
                places = firsts[chosen] - start, stops[chosen] - start
                passage = Passage(
                    ranks[start : start + size], *places, names, probability(odds[chosen])
                )
                yield (
                    chosen,
                    choices(passage, candidates, longer, self._context, self.sense_weights),
                )

    def weigh(self, text: str, words: Tokens, runs: list[Run]) -> tuple[list[int], Floats]:
        """Each run's concept or -1, and a row of its features for `ConfidenceWeights`."""
        concepts, (sense, fit) = np.full(len(runs), -1), np.zeros((2, len(runs)))
        for chosen, senses in self.passages(text, words, runs):
            probabilities = senses.probabilities(self.sense_weights)
            best = senses.best(probabilities)
            concepts[chosen], sense[chosen] = senses.concepts[best], np.log(probabilities[best])
            fit[chosen] = (
                senses.features[best, CONTEXT_FEATURES] @ self.sense_weights[CONTEXT_FEATURES]
            )
        edges = np.array([(run.first, run.stop) for run in runs], np.int64).reshape(-1, 2).T
        unknown = in_unknown_names(words, *edges)
        columns = {
            "bias": np.ones(len(runs)),
            "mention": [run.odds for run in runs],
            "sense": sense,
            "fit": fit,
            "unknown_name": [run.name.words in unknown for run in runs],
        }
        return concepts.tolist(), np.array([columns[name] for name in ConfidenceWeights._fields]).T

    def _name_of_span(self, span: str, written: Written) -> tuple[NameKey, bool]:
        for link, concept in wiki_links(self._store, self._code, span):
            if link[:2] == (0, len(span)):
                return NO_NAME._replace(concept=concept), True
        return name_of(span, written, self._analyzer, self._spotter)


def _run(words: Tokens, start: int, end: int, name: NameKey) -> Run:
    first, stop = int(words.stops.searchsorted(start, "right")), int(words.starts.searchsorted(end))
    return Run(first, max(first, stop), name, 9.0)
