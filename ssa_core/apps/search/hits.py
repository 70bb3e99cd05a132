"""What a search gives, and its counts."""

from collections.abc import Callable, Iterable
from functools import cached_property

from tantivy import Query

from ssa_core.apps.search.engine import FIRST, all_of, term
from ssa_core.apps.search.filters import check_field, field_key
from ssa_core.apps.search.reasons import Hit, Reasons


class Hits(list[Hit]):
    """A page of hits. Its counts are of all the documents that the query's words find.

    `corrections` has the collection's word for each misspelt one, and `unmatched` what none has.
    """

    def __init__(
        self, hits: Iterable[Hit], reasons: Reasons, matching: Callable[[], Query]
    ) -> None:
        super().__init__(hits)
        self.reasons, self._matching = reasons, matching
        self._model, self._engine, asked = reasons
        self.corrections, self.unmatched = asked.corrections(), [*asked.unmatched]

    @cached_property
    def total(self) -> int:
        """How many there are."""
        return self._engine.count(self._documents)

    def field_counts(self, field: str, top: int = 10) -> list[tuple[str, int]]:
        """A field's commonest values among them, as text."""
        check_field(self._engine, name := field.lower())
        start = field_key(name)
        found = self._engine.searcher.terms_with_prefix("keys", start, self._documents, top)
        return [(key.removeprefix(start), count) for key, count in found if count]

    def concept_counts(self, top: int = 10) -> list[tuple[str, int]]:
        """The titles of the concepts that most of them mention."""
        wanted = {"field": "concepts", "size": top, "segment_size": 1000 + 10 * top}
        found = self._engine.searcher.aggregate(self._documents, {"all": {"terms": wanted}})
        title = self._model.concept_columns.title
        counts = ((title(int(own["key"])), own["doc_count"]) for own in found["all"]["buckets"])
        return sorted(counts, key=lambda item: (-item[1], item[0]))

    @cached_property
    def _documents(self) -> Query:
        return all_of(self._engine.anywhere(self._matching()), term("keys", FIRST))

    def __reduce__(self) -> tuple[object, ...]:
        return list, ([*self],)

    def _repr_html_(self) -> str:
        return self.reasons.drawn(self)
