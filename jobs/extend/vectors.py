"""A word's vectors in the extended model: the base's, drawn toward its use in the documents."""

from collections.abc import Sequence

import numpy as np

from ssa_core.measures.ssa.term_vectors import USUAL_HUBNESS
from ssa_core.measures.vectors import total, unit, unit_vector
from ssa_core.store.reader import Store
from ssa_core.store.values import Profile, SparseRows, Word
from ssa_core.store.word_vectors import SparseVectors, VectorRows, WordVectors

from .numbering import Numbering, renumbered

# A word is half the documents' own if they have it so many times more often than the base, and
# so many times more. It keeps some of its general meaning however they use it.
OVERUSE, OWN_USES, MOST_SHARE, LEAST_SHARE = 20, 20, 0.6, 0.1
CONCEPTS_KEPT, COLLOCATES_KEPT, TOPIC_CONCEPTS = 300, 100, 30


def own_share(word: Word, general: Word, own: Store, base: Store) -> float:
    """How much of a word's meaning comes from the documents."""
    if not general.frequency:
        return 1
    expected = general.frequency * own.manifest.counts.tokens / base.manifest.all_tokens
    share = word.frequency / (word.frequency + OVERUSE * expected + OWN_USES)
    return min(share, MOST_SHARE) if share >= LEAST_SHARE else 0


def mixed(general: Profile, own: Profile, share: float) -> Profile:
    """Two profiles in their shares."""
    shares = zip((general, own), (1 - share, share), strict=True)
    return total([Profile(p.concepts.astype(np.uint32), p.weights * s) for p, s in shares])


def mixed_vectors(
    general: WordVectors | None, own: WordVectors, share: float, base: Store, numbering: Numbering
) -> VectorRows:
    """The documents have other axes. So their topic is that of the words and concepts near.

    Their usage has no such way across, and a word that only they have gets none.
    """
    known = general or base.zero_vectors._replace(hubness=USUAL_HUBNESS)
    concepts = renumbered(own.profile(), numbering.concepts)
    collocates = renumbered(own.collocates, numbering.ranks)
    topic = unit_vector(collocates.weights @ base.concepts.context_topics.rows(collocates.concepts))
    shared = concepts.concepts < base.manifest.counts.concepts
    near = Profile(concepts.concepts[shared], concepts.weights[shared]).strongest(TOPIC_CONCEPTS)
    topics = (
        base.concepts.vectors(c).topic * w for c, w in zip(near[0].tolist(), near[1], strict=True)
    )
    topic = unit_vector(topic + unit_vector(sum(topics, 0 * topic)))

    senses = (
        known.sense_profile() if general else renumbered(own.sense_profile(), numbering.concepts)
    )
    sparse = (
        mixed(known.profile(), concepts, share).strongest(CONCEPTS_KEPT),
        senses,
        mixed(unit(known.collocates), unit(collocates), share).strongest(COLLOCATES_KEPT),
    )
    return VectorRows.of(
        SparseVectors.of(*(as_rows([unit(profile)]) for profile in sparse)),
        [known.rank],
        [known.hubness],
        [(1 - share) * known.focus + share * own.focus],
        ((1 - share) * known.unit_axes()[0] + share * topic)[None],
        known.usage[None],
    )


def as_rows(profiles: Sequence[Profile]) -> SparseRows:
    """Profiles end to end."""
    ends = np.cumsum([0, *(len(profile.concepts) for profile in profiles)])
    return SparseRows(ends, *map(np.concatenate, zip(*profiles, strict=True)))
