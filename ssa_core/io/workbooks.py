"""Reads a sheet of a workbook as the texts that its cells show, each with its typed value.

calamine gives the values. It does not tell number formats, formulas that have no saved value, or
the merged cells of an .ods, so those are taken from the sheet's XML.
"""

import html
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ssa_core.errors import FileError
from ssa_core.io.cells import Cell
from ssa_core.io.formats import MAX_UNPACKED, reading

MAX_CELLS = 30_000_000
WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}

Place = tuple[int, int]  # row and column, from 0

_FILLED_CELL = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,7})"([^>]*+)(?<!/)>(<f[^>]*+>[^<]*+</f>)?(<v>[^<])?'
)
_STYLE = re.compile(rb' s="(\d+)"')
_PERCENT = re.compile(r"[#0,.]+%")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}%s"
_PLAIN_PARTS = re.compile(
    r"\[Content_Types\]\.xml|(xl/)?_rels/.*|docProps/.*|xl/theme/.*"
    r"|xl/(workbook|styles|sharedStrings|worksheets/sheet1)\.xml"
)
_PLAIN_ELEMENTS = (
    b"worksheet sheetPr outlinePr pageSetUpPr dimension sheetViews sheetView selection "
    b"sheetFormatPr cols col sheetData row c v is t phoneticPr printOptions pageMargins pageSetup "
    b"ignoredErrors ignoredError"
)


@dataclass
class _Markup:
    """What a sheet's XML adds to its values. A format is as a `Cell` has it."""

    formats: dict[Place, str | int] = field(default_factory=dict)
    unsaved_formulas: dict[Place, str] = field(default_factory=dict)
    merged: list[tuple[Place, Place]] = field(default_factory=list)


def read_workbook(path: Path, wanted: str | None) -> tuple[str, Iterator[list[str]]]:
    """The name and the rows of a sheet, by default of the first visible one that has any.

    Each row of a merged cell has its value.
    """
    from python_calamine import CalamineWorkbook

    with reading(path, "a workbook"), CalamineWorkbook.from_path(path) as book:
        is_xlsx, is_ods = (_has_part(path, name) for name in ("xl/workbook.xml", "content.xml"))
        markups = _xlsx_markups(path) if is_xlsx else {}
        name = _sheet_named(path, book, wanted)
        sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        markup = _ods_markup(path, name) if is_ods else markups.get(name, _Markup())
        merged = markup.merged if is_ods else sheet.merged_cell_ranges
    for (top, left), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1] if rows and left < len(rows[0]) else ():
            row[left] = rows[top][left]
    return name, _cells(rows, markup)


def holds_only_values(path: Path) -> bool:
    """Whether it is an .xlsx with no other sheet, and no formula, comment, picture or colour."""
    with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(path) as archive:
        parts = [part for part in archive.infolist() if not part.is_dir()]
        if all(
            _PLAIN_PARTS.fullmatch(p.filename) and p.file_size < 8 * MAX_UNPACKED for p in parts
        ):
            sheet, book = (archive.read(f"xl/{n}.xml") for n in ("worksheets/sheet1", "workbook"))
            styles = archive.read("xl/styles.xml").partition(b"<cellXfs")[2]
            looks = {*re.findall(rb'fontId="\d+" fillId="\d+" borderId="\d+"', styles)}
            elements = {found[1] for found in re.finditer(rb"<([\w:]+)", sheet)}
            has_more = (
                b' hidden="1"' in sheet or b"<definedName " in book or b"<alignment" in styles
            )
            return len(looks) < 2 and elements <= {*_PLAIN_ELEMENTS.split()} and not has_more
    return False


def _sheet_named(path: Path, book: Any, wanted: str | None) -> str:
    names: list[str] = book.sheet_names
    if wanted is None:
        visible = [s.name for s in book.sheets_metadata if s.visible == type(s.visible).Visible]
        filled = [n for n in visible if book.get_sheet_by_name(n, load_merged_cells=False).height]
        first, *others = filled or visible[:1] or names[:1]
        if others:
            choices = ", ".join(map(repr, others))
            message = f"{path}: only the sheet {first!r} is read; --sheet chooses {choices}"
            warnings.warn(message, stacklevel=1)
        return str(first)
    known = {str(n): name for n, name in enumerate(names, 1)} | {n.casefold(): n for n in names}
    if wanted.casefold() not in known:
        raise FileError(f"{path} has no sheet {wanted!r}: it has {', '.join(map(repr, names))}")
    return known[wanted.casefold()]


def _cells(rows: list[list[Any]], markup: _Markup) -> Iterator[list[str]]:
    width = max((column + 1 for _, column in markup.unsaved_formulas), default=0)
    for number, row in enumerate(rows):
        yield [
            Cell.of_error(markup.unsaved_formulas[number, column])
            if (number, column) in markup.unsaved_formulas
            else _cell(value, markup.formats.get((number, column), ""))
            for column, value in enumerate(row + [""] * (width - len(row)))
        ]


def _cell(value: Any, number_format: str | int) -> str:
    """Its text is as a spreadsheet would write it into a CSV."""
    if type(value).__name__ == "CellError":
        return Cell.of_error(value.value)
    text = str(value)
    if type(value) in (int, float):
        if number_format in (9, 10) or _PERCENT.fullmatch(str(number_format)):
            text = f"{100 * value:.15g}%"
        elif re.fullmatch("00+", str(number_format)) and value % 1 == 0:
            text = f"{value:0{len(str(number_format))}.0f}"
        else:
            text = f"{value:.0f}" if value % 1 == 0 and abs(value) < 2**53 else f"{value:.15g}"
    return text and Cell.of(text, value, number_format)


def _has_part(path: Path, name: str) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, name).exists()


def _xlsx_markups(path: Path) -> dict[str, _Markup]:
    """By sheet. calamine holds every cell up to the last value, so a far one is refused here."""
    with zipfile.ZipFile(path) as archive:

        def elements(part: str, pattern: str) -> list[dict[str, str]]:
            if part not in archive.namelist():
                return []
            found = ElementTree.fromstring(archive.read(part)).iterfind(pattern)
            return [{name.rpartition("}")[2]: value for name, value in e.items()} for e in found]

        codes = {e["numFmtId"]: e["formatCode"] for e in elements("xl/styles.xml", "*/{*}numFmt")}
        ids = [e.get("numFmtId", "0") for e in elements("xl/styles.xml", "{*}cellXfs/*")]
        formats = {b"%d" % n: codes.get(id, int(id)) for n, id in enumerate(ids)}
        parts = {e["Id"]: e["Target"] for e in elements("xl/_rels/workbook.xml.rels", "*")}
        return {
            sheet["name"]: _xlsx_markup(
                path, archive.read("xl/" + parts[sheet["id"]].removeprefix("/xl/")), formats
            )
            for sheet in elements("xl/workbook.xml", "{*}sheets/*")
            if parts.get(sheet.get("id", ""))
        }


def _xlsx_markup(path: Path, xml: bytes, formats: dict[bytes, str | int]) -> _Markup:
    markup, height, width = _Markup(), 0, 0
    for found in _FILLED_CELL.finditer(xml):
        letters, row, attributes, formula, value = found.groups(b"")
        if not (formula or value or xml.startswith(b"<is", found.end())):
            continue
        column = sum((letter - 64) * 26**n for n, letter in enumerate(reversed(letters)))
        height, width = max(height, int(row)), max(width, column)
        if height * width > MAX_CELLS:
            last = (letters + row).decode()
            raise FileError(f"{path} reaches to the cell {last}: delete its far rows and columns")
        place = int(row) - 1, column - 1
        if (style := _STYLE.search(attributes)) and formats.get(style[1]):
            markup.formats[place] = formats[style[1]]
        if formula and not value and b't="str"' not in attributes:
            markup.unsaved_formulas[place] = "=" + html.unescape(
                re.sub("<.*?>", "", formula.decode())
            )
    return markup


def _ods_markup(path: Path, name: str) -> _Markup:
    def table(attribute: str) -> str:
        return _ODS % ("table", attribute)

    content = ElementTree.fromstring(zipfile.Path(path, "content.xml").read_bytes())
    sheet = next(e for e in content.iter(table("table")) if e.get(table("name")) == name)
    markup, top = _Markup(), 0
    for row in sheet.iter(table("table-row")):
        rows, left = int(row.get(table("number-rows-repeated"), 1)), 0
        for cell in row:
            columns = int(cell.get(table("number-columns-repeated"), 1))
            if (spanned := int(cell.get(table("number-rows-spanned"), 1))) > 1:
                markup.merged.append(((top, left), (top + spanned - 1, left)))
            if cell.get(_ODS % ("office", "value-type")) == "percentage":
                places = ((top + i, left + j) for i in range(rows) for j in range(columns))
                markup.formats |= dict.fromkeys(places, "0.00%")
            left += columns
        top += rows
    return markup
