"""Which runs of words the measure takes for concepts: "New York", or `[[Mercury (planet)]]`."""

import reprlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ssa_core.analysis.analyzer import Analyzer
from ssa_core.analysis.names import NameSpans, name_spans, whole_spans
from ssa_core.analysis.tokens import Gap, Tokens
from ssa_core.analysis.words import NO_WORD
from ssa_core.linking.linker import Linker
from ssa_core.linking.senses import WIKI_LINK, concept_of, exact_entry, lower_share, with_first
from ssa_core.measures.ssa.settings import Settings
from ssa_core.measures.unknown import warn
from ssa_core.store.names import Entry, Route
from ssa_core.store.reader import Store
from ssa_core.text.phrases import grown_hash

SURE_KEYPHRASENESS = 0.3  # of a name with under two content words, or with few links
RIVAL_SHARE = 0.1  # of the commonest sense's weight. Context hardly ever makes up for less.

_WHOLE_TITLE, _SHORTENED = int(Route.TITLE | Route.REDIRECT), int(Route.SHORTENED)


class Named(NamedTuple):
    """A run of tokens, which is taken for the first sense of its entry."""

    start: int
    stop: int
    entry: Entry
    link: tuple[int, int] | None = None  # the characters of a wiki link, whose run is one token


class Reading(NamedTuple):
    """A batch of texts, with its names in order."""

    tokens: Tokens
    names: list[Named]
    unknown_titles: list[tuple[int, str]]  # of wiki links, each with its text's number


class NameFinder:
    """Of one language of a model."""

    def __init__(self, store: Store, analyzer: Analyzer, settings: Settings) -> None:
        self._store, self._analyzer, self._settings = store, analyzer, settings

    @cached_property
    def linker(self) -> Linker:
        """Raises `ModelError` if the language has no names."""
        return Linker(self._store, self._analyzer)

    def read(self, texts: Sequence[str]) -> Reading:
        """Where a name has a rival to its commonest sense, the linker chooses by its text."""
        tokens, names, _ = reading = self.found(texts)
        doubtful = [n for n, named in enumerate(names) if _has_rival(named.entry)]
        if doubtful:
            starts, stops = np.array([names[n][:2] for n in doubtful]).T
            owners, numbers = np.unique(tokens.texts[starts], return_inverse=True)
            columns = numbers, tokens.starts[starts], tokens.stops[stops - 1]
            places = [*zip(*(column.tolist() for column in columns), strict=True)]
            meanings = self.linker.senses([texts[n] for n in owners.tolist()], places)
            for n, (concept, _) in zip(doubtful, meanings, strict=True):
                names[n] = names[n]._replace(entry=with_first(names[n].entry, concept))
        return reading

    def found(self, texts: Sequence[str], any_whole: bool = False) -> Reading:
        """Names are taken leftmost and then longest first, in their commonest senses.

        With `any_whole`, a text that is a name is taken for it however seldom it is linked.
        """
        texts, links, unknown = self._without_links(texts)
        tokens = self._analyzer.analyze(texts)
        if not (self._store.names[self._analyzer.code] and len(tokens)):
            return Reading(tokens, [], unknown)
        linked = [_linked(tokens, *link) for link in links]
        is_taken = np.zeros(len(tokens), bool)
        is_taken[[link.start for link in linked]] = True
        taken = bytearray(is_taken)
        for found in (*self._wholes(tokens, any_whole), *self._inside(tokens)):
            if not any(taken[found.start : found.stop]):
                taken[found.start : found.stop] = b"\1" * (found.stop - found.start)
                linked.append(found)
        return Reading(tokens, sorted(linked, key=lambda named: named.start), unknown)

    def _without_links(
        self, texts: Sequence[str]
    ) -> tuple[list[str], list[tuple[int, int, int, int]], list[tuple[int, str]]]:
        """One letter stands in for each wiki link, so that its label and its title are no words."""
        plain, links, unknown = [*texts], [], []
        for number, text in enumerate(texts):
            if "[[" not in text:
                continue
            pieces, done = list[str](), 0
            for link in WIKI_LINK.finditer(text):
                titles = dict.fromkeys([link[1] + (link[2] or ""), link[1]])  # "C#" has no section.
                found = (concept_of(self._store, self._analyzer.code, title) for title in titles)
                concept = next((own for own in found if own is not None), None)
                if concept is None:
                    unknown.append((number, link[1]))
                else:
                    pieces += text[done : link.start()], "[q]".ljust(len(link[0]))
                    links.append((number, *link.span(), concept))
                    done = link.end()
            plain[number] = "".join(pieces) + text[done:]
        return plain, links, unknown

    def _wholes(self, tokens: Tokens, any_whole: bool) -> Iterator[Named]:
        """Texts that are one name. Of "the X" and "X", that with more links comes first."""
        names, found = self._store.names[self._analyzer.code], []
        spans = whole_spans(tokens, names)
        for start, stop, words, entry in self._entries(tokens, spans):
            if words < 2 and stop - start > 1:  # mostly plain words: "the Moon", but "The Who"
                is_name = self._is_sure(entry) or self._is_as_titled(tokens, start, stop, entry)
                is_name = is_name and self._differs(tokens, start, stop, entry)
            else:
                is_title = any_whole or bool(entry.routes[0] & (_WHOLE_TITLE | _SHORTENED))
                is_name = is_title or entry.keyphraseness >= SURE_KEYPHRASENESS
            if is_name:
                found.append(Named(start, stop, entry))
        yield from sorted(found, key=lambda named: (-named.entry.weights[0], -named.start))

    def _inside(self, tokens: Tokens) -> Iterator[Named]:
        """Names of several words. "The Beatles" is found without its article."""
        if len(tokens) <= np.count_nonzero(tokens.gaps == Gap.END.value):
            return
        spans = name_spans(tokens, self._store.names[self._analyzer.code], shortest=2)
        kept = spans.keyphraseness >= self._settings.keyphraseness
        for halves in (spans.starts, spans.stops) if len(tokens.compounds) else ():
            kept &= ~np.isin(halves, tokens.compounds + 1)
        found = sorted(
            self._entries(tokens, NameSpans._make(own[kept] for own in spans)),
            key=lambda run: (run[0], -run[1]),
        )
        for start, stop, words, entry in found:
            if sum(entry.weights) < self._settings.links or (
                words and tokens.ids[start] == NO_WORD
            ):
                continue
            is_proper = lower_share(entry.weights[0], entry.lower[0], entry.routes[0]) < 0.5
            if is_proper and tokens.cased[start] and not tokens.capitals[start + 1 : stop].any():
                continue  # A black dog is not the song.
            if words > 1 or (self._is_sure(entry) and self._differs(tokens, start, stop, entry)):
                yield Named(start, stop, entry)

    def _entries(self, tokens: Tokens, spans: NameSpans) -> Iterator[tuple[int, int, int, Entry]]:
        """Some spans' starts and stops, their numbers of content words, and their senses."""
        names, before = self._store.names[self._analyzer.code], tokens.content_before
        starts, stops, hashes, lemmas = spans[:4]
        columns = starts, stops, before[stops] - before[starts], hashes, lemmas
        for start, stop, words, spelled, lemma in zip(*(c.tolist() for c in columns), strict=True):
            is_compound = stop - start == 2 and words == 1 and start in tokens.compounds
            entry = names.get(spelled) or names.get(lemma)
            if entry and not is_compound:
                yield start, stop, words, entry

    def _is_sure(self, entry: Entry) -> bool:
        return (
            entry.keyphraseness >= SURE_KEYPHRASENESS and sum(entry.weights) >= self._settings.links
        )

    def _is_as_titled(self, tokens: Tokens, start: int, stop: int, entry: Entry) -> bool:
        """Whether it is all of a title that is often linked, and has a title's capitals."""
        has_word = tokens.ids[stop - 1] != NO_WORD
        has_capitals = tokens.capitals[stop - 1] and (tokens.capitals[start] or not has_word)
        is_title = entry.routes[0] & _WHOLE_TITLE and sum(entry.weights) >= self._settings.links
        return bool(has_capitals and tokens.cased[start] and is_title)

    def _differs(self, tokens: Tokens, start: int, stop: int, entry: Entry) -> bool:
        """Whether a name means something else than its one content word is linked to."""
        if tokens.acronyms[start:stop].any():  # "The WHO" is no band.
            return False
        word = tokens.hashes[start:stop][tokens.ids[start:stop] != NO_WORD]
        alone = self._store.names[self._analyzer.code].get(grown_hash(word.tolist()))
        return not (
            alone and alone.routes[0] & Route.ANCHOR and alone.concepts[0] == entry.concepts[0]
        )


def warn_of_titles(titles: Sequence[tuple[int, str]]) -> None:
    """Of those of wiki links that name no concept."""
    for title in dict.fromkeys(title for _, title in titles):
        warn(f"the model has no concept {reprlib.repr(title)}, so its wiki link is read as words")


def _has_rival(entry: Entry) -> bool:
    return len(entry.weights) > 1 and entry.weights[1] >= RIVAL_SHARE * entry.weights[0]


def _linked(tokens: Tokens, text: int, start: int, stop: int, concept: int) -> Named:
    first, last = tokens.text_ends[text : text + 2].tolist()
    place = min(last - 1, first + int(tokens.starts[first:last].searchsorted(start)))
    return Named(place, place + 1, exact_entry(concept), (start, stop))
