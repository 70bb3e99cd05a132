"""Write the model as one file, which --model takes, also by its URL.

It prints the file's SHA-256 hash. Others can have that checked: --model URL#sha256=HASH.

examples:
  ssa pack en.ssa --model models/en
  ssa pack en-small.ssa --max-mb 50 --model models/en
"""

import logging
import sys
from argparse import ArgumentParser, Namespace

from ssa_core.cli.written import add_written
from ssa_core.export.packing import log, write_pack
from ssa_core.io.contents import Content
from ssa_core.io.terminal import one_line
from ssa_core.model import load
from ssa_core.store.packs import known_sha256


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    add_written(parser, "file", content=Content.PACK, help="the file to write")
    help = "keep the words, names and detail that matter most, for the default measure alone"
    parser.add_argument("--max-mb", type=float, metavar="N", help=help)
    help = "(default: Wikimedia's, for a model of its wikis)"
    parser.add_argument("--credit", metavar="TEXT", help=f"who wrote the dump {help}")
    parser.add_argument("--licence", "--license", metavar="TEXT", help=f"its licence {help}")
    help = "pack a model of other text than Wikimedia's public wikis, though that gives it away"
    parser.add_argument("--allow-private", action="store_true", help=help)


def run(options: Namespace) -> None:
    """Says what was kept, and prints a line for `sha256sum --check`."""
    if sys.stderr.isatty():
        log.addHandler(logging.StreamHandler())
        log.setLevel(logging.INFO)
    path, model = options.file, load(options.model)
    terms = {name: getattr(options, name) for name in ("credit", "licence", "allow_private")}
    kept = write_pack(model, path, max_mb=options.max_mb, **terms).counts
    had = model.manifest.counts
    print(
        f"{path.stat().st_size / 1e6:,.1f} MB, with {kept.words:,} of {had.words:,} words and "
        f"{kept.concepts:,} of {had.concepts:,} concepts",
        file=sys.stderr,
    )
    print(one_line(f"{known_sha256(path)}  {path}"))
