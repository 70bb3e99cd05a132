"""Builds the bodies of searches. A user's text only ever becomes a value in them."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import cached_property
from itertools import pairwise

import numpy as np

from ssa_core.analysis.terms import terms_of
from ssa_core.apps.search.filters import Where, conditions, spans_of
from ssa_core.apps.search.indexing import term_texts
from ssa_core.apps.search.queries import CLAUSE, LEAST_COSINE, LONGEST_QUOTING, USAGE
from ssa_core.errors import UsageError
from ssa_core.integrations.opensearch.documents import Json, topic_features
from ssa_core.io.documents import field_value
from ssa_core.measures.reading import checked_text
from ssa_core.model import Model
from ssa_core.store.values import Word
from ssa_core.store.word_vectors import Floats, unit_rows
from ssa_core.text.words import without_qualifier

# OpenSearch allows a query 1,024 clauses.
MOST_WORDS, TOPIC_FEATURES = 100, 48
RELATED, RELATED_AMONG, TEMPERATURE = 4, 40_000, 0.1  # for each word; of the commonest words
RELATED_WEIGHT, PAIR_WEIGHT, TOPIC_WEIGHT = 0.4, 0.2, 1.0
TIE = 0.3  # what the others count, where a document has several words for one
OWN_FIELDS = {"id": "id", "concept": "concepts", "concepts": "concepts", "tag": "tags"}
_OPERATORS = {"<": "lt", "<=": "lte", ">": "gt", ">=": "gte"}


class QueryBuilder:
    """In a bridge, queries are in its first language. Keep one: it reads the vocabulary once."""

    def __init__(self, model: Model) -> None:
        self._model, self._language = model, model.analyzer(model.languages[1]).language

    def body(
        self,
        query: str,
        top: int = 10,
        *,
        offset: int = 0,
        where: Where | None = None,
        facets: Iterable[str] = (),
        plain: bool = False,
    ) -> Json:
        """For `client.search`. `query` and `where` are as for `Index.search`.

        Beside the documents' own fields, `where` and `facets` take "concept" and "tag".
        """
        clauses: dict[str, list[Json]] = {"filter": [], "must_not": []}
        prose = checked_text(query)
        if not plain:
            prose = CLAUSE.sub(lambda found: self._take(clauses, found), prose)
        words = self._words(prose)
        if matches := [*self._matches(words)]:
            clauses["must"] = [{"bool": {"should": matches}}]
            if clauses["filter"]:  # What a query demands is enough to be found by.
                clauses["must"][0]["bool"]["must"] = {"match_all": {"boost": 0}}
            clauses["should"] = [*self._pairs(words), *self._topic(words)]
        elif prose.strip() and not clauses["filter"]:
            clauses["must"] = [
                {"multi_match": {"query": prose[:1000], "fields": ["title", "text"]}}
            ]
        for name, operator, value in conditions(where or {}):
            if path_of(name) in ("concepts", "tags") and isinstance(value, str | list):
                given = [value] if isinstance(value, str) else value
                value = [title for own in given for title in self._titles(own)]
            clauses["must_not" if operator == "!=" else "filter"].append(
                _condition(name, operator, value)
            )
        names = [facets] if isinstance(facets, str) else facets
        return {
            "query": {"bool": clauses},
            "from": offset,
            "size": top,
            "_source": {"excludes": ["terms", "topic"]},
            "aggs": {
                f"facet{n}": {"terms": {"field": path_of(name)}, "meta": {"name": name}}
                for n, name in enumerate(names)
            },
        }

    def _take(self, clauses: dict[str, list[Json]], clause: re.Match[str]) -> str:
        """Notes a clause, and gives the words that it adds to the query."""
        text, sign = clause["phrase"] or clause["title"] or clause["word"], clause["sign"]
        languages = self._model.languages
        is_prose = len(clause.string.split(None, LONGEST_QUOTING)) > LONGEST_QUOTING
        if clause["phrase"] and not sign and (is_prose or languages[0] != languages[1]):
            return text
        if clause["title"]:
            if len(titles := self._titles(text)) == 1 and not any(map(str.isalpha, text)):
                return clause[0]
            query: Json = {"terms": {"concepts": titles}}
            text = without_qualifier(text)
        elif clause["word"] and len(words := self._words(text)) == 1:
            (query,) = self._matches(words, is_exact=True)
        else:
            query = {"multi_match": {"query": text, "type": "phrase", "fields": ["title", "text"]}}
        clauses["must_not" if sign == "-" else "filter"].append(query)
        return "" if sign == "-" else text

    def _titles(self, name: str) -> list[str]:
        """Itself, which may be a vocabulary's term, and the title of its concept."""
        concept = self._model.concept(name) if self._model.has_names() else None
        return [name, concept.title] if concept else [name]

    def _words(self, text: str) -> list[Word]:
        """Of a long text, the rarest."""
        words = terms_of(self._model.analyzer(), [text]).words()
        if len(words) <= MOST_WORDS:
            return words
        distinct = [*dict.fromkeys(words)]
        rarest = {*sorted(distinct, key=lambda word: word.articles)[:MOST_WORDS]}
        return [word for word in distinct if word in rarest]

    def _matches(self, words: list[Word], is_exact: bool = False) -> Iterator[Json]:
        """For each: the best of its own term and its related words', or its translations'."""
        columns, (theirs, stems) = self._model.word_columns, self._vocabulary
        closeness = unit_rows(columns.axes(words, USAGE)) @ theirs.T
        for word, own, cosines in zip(
            words, term_texts(self._language, words), closeness, strict=True
        ):
            is_foreign, weights = columns.language_of(word) != self._language.code, {own: 1.0}
            (near,) = (cosines >= LEAST_COSINE).nonzero()
            most = RELATED if is_foreign else 0 if is_exact else RELATED + 1  # One is itself.
            near = near[np.argsort(-cosines[near], kind="stable")[:most]]
            odds = np.exp((cosines[near] - cosines[near].max(initial=0)) / TEMPERATURE)
            shares = odds if is_foreign else RELATED_WEIGHT * cosines[near] ** 2
            for place, weight in zip(near.tolist(), shares.tolist(), strict=True):
                weights.setdefault(stems[place], round(weight, 3))
            terms = [{"term": {"terms": {"value": t, "boost": w}}} for t, w in weights.items()]
            yield {"dis_max": {"queries": terms, "tie_breaker": TIE}}

    def _pairs(self, words: list[Word]) -> Iterator[Json]:
        for pair in pairwise(term_texts(self._language, words)):
            yield {"match_phrase": {"terms": {"query": " ".join(pair), "boost": PAIR_WEIGHT}}}

    def _topic(self, words: list[Word]) -> Iterator[Json]:
        """These add up to about the cosine of the topics, on the scale of the words' BM25."""
        columns = self._model.word_columns
        topic = unit_rows(np.sum([*map(columns.weighted_topic, words)], axis=0))
        scale = TOPIC_WEIGHT * float(np.linalg.norm(columns.idf(words)))
        for name, weight in topic_features(topic, TOPIC_FEATURES).items():
            boost = round(scale * weight, 4)
            yield {"rank_feature": {"field": f"topic.{name}", "linear": {}, "boost": boost}}

    @cached_property
    def _vocabulary(self) -> tuple[Floats, list[str]]:
        columns = self._model.word_columns
        words = columns.at(columns.commonest(self._language.code)[:RELATED_AMONG])
        return unit_rows(columns.axes(words, USAGE)), term_texts(self._language, words)


def path_of(name: str) -> str:
    """That of a field in the index."""
    return OWN_FIELDS.get(name := name.strip().lower(), f"fields.{name}")


def _condition(name: str, operator: str, value: object) -> Json:
    path = path_of(name)
    if operator in _OPERATORS:
        if not (ranges := [_range(path, operator, *own) for own in spans_of(value).items()]):
            raise UsageError(f"{name}{operator} needs a number, or a date like 2003-05-31")
        return {"bool": {"should": ranges}}
    values = [*value] if isinstance(value, list | tuple | set) else [value]
    alike = [
        {"bool": {"filter": [_range(path, side, kind, span) for side in (">=", "<=")]}}
        for own in values
        for kind, span in spans_of(own).items()
        if kind == "date" or "." in str(own)
    ]
    keys = [*map(field_value, values)]
    keys += [key.lower() for key in keys if key.lower() in ("true", "false")]
    return {"bool": {"should": [{"terms": {path: keys}}, *alike]}}


def _range(path: str, operator: str, kind: str, span: tuple[float, float]) -> Json:
    """A day, a month or a year counts whole."""
    bound = span[operator in ("<=", ">")]
    value = datetime.fromtimestamp(bound, UTC).isoformat() if kind == "date" else bound
    return {"range": {f"{path}.{kind}": {_OPERATORS[operator]: value}}}
