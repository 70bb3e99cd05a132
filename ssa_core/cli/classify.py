"""Sort texts under labels, by their names or by examples.

Give texts in quotes, or collections as `ssa search` reads them. A row has the label, how sure it is
among the labels, the text's fit to it, and the text's concepts and words that spoke for it.

examples:
  ssa classify "The striker scored twice." --labels sport,politics,science --model models/en
  ssa classify tickets.csv --examples teams.csv --multi -o sorted.xlsx --model models/en
  ssa classify --examples teams.csv --save teams.json --model models/en
  ssa classify "I am locked out." --classifier teams.json --model models/en
"""

import sys
import warnings
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from pathlib import Path

from ssa_core.apps.classification import Choice, Classifier
from ssa_core.apps.classification.examples import HeldOut
from ssa_core.cli import flags
from ssa_core.cli.inputs import given_records
from ssa_core.cli.output import progress
from ssa_core.cli.record_table import Value, write_records
from ssa_core.cli.written import add_written
from ssa_core.errors import UsageError
from ssa_core.io.collection import read_labels
from ssa_core.io.contents import Content
from ssa_core.io.terminal import one_line
from ssa_core.model import Model

MOST_CONFUSIONS = 5


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("inputs", nargs="*", metavar="TEXT|COLLECTION")
    parser.add_argument(
        "--labels",
        type=lambda text: flags.names(text.replace(";", ",")),
        action="extend",
        default=[],
        metavar="NAME,...",
    )
    help = "a table with a label in each row, and an example or a description of it"
    parser.add_argument("--examples", type=Path, metavar="FILE", help=help)
    help = "with no examples, learn from the texts themselves (default: yes)"
    parser.add_argument("--learn", action=BooleanOptionalAction, default=True, help=help)
    add_written(parser, "--save", content=Content.CLASSIFIER, help="keep what was learnt, as JSON")
    parser.add_argument("--classifier", type=Path, metavar="FILE", help="use what --save kept")
    parser.add_argument("--multi", action="store_true", help="give none, one or several labels")
    help = "the least fit, from 0 to 1: a text under it gets no label; try 0.5 (default: 0)"
    parser.add_argument("--threshold", type=float, default=0, metavar="P", help=help)
    parser.add_argument("--scores", action="store_true", help="add a column for each label")
    flags.add_output(parser)
    flags.add_json(parser)
    flags.add_languages(parser)
    flags.add_layout(parser, "TEXT,TITLE")


def run(options: Namespace) -> None:
    """Writes a row for each text."""
    if bool(options.classifier) == any([*options.labels, options.examples]):
        raise UsageError("give --labels NAME,... or --examples FILE, or else --classifier FILE")
    if not (options.inputs or options.examples or options.save):
        raise UsageError("give texts or collections to label")
    model, records = flags.model_of(options), [*given_records(options)]
    texts = [record.whole_text for record in records]
    classifier = _classifier(model, texts, options)
    choices = classifier.classify(texts, threshold=options.threshold, multi=options.multi)
    if options.save:
        classifier.save(options.save)
    if choices:
        rows = (_cells(choice, options).values() for choice in progress(choices, "rows"))
        write_records(records, [*_cells(choices[0], options)], map(list, rows), options, first=4)


def _classifier(model: Model, texts: Sequence[str], options: Namespace) -> Classifier:
    if options.classifier:
        return Classifier.load(model, options.classifier)
    labels: dict[str | None, str | list[str]] = dict.fromkeys(filter(None, options.labels), "")
    if options.examples:
        labels |= read_labels(options.examples, options.encoding, options.multi)
    classifier = Classifier.fit(model, labels, texts if options.learn else ())
    if any(isinstance(own, list) and own for own in labels.values()) and not classifier.held_out:
        lacking = next(label for label, own in labels.items() if not own)
        warnings.warn(
            f"{lacking!r} has no example, so all examples count only as descriptions", stacklevel=1
        )
    if classifier.held_out:
        print(_report(classifier.held_out), file=sys.stderr)
    return classifier


def _report(held_out: HeldOut) -> str:
    lines = [
        f"Each of {held_out.examples:,} examples was left out in turn, "
        f"and {held_out.accuracy:.0%} got their own label."
    ]
    for right, chosen, count in held_out.confusions[:MOST_CONFUSIONS]:
        lines.append(f"  {count:,} of {one_line(str(right))} went to {one_line(str(chosen))}")
    return "\n".join(lines)


def _cells(choice: Choice, options: Namespace) -> dict[str, Value]:
    cells: dict[str, Value] = {"label": choice.label, "score": choice.score, "fit": choice.fit}
    cells |= {"concepts": choice.concepts, "words": choice.words}
    if options.multi:
        cells["labels"] = choice.labels
    if options.json:
        cells["scores"] = choice.scores
    elif options.scores:
        cells |= {f"score of {label}": score for label, score in choice.scores.items()}
    return cells
