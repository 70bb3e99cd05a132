"""Writes a user's table out again, with more columns. Their text stays text."""

import csv
import datetime
import io
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import IO, Any

from ssa_core.errors import FileError, UsageError
from ssa_core.io.cells import Cell, Row, guarded
from ssa_core.io.columns import added_names, as_number
from ssa_core.io.contents import Content
from ssa_core.io.replacing import is_read_in, replaced, text_output
from ssa_core.io.sheets import Sheet
from ssa_core.io.terminal import harmless
from ssa_core.io.workbooks import WORKBOOKS

_DATE_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}

Cells = Sequence[str | float]
Extended = Iterable[tuple[Row, Cells]]  # rows, each with its new cells


class SheetWriter:
    """Writes rows in which no text is a formula, nor a command to a terminal."""

    def __init__(self, file: IO[str], separator: str = "\t", decimal: str = ".") -> None:
        self._file, self._separator, self._decimal = file, separator, decimal
        self._shown = harmless if file.isatty() else str
        self.flush = file.flush

    def write(self, cells: Cells) -> None:
        """Writes a row. Numbers get six decimals."""
        texts = [
            self._shown(guarded(cell))
            if isinstance(cell, str)
            else f"{cell:.6f}".replace(".", self._decimal)
            for cell in cells
        ]
        needs_quotes = (text[:1] == '"' or not {*"\t\r\n"}.isdisjoint(text) for text in texts)
        if self._separator == "\t" and not any(needs_quotes):
            self._file.write("\t".join(texts) + "\n")  # `cut` and `awk` know no quoting.
        else:
            csv.writer(line := io.StringIO(), delimiter=self._separator).writerow(texts)
            self._file.write(line.getvalue().removesuffix("\r\n") + "\n")


class WorkbookWriter:
    """Writes rows into a sheet of XlsxWriter.

    A workbook's cell keeps its type and its number format. Any other is a number only if it would
    read the same.
    """

    def __init__(self, book: Any, name: str | None) -> None:
        self._sheet, self._rows = book.add_worksheet(name), 0
        self._format = cache(lambda pattern: pattern and book.add_format({"num_format": pattern}))

    def write(self, cells: Cells) -> None:
        """Writes a row."""
        for column, cell in enumerate(cells):
            value = cell.value if isinstance(cell, Cell) else _as_value(cell)
            pattern = getattr(cell, "number_format", "") or _DATE_FORMATS.get(type(value))
            write = self._sheet.write_string if isinstance(value, str) else self._sheet.write
            if value != "" and write(self._rows, column, value, self._format(pattern)):
                raise FileError(
                    f"row {self._rows + 1:,} is past Excel's limits of 1,048,576 rows and 32,767 "
                    "characters in a cell: write a .csv instead"
                )
        self._rows += 1

    def flush(self) -> None:
        """Nothing can read a workbook before it is whole."""


def _as_value(cell: str | float) -> str | float:
    if not isinstance(cell, str):
        return "nan" if math.isnan(cell) else round(cell, 6)
    number = as_number(cell)
    return number if number is not None and f"{number:.15g}" == cell else cell


def write_extended(
    sheets: Sequence[Sheet],
    names: Sequence[str],
    path: Path | None,
    batches: Callable[[Sheet], Iterable[Extended]],
) -> None:
    """Writes the sheets' rows with more columns, to a file or else to standard output.

    Each batch goes out as soon as it is made. A header is written unless it repeats the last.
    The file may be one of the sheets, if that loses no line.
    """
    width, header = max(sheet.width for sheet in sheets), list[str]()

    def extended(cells: list[str], new: Cells) -> Cells:
        """Cells beyond the table's width go last, so that the new ones stay in their columns."""
        beyond = cells[width:] if any(cells[width:]) else []
        return [*cells[:width], *[""] * (width - len(cells)), *new, *beyond]

    with table_writer(path, sheets) as writer:
        for sheet in sheets:
            if sheet.header and sheet.header != header:
                header = sheet.header
                writer.write(extended(header, added_names(names, header)))
                writer.flush()
            for title in () if sheet.header else sheet.titles:  # It may be a row that lacks a text.
                writer.write(extended(title.cells, [""] * len(names)))
            for batch in batches(sheet):
                for row, values in batch:
                    writer.write(extended(row.cells, values))
                writer.flush()
            if path and sheet.has_other_lines and is_read_in(path, sheet.path):
                raise UsageError(f"{path} would lose its title or its comments: name a new file")


def table_content(path: Path) -> Content:
    """What a table becomes under a name."""
    if path.suffix.lower() == ".xlsx":
        return Content.WORKBOOK
    if WORKBOOKS.intersection(ending.lower() for ending in path.suffixes):
        raise UsageError(f"cannot write that format: name {path.with_suffix('.xlsx')} or a .csv")
    return Content.TABLE


@contextmanager
def table_writer(
    path: Path | None, sheets: Sequence[Sheet] = ()
) -> Iterator[SheetWriter | WorkbookWriter]:
    """For the format that the name's ending says, or else in that of the sheets that it extends."""
    if path and table_content(path) is Content.WORKBOOK:
        from xlsxwriter import Workbook

        name = sheets[0].sheet_name if sheets and sheets[0].path.suffix == ".xlsx" else None
        with replaced(path, Content.WORKBOOK) as draft, draft.open("wb") as file:
            tmpdir = draft.parent if draft != path else None  # so that a kill leaves none elsewhere
            with Workbook(file, {"constant_memory": True, "tmpdir": tmpdir}) as book:
                yield WorkbookWriter(book, name)
        return
    endings = [ending.lower() for ending in path.suffixes] if path else []
    separator = sheets[0].separator.replace(" ", "\t") if sheets else "\t"
    for_excel = ".csv" in endings
    if ".tsv" in endings or (for_excel and separator not in ",;"):
        separator = "," if for_excel else "\t"
    encoding, tables = "utf-8-sig" if for_excel else "utf-8", [sheet.path for sheet in sheets]
    with text_output(path, Content.TABLE, encoding, tables) as text:
        # Where spreadsheets part cells with semicolons, they read only decimal commas as numbers.
        yield SheetWriter(text, separator, "," if for_excel and separator == ";" else ".")
