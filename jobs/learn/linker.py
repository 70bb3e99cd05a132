"""Fits the linker's weights on the links of held-out articles (Milne & Witten 2008)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ssa_core.linking.candidates import Candidates
from ssa_core.linking.spans import words_at
from ssa_core.linking.spotting import count_in, covered
from ssa_core.linking.steps import Batch, Steps
from ssa_core.linking.weights import (
    FEATURES,
    Regressions,
    Weights,
    chosen_features,
)
from ssa_core.store.rows import batched, end_to_end

from ..corpus.arrays import Floats, Ints, Mask
from .excerpts import Passage
from .regression import newton

LIKELY = 0.6  # a sense's probability
_PASSAGES_AT_ONCE = 400

# Editors link a thing only once. So among their links these seem to speak against a concept,
# and they get no weight in the choice of one.
_REPEATED = [FEATURES.index(name) for name in ("surname", "other_name", "repeats")]
_WELL_KNOWN = FEATURES.index("well_known")


class Examples(NamedTuple):
    """Some passages, read as users' texts are: with their links' spans given, and without."""

    passages: Sequence[Passage]
    links: Ints  # 3 × links: their first words, their stops, and their concepts
    given: Batch
    spotted: Batch

    @classmethod
    def of(cls, steps: Steps, passages: Sequence[Passage]) -> "Examples":
        """With no context yet."""
        links = [(n, *link) for n, passage in enumerate(passages) for link in passage.links]
        places, concepts = [link[:3] for link in links], [link[3] for link in links]
        batch = steps.read([passage.text for passage in passages], places)
        columns = np.array([*words_at(batch.tokens, places), concepts], np.int64)
        given = batch.only((batch.spans.linked < 0).nonzero()[0])
        return cls(passages, columns, given, given.only((given.origins < 0).nonzero()[0]))

    def senses(self) -> Candidates:
        """Those of the editors' links. In place of each concept stands whether it is right."""
        (spans,) = (self.given.origins >= 0).nonzero()
        ends, concepts, features = self.given.candidates.only(spans)
        features[:, [column for column in _REPEATED if column < features.shape[1]]] = 0
        targets = self.links[2, self.given.origins[spans]]
        return Candidates(ends, concepts == targets.repeat(np.diff(ends)), features)

    def mentions(self, regressions: Regressions) -> tuple[Floats, Mask]:
        """The features of the spotted runs in their best senses, and whether each is right.

        A concept that the article links anywhere is right, unless a link here says otherwise.
        Editors skip what everyone knows, so such a name teaches nothing where it is not linked.
        """
        _, tokens, (starts, stops, *_), candidates, *_ = self.spotted
        probabilities, best, *_ = regressions.choose(candidates)
        linked = {*zip(*self.links.tolist(), strict=True)}
        is_free = count_in(covered(tokens, *self.links[:2]), starts, stops) == 0
        columns = tokens.texts[starts], is_free, starts, stops, candidates.concepts[best]
        is_right = np.array(
            [
                concept in self.passages[text].concepts
                if free
                else (start, stop, concept) in linked
                for text, free, start, stop, concept in zip(
                    *(c.tolist() for c in columns), strict=True
                )
            ],
            bool,
        )
        features = chosen_features(candidates, probabilities, best)
        is_skipped = (
            (features[:, _WELL_KNOWN] > 0) & (probabilities[best] >= LIKELY) & is_free & ~is_right
        )
        return features[~is_skipped], is_right[~is_skipped]


def fitted(steps: Steps, passages: Sequence[Passage]) -> Weights:
    """First the regressions without context, since the context rests on what those choose."""
    defaults = Weights.of({})
    examples = [Examples.of(steps, some) for some in batched(passages, _PASSAGES_AT_ONCE)]
    quick = _regressions(examples, defaults.quick)

    def in_context(batch: Batch) -> Batch:
        return steps.with_context(steps.narrowed(batch, quick), quick)

    examples = [
        own._replace(given=in_context(own.given), spotted=in_context(own.spotted))
        for own in examples
    ]
    return Weights(quick, _regressions(examples, defaults.full))


def _regressions(examples: Sequence[Examples], defaults: Regressions) -> Regressions:
    senses = end_to_end([own.senses() for own in examples])
    possible = senses.only(senses.rows.reduced(np.add, senses.concepts * 1).nonzero()[0])
    chooser = defaults._replace(
        sense=newton(possible.features, possible.concepts, defaults.sense, possible.rows)
    )
    probabilities, best, *_ = chooser.choose(senses)
    given = newton(
        chosen_features(senses, probabilities, best), senses.concepts[best], defaults.given
    )
    features, is_right = map(
        np.concatenate, zip(*(own.mentions(chooser) for own in examples), strict=True)
    )
    return Regressions(chooser.sense, given, newton(features, is_right, defaults.spotted))
