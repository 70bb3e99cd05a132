"""Reads a file of rated pairs."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ssa_core.errors import FileError
from ssa_core.io.sheets import PAIR, RATING, Layout, Sheet, as_rating


@dataclass(frozen=True)
class Ratings:
    """Pairs of words or texts, and what people made of each."""

    name: str
    pairs: list[tuple[str, str]]
    values: NDArray[np.float64]

    @property
    def yes_or_no(self) -> bool:
        """Whether all ratings are 0 or 1."""
        return set(self.values.tolist()) <= {0, 1}


def read_ratings(path: str | os.PathLike[str], layout: Layout = Layout()) -> Ratings:
    """Two texts and a rating from each row. A row that lacks one is an error, never dropped."""
    sheet, pairs, values = Sheet(Path(path), [*PAIR, RATING], layout), [], []
    for row in sheet:
        a, b, rating = sheet.picked(row)
        if not (a and b) or (value := as_rating(rating)) is None:
            raise sheet.bad(row, "two texts and a rating")
        pairs.append((a, b))
        values.append(value)
    if not pairs:
        raise FileError(f"{sheet.name} has no rows of two texts and a rating")
    return Ratings(Path(path).name, pairs, np.array(values))
