"""Scores the rows of a user's table."""

import math
from collections.abc import Callable, Iterator
from itertools import islice

from ssa_core.errors import FileError, UnknownWordError, UsageError
from ssa_core.io.cells import Row
from ssa_core.io.sheets import Sheet
from ssa_core.measures.unknown import Unknown, warn
from ssa_core.model import Model

_ROWS_AT_ONCE = 1000


def scored_rows(
    model: Model,
    sheet: Sheet,
    measure: str,
    unknown: Unknown = "warn",
    pair_in: Callable[[Row], tuple[str, str]] | None = None,
) -> Iterator[tuple[Row, float]]:
    """Each row with its score, a batch at a time. One warning covers all unknown words."""
    chosen, rest, pair_in = model.measure(measure), iter(sheet), pair_in or sheet.pair
    missed, first = 0, ""
    while rows := list(islice(rest, _ROWS_AT_ONCE)):
        pairs = [*map(pair_in, rows)]
        try:
            scores = model.score_many(pairs, chosen, unknown="nan").tolist()
        except UsageError as error:
            raise FileError(f"{sheet.name}, from line {rows[0].line}: {error}") from None
        for row, pair, score in zip(rows, pairs, scores, strict=True):
            if math.isnan(score) and unknown != "nan":
                missed, score = missed + 1, 0.0
                try:
                    first = first or str(model.score(*pair, chosen, unknown="error"))
                except UnknownWordError as error:
                    first = f"{sheet.name}, line {row.line}: {error}"
                if unknown == "error":
                    raise UnknownWordError(first)
            yield row, score
    if missed:
        warn(f"{first}, so the score is 0" + f" (and {missed - 1:,} more such rows)" * (missed > 1))
