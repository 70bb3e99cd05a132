"""Check every checksum of a model.

example:
  ssa verify --model models/en
"""

from argparse import ArgumentParser, Namespace

from ssa_core.model import load


def configure(parser: ArgumentParser) -> None:
    """The model is all that it takes."""


def run(options: Namespace) -> None:
    """Reads every record, and stops at the first that is damaged."""
    store = load(options.model).store
    store.verify()
    records = sum(map(len, store.tables.values()))
    print(f"{records:,} records in {len(store.tables)} tables are sound")
