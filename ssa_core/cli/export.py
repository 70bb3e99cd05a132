"""Write the model in a format that other programs read.

  flat      the whole model as text, which `ssa import` reads; may end in .gz, .bz2 or .xz
  gdbm      each word's profile, as lines of a title, a tab and a weight
  npz       scipy's sparse matrix of words by concepts, and two lists that name them
  word2vec  the vectors of lsa, or the topic and usage axes of ssa; binary if it ends in .bin

A word's inflections share a row, under the commonest of their spellings.

examples:
  ssa export en.flat.gz --format flat --model models/en
  ssa export lsa.bin --format word2vec --measure lsa --model models/en
"""

from argparse import ArgumentParser, Namespace
from functools import partial

from ssa_core.catalog import DEFAULT_MEASURE
from ssa_core.cli.output import progress
from ssa_core.cli.written import add_written
from ssa_core.export.flat import write_flat
from ssa_core.export.vectors import WRITERS
from ssa_core.io.contents import Content
from ssa_core.model import load


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    add_written(parser, "file", content=_content, help="the file to write")
    parser.add_argument("--format", required=True, choices=["flat", *WRITERS])
    parser.add_argument(
        "--measure", default=DEFAULT_MEASURE, metavar="NAME", help="(default: %(default)s)"
    )
    parser.add_argument("--stems", action="store_true", help="name the rows by their keys")


def run(options: Namespace) -> None:
    """Hands the model to the format's writer."""
    model = load(options.model)
    store = model.store
    if options.format == "flat":
        write_flat(store, options.file, partial(progress, unit="records"))
        return
    rows = (
        (w.stem if options.stems else store.prefix(store.language_of(w)) + w.spelling, w)
        for w in progress(store.vocabulary(), "words")
    )
    WRITERS[options.format](model.measure(options.measure), rows, options.file)


def _content(options: Namespace) -> Content:
    return Content[options.format.upper()]
