"""Keys that are right or wrong as a whole: a number, letters, yes or no, or a formula."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ssa_core.apps.grading import formulas
from ssa_core.apps.grading.findings import Flag
from ssa_core.apps.grading.quantities import (
    NUMBER,
    Quantity,
    as_share,
    is_same_unit,
    quantities,
    with_signs,
)
from ssa_core.apps.grading.reading import Language
from ssa_core.apps.grading.typed import differ_by_case

CLOSE = 0.01  # A number within this share of the key may be rounded otherwise.

_FACTOR = re.compile("^[xyzabnπ]($|[-+*=^])")  # After a number, it is no unit: 4x.
_RATIO = re.compile(r"\d{1,9}(?: ?: ?\d{1,9}){1,20}")
_LETTERS = re.compile(r"\(?[^\W\d_][.)]?(?:(?:[,;&+ ]| and )+\(?[^\W\d_][.)]?){0,5}")
_LETTER = re.compile(r"(?<![\w'’.-])[^\W\d_](?![\w'’-]|\.\w)")


class Verdict(NamedTuple):
    """On one answer."""

    is_right: bool
    flag: Flag | None = None


def exact_judge(
    key: str, question: str, keys: Language, language: Language
) -> Callable[[str], Verdict] | None:
    """What judges answers to a key, or None if the key is in words. `language` is the answers'."""
    bare = key.strip().removesuffix(".")
    letters = _LETTERS.fullmatch(bare) and bare.lower() != bare.upper() and "+" not in bare
    if (truth := keys.lists.truths.get(bare.lower())) is not None and not letters:
        return partial(_by_truth, truth, language)
    if letters:
        return partial(_by_letters, frozenset(_LETTER.findall(bare.upper())), language)
    if _RATIO.fullmatch(bare):
        return partial(_by_ratio, re.findall(r"\d+", bare), language)
    found = NUMBER.fullmatch(with_signs(bare, keys))
    is_product = found and found["unit"] and " " not in bare and _FACTOR.search(found["unit"])
    if ((found and not is_product) or bare.lower() in keys.lists.numbers) and (
        wanted := [*quantities(bare, keys)]
    ):
        given = {number.value for number in quantities(question, keys)}
        return partial(_by_number, wanted[0], given, language)
    return partial(_by_formula, bare, language) if is_product or formulas.is_formula(bare) else None


def _by_truth(truth: bool, language: Language, answer: str) -> Verdict:
    truths, words = language.lists.truths, language.spellings(answer)
    said = [truths[word] for word in words if word in truths and (word[1:] or not words[1:])]
    if len({*said}) > 1 and len(words) <= 3:
        return Verdict(False, Flag.SEVERAL)
    if said and words[0] in truths:
        is_clear = language.read(answer).verdict is not None or not words[1:]
        # Before a content word, "no" is no verdict: "no clue at all".
        return Verdict(is_clear and said[0] == truth, None if is_clear else Flag.OTHER_FORM)
    is_negated = not language.negations.isdisjoint({*words} - truths.keys())
    return Verdict(bool(said) and (said[0] != is_negated) == truth, Flag.OTHER_FORM)


def _by_letters(letters: frozenset[str], language: Language, answer: str) -> Verdict:
    """In a sentence, a letter is a capital or has a bracket, and is not the word "A" or "I".

    The key may be T or F, for true or false.
    """
    bare, truths = answer.strip().removesuffix("."), language.lists.truths
    truth = truths.get("".join(letters).lower()) if len(letters) == 1 else None
    if truth is not None and bare[1:] and bare.lower() in truths:
        return Verdict(truths[bare.lower()] == truth)
    if _LETTERS.fullmatch(bare) or len(bare) == len(letters):
        return Verdict({*(_LETTER.findall(bare.upper()) or bare.upper())} == letters)
    said = set()
    for found in _LETTER.finditer(bare):
        after = bare[found.end() : found.end() + 40]
        following = "".join(after.split()[:1]) if after[:1] == " " else ""
        # The article stands before a content word, and the pronoun before any.
        is_word = following and (
            found[0] == "I" or (found[0] == "A" and language.is_content(following))
        )
        if not is_word and (found[0].isupper() or after[:1] in ("", ")") or len(bare) < 8):
            said.add(found[0].upper())
    if said > letters or (said and not language.lists.choices.isdisjoint(language.spellings(bare))):
        return Verdict(False, Flag.SEVERAL)
    return (
        _unless_denied(said == letters, answer, language)
        if said
        else Verdict(False, Flag.OTHER_FORM)
    )


def _by_number(key: Quantity, given: set[Fraction], language: Language, answer: str) -> Verdict:
    """Numbers of the question do not count, nor does the working before an equals sign."""
    result = [side for side in answer.split("=") if re.search(r"\d", side)] or [answer]
    result[-1] = with_signs(result[-1].strip(), language)
    found = [*quantities(result[-1], language)]
    found = [n for n in found if n.value == key.value or n.value not in given] or found
    right = [number for number in found if number.value == key.value]
    if not right:
        if any(as_share(number) == as_share(key) for number in found[:1]) and not found[1:]:
            return Verdict(True, Flag.OTHER_FORM)
        rounded = key.value.denominator > 1 and any(
            abs(n.value - key.value) <= CLOSE * abs(key.value) for n in found
        )
        if key.unit and any(
            n.unit and not is_same_unit(key.unit, n.unit, language.lists) for n in found
        ):
            return Verdict(False, Flag.UNIT)  # 5000 g may be meant for 5 kg.
        has_digits = any(map(str.isnumeric, answer))
        return Verdict(False, Flag.CLOSE if rounded else None if has_digits else Flag.OTHER_FORM)
    if len(right) < len(found):
        return Verdict(False, Flag.SEVERAL)
    is_bound = re.search(
        r"[<>≤≥≠√*×^]|\w\(", NUMBER.sub("#", result[-1])
    ) or language.lists.bounds & {*language.spellings(result[-1])} - {key.unit}
    if is_bound or (right[0].unit != key.unit and _FACTOR.search(right[0].unit)):
        return Verdict(False, Flag.OTHER_FORM)
    if any(map(differ_by_case, *(re.findall(r"[^\W\d]+", n.unit) for n in (key, right[0])))):
        return Verdict(False, Flag.UNIT)
    if key.unit and right[0].unit != key.unit:  # It may be left out, or be written out.
        is_same = not right[0].unit or is_same_unit(key.unit, right[0].unit, language.lists)
        is_plural = key.unit[2:] and key.unit.lower().removesuffix("s") == right[
            0
        ].unit.lower().removesuffix("s")
        if not is_plural:
            return Verdict(is_same, Flag.UNIT)
    if not key.unit and right[0].unit in ("%", "‰"):
        return Verdict(True, Flag.UNIT)
    return _unless_denied(True, answer, language)


def _by_ratio(terms: list[str], language: Language, answer: str) -> Verdict:
    """Or a time of day. Its numbers count in their order, whatever stands between them."""
    said = re.findall(r"\d+", answer)
    if [*map(int, terms)] != [int(number[:30]) for number in said]:
        return Verdict(False, None if _RATIO.fullmatch(answer) else Flag.OTHER_FORM)
    return _unless_denied(True, answer, language)


def _by_formula(key: str, language: Language, answer: str) -> Verdict:
    first, second = formulas.plain(key), formulas.plain(answer)
    if first == second:
        return Verdict(True)
    if formulas.stands_in(key, answer):
        return _unless_denied(True, answer, language)
    if first.lower() == second.lower():
        has_both_cases = len({*first}) > len({*first.lower()})  # as G M m has
        if has_both_cases or any(
            map(differ_by_case, *(re.findall(r"\w+", t) for t in (key, answer)))
        ):
            return Verdict(False, Flag.CAPITALS)
        return Verdict(True, Flag.OTHER_FORM)
    if formulas.are_equal(key, answer):
        return Verdict(True, Flag.OTHER_FORM)
    return Verdict(False, None if formulas.is_formula(answer) else Flag.OTHER_FORM)


def _unless_denied(is_right: bool, answer: str, language: Language) -> Verdict:
    is_denied = is_right and any(clause.is_negated for clause in language.read(answer).clauses[:1])
    return Verdict(False, Flag.DENIES) if is_denied else Verdict(is_right)
