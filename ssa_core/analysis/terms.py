"""What a bag of words or an index holds of a text: its content words, and their parts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex

from ssa_core.analysis.analyzer import Analyzer
from ssa_core.analysis.tokens import Ints, Tokens
from ssa_core.analysis.words import NO_WORD, BatchWords
from ssa_core.store.arrays import ends_of, ranges
from ssa_core.store.values import Word

_DOT = regex.compile(r"\.(?=\p{L})")
_DOT_OR_HUMP = regex.compile(r"\.(?=\p{L})|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})")


class Terms(NamedTuple):
    """As the fields of `Tokens` with these names. A part has the place of its whole word."""

    vocabulary: BatchWords
    text_ends: Ints
    ids: Ints
    starts: Ints
    stops: Ints

    def words(self) -> list[Word]:
        """Each term's word."""
        return [*map(self.vocabulary.__getitem__, self.ids.tolist())]


def terms_of(analyzer: Analyzer, texts: Sequence[str]) -> Terms:
    """Of some texts."""
    return terms_in(analyzer, analyzer.analyze(texts))


def terms_in(analyzer: Analyzer, tokens: Tokens) -> Terms:
    """`invoice.pdf` is followed by `invoice` and `pdf`, and `requestTimeout` by its two words.

    A word that the model knows is not cut at its capitals, so JavaScript is no Java.
    """
    part_ids: list[int] = []
    part_counts = np.zeros(len(tokens.types.tokens), np.int64)
    for number, (written, spelling, _) in enumerate(tokens.types.tokens):
        if "." in spelling or not written[1:].islower():
            parts = [*_parts(written, spelling, analyzer)]
            part_ids += map(tokens.vocabulary.id_of, parts)
            part_counts[number] = len(parts)

    has_word = tokens.ids != NO_WORD
    parts_of_token = part_counts.take(tokens.type_ids)
    ends = ends_of(has_word + parts_of_token)
    places = np.arange(len(tokens)).repeat(has_word + parts_of_token)
    ids = tokens.ids.take(places)
    (parted,) = parts_of_token.nonzero()
    sources = ranges(ends_of(part_counts)[tokens.type_ids[parted]], parts_of_token[parted])
    targets = ranges(ends[parted] + has_word[parted], parts_of_token[parted])
    ids[targets] = np.array(part_ids, np.int64)[sources]
    stops = tokens.stops.copy()
    stops[tokens.compounds] = stops[tokens.compounds + 1]
    return Terms(
        tokens.vocabulary, ends[tokens.text_ends], ids, tokens.starts[places], stops[places]
    )


def _parts(written: str, spelling: str, analyzer: Analyzer) -> Iterator[int | Word]:
    look_up = analyzer.dictionary.spelling
    whole = look_up(spelling).word
    parts = (_DOT if isinstance(whole, int) else _DOT_OR_HUMP).split(written)
    for part in parts if len(parts) > 1 else ():
        words = (look_up(word).word for word in analyzer.language.split(part) if len(word) > 1)
        yield from (word for word in words if word not in (NO_WORD, whole))
