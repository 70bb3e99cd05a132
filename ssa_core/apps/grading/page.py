"""Draws a graded sheet for its teacher, as one page that needs no other file and runs no script."""

import math
import re
from collections.abc import Sequence
from html import escape

from ssa_core.apps.grading.findings import Flag
from ssa_core.apps.grading.quiz import Item, Quiz
from ssa_core.apps.grading.review import Graded, Review
from ssa_core.apps.grading.typed import as_meant
from ssa_core.results.html import page_head

MEANINGS = {
    Flag.NO_ANSWER: "It is blank, says “I don’t know”, or only repeats the question.",
    Flag.DENIES: "It has the key’s words, but says the opposite.",
    Flag.OTHER_THING: "It names another person, place, number or thing than the key does. If that "
    "is just another name for the same, mark it yourself.",
    Flag.OTHER_WORDS: "It may be wrong, or right in a way that the program cannot see.",
    Flag.OTHER_ORDER: "It has the key’s words in another order, which may change the meaning.",
    Flag.PADDED: "It is mostly a list of words, or long and beside the point.",
    Flag.SEVERAL: "It offers more than one answer, as in “5 or 6”.",
    Flag.OTHER_FORM: "It is not written as the key is, so the grade is a guess.",
    Flag.CLOSE: "One word differs, is missing or is misspelt, or a number is rounded otherwise.",
    Flag.UNIT: "Its unit is missing or is not the key’s. Units are not converted.",
    Flag.CAPITALS: "Its capitals change the meaning, as with mW and MW, or Aa and AA.",
    Flag.SPREADSHEET: "The spreadsheet made an error or a date of what the student typed, so there "
    "is no grade. Look up the original answer.",
    Flag.UNEXPECTED_MARK: "You gave answers like this one a very different mark.",
}


def review_page(quiz: Quiz, found: Review) -> str:
    """Each question's answers: first those to mark next, then the flagged, then the best."""
    every = [graded for _, own in found.items for graded in own]
    flagged = sum(map(_needs_a_look, every))
    fit = f"{found.summary()}." if found.marks else "You have marked none yet."
    sections = "".join(_section(quiz, item, own, found.has_scale) for item, own in found.items)
    return (
        f'{page_head(quiz.name)}<body class="review"><h1><bdi>{escape(quiz.name)}</bdi></h1>\n'
        f"<p>There are {len(every):,} answers, and {flagged:,} of them have a note that asks you "
        f"to read them. The grades are only suggestions. {fit} Write your own marks into the sheet "
        "and grade it again: they are kept, and the other grades follow them.</p>\n"
        f"{_legend(every, found.has_scale)}{sections}</body></html>\n"
    )


def _needs_a_look(graded: Graded) -> bool:
    return bool({*graded.found.flags} - {Flag.NO_ANSWER})


def _legend(every: Sequence[Graded], has_scale: bool) -> str:
    """Of what this page has."""
    entries = {"<mark>highlighted words</mark>": "The student’s words that earned credit."}
    if not has_scale:
        entries["Score"] = "How much of the key an answer has, from 0 for none to 1 for all."
    entries["Has, Lacks"] = "The parts of the key that the answer has, and those that it lacks."
    if any(" ~ " in part for graded in every for part in graded.found.covers):
        entries["light ~ sun"] = "The key says “light”. The related word “sun” earns part of that."
    if any(graded.mark_next for graded in every):
        entries[_note("next", "mark next")] = (
            "Your marks for these would help the other grades most."
        )
    flags = {flag for graded in every for flag in graded.found.flags}
    entries |= {_note("flag", flag): meaning for flag, meaning in MEANINGS.items() if flag in flags}
    items = "".join(f"<dt>{term}</dt><dd>{meaning}</dd>" for term, meaning in entries.items())
    return f"<details open><summary>Legend</summary><dl>{items}</dl></details>\n"


def _section(quiz: Quiz, item: Item, answers: Sequence[Graded], has_scale: bool) -> str:
    def urgency(graded: Graded) -> tuple[float, ...]:
        return graded.mark_next or math.inf, not _needs_a_look(graded), -graded.found.score

    keys = "".join(
        f'<p class="key" dir="auto"><b>Key:</b> {escape(as_meant(key))}</p>' for key in item.keys
    )
    names = "Student", "Answer", "Grade" if has_scale else "Score", "Has", "Lacks"
    head = "".join(f'<th scope="col">{name}</th>' for name in names)
    rows = "\n".join(_row(quiz, graded) for graded in sorted(answers, key=urgency))
    return (
        f'<article><h2 dir="auto">{escape(as_meant(item.question) or "Answers")}</h2>{keys}\n'
        f"<table><thead><tr>{head}</tr></thead><tbody>\n{rows}</tbody></table></article>\n"
    )


def _row(quiz: Quiz, graded: Graded) -> str:
    answer, found = graded.answer, graded.found
    who = f"<bdi>{escape(quiz.student(answer.row)[:60])}</bdi> <small>row {answer.row.line}</small>"
    notes = [_note("next", f"mark next: {graded.mark_next}")] if graded.mark_next else []
    notes += [_note("flag", flag) for flag in found.flags]
    text = _marked(as_meant(answer.text), found.evidence)
    covers, misses = (
        "; ".join(f"<bdi>{escape(p)}</bdi>" for p in own) for own in (found.covers, found.misses)
    )
    return (
        f'<tr><th scope="row">{who}</th><td><p class="text" dir="auto">{text}</p>{" ".join(notes)}'
        f'</td><td class="grade">{_grade(graded)}</td>'
        f'<td>{covers}</td><td class="b">{misses}</td></tr>'
    )


def _grade(graded: Graded) -> str:
    if not math.isnan(graded.answer.mark):
        return f"<b>{graded.answer.mark:g}</b> of {graded.highest:g} <small>your mark</small>"
    if graded.answer.is_garbled:
        return "none"
    if math.isnan(graded.grade):
        return f"{graded.found.score:.2f} of 1"
    return f"{round(graded.grade, 1):g} of {graded.highest:g}"


def _note(kind: str, text: str) -> str:
    return f'<span class="{kind}">{text}</span>'


def _marked(text: str, words: Sequence[str]) -> str:
    pattern = "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"
    pieces = re.split(rf"(?<![a-zA-Z0-9])({pattern})(?![a-zA-Z0-9])", text)
    return "".join(
        f"<mark>{escape(p)}</mark>" if n % 2 else escape(p) for n, p in enumerate(pieces)
    )
