"""What `link` and `tag` give, and how a page shows mentions."""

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


class TermMention(Mention):
    """That of a vocabulary's term, whose label is the title."""

    id: str = ""

    @classmethod
    def of(cls, start: int, end: int, label: str, score: float, id: str) -> "TermMention":
        """With the term's id."""
        mention = cls(start, end, label, score)
        mention.id = id
        return mention


class Tag(NamedTuple):
    """What a text is about, with a confidence from 0 to 1.

    `id` is the term's, or the concept's Wikidata id, or else its title. `mentions` are the places
    that earned the tag: those that name it if it is `named`, or else a few that point to it.
    """

    title: str
    id: str
    score: float
    mentions: list[Mention]
    named: bool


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
    found: dict[tuple[str, str | None, str | None], float] = {}
    for mention in mentions:
        start, end, title, score = mention
        key = text[start:end], title, _address(mention, url_of)
        found[key] = max(score, found.get(key, 0))
    rows = "".join(
        f"<tr><th><bdi>{escape(words)}</bdi></th>"
        f"<td>{concept_link(title, url) if title else 'no concept'}</td>"
        f'<td class="number">{score:.2f}</td></tr>'
        for (words, title, url), score in found.items()
    )
    table = rows and f"<details open><summary>Concepts</summary><table>{rows}</table></details>"
    marked = "".join(_marked(text, mentions, url_of))
    return (
        f'<article><h2 dir="auto">{escape(heading)}</h2>'
        f'<p class="text" dir="auto">{marked}</p>{table}</article>\n'
    )


def _address(mention: Mention, url_of: UrlOf) -> str | None:
    """A term is not the article of the same name."""
    return None if isinstance(mention, TermMention) or not mention.title else url_of(mention.title)


def _marked(text: str, mentions: Sequence[Mention], url_of: UrlOf) -> Iterator[str]:
    done = 0
    for mention in sorted(mentions, key=lambda m: (m.start, -m.end)):
        start, end, title, score = mention
        if title and done <= start < end:
            words, url = escape(text[start:end]), _address(mention, url_of)
            link = f'<a href="{escape(url)}" rel="noreferrer">{words}</a>' if url else words
            about = f'title="{escape(title)} ({score:.2f})" style="--sure: {score:.2f}"'
            yield f"{escape(text[done:start])}<mark {about}>{link}</mark>"
            done = end
    yield escape(text[done:])
