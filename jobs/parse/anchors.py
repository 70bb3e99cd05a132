"""Counts how each anchor is used: its senses and its occurrences (thesis 5.2.1)."""

import numpy as np

from ..corpus.anchors import Anchors
from ..corpus.arrays import run_starts
from ..corpus.articles import Articles
from ..corpus.counts import Batch, Bounds, Counts
from ..corpus.keys import COLUMN, ROW
from ..corpus.phrases import Phrases
from ..corpus.titles import Titles


def anchor_uses(articles: Articles, phrases: Phrases, titles: Titles) -> Batch:
    """A key to count for each occurrence of a phrase, and another for each link.

    The row is the phrase's number. The column is 0 for an occurrence, or 1 + the link's concept.
    """
    anchors, concepts = phrases.anchors(articles), titles.concepts_of(articles.link_targets)
    links = (ROW.pack(anchors) | COLUMN.pack(concepts + 1))[(anchors >= 0) & (concepts >= 0)]
    occurrences = [ROW.pack(numbers) for _, _, numbers in phrases.occurrences(articles)]
    return Batch(0, np.concatenate([*occurrences, links]).view(np.uint64))


def partition_bounds(phrases: Phrases, partitions: int) -> Bounds:
    """Partitions with equal numbers of phrases."""
    edges = ROW.edges(np.arange(partitions + 1) * len(phrases.keys) // partitions)
    return lambda _: edges


def summarize(uses: Counts, phrases: Phrases) -> Anchors:
    """The rows of a run of phrases. Each phrase occurs at least once, so none is missing."""
    numbers, senses = ROW.of(uses.keys), COLUMN.of(uses.keys)
    starts = run_starts(numbers)
    links = np.where(senses > 0, uses.counts, 0)
    best = np.lexsort((-links, numbers))[starts]
    return Anchors(
        keys=phrases.keys[numbers[starts]],
        occurrences_in_text=uses.counts[starts].astype(np.uint32),
        links=np.add.reduceat(links, starts).astype(np.uint32),
        concepts=(senses[best] - 1).astype(np.int32),
        concept_links=links[best].astype(np.uint32),
    )
