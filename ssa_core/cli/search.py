"""Rank a collection for a query.

A collection is a file in Markdown, HTML, PDF, Word or JSON; a folder of those and of text files;
a table with a column of texts; or any other file with a document on each line. --index keeps it
for later queries.

examples:
  ssa search "space travel" headlines.txt --model models/en
  ssa search "space travel" notes/ --index notes.index --model models/en
  ssa search "bank loans" --index notes.index --model models/en
"""

import warnings
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ssa_core.apps.search import Index
from ssa_core.cli import flags
from ssa_core.cli.output import print_json, print_ranked, progress
from ssa_core.errors import FileError, UsageError
from ssa_core.io.collection import read_collection


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("query", metavar="QUERY", help="a word, or a text in quotes")
    parser.add_argument("files", nargs="*", type=Path, metavar="COLLECTION")
    parser.add_argument(
        "--index", type=Path, metavar="FILE", help="written if a collection is named, or else read"
    )
    flags.add_top(parser, "documents")
    flags.add_json(parser)
    flags.add_measure(parser)
    flags.add_languages(parser)
    flags.add_layout(parser, "TEXT,TITLE")


def run(options: Namespace) -> None:
    """Makes or opens the index, and prints the hits."""
    if not (options.files or options.index):
        raise UsageError("name a collection, or an --index FILE that was made of one")
    model, layout = flags.model_of(options), flags.layout_of(options)
    model.measure(options.measure)
    if options.files:
        documents = (found for path in options.files for found in read_collection(path, layout))
        index = Index.of(model, progress(documents, "documents"))
        if not index.documents:
            raise FileError(f"there is no document in {', '.join(map(str, options.files))}")
        if options.index:
            replacing = options.index.exists()
            index.save(options.index)
            if replacing:
                warnings.warn(
                    f"{options.index} is replaced by an index of just this collection", stacklevel=1
                )
    else:
        index = Index.load(model, options.index)
    hits = index.search(options.query, options.top, options.measure)
    if options.json:
        print_json([hit._asdict() for hit in hits])
    else:
        print_ranked((f"{hit.title}  {_start(hit.text)}", hit.score) for hit in hits)


def _start(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= 120 else f"{line[:117]}..."
