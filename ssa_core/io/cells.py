"""Reads a table as people and spreadsheets save it: any usual separator, quotes or none."""

import csv
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, tee
from pathlib import Path
from typing import NamedTuple

from ssa_core.errors import FileError
from ssa_core.io.files import name_of, read_lines
from ssa_core.measures.reading import MAX_TEXT_LENGTH

SAMPLE_ROWS = 500  # The first so many settle how a file is laid out.


class Row(NamedTuple):
    """A record's cells, and the line on which it starts."""

    line: int
    cells: list[str]


def read_rows(path: Path, least_cells: int, encoding: str) -> tuple[str, Iterator[Row]]:
    """The separator, and the rows that are not empty or comments, with their cells trimmed."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_LENGTH))
    lines = read_lines(path, encoding)
    sample = list(islice(lines, 4 * SAMPLE_ROWS))
    # Where one column would do, commas part cells only if they do so throughout, and spaces never.
    separators = "\t;,| " if least_cells > 1 else "\t;,|"
    fits = {separator: _fit(sample, separator, max(least_cells, 2)) for separator in separators}
    separator = max(fits, key=fits.__getitem__)
    filled = [line for line in sample if line.replace(separator, "").strip()]
    if least_cells == 1 and fits[separator] < 0.8 * _fit(filled, "\t", 1):
        separator = "\t"
    one_column = least_cells == 1 and not any(separator in line for line in sample)
    comments = _Comments(name_of(path), separator, one_column)
    return separator, map(_trimmed, _rows(name_of(path), chain(sample, lines), separator, comments))


class _Comments:
    """Tells the comments of one file from its rows. It is asked of each line in turn."""

    def __init__(self, name: str, separator: str, one_column: bool) -> None:
        self._name, self._separator, self._one_column = name, separator, one_column
        self._below_a_row = self._warned = False

    def __call__(self, text: str, line: int) -> bool:
        if self._one_column:  # Any line could be a row, so comments stand only at the top.
            comment = text.startswith(("# ", "##")) and not self._below_a_row
        else:
            comment = _is_comment(text, self._separator)
        could_be_a_row = self._one_column or (self._below_a_row and self._separator in text)
        if comment and could_be_a_row and not self._warned:
            self._warned = True
            warnings.warn(
                f"{self._name}, line {line}: {text.strip()[:30]!r} and any like it are taken for "
                "comments: put a text that starts with # in quotes",
                stacklevel=1,
            )
        self._below_a_row |= not comment and bool(text.strip())
        return comment


def _trimmed(row: Row) -> Row:
    last = max(place for place, cell in enumerate(row.cells) if cell)
    return Row(row.line, row.cells[: last + 1])


def _fit(lines: list[str], separator: str, least_cells: int) -> float:
    """How many rows of a sample the separator gives one and the same sufficient width."""
    try:
        found = _rows("", lines, separator, lambda text, _: _is_comment(text, separator))
        rows = list(islice(found, SAMPLE_ROWS))
    except FileError:
        return 0
    filled = [len(_trimmed(row).cells) for row in rows]
    if separator == "\t":  # No text holds tabs by chance, so its rows may be ragged.
        return sum(width >= least_cells for width in filled)
    # A spreadsheet pads its rows to one width, even where the last column is mostly empty.
    padded = [len(row.cells) for row in rows] if max(filled, default=0) >= least_cells else []
    fit = max(
        max(Counter(width for width in widths if width >= least_cells).values(), default=0)
        for widths in (filled, padded)
    )
    return fit / (2 if separator == " " else 1)  # Spaces are in most texts.


def _rows(
    name: str, lines: Iterable[str], separator: str, is_comment: Callable[[str, int], bool]
) -> Iterator[Row]:
    rest, line = iter(lines), 1
    while text := next(rest, ""):
        (rest, ahead), cells, further = tee(rest), list[str](), 0
        if not is_comment(text, line):
            try:
                cells, further = _record(text, ahead, separator)
            except csv.Error as error:
                raise FileError(f"{name}, line {line}: {error}; is a quote left open?") from None
        if any(cells := [cell.strip() for cell in cells]):
            yield Row(line, cells)
        line += 1 + len([*islice(rest, further)])


def _record(text: str, ahead: Iterator[str], separator: str) -> tuple[list[str], int]:
    """The cells that begin on a line, and how many further lines they take."""

    def lines() -> Iterator[str]:
        yield from chain([text], ahead)
        raise csv.Error("the file ends inside a cell")

    tabs = separator == "\t"
    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=tabs)
    if not tabs:
        return next(reader), reader.line_num - 1
    # Research data is often tab-separated with no quoting, and has texts that open with a quote.
    with suppress(csv.Error):
        cells = next(reader)
        if not any("\t" in cell for cell in cells):
            return cells, reader.line_num - 1
    return text.split("\t"), 0


def _is_comment(line: str, separator: str) -> bool:
    """A text may start with #, so a comment has a space after it, or no separator in it."""
    if not line.startswith("#"):
        return False
    return line[1:2] in " #" or separator not in line or separator == " "
