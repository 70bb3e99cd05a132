"""What `ssa link`, `tag`, `embed` and `classify` say of documents, as plain data, in batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from ssa_core.apps.classification import Classifier
from ssa_core.apps.tagging import Vocabulary
from ssa_core.apps.tagging.tags import DEFAULT_TOP, tags_of
from ssa_core.apps.views.facts import Facts, mention_facts, tag_facts
from ssa_core.io.documents import Record
from ssa_core.linking.linker import PART_LENGTH, checked_threshold
from ssa_core.model import Model

Item = TypeVar("Item")

VECTOR_DECIMALS = 6
MOST_AT_ONCE = 2000  # documents, however short


@dataclass(frozen=True)
class Wanted:
    """Which annotations to make, with the options of their commands."""

    mentions: bool = False
    tags: bool = False
    vector: bool = False
    link_threshold: float | None = None
    tag_threshold: float | None = None
    label_threshold: float = 0
    top: int = DEFAULT_TOP
    exclude: Sequence[str] = ()
    multi: bool = False


@dataclass(frozen=True)
class Annotator:
    """With a vocabulary, mentions and tags are its terms. A classifier adds labels."""

    model: Model
    wanted: Wanted
    vocabulary: Vocabulary | None = None
    classifier: Classifier | None = None

    def columns(self, records: Sequence[Record]) -> dict[str, list[object]]:
        """Each annotation, with a value for each document."""
        wanted, texts = self.wanted, [record.whole_text for record in records]
        columns: dict[str, list[object]] = {}
        if wanted.mentions:
            columns["mentions"] = [*self._mentions([record.text for record in records])]
        if wanted.tags:
            columns["tags"] = [*self._tags(records, texts)]
        if wanted.vector:
            columns["vector"] = (
                self.model.embed(texts).astype(float).round(VECTOR_DECIMALS).tolist()
            )
        if self.classifier:
            threshold = wanted.label_threshold
            choices = self.classifier.classify(texts, threshold=threshold, multi=wanted.multi)
            columns["label"] = [choice.label for choice in choices]
            columns["label_score"] = np.round([choice.score for choice in choices], 4).tolist()
            columns["label_fit"] = np.round([choice.fit for choice in choices], 4).tolist()
            if wanted.multi:
                columns["labels"] = [choice.labels for choice in choices]
        return columns

    def _mentions(self, texts: Sequence[str]) -> Iterator[list[Facts]]:
        least = self.wanted.link_threshold
        if self.vocabulary:
            found = (self.vocabulary.link(text, threshold=least) for text in texts)
        else:
            found = (own for own in self.model.linker().link(texts, checked_threshold(least)))
        for text, mentions in zip(texts, found, strict=True):
            yield [mention_facts(self.model, text, mention) for mention in mentions]

    def _tags(self, records: Sequence[Record], texts: Sequence[str]) -> Iterator[list[Facts]]:
        model, wanted, vocabulary = self.model, self.wanted, self.vocabulary
        found = tags_of(
            model,
            texts,
            wanted.top,
            vocabulary,
            threshold=wanted.tag_threshold,
            exclude=wanted.exclude,
        )
        for record, tags in zip(records, found, strict=True):
            yield [tag_facts(model, record, tag, not vocabulary) for tag in tags]


def record_batches(
    items: Iterable[Item], length: Callable[[Any], int] = lambda record: len(record.text)
) -> Iterator[list[Item]]:
    """So many documents at a time that memory is bounded."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        if (total := total + length(item)) >= PART_LENGTH or len(batch) == MOST_AT_ONCE:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
