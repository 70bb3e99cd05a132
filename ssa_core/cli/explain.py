"""Say why two words or texts have their score.

The parts add up to the score, and each names the concepts or words that carry it.

examples:
  ssa explain tiger lion --model models/en
  ssa explain "We own a pet." "I love animals." --html why.html --model models/en
"""

from argparse import ArgumentParser, Namespace

from ssa_core.apps.page import explanation_page
from ssa_core.apps.views.facts import explanation_facts
from ssa_core.cli import flags
from ssa_core.cli.output import print_json
from ssa_core.io.contents import Content
from ssa_core.io.replacing import text_output
from ssa_core.io.terminal import harmless


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("a", metavar="A", help="a word, or a text in quotes")
    parser.add_argument("b", metavar="B", help="another")
    flags.add_html(parser, "draw it on a page too")
    flags.add_top(parser, "concepts or words for each part")
    flags.add_json(parser)
    flags.add_languages(parser)


def run(options: Namespace) -> None:
    """Prints the parts, and writes the page if one is asked for."""
    model = flags.model_of(options)
    explanation = model.explain(options.a, options.b, options.top)
    if options.html:
        with text_output(options.html, Content.PAGE) as file:
            file.write(explanation_page(model, options.a, options.b, options.top))
    if options.json:
        print_json(explanation_facts(explanation, options.top))
    else:
        print(harmless(str(explanation)))
