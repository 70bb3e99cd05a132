"""Make a search index, or change one.

A document with the id of one in the index replaces it. Its id is its column or field named id, or
else its file's path and line; such documents all go when their file or folder is added again or
removed. The index changes as a whole or not at all.

examples:
  ssa index notes.index notes/ --model models/en
  ssa index notes.index new.jsonl --remove 17 --remove notes/old.md --model models/en
"""

import os
import re
import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from ssa_core.apps.search import Index
from ssa_core.cli import flags
from ssa_core.cli.inputs import records_in
from ssa_core.errors import UsageError
from ssa_core.io.documents import Record

_PLACE = re.compile(r"(:| line | item )\d+$")


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("index", type=Path, metavar="INDEX")
    parser.add_argument("files", nargs="*", type=Path, metavar="COLLECTION", help="to add")
    parser.add_argument("--remove", action="append", default=[], metavar="ID|PATH")
    flags.add_languages(parser)
    flags.add_layout(parser, "TEXT,TITLE")


def run(options: Namespace) -> None:
    """Removes first, and then adds."""
    if not (options.files or options.remove):
        raise UsageError("name an index, and then a collection to add or an id to --remove")
    model = flags.model_of(options)
    is_new = not (options.index.exists() or options.remove)
    index = Index(model) if is_new else Index.load(model, options.index)
    before, sources = len(index.documents), [*options.files, *map(Path, options.remove)]
    ids = [record.id for record in index.documents]
    gone = {source: _from(source, ids) for source in sources}
    index.remove({*chain(*gone.values()), *(id for id in options.remove if not gone[Path(id)])})
    if options.files:
        index.add(documents(options.files, options))
    index.save(options.index)
    counts = f"has {len(index.documents):,} documents, and had {before:,}"
    print(f"{options.index} {counts}", file=sys.stderr)


def _from(source: Path, ids: Sequence[str]) -> list[str]:
    """The ids that are places in a file or folder. Under the working folder, any id could be."""
    if Path.cwd().is_relative_to(path := os.path.abspath(source)):
        return []
    files = ((id, _PLACE.sub("", id)) for id in ids if source.name in id)
    return [id for id, file in files if Path(os.path.abspath(file)).is_relative_to(path)]


def documents(paths: Sequence[Path], options: Namespace) -> Iterator[Record]:
    """An id that comes again gets a count after it, so that no document is lost."""
    seen, repeated = set[int](), Counter[str]()
    for record in records_in(paths, options):
        if (key := hash(record.id)) in seen:
            repeated[record.id] += 1
            record.id += f" ({repeated[record.id] + 1})"
        seen.add(key)
        yield record
    for id in [*repeated][:1]:
        message = f"{len(repeated):,} of the ids came again: the second {id!r} is '{id} (2)'"
        warnings.warn(message, stacklevel=1)
