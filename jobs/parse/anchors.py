"""Counts how each anchor is used: its senses and its occurrences (thesis 5.2.1)."""

from collections.abc import Iterator

import numpy as np

from ..corpus.anchors import Anchors
from ..corpus.arrays import Mask, run_starts, run_sums
from ..corpus.articles import Articles
from ..corpus.counts import Batch, Bounds
from ..corpus.held_out import again
from ..corpus.keys import ROW
from ..corpus.phrases import Phrases, in_anchors
from ..corpus.senses import NameUses, Use
from ..corpus.titles import Titles
from .title_names import TitleNames


def anchor_uses(
    articles: Articles, left_out: Mask, held_out: Mask, phrases: Phrases, titles: Titles
) -> Iterator[Batch]:
    """A key to count for each occurrence of a phrase, and another for each link.

    The masks mark the tokens of boilerplate, and those of held-out articles.
    """
    capital, telling = (in_anchors(articles, own) for own in (articles.cases > 0, articles.content))
    uses = np.where(telling, np.where(capital, Use.LINK, Use.LOWER_LINK), Use.STOP_LINK)
    uses[left_out[articles.link_starts]] = Use.BOILERPLATE_LINK
    anchors = np.where(capital | telling, phrases.anchors(articles), -1)
    concepts, is_held = titles.concepts_of(articles.link_targets), held_out[articles.link_starts]
    yield Batch(0, NameUses.keys(anchors, uses, concepts))
    yield again(0, NameUses.keys(anchors[is_held], uses[is_held], concepts[is_held]))
    for _, starts, found in phrases.occurrences(articles):
        counts = ~left_out.take(starts)
        yield Batch(0, NameUses.keys(found[counts], Use.OCCURRENCE))
        yield again(0, NameUses.keys(found[counts & held_out.take(starts)], Use.OCCURRENCE))


def title_uses(names: TitleNames, phrases: Phrases, titles: Titles) -> Batch:
    """A key for each name that a title gives, and for each beginning of a name."""
    senses = NameUses.keys(
        phrases.numbers(names.keys), names.uses, titles.concepts_of(names.titles)
    )
    return Batch(0, np.append(senses, NameUses.keys(phrases.numbers(names.begun), Use.BEGINNING)))


def partition_bounds(phrases: Phrases, partitions: int) -> Bounds:
    """Partitions with equal numbers of phrases."""
    edges = ROW.edges(np.arange(partitions + 1) * len(phrases.keys) // partitions)
    return lambda base: edges + base


def summarize(uses: NameUses, phrases: Phrases) -> Anchors:
    """The rows of those of a run of phrases that occur."""
    occurring, linked = uses.only(Use.OCCURRENCE), uses.only(Use.LINK, Use.LOWER_LINK)
    senses = run_starts(ROW.pack(linked.phrases) | linked.concepts)
    rows = occurring.phrases.searchsorted(linked.phrases[senses])
    counts = run_sums(linked.counts, senses)
    best = np.lexsort((-counts, rows))[run_starts(rows)]
    size = len(occurring.phrases)
    concepts, concept_links = np.full(size, -1, np.int32), np.zeros(size, np.uint32)
    concepts[rows[best]], concept_links[rows[best]] = linked.concepts[senses[best]], counts[best]
    return Anchors(
        keys=phrases.keys[occurring.phrases],
        occurrences_in_text=occurring.counts.astype(np.uint32),
        links=np.bincount(rows, counts, size).astype(np.uint32),
        concepts=concepts,
        concept_links=concept_links,
    )
