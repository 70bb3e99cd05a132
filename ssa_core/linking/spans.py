"""The spans that a caller chose, or that wiki links mark. A span may have more than its name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from operator import index

import numpy as np

from ssa_core.analysis.tokens import Ints, Tokens
from ssa_core.analysis.words import CONTENT, STOP_WORD
from ssa_core.errors import UsageError
from ssa_core.linking.candidates import Wider
from ssa_core.linking.spotting import Spans
from ssa_core.store.arrays import ranges
from ssa_core.store.names import MAX_NAME_WORDS, Names
from ssa_core.store.reader import LanguageEntries
from ssa_core.text.phrases import grown_hash, phrase_hash
from ssa_core.text.words import without_accents

Place = tuple[int, int, int]  # a text's number, and a start and an end among its characters
_Name = tuple[int, int, float]  # the fields `hashes`, `lemmas` and `left_out` of `Spans`
NO_NAME: _Name = 1, 1, 1  # The hash 0 is that of titles with no word.

MOST_INFLECTED = 4  # words of a name that is sought in other forms of them
OTHER_FORM = 0.1  # the share of the span that such a name is taken to lack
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


def words_at(tokens: Tokens, places: Sequence[Place]) -> tuple[Ints, Ints]:
    """The run of words that each place touches. It may be empty. A closing "'s" is left out."""
    texts, starts, ends = np.array(places, np.int64).reshape(-1, 3).T
    firsts = (tokens.texts << 32 | tokens.stops).searchsorted(texts << 32 | starts, "right")
    stops = (tokens.texts << 32 | tokens.starts).searchsorted(texts << 32 | ends)
    stops = np.where(starts < ends, np.maximum(firsts, stops), firsts)
    (long,) = (stops - firsts > 1).nonzero()
    lasts = stops[long] - 1
    stops[long] -= (tokens.kinds[lasts] == STOP_WORD) & (
        tokens.starts[lasts] == tokens.stops[lasts - 1]
    )
    return firsts, stops


def given_spans(
    texts: Sequence[str],
    tokens: Tokens,
    given: Sequence[Place],
    links: Mapping[Place, int],
    entries: LanguageEntries,
    names: Names,
) -> Spans:
    """The given ones, each with its own name or else a shorter one; and then the wiki links."""
    starts, stops = words_at(tokens, [*given, *links])
    chosen = [NO_NAME] * len(starts)
    for number, (text, start, end) in enumerate(given):
        if (words := range(starts[number], stops[number])) and end - start <= LONGEST_SPAN:
            tried = _names(texts[text][start:end], tokens, words, entries)
            chosen[number] = next((n for n in tried if names.get(n[0]) or names.get(n[1])), NO_NAME)
    hashes, lemmas, left_out = zip(*chosen, strict=True)
    keys = np.array([hashes, lemmas], np.uint64)
    linked = np.array([-1] * len(given) + [*links.values()])
    return Spans(starts, stops, keys[0], keys[1], np.array(left_out, float), linked)


def wider_names(given: Spans, spotted: Spans) -> Wider:
    """The spotted runs that hold a given span, and more."""
    order = spotted.starts.argsort(kind="stable")
    firsts, lasts = spotted.starts[order].searchsorted(
        [given.stops - MAX_NAME_WORDS, given.starts + 1]
    )
    sizes = np.maximum(lasts - firsts, 0) * (given.linked < 0)
    spans, runs = np.arange(len(sizes)).repeat(sizes), order[ranges(firsts, sizes)]
    is_longer = (spotted.stops - spotted.starts)[runs] > (given.stops - given.starts)[spans]
    holds = is_longer & (spotted.stops[runs] >= given.stops[spans])
    return Wider(spans[holds], spotted.hashes[runs[holds]])


def _names(span: str, tokens: Tokens, words: range, entries: LanguageEntries) -> Iterator[_Name]:
    """Likeliest first. A span may end inside a word, so its own letters come before its words."""
    typed = entries.language.split(span)
    whole = _name(tokens, words, 0)
    if phrase_hash(typed) != whole[0]:
        yield phrase_hash(typed), phrase_hash(typed), 0
    yield whole
    plain = phrase_hash(map(without_accents, typed))
    yield plain, plain, 0
    content = [n for n in words if tokens.kinds[n] != STOP_WORD]
    if not content or len(words) > MAX_NAME_WORDS:
        return
    yield _name(tokens, range(words[0], content[-1] + 1), 0)
    yield _name(tokens, words := range(content[0], content[-1] + 1), 0)  # the Moon
    if len(words) <= MOST_INFLECTED:  # novelas policíacas
        for inflected in map(phrase_hash, product(*(_forms(tokens, n, entries) for n in words))):
            yield inflected, inflected, OTHER_FORM
    for cut in reversed(words[1:]):
        if not tokens.adjacent[cut]:
            yield _name(tokens, range(words[0], cut), 0)  # Basel, Switzerland
    if len(words) == 3 and tokens.capitals[words].all():
        yield _name(tokens, words[::2], 0)  # James D. Watson
    # Each word of a proper name counts, so one word of it is not enough.
    is_proper = bool(tokens.marked[words].any() and tokens.capitals[words[-1]])
    for size in range(len(words) - 1, is_proper, -1):
        for part in (words[-size:], words[:size]):
            if part[0] in content and part[-1] in content:
                yield _name(tokens, part, sum(n not in part for n in content) / len(content))


def _name(tokens: Tokens, words: range, left_out: float) -> _Name:
    *hashes, last = tokens.hashes[words].tolist()
    return (
        grown_hash([*hashes, last]),
        grown_hash([*hashes, tokens.lemmas.item(words[-1])]),
        left_out,
    )


def _forms(tokens: Tokens, word: int, entries: LanguageEntries) -> list[str]:
    """A common word as it is, without a short ending, and as each of its commonest relatives."""
    spelling = tokens.spelling(word)
    if tokens.kinds[word] != CONTENT or tokens.capitals[word]:
        return [spelling]
    shortened = [spelling[:-1], spelling[:-2]] * (len(spelling) > 5)
    relatives = entries.language.relatives(spelling, entries)[:3]
    return [*dict.fromkeys([spelling, *shortened, *relatives])]
