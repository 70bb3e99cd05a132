"""Evaluates every combination of languages (Eq. 25 to 28), and draws Figures 6.1 to 6.6."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ssa_core.evaluation import metrics
from ssa_core.evaluation.plot import new_figure, save
from ssa_core.languages.together import Scores, mean


class Correlations(NamedTuple):
    """Of one set of languages with the ratings."""

    pearson: float
    spearman: float
    harmonic_mean: float


Results = Mapping[tuple[str, ...], Correlations]
Curve = Mapping[int, Correlations]  # by the number of languages


def each_combination(
    scores: Mapping[str, Scores],
    ratings: Scores,
    source: str,
    weights: Mapping[str, float] | None = None,
) -> Results:
    """Eq. 25 to 27, for each set of languages that has the source. A pair with no score gets 0."""
    others, results = [code for code in scores if code != source], {}
    for size in range(len(others) + 1):
        for added in combinations(others, size):
            means = np.nan_to_num(mean({code: scores[code] for code in (source, *added)}, weights))
            measures = metrics.pearson, metrics.spearman, metrics.harmonic_mean
            results[source, *added] = Correlations(*(m(means, ratings) for m in measures))
    return results


def by_size(several: Iterable[Results]) -> Curve:
    """Eq. 28, over one evaluation or more. A correlation that does not exist counts as 0."""
    sized: dict[int, list[Correlations]] = {}
    for results in several:
        for codes, found in results.items():
            sized.setdefault(len(codes), []).append(found)
    return {
        n: Correlations(*np.nan_to_num(some).mean(axis=0).tolist()) for n, some in sized.items()
    }


def plot(rows: Sequence[tuple[str, Mapping[str, Curve]]], path: Path) -> None:
    """For each title, a panel for each correlation, with a line for each named curve."""
    figure = new_figure(10, 2.9 * len(rows))
    for part, (title, curves) in zip(
        figure.subfigures(len(rows), squeeze=False).flat, rows, strict=True
    ):
        part.suptitle(title, parse_math=False)
        panels = part.subplots(1, 3, sharey=True)
        for place, label in enumerate(["Pearson r", "Spearman ρ", "harmonic mean μ"]):
            for name, curve in curves.items():
                panels[place].plot([*curve], [c[place] for c in curve.values()], "o-", label=name)
            sizes = sorted({size for curve in curves.values() for size in curve})
            panels[place].set(xlabel="languages", ylabel=label, xticks=sizes)
        panels[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
    save(figure, path)
