"""The runs of words that are names in a model. Scoring and linking each filter them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.matching import runs_of
from ssa_core.analysis.tokens import Gap, Hashes, Ints, Tokens
from ssa_core.store.arrays import ends_of, ranges
from ssa_core.store.names import MAX_NAME_WORDS, Names
from ssa_core.text.phrases import MULTIPLIER


class NameSpans(NamedTuple):
    """Runs of `Tokens`, by length and then by start. They may overlap."""

    starts: Ints
    stops: Ints
    hashes: Hashes  # of the name as it is spelled
    lemmas: Hashes  # with the last word's key: "red giant" for "red giants"
    keyphraseness: NDArray[np.float64]  # of the first of those two that is a name


def name_spans(tokens: Tokens, names: Names, shortest: int = 1) -> NameSpans:
    """No name runs over the end of a sentence, of a paragraph or of a text."""
    joinable = tokens.gaps < Gap.END.value
    runs = [*runs_of(tokens.types.hashes, tokens.type_ids, names.find_many, joinable)]
    lengths, *columns = zip(*runs, strict=True)
    starts, hashes, keyphraseness = map(np.concatenate, columns)
    sizes = np.array(lengths).repeat([*map(len, columns[0])])
    long = slice(sizes.searchsorted(shortest), None)
    return _named(
        tokens, names, starts[long], (starts + sizes)[long], hashes[long], keyphraseness[long]
    )


def whole_spans(tokens: Tokens, names: Names) -> NameSpans:
    """The texts that are one name, with or without their first stop words, in any punctuation.

    A line end or a tab does part it: it is then a list. A word that the model has is left out.
    """
    starts, stops, before = tokens.text_ends[:-1], tokens.text_ends[1:], tokens.content_before
    (short,) = ((stops > starts) & (stops - starts <= 2 * MAX_NAME_WORDS)).nonzero()
    texts = (tokens.plain_texts[number].strip() for number in short.tolist())
    is_list = np.array(["\n" in text or "\t" in text for text in texts], bool)
    starts, stops = starts[short[~is_list]], stops[short[~is_list]]
    firsts = before.searchsorted(before[starts], "right") - 1  # the first content words
    is_later = (firsts > starts) & (firsts < stops)
    starts, stops = np.append(starts, firsts[is_later]), np.append(stops, stops[is_later])
    is_word = (stops - starts == 1) & (tokens.ids[starts] < tokens.vocabulary.first_unseen)
    starts, stops = starts[~is_word], stops[~is_word]
    places = ranges(starts, stops - starts)
    powers = (stops.repeat(stops - starts) - 1 - places).view(np.uint64)
    sums = np.append(
        np.uint64(0), np.cumsum(tokens.hashes[places] * np.uint64(MULTIPLIER) ** powers)
    )
    hashes = np.diff(sums[ends_of(stops - starts)])
    return _named(tokens, names, starts, stops, hashes, names.find_many(hashes)[0])


def _named(
    tokens: Tokens,
    names: Names,
    starts: Ints,
    stops: Ints,
    hashes: Hashes,
    keyphraseness: NDArray[np.float64],
) -> NameSpans:
    """Those of some runs that are names as they are spelled, or else with their last word's key."""
    lemmas = hashes + (tokens.lemmas - tokens.hashes).take(stops - 1)
    (inflected,) = ((lemmas != hashes) & (keyphraseness == 0)).nonzero()
    keyphraseness[inflected], _ = names.find_many(lemmas.take(inflected))
    (named,) = keyphraseness.nonzero()
    return NameSpans._make(c.take(named) for c in (starts, stops, hashes, lemmas, keyphraseness))
