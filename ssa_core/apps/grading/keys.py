"""A key as a teacher writes it: "uses light [2]; makes sugar [1] | photosynthesis [3]"."""

import re
from typing import NamedTuple

_ALTERNATIVES = re.compile(r"\s\|\s")
_MARKS = re.compile(
    r"(?<=\s)(?P<bracket>[(\[])(?P<marks>\d\d?(?:[.,]\d\d?)?) ?"
    r"(?P<unit>marks?|points?|pts?|p)?\.?[)\]]",
    re.IGNORECASE,
)
_BETWEEN = " \t\r\n;,.•"


class Point(NamedTuple):
    """A part of a key. Its marks are None if the key gives none."""

    text: str
    marks: float | None = None


def alternatives(cell: str) -> list[str]:
    """The keys of a cell, which has " | " between them."""
    return [key.strip() for key in _ALTERNATIVES.split(cell) if key.strip()]


def points_of(key: str) -> list[Point]:
    """Each point ends with its marks in brackets. A lone "(2)" is plain text."""
    points, start, found = [], 0, [*_MARKS.finditer(key)]
    for marks in found:
        text, start = key[start : marks.start()].strip().lstrip(_BETWEEN), marks.end()
        points.append(Point(text, float(marks["marks"].replace(",", "."))))
    is_clear = found and (found[1:] or found[0]["unit"] or found[0]["bracket"] == "[")
    is_whole = not key[start:].strip(_BETWEEN) and all(p.text and p.marks for p in points)
    return points if is_clear and is_whole else [Point(key.strip())]


def total_marks(key: str) -> float:
    """Of all its points, or 0 if it gives none."""
    return sum(point.marks or 0 for point in points_of(key))
