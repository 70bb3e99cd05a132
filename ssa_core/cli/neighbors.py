"""List the words that are most related to a word or text.

In a bridge they are words of the other language, and so suggest translations.

example:
  ssa neighbors tiger --top 5 --model models/en
"""

from argparse import ArgumentParser, Namespace

from ssa_core.cli import flags
from ssa_core.cli.output import print_json, print_ranked, records


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("word", metavar="WORD", help="a word, or a text in quotes")
    flags.add_top(parser, "words")
    parser.add_argument(
        "--min-articles",
        type=int,
        metavar="N",
        help="leave out rarer words (default: a thousandth of the articles, up to 200)",
    )
    flags.add_json(parser)
    flags.add_measure(parser)
    flags.add_languages(parser)


def run(options: Namespace) -> None:
    """Prints the words, best first."""
    found = flags.model_of(options).neighbors(
        options.word, options.top, options.measure, min_articles=options.min_articles
    )
    if options.json:
        print_json(records(found, "word", "score"))
    else:
        print_ranked(found)
