"""Writes documents out again with what a command found: as a table, or as JSON lines."""

import json
from argparse import Namespace
from collections.abc import Iterable, Sequence

from ssa_core.io.documents import Record
from ssa_core.io.files import text_output
from ssa_core.io.output import table_writer

Value = str | float | list[str] | None


def write_rows(names: Sequence[str], rows: Iterable[Sequence[Value]], options: Namespace) -> None:
    """To -o, or else to standard output."""
    if options.json:
        with text_output(options.output) as lines:
            lines.writelines(f"{json.dumps(dict(zip(names, row, strict=True)))}\n" for row in rows)
        return
    with table_writer(options.output, "\t") as writer:
        writer.write(names)
        for row in rows:
            writer.write([_cell(value, bool(options.output)) for value in row])


def write_records(
    records: Sequence[Record],
    names: Sequence[str],
    rows: Iterable[Sequence[Value]],
    options: Namespace,
) -> None:
    """Each document's id, its new values, and then its title, text and other fields."""
    fields = [*dict.fromkeys(name for record in records for name in record.fields)]
    titled = any(r.heading and r.heading.strip() not in r.fields.values() for r in records)
    own = ["ssa " * (name in fields) + name for name in ("id", *names, *["title"][:titled], "text")]
    whole = (
        [r.id, *row, *[r.heading][:titled], r.text, *map(r.fields.get, fields)]
        for r, row in zip(records, rows, strict=True)
    )
    write_rows([*own, *fields], whole, options)


def _cell(value: Value, in_file: bool) -> str | float:
    if isinstance(value, float):
        return value
    text = "; ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return text if in_file else " ".join(text.split())
