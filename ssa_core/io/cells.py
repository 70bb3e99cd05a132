"""Cuts a file into rows of cells. docs/files.md has the rules."""

import csv
import re
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from ssa_core.errors import FileError
from ssa_core.io.files import MAX_LINE_LENGTH, is_idle, kind_of, name_of, read_blocks

ONE_COLUMN = "\0"  # as a separator. No text has it.
BATCH_ROWS, BATCH_LENGTH = 1000, 1 << 22  # The first batch settles how a file is laid out.
HEADING_ROWS = 10

_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NULL!", "#N/A", "#SPILL!", "#ERROR!"}
# A signed number is none. The user's own ' before a formula is guarded too, and so comes back.
_FORMULA = re.compile(
    r"""'*+(?![-+](?:\d++[.,]?\d*+|[.,]\d++)(?:[eE][-+]?\d++)?%?\Z)[" ]*+[-=+@\t\r＝＋－＠]"""
)
_PROSE_COMMAS = re.compile(r"(?:[^,]|, |)*+|\s*+[-+]?\d++,\d++\s*+")


class Cell(str):
    """The text of a workbook's cell, with the value and number format that it came from."""

    value: object
    number_format: str | int
    is_error: bool = False

    @classmethod
    def of(cls, text: str, value: object, number_format: str | int = "") -> "Cell":
        """The format is Excel's pattern, or its number for a built-in one."""
        cell = cls(text)
        cell.value, cell.number_format = value, number_format
        return cell

    @classmethod
    def of_error(cls, text: str) -> "Cell":
        """An error such as #NAME?, or a formula whose value was never saved."""
        cell = cls.of(text, text)
        cell.is_error = True
        return cell


def is_error(cell: str) -> bool:
    """Whether a spreadsheet has put an error in place of what was typed, in a workbook or a CSV."""
    return cell.is_error if isinstance(cell, Cell) else cell in _ERRORS


def guarded(cell: str) -> str:
    """With a leading ' if a spreadsheet would take it for a formula. Reading takes that off."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell


class Row(NamedTuple):
    """A record's cells, and the line on which it starts."""

    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        """As it was read, or "" if the row lacks it."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass
class Warner:
    """Warns of each cause once, with the first line that has it."""

    name: str
    said: set[str] = field(default_factory=set)

    def __call__(self, line: int, cause: str) -> None:
        """Unless it has been said."""
        if cause not in self.said:
            self.said.add(cause)
            warnings.warn(f"{self.name}, line {line}: {cause}", stacklevel=1)


class Records:
    """The rows of a text file, less `comments`. None stands where standard input pauses."""

    def __init__(
        self, path: Path, encoding: str, least: int, is_header: Callable[[list[str]], bool]
    ) -> None:
        csv.field_size_limit(MAX_LINE_LENGTH)
        self._path, self._blocks, self._ahead = path, read_blocks(path, encoding), deque[str]()
        self._warn, self._quoting, length = Warner(name_of(path)), True, 0
        self.comments = 0
        for block in self._blocks:
            self._ahead += block
            length += sum(map(len, block))
            paused = any(line.strip() and line[0] != "#" for line in block) and is_idle(path, 0.1)
            if paused or len(self._ahead) > BATCH_ROWS or length > BATCH_LENGTH:
                break
        lines = [line for line in self._ahead if line.strip()]
        order = ",;\t|" if kind_of(path) == ".csv" else "\t,;|"
        self._strict = _well_formed(lines, order, max(2, least))
        lines = [line for line in lines if self._strict or not line.startswith("# ")] or [""]
        self.separator = mark = self._strict or self._likeliest(lines, order, least, is_header)
        self._usual_size = 1 + mode(line.count(mark) for line in lines)
        first = "".join(next((line for line in lines if mark in line), "").split('"')[::2])
        self._padded = mark == " " or f" {mark}" in first or f"{mark} " in first

    def __iter__(self) -> Iterator[Row | None]:
        line, width = 1, 0
        while True:
            while not self._ahead:
                if is_idle(self._path, 0):
                    yield None
                if (block := next(self._blocks, None)) is None:
                    return
                self._ahead += block
            is_comment = self._is_comment(self._ahead[0], line, width)
            cells, size = ([], 1) if is_comment else self._record(line, width)
            self.comments += is_comment
            for _ in range(size):
                self._ahead.popleft()
            if any(map(str.strip, cells)):
                width = width or len(cells)
                yield Row(
                    line, [*map(_unguarded, map(str.strip, cells) if self._padded else cells)]
                )
            line += size

    def _likeliest(
        self, lines: list[str], order: str, least: int, is_header: Callable[[list[str]], bool]
    ) -> str:
        """The separator of the most lines. Spaces are in most texts, so they count half."""
        counts = {s: sum(line.count(s) >= max(1, least - 1) for line in lines) for s in order + " "}
        separator = max(order + " " * (least > 1), key=lambda s: counts[s] / (2 if s == " " else 1))
        if least > 1 or counts[separator] == len(lines):
            return separator
        header = next(
            (line for line in lines[:HEADING_ROWS] if is_header(line.split(separator))), ""
        )
        if separator in header:
            return separator
        if not header and separator in lines[0]:
            self._warn(1, f"the file is read as one column, since not every line has {separator!r}")
        return ONE_COLUMN

    def _is_comment(self, text: str, line: int, width: int) -> bool:
        """A text may start with # too, so a line that has the cells of a row is one."""
        if not text.startswith("#"):
            return False
        is_marked, separator = text[1:2] in " #", self.separator
        has_separator = separator in text.replace(" ", "")
        is_row = separator == ONE_COLUMN or (
            has_separator
            and (self._strict or not is_marked or text.count(separator) + 1 == self._usual_size)
        )
        if is_row and is_marked and width:
            self._warn(line, "this starts with #, but has a row's cells and is read as one")
        elif not is_row and width and (separator in text or not is_marked):
            self._warn(line, "lines with # are taken for comments: put such a text in quotes")
        return not is_row

    def _record(self, line: int, width: int) -> tuple[list[str], int]:
        """The cells that begin on the next line, and how many lines they take."""
        first, separator = self._ahead[0].rstrip("\r\n"), self.separator
        plain = first.split(separator)
        if separator != " " and not (self._quoting and '"' in first):
            return plain, 1
        try:
            cells, size = _parsed(self._lines(), separator, self._padded)
        except csv.Error as error:
            # Research data has no quoting, but has quotes. So has `"Go" is a verb`.
            if separator in ("\t", ONE_COLUMN) or first.count('"') % 2 == 0:
                self._quoting = "expected after" in str(error)  # Or else it ran on to the end.
                return plain, 1
            raise FileError(
                f"{name_of(self._path)}, line {line}: {error}: is a quote left open? "
                'Inside quotes, write a quote as ""'
            ) from None
        usual = self._usual_size  # A quote must not swallow a tab that parts two cells.
        if separator == "\t" and len(plain) == usual and len(cells) not in (usual, width):
            return plain, 1
        inner = [text.replace(", ", "") for cell in cells for text in cell.split("\n")[1:]]
        if inner and 2 * sum(separator in text or not cells[1:] for text in inner) > len(inner):
            self._warn(line, "a quote makes one row of several lines that look like rows")
        return cells, size

    def _lines(self) -> Iterator[str]:
        """Those ahead, which stay there."""
        for place in count():
            while place == len(self._ahead):
                if (block := next(self._blocks, None)) is None:
                    return
                self._ahead += block
            yield self._ahead[place]


def _parsed(lines: Iterable[str], separator: str, padded: bool) -> tuple[list[str], int]:
    if padded and separator != " ":
        lines = (re.sub(f'(?<!")" ++(?=[{separator}\r\n]|$)', '"', line) for line in lines)
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=padded)
    return next(reader), reader.line_num


def _well_formed(lines: list[str], separators: str, least: int) -> str:
    """The first separator that gives each record one number of cells, as RFC 4180 reads them."""
    found = {}
    for separator in separators:
        rows: list[list[str]] = []
        try:
            rows += csv.reader(lines, delimiter=separator, strict=True)
        except csv.Error as error:
            if "end of data" not in str(error):  # The end of the sample may cut a cell.
                rows = [line.split("\t") for line in lines] if separator == "\t" else []
        if len({*map(len, rows)}) == 1 and len(rows[0]) >= least:
            found[separator] = rows
    for separator in found.keys() - {","}:
        if all(map(_PROSE_COMMAS.fullmatch, chain.from_iterable(found[separator]))):
            found.pop(",", None)
    return next(iter(found), "")
