"""One state of tantivy's index. Each of its documents is a passage of one of ours."""

import os
import re
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, overload
from urllib.parse import quote, unquote_to_bytes

import msgspec
import tantivy
from tantivy import DocAddress, Occur, Query

from ssa_core.apps.search.storage import Manifest
from ssa_core.io.documents import Record
from ssa_core.store.dbm import fingerprint
from ssa_core.store.scratch import scratch_folder

WRITER_MEMORY = 128_000_000


def _schema() -> tantivy.Schema:
    """docs/model-format.md says what each field holds."""
    fields = tantivy.SchemaBuilder()
    fields.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    fields.add_text_field("words", tokenizer_name="whitespace")
    fields.add_text_field("keys", tokenizer_name="raw", index_option="basic")
    fields.add_json_field("amounts", fast=True, tokenizer_name="raw", index_option="basic")
    fields.add_unsigned_field("number", indexed=True, fast=True)
    fields.add_unsigned_field("concepts", indexed=True, fast=True)
    fields.add_bytes_field("passage", stored=True)
    fields.add_bytes_field("record", stored=True)
    return fields.build()


SCHEMA = _schema()
# The first character of each of the `keys`.
FIRST, PARTED, GUESSED, ID, SOURCE, FIELD, NO_AMOUNT = "1", "2", "3", "i", "s", "f", "n"
# An id that tells a file: notes/a.md, a.txt:7 or a.jsonl line 7. report.pdf may be a user's id.
ID_OF_FILE = re.compile(r"(.+\.\w+)(?::| line | item )\d+|(.+/.+\.\w+)")


def term(field: str, value: object) -> Query:
    """The passages that have it."""
    return Query.term_query(SCHEMA, field, value, "freq" if field == "terms" else "basic")


def all_of(*queries: Query, but: Iterable[Query] = ()) -> Query:
    """Only the first counts in a score."""
    first, *others = queries
    clauses = [(Occur.Must, Query.const_score_query(query, 0)) for query in others]
    clauses += [(Occur.MustNot, query) for query in but]
    return Query.boolean_query([(Occur.Must, first), *clauses]) if clauses else first


def any_of(queries: Iterable[Query]) -> Query:
    """Their scores add up."""
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def source_key(source: str) -> str:
    """A file's name need not be UTF-8."""
    return SOURCE + quote(os.fsencode(source))


class Stored(NamedTuple):
    """A document as JSON holds it. An index of format 2 has its first five items."""

    title: str
    text: str
    id: str
    fields: dict[str, Any]
    is_heading: bool
    source: str = ""  # percent-encoded
    has_own_id: bool = True
    dates: Sequence[str] = ()  # the fields that are such

    @classmethod
    def of(cls, record: Record) -> "Stored":
        """With its fields' own types."""
        fields = record.typed_fields()
        dates = [name for name, value in fields.items() if isinstance(value, date)]
        source = quote(os.fsencode(record.source))
        named = record.title, record.text, record.id, fields, bool(record.heading)
        return cls(*named, source, record.has_own_id, dates)

    def record(self) -> Record:
        """What `of` was given."""
        for name in self.dates:
            kind = datetime if "T" in self.fields[name] else date
            self.fields[name] = kind.fromisoformat(self.fields[name])
        record = Record.of(*self[:5])
        record.source = os.fsdecode(unquote_to_bytes(self.source))
        record.has_own_id = self.has_own_id
        return record


class Engine(Sequence[Record]):
    """It never changes, so threads and forks share it. Its items are the documents, by number."""

    def __init__(self, manifest: Manifest, source: Path) -> None:
        stack = ExitStack()
        weakref.finalize(self, stack.close)
        self.manifest, self.folder = manifest, stack.enter_context(scratch_folder(for_forks=True))
        manifest.lay_out(source, self.folder, stack)
        self._index = tantivy.Index(SCHEMA, str(self.folder))
        self._index.config_reader("manual")
        self.searcher, self.parse_query = self._index.searcher(), self._index.parse_query

    @contextmanager
    def writer(self) -> Iterator[tantivy.IndexWriter]:
        """Only for a new engine that nobody else has yet. `commit` makes the changes count."""
        writer = self._index.writer(WRITER_MEMORY, 1)
        try:
            yield writer
        finally:
            writer.wait_merging_threads()

    def commit(self, next_number: int) -> None:
        """After its writer has committed and ended."""
        self._index.reload()
        self.searcher = self._index.searcher()
        self.manifest = self.manifest.after(self.folder, next_number)

    def count(self, query: Query) -> int:
        """Of the documents whose first passages match."""
        found: Any = self.searcher.search(all_of(query, term("keys", FIRST)), 1)
        return int(found.count)

    def has(self, field: str, value: object) -> bool:
        """Whether any passage has it. Deleted ones stay in tantivy's counts for a while."""
        if not self.searcher.doc_freq(field, value):
            return False
        return not self._has_deletes or bool(self.best(term(field, value), 1))

    def best(self, query: Query, count: int) -> list[tuple[float, DocAddress]]:
        """Passages with their scores."""
        return self.searcher.search(query, max(1, min(count, self.searcher.num_docs)), False).hits

    def numbers(self, passages: Sequence[tuple[Any, DocAddress]]) -> list[Any]:
        """Of their documents."""
        return self.searcher.fast_field_values("number", [address for _, address in passages])

    def all(self, query: Query) -> list[tuple[float, DocAddress]]:
        """Every passage that matches."""
        found: Any = self.searcher.search(query, 1)
        return self.best(query, found.count)

    def anywhere(self, query: Query) -> Query:
        """All passages of the documents that have one which matches."""
        if not self.searcher.doc_freq("keys", PARTED):
            return query
        parted = [*{*self.numbers(self.all(all_of(query, term("keys", PARTED))))}]
        return any_of([query, Query.term_set_query(SCHEMA, "number", parted)])

    def number_of(self, id: str) -> int | None:
        """That of the document with an id."""
        if not self.searcher.doc_freq("keys", key := ID + shortened(id)):
            return None
        return next(iter(self.numbers(self.best(term("keys", key), 1))), None)

    def first_passage(self, number: int) -> DocAddress:
        """That of a document which is there."""
        return self.best(all_of(term("number", number), term("keys", FIRST)), 1)[0][1]

    def record(self, address: DocAddress) -> Record:
        """The document of a passage."""
        content = self.searcher.doc(address).get_first("record")
        if content is None:
            return self.record(self.first_passage(*self.numbers([(0, address)])))
        return msgspec.json.decode(content, type=Stored).record()

    def beside_deleted(self, most: float) -> Iterator[tuple[int, Record]]:
        """The documents of the segments, of up to so many passages, that hold deleted ones."""
        for place, segment in enumerate(self._segments):
            if segment["deletes"] and segment["max_doc"] <= most:
                passages = [(0, DocAddress(place, n)) for n in range(segment["max_doc"])]
                live = self.all(
                    Query.term_set_query(SCHEMA, "number", [*{*self.numbers(passages)}])
                )
                here = [own for own in live if own[1].segment_ord == place]
                for number, (_, address) in dict(
                    zip(self.numbers(here), here, strict=True)
                ).items():
                    yield number, self.record(address)

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, place: int) -> Record: ...
    @overload
    def __getitem__(self, place: slice) -> list[Record]: ...
    def __getitem__(self, place: int | slice) -> Record | list[Record]:
        if isinstance(place, slice):
            return [*map(self.record, self._addresses[place])]
        return self.record(self._addresses[place])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and [*self] == [*other]

    def __repr__(self) -> str:
        return f"<{len(self):,} documents>"

    @cached_property
    def size(self) -> int:
        """The passages that tantivy's statistics count: deleted ones too, until it merges them."""
        return sum(segment["max_doc"] for segment in self._segments)

    @property
    def _segments(self) -> Any:
        return msgspec.json.decode(self.manifest.meta)["segments"] if self.manifest.meta else ()

    @cached_property
    def _length(self) -> int:
        return self.count(Query.all_query())

    @cached_property
    def _addresses(self) -> list[DocAddress]:
        order = tantivy.Order.Asc
        found = self.searcher.search(term("keys", FIRST), len(self) or 1, False, "number", 0, order)
        return [address for _, address in found.hits]

    @cached_property
    def _has_deletes(self) -> bool:
        return any(name.endswith(".del") for name in self.manifest.files)


def shortened(text: str) -> str:
    """tantivy drops a very long key."""
    return text if len(text) < 500 else f"{text[:200]}… {fingerprint(text.encode()):x}"
