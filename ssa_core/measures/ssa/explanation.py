"""What `Model.explain` gives: a score in parts, each with what carries it."""

import reprlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import NamedTuple

Evidence = list[tuple[str, float]]

TINY_PART, TINY_SHARE = 0.01, 0.03  # A part under either amount is shown with the other tiny ones.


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


@dataclass(frozen=True)
class Explanation:
    """The parts add up to the score."""

    score: float
    parts: Sequence[Part]
    pairings: Sequence[Pairing] = ()  # the evidence of the part "pairings", taken apart
    senses: Sequence[ChosenSense] = ()
    guesses: Sequence[GuessedWord] = ()
    texts: Sequence[str] = field(default=("", ""), compare=False)
    urls: Mapping[str, str | None] = field(default_factory=dict, compare=False)  # of its titles

    @property
    def concepts(self) -> Evidence:
        """The shared concepts, with what each adds to the parts "concepts" and "senses"."""
        shares: defaultdict[str, float] = defaultdict(float)
        for part in self.parts:
            for title, share in part.evidence if part.name in ("concepts", "senses") else ():
                shares[title] += share
        return strongest(shares.items(), None)

    def shown_parts(self) -> list[Part]:
        """The parts to show to people. The tiny ones are gathered in one, "other"."""
        least = min(max(TINY_PART, TINY_SHARE * self.score), self.score / 10)
        tiny = strongest(((p.name, p.score) for p in self.parts if p.score < least), None)
        other = [Part("other", sum(score for _, score in tiny), tiny)] if tiny else []
        return [*(part for part in self.parts if part.score and part.score >= least), *other]

    def notes(self) -> list[str]:
        """How the words were read, in a sentence for each sense and guess."""
        notes = [f'"{words}" is taken as {title}' for _, words, title in self.senses]
        for _, word, pieces in self.guesses:
            quoted = " and ".join(f'"{piece}"' for piece in pieces)
            notes.append(f'"{word}" is unknown, and guessed from {quoted}')
        return [*dict.fromkeys(notes)]

    def __repr__(self) -> str:
        parts = ", ".join(f"{part.name} {part.score:.3f}" for part in self.parts)
        return f"Explanation({self.score:.3f}: {parts})"

    def _repr_html_(self) -> str:
        return str(resolve_name("ssa_core.apps.notebooks:explanation_html")(self))

    def __str__(self) -> str:
        lines = [f"{self.score:.3f}"]
        for part in self.shown_parts():
            names = "; ".join(name for name, _ in part.evidence)
            lines.append(f"  {part.score:.3f}  {part.name:<8}  {names}".rstrip())
        return "\n".join([*lines, *(f"  {note}" for note in self.notes())])


def strongest(evidence: Iterable[tuple[str, float]], top: int | None) -> Evidence:
    """The best of those above 0."""
    return sorted((item for item in evidence if item[1] > 0), key=lambda item: -item[1])[:top]
