"""Make a search index, or change one.

A document with the id of one in the index replaces it. Its id is its column or field named id, or
else its file's path and line. The index changes as a whole or not at all.

examples:
  ssa index notes.index notes/ --model models/en
  ssa index notes.index new.jsonl --remove 17 --remove notes/old.md --model models/en
"""

import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from ssa_core.apps.search import Index
from ssa_core.cli import flags
from ssa_core.cli.inputs import records_in
from ssa_core.errors import UsageError
from ssa_core.io.documents import Record


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("index", type=Path, metavar="INDEX")
    parser.add_argument("files", nargs="*", type=Path, metavar="COLLECTION", help="to add")
    parser.add_argument("--remove", action="append", default=[], metavar="ID")
    flags.add_languages(parser)
    flags.add_layout(parser, "TEXT,TITLE")


def run(options: Namespace) -> None:
    """Removes first, and then adds."""
    if not (options.files or options.remove):
        raise UsageError("name an index, and then a collection to add or an id to --remove")
    model = flags.model_of(options)
    is_new = not (options.index.exists() or options.remove)
    index = Index(model) if is_new else Index.load(model, options.index)
    if options.remove:
        index.remove(options.remove)
    if options.files:
        index.add(documents(options.files, options))
    index.save(options.index)
    print(f"{options.index} has {len(index.documents):,} documents", file=sys.stderr)


def documents(paths: Sequence[Path], options: Namespace) -> Iterator[Record]:
    """With a warning if an id comes twice."""
    seen, repeated = set[int](), []
    for record in records_in(paths, options):
        if (key := hash(record.id)) in seen:
            repeated.append(record.id)
        seen.add(key)
        yield record
    if repeated:
        message = f"{len(repeated):,} of the ids came again, such as {repeated[0]!r}"
        warnings.warn(f"{message}: only the last document of each is kept", stacklevel=1)
