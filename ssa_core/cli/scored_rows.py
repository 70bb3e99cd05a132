"""Scores the rows of a user's table."""

import math
from collections.abc import Iterator

from ssa_core.errors import FileError, UnknownWordError, UsageError
from ssa_core.io.cells import Row
from ssa_core.io.sheets import Sheet
from ssa_core.measures.base import Measure
from ssa_core.measures.unknown import Unknown, warn
from ssa_core.model import Model


def scored_batches(
    model: Model,
    sheet: Sheet,
    measure: str | Measure,
    unknown: Unknown = "warn",
) -> Iterator[list[tuple[Row, float]]]:
    """Each row with its score. One warning covers all unknown words."""
    chosen, missed, first = model.measure(measure), 0, ""
    for rows in sheet.batches():
        pairs = [*map(sheet.pair, rows)]
        try:
            scores = model.score_many(pairs, chosen, unknown="nan").tolist()
        except UsageError as error:
            longest = max(rows, key=lambda row: max(map(len, sheet.picked(row))))
            raise FileError(f"{sheet.name}, line {longest.line}: {error}") from None
        for place, row in enumerate(rows):
            if math.isnan(scores[place]) and unknown != "nan":
                missed, scores[place] = missed + 1, 0.0
                try:
                    first = first or str(model.score(*pairs[place], chosen, unknown="error"))
                except UnknownWordError as error:
                    first = f"{sheet.name}, line {row.line}: {error}"
                if unknown == "error":
                    raise UnknownWordError(first)
        yield [*zip(rows, scores, strict=True)]
    if missed:
        warn(f"{first}, so the score is 0" + f" (and {missed - 1:,} more such rows)" * (missed > 1))
