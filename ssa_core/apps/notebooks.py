"""Draws results in a notebook's cell. The core calls these by name, and only when one is shown."""

from collections.abc import Iterator
from html import escape

from ssa_core.apps.mentions_page import document_section
from ssa_core.apps.page import concept_link, explanation_body, style_sheet
from ssa_core.apps.search import Hit, Hits
from ssa_core.io.documents import Document
from ssa_core.linking.mentions import Mentions
from ssa_core.measures.ssa.explanation import Explanation
from ssa_core.model import Model

MOST_HITS, MOST_CHARACTERS = 20, 20_000  # that are drawn


def explanation_html(explanation: Explanation) -> str:
    """As the page of `ssa explain --html`."""
    return _cell(explanation_body(explanation, 12))


def mentions_html(mentions: Mentions, model: Model, text: str) -> str:
    """The text with its concepts marked."""
    shown = [mention for mention in mentions if mention.end <= MOST_CHARACTERS]
    start = text[:MOST_CHARACTERS] + "…" * (len(text) > MOST_CHARACTERS)
    return _cell(document_section(model, Document("", start), shown))


def hits_html(hits: Hits) -> str:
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
    return _cell(f"<table>{''.join(rows)}</table>{more}" if rows else "<p>No hits.</p>")


def _marked(hit: Hit, matches: list[tuple[int, int, str]]) -> Iterator[str]:
    done, stop = hit.passage
    for start, end, asked in matches:
        words = escape(hit.text[start:end])
        yield f'{escape(hit.text[done:start])}<mark title="{escape(asked)}">{words}</mark>'
        done = end
    yield escape(hit.text[done : min(stop, done + MOST_CHARACTERS)])


def _cell(content: str) -> str:
    """The rules are nested, so they reach nothing else. MathJax must leave users' $ alone."""
    style = f"<style>.ssa.ssa {{\n{style_sheet()}}}</style>"
    return f'<div class="ssa tex2jax_ignore mathjax_ignore">{style}{content}</div>'
