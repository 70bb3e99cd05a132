"""Reads documents, queries and labels, from a folder, a table or a file of lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from unicodedata import normalize

from ssa_core.errors import FileError
from ssa_core.io.columns import Role, as_number, is_id, unique_names
from ssa_core.io.documents import Record, holds_documents, is_text, read_documents
from ssa_core.io.files import kind_of, name_of, read_lines
from ssa_core.io.sheets import Layout, Sheet
from ssa_core.io.vocabularies import items_in
from ssa_core.io.workbooks import WORKBOOKS

TEXT = Role(
    "TEXT",
    "text|contents?|body|document|sentence|description|abstract",
    names_rivals=True,
)
TITLE = Role("TITLE", "(?!)", "title|name|headline|subject", required=False)
QUERY_ID, QUERY = Role("ID", "(q|query)?id"), Role("QUERY", "query|text|question")
LABEL = Role("LABEL", "label", "category|class|topic|name")
EXAMPLE = Role("EXAMPLE", "examples?|description|text", required=False)
_GAIN = re.compile("score|rel|label|grade|gain|judg|rating", re.IGNORECASE)  # in a header
_TABLES = {".csv", ".tsv", *WORKBOOKS}


def read_collection(path: Path, layout: Layout = Layout()) -> Iterator[Record]:
    """A document for each file of a folder, row of a table, or line of any other file.

    Its id is its column or field of ids, or else its path and line.
    """
    if layout.columns and (path.is_dir() or kind_of(path) == ".parquet"):
        raise FileError(f'--columns is for tables: in {path}, name the fields "text" and "title"')
    if layout.columns or kind_of(path) in _TABLES:
        yield from _rows(Sheet(path, [TEXT, TITLE], layout))
    elif holds_documents(path) and (path.is_dir() or not is_text(path)):
        yield from read_documents(path, layout.encoding)
    else:
        for number, line in enumerate(map(str.strip, read_lines(path, layout.encoding)), 1):
            if line:
                place = f"{name_of(path)}:{number}"
                yield Record.of(place, line, place, {}, is_heading=False).read_from(path)


def _rows(sheet: Sheet) -> Iterator[Record]:
    """Each column but those of the text, the id and a "title" becomes a field."""
    names = unique_names([*sheet.header[: sheet.width], *[""] * (sheet.width - len(sheet.header))])
    text_column, title_column = sheet.columns
    id_column = next((n for n, name in enumerate(names) if is_id(name)), None)
    titled = [n for n, name in enumerate(names) if name.lower() == "title" and n != text_column]
    if title_column is None and titled:
        title_column = titled[0]  # It comes before a subject or a name.
    for row in sheet:
        if any(map(str.strip, row.cells[len(names) :])):
            names = unique_names([*names, *[""] * (len(row.cells) - len(names))])
        text, title, id = (sheet.text(row, n) for n in (text_column, title_column, id_column))
        if not (text or title):
            sheet.warn(row.line, "a text is empty")
        given = {name: row.cell(n) for n, name in enumerate(names) if n != text_column}
        fields = {
            name.lower(): row.cell(n).strip()
            for n, name in enumerate(names)
            if n not in (text_column, id_column) and not (n == title_column and n in titled)
        }
        name = id or f"{sheet.name}:{row.line}"
        record = Record.of(
            title or name, text, name, fields, bool(title) and title_column != id_column
        )
        record.given, record.given_text = given, row.cell(text_column or 0)
        yield record.read_from(sheet.path, has_own_id=bool(id))


def read_queries(path: Path, encoding: str) -> Iterator[tuple[str, str]]:
    """Each one's id and text. A table needs a column of each."""
    layout = Layout(encoding=encoding)
    if kind_of(path) in _TABLES:
        sheet = Sheet(path, [QUERY_ID, QUERY], layout)
        yield from ((id.strip(), text) for id, text in map(sheet.picked, sheet))
    else:
        yield from ((query.id, query.text) for query in read_collection(path, layout))


def read_judgements(path: Path, encoding: str) -> dict[str, dict[str, float]]:
    """Each query's documents with their gains, from qrels as TREC or BEIR has them."""
    judged: dict[str, dict[str, float]] = {}
    for number, line in enumerate(map(str.strip, read_lines(path, encoding)), 1):
        cells = line.split("\t" if "\t" in line else "," if kind_of(path) == ".csv" else None)
        gain = as_number(cells[-1].strip('"')) if len(cells) in (3, 4) else None
        if gain is not None:
            judged.setdefault(cells[0].strip(' "'), {})[cells[-2].strip(' "')] = gain
        elif line and (judged or len(cells) not in (3, 4) or not _GAIN.search(cells[-1])):
            raise FileError(
                f"{path}, line {number}: expected a query's id, a document's and a number"
            )
    return judged


def read_labels(
    path: Path, encoding: str, multi: bool = False
) -> dict[str | None, str | list[str]]:
    """Each label with its examples, or with its description if no label has several rows.

    For `multi`, a cell may have several labels between semicolons. An example with none is None's.
    """
    sheet = Sheet(path, [LABEL, EXAMPLE], Layout(encoding=encoding))
    labels: dict[str | None, list[str]] = {}
    first_spellings: dict[str, str] = {}  # of labels that are one in Unicode
    for row in sheet:
        cell, example = sheet.picked(row)
        if not (cell or multi):
            raise FileError(f"{sheet.name}, line {row.line}: there is no label")
        typed = items_in(cell) if multi else [cell]
        names: Sequence[str | None] = [
            first_spellings.setdefault(normalize("NFKC", name), name) for name in typed
        ]
        for label in names or [None]:
            labels.setdefault(label, []).extend(filter(None, [example]))
    bare = Counter(" ".join(name.casefold().rstrip(".").split()) for name in first_spellings)
    for label, times in bare.most_common(1):
        if times > 1:
            sheet.warn(1, f"the label {label!r} is written in several ways, which stay apart")
    if all(len(texts) < 2 for texts in labels.values()):
        return {label: "".join(texts) for label, texts in labels.items()}
    return {**labels}
