"""Make a model out of a flat file from `ssa export`.

example:
  ssa import en.flat.gz --model models/en
"""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from ssa_core.cli.output import progress
from ssa_core.errors import UsageError
from ssa_core.export.flat import import_flat
from ssa_core.store.folder import model_folder


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("file", type=Path, metavar="FILE", help="- is standard input")


def run(options: Namespace) -> None:
    """Only --model can name a model to replace."""
    folder = model_folder(options.model)
    if not options.model and folder.exists():
        raise UsageError(f"$SSA_MODEL names {folder}, which exists: pass --model DIR")
    import_flat(options.file, folder, partial(progress, unit="records"))
