"""What the text itself says: a surname means its full name, and an abbreviation its long form."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ssa_core.analysis.tokens import Gap, Tokens
from ssa_core.analysis.words import CONTENT
from ssa_core.linking.spotting import Spans
from ssa_core.store.names import Names
from ssa_core.store.word_vectors import Floats
from ssa_core.text.base import BaseLanguage
from ssa_core.text.capitals import Shape

NO_LINK = -1
GIVEN_NAME_KEYPHRASENESS = 0.025  # Editors link "John" less often, and "Latin" more.
SURE_CONFIDENCE = 0.5  # A word that is so likely a mention is no short form of "South Africa".
LONGEST_ABBREVIATION = 10

Antecedents = dict[int, int]


class Coreference(NamedTuple):
    """Of a batch of texts, whose likely mentions are `spans`."""

    texts: Sequence[str]
    tokens: Tokens
    language: BaseLanguage
    names: Names
    spans: Spans
    confidences: Floats  # of those spans
    alone: Floats  # for each word, the confidence that it would have as a mention of its own

    def antecedents(self) -> Antecedents:
        """By the place of a word that means a longer name: that name's span, or `NO_LINK`."""
        starts, stops = self.spans.starts.tolist(), self.spans.stops.tolist()
        ending = {stop - 1: n for n, stop in enumerate(stops) if stop - starts[n] > 1}
        return dict(self._surnames(ending)) | dict(self._abbreviations(ending))

    def _surnames(self, ending: dict[int, int]) -> Iterator[tuple[int, int]]:
        """`ending` has the span of several words that ends with a word."""
        tokens = self.tokens
        is_title = (tokens.shapes == Shape.TITLE.value) & (tokens.kinds == CONTENT) & tokens.cased
        is_second = is_title & tokens.adjacent
        (lasts,) = (is_title & ~np.append(is_second[1:], False)).nonzero()
        is_second = is_second[lasts] & (is_title | (tokens.shapes == Shape.LETTER.value))[lasts - 1]
        keys = zip(tokens.texts[lasts].tolist(), tokens.hashes[lasts].tolist(), strict=True)
        full: defaultdict[tuple[int, int], dict[int, int]] = defaultdict(dict)
        short = []
        for place, key, has_first in zip(lasts.tolist(), keys, is_second.tolist(), strict=True):
            if not has_first or tokens.spelling(place - 1) in self.language.honorifics:
                if place not in ending or self.confidences[ending[place]] < SURE_CONFIDENCE:
                    short.append((place, key))
            elif self._is_full_name(place):
                full[key][place] = ending.get(place, NO_LINK)
                if place not in ending:
                    short.append((place, key))
        persons = {key: ([*own], [*own.values()]) for key, own in full.items()}
        for place, key in short:
            if key in persons:
                places, spans = persons[key]
                span = spans[max(0, bisect(places, place) - 1)]
                yield place, span

    def _is_full_name(self, last: int) -> bool:
        """Whether two words with capitals may be a person's name. "the White House" is none."""
        tokens, first = self.tokens, last - 1
        if tokens.gaps.item(first) == Gap.SPACE and tokens.determiners.item(first - 1):
            return False
        if self.alone.item(last) < SURE_CONFIDENCE:
            return True
        word, entry = (
            tokens.vocabulary[tokens.ids.item(first)],
            self.names.get(tokens.hashes.item(first)),
        )
        is_linked = entry is not None and entry.keyphraseness >= GIVEN_NAME_KEYPHRASENESS
        return not word.frequency or not (word.spelling.islower() or is_linked)

    def _abbreviations(self, ending: dict[int, int]) -> Iterator[tuple[int, int]]:
        """One in brackets is defined by the words before it. Another may be a name's initials."""
        tokens, starts = self.tokens, self.spans.starts.tolist()
        (places,) = ((tokens.shapes >= Shape.ACRONYM.value) & tokens.cased).nonzero()
        keys = [(tokens.texts.item(place), tokens.spelling(place)) for place in places.tolist()]
        defined, initials = dict[tuple[int, str], int](), dict[tuple[int, str], int]()
        for place, key in zip(places.tolist(), keys, strict=True):
            text, start, stop = self.texts[key[0]], tokens.starts[place], tokens.stops[place]
            if text[start - 1 : start] == "(" and text[stop : stop + 1] == ")":
                first = self._long_form(place, key[1])
                if first is not None:
                    span = ending.get(place - 1, NO_LINK)
                    is_whole = span != NO_LINK and starts[span] <= first
                    defined.setdefault(key, span if is_whole else NO_LINK)
        for place, key in zip(places.tolist(), keys, strict=True):
            if key in defined:
                yield place, defined[key]
            elif key[1][2:] and self.alone[place] < SURE_CONFIDENCE:
                initials = initials or self._initials(ending)
                if key in initials:
                    yield place, initials[key]

    def _initials(self, ending: dict[int, int]) -> dict[tuple[int, str], int]:
        """The first span with some initials in each text."""
        tokens, initials = self.tokens, dict[tuple[int, str], int]()
        is_named = tokens.capitals & (tokens.kinds == CONTENT)
        for last, span in ending.items():
            words = (n for n in range(self.spans.starts.item(span), last + 1) if is_named.item(n))
            letters = "".join(tokens.spelling(word)[0] for word in words)
            initials.setdefault((tokens.texts.item(last), letters), span)
        return initials

    def _long_form(self, place: int, letters: str) -> int | None:
        """Its first word, as Schwartz & Hearst (2003) find it: the letters occur in their order."""
        tokens, left = self.tokens, [*filter(str.isalnum, letters)]
        most = min(len(left) + 5, 2 * len(left)) * (len(left) <= LONGEST_ABBREVIATION)
        for word in range(
            place - 1, max(place - most, tokens.text_ends[tokens.texts[place]]) - 1, -1
        ):
            spelling = tokens.spelling(word)
            for at in reversed(range(len(spelling))):
                is_start = at == 0 and tokens.kinds[word] == CONTENT
                if spelling[at] == left[-1] and (left[1:] or is_start):
                    left.pop()
                    if not left:
                        return word
            if tokens.gaps[word] == Gap.END:
                break
        return None
