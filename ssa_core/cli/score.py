"""Print the relatedness of two words or texts, from 0 to 1.

With --pairs, each row of a file comes out with its score last, as soon as it has arrived.

examples:
  ssa score car automobile --model models/en
  ssa score --pairs pairs.csv -o scored.csv --model models/en
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from ssa_core.cli import flags
from ssa_core.cli.output import counted
from ssa_core.cli.scored_rows import scored_batches
from ssa_core.errors import UsageError
from ssa_core.io.columns import PAIR
from ssa_core.io.output import Extended, write_extended
from ssa_core.io.sheets import Sheet


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    add_pair(parser)
    flags.add_output(parser, extends="pairs")
    flags.add_measure(parser)
    flags.add_languages(parser)
    flags.add_unknown(parser)
    flags.add_layout(parser, "A,B")


def add_pair(parser: ArgumentParser) -> None:
    """Adds two texts, or else --pairs."""
    parser.add_argument("a", nargs="?", metavar="A", help="a word, or a text in quotes")
    parser.add_argument("b", nargs="?", metavar="B", help="another")
    flags.add_pairs(parser)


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

    def batches(sheet: Sheet) -> Iterator[Extended]:
        scored = scored_batches(model, sheet, options.measure, options.unknown)
        return ([(row, [score]) for row, score in some] for some in counted(scored, "pairs"))

    sheets = [Sheet(path, PAIR, flags.layout_of(options)) for path in options.pairs]
    write_extended(sheets, ["score"], options.output, batches)
