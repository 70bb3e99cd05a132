"""Suggest concepts and words to add to a query.

example:
  ssa expand "electric car" --model models/en
"""

from argparse import ArgumentParser, Namespace

from ssa_core.apps.expansion import expand
from ssa_core.cli import flags
from ssa_core.cli.output import print_json, print_ranked, records


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("query", metavar="QUERY", help="a word, or a text in quotes")
    flags.add_top(parser, "of each kind")
    flags.add_json(parser)
    flags.add_languages(parser)


def run(options: Namespace) -> None:
    """Prints the concepts, and then the words."""
    kinds = expand(flags.model_of(options), options.query, options.top)._asdict()
    if options.json:
        print_json({kind: records(terms, "term", "weight") for kind, terms in kinds.items()})
        return
    for kind, terms in kinds.items():
        print(f"{kind}:")
        print_ranked(terms)
