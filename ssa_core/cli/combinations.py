"""Compare every combination of languages with human ratings.

The rated pairs are in the language of --model. The last rows are means over all files and all
combinations of one size, which --plot draws.

example:
  ssa combinations ws353-es.tsv --model models/es --with models/en apertium --plot gain.png
"""

import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from ssa_core.catalog import DEFAULT_MEASURE
from ssa_core.cli import flags
from ssa_core.cli.output import aligned, print_json, progress
from ssa_core.cli.with_flags import add_with, together_of
from ssa_core.evaluation.combinations import Correlations, Results, by_size, each_combination, plot
from ssa_core.evaluation.plot import check_target
from ssa_core.evaluation.ratings import read_ratings
from ssa_core.languages.together import Scores
from ssa_core.languages.translators import Pair


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="rated pairs")
    add_with(parser)
    flags.add_measures(parser)
    flags.add_json(parser)
    flags.add_plot(parser)
    flags.add_layout(parser)


def run(options: Namespace) -> None:
    """Prints the correlations of each set of languages, and their means."""
    if options.plot:
        check_target(options.plot)
    together, rows = together_of(options), list[tuple[str, str, str, Correlations]]()
    source = next(iter(together.models))
    results: dict[str, list[Results]] = {name: [] for name in options.measure or [DEFAULT_MEASURE]}
    for path in progress(options.files, "files"):
        rated = read_ratings(path, flags.layout_of(options))
        translated = together.translate(rated.pairs)
        for measure, found in results.items():
            scores = together.by_language(translated, measure)
            _point_out_gaps(rated.name, scores, translated)
            found.append(each_combination(scores, rated.values, source, together.weights))
            rows += [(rated.name, measure, "+".join(codes), c) for codes, c in found[-1].items()]
    curves = {measure: by_size(found) for measure, found in results.items()}
    rows += [("mean", m, f"any {n}", c) for m, curve in curves.items() for n, c in curve.items()]
    names = ["file", "measure", "languages"]
    if options.json:
        print_json([dict(zip(names, row[:3], strict=True)) | row[3]._asdict() for row in rows])
    else:
        cells = [[*row[:3], *(f"{value:.3f}" for value in row[3])] for row in rows]
        print(aligned([[*names, "Pearson", "Spearman", "harmonic"], *cells]))
    if options.plot:
        plot([(f"From {source}", curves)], options.plot)


def _point_out_gaps(
    name: str, scores: Mapping[str, Scores], translated: Mapping[str, Sequence[Pair | None]]
) -> None:
    """Otherwise a language that is mostly left out would look like one that adds nothing."""
    for code, some in scores.items():
        if 2 * (scored := np.count_nonzero(~np.isnan(some))) < len(some):
            warnings.warn(
                f"{name}: {code!r} scores only {scored:,} of {len(some):,} pairs; "
                f"{translated[code].count(None):,} have no translation, and the rest unknown words",
                stacklevel=1,
            )
