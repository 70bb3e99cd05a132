"""The names in many texts at once, each in its commonest sense. No context is weighed."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from ssa_core.analysis.analyzer import Analyzer, batches
from ssa_core.linking.mentions import checked_text, outside, wiki_links
from ssa_core.linking.settings import ConfidenceWeights
from ssa_core.linking.spotting import Spotter, probability
from ssa_core.results.mentions import Mention
from ssa_core.store.reader import Store

USUAL_FIT = 2.0  # what context adds to a sense's log odds, as a rule


class NameFinder:
    """Of one language of a model."""

    def __init__(self, store: Store, analyzer: Analyzer, spotter: Spotter) -> None:
        self._store, self._analyzer, self._spotter = store, analyzer, spotter

    def find(self, texts: Iterable[str], threshold: float) -> Iterator[list[Mention]]:
        """Each text's mentions with at least that confidence, in order."""
        for batch in batches(map(checked_text, texts)):
            for text, own in zip(batch, self._spotted(batch, threshold), strict=True):
                links = [link for link, _ in wiki_links(self._store, self._analyzer.code, text)]
                yield sorted([*outside(links, own, [m[:2] for m in own]), *links]) if links else own

    def _spotted(self, texts: list[str], threshold: float) -> list[list[Mention]]:
        words, weights = self._analyzer.analyze(texts), ConfidenceWeights()
        spots = self._spotter.spot(words)
        senses = [*map(self._spotter.candidates, spots.names)]
        shares = np.log([sense.share for sense in senses])
        odds = weights.bias + weights.mention * spots.odds + weights.sense * shares
        scores = probability(odds + weights.fit * USUAL_FIT)
        starts, ends = words.starts[spots.starts], words.stops[spots.stops - 1]
        kept = np.flatnonzero((scores >= threshold) & (starts < ends))
        titles = [self._spotter.title(senses[n].concepts[0]) for n in kept.tolist()]
        places = starts[kept].tolist(), ends[kept].tolist()
        found = [*map(Mention, *places, titles, scores[kept].tolist())]
        edges = words.texts[spots.starts[kept]].searchsorted(range(len(texts) + 1)).tolist()
        return [found[start:stop] for start, stop in pairwise(edges)]
