"""What `Model.link` gives, and how a page shows it."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from ssa_core.results.html import MOST_CHARACTERS, UrlOf, concept_link, notebook_cell, page_head

PAGE_END = "</body></html>\n"


class Mention(NamedTuple):
    """`text[start:end]` names the concept `title`, with a confidence from 0 to 1."""

    start: int
    end: int
    title: str | None
    score: float


class Mentions(list[Mention]):
    """A list that a notebook draws as its text, with the mentions marked."""

    def __init__(
        self, mentions: Iterable[Mention] = (), text: str = "", url_of: UrlOf | None = None
    ) -> None:
        super().__init__(mentions)
        self._text, self._url_of = text, url_of

    def __reduce__(self) -> tuple[object, ...]:
        return list, ([*self],)

    def _repr_html_(self) -> str | None:
        shown = [mention for mention in self if mention.end <= MOST_CHARACTERS]
        start = self._text[:MOST_CHARACTERS] + "…" * (len(self._text) > MOST_CHARACTERS)
        return self._url_of and notebook_cell(document_section("", start, shown, self._url_of))


def page_start() -> str:
    """All before the first document."""
    legend = "Each marked phrase names a concept. The stronger its colour, the surer the link."
    return f'{page_head("Linked concepts")}<body><p class="number">{legend}</p>\n'


def document_section(heading: str, text: str, mentions: Sequence[Mention], url_of: UrlOf) -> str:
    """The text with its mentions marked, and a table of them. Those that overlap are only there."""
    found: dict[tuple[str, str | None], float] = {}
    for start, end, title, score in mentions:
        key = text[start:end], title
        found[key] = max(score, found.get(key, 0))
    rows = "".join(
        f"<tr><th><bdi>{escape(words)}</bdi></th>"
        f"<td>{concept_link(title, url_of(title)) if title else 'no concept'}</td>"
        f'<td class="number">{score:.2f}</td></tr>'
        for (words, title), score in found.items()
    )
    table = rows and f"<details open><summary>Concepts</summary><table>{rows}</table></details>"
    marked = "".join(_marked(text, mentions, url_of))
    return (
        f'<article><h2 dir="auto">{escape(heading)}</h2>'
        f'<p class="text" dir="auto">{marked}</p>{table}</article>\n'
    )


def _marked(text: str, mentions: Sequence[Mention], url_of: UrlOf) -> Iterator[str]:
    done = 0
    for start, end, title, score in sorted(mentions, key=lambda m: (m.start, -m.end)):
        if title and done <= start < end:
            words, url = escape(text[start:end]), url_of(title)
            link = f'<a href="{escape(url)}" rel="noreferrer">{words}</a>' if url else words
            about = f'title="{escape(title)} ({score:.2f})" style="--sure: {score:.2f}"'
            yield f"{escape(text[done:start])}<mark {about}>{link}</mark>"
            done = end
    yield escape(text[done:])
