"""Draws a graded sheet as one page that needs no other file and runs no script."""

import math
import re
from collections.abc import Sequence
from html import escape

from ssa_core.apps.grading.findings import Flag
from ssa_core.apps.grading.quiz import Item, Quiz
from ssa_core.apps.grading.review import Graded, Review
from ssa_core.apps.page import page_head


def review_page(quiz: Quiz, found: Review) -> str:
    """Each question's answers: first those to mark next, then the flagged, then the best."""
    every = [graded for _, own in found.items for graded in own]
    flagged = sum(bool({*graded.found.flags} - {Flag.NO_ANSWER}) for graded in every)
    fit = f"{found.summary()}." if found.marks else "No answer has a mark yet."
    used = {column for columns in quiz.parts for column in columns[:4]}
    student = min({*range(quiz.width)} - used, default=None)
    sections = "".join(_section(item, own, student, found.has_scale) for item, own in found.items)
    return (
        f'{page_head(quiz.name)}<body class="review"><h1><bdi>{escape(quiz.name)}</bdi></h1>\n'
        f"<p>{len(every):,} answers, of which {flagged:,} need a look. {fit} Write your marks in "
        "the sheet, starting with those named here, and grade it again.</p>\n"
        f"{sections}</body></html>\n"
    )


def _section(item: Item, answers: Sequence[Graded], student: int | None, has_scale: bool) -> str:
    def urgency(graded: Graded) -> tuple[float, ...]:
        is_flagged = bool({*graded.found.flags} - {Flag.NO_ANSWER})
        return graded.mark_next or math.inf, not is_flagged, -graded.found.score

    keys = "".join(f'<p class="key" dir="auto"><b>Key</b> {escape(key)}</p>' for key in item.keys)
    names = "Line", "Answer", "Grade" if has_scale else "Score", "Covers", "Misses"
    head = "".join(f'<th scope="col">{name}</th>' for name in names)
    rows = "\n".join(_row(graded, student) for graded in sorted(answers, key=urgency))
    return (
        f'<article><h2 dir="auto">{escape(item.question or "Answers")}</h2>{keys}\n'
        f"<table><thead><tr>{head}</tr></thead><tbody>\n{rows}</tbody></table></article>\n"
    )


def _row(graded: Graded, student: int | None) -> str:
    (row, _, text, mark), found = graded.answer, graded.found
    who = "".join(row.cells[student : student + 1]) if student is not None else ""
    notes = [f'<span class="next">mark next: {graded.mark_next}</span>'] * bool(graded.mark_next)
    notes += [f'<span class="flag">{flag}</span>' for flag in found.flags]
    grade = f"{found.score:.2f}" if math.isnan(graded.grade) else f"{graded.grade:.1f}"
    grade = grade if math.isnan(mark) else f"<b>{mark:g}</b> <small>yours</small>"
    covers, misses = (
        "; ".join(f"<bdi>{escape(p)}</bdi>" for p in own) for own in (found.covers, found.misses)
    )
    return (
        f'<tr><th scope="row">{row.line} <bdi>{escape(who[:40])}</bdi></th>'
        f'<td><p class="text" dir="auto">{_marked(text, found.evidence)}</p>{" ".join(notes)}</td>'
        f'<td class="grade">{grade}</td><td>{covers}</td><td class="b">{misses}</td></tr>'
    )


def _marked(text: str, words: Sequence[str]) -> str:
    pattern = "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"
    pieces = re.split(rf"(?<![a-zA-Z0-9])({pattern})(?![a-zA-Z0-9])", text)
    return "".join(
        f"<mark>{escape(p)}</mark>" if n % 2 else escape(p) for n, p in enumerate(pieces)
    )
