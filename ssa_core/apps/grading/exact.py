"""Keys that are right or wrong as a whole: a number, letters, yes or no, or a formula."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ssa_core.apps.grading import formulas
from ssa_core.apps.grading.findings import Flag
from ssa_core.apps.grading.reading import Language
from ssa_core.apps.grading.typed import differ_by_case
from ssa_core.text.numbers import FRACTIONS, number_spelling

CLOSE = 0.01  # A number within this share of the key may be rounded otherwise.

_POWER = r"(?:\^|\*\*) ?(?:[({] ?[-+]?\d\d? ?[)}]|[-+]?\d\d?(?![\d.]\d))|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}"
_NUMBER = re.compile(
    r"(?<![\w.,^])(?P<sign>^[-–] |[-+]?)(?P<currency>[$€£¥]?)"
    rf"(?:(?P<base>[1-9]\d{{0,2}}) ?(?P<alone>{_POWER})|"
    rf"(?P<digits>\d{{0,3}} ?[{FRACTIONS}]|(?:\d{{1,9}} )?\d{{1,9}} ?[/⁄] ?\d{{1,9}}"
    r"|(?:\d{1,3}(?:[ ']\d{3}(?!\d)){1,9}|\d{1,30}|(?=\.\d))"
    r"(?:[.,]\d{3}(?: \d{3}(?!\d)){0,9} \d{1,3}(?!\d|[.,/]\d)|(?:[.,]\d{1,30}){0,9}))"
    rf"(?:[eE](?P<power>[-+]?\d\d?)|\s?[xX×*·⋅]\s?10 ?(?P<raised>{_POWER}))?)"
    r"(?: ?(?P<unit>[%‰°][CF]?|[^\W\d_][^\s,;.()]*))?"
)
_FACTOR = re.compile("^[xyzabnπ]($|[-+*=^])")  # After a number, it is no unit: 4x.
_LETTERS = re.compile(r"\(?[^\W\d_][.)]?(?:(?:[,;&+ ]| and )+\(?[^\W\d_][.)]?){0,5}")
_LETTER = re.compile(r"(?<![\w'’.-])[^\W\d_](?![\w'’-]|\.\w)")


class Verdict(NamedTuple):
    """On one answer."""

    is_right: bool
    flag: Flag | None = None


class Quantity(NamedTuple):
    """A number, and the word or sign beside it."""

    value: Fraction
    unit: str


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
    found = _NUMBER.fullmatch(_with_signs(bare, keys))
    is_product = found and found["unit"] and " " not in bare and _FACTOR.search(found["unit"])
    if ((found and not is_product) or bare.lower() in keys.lists.numbers) and (
        wanted := [*_quantities(bare, keys)]
    ):
        given = {number.value for number in _quantities(question, keys)}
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
    result[-1] = _with_signs(result[-1].strip(), language)
    found = [*_quantities(result[-1], language)]
    found = [n for n in found if n.value == key.value or n.value not in given] or found
    right = [number for number in found if number.value == key.value]
    if not right:
        if any(_as_share(number) == _as_share(key) for number in found[:1]) and not found[1:]:
            return Verdict(True, Flag.OTHER_FORM)
        rounded = key.value.denominator > 1 and any(
            abs(n.value - key.value) <= CLOSE * abs(key.value) for n in found
        )
        if key.unit and any(n.unit and _singular(n.unit) != _singular(key.unit) for n in found):
            return Verdict(False, Flag.UNIT)  # 5000 g may be meant for 5 kg.
        has_digits = any(map(str.isnumeric, answer))
        return Verdict(False, Flag.CLOSE if rounded else None if has_digits else Flag.OTHER_FORM)
    if len(right) < len(found):
        return Verdict(False, Flag.SEVERAL)
    is_bound = re.search(
        r"[<>≤≥≠√*×^]|\w\(", _NUMBER.sub("#", result[-1])
    ) or language.lists.bounds & {*language.spellings(result[-1])} - {key.unit}
    if is_bound or (right[0].unit != key.unit and _FACTOR.search(right[0].unit)):
        return Verdict(False, Flag.OTHER_FORM)
    if any(map(differ_by_case, *(re.findall(r"[^\W\d]+", n.unit) for n in (key, right[0])))):
        return Verdict(False, Flag.UNIT)
    if key.unit and _singular(right[0].unit) != _singular(key.unit):
        # It may be left out, or be a longer way to write the same: kg, kilograms.
        short, long = sorted((key.unit.lower(), right[0].unit.lower()), key=len)
        is_written_out = len(long) > 3 and re.match(".*".join(map(re.escape, short)), long)
        return Verdict(not right[0].unit or short == long or bool(is_written_out), Flag.UNIT)
    if not key.unit and right[0].unit in ("%", "‰"):
        return Verdict(True, Flag.UNIT)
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


def _quantities(text: str, language: Language) -> Iterator[Quantity]:
    """Those in digits or, failing any, one that is a word."""
    found: Sequence[re.Match[str]] = [*_NUMBER.finditer(_with_signs(text, language))]
    for number in found:
        power = number["power"] or number["raised"] or number["alone"] or "0"
        power = unicodedata.normalize("NFKC", power).replace("−", "-").strip("^*({ })")
        scale = Fraction(number["base"] or 10) ** int(power) * (
            -1 if number["sign"].strip() in [*"-–"] else 1
        )
        for value in _values(number["digits"] or "1", language.decimal):
            yield Quantity(value * scale, number["currency"] or number["unit"] or "")
    words, numbers = () if found else language.spellings(text), language.lists.numbers
    if [*filter(language.is_content, words)] in ([word] for word in numbers):  # not "twenty-two"
        yield from (Quantity(Fraction(numbers[word]), "") for word in words if word in numbers)


def _with_signs(text: str, language: Language) -> str:
    """With % for "percent", and - for an opening "minus"."""
    return language.lists.minus.sub("-", language.lists.percent.sub("%", text))


def _values(digits: str, decimal: str) -> list[Fraction]:
    """One; or several of a list such as "1,2,3"; or none of a date or a division by 0."""
    if re.search(f"[/⁄{FRACTIONS}]", digits):
        parts = re.sub(f"[{FRACTIONS}]", r" \g<0>", re.sub(" ?[/⁄] ?", "/", digits))
        parts = unicodedata.normalize("NFKC", parts).replace("⁄", "/")
        return [] if re.search("/0+$", parts) else [sum(map(Fraction, parts.split()), Fraction())]
    if grouped := re.fullmatch(r"(.*)[.,](\d{3}(?: \d+)+)", digits):  # 0.015 625
        digits = f"{grouped[1]}{decimal}{grouped[2].replace(' ', '')}"
    spelled = number_spelling(digits, decimal)
    if spelled.count(",") == 1 and "." not in spelled:  # It parts no thousands: 3,5.
        spelled = spelled.replace(",", ".")
    return [Fraction(part) for part in spelled.split(",") if part.count(".") < 2]


def _as_share(number: Quantity) -> Fraction:
    return number.value / 100 if number.unit == "%" else number.value


def _singular(unit: str) -> str:
    unit = unicodedata.normalize("NFKC", unit).replace("^", "")
    return unit.lower().removesuffix("s") if unit[2:] else unit
