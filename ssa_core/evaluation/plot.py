"""Draws scores against ratings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ssa_core.errors import UsageError, needs
from ssa_core.evaluation.evaluation import Evaluation
from ssa_core.io.contents import Content
from ssa_core.io.replacing import replaced


def scatter(rows: Sequence[Sequence[Evaluation]], path: Path) -> None:
    """A panel for each evaluation. The file's ending chooses the format."""
    figure = new_figure(4 * len(rows[0]), 3.4 * len(rows))
    panels = figure.subplots(len(rows), len(rows[0]), squeeze=False)
    for panel, result in zip(panels.flat, (result for row in rows for result in row), strict=True):
        panel.scatter(result.ratings, result.scores, s=10, alpha=0.5, linewidths=0)
        title = f"{result.file}: r {result.pearson:.2f}, ρ {result.spearman:.2f}"
        panel.set_title(title, parse_math=False)
        panel.set(xlabel="rating", ylabel=result.measure, ylim=(-0.03, 1.03))
    save(figure, path)


def check_target(path: Path) -> None:
    """Refuses, before the work is done, a plot that could not be written."""
    formats = new_figure(1, 1).canvas.get_supported_filetypes()
    if path.suffix[1:].lower() not in formats:
        raise UsageError(f"cannot write {path}: name a .png, .svg or .pdf")


def new_figure(width: float, height: float) -> Any:
    """A figure of matplotlib's, of a size in inches, that needs no display."""
    with needs("plot", "a plot"):
        from matplotlib.figure import Figure
    return Figure(figsize=(width, height), layout="constrained")


def save(figure: Any, path: Path) -> None:
    """Writes a figure in the format that the name ends in."""
    try:
        with replaced(path, Content.PLOT) as draft:
            figure.savefig(draft)
    except ValueError as error:
        raise UsageError(f"cannot write {path}: {error}") from None
