"""Links texts of any number and length to their concepts."""

import reprlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ssa_core.analysis.analyzer import Analyzer, batches
from ssa_core.analysis.tokens import Ints, Tokens
from ssa_core.errors import UsageError
from ssa_core.linking.coreference import NO_LINK
from ssa_core.linking.senses import concept_of
from ssa_core.linking.spans import LONGEST_SPAN, Place, checked_spans, words_at
from ssa_core.linking.steps import Batch, Steps
from ssa_core.linking.weights import DEFAULT_THRESHOLD, Choice, Weights
from ssa_core.results.mentions import Mention
from ssa_core.store.reader import Store
from ssa_core.store.rows import joined, taken
from ssa_core.store.word_vectors import Floats

MAX_LINKED_LENGTH = 16 << 20
PART_LENGTH = 200_000  # characters


class Meaning(NamedTuple):
    """A span's concept or `NO_LINK`, and the probability that this is right."""

    concept: int
    probability: float


NO_MEANING = Meaning(NO_LINK, 0.0)


class Links(NamedTuple):
    """The mentions of some texts, however unsure, in order. No two overlap."""

    texts: Ints  # the number of each one's text
    starts: Ints  # among its characters
    ends: Ints
    concepts: Ints
    scores: Floats


class Parts(NamedTuple):
    """Some parts of some texts. Each is a text of `tokens`, but `links` are of the whole texts."""

    texts: Ints  # of each part
    offsets: Ints  # where it starts there
    tokens: Tokens
    links: Links


class Linker(Steps):
    """Of one language of a model, by default with its weights. Threads can share one."""

    def __init__(self, store: Store, analyzer: Analyzer, weights: Weights | None = None) -> None:
        super().__init__(store, analyzer)
        self.weights = weights or Weights.of(store.manifest.linker)

    def link(
        self, texts: Iterable[str], threshold: float, by_context: bool = True
    ) -> Iterator[list[Mention]]:
        """Each text's mentions with at least that confidence."""
        for some in batches(map(checked_text, texts), PART_LENGTH):
            links = self.links(some, by_context)
            mentions: list[list[Mention]] = [[] for _ in some]
            columns = (column[links.scores >= threshold].tolist() for column in links)
            for text, start, end, concept, score in zip(*columns, strict=True):
                mentions[text].append(Mention(start, end, self.title(concept), score))
            yield from mentions

    def links(self, texts: Sequence[str], by_context: bool = True) -> Links:
        """As arrays."""
        return in_order([parts.links for parts in self.linked_parts(texts, by_context)])

    def linked_parts(self, texts: Sequence[str], by_context: bool = True) -> Iterator[Parts]:
        """So much at a time that memory is bounded."""
        for parts in _runs_of_parts(texts):
            batch = self.read([texts[text][start:end] for text, start, end in parts])
            numbers, offsets, _ = np.array(parts).T
            part, starts, ends, *senses = _links_of(*self._chosen(batch, by_context))
            places = numbers[part], offsets[part] + starts, offsets[part] + ends
            yield Parts(numbers, offsets, batch.tokens, Links._make([*places, *senses]))

    def link_batch(self, texts: Sequence[str]) -> tuple[Tokens, Links]:
        """All at once, which is faster. The caller keeps them short, and few enough for memory."""
        batch = self.read(texts)
        return batch.tokens, _links_of(*self._chosen(batch, True))

    def link_spans(
        self, text: str, spans: Iterable[tuple[int, int]], threshold: float
    ) -> list[Mention]:
        """A mention for each span. Its title is None if no concept has that probability."""
        spans, mentions = checked_spans(spans, len(checked_text(text))), []
        for span, (concept, score) in zip(
            spans, self.senses([text], [(0, *span) for span in spans]), strict=True
        ):
            title = self.title(concept) if concept != NO_LINK and score >= threshold else None
            mentions.append(Mention(*span, title, score))
        return mentions

    def senses(
        self, texts: Sequence[str], given: Sequence[Place], by_context: bool = True
    ) -> list[Meaning]:
        """The concept that each of some places in the texts means."""
        meanings, order = (
            [NO_MEANING] * len(given),
            sorted(range(len(given)), key=given.__getitem__),
        )
        starts = [given[number][:2] for number in order]
        for parts in _runs_of_parts(texts):
            places = {
                number: (part, given[number][1] - offset, given[number][2] - offset)
                for part, (text, offset, end) in enumerate(parts)
                for number in order[
                    bisect_left(starts, (text, offset)) : bisect_left(starts, (text, end))
                ]
            }
            if places:  # A span may go on past the end of its part.
                batch = self.read(
                    [texts[n][start : end + LONGEST_SPAN] for n, start, end in parts],
                    [*places.values()],
                )
                chosen = _meanings_of(*self._chosen(batch, by_context), [*places.values()])
                for number, meaning in zip(places, chosen, strict=True):
                    meanings[number] = meaning
        return meanings

    def has_title(self, title: str) -> bool:
        """Whether `[[title]]` names a concept."""
        return concept_of(self.store, self.analyzer.code, title) is not None

    def _chosen(self, batch: Batch, by_context: bool) -> tuple[Batch, Choice]:
        quick, full = self.weights
        batch = self.narrowed(batch, quick)
        if by_context:
            batch = self.with_context(batch, quick)
        return batch, batch.choose(full if by_context else quick)


def in_order(runs: Sequence[Links]) -> Links:
    """Those of several runs, as one."""
    links = joined([Links._make([*np.empty((4, 0), np.int64), np.empty(0)]), *runs])
    return taken(links, np.lexsort((links.starts, links.texts)))


def _links_of(batch: Batch, choice: Choice) -> Links:
    """Its spotted spans, its short forms and its wiki links."""
    tokens, (spotted,) = batch.tokens, (batch.origins < 0).nonzero()
    runs = np.column_stack([batch.spans.starts[spotted], batch.spans.stops[spotted] - 1, spotted])
    forms = np.array([form for form in batch.short_forms if form.span != NO_LINK], np.int64)
    firsts, lasts, spans = np.vstack([runs, forms.reshape(-1, 3)]).T
    concepts, scores = batch.candidates.concepts[choice.best[spans]], choice.confidences[spans]
    links = Links(
        tokens.texts[firsts], tokens.starts[firsts], tokens.stops[lasts], concepts, scores
    )
    if batch.links:
        columns = np.array([(*place, concept) for place, concept in batch.links.items()]).T
        links = joined([links, Links._make([*columns, np.ones(len(batch.links))])])
    return taken(links, (links.starts < links.ends).nonzero()[0])


def _meanings_of(batch: Batch, choice: Choice, given: Sequence[Place]) -> Iterator[Meaning]:
    concepts = batch.candidates.concepts[choice.best].tolist()
    meanings = dict(enumerate(map(Meaning, concepts, choice.chances.tolist())))
    spans = {origin: span for span, origin in enumerate(batch.origins.tolist())}
    short = {form.last: form.span for form in batch.short_forms}
    starts, stops = words_at(batch.tokens, given)
    for origin, last in enumerate(np.where(starts < stops, stops - 1, -1).tolist()):
        if given[origin] in batch.links:
            yield Meaning(batch.links[given[origin]], 1.0)
        else:
            yield meanings.get(spans.get(origin, short.get(last, NO_LINK)), NO_MEANING)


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
