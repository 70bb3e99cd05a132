"""Gives every word its dense vectors: projects its rows, smooths them, and adds its senses."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ssa_core.store.concept_rows import ContextTopics
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import idf_of

from ..corpus.arrays import Floats, Ints, unit_rows
from ..corpus.columns import Columns
from ..corpus.vocabulary import ContextWords
from .reduction import Reduction
from .smoothing import smoothed

SPACES = ("topic", "usage")
BREADTH = 0.25  # A word's topic has each axis times this power of its singular value.
SENSES_WEIGHT = 0.6  # of its senses' topics, beside 1 for its own


class Projected(NamedTuple):
    """A run of words, before smoothing. The vectors are words × axes, with length 1."""

    hubness: Floats
    topics: Floats
    usages: Floats

    @classmethod
    def of(cls, rows: Mapping[str, SparseRows], spaces: Mapping[str, Reduction]) -> "Projected":
        """Without the singular values, each axis has the same say."""
        found = {name: spaces[name].project(rows[name]) for name in SPACES}
        even = (unit_rows(found[name] / spaces[name].singular_values) for name in SPACES)
        return cls(
            spaces["topic"].hubness(found["topic"]), *(own.astype(np.float16) for own in even)
        )


@dataclass(frozen=True)
class Relatives(Columns):
    """The words that smooth others, rising."""

    words: Ints

    def within(self, run: range) -> Ints:
        """Their places in a run of words."""
        return self.words[slice(*self.words.searchsorted([run.start, run.stop]))] - run.start


@dataclass(frozen=True)
class RelativeVectors(Columns):
    """The vectors of `Relatives`, row after row, with a byte for each axis."""

    topics: Ints
    usages: Ints

    @classmethod
    def of(cls, projected: Projected, places: Ints) -> "RelativeVectors":
        """Of some words of a run."""
        vectors = (own[places].astype(np.float32) for own in projected[1:])
        return cls(*(ContextTopics.of(own).levels for own in vectors))

    def read(self, relatives: Relatives, words: Ints, widths: Sequence[int]) -> list[Floats]:
        """Those of some words, in spaces with so many axes."""
        places, count = relatives.words.searchsorted(words), len(relatives.words)
        both = zip((self.topics, self.usages), widths, strict=True)
        return [unit_rows(own.reshape(count, n)[places].astype(np.float32)) for own, n in both]


class CommonTopics(NamedTuple):
    """The context words of a run: their ranks, their numbers of articles, and their topics."""

    ranks: Ints
    articles: Ints
    topics: Floats


@dataclass(frozen=True)
class Topics(Columns):
    """The fields of `ContextTopics`, and the weight of each axis in a word's topic."""

    scales: Floats
    levels: Ints
    breadths: Floats

    @classmethod
    def of(
        cls, runs: Iterable[CommonTopics], contexts: ContextWords, articles: int, space: Reduction
    ) -> "Topics":
        """In a corpus of so many articles."""
        topics = np.zeros((len(contexts.words), len(space.singular_values)), np.float32)
        idf = np.zeros(len(topics))
        for ranks, holding, own in runs:
            topics[ranks], idf[ranks] = own, idf_of(holding, articles)
        stored = ContextTopics.centred(topics, idf, contexts.frequencies)
        return cls(*stored, space.singular_values**BREADTH)

    def stored(self) -> ContextTopics:
        """As the model has them."""
        return ContextTopics(np.asarray(self.scales, np.float32), np.asarray(self.levels, np.int8))


def final_vectors(
    projected: Projected,
    relatives: SparseRows,
    theirs: Sequence[Floats],
    senses: Floats,
    breadths: Floats,
) -> list[Floats]:
    """A run's vectors in `SPACES`. `senses` has each word's senses' topic."""
    topics, usages = smoothed([own.astype(np.float32) for own in projected[1:]], relatives, theirs)
    return [unit_rows(topics * breadths) + SENSES_WEIGHT * senses, usages]
