"""Sort texts under labels, with no training.

Give texts in quotes, or collections as `ssa search` reads them. From many texts it learns, so give
them together. A row has the label, how sure it is among the labels, the text's fit to that label,
and the concepts that the two share.

examples:
  ssa classify "The striker scored twice." --labels sport,politics,science --model models/en
  ssa classify tickets.csv --examples labels.csv --threshold 0.5 -o sorted.xlsx --model models/en
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ssa_core.apps.classification import classify
from ssa_core.cli import flags
from ssa_core.cli.inputs import given_records
from ssa_core.cli.output import progress
from ssa_core.cli.record_table import write_records
from ssa_core.errors import UsageError
from ssa_core.io.collection import read_labels


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("inputs", nargs="+", metavar="TEXT|COLLECTION")
    parser.add_argument(
        "--labels", type=flags.names, action="extend", default=[], metavar="NAME,..."
    )
    help = "a table with a label in each row, and a description or an example of it"
    parser.add_argument("--examples", type=Path, metavar="FILE", help=help)
    help = "the least fit, from 0 to 1: a text under it gets no label (default: 0)"
    parser.add_argument("--threshold", type=float, default=0, metavar="P", help=help)
    flags.add_output(parser)
    flags.add_json(parser)
    flags.add_languages(parser)
    flags.add_layout(parser, "TEXT,TITLE")


def run(options: Namespace) -> None:
    """Writes a row for each text."""
    labels: dict[str, list[str]] = {name: [] for name in options.labels if name}
    labels |= read_labels(options.examples, options.encoding) if options.examples else {}
    if not labels:
        raise UsageError("give --labels NAME,... or --examples FILE")
    model = flags.model_of(options)
    records = [*given_records(options)]
    texts = progress((record.whole_text for record in records), "texts", len(records))
    choices = progress(classify(model, texts, labels, threshold=options.threshold), "rows")
    rows = ((c.label, c.score, c.fit, c.concepts) for c in choices)
    write_records(records, ("label", "score", "fit", "concepts"), rows, options)
