"""A sheet of answers: a row for each, or a row for each student and a column for each question."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, time
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ssa_core.apps.grading.keys import alternatives
from ssa_core.errors import FileError, UsageError
from ssa_core.io.cells import Row, is_error
from ssa_core.io.columns import (
    Role,
    as_number,
    filled,
    is_numeric,
    is_totals,
    name_key,
    unique_names,
)
from ssa_core.io.sheets import Layout, Sheet

_MARKS = r"(grades?|marks?|points|score)((outof|max)?\d+)?"
KEY = Role(
    "KEY",
    "(model|reference|correct|right|expected|desired|instructor|teacher)s?answer|answerkey",
    "key|reference|solution",
    if_unnamed="pass --key TEXT or --keys FILE",
)
ANSWER = Role("ANSWER", "(students?)?(answer|response)s?")
GRADE = Role("GRADE", "(?!)", _MARKS, numeric=True, required=False)
QUESTION = Role("QUESTION", "question(text|id|name|number|no)?", "prompt|item|q")

_STUDENTS = (
    "(student|pupil|learner|first|given|last|family|full|your|sur|whatisyour)?s?names?"
    "|student|pupil|learner|respondent|(vor|nach)name|nom|prénom|nombre|apellidos?",
    "e?mail(address)?|user(name)?|login",
    "(student|user)?(id|number|idnumber)",
)
# What a spreadsheet makes a date or a time of.
_BECOMES: dict[type, str] = {date: r"\d\d? ?[-/] ?\d\d?", time: r"\d\d?(:\d){1,2}"}
_TIME = re.compile(r"\d:\d\d|\d[-/.]\d\d?[-/.]\d")
_NUMBERED = re.compile(r"(\D+)(\d+)")
_OUT_OF = re.compile(r"(.*?)\s*/\s*(\d+(?:[.,]\d+)?)")
RESULTS = "score", "suggested grade", "covers", "misses", "check", "mark next"
_OURS = [*map(name_key, RESULTS[1:])]
_RETYPE = "type it again with a ' before it"
_NO_MARK = "", "-", "--", "–"


class Columns(NamedTuple):
    """Where each row has one answer, and what belongs to it."""

    answer: int
    key: int | None
    mark: int | None
    question: int | None
    title: str = ""  # the header of a question's own column


class Answer(NamedTuple):
    """A cell to grade."""

    row: Row
    columns: Columns
    text: str
    mark: float  # or NaN
    is_garbled: bool  # A spreadsheet has put an error or a date in place of what was typed.


@dataclass
class Item:
    """A question, with all its answers."""

    question: str
    keys: Sequence[str]
    answers: list[Answer] = field(default_factory=list)
    out_of: float = 0  # as marks such as "3 / 5" give it


@dataclass(frozen=True)
class Given:
    """What the user says of a sheet's questions, outside it."""

    keys: Sequence[str] = ()  # of every row
    question: str = ""
    by_question: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by `question_key`


def question_key(question: str) -> str:
    """Without case, spaces and closing punctuation. Signs stay: 2+3 is not 2*3."""
    return "".join(question.casefold().split()).rstrip("?.:!")


def read_keys(path: Path, encoding: str) -> dict[str, list[str]]:
    """`Given.by_question`, from a table of questions and keys. A question may have several rows."""
    sheet = Sheet(path, [QUESTION, KEY], Layout(encoding=encoding), "name its columns")
    keys = defaultdict[str, list[str]](list)
    for row in sheet:
        question, key = sheet.picked(row)
        if not (question and key):
            raise sheet.bad(row, "a question and its key")
        keys[question_key(question)] += alternatives(key)
    if not keys:
        raise FileError(f"{sheet.name} has no rows of a question and its key")
    return {**keys}


class Quiz(Sheet):
    """`parts` has the columns of each answer of a row."""

    def __init__(self, path: Path, layout: Layout, given: Given) -> None:
        self._given, self.parts = given, list[Columns]()
        self.key_row: Row | None = None
        roles = [ANSWER, GRADE] if given.keys or given.by_question else [KEY, ANSWER, GRADE]
        super().__init__(
            path, roles, layout, "pass --keys FILE for several questions, or --columns"
        )
        self.is_wide = bool(self.parts)
        if not self.is_wide:
            *key, answer, mark = self.columns
            asked = [n for n, name in enumerate(self.header) if QUESTION.named(name)]
            texts = sorted(
                {*asked} - {*self.columns}, key=lambda n: -len("".join(filled(self._sample, n)))
            )
            self.parts = [Columns(answer or 0, key[0] if key else None, mark, [*texts, None][0])]
        self.rows = [*self]
        self.answer_rows = [row for row in self.rows if row is not self.key_row]
        answers = [columns.answer for columns in self.parts]
        while self.answer_rows and is_totals(self.answer_rows[-1], answers):
            self.warn(self.answer_rows.pop().line, "this is a row of totals, and gets no grade")

    def student(self, row: Row) -> str:
        """Whose row it is: by the columns of names, or else of addresses or ids."""
        return " ".join(filter(None, (_cell(row, column) for column in self._student_columns)))

    @cached_property
    def _student_columns(self) -> list[int]:
        used = {column for columns in self.parts for column in columns[:4]}
        names = [*map(name_key, self.header), *[""] * self.width]
        free = [column for column in range(self.width) if column not in used]
        for pattern in _STUDENTS:
            if named := [column for column in free if re.fullmatch(pattern, names[column])]:
                return named[:2]
        first = self.parts[0].answer
        return [c for c in free if c < first and not any(map(_TIME.search, filled(self.rows, c)))][
            :1
        ]

    def items(self, with_marks: bool) -> list[Item]:
        """Answers belong together if they have one question and one key."""
        items: dict[tuple[object, ...], Item] = {}
        for columns in self.parts:
            above: dict[str, list[str]] = {}  # A merged cell has its text in its first row.
            for row in self.answer_rows:
                question = _cell(row, columns.question) or self._given.question or columns.title
                keys = self._keys(row, columns, question) or (question and above.get(question))
                if not keys:
                    raise self._without_key(row, question)
                if error := next(filter(is_error, [*keys, row.cell(columns.key)]), None):
                    raise FileError(
                        f"{self.name}, line {row.line}: the key holds {error}: {_RETYPE}"
                    )
                above[question] = keys
                item = items.setdefault((columns, question, *keys), Item(question, keys))
                mark = self._mark(row, columns, item) if with_marks else math.nan
                text = _cell(row, columns.answer)
                item.answers.append(
                    Answer(row, columns, text, mark, self._is_garbled(row, columns, keys))
                )
        if not items:
            raise FileError(f"{self.name} has no answers")
        return [*items.values()]

    def unused(self, with_marks: bool) -> list[str]:
        """Warnings of a column of keys, or of one that may hold marks: numbers after answers."""
        used, found = {column for columns in self.parts for column in columns[:4]}, []
        for column, name in enumerate((self.header or [""] * self.width)[: self.width]):
            if column in used or name_key(name).rstrip("0123456789").endswith(("id", *_OURS)):
                continue
            label = f"{self.name}: the column {name or column + 1!r} is not used"
            after = column > self.parts[0].answer and not (name and self.holds_our_scores(column))
            lacks_marks = with_marks and any(columns.mark is None for columns in self.parts)
            if KEY.named(name):
                found.append(f"{label}, since --key{'s' * (not self._given.keys)} is given")
            elif self.is_wide and name.rstrip().endswith("?"):
                found.append(f"{label}, since it has no key")
            elif after and lacks_marks and is_numeric(filled(self.rows, column)):
                remedy = (
                    "call it after its question, with 'mark'"
                    if self.is_wide
                    else "name it in --columns"
                )
                found.append(f"{label}: if it holds marks, {remedy}")
        return found

    def without_earlier_results(self) -> Callable[[Row], Row]:
        """Takes our own columns out of the header, and gives what takes them out of a row.

        Suggested grades stay under another name, since a teacher may have typed over them.
        """
        ours: set[int] = set()
        for last in (n for n, name in enumerate(self.header) if name.endswith("mark next")):
            title = self.header[last].removesuffix("mark next")
            own = {f"{prefix}{title}{name}" for name in RESULTS for prefix in ("", "ssa ")}
            ours |= {n for n in range(last + 1)[-len(RESULTS) :] if self.header[n] in own}
        ours -= {column for columns in self.parts for column in columns[:4]}
        for n, name in enumerate(self.header if ours else ()):
            if name.endswith("suggested grade") and not name.startswith("earlier "):
                self.header[n] = unique_names([*self.header, f"earlier {name}"])[-1]
                ours.discard(n)

        def kept(row: Row) -> Row:
            return row._replace(cells=[cell for n, cell in enumerate(row.cells) if n not in ours])

        self.header, self.width = kept(Row(0, self.header)).cells, self.width - len(ours)
        return kept

    def _names_columns(self, cells: list[str]) -> bool:
        is_numbered = any(_numbered(ANSWER, name_key(cell)) for cell in cells)
        return is_numbered or super()._names_columns(cells)

    def _without_heading(self, rows: list[Row]) -> tuple[list[str], list[Row]]:
        """Questions are known for a header by their keys."""
        top = (question_key(cell) for row in rows[:1] for cell in row.cells)
        has_key_row = not self._given.keys and any(map(_is_key_row, rows[1:]))
        if self._layout.header is None and (has_key_row or self._given.by_question.keys() & top):
            self._layout = replace(self._layout, header=True)
        return super()._without_heading(rows)

    def _guessed(self) -> list[int | None]:
        self.parts = [] if any(map(ANSWER.named, self.header)) else self._wide_parts()
        if self.parts and self._given.keys:
            raise UsageError(
                f"{self.name} has {len(self.parts)} questions: pass --keys FILE, not --key"
            )
        return [self.parts[0].answer] * len(self._roles) if self.parts else super()._guessed()

    def _wide_parts(self) -> list[Columns]:
        """By numbered names such as "Response 1", or else the columns that have a key."""
        self.key_row = next((row for row in self._sample if _is_key_row(row)), None)
        names, parts = [*map(name_key, self.header)], []

        def marks(*patterns: str) -> int | None:
            found = (n for n, name in enumerate(names) if re.fullmatch("|".join(patterns), name))
            return next((n for n in found if not self.holds_our_scores(n)), None)

        for column, name in enumerate(names):
            own = f"{re.escape(name)}{_MARKS}|{_MARKS}(for)?{re.escape(name)}"
            if number := _numbered(ANSWER, name):
                key, question = (
                    next(
                        (n for n, other in enumerate(names) if _numbered(role, other) == number),
                        None,
                    )
                    for role in (KEY, QUESTION)
                )
                mark = marks(own, f"(grade|mark|points|score){number}")
                parts.append(Columns(column, key, mark, question, self.header[column]))
            elif question_key(self.header[column]) in self._given.by_question or self._key_in_row(
                column
            ):
                parts.append(Columns(column, None, marks(own), None, self.header[column]))
        taken = {columns.mark for columns in parts}
        parts = [columns for columns in parts if columns.answer not in taken]
        if not parts or (self._given.keys and not parts[1:]):
            parts, self.key_row = [], None
        return parts

    def _key_in_row(self, column: int) -> list[str]:
        cell = _cell(self.key_row, column) if self.key_row else ""
        return [] if KEY.named(cell) else alternatives(cell)

    def _keys(self, row: Row, columns: Columns, question: str) -> list[str]:
        given = self._given
        asked = [n for n, name in enumerate(self.header) if QUESTION.named(name)]
        for name in (question, columns.title, *(_cell(row, n) for n in asked)):
            if keys := given.by_question.get(question_key(name)):
                return [*keys]
        own = [
            key for cell in given.keys or [_cell(row, columns.key)] for key in alternatives(cell)
        ]
        return own or self._key_in_row(columns.answer)

    def _without_key(self, row: Row, question: str) -> FileError:
        if not (self._given.by_question or self.is_wide):
            return self.bad(row, "a key and an answer (or pass --key TEXT)")
        if not question:
            return FileError(
                f"{self.name}, line {row.line}: --keys needs a column 'question', "
                "or a column named after each question"
            )
        return FileError(
            f"{self.name}, line {row.line}: {question[:60]!r} has no key: "
            "give it one in --keys FILE"
        )

    def _is_garbled(self, row: Row, columns: Columns, keys: Sequence[str]) -> bool:
        """A spreadsheet makes an error of "-x + 2", a date of "3/4", and a time of "3:1"."""
        cell = row.cell(columns.answer)
        pattern = _BECOMES.get(type(getattr(cell, "value", None)))
        is_garbled = is_error(cell) or bool(pattern and any(re.fullmatch(pattern, k) for k in keys))
        if is_garbled:
            found = f"the cell in {self.column_name(columns.answer)} holds {cell}"
            self.warn(row.line, f"{found}, not what was typed, so line {row.line} gets no grade")
        return is_garbled

    def _mark(self, row: Row, columns: Columns, item: Item) -> float:
        cell = _cell(row, columns.mark)
        if cell.endswith("%"):
            item.out_of = 1
        if parts := _OUT_OF.fullmatch(cell):
            cell, item.out_of = parts[1], as_number(parts[2]) or 0
        if (mark := math.nan if cell in _NO_MARK else as_number(cell)) is None:
            raise FileError(
                f"{self.name}, line {row.line}: expected a number or nothing for the grade "
                f"(or pass --no-fit), but found {cell[:30]!r}"
            )
        return mark


def _cell(row: Row, column: int | None) -> str:
    return row.cell(column).strip()


def _numbered(role: Role, name: str) -> str:
    """The number of a name such as "response2"."""
    found = _NUMBERED.fullmatch(name)
    return found[2] if found and role.named(found[1]) else ""


def _is_key_row(row: Row) -> bool:
    """Where other rows name a student, it says "key"."""
    return any(KEY.named(cell) for cell in [*filter(str.strip, row.cells)][:1])
