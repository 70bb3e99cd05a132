"""The sections of an explanation's page."""

from collections.abc import Sequence
from html import escape

from ssa_core.results.html import UrlOf, concept_link
from ssa_core.results.parts import ChosenSense, Evidence, GuessedWord, Pairing, Part

MEANINGS = {
    "concepts": "concepts that describe both",
    "senses": "what either one names, where the other names or mentions it",
    "topic": "words that are close to both",
    "usage": "words that are used like both",
    "pairings": "each word's best match",
    "wording": "the very same words",
    "other": "the smallest parts",
}


def reading(
    senses: Sequence[ChosenSense],
    guesses: Sequence[GuessedWord],
    unknown_titles: Sequence[str],
    url_of: UrlOf,
) -> str:
    """How the words were read."""
    rows = [
        (side, words, f"is taken as {concept_link(title, url_of(title))}")
        for side, words, title in senses
    ]
    rows += [
        (side, word, f"is unknown, and guessed from <i>{escape(', '.join(pieces))}</i>")
        for side, word, pieces in guesses
    ]
    rows += [
        (0, f"[[{title}]]", "names no concept, and is read as words") for title in unknown_titles
    ]
    cells = "".join(
        f'<tr><th class="{"ab"[side]}"><bdi>{escape(words)}</bdi></th><td>{note}</td></tr>'
        for side, words, note in sorted(rows, key=lambda row: row[0])
    )
    return cells and f"<table>{cells}</table>"


def pairings(pairings: Sequence[Pairing]) -> str:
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


def concepts(concepts: Evidence, url_of: UrlOf) -> str:
    """A bar for each shared concept."""
    rows = []
    for title, share in concepts:
        link = concept_link(title, url_of(title))
        rows.append(f"<tr><th>{link}</th>{_bar(share, concepts[0][1], 4)}</tr>")
    return f"<table>{''.join(rows)}</table>" if rows else ""


def parts(parts: Sequence[Part], score: float) -> str:
    """A bar for each part of a score."""

    def row(part: Part) -> str:
        names = ", ".join(f"<bdi>{escape(name)}</bdi>" for name, _ in part.evidence[:5])
        about = f"<td>{MEANINGS[part.name]}{': ' * bool(names)}<i>{names}</i></td>"
        return f"<tr><th>{part.name}</th>{_bar(part.score, score, 3)}{about}</tr>"

    rows = "".join(map(row, parts))
    return rows and f"<table>{rows}</table>"


def _bar(value: float, full: float, digits: int) -> str:
    return (
        f'<td class="bar"><div style="width: {value / full:.0%}"></div></td>'
        f'<td class="number">{value:.{digits}f}</td>'
    )
