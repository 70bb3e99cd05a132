"""Write the model as one file, which --model takes, also by its URL.

It prints the file's SHA-256 hash. Others can have that checked: --model URL#sha256=HASH.

examples:
  ssa pack en.ssa --model models/en
  ssa pack en-small.ssa --max-mb 50 --model models/en
"""

import logging
import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ssa_core.cli.inputs import check_outputs
from ssa_core.errors import UsageError
from ssa_core.export.packing import log, write_pack
from ssa_core.io.terminal import one_line
from ssa_core.model import load
from ssa_core.store.locating import sha256_of


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("file", type=Path, metavar="FILE", help="the file to write")
    help = "keep the words, names and detail that matter most, for the default measure alone"
    parser.add_argument("--max-mb", type=float, metavar="N", help=help)
    help = "(default: Wikipedia's, for a model of it)"
    parser.add_argument("--credit", metavar="TEXT", help=f"who wrote the dump {help}")
    parser.add_argument("--licence", "--license", metavar="TEXT", help=f"its licence {help}")


def run(options: Namespace) -> None:
    """Says what was kept, and prints a line for `sha256sum --check`."""
    if sys.stderr.isatty():
        log.addHandler(logging.StreamHandler())
        log.setLevel(logging.INFO)
    path, source = options.file.expanduser(), options.model or os.environ.get("SSA_MODEL", "")
    if path.is_dir():
        raise UsageError(f"{path} is a folder: name the file to write, and the model by --model")
    check_outputs([os.path.expanduser(source.partition("#sha256=")[0])], path)
    model = load(source)
    terms = {"credit": options.credit, "licence": options.licence}
    kept = write_pack(model, path, max_mb=options.max_mb, **terms).counts
    had = model.manifest.counts
    print(
        f"{path.stat().st_size / 1e6:,.1f} MB, with {kept.words:,} of {had.words:,} words and "
        f"{kept.concepts:,} of {had.concepts:,} concepts",
        file=sys.stderr,
    )
    print(one_line(f"{sha256_of(path)}  {path}"))
