"""Groups a collection by topic, and names each group by its tags."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ssa_core.analysis.tokens import Flags
from ssa_core.apps.bags import tf_idf
from ssa_core.apps.tagging import Tag, distinctive_tags, tag
from ssa_core.apps.tagging.groups import TAGS_OF_EACH
from ssa_core.apps.words import TextVectors, Words
from ssa_core.errors import UsageError
from ssa_core.model import Model
from ssa_core.store.word_vectors import Floats, unit_rows
from ssa_core.text.containers import texts_in
from ssa_core.text.words import without_qualifier

NO_TOPIC = "(no known word)"
MOST_GROUPS, NEARLY = 20, 0.9  # If no count is given, up to so many are tried.
NEIGHBORS, NEIGHBORS_AMONG = 20, 10_000  # A short text says little, so its nearest others join it.
USAGE = 1  # beside 1 for a topic, since groups are often kinds of thing
TAGGED, TAGGED_LENGTH = 200, 5000  # texts of each group, and characters of each
LEAST_TAG, LEAST_SHARE = 0.05, 0.08  # a tag's confidence; the share of a group's texts that have it
TELLING = 0.9  # of the median idf. A word with less is in no name.
NAME_PARTS, MOST_CONCEPTS = 2, 5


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
    from sklearn.cluster import KMeans  # Slow to import. Its threads need it loaded.
    from threadpoolctl import threadpool_limits

    if count is not None and count < 1:
        raise UsageError(f"count must be 1 or more, not {count}")
    texts = [*texts_in(texts, "texts")]
    if count and count > len(texts):
        raise UsageError(f"{len(texts):,} texts cannot make {count:,} groups")
    points, is_known = points_of(model, texts)
    known, groups = np.flatnonzero(is_known), list[list[int]]()
    if len(known):
        points = points[known]
        with threadpool_limits(1, "openmp"), warnings.catch_warnings(action="ignore"):
            size = min(count or _clearest_count(points), len(points))
            starts = max(1, min(20, 100_000 // len(points)))
            labels = KMeans(size, n_init=starts, random_state=0).fit_predict(points)
        for label in np.unique(labels).tolist():
            own = np.flatnonzero(labels == label)
            typical = np.argsort(-points[own] @ points[own].mean(axis=0), kind="stable")
            groups.append(known[own[typical]].tolist())
    groups.sort(key=len, reverse=True)
    found, rest = [*_named(model, texts, groups)] if groups else [], np.flatnonzero(~is_known)
    return found + [Cluster(NO_TOPIC, rest.tolist(), [])] * bool(len(rest))


def points_of(model: Model, texts: Sequence[str]) -> tuple[Floats, Flags]:
    """Texts × axes: each one's centred vector, averaged with its nearest; and which have one."""
    topics, words, _ = TextVectors.of(model, texts, model.languages[1], USAGE)
    (known,) = np.nonzero(is_known := np.vecdot(topics, topics) > 0)
    topics[known] = unit_rows(topics[known] - topics.sum(axis=0) / max(1, len(known)))
    among = known[:: len(known) // NEIGHBORS_AMONG + 1]
    if (count := min(NEIGHBORS, len(among) // 40)) < 2:
        return topics, is_known
    words.data[:] = 1
    words, points = tf_idf(words), topics.copy()
    their_topics, their_words = topics[among], words[among].T.tocsr()
    for some in np.split(known, range(500, len(known), 500)):
        likeness = topics[some] @ their_topics.T + (words[some] @ their_words).toarray()
        nearest = np.argpartition(-likeness, count, axis=1)[:, :count]
        points[some] += their_topics[nearest].sum(axis=1)
    return unit_rows(points), is_known


def _clearest_count(points: Floats) -> int:
    """The least count whose silhouette is nearly the highest, on a sample."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    sample, found = points[:: len(points) // 1500 + 1], {1: 0.0}
    for count in range(2, min(MOST_GROUPS, len(np.unique(sample, axis=0)), len(sample) // 2) + 1):
        labels = KMeans(count, n_init=2, random_state=0).fit_predict(sample)
        found[count] = silhouette_score(sample, labels, metric="cosine")
    return min(count for count, own in found.items() if own >= NEARLY * max(found.values()))


def _named(model: Model, texts: Sequence[str], groups: Sequence[list[int]]) -> Iterator[Cluster]:
    """By the tags that tell each from the rest, or by its words where few texts share a tag.

    A larger group's name is not used again, even in part.
    """
    model = model.between([model.languages[1]] * 2)
    samples = [members[:: len(members) // TAGGED + 1] for members in groups]
    owners = [number for number, sample in enumerate(samples) for _ in sample]
    sampled = [texts[place][:TAGGED_LENGTH] for sample in samples for place in sample]
    tags = (
        tag(model, sampled, TAGS_OF_EACH, threshold=LEAST_TAG)
        if model.has_names()
        else [[]] * len(sampled)
    )
    by_tags, by_words = (
        distinctive_tags(own, owners, 20) for own in (tags, _words(model, sampled))
    )
    used = set[str]()
    for number, members in enumerate(groups):
        least = max(LEAST_SHARE, min(1, 2 / len(samples[number])))
        concepts = [own.title for own in by_tags[number] if own.share >= least][:MOST_CONCEPTS]
        parts: list[str] = []
        for part in [*map(without_qualifier, concepts), *(own.title for own in by_words[number])]:
            if len(parts) < NAME_PARTS and part.casefold() not in used:
                parts.append(part)
                used.add(part.casefold())
        yield Cluster(", ".join(parts) or f"Group {number + 1}", members, concepts)


def _words(model: Model, texts: Sequence[str]) -> list[list[Tag]]:
    """Each text's telling words as if they were tags, spelled as the collection first has them."""
    words, spellings = Words.of_texts(model.analyzer(), texts), dict[int, str]()
    idf, found = words.idf(model.store), [list[Tag]() for _ in texts]
    (telling,) = (idf >= TELLING * np.median(idf)).nonzero()
    columns = words.texts, words.starts, words.ends, words.stems, idf
    for text, start, end, stem, weight in zip(*(c[telling].tolist() for c in columns), strict=True):
        if (spelling := spellings.setdefault(stem, texts[text][start:end]))[:1].isalpha():
            found[text].append(Tag(spelling, str(stem), weight, [], True))
    return [[*{own.id: own for own in some}.values()] for some in found]
