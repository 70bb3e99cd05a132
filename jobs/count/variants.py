"""Tells whether two forms are used for one thing, by the words around them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..corpus.articles import Articles
from ..corpus.counts import Batch, Counts
from ..corpus.forms import BUCKETS, Variant, VariantSlots
from ..corpus.keys import ROW

WINDOW = 4
SAME_USE = 0.4  # the least likeness of one word's variants
PRESUMED_LIKENESS, PRESUMED_CONTEXTS = 0.8, 50  # a prior, and how many contexts it is worth
# Writers keep a hyphen so as not to be read as a far commoner word: re-form. That needs more.
FAR_COMMONER, SAME_USE_AS_COMMONER = 5, 0.6


def variant_contexts(articles: Articles, variants: VariantSlots) -> Batch:
    """A key for each use of a variant with each content word near it: its slot, and a bucket.

    A spelling counts in any case, unless its capitals are a variant themselves.
    """
    rows = variants.numbers(articles.forms())
    rows = np.where(rows >= 0, rows, variants.numbers(articles.spellings)).astype(np.int32)
    single = np.flatnonzero((rows >= 0).take(articles.tokens))
    joined = variants.numbers(articles.compounds())
    halves = articles.hyphens[joined >= 0]
    slots = ROW.pack(variants.slots[np.append(rows[articles.tokens[single]], joined[joined >= 0])])
    firsts, lasts = np.append(single, halves), np.append(single, halves + 1)

    buckets = np.where(articles.content, (articles.stems % BUCKETS).view(np.int64), -1)
    owners, keys = articles.owners(), []
    for distance in range(1, WINDOW + 1):
        for places in (firsts - distance, lasts + distance):
            near = buckets.take(articles.tokens.take(places, mode="wrap"))
            same_article = (owners.take(places, mode="clip") == owners[firsts]) & (places >= 0)
            keys.append((slots | near)[same_article & (near >= 0) & (places < len(owners))])
    return Batch(0, np.concatenate(keys).view(np.uint64))


def used_alike(
    variants: Sequence[Variant], contexts: Counts, slots: VariantSlots
) -> dict[Variant, bool]:
    """Whether each variant is used as its other form is.

    The commoner form's contexts are weighted by positive PMI. The *likeness* is the mean weight of
    the rarer form's contexts, over that of the commoner's own, each left out in its turn.
    """
    groups: defaultdict[str, list[Variant]] = defaultdict(list)
    for variant in variants:
        groups[variant.group].append(variant)
    background = slots.background / max(1, slots.background.sum())
    found: dict[Variant, bool] = {}

    keys = [key for variant in variants for key in (variant.key, variant.other_key)]
    numbers = slots.slots[slots.numbers(np.array(keys, np.uint64))]
    edges = (contexts.keys.searchsorted(ROW.edges(numbers + n)).tolist() for n in (0, 1))
    rows, buckets = dict(zip(keys, map(slice, *edges), strict=True)), contexts.keys % BUCKETS

    def uses(keys: list[int]) -> Counts:
        parts = [Counts(buckets[rows[key]], contexts.counts[rows[key]]) for key in keys]
        return Counts.total(parts) if parts[1:] else parts[0]

    for group in groups.values():
        sides = uses([v.key for v in group]), uses([v.other_key for v in group])
        rare, common = sorted(sides, key=lambda side: side.counts.sum())
        expected = common.counts.sum() * background[common.keys]
        weights, others = (np.log(((common.counts - n) / expected).clip(min=1)) for n in (0, 1))
        _, ours, theirs = np.intersect1d(rare.keys, common.keys, True, return_indices=True)
        across = rare.counts[ours] @ weights[theirs] / max(1, rare.counts.sum())
        own = common.counts @ others / max(1, common.counts.sum())
        likeness, seen = across / own if own else 1.0, rare.counts.sum()
        if any(variant.presumed for variant in group):
            weighed = likeness * seen + PRESUMED_LIKENESS * PRESUMED_CONTEXTS
            likeness = weighed / (seen + PRESUMED_CONTEXTS)
        avoided = "-" in group[0].form and sides[1].counts.sum() > FAR_COMMONER * seen
        found |= dict.fromkeys(group, likeness >= (SAME_USE_AS_COMMONER if avoided else SAME_USE))
    return found
