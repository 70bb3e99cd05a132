"""Gives each number one spelling, however its language writes it: 1,000.5 is 1000.5."""

import re
import unicodedata
from functools import cache

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
FRACTIONS = "¼½¾⅐-⅞"
_THIN_SPACE = "\u202f"

_EXPONENT = re.compile(f"[⁺⁻]?[{SUPERSCRIPTS}]+")
_WHOLE_AND_FRACTION = re.compile(rf"(?<=\d)(?=[{FRACTIONS}])")
_SIGNS = str.maketrans({"−": "-", "–": "-", "⁄": "/", "٫": ".", "٬": " ", "’": " ", "'": " "})
_SPACED = {
    True: re.compile(r"\d(?<![\w.,]\d)\d{0,2}+(?:[ \xa0\u2009]\d{3}(?!\d)|){1,6}+"),
    False: re.compile(r"\d(?<![\w.,]\d)\d{0,2}+(?:[\u2009]\d{3}(?!\d)|){1,6}+"),
}
_PLAIN = {True: re.compile(r"[0-9]++(?:\.[0-9]++)?[a-z]*"), False: re.compile("[0-9]++[a-z]*")}
_ANY_SPACED = re.compile(r"\d[ \xa0\u2009]\d\d\d")


def with_thousands_joined(text: str, decimal: str) -> str:
    """Makes one token of 1 000 000. Where decimals have a point, only a thin space does that."""
    if (decimal == "." and "\u2009" not in text) or not _ANY_SPACED.search(text):
        return text
    return _SPACED[decimal != "."].sub(lambda found: _THIN_SPACE.join(found[0].split()), text)


def number_spelling(written: str, decimal: str) -> str:
    """With ASCII digits, no separator of thousands, a decimal point, and no plus sign."""
    if _PLAIN[decimal == "."].fullmatch(written):
        return written
    text = _WHOLE_AND_FRACTION.sub("+", _EXPONENT.sub(r"^\g<0>", written))
    text = unicodedata.normalize("NFKC", text).lower().translate(_SIGNS).replace("^+", "^")
    if not text.isascii():
        text = "".join(str(unicodedata.decimal(c, c)) for c in text)
    if found := _pattern(decimal).fullmatch(text):
        sign, whole, decimals, rest = found.groups("")
        digits = "".join(filter(str.isdigit, whole))
        text = sign + (digits or "0") + (decimals and f".{decimals}") + rest
    return text.removeprefix("+").replace("e+", "e").replace(" ", "")


@cache
def _pattern(decimal: str) -> re.Pattern[str]:
    """A point that parts no thousands is a decimal point in any language."""
    thousands = "[ ,]" if decimal == "." else "[ .]"
    grouped = rf"[1-9]\d{{0,2}}(?:{thousands}\d\d)*(?:{thousands}\d{{3}})+"  # Indian ones too
    return re.compile(rf"([-+±]?)({grouped}|\d*)(?:[.{decimal}](\d+))?(?![\d.,/ ])(.*)")
