"""Give each document a dense vector, for a vector store.

Give texts in quotes, or collections as `ssa search` reads them. Each document becomes a line of
JSON with its id, title, text, vector and other fields, or a row of a .npy file.

examples:
  ssa embed news/ -o news.jsonl --model models/en
  ssa embed news/ -o news.npy --ids news.ids.jsonl --model models/en
"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from ssa_core.apps.annotation import Annotator, Wanted, record_batches
from ssa_core.cli import flags
from ssa_core.cli.inputs import given_records
from ssa_core.cli.record_table import json_line
from ssa_core.cli.written import add_written
from ssa_core.errors import UsageError
from ssa_core.io.contents import Content
from ssa_core.io.documents import Record
from ssa_core.io.replacing import replaced, text_output
from ssa_core.measures.reading import checked_text
from ssa_core.measures.ssa.embedding import DIMENSIONS
from ssa_core.model import Model


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("inputs", nargs="+", metavar="TEXT|COLLECTION")
    help = "write here; a .npy gets a matrix of float32 (default: standard output)"
    add_written(parser, "-o", "--output", content=_content, help=help)
    help = "with a .npy, write each row's id here, as JSON lines"
    add_written(parser, "--ids", content=Content.JSON_LINES, help=help)
    flags.add_languages(parser)
    flags.add_layout(parser, "TEXT,TITLE")


def run(options: Namespace) -> None:
    """Writes each batch as soon as it is read."""
    model, runs = flags.model_of(options), record_batches(_checked(given_records(options)))
    if _content(options) is Content.NPY:
        _write_matrix(model, runs, options.output, options.ids)
        return
    if options.ids:
        raise UsageError("--ids goes with -o FILE.npy: JSON lines have their ids")
    annotator = Annotator(model, Wanted(vector=True))
    with text_output(options.output, Content.JSON_LINES) as lines:
        for records in runs:
            for record, vector in zip(records, annotator.columns(records)["vector"], strict=True):
                print(json.dumps(json_line(record, vector=vector), default=str), file=lines)


def _content(options: Namespace) -> Content:
    is_matrix = options.output and options.output.suffix.lower() == ".npy"
    return Content.NPY if is_matrix else Content.JSON_LINES


def _checked(records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        try:
            checked_text(record.whole_text)
        except UsageError as error:
            raise UsageError(f"{record.id}: {error}") from None
        yield record


def _write_matrix(model: Model, runs: Iterable[list[Record]], path: Path, ids: Path | None) -> None:
    """numpy pads its header, so that the number of rows can be filled in at the end."""
    header, rows = {"descr": "<f4", "fortran_order": False}, 0
    with ExitStack() as stack:
        lines = stack.enter_context(text_output(ids, Content.JSON_LINES)) if ids else None
        file = stack.enter_context(stack.enter_context(replaced(path, Content.NPY)).open("wb"))
        np.lib.format.write_array_header_1_0(file, header | {"shape": (0, DIMENSIONS)})
        for records in runs:
            file.write(model.embed(own.whole_text for own in records).astype("<f4").tobytes())
            rows += len(records)
            for record in records if lines else ():
                print(json.dumps({"id": json_line(record)["id"]}, default=str), file=lines)
        file.seek(0)
        np.lib.format.write_array_header_1_0(file, header | {"shape": (rows, DIMENSIONS)})
