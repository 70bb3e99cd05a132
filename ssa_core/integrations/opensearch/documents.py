"""A document as OpenSearch holds it. docs/corpus.md says what each field is for."""

import os
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

import numpy as np

from ssa_core.analysis.analyzer import batches
from ssa_core.analysis.terms import terms_of
from ssa_core.apps.search.indexing import LEAST_MENTION, term_texts
from ssa_core.apps.words import Words
from ssa_core.io.documents import Record, field_value
from ssa_core.linking.linker import MAX_LINKED_LENGTH
from ssa_core.measures.ssa.embedding import DIMENSIONS
from ssa_core.model import Model
from ssa_core.store.manifest import FORMAT
from ssa_core.store.word_vectors import Floats

Json = dict[str, Any]

TOPIC_FEATURES = 64  # a document's strongest axes
ANNOTATIONS = ("mentions", "tags", "vector")


def mapping(model: Model) -> Json:
    """The body that creates an index. In a bridge, the documents are in its second language."""
    keyword = {"type": "keyword", "ignore_above": 1000}
    amounts = {
        "number": {"type": "double", "ignore_malformed": True},
        "date": {"type": "date", "format": "strict_date_optional_time", "ignore_malformed": True},
    }
    # Every value is a keyword, and a number or a date if it can be, so no two documents conflict.
    templates = [
        {kind: {"match_mapping_type": kind, "mapping": keyword | {"fields": amounts}}}
        for kind in ("string", "long", "double")
    ]
    properties = {
        "title": {"type": "text"},
        "text": {"type": "text"},
        "terms": {"type": "text", "analyzer": "whitespace"},
        "topic": {"type": "rank_features"},
        **dict.fromkeys(("id", "concepts", "tags"), keyword),
    }
    return {
        "mappings": {
            "_meta": {"ssa": stamp(model)},
            "date_detection": False,
            "dynamic_templates": templates,
            "properties": properties,
        }
    }


def stamp(model: Model) -> Json:
    """What an index and its queries must agree in."""
    return {"format": FORMAT, "model": model.manifest.identity, "language": model.languages[1]}


def topic_features(topic: Floats, most: int) -> dict[str, float]:
    """Its strongest axes, such as "p7" and "n12": a feature's weight cannot be negative."""
    axes = np.argsort(-abs(topic), kind="stable")[:most]
    weights = zip(axes.tolist(), topic[axes].astype(float).round(3).tolist(), strict=True)
    return {f"{'np'[weight > 0]}{axis}": abs(weight) for axis, weight in weights if weight}


def sources(model: Model, records: Sequence[Record]) -> Iterator[Json]:
    """A record that `ssa-annotate`, `link` or `tag` wrote keeps its mentions and tags."""
    analyzer, texts = model.analyzer(model.languages[1]), [own.whole_text for own in records]
    topics = Words.of_texts(analyzer, texts).topics(model.store, len(texts))
    terms = (own for some in batches(texts) for own in _terms(model, some))
    typed = [record.typed_fields() for record in records]
    annotated = [*map(_annotations, records, typed)]
    linked = _concepts(
        model, [text for text, own in zip(texts, annotated, strict=True) if "mentions" not in own]
    )
    rows = zip(records, typed, annotated, terms, topics, strict=True)
    for record, fields, found, stems, topic in rows:
        titles = [term["title"] for term in found["mentions"]] if "mentions" in found else None
        yield {
            "id": record.id,
            "title": record.heading,
            "text": record.text,
            "terms": stems,
            "topic": topic_features(topic, TOPIC_FEATURES),
            "concepts": [*dict.fromkeys(next(linked) if titles is None else titles)],
            "tags": [tag["title"] for tag in found.get("tags", ())],
            "fields": {name: _plain(own) for name, own in fields.items() if name not in found},
        }


def _annotations(record: Record, fields: Json) -> Json:
    """A user's own field may have such a name. An empty list is ours only in a job's output."""
    found, is_part = {}, os.path.basename(record.source).startswith("part-")
    for name in ANNOTATIONS:
        if isinstance(items := fields.get(name), list) and (items or is_part):
            first = items[0] if items else {"title": "", "score": 0}
            is_ours = isinstance(first, dict) and first.keys() >= {"title", "score"}
            if is_ours or (name == "vector" and len(items) == DIMENSIONS):
                found[name] = items
    return found


def _terms(model: Model, texts: Sequence[str]) -> Iterator[str]:
    analyzer = model.analyzer(model.languages[1])
    terms = terms_of(analyzer, texts)
    ids, places = np.unique(terms.ids, return_inverse=True)
    stems = term_texts(analyzer.language, [terms.vocabulary[own] for own in ids.tolist()])
    for own in np.split(np.array(stems, object)[places], terms.text_ends[1:-1]):
        yield " ".join(own)


def _concepts(model: Model, texts: Sequence[str]) -> Iterator[list[str]]:
    language = model.languages[1]
    if not model.has_names(language):
        return ([] for _ in texts)
    found = model.linker(language).link((own[:MAX_LINKED_LENGTH] for own in texts), LEAST_MENTION)
    return ([str(mention.title) for mention in mentions] for mentions in found)


def _plain(value: object) -> object:
    """A number, a text, or a list of those."""
    if isinstance(value, list):
        return [field_value(own) if isinstance(own, list) else _plain(own) for own in value]
    if isinstance(value, date):
        return value.isoformat()
    return value if type(value) in (int, float) else field_value(value)
