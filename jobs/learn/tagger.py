"""Fits the ranking of tags on held-out articles.

An article is about itself, the concepts in its title, and the common nouns that its first paragraph
links or its categories name. That paragraph is left out of the text, since it gives them away.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ssa_core.linking.linker import Linker
from ssa_core.linking.subjects import FEATURES, subjects_of, tag_weights
from ssa_core.store.columns import fingerprints
from ssa_core.store.rows import batched

from ..corpus.arrays import Floats
from ..corpus.held_out import Excerpt
from ..corpus.titles import Titles
from .excerpts import MOST_CHARACTERS, PARAGRAPH
from .regression import newton

LENGTHS = 200, 1000, 3000  # characters. Each article gives a text of each.
LINKED_NAME = 0.5  # A name in a first paragraph is a subject by so much: it is often a birthplace.
_ARTICLES_AT_ONCE = 25


class Example(NamedTuple):
    """A held-out article."""

    text: str
    labels: str  # its title, and then its categories
    title: str
    linked: dict[str, float]  # each title with how far it is a subject


def fitted_tags(linker: Linker, excerpts: Sequence[Excerpt], titles: Titles) -> dict[str, float]:
    """Each feature's weight."""
    features: list[Floats] = [np.empty((0, len(FEATURES)))]
    is_right: list[float] = []
    examples = islice(_examples(excerpts), MOST_CHARACTERS // sum(LENGTHS))
    for some in batched(examples, _ARTICLES_AT_ONCE):
        right = _subjects(linker, some, titles)
        for length in LENGTHS:
            subjects = subjects_of(linker, [example.text[:length] for example in some])
            features.append(subjects.features)
            is_right += (right.get(key, 0) for key in subjects.keys.tolist())
    weights = newton(np.vstack(features), np.array(is_right), tag_weights({}))
    return dict(zip(FEATURES, weights.round(2).tolist(), strict=True))


def _examples(excerpts: Sequence[Excerpt]) -> Iterator[Example]:
    for title, text, links, _, categories in excerpts:
        opening = PARAGRAPH.search(text)
        if opening and (rest := PARAGRAPH.search(text, opening.end())):
            linked = {
                target: 1 if text[start].islower() else LINKED_NAME
                for start, _, target in links
                if start in range(*opening.span())
            }
            labels = ". ".join([title, *categories])
            yield Example(text[rest.start() :], labels, title, linked | {title: 1})


def _subjects(linker: Linker, examples: Sequence[Example], titles: Titles) -> dict[int, float]:
    """By the keys of `Subjects`."""
    right: dict[int, float] = {}
    for number, example in enumerate(examples):
        concepts = titles.concepts_of(fingerprints([*example.linked])).tolist()
        pairs = zip(concepts, example.linked.values(), strict=True)
        right |= {number << 32 | concept: share for concept, share in pairs if concept >= 0}
    links = linker.links([example.labels for example in examples])
    for number, start, end, concept, _ in zip(*(column.tolist() for column in links), strict=True):
        if end <= len(examples[number].title) or examples[number].labels[start].islower():
            right[number << 32 | concept] = 1
    return right
