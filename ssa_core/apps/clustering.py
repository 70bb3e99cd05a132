"""Groups a collection by topic, and names each group by its concepts."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ssa_core.apps.bags import Bags, Floats
from ssa_core.errors import UsageError
from ssa_core.model import Model
from ssa_core.store.word_vectors import unit_rows
from ssa_core.text.containers import texts_in
from ssa_core.text.words import without_qualifier

NO_TOPIC = "(no known word)"
MOST_GROUPS, NEARLY = 20, 0.9  # If no count is given, up to so many are tried.
NEIGHBORS, NEIGHBORS_AMONG = 15, 10_000  # A short text says little, so its nearest others join it.
NAME_CANDIDATES, NAME_CONCEPTS = 150, 2


@dataclass(frozen=True)
class Cluster:
    """`members` are places among the texts, the most typical first."""

    name: str
    members: list[int] = field(repr=False)
    concepts: list[str]  # the titles that tell it from the others, best first


def cluster(model: Model, texts: Iterable[str], count: int | None = None) -> list[Cluster]:
    """So many groups by k-means, largest first; by default as many as part the texts most clearly.

    Texts with no known word are a last group of their own. Copies of a text stay together.
    """
    from threadpoolctl import threadpool_limits

    if count is not None and count < 1:
        raise UsageError(f"count must be 1 or more, not {count}")
    bags = Bags(model, texts_in(texts, "texts"), model.languages[1])
    topics = bags.topics()
    known = np.flatnonzero(is_known := topics.any(axis=1))
    if count and count > len(topics):
        raise UsageError(f"{len(topics):,} texts cannot make {count:,} groups")
    found = []
    if len(known):
        from sklearn.cluster import KMeans  # Slow to import. Its threads need it loaded.

        with threadpool_limits(1, "openmp"), warnings.catch_warnings(action="ignore"):
            points = _smoothed(unit_rows(topics[known] - topics[known].mean(axis=0)))
            size = min(count or _clearest_count(points), len(points))
            labels = KMeans(
                size, n_init=max(1, min(10, 100_000 // len(points))), random_state=0
            ).fit_predict(points)
        overall = bags.weights[known].sum(axis=0) / len(known)
        for label in np.unique(labels).tolist():
            own = np.flatnonzero(labels == label)
            members = known[own[np.argsort(-points[own] @ points[own].mean(axis=0), kind="stable")]]
            found.append(
                _named(
                    bags, members, overall * (len(own) < len(known)), topics[members].mean(axis=0)
                )
            )
    found.sort(key=lambda group: -len(group.members))
    rest = np.flatnonzero(~is_known).tolist()
    return found + ([Cluster(NO_TOPIC, rest, [])] if rest else [])


def _smoothed(points: Floats) -> Floats:
    among = points[:: len(points) // NEIGHBORS_AMONG + 1]
    if (count := min(NEIGHBORS, len(among) // 40)) < 2:
        return points
    means = []
    for some in np.split(points, range(1000, len(points), 1000)):
        means.append(among[np.argpartition(-some @ among.T, count, axis=1)[:, :count]].mean(axis=1))
    return unit_rows(np.vstack(means) + points / count)


def _clearest_count(points: Floats) -> int:
    """The least count whose silhouette is nearly the highest, on a sample."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    sample, found = points[:: len(points) // 1500 + 1], {1: 0.0}
    for count in range(2, min(MOST_GROUPS, len(np.unique(sample, axis=0)), len(sample) // 2) + 1):
        labels = KMeans(count, n_init=2, random_state=0).fit_predict(sample)
        found[count] = silhouette_score(sample, labels, metric="cosine")
    return min(count for count, own in found.items() if own >= NEARLY * max(found.values()))


def _named(bags: Bags, members: NDArray[Any], overall: Floats, topic: Floats) -> Cluster:
    """By concepts of the words that it has more than the rest; broad ones that suit its topic."""
    concepts, own = bags.model.concept_columns, bags.weights[members].sum(axis=0) / len(members)
    weights = bags.concepts.T @ (own - overall).clip(min=0).astype(np.float32)
    best = np.argsort(-weights, kind="stable")[: min(NAME_CANDIDATES, np.count_nonzero(weights))]
    worth = weights[best]
    if len(best):
        rows = [*map(concepts.vectors, best.tolist())]
        fits = np.array([row.topic @ topic for row in rows]).clip(min=0.01)
        worth = worth * fits * np.log1p([row.mentions for row in rows])
    titles = [
        concepts.title(concept) for concept in best[np.argsort(-worth, kind="stable")[:12]].tolist()
    ]
    words: list[str] = []
    for title in map(without_qualifier, titles):  # "Film" and "Films" are one.
        if not any(a.lower() in b.lower() for w in words for a, b in ((w, title), (title, w))):
            words.append(title)
    name = ", ".join(words[:NAME_CONCEPTS]) or bags.words[int(own.argmax())].spelling
    return Cluster(name, members.tolist(), titles[:5])
