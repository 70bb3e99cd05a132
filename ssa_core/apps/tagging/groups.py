"""The tags that tell each group of texts from the rest."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple, TypeVar

from ssa_core.results.mentions import Tag

Group = TypeVar("Group", bound=Hashable)

TAGS_OF_EACH = 10  # that a text should be given, for this


class Distinctive(NamedTuple):
    """A tag that is commoner in a group than in the other texts."""

    title: str
    id: str
    score: float  # Dunning's log-likelihood ratio G². From 10.8 up, chance is under one in 1,000.
    share: float  # of the group's texts
    elsewhere: float  # of the others


def distinctive_tags(
    tags: Iterable[Iterable[Tag]], groups: Iterable[Group], top: int | None = 10
) -> dict[Group, list[Distinctive]]:
    """From each text's tags and its group. Among equals, the surer tag comes first."""
    sizes, titles = Counter[Group](), dict[str, str]()
    counts = defaultdict[Group, Counter[str]](Counter)
    sums = defaultdict[tuple[Group, str], float](float)
    everywhere = Counter[str]()
    for own, group in zip(tags, groups, strict=True):
        sizes[group] += 1
        for title, id, score, *_ in own:
            titles[id] = title
            counts[group][id] += 1
            everywhere[id] += 1
            sums[group, id] += score
    total = sizes.total()

    def ranked(group: Group) -> list[Distinctive]:
        found, others = [], total - sizes[group]
        for id, count in counts[group].items():
            share, elsewhere = count / sizes[group], (everywhere[id] - count) / max(1, others)
            if share > elsewhere:
                usual = everywhere[id] / total
                score = sizes[group] * _divergence(share, usual)
                score += others and others * _divergence(elsewhere, usual)
                found.append(Distinctive(titles[id], id, 2 * score, share, elsewhere))
        return sorted(found, key=lambda own: (-own.score, -sums[group, own.id], own.id))[:top]

    return {group: ranked(group) for group in sizes}


def _divergence(share: float, usual: float) -> float:
    pairs = (share, usual), (1 - share, 1 - usual)
    return sum(ours * math.log(ours / theirs) for ours, theirs in pairs if ours)
