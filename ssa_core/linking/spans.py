"""The name of a span that the caller chose. It may have words that its concept's names lack."""

from collections.abc import Iterable, Iterator
from operator import index

import numpy as np

from ssa_core.analysis.analyzer import Analyzer
from ssa_core.analysis.tokens import Tokens
from ssa_core.analysis.words import STOP_WORD
from ssa_core.errors import UsageError
from ssa_core.linking.spotting import NO_NAME, NameKey, Spotter, Written
from ssa_core.store.names import MAX_NAME_WORDS
from ssa_core.text.phrases import grown_hash
from ssa_core.text.words import without_accents

LONGEST_SPAN = 1000  # characters. A longer one is no name.


def checked_spans(spans: Iterable[tuple[int, int]], length: int) -> list[tuple[int, int]]:
    """Refuses all but pairs of places in a text of some length."""
    checked = []
    for span in spans:
        try:
            start, end = map(index, span)
        except (TypeError, ValueError):
            raise UsageError(
                f"a span must be two whole numbers, start and end, not {span!r}"
            ) from None
        if not 0 <= start <= end <= length:
            raise UsageError(
                f"the span ({start}, {end}) is not inside a text of {length:,} characters"
            )
        checked.append((start, end))
    return checked


def name_of(
    span: str, written: Written, analyzer: Analyzer, spotter: Spotter
) -> tuple[NameKey, bool]:
    """The span's own name, or else a shorter one that it holds; and whether it is its own."""
    if len(span) <= LONGEST_SPAN:
        for text in dict.fromkeys([span, without_accents(span)]):
            words = analyzer.analyze([text])
            for attempt, chosen in enumerate(_readings(words, written)):
                name = _name(words, chosen, written)
                if chosen and spotter.candidates(name).concepts:
                    return name, not attempt
        # Unknown, but it may stand for a longer name of the text.
        words = analyzer.analyze([span])
        if len(words):
            return _name(words, [*range(len(words))], written), True
    return NO_NAME, False


def _readings(words: Tokens, written: Written) -> Iterator[list[int]]:
    """The places of the words that may be the name, likeliest first."""
    every = [*range(len(words))]
    yield every
    content = np.flatnonzero(words.kinds != STOP_WORD).tolist()
    if not content or len(every) > MAX_NAME_WORDS:
        return
    yield every[: content[-1] + 1]  # Apple's
    yield (every := every[content[0] : content[-1] + 1])  # the Moon
    for cut in reversed(every[1:]):
        if not words.adjacent[cut]:
            yield every[: every.index(cut)]  # Basel, Switzerland
    if len(every) == 3 and words.capitals[every].all():
        yield every[::2]  # James D. Watson
    # Each word of a proper name counts, so one word of it is not enough.
    proper = written is Written.CAPITAL and words.capitals.item(every[-1])
    for size in range(len(every) - 1, proper, -1):
        yield from (
            part
            for part in (every[-size:], every[:size])
            if part[0] in content and part[-1] in content
        )


def _name(words: Tokens, chosen: list[int], written: Written) -> NameKey:
    hashes, lemmas = words.hashes[chosen].tolist(), words.lemmas[chosen].tolist()
    return NameKey(grown_hash(hashes), grown_hash([*hashes[:-1], *lemmas[-1:]]), int(written))
