"""Reads the rows of a Parquet file, a few at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

from ssa_core.errors import FileError, needs

_ROWS_AT_ONCE = 200


@contextmanager
def opened(file: IO[bytes], name: object) -> Iterator[Any]:
    """As pyarrow's `ParquetFile`, which then holds a page at a time, and not a row group."""
    with needs("parquet", f"reading {name}"):
        import pyarrow as pa
        import pyarrow.parquet as pq
    try:
        yield pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        raise FileError(f"{name} is not Parquet, or is damaged ({error})") from None


def rows_of(
    table: Any, start: int = 0, stop: int | None = None, columns: Sequence[str] | None = None
) -> Iterator[dict[str, Any]]:
    """Some rows of what `opened` gave."""
    stop, first = table.metadata.num_rows if stop is None else stop, 0
    for group in range(table.num_row_groups):
        row, first = first, first + table.metadata.row_group(group).num_rows
        if first <= start:
            continue
        for batch in table.iter_batches(_ROWS_AT_ONCE, [group], columns, use_threads=False):
            if row >= stop:
                return
            yield from batch[max(0, start - row) : stop - row].to_pylist()
            row += len(batch)
