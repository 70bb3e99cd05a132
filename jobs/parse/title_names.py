"""The names that titles give: their own words, and the shorter ways in which people say them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ssa_core.store.columns import fingerprints
from ssa_core.store.names import MAX_NAME_WORDS
from ssa_core.text.capitals import Shape
from ssa_core.text.words import without_accents, without_qualifier

from ..corpus.arrays import Ints, Keys, sorted_distinct
from ..corpus.articles import Articles
from ..corpus.phrases import anchor_beginnings, beginnings
from ..corpus.senses import Use
from .tokens import BlockTokenizer

Naming = tuple[str, str, Use]  # a name, and the title that it leads to

_LONGEST_TITLE = 255  # MediaWiki's limit, in bytes and so in words
_MOST_PERSON_WORDS = 3


class TitleNames(NamedTuple):
    """Some names, each with a title and how it leads there; and all beginnings of some names."""

    keys: Keys = np.empty(0, np.uint64)
    titles: Keys = np.empty(0, np.uint64)
    uses: Ints = np.empty(0, np.uint8)
    begun: Keys = np.empty(0, np.uint64)


def anchors_begun(block: Articles) -> Keys:
    """The beginnings of a block's anchors."""
    return sorted_distinct([keys[~whole] for _, keys, whole in anchor_beginnings(block)])


def title_names(
    namings: Sequence[Naming], block: Articles, tokenizer: BlockTokenizer
) -> TitleNames:
    """The beginnings are also those of the block's anchors."""
    texts, titles, kinds = zip(("", "", Use.TITLE), *_with_variants(namings), strict=True)
    words, shapes, starts, stops = tokenizer.spell(texts)
    keys, begun = np.zeros(len(texts), np.uint64), [anchors_begun(block)]
    for length, (spans, found, whole) in enumerate(
        beginnings(words, starts, stops, _LONGEST_TITLE)
    ):
        keys[spans[whole]] = found[whole]
        begun += [found[~whole]] * (length + 1 < MAX_NAME_WORDS)

    uses, targets, sizes = np.array(kinds, np.uint8), fingerprints(titles), stops - starts
    capitals = np.append(0, np.cumsum(np.isin(shapes, (Shape.TITLE, Shape.LETTER))))
    people = (
        (sizes > 1) & (sizes <= _MOST_PERSON_WORDS) & (capitals[stops] - capitals[starts] == sizes)
    )
    people = np.flatnonzero(people & np.isin(uses, (Use.TITLE, Use.SHORTENED)))
    people = people[shapes[stops[people] - 1] == Shape.TITLE]
    people = people[np.array([", " not in texts[n] for n in people.tolist()], bool)]
    return TitleNames(
        np.append(keys[1:], words[stops[people] - 1]),
        np.append(targets[1:], targets[people]),
        np.append(uses[1:], np.full(len(people), Use.SURNAME, np.uint8)),
        sorted_distinct(begun),
    )


def _with_variants(namings: Sequence[Naming]) -> Iterator[Naming]:
    """ "Paris, Texas (film)" is also "Paris, Texas" and "Paris", and Łódź is also Lodz."""
    for name, title, use in namings:
        yield name, title, use
        short = without_qualifier(name) if name.endswith(")") else name
        shortened = use if use is Use.LISTED else Use.SHORTENED
        if short and short != name:
            yield short, title, shortened
        if ", " in short:
            yield short.partition(", ")[0], title, shortened
        if not short.isascii() and (typed := without_accents(short.lower())) != short.lower():
            yield typed, title, Use.REDIRECT if short == name and use is Use.TITLE else shortened
