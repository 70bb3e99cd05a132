"""What a search gives, and how a notebook shows it."""

from collections.abc import Iterator, Mapping
from html import escape
from typing import NamedTuple, Protocol

from ssa_core.model import Model
from ssa_core.results.html import MOST_CHARACTERS, concept_link, notebook_cell

MOST_HITS = 20  # that are drawn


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
    fields: Mapping[str, str] = {}
    passage: tuple[int, int] = 0, 0  # the place of the best one in `text`
    parts: Mapping[str, float] = {}

    def __repr__(self) -> str:
        start = f"Hit(number={self.number}, score={self.score}, title={self.title!r}"
        return f"{start}, text={self.text[:100] + '...' * (len(self.text) > 100)!r})"


class Searched(Protocol):
    """What gives the reasons for a hit: its `Index`."""

    model: Model

    def matches(self, query: str, hit: Hit) -> list[tuple[int, int, str]]:
        """The matching words."""

    def concepts(self, query: str, hit: Hit) -> list[str]:
        """The shared concepts."""


class Hits(list[Hit]):
    """A list that a notebook draws with the reasons for each hit."""

    index_searched: Searched
    query: str

    def __reduce__(self) -> tuple[object, ...]:
        return list, ([*self],)

    def _repr_html_(self) -> str | None:
        return _html(self) if vars(self) else None


def _html(hits: Hits) -> str:
    """Each hit's best passage with its matching words marked, and why it has its score."""
    index, query, rows = hits.index_searched, hits.query, []
    for hit in hits[:MOST_HITS]:
        titles = index.concepts(query, hit)
        concepts = ", ".join(concept_link(t, index.model.article_url(t)) for t in titles)
        parts = ", ".join(f"{name} {n:.2f}" for name, n in hit.parts.items() if n >= 0.005)
        heading = hit.heading and f'<b dir="auto">{escape(hit.heading)}</b>'
        passage = "".join(_marked(hit, index.matches(query, hit)))
        rows.append(
            f'<tr><td class="number">{hit.score:.3f}</td><td>{heading}'
            f'<p class="text" dir="auto" style="--sure: 0.6">{passage}</p>'
            f"<small>{' · '.join(filter(None, [concepts, parts]))}</small></td></tr>"
        )
    more = f"<p>and {len(hits) - MOST_HITS:,} more</p>" * (len(hits) > MOST_HITS)
    return notebook_cell(f"<table>{''.join(rows)}</table>{more}" if rows else "<p>No hits.</p>")


def _marked(hit: Hit, matches: list[tuple[int, int, str]]) -> Iterator[str]:
    done, stop = hit.passage
    for start, end, asked in matches:
        words = escape(hit.text[start:end])
        yield f'{escape(hit.text[done:start])}<mark title="{escape(asked)}">{words}</mark>'
        done = end
    yield escape(hit.text[done : min(stop, done + MOST_CHARACTERS)])
