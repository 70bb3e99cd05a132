"""When a word's capitals may tell it from another: US from us, and vitamin A from a vitamin.

A token has a `Shape`, and the shapes around it give its `Case`. The corpus then decides which
words with clear capitals are words of their own; for all others, case makes no difference.
"""

from enum import IntEnum
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray


class Shape(IntEnum):
    """What a token looks like. The first three are punctuation."""

    BREAK = 0  # A capital after it says nothing: a full stop, a quote, a new line.
    PAUSE = 1
    HYPHEN = 2  # between two words, with no space
    PLAIN = 3  # in lower case, or in a script without case
    TITLE = 4
    LETTER = 5  # one capital
    PRONOUN = 6  # always written with a capital, as English I is
    ACRONYM = 7  # two or three capitals
    CAPITALS = 8  # more


class Case(IntEnum):
    """What a word's capitals say in its place."""

    NONE = 0
    UNCLEAR = 1  # It opens a sentence, say, or stands among other capitals.
    TITLE = 2
    UPPER = 3

    def form(self, spelling: str) -> str:
        """What a model looks up."""
        return MARK * self + spelling


MARK = "^"


def shape_of(word: str) -> Shape:
    """Of a word as it is written."""
    if word.isupper():
        letters = sum(map(str.isalpha, word))
        return Shape.LETTER if letters == 1 else Shape.ACRONYM if letters < 4 else Shape.CAPITALS
    return Shape.TITLE if word[0].isupper() else Shape.PLAIN


def case_of(earlier: Shape, before: Shape, shape: Shape, after: Shape) -> Case:
    """The case of a word, by its shape and those of two tokens before it and one after."""
    if shape <= Shape.PLAIN:
        return Case.NONE
    if Shape.HYPHEN in (before, after):
        return case_in_compound(shape)
    if shape in (Shape.ACRONYM, Shape.CAPITALS):
        return Case.UNCLEAR if Shape.CAPITALS in (before, after) else Case.UPPER
    if shape is Shape.PRONOUN:  # "World War I ended" and "Elizabeth I", but not "Then I left"
        clear = before is Shape.TITLE and (earlier is not Shape.BREAK or after < Shape.PLAIN)
    else:  # Only a name's last word is sure: in "The Who" it is a name, in "The Beatles" not.
        clear = before is not Shape.BREAK and after not in (Shape.TITLE, Shape.CAPITALS)
    if not clear:
        return Case.UNCLEAR
    return Case.TITLE if shape is Shape.TITLE else Case.UPPER


def case_in_compound(shape: Shape) -> Case:
    """The case of a word beside a hyphen, which depends on nothing else."""
    return {Shape.PLAIN: Case.NONE, Shape.TITLE: Case.UNCLEAR}.get(shape, Case.UPPER)


def cases_in_prose(shapes: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """`case_of` each token. The last ends a text, so it serves as what precedes the first."""
    cases = np.zeros(len(shapes), np.uint8)
    (capitals,) = (shapes > Shape.PLAIN.value).nonzero()
    if len(capitals):
        around = (shapes.take(capitals + step, mode="wrap") for step in (-2, -1, 0, 1))
        cases[capitals] = _case_table()[*around]
    return cases


@cache
def _case_table() -> NDArray[np.uint8]:
    cases = [case_of(*shapes) for shapes in product(Shape, repeat=4)]
    return np.array(cases, np.uint8).reshape([len(Shape)] * 4)


def first_halves(shapes: NDArray[np.integer]) -> NDArray[np.intp]:
    """The place of the first word of each two that a hyphen joins, with no third."""
    hyphens: NDArray[np.intp] = (shapes == Shape.HYPHEN.value).nonzero()[0]
    if not len(hyphens):
        return hyphens
    apart = np.diff(hyphens, prepend=-9, append=len(shapes) + 9) > 2
    hyphens = hyphens[apart[:-1] & apart[1:] & (hyphens > 0) & (hyphens < len(shapes) - 1)]
    return hyphens[(shapes[hyphens - 1] >= Shape.PLAIN) & (shapes[hyphens + 1] >= Shape.PLAIN)] - 1
