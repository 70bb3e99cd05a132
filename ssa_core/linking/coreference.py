"""What the text itself says: a surname means its full name, and an abbreviation its long form."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ssa_core.analysis.tokens import Flags, Gap, Tokens
from ssa_core.analysis.words import CONTENT
from ssa_core.linking.spotting import Spans
from ssa_core.store.names import Names
from ssa_core.text.base import BaseLanguage
from ssa_core.text.capitals import Shape

NO_LINK = -1
GIVEN_NAME_KEYPHRASENESS = 0.025  # Editors link "John" less often, and "Latin" more.
LONGEST_ABBREVIATION = 10  # letters


class ShortForm(NamedTuple):
    """The words from `first` to `last` mean what a span does; or nothing, for `NO_LINK`."""

    first: int
    last: int
    span: int


class Coreference:
    """Of a batch of texts, whose likely mentions are `spans`.

    `is_established` marks the words that are well-known names in their own right, as "Africa" is.
    """

    def __init__(
        self,
        texts: Sequence[str],
        tokens: Tokens,
        spans: Spans,
        is_established: Flags,
        language: BaseLanguage,
        names: Names,
    ) -> None:
        self._texts, self._tokens, self._is_established = texts, tokens, is_established
        self._honorifics, self._names = language.honorifics, names
        self._starts, stops = spans.starts.tolist(), spans.stops.tolist()
        # The span of several words that ends with a word.
        self._ending = {stop - 1: n for n, stop in enumerate(stops) if stop - self._starts[n] > 1}

    def short_forms(self) -> list[ShortForm]:
        """No two end with the same word."""
        return [*{own.last: own for own in (*self._surnames(), *self._abbreviations())}.values()]

    def _surnames(self) -> Iterator[ShortForm]:
        tokens = self._tokens
        is_title = (tokens.shapes == Shape.TITLE.value) & (tokens.kinds == CONTENT) & tokens.cased
        is_joined = is_title & tokens.adjacent
        (lasts,) = (is_title & ~np.append(is_joined[1:], False)).nonzero()
        has_first = is_joined[lasts] & (is_title | (tokens.shapes == Shape.LETTER.value))[lasts - 1]
        uses = defaultdict[tuple[int, int], list[tuple[int, bool]]](list)
        for last, is_pair in zip(lasts.tolist(), has_first.tolist(), strict=True):
            is_pair = is_pair and tokens.spelling(last - 1) not in self._honorifics
            uses[tokens.texts.item(last), tokens.hashes.item(last)].append((last, is_pair))
        for own in uses.values():
            if own[1:] or (own[0][1] and own[0][0] not in self._ending):
                yield from self._of_one_surname(own)

    def _of_one_surname(self, uses: list[tuple[int, bool]]) -> Iterator[ShortForm]:
        """Each use is its word's place, and whether a word with a capital stands before that.

        A short one means the last full name before it, or else the text's first.
        """
        tokens, person, waiting = self._tokens, None, list[int]()
        for last, is_pair in uses:
            span = self._ending.get(last, NO_LINK)
            first = last - is_pair if span == NO_LINK or not is_pair else self._starts[span]
            if person and is_pair and span == NO_LINK and self._repeats(last, person):  # De Niro
                yield ShortForm(last - 1, last, person.span)
            elif self._follows_article(first) or self._follows_article(last - is_pair):
                continue  # the White House; the Ford factory
            elif is_pair and self._is_full_name(first, last, span, person):
                person = ShortForm(first, last, span)
                yield from (ShortForm(word, word, span) for word in waiting)
                yield from [ShortForm(last, last, span)] * (span == NO_LINK)
                waiting = []
            elif span == NO_LINK or tokens.spelling(self._starts[span]) in self._honorifics:
                if person:
                    yield ShortForm(last, last, person.span)
                else:
                    waiting.append(last)

    def _repeats(self, last: int, person: ShortForm) -> bool:
        hashes = self._tokens.hashes
        return person.last - person.first > 1 and bool(hashes[last - 1] == hashes[person.last - 1])

    def _follows_article(self, word: int) -> bool:
        return self._tokens.determiners.item(word - 1) and self._tokens.gaps.item(word) == Gap.SPACE

    def _is_full_name(self, first: int, last: int, span: int, person: ShortForm | None) -> bool:
        """If its first word may be a given name. Some are everyday words too, as "Bill" is.

        Those will do before a word that is not established, in a name that the model has, or else
        inside a sentence where the text has named nobody so.
        """
        tokens = self._tokens
        word = tokens.vocabulary[tokens.ids.item(first)]
        entry = self._names.get(tokens.hashes.item(first))
        is_linked = entry is not None and entry.keyphraseness >= GIVEN_NAME_KEYPHRASENESS
        if not word.frequency or not (word.spelling.islower() or is_linked):
            return True
        is_possible = span != NO_LINK or (tokens.marked[first] and not person)
        return bool(is_possible and not self._is_established[last])

    def _abbreviations(self) -> Iterator[ShortForm]:
        """One in brackets is defined by the words before it. Another may be a name's initials."""
        tokens, uses = self._tokens, defaultdict[tuple[int, str], list[int]](list)
        for word in (tokens.capitals & tokens.cased).nonzero()[0].tolist():
            written, spelling, _ = tokens.types.tokens[tokens.type_ids.item(word)]
            if written[1:] != written[1:].lower():
                uses[tokens.texts.item(word), spelling].append(word)
        initials = None
        for key, words in uses.items():
            span = next((own for own in map(self._defined, words) if own is not None), None)
            if span is None and key[1][2:] and not self._is_established[words[0]]:
                initials = self._initials() if initials is None else initials
                span = initials.get(key)
            if span is not None:
                yield from (ShortForm(word, word, span) for word in words)

    def _defined(self, word: int) -> int | None:
        """The span of the long form before a word in brackets, or `NO_LINK`; or else None."""
        tokens = self._tokens
        text, start, stop = self._texts[tokens.texts[word]], tokens.starts[word], tokens.stops[word]
        if text[start - 1 : start] + text[stop : stop + 1] != "()":
            return None
        if (first := self._long_form(word)) is None:
            return None
        span = self._ending.get(word - 1, NO_LINK)
        return span if span != NO_LINK and self._starts[span] <= first else NO_LINK

    def _long_form(self, abbreviation: int) -> int | None:
        """Its first word, as Schwartz & Hearst (2003) find it: the letters occur in their order."""
        tokens = self._tokens
        left = [*filter(str.isalnum, tokens.spelling(abbreviation))]
        most = min(len(left) + 5, 2 * len(left)) * (len(left) <= LONGEST_ABBREVIATION)
        least = max(abbreviation - most, tokens.text_ends[tokens.texts[abbreviation]])
        for word in range(abbreviation - 1, least - 1, -1):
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

    def _initials(self) -> dict[tuple[int, str], int]:
        """The first span with some initials in each text."""
        tokens, initials = self._tokens, dict[tuple[int, str], int]()
        is_named = tokens.capitals & (tokens.kinds == CONTENT)
        for last, span in self._ending.items():
            words = (n for n in range(self._starts[span], last + 1) if is_named.item(n))
            letters = "".join(tokens.spelling(word)[0] for word in words)
            initials.setdefault((tokens.texts.item(last), letters), span)
        return initials
