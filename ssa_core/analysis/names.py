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
    parts = []
    joinable = tokens.gaps < Gap.END.value
    for runs in runs_of(tokens.types.hashes, tokens.type_ids, names.find_many, joinable):
        lasts, keyphraseness = runs.starts + (runs.length - 1), runs.values
        lemmas = runs.hashes - tokens.hashes.take(lasts) + tokens.lemmas.take(lasts)
        (inflected,) = ((lemmas != runs.hashes) & (keyphraseness == 0)).nonzero()
        if len(inflected):
            keyphraseness[inflected], _ = names.find_many(lemmas.take(inflected))
        (found,) = keyphraseness.nonzero()
        columns = runs.starts, lasts + 1, runs.hashes, lemmas, keyphraseness
        parts.append([column.take(found) for column in columns])
    return NameSpans._make(map(np.concatenate, zip(*parts, strict=True)))
