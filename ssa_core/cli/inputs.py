"""The texts and collections that commands are given."""

import os
import re
from argparse import Namespace
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path

from ssa_core.cli import flags
from ssa_core.cli.output import progress
from ssa_core.errors import FileError, UsageError
from ssa_core.io.collection import read_collection
from ssa_core.io.documents import Record, field_value

_ENDINGS = (
    "te?xt|md|markdown|rst|(nd)?jsonl?|[ct]sv|gz|bz2|xz|zip|x?html?|xml|pdf|docx?|rtf|xls[xm]?|od[st]"
    "|parquet|log"
)
_NOT_ENDINGS = ("com", "org", "net", "gov", "edu", "info")  # Amazon.com is a name.
_FILE_NAME = re.compile(
    rf"(\S+ ){{0,3}}\S*\w\.({_ENDINGS})\w?|\S*[/\\]|([.~]*|[a-z]:)[/\\]\w.*", re.IGNORECASE
)


def is_file(argument: str) -> bool:
    """Whether it names a file, or looks like a slip for one. That is reported, and not read."""
    if argument == "-" or os.path.exists(argument) or _FILE_NAME.fullmatch(argument):
        return True
    folder, name = os.path.split(argument)
    if folder and os.path.isdir(folder):
        return True
    if any(map(str.isspace, argument)) or "://" in argument:
        return False
    ending = os.path.splitext(name)[1][1:]
    has_ending = re.fullmatch("[a-z][a-z0-9]{2,4}", ending) and ending not in _NOT_ENDINGS
    is_path = folder and (ending or (len(folder) > 3 and argument.islower()))  # not km/h
    return bool(has_ending or is_path or get_close_matches(argument, os.listdir(), cutoff=0.8))


def are_texts(arguments: Sequence[str]) -> bool:
    """Whether they are texts in quotes, and not collections. A mix is refused."""
    if not any(map(is_file, arguments)) and all(" " in a for a in arguments[1:] and arguments):
        return True
    for name in filter(is_file, arguments):
        if name != "-" and not os.path.exists(name):
            raise FileError(
                f"{name}: No such file or directory. If it is a text, pipe it in and name -"
            )
    if texts := [name for name in arguments if not is_file(name)]:
        name = next((own for own in texts if " " not in own), texts[0])
        raise UsageError(
            f"there is no file {name!r}: put a text of several words in quotes, "
            "and give a single word alone"
        )
    return False


def records_in(paths: Sequence[str | Path], options: Namespace) -> Iterator[Record]:
    """The documents of some collections, with a bar. There must be one at least."""
    layout, record = flags.layout_of(options), None
    records = (found for path in paths for found in read_collection(Path(path), layout))
    for record in progress(records, "documents"):
        yield record
    if record is None:
        raise FileError(f"there is no document in {', '.join(map(str, paths))}")


def given_records(options: Namespace) -> Iterator[Record]:
    """The texts in quotes, or else the documents of the collections."""
    if are_texts(options.inputs):
        yield from (Record.of("", text, str(n), {}) for n, text in enumerate(options.inputs, 1))
    else:
        yield from records_in(options.inputs, options)


def field_of(record: Record, name: str, is_first: bool) -> str:
    """By its name or its column's number. The first document must have it, in case of a slip."""
    fields = {key.lower(): "" if v is None else field_value(v) for key, v in record.given.items()}
    found = fields.get(name.lower(), fields.get(f"column {name}"))
    if found is None and is_first:
        has = ", ".join(fields) or "none"
        raise UsageError(f"{record.id} has no column or field {name!r}: it has {has}")
    return (found or "").strip()
