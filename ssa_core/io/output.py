"""Writes a user's table out again, with more columns. Their text stays text."""

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ssa_core.errors import UsageError
from ssa_core.io.cells import Row
from ssa_core.io.files import text_output
from ssa_core.io.sheets import Sheet, as_number

_FORMULA_STARTS = (*"=+-@\t\r", *"＝＋－＠")


def as_text(cell: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    risky = cell.lstrip('" ').startswith(_FORMULA_STARTS) and as_number(cell) is None
    return f"'{cell}" if risky else cell


class SheetWriter:
    """Writes rows in which no text is a formula."""

    def __init__(self, file: IO[str], separator: str = "\t", decimal: str = ".") -> None:
        self._file, self._separator, self._decimal = file, separator, decimal
        self._csv = csv.writer(file, delimiter=separator, lineterminator="\n")

    def write(self, cells: Sequence[str | float]) -> None:
        """Writes a row. Numbers get six decimals."""
        texts = [
            as_text(cell) if isinstance(cell, str) else f"{cell:.6f}".replace(".", self._decimal)
            for cell in cells
        ]
        needs_quotes = (text[:1] == '"' or "\t" in text or "\n" in text for text in texts)
        if self._separator == "\t" and not any(needs_quotes):
            self._file.write("\t".join(texts) + "\n")  # `cut` and `awk` know no quoting.
        else:
            self._csv.writerow(texts)


@contextmanager
def extended(
    sheet: Sheet, names: Sequence[str], path: Path | None
) -> Iterator[Callable[[Row, Sequence[str | float]], None]]:
    """Writes the sheet's rows with more columns, to a file or else to standard output."""
    separator = sheet.separator.replace(" ", "\t")
    endings = path.suffixes if path else []
    if path and path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise UsageError(f"cannot write a workbook: name {path.with_suffix('.csv')} instead")
    for_excel = ".csv" in endings
    if ".tsv" in endings or (for_excel and separator not in ",;"):
        separator = "," if for_excel else "\t"

    def padded(cells: list[str]) -> list[str]:
        return cells + [""] * (sheet.width - len(cells))

    with text_output(path, "utf-8-sig" if for_excel else "utf-8") as file:
        # Where spreadsheets part cells with semicolons, they read only decimal commas as numbers.
        writer = SheetWriter(file, separator, "," if for_excel and separator == ";" else ".")
        if sheet.header:
            taken = {name.casefold() for name in sheet.header}
            writer.write([*padded(sheet.header), *("ssa " * (n in taken) + n for n in names)])
        yield lambda row, values: writer.write([*padded(row.cells), *values])
