"""From documents to tantivy's: one for each passage, with our own words, terms and concepts.

A term is a word's Snowball stem, since a search wants "retrieval" to find "retrieve".
"""

import re
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

import msgspec
import numpy as np
from numpy.typing import NDArray
from tantivy import Document

from ssa_core.analysis.analyzer import batches
from ssa_core.analysis.terms import Terms, terms_in
from ssa_core.analysis.tokens import Ints, Tokens
from ssa_core.apps.search.engine import (
    FIRST,
    GUESSED,
    ID,
    ID_OF_FILE,
    PARTED,
    Stored,
    shortened,
    source_key,
)
from ssa_core.apps.search.filters import indexed_fields
from ssa_core.apps.words import Words
from ssa_core.io.documents import Record
from ssa_core.linking.linker import Links
from ssa_core.model import Model
from ssa_core.store.columns import fingerprints
from ssa_core.store.values import Word
from ssa_core.store.word_vectors import quantized
from ssa_core.text.base import BaseLanguage

TITLE_REPEATS, LONGEST_TITLE = 2, 300
LONGEST_PASSAGE, PASSAGE, PASSAGE_STEP = 3000, 1600, 1200  # in characters
LEAST_MENTION = 0.15  # the linker's confidence. It is low for common nouns, which people seek too.
BATCH_LENGTH = 1_500_000  # characters
PLACE = struct.Struct("<III")  # A stored passage begins with its document's number, and its span.

Spelled = tuple[list[str], Ints]  # a passage's words, and where they start

_BREAKS = re.compile(r"[.!?。\n]\s*|\s+")


def passages(text: str) -> Iterator[tuple[int, int]]:
    """A text of usual length is one. A longer one's overlap, and end after sentences."""

    def edge(near: int) -> int:
        breaks = _BREAKS.finditer(text, near - 200, near)
        ends = [(bool(found[0].strip()) or "\n" in found[0], found.end()) for found in breaks]
        return max(ends)[1] if ends else near

    start = 0
    while len(text) > LONGEST_PASSAGE and len(text) - start > PASSAGE + PASSAGE // 4:
        yield start, edge(start + PASSAGE)
        start = edge(start + PASSAGE_STEP)
    yield start, len(text)


def titled(heading: str, passage: str) -> str:
    """What is read of a passage."""
    return f"{heading[:LONGEST_TITLE]}\n\n" * TITLE_REPEATS * bool(heading) + passage


def _title_and_text(spelled: Spelled, heading: str) -> list[str]:
    """The words of each, from those of what `titled` gave."""
    words, starts = spelled
    if not heading:
        return [" ".join(words)]
    first = int(starts.searchsorted(len(titled(heading, ""))))
    return [" ".join(words[: first // TITLE_REPEATS]), " ".join(words[first:])]


def term_texts(language: BaseLanguage, words: Sequence[Word]) -> list[str]:
    """The term of each word."""
    spellings = (word.spelling for word in words)
    folded = [
        own if own.isalpha() and own.islower() else "".join(language.split(own))
        for own in spellings
    ]
    return [stem or "_" for stem in language.snowball(folded)]


def term_hashes(terms: Sequence[str]) -> NDArray[np.uint32]:
    """As a stored passage has them."""
    return fingerprints(terms).astype("<u4")


def read_passages(model: Model, texts: Sequence[str]) -> tuple[Tokens, Links | None]:
    """In the documents' language. A model of format 1 finds no mentions."""
    language = model.languages[1]
    if not model.has_names(language):
        return model.analyzer(language).analyze(texts), None
    return model.linker(language).link_batch(texts)


class Indexer:
    """Reads documents in batches."""

    def __init__(self, model: Model) -> None:
        self._model, self._analyzer = model, model.analyzer(model.languages[1])
        self._terms = np.full(len(self._analyzer.dictionary), None, object)  # by the words' ids

    def documents(
        self, records: Iterable[tuple[int, Record]]
    ) -> Iterator[tuple[int, list[Document]]]:
        """The passages of each numbered record."""
        batch, length = list[tuple[int, Record]](), 0
        for number, record in records:
            batch.append((number, record))
            if (length := length + len(record.text) + 100) >= BATCH_LENGTH:
                yield from self._documents(batch)
                batch, length = [], 0
        yield from self._documents(batch)

    def _documents(
        self, batch: Sequence[tuple[int, Record]]
    ) -> Iterator[tuple[int, list[Document]]]:
        spans = [[*passages(record.text)] for _, record in batch]
        texts = (
            titled(record.heading, record.text[start:stop])
            for (_, record), own in zip(batch, spans, strict=True)
            for start, stop in own
        )
        read = chain.from_iterable(map(self._read, batches(texts, 2 * BATCH_LENGTH)))
        for (number, record), own in zip(batch, spans, strict=True):
            stored = Stored.of(record)
            keys, amounts = indexed_fields(stored.fields)
            keys += [ID + shortened(record.id)] * bool(record.id) + [PARTED] * (len(own) > 1)
            documents, concepts = [], set[int]()
            for span, (terms, words, mentioned, vectors) in zip(own, read, strict=False):
                documents.append(document := Document())
                document.add_unsigned("number", number)
                document.add_text("terms", terms)
                for part in _title_and_text(words, record.heading):
                    document.add_text("words", part)  # No phrase runs from one into the other.
                document.add_bytes("passage", PLACE.pack(number, *span) + vectors)
                for key in keys:
                    document.add_text("keys", key)
                if amounts:
                    document.add_json("amounts", amounts)
                concepts |= mentioned
            documents[0].add_text("keys", FIRST)
            if record.source or ID_OF_FILE.fullmatch(record.id):
                documents[0].add_text(
                    "keys", source_key(record.source) if record.source else GUESSED
                )
            documents[0].add_bytes("record", msgspec.json.encode(stored))
            for concept in concepts:
                documents[0].add_unsigned("concepts", concept)
            yield number, documents

    def _read(self, texts: Sequence[str]) -> Iterator[tuple[str, Spelled, set[int], bytes]]:
        """Each one's terms, words and concepts; and its topic and its terms' hashes, as bytes."""
        tokens, links = read_passages(self._model, texts)
        concepts = defaultdict[int, set[int]](set)
        if links:
            sure = links.scores >= LEAST_MENTION
            for text, concept in zip(
                links.texts[sure].tolist(), links.concepts[sure].tolist(), strict=True
            ):
                concepts[text].add(concept)
        terms = terms_in(self._analyzer, tokens)
        stems, hashes = self._stems(terms)
        spellings = np.array([token.spelling for token in tokens.types.tokens], object)
        words = spellings[tokens.type_ids].tolist()
        topics = Words.of(self._analyzer, tokens).topics(self._model.store, len(texts))
        edges = pairwise(terms.text_ends.tolist()), pairwise(tokens.text_ends.tolist())
        for text, (topic, own, spelled) in enumerate(
            zip(quantized(topics).astype("i1"), *edges, strict=True)
        ):
            vectors = topic.tobytes() + hashes[slice(*own)].tobytes()
            yield (
                " ".join(stems[slice(*own)]),
                (words[slice(*spelled)], tokens.starts[slice(*spelled)]),
                concepts[text],
                vectors,
            )

    def _stems(self, terms: Terms) -> tuple[list[str], NDArray[np.uint32]]:
        ids, places = np.unique(terms.ids, return_inverse=True)
        known, unseen = np.split(ids, [ids.searchsorted(len(self._terms))])
        new, language = known[np.equal(self._terms[known], None)], self._analyzer.language  # type: ignore[call-overload]
        self._terms[new] = term_texts(language, self._model.word_columns.at(new))
        stems = [
            *self._terms[known],
            *term_texts(language, [terms.vocabulary[n] for n in unseen.tolist()]),
        ]
        return np.array(stems, object)[places].tolist(), term_hashes(stems)[places]
