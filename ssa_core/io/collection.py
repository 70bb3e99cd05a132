"""Reads the documents to search, from a folder, a table or a file of lines."""

from collections.abc import Iterator
from pathlib import Path

from ssa_core.io.columns import Role, name_key
from ssa_core.io.documents import Record, holds_documents, is_text, read_documents
from ssa_core.io.files import kind_of, name_of, read_lines
from ssa_core.io.formats import WORKBOOKS
from ssa_core.io.sheets import Layout, Sheet

TEXT = Role("TEXT", "text|contents?|body|document|sentence|description|abstract")
TITLE = Role("TITLE", "(?!)", "title|name|headline|subject", required=False)
_ID_NAMES = ("id", "docid", "documentid", "uid")


def read_collection(path: Path, layout: Layout = Layout()) -> Iterator[Record]:
    """A document for each file of a folder, row of a table, or line of any other file.

    Its id is its column or field of ids, or else its path and line.
    """
    if layout.columns or kind_of(path) in {".csv", ".tsv", *WORKBOOKS}:
        yield from _rows(Sheet(path, [TEXT, TITLE], layout))
    elif holds_documents(path) and (path.is_dir() or not is_text(path)):
        yield from read_documents(path, layout.encoding)
    else:
        for number, line in enumerate(map(str.strip, read_lines(path, layout.encoding)), 1):
            if line:
                yield Record.of(place := f"{name_of(path)}:{number}", line, place, {}, is_heading=False)


def _rows(sheet: Sheet) -> Iterator[Record]:
    names = [name.strip().lower() for name in sheet.header]
    ids = next((n for n, name in enumerate(names) if name_key(name) in _ID_NAMES), None)
    others = [(n, name) for n, name in enumerate(names) if name and n not in (ids, sheet.columns[0])]
    for row in sheet:
        (text, title), cells = sheet.picked(row), [*map(str.strip, row.cells), *[""] * len(names)]
        id = (ids is not None and cells[ids]) or f"{sheet.name}:{row.line}"
        fields = {name: cells[n] for n, name in others if name != "title"}
        yield Record.of(title or id, text, id, fields, bool(title) and sheet.columns[1] != ids)
