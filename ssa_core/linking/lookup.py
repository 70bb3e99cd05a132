"""The names in many texts at once, each in its commonest sense. No context is weighed."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from ssa_core.linking.mentions import Mention, checked_text, outside, wiki_links
from ssa_core.linking.settings import ConfidenceWeights
from ssa_core.linking.spotting import Spotter, probability
from ssa_core.linking.tokens import WordReader
from ssa_core.store.reader import Store

USUAL_FIT = 2.0  # what context adds to a sense's log odds, as a rule

_BATCH_LENGTH = 500_000


class NameFinder:
    """Of one language of a model."""

    def __init__(self, store: Store, code: str, reader: WordReader, spotter: Spotter) -> None:
        self._store, self._code, self._reader, self._spotter = store, code, reader, spotter

    def find(self, texts: Iterable[str], threshold: float) -> Iterator[list[Mention]]:
        """Each text's mentions with at least that confidence, in order."""
        for batch in _batches(texts):
            for text, own in zip(batch, self._spotted(batch, threshold), strict=True):
                links = [link for link, _ in wiki_links(self._store, self._code, text)]
                yield sorted([*outside(links, own, [m[:2] for m in own]), *links]) if links else own

    def _spotted(self, texts: list[str], threshold: float) -> list[list[Mention]]:
        words, weights = self._reader.read(texts), ConfidenceWeights()
        spots = self._spotter.spot(words)
        senses = [*map(self._spotter.candidates, spots.names)]
        shares = np.log([sense.share for sense in senses])
        odds = weights.bias + weights.mention * spots.odds + weights.sense * shares
        scores = probability(odds + weights.fit * USUAL_FIT)
        starts, ends = words.starts[spots.starts], words.ends[spots.stops - 1]
        kept = np.flatnonzero((scores >= threshold) & (starts < ends))
        titles = [self._spotter.title(senses[n].concepts[0]) for n in kept.tolist()]
        places = starts[kept].tolist(), ends[kept].tolist()
        found = [*map(Mention, *places, titles, scores[kept].tolist())]
        edges = words.texts[spots.starts[kept]].searchsorted(range(len(texts) + 1)).tolist()
        return [found[start:stop] for start, stop in pairwise(edges)]


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, length = [], 0
    for text in texts:
        batch.append(checked_text(text))
        if (length := length + len(text) + 1) >= _BATCH_LENGTH:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch
