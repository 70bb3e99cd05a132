"""Chooses a sense for each mention of a passage."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ssa_core.linking.context import Context, Floats, Ints, coherence
from ssa_core.linking.settings import SenseWeights
from ssa_core.linking.spotting import Candidates, NameKey, Written
from ssa_core.store.arrays import ranges

# The first features of a sense that only a longer name of the text suggests.
_SUGGESTED = (-4.0, 0.0, 0.0, 0.0)
_OWN, _SHORT = len(_SUGGESTED), 3
CONTEXT_FEATURES = slice(SenseWeights._fields.index("near_topic"), -_SHORT)


class Choices(NamedTuple):
    """Every sense of every mention, a mention after another. Each mention has at least one."""

    firsts: Ints  # for each mention, where its senses start
    concepts: Ints
    features: Floats  # a row for each sense, and a column for each of `SenseWeights`

    def probabilities(self, weights: Floats) -> Floats:
        """Of each sense, among those of its mention."""
        return _softmax((self.features * weights).sum(axis=1), self.firsts)

    def best(self, probabilities: Floats) -> Ints:
        """The place of each mention's likeliest sense."""
        owners = np.repeat(self.firsts, np.diff(self.firsts, append=len(probabilities)))
        best: Ints = np.lexsort((-probabilities, owners))[self.firsts]
        return best


class Passage(NamedTuple):
    """Some mentions, and the words around them."""

    ranks: Ints  # of each word among the context words, or -1
    starts: Ints
    stops: Ints
    names: Sequence[NameKey]
    beliefs: Floats  # that each is a mention at all


def choices(
    passage: Passage,
    candidates: Mapping[NameKey, Candidates],
    longer: Mapping[int, Mapping[int, int]],
    context: Context,
    weights: Floats,
) -> Choices:
    """What does not depend on a mention's place is worked out once for each distinct name."""
    numbers = {name: number for number, name in enumerate(dict.fromkeys(passage.names))}
    listed = [
        _senses(candidates[n], {} if n.written == Written.LOWER else longer.get(n.words, {}))
        for n in numbers
    ]
    sizes = np.array([*map(len, listed)])
    firsts, concepts = sizes.cumsum() - sizes, [concept for own in listed for concept in own]
    alone = np.array([features for own in listed for features in own.values()])
    senses = [*map(context.vectors, concepts)]

    # A name is the same in any case, and believed as much as its likeliest mention.
    name_of, believed = np.array([*map(numbers.get, passage.names)]), np.zeros(len(numbers))
    np.maximum.at(believed, name_of, passage.beliefs)
    _, groups = np.unique(
        np.array([name.lemma for name in numbers], np.uint64), return_inverse=True
    )
    priors = _softmax(alone @ np.append(weights[:_OWN], weights[-_SHORT:]), firsts)
    beliefs = priors * believed.repeat(sizes)
    links = coherence(senses, np.array(concepts), groups.repeat(sizes), beliefs)
    mentions = np.log1p([sense.mentions for sense in senses])
    shared = context.shared_words(senses, passage.ranks)

    counts = sizes[name_of]
    starts = counts.cumsum() - counts
    rows = ranges(firsts[name_of], counts)
    topics = np.array([sense.topic for sense in senses])[rows]
    around = context.topics(passage.ranks, passage.starts, passage.stops)
    cosines = (np.vecdot(topics, own.repeat(counts, axis=0)) for own in around)
    columns = (
        alone[rows, :_OWN],
        mentions[rows],
        *cosines,
        shared[rows],
        links.T[rows],
        alone[rows, _OWN:],
    )
    return Choices(starts, np.array(concepts)[rows], np.column_stack(columns))


def _senses(own: Candidates, longer: Mapping[int, int]) -> dict[int, tuple[float, ...]]:
    """Each concept with the features that need no context."""
    senses = dict(zip(own.concepts, own.features, strict=True))
    senses |= {concept: _SUGGESTED for concept in longer if concept not in senses}
    if not longer:
        return {concept: (*features, 0, 0, 0) for concept, features in senses.items()}
    return {
        c: (*own, *(longer.get(c) == how for how in range(_SHORT))) for c, own in senses.items()
    }


def _softmax(scores: Floats, firsts: Ints) -> Floats:
    sizes = np.diff(firsts, append=len(scores))
    odds = np.exp(scores - np.maximum.reduceat(scores, firsts).repeat(sizes))
    shares: Floats = odds / np.add.reduceat(odds, firsts).repeat(sizes)
    return shares
