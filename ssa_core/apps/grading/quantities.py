"""Reads numbers and their units, as people type them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ssa_core.apps.grading.reading import Language
from ssa_core.apps.grading.typed import differ_by_case
from ssa_core.apps.grading.wordlists import Wordlists
from ssa_core.text.numbers import FRACTIONS, number_spelling

_POWER = r"(?:\^|\*\*) ?(?:[({] ?[-+]?\d\d? ?[)}]|[-+]?\d\d?(?![\d.]\d))|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}"
NUMBER = re.compile(
    r"(?<![\w.,^])(?P<sign>^[-–] |[-+]?)(?P<currency>[$€£¥]?)"
    rf"(?:(?P<base>[1-9]\d{{0,2}}) ?(?P<alone>{_POWER})|"
    rf"(?P<digits>\d{{0,3}} ?[{FRACTIONS}]|(?:\d{{1,9}} )?\d{{1,9}} ?[/⁄] ?\d{{1,9}}"
    r"|(?:\d{1,3}(?:[ ']\d{3}(?!\d)){1,9}|\d{1,30}|(?=\.\d))"
    r"(?:[.,]\d{3}(?: \d{3}(?!\d)){0,9} \d{1,3}(?!\d|[.,/]\d)|(?:[.,]\d{1,30}){0,9}))"
    rf"(?:[eE](?P<power>[-+]?\d\d?)|\s?[xX×*·⋅]\s?10 ?(?P<raised>{_POWER}))?)"
    r"(?: ?(?P<unit>[%‰°][CF]?|[^\W\d_][^\s,;.()]*))?"
)


class Quantity(NamedTuple):
    """A number, and the word or sign beside it."""

    value: Fraction
    unit: str


def quantities(text: str, language: Language) -> Iterator[Quantity]:
    """Those in digits or, failing any, one that is a word."""
    found: Sequence[re.Match[str]] = [*NUMBER.finditer(with_signs(text, language))]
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


def with_signs(text: str, language: Language) -> str:
    """With % for "percent", - for an opening "minus", and a power of ten for "million"."""
    lists = language.lists

    def power(found: re.Match[str]) -> str:
        exponent = lists.powers.get(found[1].lower())
        return f"e{exponent}" if exponent else found[0]

    text = re.sub(r"(?<=\d) ([^\W\d]+)", power, text)
    return lists.minus.sub("-", lists.percent.sub("%", text))


def is_same_unit(a: str, b: str, lists: Wordlists) -> bool:
    """By their symbols. A name that the list lacks may spell the symbol out: kg, Kilogramm."""
    first, second = (_symbol(unit, lists) for unit in (a, b))
    if first.lower() == second.lower():
        return not differ_by_case(first, second)
    short, long = sorted((first.lower(), second.lower()), key=len)
    is_name = long.isalpha() and len(long) > 4 and long not in lists.units.values()
    return is_name and re.match(".*".join(map(re.escape, short)), long) is not None


def _symbol(unit: str, lists: Wordlists) -> str:
    unit = unicodedata.normalize("NFKC", unit).replace("^", "")
    for name in (unit.lower(), unit.lower().removesuffix("s"), unit.lower().removesuffix("es")):
        for prefix, letter in {"": "", **lists.unit_prefixes}.items():
            if name.startswith(prefix) and name[len(prefix) :] in lists.units:
                return letter + lists.units[name[len(prefix) :]]
    return unit[1:] if unit in ("°C", "°F") else unit


def _values(digits: str, decimal: str) -> list[Fraction]:
    """One; or several of a list such as "1,2,3"; or none of a date or a division by 0."""
    if re.search(f"[/⁄{FRACTIONS}]", digits):
        parts = re.sub(f"[{FRACTIONS}]", r" \g<0>", re.sub(" ?[/⁄] ?", "/", digits))
        parts = unicodedata.normalize("NFKC", parts).replace("⁄", "/")
        return [] if re.search("/0+$", parts) else [sum(map(Fraction, parts.split()), Fraction())]
    if grouped := re.fullmatch(r"(.*)[.,](\d{3}(?: \d+)+)", digits):  # 0.015 625
        digits = f"{grouped[1]}{decimal}{grouped[2].replace(' ', '')}"
    if re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}(\1\d{3})+", digits):  # Two marks part thousands.
        digits = re.sub(r"\D", "", digits)
    spelled = number_spelling(digits, decimal)
    if spelled.count(",") == 1 and "." not in spelled:  # It parts no thousands: 3,5.
        spelled = spelled.replace(",", ".")
    return [Fraction(part) for part in spelled.split(",") if part.count(".") < 2]


def as_share(number: Quantity) -> Fraction:
    """50% is a half."""
    return number.value / 100 if number.unit == "%" else number.value
