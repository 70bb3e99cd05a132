"""Makes a key to count of each co-occurrence of a word and a context. See `corpus/keys.py`."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np

from ssa_core.store.arrays import ranges

from ..corpus.arrays import Ints, Mask
from ..corpus.articles import Articles
from ..corpus.boilerplate import Boilerplate
from ..corpus.counts import Batch
from ..corpus.held_out import again
from ..corpus.keys import (
    BANDS,
    BOILERPLATE,
    KIND,
    NARROW_COLUMN,
    NARROW_WORD,
    WIDE_COLUMN,
    WIDE_WORD,
    Channel,
    Step,
)
from ..corpus.spans import Spans
from ..corpus.titles import Titles
from ..corpus.vocabulary import ContextWords, Vocabulary

TOPIC_WINDOW = 5
USAGE_WINDOW = 2
LONGEST_NAME = 2  # A link counts as a sense of its words if its anchor has no more.
KIND.check(LONGEST_NAME + 1)


class ContextKeys:
    """The keys of one block of articles, a channel for each method.

    Each works on a *line*: an array of the block's tokens, with a window of blanks around each
    article. The words at one distance from all centres are then one slice of it. Blanks, rare
    words and stop words are -1, so a key that is made of one is "none", and is not counted.
    """

    def __init__(
        self, articles: Articles, vocabulary: Vocabulary, titles: Titles, boilerplate: Boilerplate
    ) -> None:
        self._articles = articles
        self.numbers = vocabulary.numbers(articles.stems)  # of each spelling
        uses = np.zeros(len(self.numbers), np.int64)
        uses[self.numbers >= 0] = vocabulary.frequencies[self.numbers[self.numbers >= 0]]
        self._left_out = boilerplate.tokens(articles, uses)
        self._words = WIDE_WORD.pack(self.numbers).take(articles.tokens)  # of each token
        self._words[self._left_out] |= BOILERPLATE
        self._content = np.flatnonzero(articles.content.take(articles.tokens))  # places of tokens
        self._article_of = articles.owners()
        self._article_columns = WIDE_COLUMN.pack(titles.concepts_of(articles.titles))

    def margin_keys(self, mentions: dict[Step, Spans], held_out: Mask) -> Iterator[Batch]:
        """Keys with no word, for each concept's marginals: its mentions and its article's words.

        `held_out` marks articles.
        """
        for step, spans in mentions.items():
            yield (batch := _batch(Channel.CONCEPT, WIDE_COLUMN.pack(spans.labels) | step))
            yield again(batch.base, batch.offsets[held_out[self._article_of[spans.starts]]])
        yield (batch := _batch(Channel.ARTICLE, self._own_articles()))
        yield again(batch.base, batch.offsets[held_out.take(self._article_of.take(self._content))])

    def concept_keys(self, mentions: dict[Step, Spans], window: int) -> Iterator[Batch]:
        """Each mention with its own content words, and with `window` more on each side."""
        line = self._line(self._words, self._content, window, -1)
        content_before = np.zeros(len(self._articles.tokens) + 1, np.int32)
        content_before[self._content + 1] = 1
        content_before = content_before.cumsum(dtype=np.int32)
        band_ends = [0, math.ceil(window / 5), math.ceil(window / 2), window]
        for step, spans in mentions.items():
            blanks = (self._article_of[spans.starts] + 1) * np.int64(window)
            starts, stops = (content_before[edges] + blanks for edges in spans[:2])  # in the line
            columns = WIDE_COLUMN.pack(spans.labels) | (step * BANDS)
            inside = line[ranges(starts, stops - starts)] | np.repeat(columns, stops - starts)
            yield _batch(Channel.CONCEPT, inside)
            for distance in range(1, window + 1):
                banded = columns + bisect_left(band_ends, distance)
                yield _batch(Channel.CONCEPT, line.take(starts - distance) | banded)
                yield _batch(Channel.CONCEPT, line[distance - 1 :].take(stops) | banded)

    def article_keys(self) -> Iterator[Batch]:
        """Each content word with the article that holds it."""
        yield _batch(Channel.ARTICLE, self._words.take(self._content) | self._own_articles())

    def sense_keys(self, links: Spans) -> Iterator[Batch]:
        """Each word of a short anchor with the concept of its link."""
        starts, stops, concepts = links.where(links.stops - links.starts <= LONGEST_NAME)
        lengths = stops - starts
        places = ranges(starts, lengths)
        keys = self._words[places] | np.repeat(WIDE_COLUMN.pack(concepts) | lengths, lengths)
        yield _batch(Channel.SENSE, keys[~self._left_out[places]])

    def word_keys(self, contexts: ContextWords) -> Iterator[Batch]:
        """Each word with the context words around it: the channels of topic and usage."""
        columns = NARROW_COLUMN.pack(contexts.columns[self.numbers])
        yield from self._narrow_keys(Channel.TOPIC, self._content, TOPIC_WINDOW, [columns])
        numbers = contexts.usage_columns(self.numbers, self._articles.spellings)
        sides = [NARROW_COLUMN.pack(2 * numbers + side) for side in (0, 1)]
        words = np.flatnonzero(self._articles.tokens != 0)
        yield from self._narrow_keys(Channel.USAGE, words, USAGE_WINDOW, sides)

    def near_keys(self) -> Iterator[Batch]:
        """Each word with every word around it."""
        line = self._line(self._articles.tokens, self._content, TOPIC_WINDOW)
        words, columns = WIDE_WORD.pack(self.numbers)[line], WIDE_COLUMN.pack(self.numbers)[line]
        for distance in range(1, TOPIC_WINDOW + 1):
            yield _batch(Channel.NEAR, words[distance:] | columns[:-distance])
            yield _batch(Channel.NEAR, words[:-distance] | columns[distance:])

    def _own_articles(self) -> Ints:
        """For each content word, the column of its article."""
        columns: Ints = self._article_columns.take(self._article_of.take(self._content))
        return columns

    def _narrow_keys(
        self, channel: Channel, counted: Ints, window: int, sides: Sequence[Ints]
    ) -> Iterator[Batch]:
        """A batch has the keys' low 32 bits, so the words go in groups that share the rest.

        `sides` has each spelling's column for a word that it precedes, and last for one that it
        follows.
        """
        line = self._line(self._articles.tokens, counted, window)
        near = [columns.astype(np.uint32).take(line) for columns in sides]
        before, after, keys = near[0], near[-1], NARROW_WORD.pack(self.numbers)
        highs, lows = (keys >> 32).astype(np.int8).take(line), keys.astype(np.uint32).take(line)
        left_out = np.flatnonzero(self._left_out.take(counted))
        highs[left_out + (self._article_of[counted[left_out]] + 1) * window] = -1
        for high in range(int(highs.max()) + 1):
            centres = np.flatnonzero(highs[window:] == high)
            words, base = lows[window:].take(centres), channel.base + (high << 32)
            for distance in range(1, window + 1):
                yield Batch(base, words | before[window - distance :].take(centres))
                yield Batch(base, words | after[window + distance :].take(centres))

    def _line(self, values: Ints, counted: Ints, window: int, blank: int = 0) -> Ints:
        """The values of the counted tokens, with a window of blanks around each article."""
        line = np.full(len(counted) + window * (len(self._articles.titles) + 1), blank, np.int64)
        places = np.arange(window, window + len(counted)) + self._article_of.take(counted) * window
        line[places] = values.take(counted)
        return line


def _batch(channel: Channel, keys: Ints) -> Batch:
    return Batch(channel.base, keys.view(np.uint64))
