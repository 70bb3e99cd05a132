"""A hit, why it was found, and how a notebook shows that."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np

from ssa_core.analysis.terms import terms_of
from ssa_core.apps.search.engine import Engine
from ssa_core.apps.search.indexing import (
    LEAST_MENTION,
    LONGEST_TITLE,
    read_passages,
    term_texts,
    titled,
)
from ssa_core.apps.search.queries import Asked
from ssa_core.model import Model
from ssa_core.results.html import MOST_CHARACTERS, concept_link, notebook_cell

Match = tuple[int, int, str]  # a place, and the query's word

MOST_HITS = 20  # that are drawn
MOST_SHARE = 0.3  # of the other documents. A concept that more of them mention is no reason.


class _Hit(NamedTuple):
    number: int  # from 0, in the order of adding. It stays when others are removed.
    score: float
    title: str
    text: str


class Hit(_Hit):
    """A document that a search found. It also has the attributes below."""

    id: str = ""  # or else its number
    has_id: bool = False
    heading: str = ""  # its title, unless that is only an id
    fields: Mapping[str, Any] = {}
    passage: tuple[int, int] = 0, 0  # the place of the best one in `text`
    parts: Mapping[str, float] = {}

    def __repr__(self) -> str:
        start = f"Hit(number={self.number}, score={self.score}, title={self.title!r}"
        return f"{start}, text={self.text[:100] + '...' * (len(self.text) > 100)!r})"


class Reasons(NamedTuple):
    """For one query."""

    model: Model
    engine: Engine
    asked: Asked

    def matches(self, hit: Hit) -> list[Match]:
        """In the passage, by their places in the whole text."""
        start, stop = hit.passage
        return [(start + a, start + b, word) for a, b, word in self._matches(hit.text[start:stop])]

    def title_matches(self, hit: Hit) -> list[Match]:
        """In the title."""
        return self._matches(hit.heading[:LONGEST_TITLE])

    def concepts(self, hit: Hit, top: int = 3) -> list[str]:
        """Those that the passage mentions and the query can name, the rarest first."""
        _, links = read_passages(self.model, [titled(hit.heading, hit.text[slice(*hit.passage)])])
        if not (links and self.model.has_names()):
            return []
        corrected = (word.corrected for word in self.asked.words)
        named = self.model.linker().read([self.asked.prose, *corrected]).candidates.concepts
        shared = np.intersect1d(links.concepts[links.scores >= LEAST_MENTION], named).tolist()
        counts = {own: self.engine.searcher.doc_freq("concepts", own) for own in shared}
        rare = [own for own in shared if counts[own] - 1 <= MOST_SHARE * len(self.engine)]
        best = dict.fromkeys([*self.asked.concepts, *sorted(rare, key=counts.__getitem__)])
        return [*map(self.model.concept_columns.title, best)][:top]

    def drawn(self, hits: Sequence[Hit]) -> str:
        """Each hit's best passage with its matching words marked, and why it has its score."""
        notes, rows = "".join(f"<p>{escape(note)}</p>" for note in self.asked.notes()), []
        for hit in hits[:MOST_HITS]:
            concepts = ", ".join(
                concept_link(t, self.model.article_url(t)) for t in self.concepts(hit)
            )
            parts = ", ".join(f"{name} {n:.2f}" for name, n in hit.parts.items() if n >= 0.005)
            title = "".join(_marked(hit.heading, self.title_matches(hit), 0, len(hit.heading)))
            passage = "".join(_marked(hit.text, self.matches(hit), *hit.passage))
            rows.append(
                f'<tr><td class="number">{hit.score:.3f}</td><td style="--sure: 0.6">'
                f'<b dir="auto">{title}</b><p class="text" dir="auto">{passage}</p>'
                f"<small>{' · '.join(filter(None, [concepts, parts]))}</small></td></tr>"
            )
        more = f"<p>and {len(hits) - MOST_HITS:,} more</p>" * (len(hits) > MOST_HITS)
        return notebook_cell(
            notes + (f"<table>{''.join(rows)}</table>{more}" if rows else "<p>No hits.</p>")
        )

    def _matches(self, text: str) -> list[Match]:
        asked = {term: word.spelling for word in self.asked.words for term in word.terms}
        analyzer = self.model.analyzer(self.model.languages[1])
        terms, matched = terms_of(analyzer, [text]), dict[tuple[int, int], str]()
        stems = term_texts(analyzer.language, terms.words())
        for start, stop, term in zip(
            terms.starts.tolist(), terms.stops.tolist(), stems, strict=True
        ):
            if term in asked and start < stop:
                matched.setdefault((start, stop), asked[term])
        return [(*span, word) for span, word in matched.items()]


def _marked(text: str, matches: list[Match], done: int, stop: int) -> Iterator[str]:
    for start, end, asked in matches:
        words = escape(text[start:end])
        yield f'{escape(text[done:start])}<mark title="{escape(asked)}">{words}</mark>'
        done = end
    yield escape(text[done : min(stop, done + MOST_CHARACTERS)])
