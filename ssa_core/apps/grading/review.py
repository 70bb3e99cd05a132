"""Grades a whole sheet, and finds what a teacher should look at."""

import math
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, product, zip_longest

import numpy as np

from ssa_core.apps.grading import marks
from ssa_core.apps.grading.assessment import assess
from ssa_core.apps.grading.findings import Assessment, Flag
from ssa_core.apps.grading.keys import total_marks
from ssa_core.apps.grading.quiz import Answer, Item
from ssa_core.apps.grading.reading import Language
from ssa_core.apps.grading.typed import as_meant
from ssa_core.errors import FileError, UsageError
from ssa_core.measures.reading import MAX_TEXT_LENGTH
from ssa_core.measures.unknown import warn
from ssa_core.model import Model

MARK_NEXT = 3  # answers to each question
# A mark is flagged if the other marks suggest a grade this share of the scale away.
UNEXPECTED = 0.5

Span = tuple[float, float]


@dataclass(frozen=True)
class Graded:
    """One answer. Its grade is NaN if there is no scale, or if a spreadsheet has garbled it."""

    answer: Answer
    found: Assessment
    grade: float
    mark_next: int  # from 1, among its question's answers; or 0
    highest: float  # the grade for a perfect answer


@dataclass(frozen=True)
class Review:
    """A sheet's questions, each with its answers. The errors are means, on marks left out."""

    items: Sequence[tuple[Item, Sequence[Graded]]]
    has_scale: bool
    marks: int
    error: float
    error_of_mean: float  # of giving everyone the mean of the question's other marks

    def summary(self) -> str:
        """How well the grades fit the marks."""
        return f"Fitted to {self.marks} mark{'s' * (self.marks > 1)}" + (
            f". Left out of the fit, a mark is missed by {self.error:.2f} on average, "
            f"and by {self.error_of_mean:.2f} if everyone gets the mean"
        ) * (self.marks > 1)


def review(
    model: Model, name: str, items: Sequence[Item], span: Span | None, measure: str | None
) -> Review:
    """`name` is the sheet's. With a measure, an answer has that measure's plain score."""
    spans = [_span_of(item, span, with_points=not measure) for item in items]
    given = [
        answer.mark for item in items for answer in item.answers if not math.isnan(answer.mark)
    ]
    guessed = min(given if measure and given else [0, *given]), max(given, default=1)
    for item, own in zip(items, spans, strict=True):
        _check_marks(name, item, own, "--scale " if own is span else "the question's ")
        _check_lengths(name, item)
    each = (
        _plain(model, name, items, measure)
        if measure
        else (
            assess(model, [answer.text for answer in item.answers], item.keys, item.question)
            for item in items
        )
    )
    if not all(spans) and given and guessed[0] == guessed[1]:
        raise UsageError(
            "the marked answers all have one mark: mark good and bad ones, or pass --scale"
        )
    questions = [
        _question(item, found, own or guessed)
        for item, found, own in zip(items, each, spans, strict=True)
    ]
    if given:
        _check_fit(questions, has_scale=all(spans))
    grader = marks.by_line if measure else marks.by_likeness
    left_out, graded = marks.held_out(questions, grader), []
    for item, own, question, grades, others in zip(
        items, spans, questions, grader(questions), left_out.grades, strict=True
    ):
        ranks = {
            n: rank
            for rank, n in enumerate(marks.most_helpful(question, MARK_NEXT * (not measure)), 1)
        }
        is_odd = np.abs(others - question.marks) > UNEXPECTED * (question.highest - question.lowest)
        is_odd &= bool(own or not items[1:])  # Otherwise each question may have a scale of its own.
        answers = [
            Graded(
                answer,
                replace(found, flags=[*found.flags, *[Flag.UNEXPECTED_MARK] * int(is_odd[n])]),
                answer.mark if answer.is_garbled or not (own or given) else grades[n],
                ranks.get(n, 0),
                question.highest,
            )
            for n, (answer, found) in enumerate(zip(item.answers, question.answers, strict=True))
        ]
        graded.append((item, answers))
    every = np.concatenate([question.marks for question in questions])
    errors = (
        np.nanmean(np.abs(np.concatenate(own) - every)) if given[1:] else math.nan
        for own in left_out
    )
    return Review(graded, bool(given) or any(spans), len(given), *map(float, errors))


def to_mark_next(found: Review, count: int) -> list[Graded]:
    """Each question's first, then each one's second; those with the fewest marks lead."""
    by_marks = sorted(
        found.items, key=lambda own: sum(not math.isnan(a.mark) for a in own[0].answers)
    )
    each = (
        sorted((g for g in own if g.mark_next), key=lambda g: g.mark_next) for _, own in by_marks
    )
    return [*islice(filter(None, chain.from_iterable(zip_longest(*each))), count)]


def _question(item: Item, found: Sequence[Assessment], span: Span) -> marks.Question:
    """A garbled answer, and so its mark too, says nothing about the others."""
    garbled = Assessment(0.0, flags=[Flag.SPREADSHEET], is_settled=True)
    assessments = [
        garbled if a.is_garbled else own for a, own in zip(item.answers, found, strict=True)
    ]
    given = [math.nan if answer.is_garbled else answer.mark for answer in item.answers]
    return marks.Question(assessments, np.array(given), *span)


def _span_of(item: Item, given: Span | None, with_points: bool) -> Span | None:
    highest = item.out_of or (
        with_points and not given and max(total_marks(as_meant(key)) for key in item.keys)
    )
    return (0, highest) if highest else given


def _check_marks(name: str, item: Item, span: Span | None, source: str) -> None:
    for row, _, _, mark, _ in item.answers:
        if span and (mark < span[0] or mark > span[1]):
            raise FileError(
                f"{name}, line {row.line}: expected a mark within {source}{span[0]:g},{span[1]:g}, "
                f"but found {mark:g}"
            )


def _check_lengths(name: str, item: Item) -> None:
    for row, _, text, *_ in item.answers:
        if max(map(len, [text, item.question, *item.keys])) > MAX_TEXT_LENGTH:
            raise FileError(
                f"{name}, line {row.line}: a text is over the limit of "
                f"{MAX_TEXT_LENGTH:,} characters"
            )


def _check_fit(questions: Sequence[marks.Question], has_scale: bool) -> None:
    """Without a line, a scale that is known can still be spanned."""
    try:
        marks.fitted_line(questions)
    except UsageError as error:
        if not has_scale:
            raise UsageError(f"{error}, or pass --scale") from None
        warnings.warn(f"{error}; until then, the grades are rough", stacklevel=1)


def _plain(
    model: Model, name: str, items: Sequence[Item], measure: str
) -> Iterator[list[Assessment]]:
    """By the best key. What is no answer, or is a key itself, needs no measure."""
    language, unknown = Language(model.default_measure, model.languages[1]), []
    for item in items:
        keys, texts = [*map(as_meant, item.keys)], [as_meant(a.text) for a in item.answers]
        pairs = product(keys, texts)
        scores = model.score_many(pairs, measure, unknown="nan").reshape(len(item.keys), -1)
        found = []
        for (row, *_), text, score in zip(
            item.answers, texts, np.fmax.reduce(scores).tolist(), strict=True
        ):
            if text in keys or language.is_no_answer(text):
                found.append(Assessment(float(text in keys), is_settled=True))
            else:
                unknown += [row.line] * math.isnan(score)
                found.append(Assessment(0.0 if math.isnan(score) else score))
        yield found
    if unknown:
        more = f" (and {len(unknown) - 1:,} more such rows)" * (len(unknown) > 1)
        warn(
            f"{name}, line {unknown[0]}: {measure} knows no word of the key or of the answer, "
            f"so the score is 0{more}"
        )
