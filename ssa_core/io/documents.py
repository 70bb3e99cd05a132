"""Reads a user's own documents: text and Markdown files, folders of them, and JSON lines."""

import io
import json
import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ssa_core.errors import FileError
from ssa_core.io.files import read_lines

MAX_DOCUMENT_LENGTH = 16 << 20

_TEXT, _MARKDOWN, _JSON_LINES = {".txt", ".text"}, {".md", ".markdown"}, {".jsonl", ".ndjson"}
_TEXT_FIELDS = ("text", "content", "contents", "body")
_TITLE_FIELDS = ("title", "name", "id", "_id")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*\n", re.S)


class Document(NamedTuple):
    """A text of the user's, with its name."""

    title: str
    text: str


def kind_of(path: Path) -> str:
    """The file's ending, before any that names a compression."""
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", path.name)).suffix.lower()


def is_text(path: Path) -> bool:
    """Whether the name is that of a plain text file."""
    return kind_of(path) in _TEXT


def holds_documents(path: Path) -> bool:
    """Whether it is a folder, or a kind of file that `read_documents` reads."""
    known = kind_of(path) in _TEXT | _MARKDOWN | _JSON_LINES
    return path.is_dir() or (known and path.is_file() and "multistream-index" not in path.name)


def document_files(path: Path) -> list[Path]:
    """The file, or those in the folder and below it. Hidden files and folders are left out."""
    if not path.is_dir():
        return [path]
    found = []
    for folder, below, names in os.walk(path):
        below[:] = [name for name in below if not name.startswith(".")]
        found += [Path(folder, name) for name in names if not name.startswith(".")]
    if files := sorted(filter(holds_documents, found)):
        if others := {*found}.difference(files):
            more = f" and {len(others) - 1:,} more" * (len(others) > 1)
            message = f"only .txt, .md and .jsonl files are read: left out {min(others).name}{more}"
            warnings.warn(message, stacklevel=1)
        return files
    raise FileError(f"{path} is a folder with no .txt, .md or .jsonl file: name a dump by its file")


def read_documents(path: Path, encoding: str = "utf-8") -> Iterator[Document]:
    """Those of a file, or of a folder's files in the order of their names."""
    for file in document_files(path):
        lines = read_lines(file, encoding)
        if kind_of(file) in _JSON_LINES:
            yield from (document for _, document, _ in json_documents(file, lines))
            continue
        name = re.sub(r"\.\w+(\.(gz|bz2|xz))?$", "", file.name)
        name = os.fsencode(name).decode(errors="replace").replace("_", " ")
        text = _whole(file, lines)
        yield _markdown(name, text) if kind_of(file) in _MARKDOWN else Document(name, text)


def too_large(name: object) -> FileError:
    """The error for a document over the limit."""
    return FileError(
        f"{name} is over the limit of {MAX_DOCUMENT_LENGTH >> 20} MB for one document: split it "
        "into a folder of files, or into a .jsonl file with a document on each line"
    )


def _whole(file: Path, lines: Iterator[str]) -> str:
    text = io.StringIO()
    for line in lines:
        text.write(line)
        if text.tell() > MAX_DOCUMENT_LENGTH:
            raise too_large(file)
    return text.getvalue()


def json_documents(
    file: Path, lines: Iterator[str]
) -> Iterator[tuple[int, Document, dict[str, Any]]]:
    """Each line's number, its document, and all its fields by their names in lower case."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            fields = {name.lower(): value for name, value in json.loads(line).items()}
        except (ValueError, AttributeError, RecursionError):
            raise FileError(f"{file}, line {number}: not a JSON object on one line") from None
        text = next((fields[name] for name in _TEXT_FIELDS if name in fields), None)
        if not isinstance(text, str):
            found = ", ".join(map(repr, fields)) or "none"
            raise FileError(f'{file}, line {number}: no "text" string; its fields are {found}')
        titles = (
            str(fields[name]).strip() for name in _TITLE_FIELDS if fields.get(name) is not None
        )
        title = next(filter(None, titles), f"{file.name} line {number}")
        parts = (part.encode(errors="replace").decode() for part in (title, text))
        yield number, Document(*parts), fields


def _markdown(name: str, source: str) -> Document:
    """Its prose, without code, images or addresses, under its own title if it gives one."""
    from markdown_it import MarkdownIt  # Slow to import.

    titles = []
    if front := _FRONT_MATTER.match(source):
        titles = re.findall(r"^title:[ \t]*+[\"']?+(.*[^\s\"'])", front[1], re.M)
        source = source[front.end() :]
    blocks = MarkdownIt("commonmark").enable("table").parse(source)
    paragraphs = [
        "".join(
            part.content if part.type in ("text", "code_inline") else " " * (not part.nesting)
            for part in block.children or ()
        )
        for block in blocks
        if block.type == "inline"
    ]
    if blocks and blocks[0].tag == "h1":
        titles.append(paragraphs[0].strip())
    return Document(next(filter(None, titles), name), "\n".join(paragraphs))
