"""Finds the sentences, paragraphs and headings of a block, and each sentence's pattern."""

import numpy as np

from ssa_core.analysis.pieces import TEXT_END, Pieces
from ssa_core.store.arrays import ranges
from ssa_core.text.capitals import Shape

from ..corpus.arrays import Ints, Keys, Mask, mixed, run_starts
from ..corpus.articles import Articles, Opens


def sentence_starts(
    pieces: Pieces, piece_ends: Ints, shapes: Ints, is_stop: Mask
) -> tuple[Ints, Ints]:
    """The token at which each sentence starts, and what it `Opens`. Some have no word.

    Piece n has the tokens from `piece_ends[n]` on. `is_stop` marks those that may end a sentence.
    """
    firsts = np.frombuffer(pieces.content, np.uint8)[pieces.starts]
    line_ends = np.flatnonzero((firsts == ord("\n")) | (firsts == ord(TEXT_END)))
    is_heading = firsts[line_ends - 1] == ord("=")  # The markup at its end is still there.
    lines = piece_ends[np.append(0, line_ends + 1)[:-1]]
    stops = np.flatnonzero(is_stop[:-1])
    stops = stops[shapes[stops - 1] != Shape.LETTER]  # an initial
    stops = stops[~is_heading[lines.searchsorted(stops, "right") - 1]]
    starts = np.union1d(lines, stops + 1)
    opens = np.zeros(len(starts), np.uint8)
    opens[starts.searchsorted(lines)] = np.where(is_heading, Opens.SECTION, Opens.PARAGRAPH)
    return starts, opens


def patterns_of(block: Articles, is_number: Mask) -> Keys:
    """For each sentence: the sum of the hashes of its words, less names and numbers.

    A name is a link, a word of the article's title, or a word with a capital inside a sentence.
    `is_number` has an item for each spelling.
    """
    tokens, starts = block.tokens, block.sentences.starts
    is_name = (block.cases > 0).take(tokens)
    is_name[starts] = False
    is_name[ranges(block.link_starts, block.link_stops - block.link_starts)] = True
    is_name[_title_words(block)] = True
    hashes = np.where(is_number, 0, block.spellings)
    hashes[:1] = 0  # the end of an article
    words = hashes.take(tokens)
    words[is_name] = 0
    patterns: Keys = np.add.reduceat(words, starts)
    return patterns


def distinct_patterns(block: Articles) -> Keys:
    """The patterns of each article, each once."""
    sentences = block.sentences
    _, firsts = np.unique(sentences.patterns + sentences.owners.astype("u8"), return_index=True)
    patterns = sentences.patterns[firsts]
    return np.compress(patterns != 0, patterns)


def _title_words(block: Articles) -> Ints:
    """The places of the content words that their article's title has."""
    ends, words, owners = block.labels
    titles = run_starts(owners)
    sizes = ends[titles + 1] - ends[titles]
    words = words[ranges(ends[titles], sizes)]
    places = np.flatnonzero((np.isin(block.spellings, words) & block.content).take(block.tokens))
    articles = mixed(np.arange(len(titles), dtype=np.uint64))
    used = block.spellings[block.tokens[places]] + articles[block.owners()[places]]
    return places[np.isin(used, words + articles.repeat(sizes))]
