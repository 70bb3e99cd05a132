"""Score each of several words or texts against each.

examples:
  ssa matrix car bus tiger lion --model models/en
  ssa matrix car tiger --against road jungle --model models/en
"""

import sys
from argparse import ArgumentParser, Namespace

from ssa_core.cli import flags
from ssa_core.cli.output import print_json
from ssa_core.io.output import SheetWriter


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("rows", nargs="+", metavar="TEXT", help="a word, or a text in quotes")
    parser.add_argument(
        "--against", action="extend", nargs="+", metavar="TEXT", help="columns (default: the rows)"
    )
    flags.add_json(parser)
    flags.add_measure(parser)
    flags.add_languages(parser)
    flags.add_unknown(parser)


def run(options: Namespace) -> None:
    """Prints the scores, with tabs between them."""
    model, rows, columns = flags.model_of(options), options.rows, options.against or options.rows
    scores = model.matrix(rows, options.against, options.measure, unknown=options.unknown).tolist()
    if options.json:
        print_json({"rows": rows, "columns": columns, "scores": scores})
        return
    writer = SheetWriter(sys.stdout)
    writer.write(["", *columns])
    for name, row in zip(rows, scores, strict=True):
        writer.write([name, *row])
