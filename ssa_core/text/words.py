"""What is done to a word's letters in every language."""

import unicodedata

import regex

_MOST_MARKS = 30  # in a row, by Unicode's stream-safe format
_TOO_MANY_MARKS = regex.compile(rf"[\p{{M}}\uff9e\uff9f]{{{_MOST_MARKS + 1}}}")

# Soft hyphens, joiners and direction marks, which lie inside a word and are then dropped.
INVISIBLE = r"\u00ad\u200c-\u200f\u2060\ufe00-\ufe0f\ufeff"
_ACCENTS = regex.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_QUALIFIER = regex.compile(r"\([^()]*+\)$")

# Letters that Unicode does not take apart, as they are typed on a keyboard that lacks them.
_TYPED = str.maketrans(
    dict(zip("łøđðħıŧŋ", "loddhitn", strict=True)) | {"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"}
)


def is_number(word: str) -> bool:
    """Whether a folded word or a key is a number, perhaps with a sign or a unit."""
    return word[:1].isdigit() or (word[:1] in ("-", "±") and word[1:2].isdigit())


def can_normalize(text: str) -> bool:
    """Normalizing takes time in the square of a run of marks, and no real text has a long one."""
    return len(text) <= _MOST_MARKS or not _TOO_MANY_MARKS.search(text)


def without_marks(word: str) -> str:
    """Without combining accents. The marks of Indic and East Asian scripts stay."""
    if word.isascii() or not can_normalize(word):
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))


def without_accents(word: str) -> str:
    """A folded word as it is typed in haste: łódź is lodz."""
    return word if word.isascii() else without_marks(word).translate(_TYPED)


def without_qualifier(title: str) -> str:
    """Makes "Mercury" of "Mercury (planet)"."""
    return str(_QUALIFIER.sub("", title)).rstrip()
