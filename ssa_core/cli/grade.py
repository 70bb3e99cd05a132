"""Score students' answers against the key.

The sheet has a column of answers, and one of keys unless --key gives the key. If a column "grade"
has marks for a few answers, a scale is fitted to them, and every row gets a suggested grade.
The score is of relatedness, not of truth: an answer that denies the key still scores high.

examples:
  ssa grade answers.csv -o graded.csv --model models/en
  ssa grade answers.csv --key "Plants make sugar from light." --scale 0,10 --model models/en
"""

import sys
import warnings
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from itertools import chain
from pathlib import Path
from statistics import fmean

from ssa_core.apps.grading import ANSWER, GRADE, KEY, Scale
from ssa_core.apps.scored_rows import scored_batches
from ssa_core.cli import flags
from ssa_core.cli.output import counted
from ssa_core.errors import FileError
from ssa_core.io.cells import Row
from ssa_core.io.columns import as_number, filled, is_numeric, name_key
from ssa_core.io.output import write_extended
from ssa_core.io.sheets import Sheet


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("file", type=Path, metavar="FILE", help="the answers; - is standard input")
    parser.add_argument(
        "--key",
        action="append",
        metavar="TEXT",
        help="the right answer for every row; of several, the best counts",
    )
    parser.add_argument(
        "--scale",
        type=_span,
        metavar="LOW,HIGH",
        help="the lowest and highest grade (default: those among the marks)",
    )
    parser.add_argument("--no-fit", action="store_true", help="take no notice of marks")
    flags.add_output(parser)
    flags.add_measure(parser)
    flags.add_languages(parser)
    flags.add_layout(parser, "[KEY,]ANSWER[,GRADE]")


def run(options: Namespace) -> None:
    """Writes the sheet with scores and, if there is a scale, grades."""
    model = flags.model_of(options)
    roles = [ANSWER, GRADE] if options.key else [KEY, ANSWER, GRADE]
    sheet = Sheet(options.file, roles, flags.layout_of(options))

    def pairs_in(row: Row) -> list[tuple[str, str]]:
        *key, answer, _ = sheet.picked(row)
        if key and not key[0]:
            raise sheet.bad(row, "a key and an answer (or pass --key TEXT)")
        return [(own, answer) for own in options.key or key]

    scored = scored_batches(model, sheet, options.measure, "warn", pairs_in)
    if not (rows := [*chain.from_iterable(counted(scored, "answers"))]):
        raise FileError(f"{sheet.name} has no answers")
    if not options.columns:
        _warn_of_unused(sheet, [row for row, _ in rows], marks=not options.no_fit)
    scale = _scale(sheet, [] if options.no_fit else rows, options.scale)
    graded = [(row, [score, scale.grade(score)] if scale else [score]) for row, score in rows]
    names = ["score", *["suggested grade"] * bool(scale)]
    write_extended([sheet], names, options.output, lambda _: [graded])


def _warn_of_unused(sheet: Sheet, rows: list[Row], marks: bool) -> None:
    """Of a column of keys, or of one that may hold marks: numbers after the answers."""
    *_, answers, grades = sheet.columns
    for column, name in enumerate((sheet.header or [""] * sheet.width)[: sheet.width]):
        if column in sheet.columns or name_key(name).endswith(("suggestedgrade", "id")):
            continue
        label = f"{sheet.name}: the column {name or column + 1!r} is not used"
        after = column > (answers or 0) and not (name and sheet.holds_our_scores(column))
        if KEY.named(name):
            warnings.warn(f"{label}, since --key is given", stacklevel=1)
        elif marks and grades is None and after and is_numeric(filled(rows, column)):
            warnings.warn(f"{label}: if it holds marks, name it in --columns", stacklevel=1)


def _scale(sheet: Sheet, rows: list[tuple[Row, float]], span: list[float] | None) -> Scale | None:
    scores, marks = [], []
    for row, score in rows:
        if cell := sheet.picked(row)[-1]:
            if (mark := as_number(cell)) is None:
                raise sheet.bad(row, "a number or nothing for the grade (or pass --no-fit)")
            if span and not span[0] <= mark <= span[1]:
                raise sheet.bad(row, f"a mark within --scale {span[0]:g},{span[1]:g}")
            scores.append(score)
            marks.append(mark)
    if not marks:
        return Scale.spanning(*span) if span else None
    scale = Scale.fit(scores, marks)
    if span:
        scale = scale._replace(lowest=span[0], highest=span[1])
    error = fmean(abs(scale.grade(s) - mark) for s, mark in zip(scores, marks, strict=True))
    print(f"Fitted to {len(marks)} marks, and {error:.2f} from them on average", file=sys.stderr)
    return scale


def _span(text: str) -> list[float]:
    ends = [number for end in text.split(",") if (number := as_number(end)) is not None]
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise ArgumentTypeError(f"needs two rising numbers such as 0,10, not {text!r}")
    return ends
