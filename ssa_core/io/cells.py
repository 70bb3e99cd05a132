"""Cuts a file into rows of cells. docs/scoring.md has the rules."""

import csv
import re
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from ssa_core.errors import FileError
from ssa_core.io.files import MAX_LINE_LENGTH, is_idle, kind_of, name_of, read_blocks

ONE_COLUMN = "\0"  # as a separator. No text has it.
BATCH_ROWS, BATCH_LENGTH = 1000, 1 << 22  # The first batch settles how a file is laid out.
HEADING_ROWS = 10

_DECIMAL_COMMAS = re.compile(r"(?:[^,]*+|\s*+[-+]?\d++,\d++\s*+)")


class Row(NamedTuple):
    """A record's cells, and the line on which it starts."""

    line: int
    cells: list[str]


class Records:
    """The rows of a text file, less comments. None stands where standard input pauses."""

    def __init__(
        self, path: Path, encoding: str, least: int, is_header: Callable[[list[str]], bool]
    ) -> None:
        csv.field_size_limit(MAX_LINE_LENGTH)
        self._path, self._blocks, self._ahead = path, read_blocks(path, encoding), deque[str]()
        self._warned, length = set[str](), 0
        for block in self._blocks:
            self._ahead += block
            length += sum(map(len, block))
            begun = any(re.search(r"^[^#].*\S[\t,;| ]", line) for line in block)
            if (
                len(self._ahead) > BATCH_ROWS
                or length > BATCH_LENGTH
                or (begun and is_idle(path, 0.1))
            ):
                break
        lines = [line for line in self._ahead if line.strip()]
        order = ",;\t|" if kind_of(path) == ".csv" else "\t,;|"
        strict = _well_formed(lines, order, max(2, least))
        plain = lines if strict else [line for line in lines if not line.startswith("# ")] or [""]
        self.separator = strict or self._likeliest(plain, order, least, is_header)
        self._comments, self._usual_tabs = not strict, mode(line.count("\t") for line in plain)
        self._padded = self.separator == " " or bool(
            re.search(f" [{self.separator}]|[{self.separator}] ", plain[0])
        )

    def __iter__(self) -> Iterator[Row | None]:
        line, width = 1, 0
        while True:
            if not self._ahead and is_idle(self._path, 0):
                yield None
            if not self._ahead and (block := next(self._blocks, None)) is not None:
                self._ahead += block
                continue
            if not self._ahead:
                return
            cells, size = (
                ([], 1)
                if self._is_comment(self._ahead[0], line, width)
                else self._record(line, width)
            )
            for _ in range(size):
                self._ahead.popleft()
            if any(map(str.strip, cells)):
                width = width or len(cells)
                yield Row(line, [*map(str.strip, cells)] if self._padded else cells)
            line += size

    def warn(self, line: int, cause: str, text: str = "") -> None:
        """Of each cause once. `text` is the start of the line."""
        if cause not in self._warned:
            self._warned.add(cause)
            shown = f"{text.strip()[:30]!r} " * bool(text)
            warnings.warn(f"{name_of(self._path)}, line {line}: {shown}{cause}", stacklevel=1)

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
            self.warn(1, f"is read as one column, since not every line has {separator!r}", lines[0])
        return ONE_COLUMN

    def _is_comment(self, text: str, line: int, width: int) -> bool:
        """A text may start with #. In one column any line could be a row, so none below one is."""
        if not text.startswith("#") or (width and self.separator == ONE_COLUMN):
            return False
        marked, could_be_a_row = text[1:2] in " #", self.separator in text
        if self.separator == ONE_COLUMN:
            comment = could_be_a_row = marked
        else:
            comment = not could_be_a_row or self.separator == " " or (marked and self._comments)
            could_be_a_row = bool(width) and (could_be_a_row or not marked)
        if comment and could_be_a_row:
            self.warn(
                line, "and any like it are taken for comments: put such a text in quotes", text
            )
        return comment

    def _record(self, line: int, width: int) -> tuple[list[str], int]:
        """The cells that begin on the next line, and how many lines they take."""
        first, separator = self._ahead[0].rstrip("\r\n"), self.separator
        if '"' not in first and separator != " ":
            return first.split(separator), 1
        try:
            cells, size = _parsed(self._lines(), separator, self._padded)
        except csv.Error as error:
            if separator in ("\t", ONE_COLUMN):  # Research data has no quoting, but has quotes.
                return first.split(separator), 1
            raise FileError(
                f"{name_of(self._path)}, line {line}: {error}: is a quote left open? "
                'Inside quotes, write a quote as ""'
            ) from None
        usual = self._usual_tabs + 1  # A quote must not swallow a tab that parts two cells.
        if (
            separator == "\t"
            and first.count("\t") + 1 == usual
            and len(cells) not in (usual, width)
        ):
            return first.split("\t"), 1
        if size > 1 and {self._ahead[n].count(separator) for n in range(size)} == {len(cells) - 1}:
            self.warn(
                line, f"opens a quote that makes one row of {size} lines: is that meant?", first
            )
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
        lines = (re.sub(f'" +(?=[{separator}\r\n]|$)', '"', line) for line in lines)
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
        if all(map(_DECIMAL_COMMAS.fullmatch, chain.from_iterable(found[separator]))):
            found.pop(",", None)
    return next(iter(found), "")
