"""Draws a word's dense vectors toward those of its relatives, the more so the rarer it is.

"Childless" has a row of its own but few contexts. "Child" says much about it, while "anime" is told
little by "animal", since the two are used differently.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from ssa_core.text.language import Language
from ssa_core.text.splits import best_split

from ..corpus.arrays import Floats
from ..corpus.vocabulary import Vocabulary

MOST_RELATIVES = 4
RELATIVES_USES = 200  # Relatives weigh 1 for a common word, and 1.5 for one with so many uses.
PARTS_WEIGHT, PARTS_USES = 2, 20  # Parts weigh half as much for a word with so many uses.
SPLIT_BELOW = 200  # uses
LEAST_TRUST, TRUSTED_COSINE = 0.3, 0.25  # of a relative that is used otherwise; for full trust


def relatives_of(vocabulary: Vocabulary, language: Language) -> csr_array:
    """Words × words: the weights of those with the same stem, and of a rare word's parts."""
    cells = [
        *_weights(vocabulary.entries(0, len(vocabulary)), vocabulary.frequencies.tolist(), language)
    ]
    words, others, weights = zip(*cells, strict=True) if cells else ((), (), ())
    return csr_array((weights, (words, others)), (len(vocabulary),) * 2, np.float32)


def smoothed(run: range, relatives: csr_array, topic: Floats, usage: Floats) -> list[Floats]:
    """The topic and usage of a run of words, given all words' vectors with length 1."""
    rows = relatives[run.start : run.stop]
    owners = np.repeat(np.arange(len(run)), np.diff(rows.indptr))
    own, theirs = (
        [space[chosen].astype(np.float32) for space in (topic, usage)]
        for chosen in (slice(run.start, run.stop), rows.indices)
    )
    cosines = (own[0][owners] * theirs[0]).sum(axis=1)
    trust = np.interp(cosines, [0, TRUSTED_COSINE], [LEAST_TRUST, 1]).astype(np.float32)
    cells = rows.data * trust, np.arange(len(owners)), rows.indptr
    sums = csr_array(cells, (len(run), len(owners)))
    return [mine + sums @ others for mine, others in zip(own, theirs, strict=True)]


def _weights(
    entries: Sequence[tuple[str, str]], counts: Sequence[int], language: Language
) -> Iterator[tuple[int, int, float]]:
    numbers = {key: word for word, (key, _) in enumerate(entries) if key.isalpha()}
    keys = sorted(numbers, key=lambda key: (-counts[numbers[key]], key))
    classes: defaultdict[str, list[int]] = defaultdict(list)
    for key, stem in zip(keys, stems := language.snowball(keys), strict=True):
        classes[stem].append(numbers[key])

    def found(parts: list[str]) -> list[int]:
        """Each part's word, or else its stem's commonest, or else -1."""
        pairs = zip(parts, language.snowball(parts), strict=True)
        return [numbers.get(part, classes.get(stem, (-1,))[0]) for part, stem in pairs]

    for key, stem in zip(keys, stems, strict=True):
        uses = counts[word := numbers[key]]
        others = [other for other in classes[stem][: MOST_RELATIVES + 1] if other != word]
        if others := others[:MOST_RELATIVES]:
            shares = [counts[other] / (counts[other] + uses) for other in others]
            weight = (1 + RELATIVES_USES / (RELATIVES_USES + uses)) / max(1, sum(shares))
            yield from ((word, o, weight * s) for o, s in zip(others, shares, strict=True))
        is_name = not entries[word][1].islower()
        if uses >= SPLIT_BELOW or is_name or sum(counts[other] for other in others) >= 2 * uses:
            continue

        def commoner(parts: list[str], least: int = 2 * uses) -> list[int]:
            return [counts[n] if n >= 0 and counts[n] > least else 0 for n in found(parts)]

        parts = found(best_split(key, commoner))
        weight = PARTS_WEIGHT * PARTS_USES / (PARTS_USES + uses)
        yield from ((word, part, weight / len(parts)) for part in parts)
