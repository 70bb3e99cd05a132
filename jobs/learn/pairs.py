"""Draws pairs of texts that belong together. Every choice is made by a hash, not by chance.

one side                                    the other
a sentence                                  the rest of its paragraph
an article's title and a section's heading  a paragraph of that section
a category                                  the article's first paragraph
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ssa_core.store.arrays import ends_of, ranges
from ssa_core.store.values import SparseRows

from ..corpus.arrays import Floats, Ints, Keys, Mask, draws, mixed, run_starts, sorted_distinct
from ..corpus.articles import Articles, Opens
from ..corpus.held_out import is_held_out
from ..corpus.keys import COLUMN, ROW

SENTENCES, SECTIONS, CATEGORIES = 4 / 8, 3 / 8, 1 / 8  # the shares of the three kinds
HELD_OUT = 1 / 32  # of the articles
SHORTEST_SENTENCE, SHORTEST_REST, SHORTEST_PARAGRAPH = 3, 6, 12  # content words
PARAGRAPH_WORDS = 32  # A longer one is sampled.
# A label loses some words, so that no single one has to carry it. A paragraph loses most of those
# that the other side has too, since finding the very same word teaches nothing.
LABEL_WORDS_DROPPED, SHARED_WORDS_DROPPED = 0.3, 0.7
USUAL_CATEGORIES = 4  # of an article


@dataclass(frozen=True)
class PairsPlan:
    """About `pairs` are drawn from a corpus of so many content words and articles."""

    pairs: int
    tokens: int
    articles: int
    held_out: float  # the share of articles that the build holds out for its linker and its report


class Pairs(NamedTuple):
    """Each side is a row of distinct words, by their numbers among the trained ones."""

    keys: Keys  # a hash of each pair, which gives them their order
    held_out: Mask
    firsts: SparseRows
    seconds: SparseRows


class Prose(NamedTuple):
    """A block's content words outside boilerplate, and then those of its labels.

    Each sentence, paragraph and label is a range of `words`, as a row of a start and a stop.
    """

    words: Ints  # as numbers among the trained words, or -1
    sentences: Ints  # 2 × sentences
    paragraphs: Ints  # 2 × paragraphs. A heading is one too.
    labels: Ints  # 2 × labels
    paragraph_of: Ints  # of each sentence
    heading_of: Ints  # 2 × paragraphs: the range of the heading above each, or an empty one
    owners: Ints  # the article of each paragraph
    is_long: Mask  # whether a paragraph is no heading, and long enough to be paired

    @classmethod
    def of(cls, block: Articles, left_out: Mask, words: Ints, label_words: Ints) -> "Prose":
        """`left_out` marks sentences. `words` has a number for each spelling."""
        starts, stops, owners, opens, _ = block.sentences
        is_kept = (~left_out).repeat(stops - starts)
        (kept,) = (is_kept & block.content.take(block.tokens)).nonzero()
        edges = kept.searchsorted(np.append(starts, len(block.tokens)))
        (firsts,) = opens.nonzero()
        paragraphs = np.array([edges[firsts], edges[np.append(firsts[1:], len(starts))]])
        is_heading, owners = opens[firsts] == Opens.SECTION, owners[firsts]
        above = np.maximum.accumulate(np.arange(len(firsts)) * is_heading)
        label_edges = len(kept) + block.labels.ends
        return cls(
            words=np.append(words.take(block.tokens.take(kept)), label_words),
            sentences=np.array([edges[:-1], edges[1:]]),
            paragraphs=paragraphs,
            labels=np.array([label_edges[:-1], label_edges[1:]]),
            paragraph_of=np.cumsum(opens > 0) - 1,
            heading_of=paragraphs[:, above] * (is_heading[above] & (owners[above] == owners)),
            owners=owners,
            is_long=~is_heading & (paragraphs[1] - paragraphs[0] >= SHORTEST_PARAGRAPH),
        )


class PairDrawer:
    """Draws one block's pairs. A text's chance is in proportion to its words."""

    def __init__(self, block: Articles, prose: Prose, plan: PairsPlan) -> None:
        self._block, self._prose, self._plan = block, prose, plan
        self._sums = np.append(np.uint64(0), mixed(prose.words.astype(np.uint64)).cumsum())

    def sentences(self) -> Pairs:
        """Each with the rest of its paragraph."""
        prose = self._prose
        around, owners = prose.paragraphs[:, prose.paragraph_of], prose.owners[prose.paragraph_of]
        sizes, keys = _sizes(prose.sentences), self._keys(prose.sentences, owners, 1)
        is_fit = (sizes >= SHORTEST_SENTENCE) & (_sizes(around) - sizes >= SHORTEST_REST)
        chosen = is_fit & prose.is_long[prose.paragraph_of] & self._drawn(keys, sizes, SENTENCES)
        (starts, stops), (first, last) = prose.sentences[:, chosen], around[:, chosen]
        rest = [np.array([first, starts]), np.array([stops, last])]
        return self._pairs(keys[chosen], owners[chosen], [], [prose.sentences[:, chosen]], rest)

    def sections(self) -> Pairs:
        """Paragraphs, each with its article's title and its heading."""
        prose = self._prose
        keys = self._keys(prose.paragraphs, prose.owners, 2)
        chosen = prose.is_long & self._drawn(keys, _sizes(prose.paragraphs), SECTIONS)
        owners, paragraphs = prose.owners[chosen], prose.paragraphs[:, chosen]
        titles = prose.labels[:, run_starts(self._block.labels.owners)[owners]]
        headings = prose.heading_of[:, chosen]
        return self._pairs(keys[chosen], owners, [titles], [headings], [paragraphs])

    def categories(self) -> Pairs:
        """Each with its article's first paragraph."""
        prose, plan, owners = self._prose, self._plan, self._block.labels.owners
        (long,) = prose.is_long.nonzero()
        long = long[run_starts(prose.owners[long])]
        leads = np.full(len(self._block.titles), -1)
        leads[prose.owners[long]] = long
        keys = self._keys(prose.labels, owners, 3)
        chance = CATEGORIES * plan.pairs / (USUAL_CATEGORIES * plan.articles)
        chosen = (leads[owners] >= 0) & (draws(keys) < chance)
        chosen[run_starts(owners)] = False  # the titles
        owners, labels = owners[chosen], prose.labels[:, chosen]
        return self._pairs(keys[chosen], owners, [labels], [], [prose.paragraphs[:, leads[owners]]])

    def _keys(self, texts: Ints, owners: Ints, kind: int) -> Keys:
        """From the texts' words and their articles' titles, so that no split changes them."""
        words = self._sums[texts[1]] - self._sums[texts[0]]
        return mixed(self._block.titles[owners] + words + np.uint64(kind))

    def _drawn(self, keys: Keys, sizes: Ints, share: float) -> Mask:
        return draws(keys) < sizes * (share * self._plan.pairs / max(1, self._plan.tokens))

    def _pairs(
        self, keys: Keys, owners: Ints, labels: list[Ints], texts: list[Ints], others: list[Ints]
    ) -> Pairs:
        """One side has the ranges of `labels` and `texts`, and the other those of `others`."""

        def lots(cells: Keys, salt: int) -> Floats:
            return draws(keys[ROW.of(cells)] + COLUMN.of(cells).view(np.uint64) * 3 + salt)

        named = self._cells(labels)
        firsts = sorted_distinct([named[lots(named, 0) >= LABEL_WORDS_DROPPED], self._cells(texts)])
        seconds = self._cells(others)
        sizes = np.bincount(ROW.of(seconds))
        seconds = seconds[lots(seconds, 1) * sizes[ROW.of(seconds)] < PARAGRAPH_WORDS]
        is_shared = np.isin(seconds, firsts, assume_unique=True)
        seconds = seconds[~is_shared | (lots(seconds, 2) >= SHARED_WORDS_DROPPED)]
        held_out = is_held_out(self._block.titles[owners], HELD_OUT)
        sides = _rows(firsts, len(keys)), _rows(seconds, len(keys))
        return Pairs(with_words(with_words(keys, sides[0]), sides[1]), held_out, *sides)

    def _cells(self, parts: list[Ints]) -> Keys:
        """Each pair's number with each of the distinct trained words in its ranges."""
        cells = []
        for part in parts:
            words = self._prose.words[ranges(part[0], _sizes(part))]
            keys = ROW.pack(np.arange(part.shape[1])).repeat(_sizes(part)) | words
            cells.append(keys[words >= 0].view(np.uint64))
        return sorted_distinct(cells)


def with_words(keys: Keys, texts: SparseRows) -> Keys:
    """Mixes each text's words into its key. So texts with one key are the same, in any order."""
    sums = np.append(np.uint64(0), mixed(texts.columns.astype(np.uint64) + np.uint64(1)).cumsum())
    return mixed(keys + np.diff(sums[texts.ends]))


def _sizes(texts: Ints) -> Ints:
    sizes: Ints = texts[1] - texts[0]
    return sizes


def _rows(cells: Keys, count: int) -> SparseRows:
    ends = ends_of(np.bincount(ROW.of(cells), minlength=count))
    return SparseRows(ends, cells.astype(np.uint16), np.ones(len(cells), np.uint8))
