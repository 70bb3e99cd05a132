"""A collection that can be searched, changed and kept."""

import json
import re
import reprlib
import threading
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, groupby, repeat
from operator import itemgetter
from pathlib import Path
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.terms import terms_of
from ssa_core.apps.search.arrays import MAGIC, Arrays, StoredArrays, damaged
from ssa_core.apps.search.hits import Hit, Hits
from ssa_core.apps.search.indexing import LONGEST_TITLE, Indexer, decoded_record, key_of
from ssa_core.apps.search.ranking import WEIGHTS, Ranker
from ssa_core.errors import FileError, UsageError
from ssa_core.io.contents import Content, content_of
from ssa_core.io.documents import Document, Record, field_value
from ssa_core.io.permissions import restrict
from ssa_core.io.replacing import check_output, replaced
from ssa_core.measures.base import Measure
from ssa_core.measures.reading import MAX_TEXT_LENGTH, checked_text
from ssa_core.measures.unknown import warn, why_unknown
from ssa_core.measures.vectors import products
from ssa_core.model import Model, checked_top, kept_open
from ssa_core.store.folder import Folder
from ssa_core.store.packs import identity_of
from ssa_core.store.scratch import sole_writer
from ssa_core.store.values import Word
from ssa_core.text.containers import texts_in

MEASURED = 200  # documents that a named measure scores, at least

Documents = Iterable[str | tuple[str, str] | Mapping[str, Any]] | Mapping[Any, str]


@dataclass(frozen=True)
class _Stored(Sequence[Record]):
    """An index's documents, each decoded when it is asked for."""

    arrays: Arrays

    def __len__(self) -> int:
        return self.arrays.size("ids")

    @overload
    def __getitem__(self, place: int) -> Record: ...
    @overload
    def __getitem__(self, place: slice) -> list[Record]: ...
    def __getitem__(self, place: int | slice) -> Record | list[Record]:
        if isinstance(places := range(len(self))[place], range):
            return [*map(self.__getitem__, places)]
        content = self.arrays.span(
            "records", *self.arrays.span("record_ends", places, places + 2).tolist()
        )
        return decoded_record(content.data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and [*self] == [*other]

    def __repr__(self) -> str:
        return f"<{len(self):,} documents>"


class Index:
    """In a bridge, the documents are in its second language, and queries in its first.

    Threads can share one. Changes take effect together, at the next search or save.
    """

    def __init__(self, model: Model, arrays: Arrays | None = None, next_number: int = 0) -> None:
        model = kept_open(model)
        self.model, self._next, self._lock = model, next_number, threading.RLock()
        self._state = arrays and (arrays, Ranker(model, arrays))
        self._indexer, self._removed = None if arrays else Indexer(model), set[int]()
        self._files: dict[Path, object] = {}  # that it was loaded from or saved to, as they were
        self._sources = set[Path | None]()  # of its documents; None is one that is not known

    @classmethod
    def of(cls, model: Model, documents: Documents) -> "Index":
        """Of texts, (title, text) pairs or dicts with "text"; or of a dict from ids to texts."""
        index = cls(model)
        index.add(documents)
        index._current()
        return index

    def __repr__(self) -> str:
        return f"Index({len(self.documents):,} documents, {self.model!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        arrays = self._current()[0].in_memory()
        return Index, (self.model, arrays, self._next), {"_sources": self._sources}

    @property
    def documents(self) -> Sequence[Record]:
        """Each is (title, text), with an `id` and `fields`, in the order of their numbers."""
        return _Stored(self._current()[0])

    @property
    def is_mapped(self) -> bool:
        """Whether it is read from its file, so that processes share its memory."""
        return isinstance(self._current()[0], StoredArrays)

    def add(self, documents: Documents, sources: Collection[Path | None] = (None,)) -> None:
        """One with the id of an earlier one replaces it. One without an id replaces none.

        `sources` has the files that they came from, once they are read. Whoever cannot read those
        cannot read the saved index.
        """
        with self._lock:
            indexer, numbers = self._indexer or Indexer(self.model), count(self._next)
            try:
                self._indexer = None  # The documents may come from a search of this index.
                indexer.add(_records(documents, numbers))
            finally:
                self._indexer = indexer
            self._next = next(numbers)
            self._sources.update(sources)

    def remove(self, ids: Iterable[object]) -> None:
        """A document without an id goes by its number. If one is not found, none is removed."""
        if isinstance(ids, str):
            raise TypeError("ids must be a list of ids, not one str")
        with self._lock:
            arrays = (self._state if self._state and not self._indexer else self._current())[0]
            ids = [*ids]
            keys = np.array([key for id in ids for key in (key_of(id), key_of("", id))], np.uint64)
            places = np.flatnonzero(np.isin(arrays.whole("ids"), keys))
            columns = (arrays.rows(name, places).tolist() for name in ("ids", "numbers"))
            found = {key: n for key, n in zip(*columns, strict=True) if n not in self._removed}
            numbers = [found.get(key_of(id), found.get(key_of("", id), -1)) for id in ids]
            if -1 in numbers:
                raise UsageError(f"no document has the id {ids[numbers.index(-1)]!r}")
            self._removed.update(numbers)

    def search(
        self,
        query: str,
        top: int = 10,
        measure: str | Measure | None = None,
        *,
        where: Mapping[str, object] | None = None,
    ) -> list[Hit]:
        """The best documents. A named measure gives a shortlist the scores of `Model.score`.

        `where` has a value, or a list of them, for each field that documents must match.
        """
        (arrays, ranker), words = self._current(), self._query_words(query)
        limit = arrays.size("ids") if checked_top(top) is None else top
        wanted = limit if measure is None else max(MEASURED, 2 * limit)
        allowed = _allowed(arrays, where) if where else None
        open_passages = None if allowed is None else allowed[arrays.whole("owners")]
        asked = wanted
        while True:  # Many of the best passages may be of one document.
            ranking = ranker.rank(words, asked, open_passages)
            owners = arrays.rows("owners", ranking.passages)
            firsts = np.sort(np.unique(owners, return_index=True)[1])[:wanted]
            if len(firsts) >= wanted or len(owners) < asked:
                break
            asked *= 4
        spans, parts = (
            arrays.rows("spans", ranking.passages[firsts]).tolist(),
            ranking.parts[firsts].tolist(),
        )
        found = dict(zip(owners[firsts].tolist(), zip(spans, parts, strict=True), strict=True))
        if measure is None:
            hits = [_hit(arrays, place, sum(own[1]), *own) for place, own in found.items()]
        else:
            hits = self._measured(arrays, query, measure, found, allowed)[:limit]
        if not hits and not any(word.frequency for word in words):
            warn(why_unknown(query, words))
        hits = Hits(hits)
        hits.index_searched, hits.query = self, query
        return hits

    def matches(self, query: str, hit: Hit) -> list[tuple[int, int, str]]:
        """For each matching word of the passage: its place in `hit.text`, and the query's word."""
        ranker, (start, stop) = self._current()[1], hit.passage
        asked = ranker.looked_for(self._query_words(query))
        passage = terms_of(self.model.analyzer(self.model.languages[1]), [hit.text[start:stop]])
        terms = ranker.terms_of(passage.words()).tolist()
        spans = zip(
            (start + passage.starts).tolist(), (start + passage.stops).tolist(), strict=True
        )
        matched: dict[tuple[int, int], str] = {}
        for span, term in zip(spans, terms, strict=True):
            if term in asked and span[0] < span[1]:
                matched.setdefault(span, asked[term])
        return [(*span, word) for span, word in matched.items()]

    def _query_words(self, query: str) -> list[Word]:
        """The parts of `invoice.pdf` are looked for only if no document has the whole."""
        terms, words = terms_of(self.model.analyzer(), [checked_text(query)]), list[Word]()
        spans = zip(terms.starts.tolist(), terms.stops.tolist(), strict=True)
        for _, placed in groupby(zip(spans, terms.words(), strict=True), itemgetter(0)):
            whole, *parts = map(itemgetter(1), placed)
            is_missing = parts and self._current()[1].terms_of([whole])[0] < 0
            words += parts if is_missing else [whole]
        return words

    def concepts(self, query: str, hit: Hit, top: int = 3) -> list[str]:
        """The titles of the concepts that a query and a hit's passage share, strongest first."""
        passage = f"{hit.heading[:LONGEST_TITLE]}\n{hit.text[slice(*hit.passage)]}"
        model, texts = self.model, (query, passage)
        sides = [
            model.terms(t, language=code) for t, code in zip(texts, model.languages, strict=True)
        ]
        if not all(sides):
            return []
        first, second = map(model.default_measure.text_profile, sides)
        return model.concept_columns.best_titles(products(first, second), top)

    def count(self, where: Mapping[str, object]) -> int:
        """The number of documents that a filter of `search` lets through."""
        return int(_allowed(self._current()[0], where).sum())

    def save(self, path: Folder) -> None:
        """Writes the index with its documents.

        It replaces no other kind of file, nor changes that were made to this one since `load`.
        """
        file = Path(path)
        check_output(file, Content.INDEX)
        with sole_writer(file):
            known = self._files.get(file.resolve())
            if known and file.exists() and identity_of(file) != known:
                raise FileError(f"{path} was changed by someone else: load it again")
            self._write(file)

    def save_new(self, path: Path) -> bool:
        """Saves it only if the file is missing or empty, and says whether it did."""
        with sole_writer(path):
            if is_new := not (path.exists() and path.stat().st_size):
                self._write(path)
        return is_new

    @classmethod
    @contextmanager
    def changing(cls, model: Model, path: Path) -> Iterator["Index"]:
        """The index at a path, or a new one, which is saved at the end. Other writers wait."""
        with sole_writer(path):
            index = cls.load(model, path) if path.exists() and path.stat().st_size else cls(model)
            yield index
            index._write(path)

    @classmethod
    def load(cls, model: Model, path: Folder) -> "Index":
        """Opens a saved index, with the model that made it. One of format 1 is indexed anew."""
        file, model = Path(path), kept_open(model)
        identity = identity_of(file)
        with file.open("rb") as start:
            arrays = StoredArrays(file) if start.read(len(MAGIC)) == MAGIC else None
        stamp, content = arrays.about if arrays else _format_1(file)
        if stamp != _stamp(model):
            raise FileError(f"{path} was made with another model or language: index again")
        index = cls(model, arrays, arrays.about[1]) if arrays else cls.of(model, content)
        index._files, index._sources = {file.resolve(): identity}, {file.resolve()}
        return index

    def _write(self, path: Path) -> None:
        with self._lock, replaced(path, Content.INDEX) as draft:
            self._current()[0].write(draft, [_stamp(self.model), self._next])
            if draft != path:
                restrict(draft, self._sources, path.resolve().parent)
        self._files[path.resolve()] = identity_of(path)

    def _current(self) -> tuple[Arrays, Ranker]:
        with self._lock:
            if self._indexer or self._removed or not self._state:
                indexer, old = self._indexer or Indexer(self.model), self._state and self._state[0]
                arrays = indexer.joined(old, self._removed)
                self._state, self._indexer, self._removed = (
                    (arrays, Ranker(self.model, arrays)),
                    None,
                    set(),
                )
            return self._state

    def _measured(
        self,
        arrays: Arrays,
        query: str,
        measure: str | Measure,
        found: Mapping[int, Any],
        allowed: NDArray[np.bool_] | None,
    ) -> list[Hit]:
        others = np.arange(arrays.size("ids")) if allowed is None else np.flatnonzero(allowed)
        places = sorted(
            [*dict.fromkeys([*found, *others[:MEASURED].tolist()])][: max(MEASURED, len(found))]
        )
        texts = [_Stored(arrays)[place].text[:MAX_TEXT_LENGTH] for place in places]
        scores = self.model.score_many(zip(repeat(query), texts), measure, unknown="nan")
        best = (n for n in np.argsort(-scores, kind="stable").tolist() if scores[n] > 0)
        return [
            _hit(
                arrays, places[n], scores.item(n), found.get(places[n], [(0, len(texts[n]))])[0], ()
            )
            for n in best
        ]


def _hit(
    arrays: Arrays, place: int, score: float, span: Sequence[int], parts: Sequence[float]
) -> Hit:
    record = _Stored(arrays)[place]
    hit = Hit(arrays.span("numbers", place, place + 1).item(), score, *record)
    hit.id, hit.fields, hit.passage = (
        record.id or str(hit.number),
        record.fields,
        (span[0], span[1]),
    )
    hit.heading, hit.has_id = record.heading, bool(record.id)
    hit.parts = dict(zip(WEIGHTS, parts, strict=False))
    return hit


def _records(documents: Documents, numbers: Iterator[int]) -> Iterator[tuple[int, Record]]:
    if isinstance(documents, Mapping) and "text" in documents:
        raise TypeError("documents must be a list of records, not one record")
    if isinstance(documents, np.ndarray) and documents.shape[1:] == (2,):
        documents = documents.tolist()
    ids = map(str, documents) if isinstance(documents, Mapping) else repeat("")
    for id, given, number in zip(ids, texts_in(documents, "documents"), numbers, strict=False):
        if isinstance(given, Mapping):
            given = Record.from_fields(given)
        if isinstance(given, str):
            given = Record.of(id, given, id, {}, is_heading=False)
        elif isinstance(given, tuple | list) and len(given) == 2 and not isinstance(given, Record):
            given = Record.of("" if given[0] is None else str(given[0]), given[1], id, {})
        if not (isinstance(given, Record) and isinstance(given.text, str)):
            kinds = 'a str, (title, text), or a dict with "text"'
            raise TypeError(f"a document must be {kinds}, not {reprlib.repr(given)}")
        yield number, given


def _allowed(arrays: Arrays, where: Mapping[str, object]) -> NDArray[np.bool_]:
    owners, allowed = (
        np.arange(arrays.size("ids")).repeat(arrays.whole("field_sizes")),
        np.ones(arrays.size("ids"), bool),
    )
    for name, value in where.items():
        values = value if isinstance(value, list | tuple | set) else [value]
        keys = np.array([key_of(name.lower(), field_value(own)) for own in values], np.uint64)
        met = owners[np.isin(arrays.whole("fields"), keys)]
        if name == "id":
            met = np.flatnonzero(
                np.isin(arrays.whole("ids"), np.array([*map(key_of, values)], "u8"))
            )
        allowed &= np.bincount(met, minlength=len(allowed)) > 0
    return allowed


def _stamp(model: Model) -> str:
    return f"{model.manifest.identity} {model.languages[1]}"


def is_index(path: Path) -> bool:
    """Going by a file's first bytes."""
    return path.is_file() and content_of(path) is Content.INDEX


def _format_1(path: Path) -> tuple[str, list[Document]]:
    """The stamp, and the documents. Titles such as "a.txt:7" were only places."""
    try:
        with np.load(path) as stored:
            if stored.zip.testzip():  # numpy may stop before a checksum.
                raise zipfile.BadZipFile
            stamp, documents = json.loads(stored["ssa_index"].tobytes())
        return stamp, [
            Record.of(t, text, "", {}, not re.search(r"(:| line )\d+$", t)) for t, text in documents
        ]
    except Exception:  # zipfile raises half a dozen kinds, by which bit is wrong.
        raise damaged(path) from None
