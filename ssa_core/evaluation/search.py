"""Compares rankings with people's judgements of relevance."""

import math
from collections.abc import Mapping, Sequence


def ndcg(ranking: Sequence[str], gains: Mapping[str, float], top: int) -> float:
    """With linear gains, as trec_eval's `ndcg_cut`. Some document must have a gain."""

    def gained(some: Sequence[float]) -> float:
        return sum(max(0, gain) / math.log2(rank) for rank, gain in enumerate(some[:top], 2))

    return gained([gains.get(id, 0) for id in ranking]) / gained(
        sorted(gains.values(), reverse=True)
    )


def recall(ranking: Sequence[str], gains: Mapping[str, float], top: int) -> float:
    """The share of the relevant documents that are among the first."""
    relevant = {id for id, gain in gains.items() if gain > 0}
    return len(relevant.intersection(ranking[:top])) / len(relevant)
