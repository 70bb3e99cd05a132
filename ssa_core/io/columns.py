"""What a table's columns are called, and what they hold."""

import math
import re
from collections.abc import Collection, Sequence
from itertools import chain, count
from typing import NamedTuple

from ssa_core.io.cells import Row

_ANSWERS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_USUAL_NAMES = re.compile(
    "(id|no|nr|name|student|question|answer|response|essay|text|title|query|document|passage|"
    "sentence|word|term|phrase|source|target|reference|candidate|premise|hypothesis|comment|"
    "key|score|grade|timestamp|email|emailaddress)s?\\d?"
)
_MISSING = ("", "na", "nan", "none", "null")
_IDS = re.compile("(doc|document|u|row)?id")
_TOTALS = re.compile(
    "(class|grand|overall)?(totals?|sum|average|avg|mean|median|count|stdev)(score|grade|mark)?"
)
_EXTREMES = ("max", "min", "maximum", "minimum")  # Max and Min are also students.


class Role(NamedTuple):
    """A column that a command wants. Names are patterns, matched in lower case with no spaces."""

    label: str
    names: str  # These are never data, so one of them makes a row a header.
    other_names: str = "(?!)"  # These are also words that someone could ask about.
    numeric: bool = False
    required: bool = True
    names_rivals: bool = False  # whether to warn of another column that has longer texts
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
    columns = (filled(below, n) for n, cell in enumerate(cells) if name_key(cell) not in _MISSING)
    return any(some and None not in map(as_rating, some) for some in columns)


def is_id(name: str) -> bool:
    """Whether a column's name says that it holds ids."""
    return _IDS.fullmatch(name_key(name)) is not None


def is_totals(row: Row, texts: Collection[int]) -> bool:
    """Whether a row is a label such as "Average" and numbers, and cannot be data.

    `texts` are the columns that data would fill.
    """
    (place, label), *rest = ((n, cell) for n, cell in enumerate(row.cells) if cell.strip())
    if not rest or "?" in label or any(as_number(cell) is None for _, cell in rest):
        return False
    has_no_text = all(n not in texts for n, _ in rest)
    if _TOTALS.fullmatch(name_key(label)):
        return place not in texts or (has_no_text and len(texts) > 1)
    return name_key(label) in _EXTREMES and place not in texts and has_no_text


def unique_names(names: Sequence[str]) -> list[str]:
    """A column without a name is called by its number, and a name that comes again is counted."""
    unique: dict[str, str] = {}
    for number, name in enumerate(names, 1):
        first = name.strip() or f"column {number}"
        choices = chain([first], (f"{first} ({times})" for times in count(2)))
        free = next(choice for choice in choices if choice.lower() not in unique)
        unique[free.lower()] = free
    return [*unique.values()]


def added_names(names: Sequence[str], taken: Sequence[str]) -> list[str]:
    """Of our own columns beside a user's: `score` is `ssa score` if the user has one."""
    theirs = {name.strip().lower() for name in taken}
    return unique_names([*taken, *("ssa " * (name in theirs) + name for name in names)])[
        len(taken) :
    ]


def as_number(cell: str) -> float | None:
    """A number with a decimal point or comma. 50% is 0.5."""
    digits = cell.strip().replace(",", ".").replace("\u2212", "-")
    try:
        value = float(digits.removesuffix("%")) / (100 if digits.endswith("%") else 1)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def as_rating(cell: str) -> float | None:
    """A number, or 1 for yes and 0 for no."""
    return _ANSWERS.get(cell.strip().lower(), as_number(cell))


def filled(rows: Sequence[Row], column: int) -> list[str]:
    """A column's cells that are not empty."""
    return [cell for row in rows if (cell := row.cell(column).strip())]


def is_numeric(cells: Sequence[str]) -> bool:
    """Whether most are ratings."""
    return 2 * sum(as_rating(cell) is not None for cell in cells) > len(cells)


def name_key(name: str) -> str:
    """A column's name in lower case, without spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())
