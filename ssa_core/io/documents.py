"""Reads a user's own documents: files of several formats, and folders of them."""

import io
import json
import os
import re
import reprlib
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from datetime import date, datetime
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from ssa_core.errors import FileError, MissingExtraError
from ssa_core.io import parquet
from ssa_core.io.cells import Cell
from ssa_core.io.columns import unique_names
from ssa_core.io.contents import content_of
from ssa_core.io.files import STANDARD_INPUT, kind_of, open_packed, read_lines
from ssa_core.io.formats import read_html, read_pdf, read_word
from ssa_core.io.markdown import markdown_prose

MAX_DOCUMENT_LENGTH, MAX_JSON_LENGTH = 16 << 20, 256 << 20

_TEXT, _MARKDOWN, _JSON_LINES = {".txt", ".text"}, {".md", ".markdown"}, {".jsonl", ".ndjson"}
_BY_LIBRARY = {
    ".html": read_html,
    ".htm": read_html,
    ".xhtml": read_html,
    ".pdf": read_pdf,
    ".docx": read_word,
}
_PARQUET = ".parquet"
_KINDS = "text, Markdown, JSON, Parquet, HTML, PDF and Word"
_TEXT_FIELDS = ("text", "content", "contents", "body")
_TITLE_FIELDS, _ID_FIELDS = ("title", "name"), ("id", "_id")
NAMED_FIELDS = {
    name: names[0] for names in (_TEXT_FIELDS, _TITLE_FIELDS, _ID_FIELDS) for name in names
}


class Document(NamedTuple):
    """A text of the user's, with its name."""

    title: str
    text: str

    def __repr__(self) -> str:
        return f"Document(title={self.title!r}, text={reprlib.repr(self.text)})"


class Record(Document):
    """A document with an id and more fields. Its `heading` is its title, unless that is an id."""

    id: str = ""
    fields: Mapping[str, Any] = {}  # as text, unless it comes from an index
    heading: str = ""
    # Of one that was read from a file:
    source: str = ""  # that file, or "" for standard input
    has_own_id: bool = True  # Otherwise its id is its place in the file.
    given: Mapping[str, Any] = {}  # all but its text, by the file's names and with their types
    given_text: str = ""  # as its cell had it

    @classmethod
    def of(
        cls, title: str, text: str, id: str, fields: Mapping[str, Any], is_heading: bool = True
    ) -> "Record":
        """Characters that UTF-8 cannot hold become question marks."""
        record = cls(_encodable(title), _encodable(text) if isinstance(text, str) else text)
        record.id, record.fields, record.heading = _encodable(id), fields, record.title * is_heading
        return record

    @classmethod
    def from_fields(
        cls, given: Mapping[str, Any], place: str = "", folder: str = ""
    ) -> "Record | None":
        """None if no field is its text. `place` stands in for a missing title or id."""
        names = dict(zip(map(str.lower, unique_names([*map(str, given)])), given, strict=True))
        fields = {name: given[own] for name, own in names.items() if given[own] is not None}
        text_name = min(
            (name for name in _TEXT_FIELDS if name in names),
            key=lambda n: n not in fields,
            default="",
        )
        text = fields.pop(text_name, "")
        if not text_name or isinstance(text, list | dict):
            return None
        title, id = (
            next(filter(None, (str(fields.get(name, "")).strip() for name in names)), "")
            for names in (_TITLE_FIELDS, _ID_FIELDS)
        )
        shown = map(field_value, fields.values())
        kept = {
            _encodable(n): _encodable(v)
            for n, v in zip(fields, shown, strict=True)
            if n != "title" and not (n in _ID_FIELDS and v.strip() == id)
        }
        text = "" if text != text else field_value(text)  # pandas has NaN for a missing one.
        name = id or os.path.join(folder, place)
        record = cls.of(title or id or place, text, name, kept, bool(title))
        record.has_own_id = bool(id)
        record.given = {name: value for name, value in given.items() if name != names[text_name]}
        return record

    @property
    def whole_text(self) -> str:
        """With its title."""
        return f"{self.heading}\n{self.text}" if self.heading else self.text

    def typed_fields(self) -> dict[str, Any]:
        """With the numbers, truth values, dates and lists that they were given as."""
        names = map(str.lower, unique_names([*map(str, self.given)])) if self.fields else ()
        given = dict(zip(names, self.given.values(), strict=False))
        return {name: _typed(given.get(name, own), own) for name, own in self.fields.items()}

    def snapshot(self) -> "Record":
        """With its typed fields as they are now, whatever their owner does to them."""
        if not self.fields:
            return self
        record = copy(self)
        record.fields, record.given = self.typed_fields(), {}
        return record

    def read_from(self, file: Path, has_own_id: bool = False) -> "Record":
        """Itself, with its source noted."""
        self.source, self.has_own_id = "" if file == STANDARD_INPUT else str(file), has_own_id
        return self


def _typed(value: object, text: object) -> object:
    """What JSON can hold, or else the field's text."""
    value = value.value if isinstance(value, Cell) else value
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, date) and value == value:  # pandas has its own kind, and NaT.
        return (datetime if isinstance(value, datetime) else date).fromisoformat(value.isoformat())
    with suppress(TypeError, ValueError, RecursionError, msgspec.DecodeError):
        if isinstance(value, int | float | list | tuple | dict):
            return msgspec.json.decode(json.dumps(value, allow_nan=False, default=str))
    return text if isinstance(text, str) else field_value(text)


def field_value(value: object) -> str:
    """As it is kept and compared. pandas makes 2023.0 of 2023 if its column has a blank."""
    if isinstance(value, bool | list | dict):
        return json.dumps(value, default=str)
    if isinstance(value, datetime):  # A workbook's date has a time.
        return str(value).removesuffix(" 00:00:00")
    return str(value).removesuffix(".0" * isinstance(value, float))


def is_text(path: Path) -> bool:
    """Whether the name is that of a plain text file."""
    return kind_of(path) in _TEXT


def holds_documents(path: Path) -> bool:
    """Whether it is a folder, or a kind of file that `read_documents` reads."""
    known = kind_of(path) in {*_TEXT, *_MARKDOWN, *_JSON_LINES, *_BY_LIBRARY, ".json", _PARQUET}
    return path.is_dir() or (known and path.is_file() and "multistream-index" not in path.name)


def document_files(path: Path) -> list[Path]:
    """The file, or those in the folder and below it. Hidden ones and indexes are left out."""
    if not path.is_dir():
        return [path]
    found = []
    for folder, below, names in os.walk(path, onerror=_unreadable):
        is_output = "_SUCCESS" in names or any(name.startswith("part-00000") for name in names)
        hidden = (".", "_") if is_output else "."  # as Hadoop and Spark have it
        below[:] = [n for n in below if not (n.startswith(hidden) or content_of(Path(folder, n)))]
        found += [Path(folder, name) for name in names if not name.startswith(hidden)]
        for link in filter(Path.is_symlink, (Path(folder, name) for name in below)):
            warnings.warn(
                f"{link} is a link, and is left out: name it too to read it", stacklevel=1
            )
    if files := sorted(
        file for file in found if holds_documents(file) and not _is_other_json(file)
    ):
        if others := {*found}.difference(files):
            more = f" and {len(others) - 1:,} more" * (len(others) > 1)
            message = f"only documents in {_KINDS} are read: left out {min(others).name}{more}"
            warnings.warn(message, stacklevel=1)
        return files
    raise FileError(f"{path} is a folder with no document in {_KINDS}: name a dump by its file")


def is_empty(path: Path) -> bool:
    """Whether it is a folder without a document."""
    return path.is_dir() and not quiet_files(path)


def quiet_files(path: Path) -> list[Path]:
    """As `document_files`, without a warning or an error."""
    with warnings.catch_warnings(action="ignore"), suppress(FileError):
        return document_files(path)
    return []


def read_documents(path: Path, encoding: str = "utf-8") -> Iterator[Record]:
    """Those of a file, or of a folder's files in the order of their names.

    In a folder, one scan or locked PDF does not stop the rest: it is named in a warning.
    """
    for file in document_files(path):
        try:
            found = _documents(file, encoding)
            yield from [*found] if kind_of(file) == ".json" else found  # All of it, or none.
        except (FileError, MissingExtraError) as error:
            if file == path or kind_of(file) not in {*_BY_LIBRARY, ".json"}:
                raise
            warnings.warn(f"left out: {error}", stacklevel=1)


def _documents(file: Path, encoding: str) -> Iterator[Record]:
    kind = kind_of(file)
    limit = MAX_JSON_LENGTH if kind == ".json" else MAX_DOCUMENT_LENGTH
    lines = read_lines(file, encoding, limit=limit)
    if kind in (*_JSON_LINES, ".json", _PARQUET):
        yield from (document for _, document in json_documents(file, lines))
        return
    if kind in _BY_LIBRARY:
        title, text = _BY_LIBRARY[kind](file)
        if len(text) > MAX_DOCUMENT_LENGTH:
            raise too_large(file)
    else:
        title, text = "", _whole(lines, MAX_DOCUMENT_LENGTH, too_large(file))
        title, text = markdown_prose(text, str(file)) if kind in _MARKDOWN else (title, text)
    name = re.sub(r"\.\w+(\.(gz|bz2|xz))?$", "", file.name)
    title = title or os.fsencode(name).decode(errors="replace").replace("_", " ")
    yield Record.of(title, text, str(file), {}).read_from(file)


def _unreadable(error: OSError) -> None:
    warnings.warn(f"{error.filename} is left out: {error.strerror}", stacklevel=1)


def _is_other_json(file: Path) -> bool:
    """In a folder, most JSON is settings. Documents are an array."""
    if kind_of(file) != ".json":
        return False
    with suppress(EOFError, OSError), open_packed(file) as content:
        return not content.read(1024).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"[")
    return True


def too_large(name: object) -> FileError:
    """The error for a document over the limit."""
    return FileError(
        f"{name} is over the limit of {MAX_DOCUMENT_LENGTH >> 20} MB for one document: split it "
        "into a folder of files, or into a .jsonl file with a document on each line"
    )


def json_documents(file: Path, lines: Iterator[str]) -> Iterator[tuple[str, Record]]:
    """Each record's place, and its document. Once one has had a text, another may lack it."""
    has_had_text = has_warned = False
    for place, given in {".json": _array, _PARQUET: _rows}.get(kind_of(file), _lines)(file, lines):
        if not isinstance(given, dict):
            raise FileError(f"{file}, {place}: not a JSON object")
        if has_had_text and not any(name.lower() in _TEXT_FIELDS for name in given):
            given["text"] = None
        record = Record.from_fields(given, f"{file.name} {place}", os.path.dirname(file))
        if not record:
            found = ", ".join(map(repr, given)) or "none"
            raise FileError(f'{file}, {place}: no "text" string; its fields are {found}')
        if not (record.text or has_warned):
            warnings.warn(f"{file}, {place}: a text is empty", stacklevel=1)
        if not has_had_text and (rivals := record.fields.keys() & _TEXT_FIELDS):
            message = f"{file}: of {', '.join(_TEXT_FIELDS)}, the first that is there is the text"
            warnings.warn(f"{message}, and {min(rivals)!r} is only a field", stacklevel=1)
        has_had_text, has_warned = True, has_warned or not record.text
        yield place, record.read_from(file, record.has_own_id)


def _lines(file: Path, lines: Iterable[str]) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(lines, 1):
        try:
            yield from [(f"line {number}", json.loads(line))] if line.strip() else ()
        except (ValueError, RecursionError):
            raise FileError(f"{file}, line {number}: not a JSON object on one line") from None


def _rows(file: Path, _: Iterator[str]) -> Iterable[tuple[str, Any]]:
    with file.open("rb") as content, parquet.opened(content, file) as table:
        yield from ((f"row {n}", row) for n, row in enumerate(parquet.rows_of(table), 1))


def _array(file: Path, lines: Iterator[str]) -> Iterable[tuple[str, Any]]:
    """Of objects or of strings. A .json file may also hold one object, or one on each line."""
    limit = FileError(f"{file} is over the limit of {MAX_JSON_LENGTH >> 20} MB: save it as .jsonl")
    source = _whole(lines, MAX_JSON_LENGTH, limit)
    try:
        content = json.loads(source)
    except (ValueError, RecursionError) as error:
        if str(error).startswith("Extra data"):
            return _lines(file, source.split("\n"))
        raise FileError(f"{file} is not JSON that can be read: {error}") from None
    items = enumerate(content if isinstance(content, list) else [content], 1)
    return ((f"item {n}", {"text": item} if isinstance(item, str) else item) for n, item in items)


def _whole(lines: Iterator[str], limit: int, error: FileError) -> str:
    text = io.StringIO()
    for line in lines:
        if text.write(line) and text.tell() > limit:
            raise error
    return text.getvalue()


def _encodable(text: str) -> str:
    return str(text) if text.isascii() else text.encode(errors="replace").decode()
