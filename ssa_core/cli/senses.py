"""List the meanings of a word or name, with their shares.

Each title names its concept exactly in any text, if you write it as [[Title]].

example:
  ssa senses mercury --model models/en
"""

import warnings
from argparse import ArgumentParser, Namespace

from ssa_core.apps.views.facts import concept_facts
from ssa_core.cli import flags
from ssa_core.cli.output import print_json, print_ranked


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("name", metavar="NAME", help="a word, or a name in quotes")
    flags.add_top(parser, "senses")
    flags.add_json(parser)
    flags.add_languages(parser)


def run(options: Namespace) -> None:
    """Prints the senses, commonest first."""
    model = flags.model_of(options)
    senses = model.senses(options.name)[: options.top]
    if not senses:
        warnings.warn(f"no link or title of the model is {options.name!r}", stacklevel=1)
    if options.json:
        print_json(concept_facts(model, senses, "share"))
    else:
        print_ranked(senses)
