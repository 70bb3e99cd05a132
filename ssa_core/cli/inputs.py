"""The texts and collections that commands are given."""

import os
import re
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ssa_core.cli import flags
from ssa_core.cli.output import progress
from ssa_core.errors import FileError, UsageError
from ssa_core.io.collection import read_collection
from ssa_core.io.documents import Record

_FILE_NAME = re.compile(
    r"\S*(/|\.(te?xt|md|markdown|(nd)?jsonl?|[ct]sv|gz|bz2|xz|html?|pdf|docx?|xlsx?|ods))|[./~]\S*/\S*"
)


def is_file(argument: str) -> bool:
    """A mistyped file name is reported, not taken for a text."""
    return argument == "-" or os.path.exists(argument) or bool(_FILE_NAME.fullmatch(argument))


def are_texts(arguments: Sequence[str]) -> bool:
    """Whether they are texts in quotes, and not collections. A mix is refused."""
    if not any(map(is_file, arguments)) and all(" " in a for a in arguments[1:] and arguments):
        return True
    if texts := [name for name in arguments if not is_file(name)]:
        raise UsageError(f"there is no file {texts[0]!r}: put a text of several words in quotes")
    return False


def records_in(paths: Sequence[str | Path], options: Namespace) -> Iterator[Record]:
    """The documents of some collections, with a bar. There must be one at least."""
    layout, record = flags.layout_of(options), None
    records = (found for path in paths for found in read_collection(Path(path), layout))
    for record in progress(records, "documents"):
        yield record
    if record is None:
        raise FileError(f"there is no document in {', '.join(map(str, paths))}")


def whole_text(record: Record) -> str:
    """With its title."""
    return f"{record.heading}\n{record.text}" if record.heading else record.text


def check_outputs(inputs: Iterable[str | Path | None], *outputs: Path | None) -> None:
    """Refuses to write over an input."""
    written = [os.path.realpath(path) for path in outputs if path]
    read = {os.path.realpath(name) for name in inputs if name and is_file(str(name))}
    if len({*written} - read) < len(written):
        raise UsageError("an output would replace an input, or the other output: name a new file")
