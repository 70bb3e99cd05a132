"""Writes documents out again with what a command found: as a table, or as JSON lines."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from typing import Any

from ssa_core.io.cells import Cell
from ssa_core.io.columns import added_names, is_id, unique_names
from ssa_core.io.contents import Content
from ssa_core.io.documents import Record, field_value
from ssa_core.io.output import table_writer
from ssa_core.io.replacing import text_output

Value = str | float | list[Any] | dict[Any, float] | None


def write_rows(names: Sequence[str], rows: Iterable[Sequence[Value]], options: Namespace) -> None:
    """To -o, or else to standard output."""
    if options.json:
        with text_output(options.output, Content.JSON_LINES) as lines:
            lines.writelines(f"{json.dumps(dict(zip(names, row, strict=True)))}\n" for row in rows)
        return
    on_screen = not options.output and sys.stdout.isatty()
    with table_writer(options.output) as writer:
        writer.write(names)
        for row in rows:
            writer.write([_cell(value, on_screen) for value in row])


def json_line(document: Record, **found: object) -> dict[str, object]:
    """Its other fields follow ours. One that has the name of ours is kept as "earlier NAME"."""
    line = {"id": document.id, **document._asdict(), **found}
    for name, value in document.given.items():
        is_ours = name.lower() in ("id", "title")
        if is_ours and field_value(value).strip() == line[name.lower()]:
            line[name.lower()] = value if name.lower() == "id" else document.title
        elif not is_ours or value not in ("", None):
            line["earlier " * (name.lower() in line) + name] = value
    return line


def write_records(
    records: Sequence[Record],
    names: Sequence[str],
    rows: Iterable[Sequence[Value]],
    options: Namespace,
    first: int | None = None,
) -> None:
    """Each one's id, its `first` new values, its title, text and other fields, and the rest."""
    fields = [*dict.fromkeys(name for record in records for name in record.fields)]
    nulls = (n.lower() for record in records for n, value in record.given.items() if value is None)
    fields += [name for name in dict.fromkeys(nulls) if name not in (*fields, "id", "title")]
    titled = any(r.heading and r.heading.strip() not in r.fields.values() for r in records)
    first = len(names) if first is None else first
    ours = added_names(["id", *names[:first], *["title"][:titled], "text"], fields)
    last = added_names(names[first:], [*ours, *fields])

    def cells(record: Record, new: Sequence[Value]) -> list[Value]:
        named = zip(unique_names([*record.given]), record.given.values(), strict=True)
        given = {name.lower(): _typed(value) for name, value in named}
        ids = (value for name, value in given.items() if is_id(name) and value == record.id)
        title = [given.get("title") or record.heading][:titled]
        others = (given.get(name) or record.fields.get(name) for name in fields)
        text = record.given_text or record.text
        return [next(ids, record.id), *new[:first], *title, text, *others, *new[first:]]

    whole = (cells(record, row) for record, row in zip(records, rows, strict=True))
    write_rows([*ours, *fields, *last], whole, options)


def _typed(value: object) -> str:
    """A table's cell as it is. JSON's numbers and truth values stay such in a workbook."""
    if isinstance(value, str):
        return value
    is_typed = isinstance(value, int | float) and abs(value) < 2**53
    return "" if value is None else Cell.of(text := field_value(value), value if is_typed else text)


def _cell(value: Value, on_screen: bool) -> str | float:
    if isinstance(value, float):
        return value
    text = "; ".join(map(str, value)) if isinstance(value, list) else "" if value is None else value
    return (
        " ".join(str(text).split()) if on_screen else text if isinstance(text, str) else str(text)
    )
