"""Score a pair in several languages, and print the mean.

The pair is in the language of --model. A language that lacks a word is left out, and named.

examples:
  ssa combine costa orilla --model models/es --with models/en apertium
  ssa combine --pairs pairs.csv --model models/es --with models/en lexicon:es-en.tsv
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict

from ssa_core.cli import flags
from ssa_core.cli.output import counted, print_json
from ssa_core.cli.score import add_pair, check_pair
from ssa_core.cli.with_flags import add_with, together_of
from ssa_core.errors import UsageError
from ssa_core.io.columns import PAIR
from ssa_core.io.output import Extended, write_extended
from ssa_core.io.sheets import Sheet
from ssa_core.io.terminal import harmless


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    add_pair(parser)
    add_with(parser)
    flags.add_output(parser, extends="pairs")
    flags.add_json(parser)
    flags.add_measure(parser)
    flags.add_unknown(parser)
    flags.add_layout(parser, "A,B")


def run(options: Namespace) -> None:
    """Prints one pair's scores by language, or a file's rows with their means."""
    check_pair(options, "combine")
    if options.pairs and options.json:
        raise UsageError("--json is for one pair: with --pairs, the rows come out as a table")
    together = together_of(options)
    if not options.pairs:
        result = together.score(options.a, options.b, options.measure, unknown=options.unknown)
        print_json(asdict(result)) if options.json else print(harmless(str(result)))
        return

    def batches(sheet: Sheet) -> Iterator[Extended]:
        for rows in counted(sheet.batches(), "pairs"):
            found = together.score_many(
                map(sheet.pair, rows), options.measure, unknown=options.unknown
            )
            yield zip(rows, ([" ".join(r.left_out), r.score] for r in found), strict=True)

    sheets = [Sheet(path, PAIR, flags.layout_of(options)) for path in options.pairs]
    write_extended(sheets, ["left out", "score"], options.output, batches)
