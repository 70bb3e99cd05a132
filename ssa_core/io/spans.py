"""Reads JSON lines whose documents come with spans to link."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ssa_core.errors import FileError
from ssa_core.io.documents import Record, json_documents
from ssa_core.io.files import name_of, read_lines

Span = tuple[int, int]


def read_spanned(path: Path, field: str, encoding: str) -> Iterator[tuple[Record, list[Span]]]:
    """Each span is [start, end], or an object with "start" and "end"."""
    for place, document in json_documents(path, read_lines(path, encoding)):
        fields = {name.lower(): value for name, value in document.given.items()}
        given = fields.get(field.lower())
        spans = [*map(_span, given)] if isinstance(given, list) else [None]
        if not all(spans):
            raise FileError(
                f"{name_of(path)}, {place}: {field!r} must be a list of [start, end] or of "
                f'{{"start": ..., "end": ...}}; its fields are {", ".join(map(repr, fields))}'
            )
        yield document, [span for span in spans if span]


def _span(given: Any) -> Span | None:
    match given:
        case {"start": int(start), "end": int(end)} | [int(start), int(end), *_]:
            return start, end
    return None
