"""What grading finds of one answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum


class Flag(StrEnum):
    """Why a person should look at an answer."""

    NO_ANSWER = "no answer"
    DENIES = "denies the key"
    OTHER_THING = "names something else"
    OTHER_WORDS = "in other words than the key"
    OTHER_ORDER = "in another order than the key"
    PADDED = "padded"
    SEVERAL = "gives several answers"
    OTHER_FORM = "in another form than the key"
    CLOSE = "close to the key"
    UNIT = "check the unit"
    CAPITALS = "check the capitals"
    SPREADSHEET = "changed by the spreadsheet"
    UNEXPECTED_MARK = "marked unlike similar answers"


@dataclass(frozen=True)
class Assessment:
    """`covers` and `misses` are parts of the key, and `evidence` the answer's words that count."""

    score: float
    covers: Sequence[str] = ()
    misses: Sequence[str] = ()
    flags: Sequence[Flag] = ()
    evidence: Sequence[str] = ()
    is_settled: bool = False  # It is plainly right or wrong, so marks for others do not move it.
    terms: frozenset[str] = field(default=frozenset(), repr=False)  # by which answers are alike,
    wording: str = field(default="", repr=False)  # and by which they are the same
