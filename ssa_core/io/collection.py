"""Reads documents, queries and labels, from a folder, a table or a file of lines."""

from collections.abc import Iterator
from pathlib import Path

from ssa_core.errors import FileError
from ssa_core.io.columns import Role, name_key
from ssa_core.io.documents import Record, holds_documents, is_text, read_documents
from ssa_core.io.files import kind_of, name_of, read_lines
from ssa_core.io.formats import WORKBOOKS
from ssa_core.io.sheets import Layout, Sheet

TEXT = Role("TEXT", "text|contents?|body|document|sentence|description|abstract")
TITLE = Role("TITLE", "(?!)", "title|name|headline|subject", required=False)
QUERY_ID, QUERY = Role("ID", "(q|query)?id"), Role("QUERY", "query|text|question")
LABEL = Role("LABEL", "label", "category|class|topic|name")
EXAMPLE = Role("EXAMPLE", "examples?|description|text", required=False)
_ID_NAMES = ("id", "docid", "documentid", "uid")
_TABLES = {".csv", ".tsv", *WORKBOOKS}


def read_collection(path: Path, layout: Layout = Layout()) -> Iterator[Record]:
    """A document for each file of a folder, row of a table, or line of any other file.

    Its id is its column or field of ids, or else its path and line.
    """
    if layout.columns or kind_of(path) in _TABLES:
        yield from _rows(Sheet(path, [TEXT, TITLE], layout))
    elif holds_documents(path) and (path.is_dir() or not is_text(path)):
        yield from read_documents(path, layout.encoding)
    else:
        for number, line in enumerate(map(str.strip, read_lines(path, layout.encoding)), 1):
            if line:
                yield Record.of(
                    place := f"{name_of(path)}:{number}", line, place, {}, is_heading=False
                )


def _rows(sheet: Sheet) -> Iterator[Record]:
    names = [name.strip().lower() for name in sheet.header]
    ids = next((n for n, name in enumerate(names) if name_key(name) in _ID_NAMES), None)
    others = [
        (n, name) for n, name in enumerate(names) if name and n not in (ids, sheet.columns[0])
    ]
    for row in sheet:
        (text, title), cells = sheet.picked(row), [*map(str.strip, row.cells), *[""] * len(names)]
        if sheet.columns[1] is None and (titles := [n for n, name in others if name == "title"]):
            title = cells[titles[0]]  # It comes before a subject or a name.
        id = (ids is not None and cells[ids]) or f"{sheet.name}:{row.line}"
        fields = {
            name: cells[n] for n, name in others if (name, cells[n]) != ("title", title.strip())
        }
        yield Record.of(title or id, text, id, fields, bool(title) and sheet.columns[1] != ids)


def read_queries(path: Path, encoding: str) -> Iterator[tuple[str, str]]:
    """Each one's id and text. A table needs a column of each."""
    layout = Layout(encoding=encoding)
    if kind_of(path) in _TABLES:
        sheet = Sheet(path, [QUERY_ID, QUERY], layout)
        yield from ((id.strip(), text) for id, text in map(sheet.picked, sheet))
    else:
        yield from ((query.id, query.text) for query in read_collection(path, layout))


def read_labels(path: Path, encoding: str) -> dict[str, list[str]]:
    """Each label with its descriptions or examples."""
    sheet, labels = Sheet(path, [LABEL, EXAMPLE], Layout(encoding=encoding)), dict[str, list[str]]()
    for row in sheet:
        label, example = map(str.strip, sheet.picked(row))
        if not label:
            raise FileError(f"{sheet.name}, line {row.line}: there is no label")
        labels.setdefault(label, []).extend(filter(None, [example]))
    return labels
