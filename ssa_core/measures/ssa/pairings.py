"""Pairings: each term with its best match in the other text, in Tversky's ratio model."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.ssa.arrays import Floats, TermArrays, across, cosines, summed
from ssa_core.measures.ssa.matches import term_matches
from ssa_core.measures.ssa.settings import TextSettings

LONGEST_FOR_SENSES = 40  # terms. In a longer text, every word has a close one by chance.


class Cues(NamedTuple):
    """Texts × terms: the term of its own text that tells most of each noun's sense."""

    places: NDArray[np.intp]
    cosines: Floats  # with the noun; 0 for other terms


def pairings_score(pairs: TermArrays, settings: TextSettings) -> Floats:
    """Of the texts of some pairs, end to end: the score of each pair."""
    matches, best = matches_in_context(pairs, settings), np.zeros(pairs.records.shape)
    best[::2, : matches.shape[1]] = np.maximum.reduce(matches, 2)
    best[1::2, : matches.shape[2]] = np.maximum.reduce(matches, 1)
    best **= settings.match_power
    if_matched, if_missed = weights_in_context(pairs, settings)
    shares = coverage(summed(if_matched * best), summed(if_missed * (1 - best)), settings)
    return both_ways(shares[::2], shares[1::2], settings)


def coverage(matched: Any, missed: Any, settings: TextSettings) -> Floats:
    """Of one text by another: from the weight of it that is matched, and that which is missed."""
    shares: Floats = matched / (matched + missed + settings.smoothing)
    return shares


def both_ways(first: Floats, second: Floats, settings: TextSettings) -> Floats:
    """A weighted geometric mean of two texts' coverages."""
    share = settings.better_side
    return np.maximum(first, second) ** share * np.minimum(first, second) ** (1 - share)


def weights_in_context(texts: TermArrays, settings: TextSettings) -> tuple[Floats, Floats]:
    """Texts × terms: the weight if matched, and if missed. Like terms of a text share theirs."""
    terms = texts.records
    with_all = np.vecdot(terms["topic"], texts.summed_topics(1)[:, None]) * terms["topic_scale"]
    sharers = np.maximum(1, settings.redundancy * with_all + (1 - settings.redundancy))
    return terms["matched"] / sharers, terms["missed"] / sharers


def matches_in_context(pairs: TermArrays, settings: TextSettings) -> Floats:
    """`term_matches`, less for a shared noun that the texts have in two senses.

    Such a noun is related to a term of each text, and those two are not related: bank, to river
    and to money. Links tell of too few of a common word's senses to go by them.
    """
    firsts, seconds = pairs.sides()
    matches, terms = term_matches(firsts, seconds, settings), pairs.records[:, :LONGEST_FOR_SENSES]
    shared = across(np.equal, terms["stem"][::2], terms["stem"][1::2])
    nouns = np.argwhere(shared * terms["is_noun"][::2, :, None]).tolist()
    if not (nouns and settings.other_sense):
        return matches
    (places, closeness), kept = cues(pairs), matches.copy()
    for pair, row, column in nouns:
        first, second = (2 * pair, row), (2 * pair + 1, column)
        if (gap := min(closeness.item(first), closeness.item(second))) <= settings.sense_gap[0]:
            continue
        x, y = places.item(first), places.item(second)
        rest = matches[pair, x].tolist(), matches[pair, :, y].tolist()
        rest[0][column] = rest[1][row] = 0
        if max(map(max, rest)) < settings.cue_match:
            two = terms[None, first[0], x : x + 1], terms[None, second[0], y : y + 1]
            gap -= max(0, cosines(two[0], two[1], "topic").item())
            share = 1 - settings.other_sense * np.interp(gap, settings.sense_gap, (0, 1))
            both = kept[pair, row, column]
            kept[pair, row] *= share
            kept[pair, :, column] *= share
            kept[pair, row, column] = both * share
    return kept


def cues(texts: TermArrays) -> Cues:
    """By the cosine of topics."""
    terms = texts.records[:, :LONGEST_FOR_SENSES]
    within = cosines(terms, terms, "topic")
    within.reshape(len(terms), -1)[:, :: terms.shape[1] + 1] = 0
    within[[len(own) > LONGEST_FOR_SENSES for own in texts.terms]] = 0
    return Cues(within.argmax(axis=2), np.maximum.reduce(within, 2) * terms["is_noun"])
