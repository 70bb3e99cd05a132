"""Finds the header and the wanted columns of a user's table. Every command reads through this."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, starmap
from pathlib import Path

from ssa_core.errors import FileError, UsageError
from ssa_core.io.cells import (
    BATCH_LENGTH,
    BATCH_ROWS,
    HEADING_ROWS,
    ONE_COLUMN,
    Records,
    Row,
    Warner,
    is_error,
)
from ssa_core.io.columns import (
    RATING,
    Role,
    filled,
    is_id,
    is_numeric,
    looks_like_header,
    name_key,
    names_columns,
)
from ssa_core.io.files import name_of
from ssa_core.io.workbooks import WORKBOOKS, read_workbook


@dataclass(frozen=True)
class Layout:
    """What a user may have to say of a file. Columns are names, or numbers from 1."""

    header: bool | None = None
    columns: Sequence[str] = ()
    encoding: str = "utf-8"
    sheet: str | None = None  # of a workbook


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
        self._wanted = {name_key(name) for name in layout.columns if not name.isdecimal()}
        self.path, self.warn = path, Warner(self.name)
        self.sheet_name: str | None = None  # in a workbook
        self.titles: list[Row] = []  # above the header, or too short for the first rows of data
        self._records: Records | None = None
        self.separator, self._batches = self._open(path)
        self._typed_commas = self.separator == "," and path.suffix.lower() not in WORKBOOKS
        self.header, self._sample = self._without_heading(next(self._batches))
        rows = [self.header, *(row.cells for row in self._sample)]
        self.width, self._first = max(map(_size, rows)), next(filter(None, rows), [])
        self.columns = self._chosen() or self._guessed()

    def __iter__(self) -> Iterator[Row]:
        return chain.from_iterable(self.batches())

    @property
    def has_other_lines(self) -> bool:
        """Whether what was read has comments, or a title above its header. Those are no rows."""
        return bool((self.header and self.titles) or (self._records and self._records.comments))

    def batches(self) -> Iterator[list[Row]]:
        """The rows, some at a time: no more than have arrived."""
        for batch in filter(None, chain([self._sample], self._batches)):
            yield [*map(self._checked, batch)]

    def picked(self, row: Row) -> list[str]:
        """The row's cell for each role."""
        return [self.text(row, column) for column in self.columns]

    def text(self, row: Row, column: int | None) -> str:
        """What a cell says: "" if the row lacks it, and also, with a warning, for an error."""
        cell = row.cell(column)
        if column is not None and is_error(cell):
            place = f"the cell in {self.column_name(column)}"
            self.warn(row.line, f"{place} holds {cell}, not what was typed, and is read as empty")
            return ""
        return cell.strip()

    def pair(self, row: Row) -> tuple[str, str]:
        """The row's two texts. An empty one gets a warning."""
        a, b, *_ = self.picked(row)
        if not (a and b):
            self.warn(row.line, "a text is empty")
        return a, b

    def column_name(self, column: int) -> str:
        """What a message calls a column."""
        name = "".join(self.header[column : column + 1]).strip()
        return f"the column {name!r}" if name else f"column {column + 1}"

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

    def _open(self, path: Path) -> tuple[str, Iterator[list[Row]]]:
        if path.suffix.lower() in WORKBOOKS:
            self.sheet_name, cells = read_workbook(path, self._layout.sheet)
            rows = starmap(Row, enumerate(cells, 1))
            return ",", _batches(row for row in rows if _size(row.cells))
        least = max([self._least, *(int(n) for n in self._layout.columns if n.isdecimal())])
        self._records = Records(path, self._layout.encoding, least, self._names_columns)
        return self._records.separator.replace(ONE_COLUMN, "\t"), _batches(self._records)

    def _checked(self, row: Row) -> Row:
        """A row has as many cells as the first."""
        size, first = len(row.cells), len(self._first)
        needed = (c for c, role in zip(self.columns, self._roles, strict=True) if role.required)
        if _size(row.cells) > first or size < _size(self._first):
            if size <= max((column or 0 for column in needed), default=0) or (
                size > first and self.separator != "\t"
            ):
                raise FileError(
                    f"{self.name}, line {row.line}: {size} cell{'s' * (size > 1)} where "
                    f"the first row has {first}: put a cell in quotes if it holds the separator "
                    "or a line break"
                )
            self.warn(row.line, f"not all rows have the {first} cells of the first")
        if self._typed_commas and any(cell[:1] == " " and cell.strip() for cell in row.cells[1:]):
            self.warn(
                row.line, "a space follows a comma: if that is inside a text, put it in quotes"
            )
        return row

    def _names_columns(self, cells: list[str]) -> bool:
        return names_columns(cells, {*self._roles, RATING}, self._wanted)

    def _without_heading(self, rows: list[Row]) -> tuple[list[str], list[Row]]:
        """The header's names, and the rows below any title and header."""
        start, told = 0, self._layout.header
        for place, (_, cells) in enumerate(rows[:HEADING_ROWS] if told is not False else ()):
            # One row as wide as a header may be a title, if two names show that it is one.
            above = (row.cells for row in rows[:place] if not row.cells[0].startswith("# "))
            wide = sum(_size(other) >= _size(cells) for other in above)
            names = sum(self._names_columns([cell]) for cell in cells)
            sure = not wide or (wide == 1 and names >= min(2, _size(cells)))
            if sure and _size(cells) >= self._least and self._names_columns(cells):
                start, told = place, True
                break
        else:
            width = min(2, max((_size(row.cells) for row in rows), default=0))
            while start < len(rows) - 1 and _size(rows[start].cells) < min(width, self._least):
                start += 1
        self.titles = rows[:start]
        for row in self.titles:
            if not told or _size(row.cells) >= min(2, _size(rows[start].cells)):
                self.warn(row.line, f"{' '.join(row.cells).strip()[:30]!r} is taken for a title")
        if told is None and rows and looks_like_header(rows[start].cells, rows[start + 1 :]):
            told, header = True, rows[start].cells
            if not any(
                role.numeric and role.named(n) for role in (*self._roles, RATING) for n in header
            ):
                self.warn(
                    rows[start].line, "this is taken for a header: pass --header or --no-header"
                )
        return (rows[start].cells, rows[start + 1 :]) if told and rows else ([], rows[start:])

    def _chosen(self) -> list[int | None]:
        keys = [*map(name_key, self.header)]
        columns: list[int | None] = []
        for name in self._layout.columns:
            if name.isdecimal() and 0 < int(name) <= (self.width or int(name)):
                columns.append(int(name) - 1)
            elif self.header.count(name) == 1:
                columns.append(self.header.index(name))
            elif keys.count(name_key(name)) == 1:
                columns.append(keys.index(name_key(name)))
            elif name_key(name) in keys:
                raise FileError(f"{self.name} has several columns {name!r}: give one's number")
            else:
                known = ", ".join(self.header) or f"1 to {self.width}"
                raise FileError(f"{self.name} has no column {name!r}: its columns are {known}")
        return columns + [None] * (len(self._roles) - len(columns)) if columns else []

    def _guessed(self) -> list[int | None]:
        """By their usual names or else by their content, where that leaves no choice."""
        cells = {column: filled(self._sample, column) for column in range(self.width)}
        columns: dict[Role, int] = {}
        for role in self._roles:
            named = [column for column, name in enumerate(self.header) if role.named(name)]
            if not role.required:
                named = [c for c in named if not self.holds_our_scores(c)]
            if len(named) == 1:
                columns[role] = named[0]
            elif named and role.numeric != role.required:
                raise self._ambiguous()
            elif self.header and role.if_unnamed and not named:
                raise FileError(
                    f"{self.name} has no column {role.label.lower()!r}: "
                    f"{role.if_unnamed}, or {self._remedy}"
                )
        named_columns = {*columns.values()}
        free = [c for c in cells if c not in named_columns and self._may_be_meant(c, cells[c])]
        for numeric in (False, True):
            roles = [
                r for r in self._roles if r.required and r.numeric == numeric and r not in columns
            ]
            fitting = [c for c in free if is_numeric(cells[c]) == numeric]
            if len(roles) == len(fitting):
                columns |= zip(roles, fitting, strict=True)
        if all(role in columns for role in self._roles if role.required):
            self._name_any_rival(columns, [c for c in free if c not in columns.values()])
            return [columns.get(role) for role in self._roles]
        used = [column for column, some in cells.items() if some or not self._sample]
        if max(used, default=0) < self._least:
            for role, name in zip(self._roles, self.header, strict=False):
                if not role.named(name) and any(r.named(name) for r in (*self._roles, RATING)):
                    raise FileError(
                        f"{self.name} lacks a column: it has {', '.join(self.header)}, "
                        f"and needs {self._flag()}"
                    )
            return [n if role.required else None for n, role in enumerate(self._roles)]
        raise self._ambiguous()

    def _may_be_meant(self, column: int, cells: Sequence[str]) -> bool:
        """However few of its cells are filled. In a long file, the first may be still to come."""
        name = "".join(self.header[column : column + 1]).strip()
        is_long = len(self._sample) > BATCH_ROWS - HEADING_ROWS - 1
        return column < len(self._first) and not is_id(name) and bool(cells or (name and is_long))

    def _name_any_rival(self, chosen: Mapping[Role, int], others: Sequence[int]) -> None:
        """A column that was taken for a name such as "description" may not be the one meant."""

        def words(column: int) -> float:
            cells = filled(self._sample, column)
            return sum(len(cell.split()) for cell in cells) / max(1, len(cells))

        rival = max(others, key=words, default=None)
        for role, column in chosen.items():
            if role.names_rivals and rival is not None and words(rival) > words(column):
                advice = f"for {self.column_name(rival)}, {self._remedy}"
                self.warn(1, f"the texts are taken from {self.column_name(column)}: {advice}")

    def holds_our_scores(self, column: int) -> bool:
        """Whether one of our commands added this column. Marks have fewer decimals."""
        cells = filled(self._sample, column)
        following = "".join(self.header[column + 1 : column + 2])  # A workbook has 1 for 1.000000.
        ours = following.endswith(("suggested grade", "covers")) or any(
            re.fullmatch(r"[01][.,]\d{4,6}", cell) for cell in cells
        )
        return ours and name_key(self.header[column]).endswith("score")

    def _ambiguous(self) -> FileError:
        shown = enumerate(self.header or self._sample[0].cells, 1)
        return FileError(
            f"{self.name} has several columns that could be meant "
            f"({', '.join(f'{n}: {cell[:20]!r}' for n, cell in shown)}): "
            f"{self._remedy}{'' if self.header else ', with --header if those are names'}"
        )


def _batches(rows: Iterable[Row | None]) -> Iterator[list[Row]]:
    batch, length = [], 0
    for row in rows:
        if row:
            batch.append(row)
            length += sum(map(len, row.cells))
        if batch and (not row or len(batch) >= BATCH_ROWS or length >= BATCH_LENGTH):
            yield batch
            batch, length = [], 0
    yield batch


def _size(cells: Sequence[str]) -> int:
    """Without the empty cells at its end."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)
