"""Splits text into words."""

import unicodedata

import regex

_MOST_MARKS = 30  # in a row, by Unicode's stream-safe format
_TOO_MANY_MARKS = regex.compile(rf"[\p{{M}}\uff9e\uff9f]{{{_MOST_MARKS + 1}}}")

# Marks belong to their word: Python's \w would break Devanagari and vowelled Arabic at each one.
# So do soft hyphens, joiners and direction marks, which are invisible and are then dropped.
_INVISIBLE = r"\u00ad\u200c-\u200f\u2060\ufe00-\ufe0f\ufeff"
WORD_CHARACTER = rf"[\p{{L}}\p{{Nd}}\p{{M}}{_INVISIBLE}]"
_WORD = regex.compile(rf"[\p{{L}}\p{{Nd}}]{WORD_CHARACTER}*")
_INVISIBLES = regex.compile(f"[{_INVISIBLE}]")
_ACCENTS = regex.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_QUALIFIER = regex.compile(r"\([^()]*+\)$")
_ASCII_WORDS = bytes(n if chr(n).isalnum() else 32 for n in range(256)).lower()


def split_words(text: str) -> list[str]:
    """The runs of letters and digits in a text, in lower case and in one Unicode form."""
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS).decode().split()
    return [word.lower() if word.isascii() else _fold(word) for word in _WORD.findall(text)]


def can_normalize(text: str) -> bool:
    """Normalizing takes time in the square of a run of marks, and no real text has a long one."""
    return len(text) <= _MOST_MARKS or not _TOO_MANY_MARKS.search(text)


def _fold(word: str) -> str:
    if not can_normalize(word := _INVISIBLES.sub("", word)):
        return word
    folded = unicodedata.normalize("NFKC", word).casefold()
    # Folding the Turkish İ leaves a second dot on the i.
    return unicodedata.normalize("NFC", folded.replace("i\u0307", "i"))


def without_accents(word: str) -> str:
    """A folded word as it is typed in haste. The marks of Indic and East Asian scripts stay."""
    if word.isascii() or not can_normalize(word):
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))


def without_qualifier(title: str) -> str:
    """Makes "Mercury" of "Mercury (planet)"."""
    return str(_QUALIFIER.sub("", title)).rstrip()
