"""Makes the keys of the concepts' own rows: the words and the concepts around their mentions.

Only a sample of a common concept's mentions is counted. So its row, and the memory of the task that
holds it, is no larger than that of a concept with a few hundred mentions.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ssa_core.store.arrays import ranges

from ..corpus.anchors import Anchors
from ..corpus.arrays import Floats, Ints, Keys, Mask, draws, run_starts
from ..corpus.articles import Articles
from ..corpus.boilerplate import FEW
from ..corpus.columns import Columns
from ..corpus.counts import Batch
from ..corpus.held_out import again
from ..corpus.keys import COLUMN, ROW, ROW_CONTEXT, ROW_OWNER, RowPart
from ..corpus.spans import Spans

WORD_WINDOW, WORD_SAMPLE = 10, 60  # content words on each side, of about so many mentions
NEIGHBOR_WINDOW, NEIGHBOR_SAMPLE = 6, 250  # mentions on each side, likewise
MOST_IN_ARTICLE = 4  # mentions of one concept that count in one article
LEAD_WORDS, LEAD_MENTIONS = 150, 60  # of a concept's own article


@dataclass(frozen=True)
class Popularity(Columns):
    """For each concept: the most articles that can mention it, as the anchors tell beforehand."""

    articles: Floats
    in_boilerplate: Floats  # its links there, which `articles` leaves out

    @classmethod
    def of(
        cls, links: Ints, in_boilerplate: Ints, anchors: Anchors, keyphrases: Iterable[Ints]
    ) -> "Popularity":
        """From each concept's links, and the rows of the anchors that annotation marks."""
        articles = links.astype(np.float32)
        for rows in keyphrases:
            unlinked = anchors.occurrences_in_text[rows] - anchors.links[rows]
            np.add.at(articles, anchors.concepts[rows], unlinked.astype(np.float32))
        return cls(articles, in_boilerplate.astype(np.float32))


def row_keys(
    articles: Articles,
    own: Ints,
    ranks: Ints,
    mentions: Spans,
    popularity: Popularity,
    left_out: Mask,
    held_out: Mask,
) -> Iterator[Batch]:
    """`own` has each article's concept, and `ranks` each spelling's among the context words.

    `left_out` marks the tokens of boilerplate. Only a few of a concept's links there count.
    `held_out` marks articles.
    """
    mentions = mentions.where(mentions.starts.argsort())
    owners = articles.owners()
    article_of, concepts = owners[mentions.starts], mentions.labels
    lots = _draws(articles.titles[article_of], concepts, article_of)
    places = lots * popularity.articles[concepts].clip(min=1)
    recurring = np.flatnonzero(left_out[mentions.starts])
    is_drawn = lots[recurring] * popularity.in_boilerplate[concepts[recurring]].clip(min=1) < FEW
    is_drawn &= np.isin(mentions.starts[recurring], articles.link_starts)
    places[recurring] = np.where(is_drawn, 0, np.inf)

    content = np.flatnonzero(articles.content.take(articles.tokens))
    words, word_owners = ranks.take(articles.tokens.take(content)), owners.take(content)
    chosen = np.flatnonzero(places < WORD_SAMPLE)
    starts, stops = (content.searchsorted(edge[chosen]) for edge in mentions[:2])
    around = _around(starts, stops, article_of[chosen], word_owners, WORD_WINDOW)
    yield from _keys(RowPart.WORD, concepts[chosen], held_out[article_of[chosen]], around, words)
    leads = _leads(word_owners, len(own), LEAD_WORDS)
    yield from _keys(RowPart.WORD, own, held_out, [leads], words)

    chosen = np.flatnonzero(places < NEIGHBOR_SAMPLE)
    around = _around(chosen, chosen + 1, article_of[chosen], article_of, NEIGHBOR_WINDOW)
    is_held = held_out[article_of]  # of each mention
    yield from _keys(RowPart.NEIGHBOR, concepts[chosen], is_held[chosen], around, concepts)
    leads = _leads(article_of, len(own), LEAD_MENTIONS)
    yield from _keys(RowPart.LEAD, own, held_out, [leads], concepts)
    yield from _keys(RowPart.ARTICLE, concepts, is_held, [(chosen, article_of[chosen])], own)


def _draws(titles: Keys, concepts: Ints, article_of: Ints) -> Floats:
    """For each mention, a number from 0 to 1 that does not depend on how the dump was split.

    It is infinite after a concept's first few mentions in an article.
    """
    pairs = ROW.pack(article_of) | COLUMN.pack(concepts)
    order = pairs.argsort(kind="stable")
    starts = run_starts(pairs[order])
    repeats = np.empty(len(order), np.int64)
    repeats[order] = ranges(starts * 0, np.diff(starts, append=len(order)))
    keys = titles + (concepts * MOST_IN_ARTICLE + repeats).view(np.uint64)
    return np.where(repeats < MOST_IN_ARTICLE, draws(keys), np.inf)


def _around(
    starts: Ints, stops: Ints, articles: Ints, owners: Ints, window: int
) -> Iterator[tuple[Ints, Ints]]:
    """For each distance and side: the spans whose article has an item there, and its place."""
    # A place before the first wraps round to the padding.
    padded = np.append(owners, np.full(window, -1))
    for distance in range(1, window + 1):
        for places in (starts - distance, stops + distance - 1):
            inside = np.flatnonzero(padded.take(places) == articles)
            yield inside, places.take(inside)


def _leads(owners: Ints, articles: int, size: int) -> tuple[Ints, Ints]:
    """The first items of each article: their articles, and their places."""
    edges = owners.searchsorted(np.arange(articles + 1))
    places = ranges(edges[:-1], np.diff(edges).clip(max=size))
    return owners[places], places


def _keys(
    part: RowPart, concepts: Ints, held_out: Mask, pairs: Iterable[tuple[Ints, Ints]], items: Ints
) -> Iterator[Batch]:
    rows, columns = ROW_OWNER.pack(concepts), ROW_CONTEXT.pack(items)
    for owners, places in pairs:
        keys = (rows.take(owners) | columns.take(places)).view(np.uint64)
        yield Batch(part.base, keys)
        yield again(part.base, keys[held_out.take(owners)])
