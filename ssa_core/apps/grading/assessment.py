"""Assesses all answers to one question, each by the key that suits it best."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from ssa_core.apps.grading import formulas
from ssa_core.apps.grading.exact import exact_judge
from ssa_core.apps.grading.findings import Assessment, Flag
from ssa_core.apps.grading.in_words import COVERED, Answers, assess_in_words
from ssa_core.apps.grading.keys import points_of
from ssa_core.apps.grading.reading import Language, Reading
from ssa_core.apps.grading.typed import as_meant
from ssa_core.apps.grading.vocabulary import Vocabulary
from ssa_core.errors import UsageError
from ssa_core.measures.reading import checked_text
from ssa_core.model import Model
from ssa_core.text.containers import texts_in

_SIGNS = re.compile(r"[<>=≤≥≠+*/^→]")


def grade(
    model: Model, answers: Iterable[str], keys: str | Iterable[str], question: str | None = None
) -> NDArray[np.float64]:
    """The score of each answer to one question, from 0 to 1. Each of the keys is right."""
    return np.array([found.score for found in assess(model, answers, keys, question)], np.float64)


def assess(
    model: Model, answers: Iterable[str], keys: str | Iterable[str], question: str | None = None
) -> list[Assessment]:
    """As `grade`, with what each answer covers and misses, and why a person should look."""
    typed = [as_meant(checked_text(answer)) for answer in texts_in(answers, "answers")]
    given = [keys] if isinstance(keys, str) else texts_in(keys, "keys")
    right = [as_meant(checked_text(key)) for key in given]
    if not right or not all(right):
        raise UsageError("grading needs a key, and none may be blank")
    first, second = (Language(model.default_measure, code) for code in model.languages)
    asked = first.read(as_meant(checked_text(question or "")))
    readings = [*map(second.read, dict.fromkeys(typed))]  # Copies count once.
    vocabulary = Vocabulary(model.default_measure, readings, second)
    every = Answers(asked, readings, vocabulary, second)
    each = zip(*(_by_key(key, first, every) for key in right if readings), strict=True)
    found = {reading.text: _best(own) for reading, own in zip(readings, each, strict=True)}
    return [found[answer] for answer in typed]


def _best(each: Sequence[Assessment]) -> Assessment:
    """To deny one key is not mended by half covering another."""
    best, denials = max(each, key=attrgetter("score")), [a for a in each if Flag.DENIES in a.flags]
    return denials[0] if denials and best.score < COVERED else best


def _by_key(key: str, language: Language, answers: Answers) -> Iterator[Assessment]:
    points, asked = points_of(key), answers.asked
    parts = [point.text for point in points]
    whole = language.read(" ".join(parts))
    judge = exact_judge(whole.text, answers.question.text, language, answers.language)
    judge = None if points[1:] else judge
    in_words = [] if judge else [*assess_in_words(points, language, answers)]
    for n, answer in enumerate(answers.readings):
        wording = answer.text if judge else _wording(answer)
        is_alike = whole.tokens and not judge and wording == _wording(whole)
        if answer.text == whole.text or (is_alike and Flag.CAPITALS not in in_words[n].flags):
            evidence = [*map(answer.written, answer.words)]
            found = Assessment(1.0, parts, evidence=evidence, is_settled=True)
        elif answers.language.is_no_answer(answer.text) or _is_copy(answer, whole, asked):
            found = Assessment(0.0, [], parts, [Flag.NO_ANSWER], is_settled=True)
        elif judge:
            is_right, flag = judge(answer.text)
            if is_right and _is_unsolved(answer.text, whole.text, answers.question.text):
                is_right, flag = False, Flag.OTHER_FORM
            covers, misses = (parts, []) if is_right else ([], parts)
            found = Assessment(
                float(is_right), covers, misses, [flag] if flag else [], is_settled=True
            )
        else:
            found = in_words[n]
        # A denial is not like the answers that affirm the same words.
        prefix = "not " * (Flag.DENIES in found.flags)
        if Flag.CAPITALS in found.flags:
            wording = answer.text
        terms = frozenset(prefix + word.stem for word in answer.words if word.stem not in asked)
        yield replace(found, terms=terms, wording=wording)


def _wording(text: Reading) -> str:
    """Without case, inflection and punctuation."""
    return " ".join([*(token.term for token in text.tokens), *_SIGNS.findall(text.text)])


def _is_unsolved(answer: str, key: str, question: str) -> bool:
    """It has the key's value, but is just what the question gave: "Simplify 6/8"."""
    given, wanted, asked = map(formulas.plain, (answer, key, question))
    return not given.isalpha() and given in asked and wanted not in asked and given not in wanted


def _is_copy(answer: Reading, key: Reading, asked: set[str]) -> bool:
    """Of the question, unless the key too has just its words."""
    stems: Sequence[set[str]] = [{word.stem for word in text.words} for text in (answer, key)]
    return len(asked) > 1 and answer.verdict is None and stems[0] == asked != stems[1]
