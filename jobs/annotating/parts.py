"""Writes a part of the output, as JSON lines or as Parquet."""

import bz2
import gzip
import json
import lzma
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from ssa_core.errors import UsageError
from ssa_core.io.documents import field_value

Columns = Mapping[str, Sequence[Any]]

# The fastest levels, since the others would take longer than the annotations.
_OPENERS: dict[str, Callable[[Path], Any]] = {
    "jsonl": lambda path: path.open("wb"),
    "jsonl.gz": lambda path: gzip.GzipFile(path, "wb", 1, mtime=0),
    "jsonl.bz2": partial(bz2.open, mode="wb", compresslevel=1),
    "jsonl.xz": partial(lzma.open, mode="wb", preset=0),
}
PARQUET = "parquet"
FORMATS = (*_OPENERS, PARQUET)
_GROUP_BYTES = 16 << 20


class JsonLines:
    """`encode` may refuse a batch, and `write` takes those that it did not."""

    def __init__(self, format: str) -> None:
        self._open = _OPENERS[format]

    def encode(self, columns: Columns) -> bytes:
        """Some rows."""
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        try:
            return msgspec.json.Encoder(enc_hook=str).encode_lines(rows)
        except UnicodeEncodeError:  # Half a surrogate pair stays as its escape.
            return "".join(f"{json.dumps(row, default=str)}\n" for row in rows).encode()

    def write(self, batches: Iterable[bytes], path: Path) -> None:
        """All of them."""
        with self._open(path) as file:
            file.writelines(batches)


class Parquet:
    """As `JsonLines`. All parts have one schema, which `schema_of` made."""

    def __init__(self, schema: bytes) -> None:
        import pyarrow as pa

        self._schema = pa.ipc.read_schema(pa.py_buffer(schema))

    def encode(self, columns: Columns) -> Any:
        """In a column of text, any other value is written as text."""
        import pyarrow as pa

        arrays = []
        for field in self._schema:
            values = columns[field.name]
            if field.type == pa.string():
                values = [None if value is None else field_value(value) for value in values]
            try:
                arrays.append(array := pa.array(values, field.type))
                # pyarrow would cut a fraction off, and make a list of a text's letters.
                is_same = not field.metadata or all(map(_is_same, array.to_pylist(), values))
            except (pa.ArrowException, OverflowError, UnicodeError):
                is_same = False
            if not is_same:
                raise UsageError(
                    f"{field.name!r} is no {field.type}, as it is in the first records; "
                    "--format jsonl takes any mix"
                )
        return pa.record_batch(arrays, schema=self._schema)

    def write(self, batches: Iterable[Any], path: Path) -> None:
        """In row groups of a bounded size."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        with pq.ParquetWriter(path, self._schema) as writer:
            held, size = [], 0
            for batch in batches:
                held.append(batch)
                if (size := size + batch.nbytes) > _GROUP_BYTES:
                    writer.write_table(pa.Table.from_batches(held))
                    held, size = [], 0
            if held:
                writer.write_table(pa.Table.from_batches(held))


def _is_same(written: object, given: object) -> bool:
    return written == given or given != given


def schema_of(sample: Columns, known: Mapping[str, Any]) -> bytes:
    """With the `known` Arrow types, or else those of the values. Objects and mixes are text."""
    import pyarrow as pa

    def inferred(values: Sequence[Any]) -> Any:
        try:
            kind = pa.array(values).type
        except (pa.ArrowException, OverflowError, UnicodeError):
            return pa.string()
        item = kind.value_type if pa.types.is_list(kind) else kind
        return pa.string() if pa.types.is_nested(item) or pa.types.is_null(item) else kind

    fields = [
        pa.field(name, known[name])
        if name in known
        else pa.field(name, inferred(values), metadata={"type": "inferred"})
        for name, values in sample.items()
    ]
    return bytes(pa.schema(fields).serialize())
