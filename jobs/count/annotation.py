"""Marks the salient concepts of articles (thesis 4.2.1).

tests/support/reference.py does the same a word at a time. Here each step works on arrays of all the
spans in a block of articles.
"""

import numpy as np

from ssa_core.store.rows import joined

from ..corpus.anchors import Anchors
from ..corpus.arrays import Ints
from ..corpus.articles import Articles
from ..corpus.keys import COLUMN, ROW, Step
from ..corpus.phrases import in_anchors
from ..corpus.spans import Spans, free, leftmost_longest, take
from ..corpus.titles import Titles
from ..settings import CountSettings

_FILTER_SLOTS = 1 << 20


class Annotator:
    """Finds the mentions of concepts, by the four steps of `Step`."""

    def __init__(self, anchors: Anchors, titles: Titles, settings: CountSettings) -> None:
        assert settings.keyphraseness is not None
        assert settings.monosemy is not None
        self._anchors, self._titles = anchors, titles
        # For each phrase, the `_bit` of each step that may mark it.
        self._steps = np.zeros(len(anchors.keys), np.uint8)
        for step, *thresholds in (
            (Step.MOST_FREQUENT_SENSE, settings.keyphraseness, settings.monosemy),
            (Step.LOOSE, settings.loose_keyphraseness, settings.loose_monosemy),
        ):
            self._steps[anchors.keyphrases(*thresholds)] |= _bit(step)

    def annotate(self, articles: Articles) -> dict[Step, Spans]:
        """The mentions of each step, labelled with their concepts."""
        concepts = self._titles.concepts_of(articles.link_targets)  # of each link, or -1
        links = Spans(articles.link_starts, articles.link_stops, concepts)
        anchors = self._anchors.anchors(articles)  # the phrase of each link, or -1
        # Stop words alone are not repeated: [[It (novel)|It]] says nothing of other "it"s.
        repeatable = (anchors >= 0) & (concepts >= 0) & in_anchors(articles, articles.content)
        occurrences, steps = self._candidates(articles, anchors[repeatable])

        taken = np.zeros(len(articles.tokens), bool)
        take(links, taken)
        mentions = {Step.MANUAL: links.where(concepts >= 0)}
        for step in list(Step)[1:]:
            spans = free(occurrences.where((steps & _bit(step)) > 0), taken)
            if step is Step.ONE_SENSE_PER_DISCOURSE:
                spans = _repeated(articles, links.where(repeatable), anchors[repeatable], spans)
            else:
                spans = spans._replace(labels=self._anchors.concepts[spans.labels].astype(np.int64))
            mentions[step] = leftmost_longest(spans)
            take(mentions[step], taken)
        return mentions

    def _candidates(self, articles: Articles, linked: Ints) -> tuple[Spans, Ints]:
        """The occurrences that some step may mark, labelled with their phrases, and their bits.

        `linked` are the phrases that this block links. They have one more bit while it is read.
        """
        before = self._steps[linked]
        self._steps[linked] |= _bit(Step.ONE_SENSE_PER_DISCOURSE)
        found = []
        for length, starts, phrases in self._anchors.occurrences(articles):
            chosen = np.flatnonzero(self._steps.take(phrases) > 0)
            found.append(Spans(starts[chosen], starts[chosen] + length, phrases[chosen]))
        occurrences = joined(found)
        steps = self._steps.take(occurrences.labels)
        self._steps[linked] = before
        return occurrences, steps


def _bit(step: Step) -> int:
    return 1 << step


def _repeated(articles: Articles, links: Spans, anchors: Ints, occurrences: Spans) -> Spans:
    """The occurrences that repeat an earlier anchor of their article, with its latest sense.

    `anchors` has the phrase of each link, as the occurrences' labels have theirs.
    """
    article = articles.owners()

    def slots(phrases: Ints, starts: Ints) -> Ints:
        return (phrases * 40_503 + article.take(starts)) & (_FILTER_SLOTS - 1)

    # Most occurrences are of a phrase that only another article links. A Bloom filter of the pairs
    # of phrase and article, with one hash, drops those before the costly search.
    linked = np.zeros(_FILTER_SLOTS, bool)
    linked[slots(anchors, links.starts)] = True
    occurrences = occurrences.where(linked.take(slots(occurrences.labels, occurrences.starts)))

    # With links in order of phrase and then place, the one that an occurrence repeats, if any, is
    # the last that sorts before it.
    link_keys = ROW.pack(anchors) | COLUMN.pack(links.starts)
    order = np.argsort(link_keys)
    own_keys = ROW.pack(occurrences.labels) | COLUMN.pack(occurrences.starts)
    latest = order[link_keys[order].searchsorted(own_keys) - 1]
    repeats = (
        (anchors[latest] == occurrences.labels)
        & (links.starts[latest] < occurrences.starts)
        & (article[links.starts[latest]] == article[occurrences.starts])
    )
    return occurrences._replace(labels=links.labels[latest]).where(repeats)
