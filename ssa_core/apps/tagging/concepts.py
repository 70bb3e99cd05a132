"""Chooses tags among the concepts that `linking/subjects.py` proposes."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from ssa_core.linking.concepts import concept_numbers
from ssa_core.linking.senses import entry_of
from ssa_core.linking.subjects import Subjects, subjects_of, tag_weights
from ssa_core.model import Model
from ssa_core.results.mentions import Mention, Tag
from ssa_core.store.caching import cached
from ssa_core.text.words import without_qualifier

THRESHOLD = 0.1
SAME_SHARE = 0.1  # of the links of a concept's title, which another concept that is the same gets
MOST_REASONS = 3  # mentions of other concepts, for a tag that the text never names


class Title(NamedTuple):
    """A concept's."""

    concept: int
    stems: list[str]
    senses: set[int]  # the concepts that it often means

    def repeats(self, better: "Title") -> bool:
        """Whether it adds nothing to a better tag: one means the other, or shortens it."""
        if self.concept in better.senses or better.concept in self.senses:
            return True
        if {*self.stems} <= {*better.stems}:
            return True
        ends, their_ends = (own.stems[:1] + own.stems[1:][-1:] for own in (self, better))
        if ends == their_ends and len(better.stems) == 2:  # It only adds a middle name.
            return True
        return _shortens(self.stems, better.stems) or _shortens(better.stems, self.stems)


def _shortens(short: list[str], long: list[str]) -> bool:
    """As EU does, and Lib Dems."""
    parts = [*short[0]] if len(short) == 1 else short
    return len(parts) == len(long) > 1 and all(map(str.startswith, long, parts))


class ConceptTagger:
    """Of a model's first language."""

    def __init__(self, model: Model) -> None:
        self._store, self._linker = model.store, model.linker()
        self._weights = tag_weights(model.manifest.tagger)
        self._title = cached(self._read_title, 1 << 14)

    def numbers_of(self, name: str) -> list[int]:
        """Of the concept with a title, a redirect or a Wikidata id."""
        return concept_numbers(self._store, self._linker.analyzer.code, name)

    def tags(
        self, texts: Sequence[str], top: int | None, least: float | None, excluded: Collection[int]
    ) -> Iterator[list[Tag]]:
        """Those of each text."""
        subjects = subjects_of(self._linker, texts)
        scores, owners = subjects.confidences(self._weights), subjects.keys >> 32
        order = np.lexsort((-scores, owners))
        order = order[scores[order] >= (THRESHOLD if least is None else least)]
        concepts = (subjects.keys & 0xFFFFFFFF).tolist()
        for start, stop in pairwise(owners[order].searchsorted(np.arange(len(texts) + 1))):
            ranked = [(concepts[place], place) for place in order[start:stop].tolist()]
            chosen = islice(self._distinct(ranked, excluded), top)
            yield [self._tag(subjects, place, scores.item(place)) for place in chosen]

    def _distinct(self, ranked: list[tuple[int, int]], excluded: Collection[int]) -> Iterator[int]:
        """A dump has several concepts for one thing where it lacks their redirects."""
        better: list[Title] = []
        for concept, place in ranked:
            title = self._title(concept)
            if concept not in excluded and not any(map(title.repeats, better)):
                yield place
            better.append(title)

    def _read_title(self, concept: int) -> Title:
        language = self._store.manifest.language
        words = language.split(without_qualifier(self._linker.title(concept)))
        entry = entry_of(self._store, language.code, words)
        senses = [*zip(entry.concepts, entry.weights, strict=True)] if entry else []
        least = SAME_SHARE * sum(weight for _, weight in senses)
        stems = [*filter(None, language.stems(words))] or words
        return Title(concept, stems, {sense for sense, weight in senses if weight >= least})

    def _tag(self, subjects: Subjects, place: int, score: float) -> Tag:
        key, (ends, links, _) = subjects.keys.item(place), subjects.mentions
        own = links[ends[place] : ends[place + 1]]
        places = own if len(own) else subjects.reasons(place, MOST_REASONS)
        columns = zip(*(column[places].tolist() for column in subjects.links[1:]), strict=True)
        title = self._linker.title
        mentions = [Mention(start, end, title(c), sure) for start, end, c, sure in columns]
        concept = key & 0xFFFFFFFF
        item = self._store.wikidata(np.array([concept])).item()
        return Tag(
            title(concept), f"Q{item}" if item else title(concept), score, mentions, len(own) > 0
        )
