"""The formula, for one pair as floats or for many as arrays. docs/measures.md explains it."""

from typing import Any, NamedTuple

import numpy as np

from ssa_core.measures.ssa.settings import Settings
from ssa_core.measures.ssa.term_vectors import MOST_CONCEPTS, USUAL_HUBNESS

PARTS = ("concepts", "senses", "topic", "usage", "pairings", "wording")
MOST_HUBNESS = 0.5  # Only in a tiny wiki, which has few axes, do many words have more.
PHRASE_LENGTH = 2  # Up to this, a side has no words to pair off.


class Likeness(NamedTuple):
    """What the two sides of a pair have in common. Each is from 0 to 1, but for the first."""

    hub_scaling: Any  # the product of the two sides'
    topic: Any  # cosines
    usage: Any
    concepts: Any
    same_senses: Any
    first_named: Any  # the first side's senses among the second's concepts,
    second_named: Any  # and the other way round
    pairings: Any = 0.0
    wording: Any = 0.0  # Dice's coefficient


class Shares(NamedTuple):
    """Of the three comparisons in a score. They add up to 1."""

    whole: Any = 1.0
    pairings: Any = 0.0
    wording: Any = 0.0


def parts_of(likeness: Likeness, shares: Shares, settings: Settings) -> tuple[Any, ...]:
    """What each of `PARTS` adds to the raw score."""
    scaling, topic, usage, concepts, same, first, second, pairings, wording = likeness
    evidence = (
        scaling * settings.concepts * concepts,
        settings.senses * (same**0.5 + (first**0.5 + second**0.5)),
        scaling * settings.topic * topic,
        scaling * settings.usage * usage,
    )
    # Evidence e becomes e / (e + doubt). The doubt goes as the two sides become the same.
    doubt = 1 - topic * wording + 1e-12
    unit = shares.whole / (evidence[0] + evidence[1] + evidence[2] + evidence[3] + doubt)
    return *[unit * own for own in evidence], shares.pairings * pairings, shares.wording * wording


def shares_at(length: Any, settings: Settings, is_one_language: bool = True) -> Shares:
    """By the shorter side: words, names and documents go whole, and sentences word by word."""
    knots = (
        PHRASE_LENGTH,
        settings.sentence,
        max(settings.sentence, settings.document / 2),
        settings.document,
    )
    by_words = np.interp(length, knots, (0, settings.pairings, settings.pairings, 0))
    wording = np.minimum(1, settings.wording * length / settings.document) * is_one_language
    return Shares(1 - by_words, by_words * (1 - wording), by_words * wording)


def hub_scaling(hubness: Any, focus: Any, settings: Settings) -> Any:
    """A term's factor for its cosines with all others."""
    return (
        USUAL_HUBNESS / np.minimum(hubness, MOST_HUBNESS)
    ) ** settings.hubness * focus**settings.focus


def concepts_kept(lengths: Any, settings: Settings) -> Any:
    """Of each term of texts so long. Where whole texts count little, short rows save time."""
    return np.ceil(MOST_CONCEPTS * shares_at(lengths, settings).whole ** 2).astype(np.int64)
