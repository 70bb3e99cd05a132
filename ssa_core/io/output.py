"""Writes a user's table out again, with more columns. Their text stays text."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ssa_core.errors import FileError, UsageError
from ssa_core.io.cells import Row
from ssa_core.io.columns import as_number
from ssa_core.io.files import replaced, text_output
from ssa_core.io.formats import WORKBOOKS
from ssa_core.io.sheets import Sheet
from ssa_core.io.terminal import harmless

_FORMULA_STARTS = (*"=+-@\t\r", *"＝＋－＠")

Cells = Sequence[str | float]
Extended = Iterable[tuple[Row, Cells]]  # rows, each with its new cells


def as_text(cell: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    risky = cell.lstrip('" ').startswith(_FORMULA_STARTS) and as_number(cell) is None
    return f"'{cell}" if risky else cell


class SheetWriter:
    """Writes rows in which no text is a formula, nor a command to a terminal."""

    def __init__(self, file: IO[str], separator: str = "\t", decimal: str = ".") -> None:
        self._file, self._separator, self._decimal = file, separator, decimal
        self._shown = harmless if file.isatty() else str
        self.flush = file.flush

    def write(self, cells: Cells) -> None:
        """Writes a row. Numbers get six decimals."""
        texts = [
            self._shown(as_text(cell))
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
    """Writes rows into a sheet of XlsxWriter. A cell is a number only if it would read the same."""

    def __init__(self, sheet: Any) -> None:
        self._sheet, self._rows = sheet, 0

    def write(self, cells: Cells) -> None:
        """Writes a row."""
        for column, cell in enumerate(cells):
            number = as_number(cell) if isinstance(cell, str) else round(cell, 6)
            if number is None or (isinstance(cell, str) and f"{number:.15g}" != cell):
                failed = cell and self._sheet.write_string(self._rows, column, cell)
            else:
                failed = self._sheet.write_number(self._rows, column, number)
            if failed:
                raise FileError(
                    f"row {self._rows + 1:,} is past Excel's limits of 1,048,576 rows and 32,767 "
                    "characters in a cell: write a .csv instead"
                )
        self._rows += 1

    def flush(self) -> None:
        """Nothing can read a workbook before it is whole."""


def write_extended(
    sheets: Sequence[Sheet],
    names: Sequence[str],
    path: Path | None,
    batches: Callable[[Sheet], Iterable[Extended]],
) -> None:
    """Writes the sheets' rows with more columns, to a file or else to standard output.

    Each batch goes out as soon as it is made. A header is written unless it repeats the last.
    """
    width, header = max(sheet.width for sheet in sheets), list[str]()

    def padded(cells: list[str]) -> list[str]:
        kept = cells if any(cells[width:]) else cells[:width]
        return kept + [""] * (width - len(kept))

    with table_writer(path, sheets[0].separator.replace(" ", "\t")) as writer:
        for sheet in sheets:
            if sheet.header and sheet.header != header:
                header, taken = sheet.header, {name.casefold() for name in sheet.header}
                writer.write([*padded(header), *("ssa " * (n in taken) + n for n in names)])
                writer.flush()
            for batch in batches(sheet):
                for row, values in batch:
                    writer.write([*padded(row.cells), *values])
                writer.flush()


@contextmanager
def table_writer(path: Path | None, separator: str) -> Iterator[SheetWriter | WorkbookWriter]:
    """For the format that the name's ending says, or else with the separator."""
    endings = [ending.lower() for ending in path.suffixes] if path else []
    if path and endings[-1:] == [".xlsx"]:
        from xlsxwriter import Workbook

        options = {"constant_memory": True, "nan_inf_to_errors": True}
        with replaced(path) as draft, draft.open("wb") as file, Workbook(file, options) as book:
            yield WorkbookWriter(book.add_worksheet())
        return
    if path and WORKBOOKS.intersection(endings):
        raise UsageError(f"cannot write that format: name {path.with_suffix('.xlsx')} or a .csv")
    for_excel = ".csv" in endings
    if ".tsv" in endings or (for_excel and separator not in ",;"):
        separator = "," if for_excel else "\t"
    with text_output(path, "utf-8-sig" if for_excel else "utf-8") as text:
        # Where spreadsheets part cells with semicolons, they read only decimal commas as numbers.
        yield SheetWriter(text, separator, "," if for_excel and separator == ";" else ".")
