"""Print the relatedness of two words or texts, from 0 to 1.

With --pairs, each row of a file comes out with its score last.

examples:
  ssa score car automobile --model models/en
  ssa score --pairs pairs.csv -o scored.csv --model models/en
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ssa_core.apps.scored_rows import scored_rows
from ssa_core.cli import flags
from ssa_core.cli.output import progress
from ssa_core.errors import UsageError
from ssa_core.io.output import extended
from ssa_core.io.sheets import PAIR, Sheet


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    add_pair(parser)
    flags.add_output(parser)
    flags.add_measure(parser)
    flags.add_languages(parser)
    flags.add_unknown(parser)
    flags.add_layout(parser, "A,B")


def add_pair(parser: ArgumentParser) -> None:
    """Adds two texts, or else --pairs."""
    parser.add_argument("a", nargs="?", metavar="A", help="a word, or a text in quotes")
    parser.add_argument("b", nargs="?", metavar="B", help="another")
    parser.add_argument("--pairs", type=Path, metavar="FILE", help="- is standard input")


def check_pair(options: Namespace, command: str) -> None:
    """Refuses a command line that has both a pair and a file, or neither."""
    if (options.a is not None) if options.pairs else (options.b is None or options.output):
        raise UsageError(
            f"give two words or texts, or else --pairs FILE (see 'ssa {command} --help')"
        )


def run(options: Namespace) -> None:
    """Prints one score, or streams a file's rows with theirs."""
    check_pair(options, "score")
    model = flags.model_of(options)
    if not options.pairs:
        print(f"{model.score(options.a, options.b, options.measure, unknown=options.unknown):.6f}")
        return
    model.measure(options.measure)
    sheet = Sheet(options.pairs, PAIR, flags.layout_of(options))
    rows = scored_rows(model, sheet, options.measure, options.unknown)
    with extended(sheet, ["score"], options.output) as write:
        for row, score in progress(rows, "pairs"):
            write(row, [score])
