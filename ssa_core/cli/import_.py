"""Make a model's folder out of a pack, a flat file from `ssa export`, or an older model.

--model names the folder to write. A model that is there is replaced.

example:
  ssa import en.flat.gz --model models/en
"""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from ssa_core.cli.output import progress
from ssa_core.errors import UsageError
from ssa_core.export.flat import import_flat
from ssa_core.export.packing import import_folder, import_pack
from ssa_core.store.folder import model_folder
from ssa_core.store.packs import is_pack


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("file", type=Path, metavar="FILE", help="- is standard input")


def run(options: Namespace) -> None:
    """Only --model can name a model to replace."""
    if str(options.file).startswith(("http:/", "https:/")):
        raise UsageError("ssa import reads a file: download it, or use its URL as --model")
    folder = model_folder(options.model)
    if not options.model and folder.exists():
        raise UsageError(f"$SSA_MODEL names {folder}, which exists: pass --model DIR")
    if options.file.is_dir():
        import_folder(options.file, folder)
    elif is_pack(options.file):
        import_pack(options.file, folder)
    else:
        import_flat(options.file, folder, partial(progress, unit="records"))
