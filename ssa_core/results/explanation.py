"""What `Model.explain` gives: a score in parts, each with what carries it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape

from ssa_core.results import explanation_html
from ssa_core.results.html import notebook_cell
from ssa_core.results.parts import ChosenSense, Evidence, GuessedWord, Pairing, Part, strongest
from ssa_core.results.summary import standing_of, summary_of

TINY_PART, TINY_SHARE = 0.01, 0.03  # A part under either amount is shown with the other tiny ones.


@dataclass(frozen=True)
class Explanation:
    """The parts add up to the score."""

    score: float
    parts: Sequence[Part]
    pairings: Sequence[Pairing] = ()  # the evidence of the part "pairings", taken apart
    senses: Sequence[ChosenSense] = ()
    guesses: Sequence[GuessedWord] = ()
    percentile: float | None = None  # of random pairs so long, the percentage that score lower
    shared: Sequence[str] = ()  # the terms that both sides have, heaviest first
    unknown_titles: Sequence[str] = ()  # of wiki links that name no concept
    texts: Sequence[str] = field(default=("", ""), compare=False)
    urls: Mapping[str, str | None] = field(default_factory=dict, compare=False)  # of its titles

    @property
    def summary(self) -> str:
        """One plain sentence: how closely the two are related, and why."""
        own = [*self.texts, *(sense.title for sense in self.senses)]
        return summary_of(self.score, self.parts, self.pairings, self.shared, own)

    @property
    def standing(self) -> str:
        """A sentence on `percentile`, or "" for a pair that could not be scored."""
        return "" if self.percentile is None else standing_of(self.percentile)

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
        """How the words were read, in a sentence for each sense, guess and unknown title."""
        notes = [f'"{words}" is taken as {title}' for _, words, title in self.senses]
        for _, word, pieces in self.guesses:
            quoted = " and ".join(f'"{piece}"' for piece in pieces)
            notes.append(f'"{word}" is unknown, and guessed from {quoted}')
        notes += [
            f"[[{title}]] names no concept, and is read as words" for title in self.unknown_titles
        ]
        return [*dict.fromkeys(notes)]

    def html(self, top: int | None) -> str:
        """The body of a page, or of a notebook's cell."""
        (a, b), url_of = self.texts, self.urls.get
        sections = {
            "How the words are read": explanation_html.reading(
                self.senses, self.guesses, self.unknown_titles, url_of
            ),
            "Word pairings": explanation_html.pairings(self.pairings),
            "Shared concepts": explanation_html.concepts(self.concepts[:top], url_of),
            "What the score is made of": explanation_html.parts(self.shown_parts(), self.score),
        }
        body = "".join(
            f"<section><h2>{name}</h2>{content}</section>\n"
            for name, content in sections.items()
            if content
        )
        return (
            f'<header><p class="a" dir="auto">{escape(a)}</p>'
            f"<h1>{self.score:.2f}<small>related, from 0 to 1</small></h1>"
            f'<p class="b" dir="auto">{escape(b)}</p></header>\n'
            f'<main><p class="summary">{escape(self.summary)} {self.standing}</p>\n{body}</main>'
        )

    def __repr__(self) -> str:
        parts = ", ".join(f"{part.name} {part.score:.3f}" for part in self.parts)
        return f"Explanation({self.score:.3f}: {parts})"

    def _repr_html_(self) -> str:
        return notebook_cell(self.html(12))

    def __str__(self) -> str:
        lines = [f"{self.score:.3f}", *filter(None, [self.summary, self.standing])]
        for part in self.shown_parts():
            names = "; ".join(name for name, _ in part.evidence)
            lines.append(f"  {part.score:.3f}  {part.name:<8}  {names}".rstrip())
        return "\n".join([*lines, *(f"  {note}" for note in self.notes())])
