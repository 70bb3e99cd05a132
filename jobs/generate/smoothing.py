"""Draws a word's dense vectors toward those of its relatives, the more so the rarer it is.

"Childless" has a row of its own but few contexts. "Child" says much about it, while "anime" is told
little by "animal", since the two are used differently.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ssa_core.store.arrays import ends_of
from ssa_core.store.columns import fingerprints
from ssa_core.store.values import SparseRows
from ssa_core.text.language import Language
from ssa_core.text.splits import best_of, splits_of

from ..corpus.arrays import Floats, Ints, run_starts
from ..corpus.columns import Keyed
from ..corpus.vocabulary import Vocabulary

MOST_RELATIVES = 4
RELATIVES_USES = 200  # Relatives weigh 1 for a common word, and 1.5 for one with so many uses.
PARTS_WEIGHT, PARTS_USES = 2, 20  # Parts weigh half as much for a word with so many uses.
SPLIT_BELOW = 200  # uses
LEAST_TRUST, TRUSTED_COSINE = 0.3, 0.25  # of a relative that is used otherwise; for full trust

_WORDS_AT_ONCE = 50_000


@dataclass(frozen=True)
class StemClasses(Keyed):
    """For each Snowball stem: its words, commonest first. Only words of letters have one."""

    starts: Ints  # among the next; and a last end
    words: Ints

    @classmethod
    def of(cls, vocabulary: Vocabulary, language: Language) -> "StemClasses":
        """Of a whole vocabulary."""
        stems = np.zeros(len(vocabulary), np.uint64)
        for start in range(0, len(stems), _WORDS_AT_ONCE):
            stop = min(start + _WORDS_AT_ONCE, len(stems))
            keys = [key for key, _ in vocabulary.entries(start, stop)]
            stems[start:stop] = fingerprints(language.snowball(keys)) * np.array(
                [*map(str.isalpha, keys)]
            )
        words = np.lexsort((-vocabulary.frequencies, stems))[np.count_nonzero(stems == 0) :]
        starts = run_starts(stems[words])
        return cls(stems[words[starts]], np.append(starts, len(words)), words.astype(np.int32))


def relatives_of(
    run: range, vocabulary: Vocabulary, classes: StemClasses, language: Language
) -> SparseRows:
    """For a run of words: the weights of those with the same stem, and of a rare word's parts."""
    entries, counts = vocabulary.entries(run.start, run.stop), vocabulary.frequencies
    stems = classes.numbers(fingerprints(language.snowball([key for key, _ in entries])))
    rows: list[list[tuple[int, float]]] = []
    splits = {}
    for word, (key, spelling), stem in zip(run, entries, stems.tolist(), strict=True):
        rows.append([])
        if key.isalpha():
            members = classes.words[classes.starts[stem] : classes.starts[stem + 1]]
            others = [n for n in members[: MOST_RELATIVES + 1].tolist() if n != word][
                :MOST_RELATIVES
            ]
            uses, theirs = counts.item(word), [*map(counts.item, others)]
            rows[-1] += zip(others, _by_stem(uses, theirs), strict=True)
            if uses < SPLIT_BELOW and spelling.islower() and sum(theirs) < 2 * uses:
                splits[word] = splits_of(key)
    parts = [*{part for options in splits.values() for option in options for part in option}]
    found = _words_of(parts, vocabulary, classes, language)
    numbers = dict(zip(parts, found.tolist(), strict=True))
    known = dict(zip(parts, np.where(found < 0, 0, counts[found]).tolist(), strict=True))
    for word, options in splits.items():
        best = best_of(options, known, 2 * (uses := counts.item(word)))
        weight = PARTS_WEIGHT * PARTS_USES / (PARTS_USES + uses)
        rows[word - run.start] += [(numbers[part], weight / len(best)) for part in best]
    cells = np.array([cell for row in rows for cell in row]).reshape(-1, 2)
    ends = ends_of(np.array([*map(len, rows)], int))
    return SparseRows(ends, cells[:, 0].astype(np.int32), cells[:, 1].astype(np.float32))


def smoothed(
    own: Sequence[Floats], relatives: SparseRows, theirs: Sequence[Floats]
) -> list[Floats]:
    """The topics and usages of some words, from their own and those of each cell of `relatives`."""
    owners = relatives.owners()
    cosines = (own[0][owners] * theirs[0]).sum(axis=1)
    trust = np.interp(cosines, [0, TRUSTED_COSINE], [LEAST_TRUST, 1]).astype(np.float32)
    cells = relatives.weights * trust, np.arange(len(owners)), relatives.ends
    sums = csr_array(cells, (len(own[0]), len(owners)))
    return [mine + sums @ others for mine, others in zip(own, theirs, strict=True)]


def _by_stem(uses: int, theirs: Sequence[int]) -> Iterator[float]:
    shares = [count / (count + uses) for count in theirs]
    weight = (1 + RELATIVES_USES / (RELATIVES_USES + uses)) / max(1, sum(shares))
    return (weight * share for share in shares)


def _words_of(
    parts: list[str], vocabulary: Vocabulary, classes: StemClasses, language: Language
) -> Ints:
    """Each part's word, or else its stem's commonest, or else -1."""
    words = vocabulary.numbers(fingerprints(parts))
    stems = classes.numbers(fingerprints(language.snowball(parts)))
    by_stem = np.flatnonzero((words < 0) & (stems >= 0))
    words[by_stem] = classes.words[classes.starts[stems[by_stem]]]
    return words
