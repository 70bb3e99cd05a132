"""The pieces of an `Explanation`."""

import reprlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

Evidence = list[tuple[str, float]]


@dataclass(frozen=True)
class Part:
    """A share of a score. The evidence is strongest first; docs/scoring.md says what it holds."""

    name: str
    score: float
    evidence: Evidence

    def __repr__(self) -> str:
        return f"Part({self.name!r}, {self.score:.3f}, {reprlib.repr(self.evidence)})"


class Pairing(NamedTuple):
    """A word of the first text, one of the second, and what their match adds to the score."""

    a: str
    b: str
    score: float


class ChosenSense(NamedTuple):
    """The concept that a word or name was taken for."""

    side: int  # 0 for the first text, and 1 for the second
    words: str
    title: str


class GuessedWord(NamedTuple):
    """A word that the model never met, and the known ones that stood in for it."""

    side: int
    word: str
    pieces: list[str]


def strongest(evidence: Iterable[tuple[str, float]], top: int | None) -> Evidence:
    """The best of those above 0."""
    return sorted((item for item in evidence if item[1] > 0), key=lambda item: -item[1])[:top]
