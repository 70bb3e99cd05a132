"""Links a batch of texts to their concepts."""

import reprlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ssa_core.analysis.analyzer import Analyzer, batches
from ssa_core.analysis.tokens import Ints, Tokens
from ssa_core.errors import UsageError
from ssa_core.linking.candidates import Candidates, Wider, candidates_of
from ssa_core.linking.context import context_features
from ssa_core.linking.coreference import NO_LINK, Antecedents, Coreference
from ssa_core.linking.senses import concept_of, linked_concepts, names_of
from ssa_core.linking.spans import (
    LONGEST_SPAN,
    NO_NAME,
    Place,
    checked_spans,
    name_of,
    wider_names,
    words_at,
)
from ssa_core.linking.spotting import Spans, count_in, covered, spotted, without_overlaps
from ssa_core.linking.weights import DEFAULT_THRESHOLD, Choice, Regressions, Weights
from ssa_core.results.mentions import Mention
from ssa_core.store.reader import Store
from ssa_core.store.rows import joined, taken

MAX_LINKED_LENGTH = 16 << 20
PART_LENGTH = 200_000  # characters
LEAST_BELIEF = 0.005


class Meaning(NamedTuple):
    """A span's concept or `NO_LINK`, and the probability that this is right."""

    concept: int
    probability: float


NO_MEANING = Meaning(NO_LINK, 0.0)


class Reading(NamedTuple):
    """A batch of texts, with the spans that have senses."""

    texts: Sequence[str]
    tokens: Tokens
    spans: Spans
    candidates: Candidates
    links: dict[Place, int]  # the concept of each wiki link
    origins: Ints  # each span's number among the given ones and then the links; or -1 if spotted

    def only(self, spans: Ints) -> "Reading":
        """With some of its spans."""
        return self._replace(
            spans=taken(self.spans, spans),
            candidates=self.candidates.only(spans),
            origins=self.origins[spans],
        )


class Linker:
    """Of one language of a model. Threads can share one."""

    def __init__(self, store: Store, analyzer: Analyzer) -> None:
        self._store, self._analyzer, self._names = store, analyzer, names_of(store, analyzer.code)
        self.title = lru_cache(1 << 16)(store.title)
        self.weights = Weights.of(store.manifest.linker)

    def with_weights(self, weights: Weights) -> "Linker":
        """In place of the model's."""
        other = copy(self)
        other.weights = weights
        return other

    def link(
        self, texts: Iterable[str], threshold: float, by_context: bool = True
    ) -> Iterator[list[Mention]]:
        """Each text's mentions with at least that confidence, in order. No two overlap."""
        for batch in batches(map(checked_text, texts), PART_LENGTH):
            mentions: list[list[Mention]] = [[] for _ in batch]
            for parts in _runs_of_parts(batch):
                reading = self.read([batch[text][start:end] for text, start, end in parts])
                for (part, start, end), concept, score in self._mentions(
                    reading, threshold, by_context
                ):
                    text, offset, _ = parts[part]
                    mentions[text].append(
                        Mention(offset + start, offset + end, self.title(concept), score)
                    )
            yield from map(sorted, mentions)

    def link_spans(
        self, text: str, spans: Iterable[tuple[int, int]], threshold: float
    ) -> list[Mention]:
        """A mention for each span. Its title is None if no concept has that probability."""
        spans = checked_spans(spans, len(checked_text(text)))
        senses = self.senses([text], [(0, *span) for span in spans])
        return [
            Mention(
                *span,
                self.title(concept) if concept != NO_LINK and score >= threshold else None,
                score,
            )
            for span, (concept, score) in zip(spans, senses, strict=True)
        ]

    def senses(
        self, texts: Sequence[str], given: Sequence[Place], by_context: bool = True
    ) -> list[Meaning]:
        """The concept that each of some places in the texts means."""
        found, order = [NO_MEANING] * len(given), sorted(range(len(given)), key=given.__getitem__)
        for parts in _runs_of_parts(texts):
            numbers, places = list[int](), list[Place]()
            for part, (text, offset, end) in enumerate(parts):
                first, stop = (
                    bisect_left(order, (text, at), key=lambda n: given[n][:2])
                    for at in (offset, end)
                )
                numbers += order[first:stop]
                places += (
                    (part, given[n][1] - offset, given[n][2] - offset) for n in order[first:stop]
                )
            if places:  # A span may go on past the end of its part.
                reading = self.read(
                    [texts[n][start : end + LONGEST_SPAN] for n, start, end in parts], places
                )
                for number, sense in zip(
                    numbers, self._senses(reading, places, by_context), strict=True
                ):
                    found[number] = sense
        return found

    def has_title(self, title: str) -> bool:
        """Whether `[[title]]` names a concept."""
        return concept_of(self._store, self._analyzer.code, title) is not None

    def read(self, texts: Sequence[str], given: Sequence[Place] = ()) -> Reading:
        """With every span that may be a mention. They overlap."""
        tokens, language = self._analyzer.analyze(texts), self._analyzer.language
        links = {
            (number, *link.span()): concept
            for number, text in enumerate(texts)
            for link, concept in linked_concepts(self._store, language.code, text)
        }
        places, spans, wider = [*given, *links], spotted(tokens, self._names, self.title), Wider()
        origins = np.full(len(spans.starts), -1)
        if places:
            starts, stops = words_at(tokens, places)
            names = [
                name_of(
                    texts[text][start:end],
                    tokens,
                    range(*words),
                    self._store.entries(language.code),
                    self._names,
                )
                for (text, start, end), *words in zip(
                    given, starts.tolist(), stops.tolist(), strict=False
                )
            ]
            hashes, lemmas, left_out = zip(*names, *[NO_NAME] * len(links), strict=True)
            linked = np.array([-1] * len(given) + [*links.values()])
            fixed = Spans(
                starts,
                stops,
                np.array(hashes, np.uint64),
                np.array(lemmas, np.uint64),
                np.array(left_out, float),
                linked,
            )
            (with_words,) = (starts < stops).nonzero()
            wider = wider_names(fixed := taken(fixed, with_words), spans)
            spans, origins = joined([fixed, spans]), np.append(with_words, origins)
        candidates = candidates_of(tokens, spans, wider, self._names, self.title)
        reading = Reading(texts, tokens, spans, candidates, links, origins)
        return reading.only(np.diff(candidates.ends).nonzero()[0])

    def narrowed(self, reading: Reading, quick: Regressions) -> tuple[Reading, Antecedents]:
        """With the given spans and the likely mentions, but for those that mean a longer one."""
        tokens, spans, is_fixed = reading.tokens, reading.spans, reading.origins >= 0
        confidences = choose(reading, quick).confidences
        alone, is_word = np.zeros(len(tokens)), spans.stops - spans.starts == 1
        alone[spans.starts[is_word & ~is_fixed]] = confidences[is_word & ~is_fixed]
        in_link = covered(tokens, spans.starts[spans.linked >= 0], spans.stops[spans.linked >= 0])
        kept = without_overlaps(spans, confidences * ~is_fixed, in_link)
        is_free = ~covered(tokens, spans.starts[is_fixed], spans.stops[is_fixed])
        kept = kept[count_in(is_free, spans.starts[kept], spans.stops[kept]) > 0]
        kept = np.append(is_fixed.nonzero()[0], kept)

        language = self._analyzer.language
        text = Coreference(
            reading.texts,
            tokens,
            language,
            self._names,
            taken(spans, kept),
            confidences[kept],
            alone,
        )
        meant = {word: span for word, span in text.antecedents().items() if not in_link[word]}
        is_short = np.zeros(len(tokens), bool)
        is_short[[*meant]] = True
        is_whole = is_fixed & ~is_word & (spans.left_out == 0)
        stays = ~is_short[spans.stops[kept] - 1] | is_whole[kept]
        numbers = [*np.where(stays, stays.cumsum() - 1, NO_LINK).tolist(), NO_LINK]
        return reading.only(kept[stays]), {word: numbers[span] for word, span in meant.items()}

    def with_context(self, reading: Reading, quick: Regressions) -> Reading:
        """With all features."""
        candidates, choice = reading.candidates, choose(reading, quick)
        spread, is_given = candidates.rows.spread, reading.origins >= 0
        trust = np.where(is_given, 1, choice.confidences / choice.probabilities[choice.best])
        beliefs = choice.probabilities * spread(trust)
        # Without context, some senses are too unlikely ever to be marked.
        is_kept = spread(is_given) | (beliefs >= LEAST_BELIEF)
        is_kept[choice.best] = True
        candidates, beliefs = Candidates._make(candidates.rows.where(is_kept)), beliefs[is_kept]
        more = context_features(self._store, reading.tokens, reading.spans, candidates, beliefs)
        return reading._replace(
            candidates=candidates._replace(features=np.hstack([candidates.features, more]))
        )

    def _mentions(
        self, reading: Reading, threshold: float, by_context: bool
    ) -> Iterator[tuple[Place, int, float]]:
        reading, choice, antecedents = self._chosen(reading, by_context)
        tokens, (starts, stops, *_) = reading.tokens, reading.spans
        (spans,) = (reading.origins < 0).nonzero()
        words, meant = np.array([*antecedents.items()], np.int64).reshape(-1, 2).T
        words, meant = words[meant != NO_LINK], meant[meant != NO_LINK]
        firsts, lasts = np.append(starts[spans], words), np.append(stops[spans] - 1, words)
        spans = np.append(spans, meant)
        places = np.array([tokens.texts[firsts], tokens.starts[firsts], tokens.stops[lasts]])
        concepts, scores = (
            reading.candidates.concepts[choice.best[spans]],
            choice.confidences[spans],
        )
        kept = (scores >= threshold) & (places[1] < places[2])
        yield from zip(
            places.T[kept].tolist(), concepts[kept].tolist(), scores[kept].tolist(), strict=True
        )
        yield from ((place, concept, 1.0) for place, concept in reading.links.items())

    def _senses(
        self, reading: Reading, given: Sequence[Place], by_context: bool
    ) -> Iterator[Meaning]:
        reading, (_, best, chances, _), antecedents = self._chosen(reading, by_context)
        concepts = reading.candidates.concepts[best].tolist()
        senses = dict(enumerate(map(Meaning, concepts, chances.tolist())))
        spans = {origin: span for span, origin in enumerate(reading.origins.tolist())}
        starts, stops = words_at(reading.tokens, given)
        for origin, last in enumerate(np.where(starts < stops, stops - 1, -1).tolist()):
            if given[origin] in reading.links:
                yield Meaning(reading.links[given[origin]], 1.0)
            else:
                yield senses.get(spans.get(origin, antecedents.get(last, NO_LINK)), NO_MEANING)

    def _chosen(self, reading: Reading, by_context: bool) -> tuple[Reading, Choice, Antecedents]:
        quick, full = self.weights
        reading, antecedents = self.narrowed(reading, quick)
        if by_context:
            reading = self.with_context(reading, quick)
        return reading, choose(reading, full if by_context else quick), antecedents


def _runs_of_parts(texts: Sequence[str]) -> Iterator[list[Place]]:
    """So that memory is bounded, a very long text is cut, at the best break that there is."""
    run, length = list[Place](), 0
    for number, text in enumerate(texts):
        start = 0
        while start < len(text):
            end = start + PART_LENGTH
            if end < len(text):
                breaks = (
                    text.rfind(gap, end - PART_LENGTH // 2, end)
                    for gap in ("\n\n", ". ", "\n", " ")
                )
                end = next((found + 1 for found in breaks if found > 0), end)
            run.append((number, start, end))
            length, start = length + min(end, len(text)) - start, end
            if length >= PART_LENGTH // 2:
                yield run
                run, length = [], 0
    if run:
        yield run


def choose(reading: Reading, regressions: Regressions) -> Choice:
    """A wiki link is certain."""
    choice, is_link = regressions.choose(reading.candidates), reading.spans.linked >= 0
    choice.chances[is_link] = choice.confidences[is_link] = 1
    return choice


def checked_threshold(threshold: float | None) -> float:
    """Refuses what is no confidence. None gives the default."""
    if threshold is not None and not 0 <= threshold <= 1:
        raise UsageError(f"threshold must be from 0 to 1, not {threshold}")
    return DEFAULT_THRESHOLD if threshold is None else threshold


def checked_text(text: str) -> str:
    """Refuses what is no str, or is too long."""
    if not isinstance(text, str):
        raise TypeError(f"a text must be a str, not {reprlib.repr(text)}")
    if len(text) > MAX_LINKED_LENGTH:
        raise UsageError(
            f"a text of {len(text):,} characters is over the limit of {MAX_LINKED_LENGTH:,}: "
            "link it in parts"
        )
    return text
