"""Make a search index, or change one.

A document's id is its column or field named id, or else its file's path and line. A file that is
added again replaces its own documents, and a folder also drops those of files that are gone. An id
that another file has is refused, unless you say which to keep. The index changes as a whole or not
at all. With no collection, an index of an earlier release is converted.

examples:
  ssa index notes.index notes/ --model models/en
  ssa index notes.index edits.jsonl --replace --remove 17 --remove notes/old.md --model models/en
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from ssa_core.apps.search import Index
from ssa_core.apps.search.updating import Update
from ssa_core.cli import flags
from ssa_core.cli.inputs import records_in
from ssa_core.cli.written import add_written
from ssa_core.errors import UsageError
from ssa_core.io.contents import Content
from ssa_core.io.documents import is_empty
from ssa_core.model import Model


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    add_written(parser, "index", content=Content.INDEX, metavar="INDEX")
    parser.add_argument("files", nargs="*", type=Path, metavar="COLLECTION", help="to add")
    help = "the document with this id or, if there is none, all from this file or folder"
    parser.add_argument("--remove", action="append", default=[], metavar="ID|PATH", help=help)
    clash = parser.add_mutually_exclusive_group()
    for flag, choice, help in (
        ("--replace", "replace", "a new document replaces another file's of the same id"),
        (
            "--keep-both",
            "keep both",
            'a new document with the id 17 of another file\'s is "17 (2)"',
        ),
    ):
        clash.add_argument(flag, dest="on_clash", action="store_const", const=choice, help=help)
    flags.add_languages(parser)
    flags.add_layout(parser, "TEXT,TITLE")


def run(options: Namespace) -> None:
    """Removes first, and then adds."""
    if not (options.files or options.remove or options.index.is_file()):
        raise UsageError("name an index, and then a collection to add or an id to --remove")
    if options.remove:
        options.index.stat()  # There must be one to remove from.
    with Index.changing(flags.model_of(options), options.index) as index:
        update = Update(index, options.index)
        for name in dict.fromkeys(options.remove):
            update.remove(name)
        update.drop_gone(options.files)
        # A folder that has lost its last document has nothing to add.
        if files := [path for path in options.files if not (update.removed and is_empty(path))]:
            update.add(records_in(files, options), options.on_clash or "refuse")
            update.drop_gone(files)  # Sources that were only guessed may be sure by now.
    counts = f"{update.added:,} added, {update.replaced:,} replaced, {update.removed:,} removed"
    print(f"{options.index}: {counts}; it has {len(index.documents):,} documents", file=sys.stderr)


def new_index(model: Model, files: Sequence[Path], options: Namespace, path: Path) -> Index:
    """Of some collections, ready to be saved at a path."""
    index = Index(model)
    Update(index, path).add(records_in(files, options), "keep both")
    return index
