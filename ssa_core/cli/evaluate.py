"""Compare scores, tags or a search's hits with people's judgements.

A file has two words or texts and a rating in each row. Every pair counts: one with an unknown word
scores 0, and lowers the coverage. Intervals hold 95% of 1,000 bootstrap samples.
With --tags, the files are collections whose documents have their right tags. With --qrels, the
file is a search index.

examples:
  ssa evaluate ws353.csv men.txt --measure ssa,ssa-n --model models/en
  ssa evaluate msrp-test.tsv --train msrp-train.tsv --model models/en
  ssa evaluate tickets.csv --tags terms --vocabulary glossary.csv --model models/en
  ssa evaluate papers.index --queries queries.jsonl --qrels qrels.tsv --model models/en
"""

import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ssa_core.catalog import DEFAULT_MEASURE
from ssa_core.cli import flags
from ssa_core.cli.output import aligned, print_json, progress
from ssa_core.errors import FileError, UsageError
from ssa_core.evaluation.evaluation import Evaluation, evaluate, fit_threshold
from ssa_core.evaluation.plot import check_target, scatter
from ssa_core.evaluation.ratings import read_ratings


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="rated pairs")
    flags.add_measures(parser)
    parser.add_argument(
        "--train", type=Path, metavar="FILE", help="yes/no ratings on which to fit the threshold"
    )
    help = "the column or field with each document's right tags"
    parser.add_argument("--tags", metavar="COLUMN", help=help)
    flags.add_tag_choice(parser)
    parser.add_argument("--index", type=Path, metavar="INDEX", help="to search, in place of FILE")
    parser.add_argument("--queries", type=Path, metavar="FILE", help="with their ids")
    help = "a query's id, a document's id and its relevance on each line"
    parser.add_argument("--qrels", type=Path, metavar="FILE", help=help)
    flags.add_json(parser)
    flags.add_languages(parser)
    flags.add_plot(parser)
    flags.add_layout(parser)


def run(options: Namespace) -> None:
    """Prints a row for each file and measure."""
    if options.index or options.queries or options.qrels:
        from ssa_core.cli import evaluate_search  # Slow to import.

        return evaluate_search.run(options)
    if not options.files:
        raise UsageError("name a FILE of rated pairs")
    if options.tags:
        if options.measure or options.train or options.plot:
            raise UsageError("--measure, --train and --plot are for rated pairs, not for --tags")
        from ssa_core.cli import evaluate_tags  # Slow to import.

        return evaluate_tags.run(options)
    if options.vocabulary or options.exclude or options.threshold is not None:
        raise UsageError("name the column with the right tags: --tags COLUMN")
    if options.plot:
        check_target(options.plot)
    model, layout = flags.model_of(options), flags.layout_of(options)
    scorers = {
        name: partial(model.score_many, measure=model.measure(name), unknown="nan")
        for name in options.measure or [DEFAULT_MEASURE]
    }
    sets = [read_ratings(path, layout) for path in options.files]
    thresholds = {}
    if options.train:
        training = read_ratings(options.train, layout)
        thresholds = {name: fit_threshold(scorer, training) for name, scorer in scorers.items()}
    elif any(rated.yes_or_no for rated in sets):
        warnings.warn("for accuracy on yes/no ratings, pass --train FILE", stacklevel=1)
    rows = [
        [evaluate(name, scorer, rated, thresholds.get(name)) for name, scorer in scorers.items()]
        for rated in progress(sets, "files")
    ]
    results = [result for row in rows for result in row]
    if unscored := [result for result in results if not result.coverage]:
        raise FileError(
            f"{unscored[0].measure} can score no pair of {unscored[0].file}: "
            "the model knows none. Are the language and the columns right?"
        )
    if options.json:
        print_json([*map(_facts, results)])
    else:
        print(_tables(results))
    if options.plot:
        scatter(rows, options.plot)


def _facts(result: Evaluation) -> dict[str, object]:
    facts = {**vars(result), "unknown_pairs": _unknown(result), "unknown_score": 0}
    facts |= result.classification._asdict() if result.classification else {}
    left_out = ("classification", "scores", "ratings")
    return {name: value for name, value in facts.items() if name not in left_out}


def _tables(results: Sequence[Evaluation]) -> str:
    def ranged(value: float, interval: tuple[float, float]) -> str:
        return f"{value:.3f} ({interval[0]:.2f} to {interval[1]:.2f})"

    names = ["file", "measure"]
    correlations = [[*names, "pairs", "coverage", "Pearson", "Spearman", "Kendall", "harmonic"]]
    classes = [[*names, "threshold", "accuracy", "precision", "recall", "F"]]
    for r in results:
        size = [f"{r.pairs:,}", f"{r.coverage:.1%}"]
        main = [ranged(r.pearson, r.pearson_interval), ranged(r.spearman, r.spearman_interval)]
        others = [f"{r.kendall:.3f}", f"{r.harmonic_mean:.3f}"]
        correlations.append([r.file, r.measure, *size, *main, *others])
        if c := r.classification:
            main = [f"{c.threshold:.3f}", ranged(c.accuracy, c.accuracy_interval)]
            classes.append([r.file, r.measure, *main, *(f"{v:.3f}" for v in c[-3:])])
    tables = [aligned(rows) for rows in (correlations, classes) if rows[1:]]
    note = (
        "A pair with an unknown word counts with the score 0. Coverage is the share of the others."
    )
    return "\n\n".join([*tables, *[note] * any(map(_unknown, results))])


def _unknown(result: Evaluation) -> int:
    return round(result.pairs * (1 - result.coverage))
