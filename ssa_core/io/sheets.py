"""Finds the header and the wanted columns of a user's table. Every command reads through this."""

import math
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ssa_core.errors import FileError, UsageError
from ssa_core.io.cells import SAMPLE_ROWS, Row, read_rows
from ssa_core.io.files import name_of

_ANSWERS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_HEADING_ROWS = 10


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
        return re.fullmatch(f"{self.names}|{self.other_names}", _key(cell)) is not None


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


@dataclass(frozen=True)
class Layout:
    """What a user may have to say of a file. Columns are names, or numbers from 1."""

    header: bool | None = None
    columns: Sequence[str] = ()
    encoding: str = "utf-8"


class Sheet:
    """A table whose rows are read once, as they are asked for."""

    def __init__(
        self,
        path: Path,
        roles: Sequence[Role],
        layout: Layout = Layout(),
        remedy: str = "pass --columns",
    ) -> None:
        self.name, self._roles, self._layout = name_of(path), roles, layout
        self._remedy = f"{remedy} {self._flag()}"
        self._least = sum(role.required for role in roles)
        if layout.columns and not self._least <= len(layout.columns) <= len(roles):
            raise UsageError(f"--columns needs {self._flag()}, not {','.join(layout.columns)}")
        self.separator, rest = read_rows(path, self._least, layout.encoding)
        self.header, self._sample = self._without_heading(list(islice(rest, SAMPLE_ROWS)))
        self._rows = chain(self._sample, rest)
        self.width = max(map(len, [self.header, *(row.cells for row in self._sample)]))
        self._widest = math.inf
        self.columns = self._chosen() or self._guessed()

    def __iter__(self) -> Iterator[Row]:
        for row in self._rows:
            if len(row.cells) > self._widest:  # In "car,auto,3,5" the rating is probably not 3.
                raise FileError(
                    f"{self.name}, line {row.line}: {len(row.cells)} cells where other rows have "
                    f"{self._widest}: quote a cell that holds the separator, "
                    f"or {self._remedy}"
                )
            yield row

    def picked(self, row: Row) -> list[str]:
        """The row's cell for each role, or "" where it has none."""
        return [row.cells[c] if c is not None and c < len(row.cells) else "" for c in self.columns]

    def pair(self, row: Row) -> tuple[str, str]:
        """The row's two texts. A row that lacks one is an error."""
        a, b, *_ = self.picked(row)
        if not (a and b):
            raise self.bad(row, "two texts")
        return a, b

    def bad(self, row: Row, expected: str) -> FileError:
        """The error for a row, with its line and what it holds."""
        found = ", ".join(repr(cell[:30]) for cell in self.picked(row))
        could_be_header = not self.header and row is self._sample[0]
        advice = "; if it is a header, pass --header" * could_be_header
        return FileError(
            f"{self.name}, line {row.line}: expected {expected}, but found {found}{advice}"
        )

    def _flag(self) -> str:
        return ",".join(role.label for role in self._roles)

    def _without_heading(self, rows: list[Row]) -> tuple[list[str], list[Row]]:
        """The header's names, and the rows below any title and header."""
        if self._layout.header is not False:
            for place, (_, cells) in enumerate(rows[:_HEADING_ROWS]):
                above, below = rows[:place], rows[place + 1 :]
                if len(cells) >= self._least and self._is_header(cells, above, below):
                    least = min(len(cells), max(self._least, 2))
                    self._pass_over(row for row in above if len(row.cells) >= least)
                    return cells, below
        titles = 0
        while self._least > 1 and titles < len(rows) - 1 and len(rows[titles].cells) == 1:
            titles += 1
        self._pass_over(rows[:titles])
        rows = rows[titles:]
        return (rows[0].cells, rows[1:]) if self._layout.header and rows else ([], rows)

    def _pass_over(self, rows: Iterable[Row]) -> None:
        """For rows at the top that could have been meant as data."""
        for line, cells in rows:
            message = f"{self.name}, line {line}: {' '.join(cells)[:30]!r} is taken for a title"
            warnings.warn(message, stacklevel=1)

    def _is_header(self, cells: list[str], above: list[Row], below: list[Row]) -> bool:
        if any(as_number(cell) is not None for cell in cells):
            return False
        keys, roles = [*map(_key, cells)], {*self._roles, RATING}
        wanted = {_key(name) for name in self._layout.columns if not name.isdigit()}
        names = sum(key in wanted or any(role.named(key) for role in roles) for key in keys)
        # Below rows as wide as itself, one name is too little: "Question 1" may be a text.
        if names < min(2, len(cells)) and any(len(row.cells) >= len(cells) for row in above):
            return False
        if wanted & {*keys} or any(re.fullmatch(r.names, key) for r in roles for key in keys):
            return True
        if sum(any(role.named(cell) for role in roles) for cell in cells) > 2:
            return True
        return any(
            role.numeric and role.named(cell) and _is_numeric(_filled(below, column))
            for column, cell in enumerate(cells)
            for role in roles
        )

    def _chosen(self) -> list[int | None]:
        keys = [*map(_key, self.header)]
        columns: list[int | None] = []
        for name in self._layout.columns:
            if name.isdecimal() and 0 < int(name) <= (self.width or int(name)):
                columns.append(int(name) - 1)
            elif _key(name) in keys:
                columns.append(keys.index(_key(name)))
            else:
                known = ", ".join(self.header) or f"1 to {self.width}"
                raise FileError(f"{self.name} has no column {name!r}: its columns are {known}")
        return columns + [None] * (len(self._roles) - len(columns)) if columns else []

    def _guessed(self) -> list[int | None]:
        """By their usual names or else by their content, where that leaves no choice."""
        cells = {column: _filled(self._sample, column) for column in range(self.width)}
        full = [column for column, some in cells.items() if 2 * len(some) > len(self._sample)]
        if self.separator != "\t":
            self._widest = max(len(self.header), self._least, *(column + 1 for column in full))
        columns: dict[Role, int] = {}
        for role in self._roles:
            named = [column for column, name in enumerate(self.header) if role.named(name)]
            if not role.required:
                named = [c for c in named if not self._holds_our_scores(c)]
            if len(named) == 1:
                columns[role] = named[0]
            elif named and role.numeric and not role.required:
                raise self._ambiguous()
            elif self.header and role.if_unnamed and not named:
                raise FileError(
                    f"{self.name} has no column {role.label.lower()!r}: "
                    f"{role.if_unnamed}, or {self._remedy}"
                )
        for numeric in (False, True):
            roles = [
                r for r in self._roles if r.required and r.numeric == numeric and r not in columns
            ]
            free = [
                c for c in full if _is_numeric(cells[c]) == numeric and c not in columns.values()
            ]
            if len(roles) == len(free):
                columns |= zip(roles, free, strict=True)
        if all(role in columns for role in self._roles if role.required):
            return [columns.get(role) for role in self._roles]
        if max(full, default=0) < self._least:
            for role, name in zip(self._roles, self.header, strict=False):
                if not role.named(name) and any(r.named(name) for r in (*self._roles, RATING)):
                    raise FileError(
                        f"{self.name} lacks a column: it has {', '.join(self.header)}, "
                        f"and needs {self._flag()}"
                    )
            return [n if role.required else None for n, role in enumerate(self._roles)]
        raise self._ambiguous()

    def _holds_our_scores(self, column: int) -> bool:
        """Whether the sheet was written by one of our commands, which added this column."""
        numbers = [*map(as_number, _filled(self._sample, column))]
        shares = sum(number is not None and 0 <= number <= 1 for number in numbers)
        return _key(self.header[column]) == "score" and shares == len(self._sample)

    def _ambiguous(self) -> FileError:
        shown = enumerate(self.header or self._sample[0].cells, 1)
        return FileError(
            f"{self.name} has several columns that could be meant "
            f"({', '.join(f'{n}: {cell[:20]!r}' for n, cell in shown)}): "
            f"{self._remedy}{'' if self.header else ', with --header if those are names'}"
        )


def as_number(cell: str) -> float | None:
    """A number with a decimal point or comma."""
    try:
        value = float(cell.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def as_rating(cell: str) -> float | None:
    """A number, or 1 for yes and 0 for no."""
    return _ANSWERS.get(cell.lower(), as_number(cell))


def _filled(rows: Sequence[Row], column: int) -> list[str]:
    return [row.cells[column] for row in rows if row.cells[column:] and row.cells[column]]


def _is_numeric(cells: Sequence[str]) -> bool:
    return 2 * sum(as_rating(cell) is not None for cell in cells) > len(cells)


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
