"""Reads the documents to search, from a folder, a table or a file of lines."""

from collections.abc import Iterator
from pathlib import Path

from ssa_core.io.columns import Role
from ssa_core.io.documents import Document, holds_documents, is_text, read_documents
from ssa_core.io.files import kind_of, name_of, read_lines
from ssa_core.io.formats import WORKBOOKS
from ssa_core.io.sheets import Layout, Sheet

TEXT = Role("TEXT", "text|contents?|body|document|sentence|description|abstract")
TITLE = Role("TITLE", "(?!)", "title|name|id", required=False)


def read_collection(path: Path, layout: Layout = Layout()) -> Iterator[Document]:
    """A document for each file of a folder, row of a table, or line of any other file."""
    if layout.columns or kind_of(path) in {".csv", ".tsv", *WORKBOOKS}:
        sheet = Sheet(path, [TEXT, TITLE], layout)
        for row in sheet:
            text, title = sheet.picked(row)
            yield Document(title or f"{sheet.name}:{row.line}", text)
    elif holds_documents(path) and (path.is_dir() or not is_text(path)):
        yield from read_documents(path, layout.encoding)
    else:
        lines = enumerate(map(str.strip, read_lines(path, layout.encoding)), 1)
        yield from (Document(f"{name_of(path)}:{number}", line) for number, line in lines if line)
