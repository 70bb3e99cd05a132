"""Finds the runs of words that may be mentions."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ssa_core.analysis.names import name_spans
from ssa_core.analysis.tokens import Flags, Gap, Hashes, Ints, Tokens
from ssa_core.analysis.words import STOP_WORD
from ssa_core.store.arrays import ends_of, ranges
from ssa_core.store.names import Names
from ssa_core.store.word_vectors import Floats

LEAST_KEYPHRASENESS = 0.01  # of a name with no capital
LEAST_CONFIDENCE = 0.08  # A less likely mention is not worth a look at its context.
WORD_FACTOR = 4.5  # for the odds of a run that competes with shorter ones, for each word

_PAUSES = frozenset(",&–—/")


class Spans(NamedTuple):
    """Runs of `Tokens`, each with the name under which its senses are looked up."""

    starts: Ints
    stops: Ints
    hashes: Hashes
    lemmas: Hashes  # see `NameSpans`
    left_out: Floats  # the share of the run's content words that the name lacks
    linked: Ints  # the concept of a wiki link, which has no name; or -1


def spotted(tokens: Tokens, names: Names, title: Callable[[int], str]) -> Spans:
    """The runs that are names, but for stop words and everyday words. They may overlap."""
    starts, stops, hashes, lemmas, keyphraseness = name_spans(tokens, names)
    # Of all punctuation, a mention holds only a comma or "&" between two capitals.
    is_joined = tokens.adjacent.copy()
    is_joined[1:] |= (
        (tokens.gaps[1:] == Gap.PAUSE.value) & tokens.capitals[1:] & tokens.capitals[:-1]
    )
    is_kept = count_in(tokens.kinds != STOP_WORD, starts, stops) > 0
    is_kept &= keyphraseness >= LEAST_KEYPHRASENESS
    is_kept |= count_in(tokens.marked, starts, stops) > 0
    is_kept &= count_in(~is_joined, starts + 1, stops) == 0
    # Even that needs one in the title: "Young, Labour" is no party.
    for run in (
        (is_kept & (count_in(~tokens.adjacent, starts + 1, stops) > 0)).nonzero()[0].tolist()
    ):
        entry = names.get(hashes.item(run)) or names.get(lemmas.item(run))
        is_kept[run] = entry and not _PAUSES.isdisjoint(title(entry.concepts[0]))
    (kept,) = is_kept.nonzero()
    runs = starts[kept], stops[kept], hashes[kept], lemmas[kept]
    return Spans(*runs, np.zeros(len(kept)), np.full(len(kept), -1))


def without_overlaps(spans: Spans, confidences: Floats, is_taken: Flags) -> Ints:
    """The places of the spans that stay, in the text's order: the likelier and longer ones.

    `is_taken` marks the words that none may have.
    """
    (likely,) = (confidences >= LEAST_CONFIDENCE).nonzero()
    worth = confidences / (1.001 - confidences) * WORD_FACTOR ** (spans.stops - spans.starts)
    order = likely[np.argsort(-worth[likely], kind="stable")]
    taken, kept = bytearray(is_taken), []
    for place, start, stop in zip(
        order.tolist(), spans.starts[order].tolist(), spans.stops[order].tolist(), strict=True
    ):
        if taken.find(1, start, stop) < 0:
            taken[start:stop] = b"\1" * (stop - start)
            kept.append(place)
    places = np.array(kept, np.int64)
    return places[spans.starts[places].argsort()]


def covered(tokens: Tokens, starts: Ints, stops: Ints) -> Flags:
    """Whether each word lies in one of some runs."""
    is_covered = np.zeros(len(tokens), bool)
    is_covered[ranges(starts, stops - starts)] = True
    return is_covered


def count_in(flags: Flags, starts: Ints, stops: Ints) -> Ints:
    """How many words of each run have a flag."""
    before = ends_of(flags)
    return before.take(stops) - before.take(starts)
