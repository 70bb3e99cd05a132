"""What a table's columns are called, and what they hold."""

import math
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ssa_core.io.cells import Row

_ANSWERS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_USUAL_NAMES = re.compile(
    "(id|no|nr|name|student|question|answer|response|essay|text|title|query|document|passage|"
    "sentence|word|term|phrase|source|target|reference|candidate|premise|hypothesis|comment|"
    "key|score|grade|timestamp|email|emailaddress)s?\\d?"
)


class Role(NamedTuple):
    """A column that a command wants. Names are patterns, matched in lower case with no spaces."""

    label: str
    names: str  # These are never data, so one of them makes a row a header.
    other_names: str = "(?!)"  # These are also words that someone could ask about.
    numeric: bool = False
    required: bool = True
    if_unnamed: str = ""  # With this advice, a header's other columns never stand in for it.

    def named(self, cell: str) -> bool:
        """Whether a header's cell is a name for this column."""
        return re.fullmatch(f"{self.names}|{self.other_names}", name_key(cell)) is not None


_TEXT = "(word|text|term|sentence|sent|string|phrase|question|w|s)"
FIRST = Role("A", f"{_TEXT}(1|one)|1{_TEXT}|(word|text|term|sentence)a", "a|first|left")
SECOND = Role("B", f"{_TEXT}(2|two)|2{_TEXT}|(word|text|term|sentence)b", "b|second|right")
RATING = Role(
    "RATING",
    "humanmean|simlex999",
    "score|rating|sim|similarity|relatedness|gold|label|mean|quality|human|isduplicate",
    numeric=True,
)
PAIR = (FIRST, SECOND)


def names_columns(cells: Sequence[str], roles: Collection[Role], wanted: Collection[str]) -> bool:
    """Whether a row can only be a header. `wanted` are the names that the user gave."""
    keys = [name_key(cell) for cell in cells if cell.strip()]
    if any(as_number(cell) is not None for cell in cells):
        return False
    named = sum(any(role.named(key) for role in roles) for key in keys)
    sure = (key in wanted or re.fullmatch(role.names, key) for role in roles for key in keys)
    return named > 2 or any(sure)


def looks_like_header(cells: Sequence[str], below: Sequence[Row]) -> bool:
    """Whether it has usual names, pandas' numbers, or a word above a column of numbers."""
    keys = [name_key(cell) for cell in cells if cell.strip()]
    if keys[1:] and keys == [*map(str, range(len(keys)))]:
        return True
    if any(as_rating(cell) is not None for cell in cells):
        return False
    if sum(bool(_USUAL_NAMES.fullmatch(key)) for key in keys) >= min(2, len(keys)):
        return True
    columns = (filled(below, column) for column, cell in enumerate(cells) if cell.strip())
    return any(some and None not in map(as_rating, some) for some in columns)


def as_number(cell: str) -> float | None:
    """A number with a decimal point or comma."""
    try:
        value = float(cell.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def as_rating(cell: str) -> float | None:
    """A number, or 1 for yes and 0 for no."""
    return _ANSWERS.get(cell.strip().lower(), as_number(cell))


def filled(rows: Sequence[Row], column: int) -> list[str]:
    """A column's cells that are not empty."""
    return [cell for row in rows if row.cells[column:] and (cell := row.cells[column].strip())]


def is_numeric(cells: Sequence[str]) -> bool:
    """Whether most are ratings."""
    return 2 * sum(as_rating(cell) is not None for cell in cells) > len(cells)


def name_key(name: str) -> str:
    """A column's name in lower case, without spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())
