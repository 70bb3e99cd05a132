"""Grade students' short answers against a key, and say what each covers and misses.

The sheet has the columns "answer" and "key", and perhaps "question"; or a column for each question,
with a row "key". Put your marks for a few answers in a column "grade": they are kept, and the other
grades are fitted to them. In a key, " | " parts right answers, and "[2]" ends a point of 2 marks.

examples:
  ssa grade answers.csv -o graded.csv --html review.html --model models/en
  ssa grade answers.csv --key "Plants make sugar from light." --scale 0,10 --model models/en
  ssa grade quiz-export.xlsx --keys keys.csv --scale 0,5 -o graded.xlsx --model models/en
"""

import math
import sys
import warnings
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ssa_core.apps.grading.page import review_page
from ssa_core.apps.grading.quiz import Given, Quiz, read_keys
from ssa_core.apps.grading.review import Graded, Review, Span, review, to_mark_next
from ssa_core.cli import flags
from ssa_core.errors import SSAError, UsageError
from ssa_core.io.columns import as_number
from ssa_core.io.contents import Content
from ssa_core.io.output import write_extended
from ssa_core.io.replacing import is_read_in, text_output
from ssa_core.io.sheets import Layout
from ssa_core.io.terminal import one_line

NAMED_NEXT = 5


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("file", type=Path, metavar="FILE", help="the answers; - is standard input")
    keys = parser.add_mutually_exclusive_group()
    help = "every row's right answer, as --key=-3/4 if it has a dash; the best of several counts"
    keys.add_argument("--key", action="append", metavar="TEXT", help=help)
    keys.add_argument("--keys", type=Path, metavar="FILE", help="a table of questions and keys")
    parser.add_argument("--question", default="", metavar="TEXT", help="what every row answers")
    help = "the lowest and highest grade (default: 0 and the highest mark)"
    parser.add_argument("--scale", type=_span, metavar="LOW,HIGH", help=help)
    parser.add_argument("--no-fit", action="store_true", help="take no notice of marks")
    flags.add_html(parser, "write a page to review them on")
    flags.add_output(parser, extends="file")
    help = f"grade by the plain score of one of {flags.MEASURE_NAMES}"
    parser.add_argument("--measure", metavar="NAME", help=help)
    flags.add_languages(parser)
    flags.add_layout(parser, "[KEY,]ANSWER[,GRADE]")


def run(options: Namespace) -> None:
    """Writes the sheet with scores and, if there is a scale, grades."""
    model, with_marks = flags.model_of(options), not options.no_fit
    by_question = read_keys(options.keys, options.encoding) if options.keys else {}
    given = Given(options.key or (), options.question, by_question)
    quiz = Quiz(options.file, flags.layout_of(options), given)
    items = quiz.items(with_marks)
    if options.output and options.output.is_file():
        _check_no_marks_lost(options.output, quiz, given)
    for message in () if options.columns else quiz.unused(with_marks):
        warnings.warn(message, stacklevel=1)
    found = review(model, quiz.name, items, options.scale, options.measure)
    if options.html:
        with text_output(options.html, Content.PAGE) as page:
            page.write(review_page(quiz, found))
    _write(quiz, found, options)
    if found.marks:
        print(found.summary(), file=sys.stderr)
    if found.has_scale and (helpful := to_mark_next(found, NAMED_NEXT)):
        places = (
            f"line {a.row.line}" + f" ({a.columns.title[:30]})" * quiz.is_wide
            for a in (g.answer for g in helpful)
        )
        print(one_line(f"Marks would help most for {', '.join(places)}"), file=sys.stderr)


def _check_no_marks_lost(output: Path, quiz: Quiz, given: Given) -> None:
    """A teacher who has marked the graded sheet may well repeat the first command."""

    def marks(sheet: Quiz) -> set[tuple[str, float]]:
        answers = (answer for item in sheet.items(True) for answer in item.answers)
        return {(answer.text, answer.mark) for answer in answers if not math.isnan(answer.mark)}

    try:
        with warnings.catch_warnings(action="ignore"):
            lost = marks(Quiz(output, Layout(), given)) - marks(quiz)
    except SSAError:  # It is no sheet of this quiz.
        return
    if lost and not is_read_in(output, quiz.path):
        raise UsageError(
            f"{output} has marks that {quiz.name} lacks: grade that, or name a new file"
        )


def _write(quiz: Quiz, found: Review, options: Namespace) -> None:
    """A question with a column of its own gets new columns of its own."""
    names = ["score", *["suggested grade"] * found.has_scale]
    names += [] if options.measure else ["covers", "misses", "check", "mark next"]
    graded = {(g.answer.row.line, g.answer.columns): g for _, own in found.items for g in own}
    header = [f"{own.title} {name}".lstrip() for own in quiz.parts for name in names]
    has_total, rows = quiz.is_wide and found.has_scale, []
    for row in quiz.rows:
        answers = [graded[row.line, own] for own in quiz.parts if (row.line, own) in graded]
        cells = [_cells(answer)[name] for answer in answers for name in names]
        total = [_or_blank(sum(answer.grade for answer in answers))] * has_total
        rows.append((row, cells + total if answers else [""] * (len(header) + has_total)))
    header += ["total suggested grade"] * has_total
    kept = quiz.without_earlier_results()
    write_extended([quiz], header, options.output, lambda _: [[(kept(r), new) for r, new in rows]])


def _cells(graded: Graded) -> dict[str, str | float]:
    return {
        "score": "" if graded.answer.is_garbled else float(graded.found.score),
        "suggested grade": _or_blank(graded.grade),
        "covers": "; ".join(graded.found.covers),
        "misses": "; ".join(graded.found.misses),
        "check": "; ".join(graded.found.flags),
        "mark next": str(graded.mark_next or ""),
    }


def _or_blank(grade: float) -> str | float:
    return "" if math.isnan(grade) else float(grade)


def _span(text: str) -> Span:
    ends = [number for end in text.split(",") if (number := as_number(end)) is not None]
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise ArgumentTypeError(f"needs two rising numbers such as 0,10, not {text!r}")
    return ends[0], ends[1]
