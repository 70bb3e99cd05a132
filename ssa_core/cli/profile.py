"""List the concepts that describe a word or text.

example:
  ssa profile tiger --top 5 --model models/en
"""

from argparse import ArgumentParser, Namespace

from ssa_core.cli import flags
from ssa_core.cli.output import print_json, print_ranked, records


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("word", metavar="WORD", help="a word, or a text in quotes")
    flags.add_top(parser, "concepts")
    flags.add_json(parser)
    flags.add_measure(parser)
    flags.add_languages(parser)


def run(options: Namespace) -> None:
    """Prints the concepts, strongest first."""
    found = flags.model_of(options).profile(options.word, options.top, options.measure)
    if options.json:
        print_json(records(found, "concept", "weight"))
    else:
        print_ranked(found)
