"""The runs of words that are names in a model. Scoring and linking each filter them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.matching import runs_of
from ssa_core.analysis.tokens import Gap, Hashes, Ints, Tokens
from ssa_core.store.names import Names


class NameSpans(NamedTuple):
    """Runs of `Tokens`, by length and then by start. They may overlap."""

    starts: Ints
    stops: Ints
    hashes: Hashes  # of the name as it is spelled
    lemmas: Hashes  # with the last word's key: "red giant" for "red giants"
    keyphraseness: NDArray[np.float64]  # of the first of those two that is a name


def name_spans(tokens: Tokens, names: Names) -> NameSpans:
    """No name runs over the end of a sentence, of a paragraph or of a text."""
    joinable = tokens.gaps < Gap.END.value
    runs = [*runs_of(tokens.types.hashes, tokens.type_ids, names.find_many, joinable)]
    lengths, *columns = zip(*runs, strict=True)
    starts, hashes, keyphraseness = map(np.concatenate, columns)
    lasts = starts + np.array(lengths).repeat([*map(len, columns[0])]) - 1
    lemmas = hashes + (tokens.lemmas - tokens.hashes).take(lasts)
    (inflected,) = ((lemmas != hashes) & (keyphraseness == 0)).nonzero()
    keyphraseness[inflected], _ = names.find_many(lemmas.take(inflected))
    (named,) = keyphraseness.nonzero()
    return NameSpans._make(
        c.take(named) for c in (starts, lasts + 1, hashes, lemmas, keyphraseness)
    )
