"""The table of anchors: how often each phrase occurs, and what it is linked to."""

from dataclasses import dataclass

import numpy as np

from .arrays import Ints, Mask
from .phrases import Phrases

_ROWS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Anchors(Phrases):
    """How each phrase is used. One that only begins an anchor has no links."""

    occurrences_in_text: Ints
    links: Ints
    concepts: Ints  # the most frequent sense
    concept_links: Ints

    def keyphrases(self, keyphraseness: float, monosemy: float) -> Mask:
        """The two tests of thesis 4.2.1: linked often enough, and mostly to one concept."""
        passed = np.empty(len(self.keys), bool)
        for start in range(0, len(passed), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            links = self.links[rows]
            salient = links / self.occurrences_in_text[rows] >= keyphraseness
            clear = self.concept_links[rows] / np.maximum(links, 1) >= monosemy
            passed[rows] = salient & clear & (links > 0)
        return passed
