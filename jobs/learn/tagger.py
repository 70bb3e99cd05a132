"""Fits the ranking of tags on held-out articles.

An article is about itself, the concepts in its title, those that its first paragraph links, and the
common nouns of its categories. That paragraph is left out of the text, since it gives them away.
"""

from collections.abc import Iterator, Sequence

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

LENGTHS = 4000, 200, 1000, 4000, 200, 1000, 15_000  # characters of each article's text, in turn
_ARTICLES_AT_ONCE = 50


def fitted_tags(linker: Linker, excerpts: Sequence[Excerpt], titles: Titles) -> dict[str, float]:
    """Each feature's weight."""
    features: list[Floats] = [np.empty((0, len(FEATURES)))]
    is_right: list[bool] = []
    for some in batched(_examples(excerpts), _ARTICLES_AT_ONCE):
        subjects = subjects_of(linker, [text for text, _ in some])
        right = _subjects(linker, [opening for _, opening in some], titles)
        features.append(subjects.features)
        is_right += map(right.__contains__, subjects.keys.tolist())
    weights = newton(np.vstack(features), np.array(is_right), tag_weights({}))
    return dict(zip(FEATURES, weights.round(2).tolist(), strict=True))


def _examples(excerpts: Sequence[Excerpt]) -> Iterator[tuple[str, Excerpt]]:
    """Each article's text, and the article with only the targets of its first paragraph."""
    left = MOST_CHARACTERS
    for number, excerpt in enumerate(excerpts):
        opening = PARAGRAPH.search(excerpt.text)
        rest = opening and PARAGRAPH.search(excerpt.text, opening.end())
        if opening and rest and left > 0:
            text = excerpt.text[rest.start() :][: LENGTHS[number % len(LENGTHS)]]
            targets = [to for start, _, to in excerpt.links if start in range(*opening.span())]
            left -= len(text)
            yield text, excerpt._replace(targets=targets)


def _subjects(linker: Linker, articles: Sequence[Excerpt], titles: Titles) -> set[int]:
    """As keys of `Subjects`."""
    right = set[int]()
    for number, article in enumerate(articles):
        linked = titles.concepts_of(fingerprints([article.title, *article.targets]))
        right.update((number << 32 | linked[linked >= 0].astype(np.int64)).tolist())
    labels = [". ".join([article.title, *article.categories]) for article in articles]
    for number, start, end, concept, _ in zip(*linker.links(labels), strict=True):
        if end <= len(articles[number].title) or labels[number][start].islower():
            right.add(int(number << 32 | concept))
    return right
