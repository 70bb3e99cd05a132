"""Runs of tokens, and the choice among those that overlap."""

from typing import NamedTuple

import numpy as np

from ssa_core.store.arrays import ranges

from .arrays import Ints, Mask, run_starts
from .keys import COLUMN, ROW


class Spans(NamedTuple):
    """Runs of tokens, each with a number: a phrase's or a concept's."""

    starts: Ints
    stops: Ints
    labels: Ints

    def where(self, chosen: Mask | Ints) -> "Spans":
        """The spans that a mask or a list of places picks."""
        places = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return Spans(*(column.take(places) for column in self))


def take(spans: Spans, taken: Mask) -> None:
    """Marks the spans' tokens as taken."""
    taken[ranges(spans.starts, spans.stops - spans.starts)] = True


def free(spans: Spans, taken: Mask) -> Spans:
    """The spans that cover no taken token."""
    before: Ints = np.cumsum(np.append(False, taken), dtype=np.int32)
    return spans.where(before[spans.stops] == before[spans.starts])


def leftmost_longest(spans: Spans) -> Spans:
    """Reading from the left, the longest span at each place that no chosen span covers."""
    longest_first = (1 << 31) - (spans.stops - spans.starts)
    spans = spans.where(np.argsort(ROW.pack(spans.starts) | COLUMN.pack(longest_first)))
    spans = spans.where(run_starts(spans.starts))  # the longest at each place
    # A span that no earlier one overlaps is surely chosen.
    reach = np.maximum.accumulate(np.append(0, spans.stops))[:-1]
    chosen = spans.starts >= reach
    # A span inside a sure one is surely not. The few others are settled one by one.
    stops = np.maximum.accumulate(np.where(chosen, spans.stops, 0))
    contested = np.flatnonzero(spans.starts >= stops)
    covered = 0
    for i, start, stop in zip(
        *(column.tolist() for column in (contested, *spans.where(contested)[:2])), strict=True
    ):
        if start >= covered:
            chosen[i], covered = True, stop
    return spans.where(chosen)
