"""List the words or concepts that are most related to a word or text.

In a bridge they are words of the other language, and so suggest translations.

examples:
  ssa neighbors tiger --top 5 --model models/en
  ssa neighbors "Steve Jobs" --kind concepts --model models/en
"""

from argparse import ArgumentParser, Namespace

from ssa_core.cli import flags
from ssa_core.cli.output import print_json, print_ranked, records
from ssa_core.measures.ssa.neighbors import KINDS


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("word", metavar="WORD", help="a word, or a text in quotes")
    parser.add_argument("--kind", choices=KINDS, default="words", help="(default: %(default)s)")
    flags.add_top(parser, "of them")
    parser.add_argument(
        "--min-articles",
        type=int,
        metavar="N",
        help="leave out rarer ones (default: a thousandth of the articles, up to 200)",
    )
    flags.add_json(parser)
    flags.add_measure(parser)
    flags.add_languages(parser)


def run(options: Namespace) -> None:
    """Prints them, best first."""
    found = flags.model_of(options).neighbors(
        options.word,
        options.top,
        options.measure,
        kind=options.kind,
        min_articles=options.min_articles,
    )
    if options.json:
        print_json(records(found, options.kind.removesuffix("s"), "score"))
    else:
        print_ranked(found)
