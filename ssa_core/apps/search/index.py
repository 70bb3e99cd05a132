"""A collection that can be searched, changed and kept."""

import math
import reprlib
import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, count, islice, repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tantivy import Query

from ssa_core.apps.search.engine import FIRST, Engine, all_of, term
from ssa_core.apps.search.filters import Where, filter_of
from ssa_core.apps.search.hits import Hits
from ssa_core.apps.search.indexing import Indexer
from ssa_core.apps.search.older import older_documents
from ssa_core.apps.search.queries import Asked, QueryReader
from ssa_core.apps.search.ranking import WEIGHTS, Ranked, Ranker
from ssa_core.apps.search.reasons import Hit, Match, Reasons
from ssa_core.apps.search.storage import Manifest, damaged, set_aside
from ssa_core.errors import FileError, UsageError
from ssa_core.io.contents import Content
from ssa_core.io.documents import Record
from ssa_core.io.replacing import check_output
from ssa_core.measures.base import Measure
from ssa_core.measures.reading import MAX_TEXT_LENGTH
from ssa_core.measures.unknown import warn, why_unknown
from ssa_core.model import Model, checked_top, kept_open
from ssa_core.store.folder import Folder
from ssa_core.store.packs import identity_of
from ssa_core.store.scratch import scratch_folder, sole_writer
from ssa_core.text.containers import texts_in

MEASURED = 200  # documents that a named measure scores, at least
PURGED = 2000  # passages. A segment up to this size never keeps a replaced text.
SIMILAR_WORDS, SIMILAR_LENGTH = 25, 20_000  # that stand for a document, of its first characters
_WAITING = 10_000  # So many added documents are indexed together, at the next search.

Documents = Iterable[str | tuple[str, str] | Mapping[str, Any]] | Mapping[Any, str]


class State(NamedTuple):
    """What a search needs. A change makes a new one."""

    engine: Engine
    queries: QueryReader
    ranker: Ranker


class Index:
    """In a bridge, the documents are in its second language, and queries in its first.

    Threads and forks can share one. Changes take effect together, at the next search or save.
    """

    def __init__(self, model: Model) -> None:
        self.model, self._lock = kept_open(model), threading.RLock()
        self._use(Engine(Manifest(_stamp(self.model)), Path()))
        self._waiting: list[Record] = []
        self._removed, self._must_purge = set[int](), False
        self._files: dict[Path, object] = {}  # that it was loaded from or saved to, as they were
        self._sources = set[Path | None]()  # of its documents; None is one that is not known

    @classmethod
    def of(cls, model: Model, documents: Documents) -> "Index":
        """Of texts, (title, text) pairs or dicts with "text"; or of a dict from ids to texts."""
        index = cls(model)
        index.add(documents)
        index.state()
        return index

    def __repr__(self) -> str:
        return f"Index({len(self.documents):,} documents, {self.model!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        engine = self.state().engine
        files = {name: (engine.folder / name).read_bytes() for name in engine.manifest.files}
        return Index, (self.model,), (engine.manifest, files, self._sources)

    def __setstate__(self, state: tuple[Manifest, dict[str, bytes], set[Path | None]]) -> None:
        manifest, files, self._sources = state
        with scratch_folder() as folder:
            for name, content in files.items():
                (folder / name).write_bytes(content)
            self._use(Engine(manifest, folder))

    @property
    def documents(self) -> Sequence[Record]:
        """Each is (title, text), with an `id` and `fields`, in the order of their numbers."""
        return self.state().engine

    def add(self, documents: Documents, sources: Collection[Path | None] = (None,)) -> None:
        """One with the id of an earlier one replaces it. One without an id replaces none.

        `sources` has the files that they came from, once they are read. Whoever cannot read those
        cannot read the saved index.
        """
        with self._lock:
            records = records_of(documents)
            first = [*islice(records, _WAITING)]
            if len(first) < _WAITING:
                self._waiting += first
            else:
                self.state()
                self._change(chain(first, records), set())
            self._sources.update(sources)

    def remove(self, ids: Iterable[object], *, purge: bool = True) -> None:
        """A document without an id goes by its number. If one is not found, none is removed.

        With `purge`, `save` leaves no trace of its text, and so indexes its neighbours again.
        """
        if isinstance(ids, str):
            raise TypeError("ids must be a list of ids, not one str")
        with self._lock:
            engine = (self.state() if self._waiting else self._state).engine
            self._removed |= {self._number(engine, id) for id in ids}
            self._must_purge |= purge

    def search(
        self,
        query: str,
        top: int = 10,
        measure: str | Measure | None = None,
        *,
        offset: int = 0,
        where: Where | None = None,
        plain: bool = False,
    ) -> Hits:
        """The best documents after the first `offset`. A `plain` query has no signs or phrases.

        `where` has for each field a value, a list of them, or a dict like {">=": 2003}.
        A named measure gives a shortlist the scores of `Model.score`.
        """
        state = self.state()
        asked = state.queries.read(query, plain)
        hits = self._hits(state, asked, filter_of(state.engine, where), top, offset, measure)
        if not hits and not asked.required:
            words = self.model.words(asked.prose)
            if not any(word.frequency for word in words):
                warn(why_unknown(query, words))
        return hits

    def similar(
        self, id: object, top: int = 10, *, offset: int = 0, where: Where | None = None
    ) -> Hits:
        """The documents that are most like one, by its weightiest words."""
        engine, queries, ranker = state = self.state()
        number = self._number(engine, id)
        text = engine.record(engine.first_passage(number)).whole_text[:SIMILAR_LENGTH]
        words = Counter(self.model.words(text, self.model.languages[1]))
        found = [(queries.word(word, False), uses) for word, uses in words.items()]
        holders = np.array(
            [engine.searcher.doc_freq("terms", next(iter(own.terms), "")) for own, _ in found]
        )
        weights = (
            ranker.idf(holders)
            * (1 + np.log([uses for _, uses in found]))
            * np.where(holders > 1, 1, 0.1)
        )
        best = np.argsort(-weights, kind="stable")[:SIMILAR_WORDS]
        asked = Asked([found[n][0] for n in np.sort(best)], excluded=[term("number", number)])
        return self._hits(state, asked, filter_of(engine, where), top, offset, None)

    def matches(self, query: str, hit: Hit) -> list[Match]:
        """For each matching word of the passage: its place in `hit.text`, and the query's word."""
        return self._reasons(query).matches(hit)

    def title_matches(self, query: str, hit: Hit) -> list[Match]:
        """The same for `hit.title`."""
        return self._reasons(query).title_matches(hit)

    def concepts(self, query: str, hit: Hit, top: int = 3) -> list[str]:
        """The titles of the concepts that both mention, and most other documents do not."""
        return self._reasons(query).concepts(hit, top)

    def count(self, where: Where) -> int:
        """The number of documents that a filter of `search` lets through."""
        engine = self.state().engine
        return engine.count(all_of(Query.all_query(), *filter_of(engine, where)))

    def save(self, path: Folder) -> None:
        """Writes the index with its documents, as a folder.

        It replaces nothing but an index, nor changes that were made to this one since `load`.
        """
        check_output(folder := Path(path), Content.INDEX)
        with sole_writer(folder):
            known = self._files.get(folder.resolve())
            if known and folder.exists() and _identity(folder) != known:
                raise FileError(f"{path} was changed by someone else: load it again")
            self._write(folder)

    def save_new(self, path: Path) -> bool:
        """Saves it only if the path holds nothing, and says whether it did."""
        with sole_writer(path):
            if is_new := _is_free(path):
                self._write(path)
        return is_new

    @classmethod
    @contextmanager
    def changing(cls, model: Model, path: Path) -> Iterator["Index"]:
        """The index at a path, or a new one, which is saved at the end. Other writers wait."""
        with sole_writer(path):
            index = cls(model) if _is_free(path) else cls.load(model, path)
            yield index
            index._write(path)

    @classmethod
    def load(cls, model: Model, path: Folder) -> "Index":
        """Opens a saved index, with the model that made it. An older format is indexed anew."""
        path, index = Path(path), cls(model)
        identity: object = None
        if not path.is_dir():
            identity, (stamp, numbered, next_number) = _identity(path), older_documents(path)
            index._check(path, stamp)
            index._write_all(numbered, (), lambda: next_number)
        while identity is None:
            manifest = Manifest.read(path)
            index._check(path, manifest.model)
            with suppress(ValueError, OSError):  # A writer may just have dropped a file.
                if not manifest.lacking(path):
                    index._use(Engine(manifest, path))
                    identity = manifest
            if identity is None and manifest == Manifest.read(path):
                raise damaged(path)
        index._files, index._sources = {path.resolve(): identity}, {path.resolve()}
        return index

    def state(self) -> State:
        """With all changes so far."""
        if self._waiting or self._removed:
            with self._lock:
                if self._waiting or self._removed:
                    self._change(self._waiting, self._removed)
                    self._waiting, self._removed = [], set()
        return self._state

    def _use(self, engine: Engine) -> None:
        axes = self.model.word_columns.topic_axes
        self._state = State(engine, QueryReader(self.model, engine), Ranker(engine, axes))

    def _change(self, records: Iterable[Record], removed: Set[int]) -> None:
        old = self._state.engine
        fresh, numbers = count(old.manifest.next_number), dict[str, int]()

        def numbered() -> Iterator[tuple[int, Record]]:
            for record in records:
                number = numbers.get(record.id, old.number_of(record.id)) if record.id else None
                if number is None or number in removed:
                    numbers[record.id] = number = next(fresh)
                yield number, record

        self._write_all(numbered(), removed, partial(next, fresh))

    def _write_all(
        self,
        numbered: Iterable[tuple[int, Record]],
        removed: Iterable[int],
        next_number: Callable[[], int],
    ) -> None:
        """Into a new engine, so that a failure changes nothing."""
        old = self._state.engine
        engine, highest = Engine(old.manifest, old.folder), old.manifest.next_number - 1
        with engine.writer() as writer:
            for number in removed:
                writer.delete_documents_by_query(term("number", number))
            for number, passages in Indexer(self.model).documents(numbered):
                if number <= highest:
                    writer.delete_documents_by_query(term("number", number))
                highest = max(highest, number)
                for passage in passages:
                    writer.add_document(passage)
            writer.commit()
        engine.commit(next_number())
        self._use(engine)

    def _write(self, path: Path) -> None:
        """tantivy only marks a deleted document, until nothing is left of its segment."""
        check_output(path, Content.INDEX)
        with self._lock:
            old, is_copy = self.state().engine, path.resolve() not in self._files
            kept = old.beside_deleted(math.inf if self._must_purge or is_copy else PURGED)
            if first := [*islice(kept, 1)]:
                self._write_all(chain(first, kept), (), lambda: old.manifest.next_number)
            engine = self._state.engine
            engine.manifest.publish(engine.folder, path.resolve(), self._sources)
            self._files[path.resolve()], self._must_purge = engine.manifest, False

    def _check(self, path: Path, stamp: str) -> None:
        if stamp != _stamp(self.model):
            raise FileError(f"{path} was made with another model or language: index again")

    def _number(self, engine: Engine, id: object) -> int:
        number = engine.number_of(str(id))
        if number is None and str(id).isdecimal() and int(str(id)) < engine.manifest.next_number:
            found = engine.best(term("number", int(str(id))), 1)
            number = int(str(id)) if found and not engine.record(found[0][1]).id else None
        if number is None or number in self._removed:
            raise UsageError(f"no document has the id {id!r}")
        return number

    def _reasons(self, query: str) -> Reasons:
        engine, queries, _ = self.state()
        return Reasons(self.model, engine, queries.read(query, False))

    def _hits(
        self,
        state: State,
        asked: Asked,
        filters: Sequence[Query],
        top: int | None,
        offset: int,
        measure: str | Measure | None,
    ) -> Hits:
        if offset < 0:
            raise UsageError(f"offset must be 0 or more, not {offset}")
        engine, _, ranker = state
        ranked = ranker.rank(asked, filters)
        stop = None if checked_top(top) is None else offset + (top or 0)
        if measure is None:
            hits = [_hit(engine, own, sum(own.parts)) for own in islice(ranked, offset, stop)]
        else:
            allowed = all_of(term("keys", FIRST), *filters, *asked.required, but=asked.excluded)
            most = max(MEASURED, stop or 0)
            hits = self._measured(state, asked.prose, measure, ranked, allowed, most)[offset:stop]
        return Hits(
            hits, Reasons(self.model, engine, asked), partial(ranker.matching, asked, filters)
        )

    def _measured(
        self,
        state: State,
        query: str,
        measure: str | Measure,
        ranked: Iterable[Ranked],
        allowed: Query,
        most: int,
    ) -> list[Hit]:
        """Where the words find too few, the first of the other documents are scored too."""
        listed = {own.number: own._replace(parts=()) for own in islice(ranked, most)}
        others = [address for _, address in state.engine.best(allowed, most)]
        for address, (number, *span) in zip(others, state.ranker.read(others).places, strict=True):
            if len(listed) < most:
                listed.setdefault(number, Ranked(address, number, (span[0], span[1]), ()))
        chosen = [listed[number] for number in sorted(listed)]
        texts = (state.engine.record(own.address).text[:MAX_TEXT_LENGTH] for own in chosen)
        scores = self.model.score_many(zip(repeat(query), texts), measure, unknown="nan")
        best = (n for n in np.argsort(-scores, kind="stable").tolist() if scores[n] > 0)
        return [_hit(state.engine, chosen[n], scores.item(n)) for n in best]


def _hit(engine: Engine, ranked: Ranked, score: float) -> Hit:
    record = engine.record(ranked.address)
    hit = Hit(ranked.number, score, *record)
    hit.id, hit.has_id = record.id or str(hit.number), bool(record.id)
    hit.heading, hit.fields, hit.passage = record.heading, record.fields, ranked.span
    hit.parts = dict(zip(WEIGHTS, ranked.parts, strict=False))
    return hit


def records_of(documents: Documents) -> Iterator[Record]:
    """Of whatever `Index.of` takes."""
    if isinstance(documents, Mapping) and "text" in documents:
        raise TypeError("documents must be a list of records, not one record")
    if isinstance(documents, np.ndarray) and documents.shape[1:] == (2,):
        documents = documents.tolist()
    ids = map(str, documents) if isinstance(documents, Mapping) else repeat("")
    for id, given in zip(ids, texts_in(documents, "documents"), strict=False):
        if isinstance(given, Mapping):
            given = Record.from_fields(given)
        if isinstance(given, str):
            given = Record.of(id, given, id, {}, is_heading=False)
        elif isinstance(given, tuple | list) and len(given) == 2 and not isinstance(given, Record):
            given = Record.of("" if given[0] is None else str(given[0]), given[1], id, {})
        if not (isinstance(given, Record) and isinstance(given.text, str)):
            kinds = 'a str, (title, text), or a dict with "text"'
            raise TypeError(f"a document must be {kinds}, not {reprlib.repr(given)}")
        yield given.snapshot()


def _stamp(model: Model) -> str:
    return f"{model.manifest.identity} {model.languages[1]}"


def _identity(path: Path) -> object:
    return Manifest.read(path) if path.is_dir() else identity_of(path)


def _is_free(path: Path) -> bool:
    """For its sole writer, who first puts back what a killed conversion had set aside."""
    if not path.exists() and set_aside(path.resolve()).is_file():
        set_aside(path.resolve()).rename(path.resolve())
    return not (any(path.iterdir()) if path.is_dir() else path.exists() and path.stat().st_size)
