"""From documents to an index's arrays. docs/model-format.md lists those.

A term is a word's Snowball stem, since a search wants "retrieval" to find "retrieve". Documents are
read once: adding and removing only joins and prunes their passages' terms.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any
from urllib.parse import quote, unquote_to_bytes

import msgspec
import numpy as np
from numpy.typing import NDArray

from ssa_core.apps.bags import WordNumbers, counted, weighted
from ssa_core.apps.search.arrays import Arrays
from ssa_core.io.documents import Record, field_value
from ssa_core.model import Model
from ssa_core.store.arrays import ends_of, ranges
from ssa_core.store.dbm import fingerprint
from ssa_core.store.values import Word

K1, B = 1.6, 0.6  # of BM25
TITLE_REPEATS, LONGEST_TITLE = 2, 300
LONGEST_PASSAGE, PASSAGE, PASSAGE_STEP = 3000, 1600, 1200  # in characters
FULL_AXIS = 127

_BATCH = 10_000
_BREAKS = re.compile(r"[.!?。\n]\s*|\s+")

Columns = dict[str, NDArray[Any]]

# What a document has one of, and a passage; and the arrays that lie end to end, by their sizes.
_DOCUMENTS, _PASSAGES = (
    ("numbers", "ids", "record_sizes", "field_sizes", "passage_sizes"),
    ("spans", "topics", "token_sizes"),
)
_RUNS = {"records": "record_sizes", "fields": "field_sizes", "tokens": "token_sizes"}


def key_of(*parts: object) -> int:
    """The hash of a term, an id, or a field's name and value."""
    return fingerprint("\0".join(map(str, parts)).encode(errors="replace"))


def encoded_record(record: Record) -> bytes:
    """As JSON. A file's name need not be UTF-8, so its source is percent-encoded."""
    stored = [*record, record.id, record.fields, bool(record.heading)]
    source = [quote(os.fsencode(record.source)), record.has_own_id] if record.source else []
    return msgspec.json.encode(stored + source)


def decoded_record(content: memoryview) -> Record:
    """What `encoded_record` was given."""
    title, text, id, fields, is_heading, *source = msgspec.json.decode(content)
    record = Record.of(title, text, id, fields, is_heading)
    if source:
        record.source, record.has_own_id = os.fsdecode(unquote_to_bytes(source[0])), source[1]
    return record


def term_keys(model: Model, words: Sequence[Word]) -> NDArray[np.uint64]:
    """The term of each word, in the documents' language."""
    language = model.analyzer(model.languages[1]).language
    spellings = [
        "".join(language.split(w.spelling)) if not w.spelling.islower() else w.spelling
        for w in words
    ]
    return np.array([*map(key_of, language.snowball(spellings))], np.uint64)


def passages(text: str) -> Iterator[tuple[int, int]]:
    """A text of usual length is one. A longer one's overlap, and end after sentences."""

    def edge(near: int) -> int:
        found = [
            (len(m[0].strip()) > 0 or "\n" in m[0], m.end())
            for m in _BREAKS.finditer(text, near - 200, near)
        ]
        return max(found)[1] if found else near

    start = 0
    while len(text) > LONGEST_PASSAGE and len(text) - start > PASSAGE + PASSAGE // 4:
        yield start, edge(start + PASSAGE)
        start = edge(start + PASSAGE_STEP)
    yield start, len(text)


class Indexer:
    """Reads documents into columns, whose tokens are places among the words that it has met."""

    def __init__(self, model: Model) -> None:
        self._model, self._numbers = model, WordNumbers(model, model.languages[1])
        self._axes, self._idf = model.word_columns.axes([]), model.word_columns.idf([])
        self._rows = np.empty(0, np.int32)  # of each word in `_axes`, or -1
        self._read = defaultdict[str, bytearray](bytearray)  # These grow without a copy.
        self._words = self._numbers.words

    def add(self, records: Iterable[tuple[int, Record]]) -> None:
        """Takes documents with their numbers. If one is refused, none is kept."""
        rest, before = iter(records), {name: len(own) for name, own in self._read.items()}
        try:
            while batch := [*islice(rest, _BATCH)]:
                for name, column in self._part(batch).items():
                    self._read[name] += column.tobytes()
        except BaseException:
            for name, own in self._read.items():
                del own[before.get(name, 0) :]
            raise

    def joined(self, old: Arrays | None, removed: Iterable[int]) -> Arrays:
        """The old documents and the new, less those of some numbers. Of one id, the last stays."""
        keys, new = term_keys(self._model, self._words), self._new()
        old_terms = old.whole("terms") if old else keys[:0]
        terms, places = np.unique(np.append(old_terms, keys), return_inverse=True)
        old_places, new_places = np.split(places.astype(np.int32), [len(old_terms)])
        columns = new | {"tokens": new_places[new["tokens"]]}
        known = np.flatnonzero(self._rows >= 0)
        in_model = self._model.word_columns.ids([self._words[n] for n in known])
        words = [np.array([in_model, new_places[known]], np.int32).T]
        if old:
            before = {name: old.whole(name) for name in (*_DOCUMENTS, *_PASSAGES, *_RUNS)}
            before["tokens"] = old_places[before["tokens"]]
            columns = {name: np.concatenate([before[name], columns[name]]) for name in columns}
            words.append(
                np.column_stack([old.whole("words")[:, 0], old_places[old.whole("words")[:, 1]]])
            )
        columns = _pruned(columns, np.fromiter(removed, np.int64))
        return Arrays(_inverted(columns, terms, np.unique(np.vstack(words), axis=0)))

    def _new(self) -> Columns:
        return {
            name: np.frombuffer(self._read[name], empty.dtype).reshape(-1, *empty.shape[1:])
            if self._read[name]
            else empty
            for name, empty in self._part([]).items()
        }

    def _part(self, batch: Sequence[tuple[int, Record]]) -> Columns:
        records = [record for _, record in batch]
        spans = [[*passages(record.text)] for record in records]
        read = (
            f"{record.heading[:LONGEST_TITLE]}\n\n" * TITLE_REPEATS + record.text[start:stop]
            for record, own in zip(records, spans, strict=True)
            for start, stop in own
        )
        tokens, ends = self._numbers.of(read)
        encoded = [*map(encoded_record, records)]
        fields = [[*_field_keys(record)] for record in records]
        return {
            "numbers": np.array([number for number, _ in batch], np.int64),
            "ids": np.array([key_of(r.id) if r.id else key_of("", n) for n, r in batch], np.uint64),
            "record_sizes": np.array([*map(len, encoded)], np.int32),
            "records": np.frombuffer(b"".join(encoded), np.uint8),
            "field_sizes": np.array([*map(len, fields)], np.int32),
            "fields": np.array([key for own in fields for key in own], np.uint64),
            "passage_sizes": np.array([*map(len, spans)], np.int32),
            "spans": np.array([span for own in spans for span in own], np.int32).reshape(-1, 2),
            "token_sizes": np.diff(ends).astype(np.int32),
            "tokens": tokens,
            "topics": self._topics(tokens, ends),
        }

    def _topics(self, tokens: NDArray[np.int32], ends: NDArray[np.int64]) -> NDArray[np.int8]:
        new = self._words[len(self._rows) :]
        axes = self._model.word_columns.axes([word for word in new if word.frequency])
        is_known = np.array([word.frequency > 0 for word in new], bool)
        self._rows = np.append(
            self._rows, np.where(is_known, len(self._axes) + is_known.cumsum() - 1, -1)
        )
        self._axes = np.vstack([self._axes, axes]) if len(axes) else self._axes
        self._idf = np.append(
            self._idf, self._model.word_columns.idf([word for word in new if word.frequency])
        )
        rows = self._rows[tokens]
        counts = counted(rows[rows >= 0], np.append(0, np.cumsum(rows >= 0))[ends], len(self._axes))
        topics = weighted(counts, self._idf) @ self._axes
        peaks = np.abs(topics).max(axis=1, initial=1e-12, keepdims=True)
        levels: NDArray[np.int8] = np.rint(topics * (FULL_AXIS / peaks)).astype(np.int8)
        return levels


def _field_keys(record: Record) -> Iterator[int]:
    """A list is found by each of its items too."""
    for name, value in record.fields.items():
        yield key_of(name, value)
        with suppress(ValueError, RecursionError):
            items = json.loads(value) if value.startswith("[") else ()
            yield from (key_of(name, field_value(item)) for item in items)


def _pruned(columns: Columns, removed: NDArray[np.int64]) -> Columns:
    """A document that replaces one of its id takes that one's number. Numbers rise."""
    ids, numbers = columns["ids"], columns["numbers"]
    alive = np.flatnonzero(~np.isin(numbers, removed))
    _, firsts = np.unique(ids[alive], return_index=True)
    if len(firsts) == len(ids):
        return columns
    _, lasts = np.unique(ids[alive][::-1], return_index=True)
    order = firsts.argsort()
    kept = alive[len(alive) - 1 - lasts[order]]

    def runs(sizes: str, rows: NDArray[np.integer]) -> NDArray[np.int64]:
        return ranges(ends_of(columns[sizes])[rows], columns[sizes][rows])

    rows = dict.fromkeys(_DOCUMENTS, kept) | dict.fromkeys(_PASSAGES, runs("passage_sizes", kept))
    pruned = {name: columns[name][chosen] for name, chosen in rows.items()}
    for name, sizes in _RUNS.items():  # Few rows go, so what stays is copied in long runs.
        ends, chosen = ends_of(columns[sizes]), rows[sizes]
        pieces = (
            some for some in np.split(chosen, np.flatnonzero(np.diff(chosen) != 1) + 1) if len(some)
        )
        pruned[name] = np.concatenate(
            [columns[name][:0], *(columns[name][ends[s[0]] : ends[s[-1] + 1]] for s in pieces)]
        )
    return pruned | {"numbers": numbers[alive[firsts[order]]]}


def _inverted(columns: Columns, terms: NDArray[np.uint64], words: NDArray[np.int32]) -> Columns:
    """With each term's passages and BM25 weights. Terms that no passage has any more go."""
    used = np.zeros(len(terms), bool)
    used[columns["tokens"]] = True
    if not used.all():
        places, terms, words = (
            (used.cumsum() - 1).astype(np.int32),
            terms[used],
            words[used[words[:, 1]]],
        )
        columns["tokens"], words[:, 1] = places[columns["tokens"]], places[words[:, 1]]
    lengths, token_ends = columns["token_sizes"], ends_of(columns["token_sizes"])
    counts = counted(columns["tokens"], token_ends, len(terms)).tocsc()
    holding = np.diff(counts.indptr)
    idf = np.log1p((len(lengths) - holding + 0.5) / (holding + 0.5)).astype(np.float32)
    damping = (K1 * (1 - B + B * lengths / (lengths.sum() / max(1, len(lengths)) or 1))).astype(
        np.float32
    )
    weights = counts.data
    weights /= weights + damping[counts.indices]
    weights *= idf.repeat(holding)
    return columns | {
        "terms": terms,
        "idf": idf,
        "words": words,
        "posting_ends": counts.indptr,
        "postings": counts.indices,
        "weights": weights,
        "token_ends": token_ends,
        "damping": damping,
        "owners": np.arange(len(columns["ids"]), dtype=np.int32).repeat(columns["passage_sizes"]),
        "record_ends": ends_of(columns["record_sizes"]),
    }
