"""Draws an explanation as one page that needs no other file and runs no script."""

from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path

from ssa_core.measures.ssa.explanation import Evidence, Explanation, Pairing, Part
from ssa_core.model import Model

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
MEANINGS = {
    "concepts": "concepts that describe both",
    "senses": "what either one names, where the other names or mentions it",
    "topic": "words that are close to both",
    "usage": "words that are used like both",
    "company": "they stand near each other, and near",
    "pairings": "each word's best match",
    "names": "shared names and numbers",
    "wording": "the very same words",
    "other": "the smallest parts",
}


def explanation_page(model: Model, a: str, b: str, top: int | None = 12) -> str:
    """The HTML of why two words or texts have their score."""
    body = explanation_body(model.explain(a, b, top), top)
    return f"{page_head(f'{a[:40]} | {b[:40]}')}<body>{body}</body></html>\n"


def explanation_body(explanation: Explanation, top: int | None) -> str:
    """For a page, or for a notebook's cell."""
    (a, b), url_of = explanation.texts, explanation.urls.get
    sections = {
        "How the words are read": _reading(explanation, url_of),
        "Word pairings": _pairings(explanation.pairings),
        "Shared concepts": _concepts(explanation.concepts[:top], url_of),
        "What the score is made of": _parts(explanation),
    }
    body = "".join(
        f"<section><h2>{name}</h2>{content}</section>\n"
        for name, content in sections.items()
        if content
    )
    return (
        f'<header><p class="a" dir="auto">{escape(a)}</p>'
        f"<h1>{explanation.score:.2f}<small>related, from 0 to 1</small></h1>"
        f'<p class="b" dir="auto">{escape(b)}</p></header>\n'
        f"<main>{body or '<p>The model finds nothing that they share.</p>'}</main>"
    )


def page_head(title: str) -> str:
    """All before a page's body."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{style_sheet()}</style></head>\n"
    )


def style_sheet() -> str:
    """That of all these pages."""
    return Path(__file__).with_name("page.css").read_text("utf-8")


def concept_link(title: str, url: str | None) -> str:
    """A title, as a link if it has an address."""
    label = f"<bdi>{escape(title)}</bdi>"
    return f'<a href="{escape(url)}" rel="noreferrer">{label}</a>' if url else label


def _reading(explanation: Explanation, url_of: Callable[[str], str | None]) -> str:
    rows = [
        (side, words, f"is taken as {concept_link(title, url_of(title))}")
        for side, words, title in explanation.senses
    ]
    rows += [
        (side, word, f"is unknown, and guessed from <i>{escape(', '.join(pieces))}</i>")
        for side, word, pieces in explanation.guesses
    ]
    cells = "".join(
        f'<tr><th class="{"ab"[side]}"><bdi>{escape(words)}</bdi></th><td>{note}</td></tr>'
        for side, words, note in sorted(rows, key=lambda row: row[0])
    )
    return cells and f"<table>{cells}</table>"


def _pairings(pairings: Sequence[Pairing]) -> str:
    """Two columns of words, and between them a line for each match, as thick as its share."""
    if not pairings:
        return ""
    left = [*dict.fromkeys(pairing.a for pairing in pairings)]
    right = [*dict.fromkeys(pairing.b for pairing in pairings)]
    rows, lines = max(len(left), len(right)), []
    for a, b, score in pairings:
        start, end, share = left.index(a) + 0.5, right.index(b) + 0.5, score / pairings[0].score
        lines.append(
            f'<path d="M0 {start}C5 {start} 5 {end} 10 {end}" stroke-width="{1 + 9 * share:.1f}">'
            f"<title>{escape(a)} ~ {escape(b)}: {score:.3f}</title></path>"
        )
    first, second = (
        "".join(f"<li><bdi>{escape(word)}</bdi></li>" for word in words) for words in (left, right)
    )
    return (
        f'<div class="pairings" style="--rows: {rows}"><ul class="a">{first}</ul>'
        f'<svg viewBox="0 0 10 {rows}" preserveAspectRatio="none">{"".join(lines)}</svg>'
        f'<ul class="b">{second}</ul></div>'
    )


def _concepts(concepts: Evidence, url_of: Callable[[str], str | None]) -> str:
    rows = []
    for title, share in concepts:
        link = concept_link(title, url_of(title))
        rows.append(f"<tr><th>{link}</th>{_bar(share, concepts[0][1], 4)}</tr>")
    return f"<table>{''.join(rows)}</table>" if rows else ""


def _parts(explanation: Explanation) -> str:
    def row(part: Part) -> str:
        names = ", ".join(f"<bdi>{escape(name)}</bdi>" for name, _ in part.evidence[:5])
        about = f"<td>{MEANINGS[part.name]}{': ' * bool(names)}<i>{names}</i></td>"
        return f"<tr><th>{part.name}</th>{_bar(part.score, explanation.score, 3)}{about}</tr>"

    rows = "".join(map(row, explanation.shown_parts()))
    return rows and f"<table>{rows}</table>"


def _bar(value: float, full: float, digits: int) -> str:
    return (
        f'<td class="bar"><div style="width: {value / full:.0%}"></div></td>'
        f'<td class="number">{value:.{digits}f}</td>'
    )
