"""The held-out articles as texts of several lengths, with what their editors linked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ssa_core.store.columns import fingerprints
from ssa_core.store.dbm import fingerprint
from ssa_core.store.rows import batched

from ..corpus.arrays import Keys
from ..corpus.held_out import Excerpt
from ..corpus.titles import Titles

MOST_CHARACTERS = 800_000  # of all articles together
LEAST_CHARACTERS = 1000  # that each may have, however many there are
PARAGRAPHS = 1, 1, 4, 1, 8  # of an article's texts, in turn, since users' are short and long

PARAGRAPH = re.compile(r".{80,}")  # A shorter line is a heading, a caption or an item of a list.


class ProseTally(NamedTuple):
    """Of a block of articles."""

    words: int
    boilerplate: int  # of those words
    held_out: Keys  # the titles of its held-out articles, but for those of mostly boilerplate


class Passage(NamedTuple):
    """Some paragraphs of one article."""

    article: int
    text: str
    links: list[tuple[int, int, int]]  # each with its start, its end and its concept
    concepts: frozenset[int]  # that the whole article links, or is about


def chosen_excerpts(blocks: Iterable[list[Excerpt]], titles: Keys) -> list[Excerpt]:
    """Those with some titles, in an order that does not depend on how the dump was split."""
    wanted = {*titles.tolist()}
    keyed = ((fingerprint(own.title.encode()), own) for block in blocks for own in block)
    return [excerpt for _, excerpt in sorted(pair for pair in keyed if pair[0] in wanted)]


def passages_of(excerpts: Sequence[Excerpt], titles: Titles) -> Iterator[Passage]:
    """A link to a disambiguation page is left out."""
    most = max(LEAST_CHARACTERS, MOST_CHARACTERS // max(1, len(excerpts)))
    for article, (title, text, links, targets, _) in enumerate(excerpts):
        named = [title, *targets]
        concepts = dict(zip(named, titles.concepts_of(fingerprints(named)).tolist(), strict=True))
        every = frozenset(concepts.values()) - {-1}
        paragraphs = [found.span() for found in PARAGRAPH.finditer(text) if found.start() < most]
        for run in batched(paragraphs, PARAGRAPHS[article % len(PARAGRAPHS)]):
            start, end = run[0][0], run[-1][1]
            inside = [
                (first - start, last - start, concepts[target])
                for first, last, target in links
                if start <= first < last <= end and concepts[target] >= 0
            ]
            yield Passage(article, text[start:end], inside, every)
