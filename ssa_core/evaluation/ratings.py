"""Reads a file of rated pairs."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ssa_core.errors import FileError
from ssa_core.io.columns import PAIR, RATING, as_rating, is_totals
from ssa_core.io.sheets import Layout, Sheet

_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Ratings:
    """Pairs of words or texts, and what people made of each."""

    name: str
    pairs: list[tuple[str, str]]
    values: NDArray[np.float64]

    def __repr__(self) -> str:
        return f"Ratings({self.name!r}, {len(self.pairs):,} pairs)"

    @property
    def yes_or_no(self) -> bool:
        """Whether all ratings are 0 or 1."""
        return set(self.values.tolist()) <= {0, 1}


def read_ratings(path: str | os.PathLike[str], layout: Layout = Layout()) -> Ratings:
    """Two texts and a rating from each row. A row without a rating is an error, never dropped."""
    sheet, pairs, values = Sheet(Path(path), [*PAIR, RATING], layout), [], []
    for row in sheet:
        if is_totals(row, [column or 0 for column in sheet.columns[:2]]):
            sheet.warn(row.line, "this is a row of totals, with no pair to score")
            continue
        rating = sheet.picked(row)[2]
        if (value := as_rating(rating)) is None:
            raise sheet.bad(row, "two texts and a rating")
        if _THOUSANDS.fullmatch(rating) and sheet.separator == ",":
            sheet.warn(
                row.line, "a rating's comma is read as a decimal mark: write thousands without one"
            )
        pairs.append(sheet.pair(row))
        values.append(value)
    if sheet.header and sheet.width > 3 and sheet.holds_our_scores(sheet.columns[2] or 0):
        sheet.warn(1, "the ratings look like scores of `ssa score`: --columns names others")
    if not pairs:
        raise FileError(f"{sheet.name} has no rows of two texts and a rating")
    return Ratings(Path(path).name, pairs, np.array(values))
