"""Draws linked documents as one page that needs no other file and runs no script."""

from collections.abc import Iterator, Sequence
from html import escape

from ssa_core.apps.page import concept_link, page_head
from ssa_core.io.documents import Document
from ssa_core.linking.mentions import Mention
from ssa_core.model import Model

PAGE_END = "</body></html>\n"


def page_start() -> str:
    """All before the first document."""
    legend = "Each marked phrase names a concept. The stronger its colour, the surer the link."
    return f'{page_head("Linked concepts")}<body><p class="number">{legend}</p>\n'


def document_section(model: Model, document: Document, mentions: Sequence[Mention]) -> str:
    """The text with its mentions marked, and a table of them. Those that overlap are only there."""
    found: dict[tuple[str, str | None], float] = {}
    for start, end, title, score in mentions:
        key = document.text[start:end], title
        found[key] = max(score, found.get(key, 0))
    rows = "".join(
        f"<tr><th><bdi>{escape(words)}</bdi></th>"
        f"<td>{concept_link(title, model.article_url(title)) if title else 'no concept'}</td>"
        f'<td class="number">{score:.2f}</td></tr>'
        for (words, title), score in found.items()
    )
    table = rows and f"<details open><summary>Concepts</summary><table>{rows}</table></details>"
    text = "".join(_marked(model, document.text, mentions))
    return (
        f'<article><h2 dir="auto">{escape(document.title)}</h2>'
        f'<p class="text" dir="auto">{text}</p>{table}</article>\n'
    )


def _marked(model: Model, text: str, mentions: Sequence[Mention]) -> Iterator[str]:
    done = 0
    for start, end, title, score in sorted(mentions, key=lambda m: (m.start, -m.end)):
        if title and done <= start < end:
            words, url = escape(text[start:end]), model.article_url(title)
            link = f'<a href="{escape(url)}" rel="noreferrer">{words}</a>' if url else words
            about = f'title="{escape(title)} ({score:.2f})" style="--sure: {score:.2f}"'
            yield f"{escape(text[done:start])}<mark {about}>{link}</mark>"
            done = end
    yield escape(text[done:])
