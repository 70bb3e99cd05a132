"""A word or name of a text: its weights, and its vectors in the form that texts need."""

import math
import struct
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ssa_core.measures.ssa.names import Name
from ssa_core.measures.ssa.settings import TextSettings, Weighting
from ssa_core.measures.vectors import total
from ssa_core.store.values import Profile, Word
from ssa_core.store.word_vectors import WordVectors
from ssa_core.text.words import is_number

RARE_SHARE = 0.015  # Words in fewer of the articles than this all weigh about the same.
NEUTRAL_HUBNESS = 0.39  # A word with this hubness keeps its cosines as they are.
USUAL_IDF, USUAL_BURSTINESS, USUAL_KEYPHRASENESS = 3.3, 2.2, 0.0025  # Such a word weighs 1.
LEAST_KEYPHRASENESS = 0.0001
START_LETTERS, SENSE_LINKS = 4, 3

# Two terms have the same stem, start, sense or concept if those hashes are equal.
# One that has no start, sense or clear concept has the hash of its stem there.
_HASHES = "stem", "start", "sense", "concept"
_NUMBERS = "matched", "missed", "whole", "own_axis", "hub_scaling", "is_noun", "is_guest"
_SCALES = "topic_scale", "usage_scale"  # what gives the axes, which are whole numbers, length 1
_MADE_LENGTH = 4000  # A float32 still holds the products of such vectors exactly.
_HEAD = struct.Struct(f"={len(_HASHES)}q{len(_NUMBERS) + len(_SCALES)}d")


@cache
def record_type(topic: int, usage: int) -> np.dtype[Any]:
    """That of `Term.record`, for so many axes."""
    head = [(name, "i8" if name in _HASHES else "f8") for name in _HASHES + _NUMBERS + _SCALES]
    return np.dtype([*head, ("topic", "f4", (topic,)), ("usage", "f4", (usage,))], align=False)


class Weights(NamedTuple):
    """A term's weight where the other text matches it, where it does not, and in a whole text."""

    matched: float
    missed: float
    whole: float


class Term(NamedTuple):
    """What is worked out once for each word."""

    word: Word
    record: bytes  # Joining these is the quickest way to the arrays of many texts.
    weight: float  # in a whole text
    vectorless: bool  # a number or an unknown word: in a whole text, it is an axis of its own
    senses: Sequence[int]  # the concepts that it may name
    concepts: Profile  # with length 1


def smoothed_idf(share: float) -> float:
    """The weight of a word that is in a share of the articles."""
    return math.log(1 + 1 / (share + RARE_SHARE))


def word_weights(
    word: Word, articles: int, keyphraseness: float, settings: TextSettings
) -> Weights:
    """Of a word in a corpus of so many articles."""
    idf = smoothed_idf(word.articles / articles) / USUAL_IDF
    burstiness = (word.frequency + 2) / (word.articles + 1) / USUAL_BURSTINESS
    linked = (keyphraseness + LEAST_KEYPHRASENESS) / USUAL_KEYPHRASENESS
    number, capital = is_number(word.stem), word.spelling[:1].isupper()

    def weight(by: Weighting) -> float:
        kind = by.number if number else by.capital if capital else word.frequency > 0 or by.unknown
        powers: float = idf**by.idf * burstiness**by.burstiness * linked**by.keyphraseness
        return kind * powers

    return Weights(weight(settings.matched), weight(settings.missed), weight(settings.whole))


def term_of(
    word: Word,
    vectors: WordVectors,
    weights: Weights,
    senses: Sequence[int],
    concept: int | None,
    links: float,
    is_noun: bool,
) -> Term:
    """`concept` is the one that the word clearly names. A vectorless word's vectors are zeros."""
    stem, start, scales = hash(word.stem), word.spelling[:START_LETTERS].lower(), vectors.scales
    vectorless, axes = not scales[1], [vectors.topic, vectors.usage]
    if isinstance(word, Name) or not word.frequency:  # Those of other words are whole numbers.
        axes = [np.rint(own * (n * _MADE_LENGTH)) for own, n in zip(axes, scales[1:], strict=True)]
        scales = scales[0], 1 / _MADE_LENGTH, 1 / _MADE_LENGTH
    head = _HEAD.pack(
        stem,
        hash(start) if len(start) == START_LETTERS and word.stem[-1].isalpha() else stem,
        senses[0] + 1 if senses and links >= SENSE_LINKS else stem,
        stem if concept is None or not word.frequency else concept + 1,
        *weights,
        weights.whole * vectorless,
        NEUTRAL_HUBNESS / vectors.hubness,
        is_noun,
        ":" in word.stem and not word.stem.startswith("[["),  # See `guest_prefix`.
        *scales[1:],
    )
    record = b"".join([head, axes[0].data, axes[1].data])
    return Term(word, record, weights.whole, vectorless, senses, vectors.profile())


def summed_profile(terms: Sequence[Term]) -> Profile:
    """The weighted sum of the terms' concepts."""
    return total([Profile(t.concepts.concepts, t.concepts.weights * t.weight) for t in terms])
