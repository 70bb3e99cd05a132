"""Say whether two texts are paraphrases: yes if their score reaches a threshold.

The score is the chance that they say the same, as fitted to English sentences. --train fits the
threshold to your own pairs.

examples:
  ssa paraphrase "The firm was sold in May." "In May they sold the firm." --model models/en
  ssa paraphrase --pairs new.tsv --train labelled.tsv --model models/en
"""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from ssa_core.apps.paraphrases import PLAIN_THRESHOLD, THRESHOLD, Paraphrase
from ssa_core.catalog import DEFAULT_MEASURE
from ssa_core.cli import flags
from ssa_core.cli.output import counted
from ssa_core.cli.scored_rows import scored_batches
from ssa_core.errors import UsageError
from ssa_core.evaluation.ratings import read_ratings
from ssa_core.io.columns import PAIR, as_number
from ssa_core.io.output import Extended, write_extended
from ssa_core.io.sheets import Layout, Sheet
from ssa_core.measures.base import Measure
from ssa_core.model import Model


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("a", nargs="?", metavar="A", help="a text in quotes, or a file of pairs")
    parser.add_argument("b", nargs="?", metavar="B", help="another text")
    flags.add_pairs(parser)
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--threshold", type=_share, metavar="X", help=f"(default: {THRESHOLD})")
    either.add_argument("--train", type=Path, metavar="FILE", help="pairs rated yes/no or 1/0")
    flags.add_output(parser, extends="pairs")
    help = f"go by the plain score of one of {flags.MEASURE_NAMES}"
    parser.add_argument("--measure", metavar="NAME", help=help)
    flags.add_languages(parser)
    flags.add_layout(parser, "A,B[,RATING]")


def run(options: Namespace) -> None:
    """Prints yes or no with the score, for one pair or for a file's."""
    texts = [text for text in (options.a, options.b) if text is not None]
    names_a_file = len(texts) == 1 and (texts[0] == "-" or os.path.exists(texts[0]))
    paths = [Path(texts.pop())] if names_a_file and not options.pairs else options.pairs
    if texts if paths else (len(texts) < 2 or options.output):
        raise UsageError("give two texts, or else --pairs FILE (see 'ssa paraphrase --help')")
    model, layout = flags.model_of(options), flags.layout_of(options)
    measure = model.measure(options.measure or Paraphrase(model.store))
    threshold = _threshold(model, measure, options, layout)
    if not paths:
        score = model.score(options.a, options.b, measure)
        print(f"{'yes' if score >= threshold else 'no'}\t{score:.6f}")
        return

    def batches(sheet: Sheet) -> Iterator[Extended]:
        for some in counted(scored_batches(model, sheet, measure), "pairs"):
            yield [(row, [score, "yes" if score >= threshold else "no"]) for row, score in some]

    sheets = [Sheet(path, PAIR, replace(layout, columns=layout.columns[:2])) for path in paths]
    write_extended(sheets, ["score", "paraphrase"], options.output, batches)


def _threshold(model: Model, measure: Measure, options: Namespace, layout: Layout) -> float:
    scorer = partial(model.score_many, measure=measure, unknown="nan")
    if options.threshold is not None:
        return float(options.threshold)
    if not options.train:
        if options.measure not in (None, DEFAULT_MEASURE):
            raise UsageError(f"{options.measure} has no default: pass --threshold or --train")
        return PLAIN_THRESHOLD if options.measure else THRESHOLD
    from ssa_core.evaluation.evaluation import fit_threshold  # Slow to import.

    columns = layout.columns if len(layout.columns) > 2 else ()
    training = read_ratings(options.train, replace(layout, columns=columns))
    threshold = fit_threshold(scorer, training)
    print(f"Fitted to {len(training.pairs):,} pairs: --threshold {threshold:.6f}", file=sys.stderr)
    return threshold


def _share(text: str) -> float:
    if (number := as_number(text)) is None or not 0 <= number <= 1:
        raise ArgumentTypeError(f"needs a number from 0 to 1, not {text!r}")
    return number
