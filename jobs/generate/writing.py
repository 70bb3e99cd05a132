"""Writes the generator's output into a model's tables."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ssa_core.store.signatures import MOST_SIGNATURES, Signatures, signs
from ssa_core.store.tables import (
    COMMON,
    CONTEXT_STEMS,
    ESA,
    LSA,
    NEAR,
    PMI,
    SIGNATURES,
    SSA,
    WORDS,
    Record,
    Table,
)
from ssa_core.store.values import SparseRows, Word
from ssa_core.store.word_vectors import WordVectorRun
from ssa_core.store.writer import ModelWriter

from ..corpus.arrays import Floats, Keys
from ..corpus.vocabulary import ContextWords, Vocabulary
from .dense import SPACES, DenseVectors
from .profiles import Entries
from .reduction import Reduction

AXES = {"topic": 300, "usage": 200, "lsa": 300}

_MOST_THREADS = 8  # More would only wait for the one that writes.

Result = TypeVar("Result")
DenseReader = Callable[[range], list[Floats]]  # a run of words: hubness, topics and usages
Output = Callable[[str], Iterator[Any]]  # the generator's values of a kind


def fit_space(output: Output, context_words: ContextWords, space: str) -> Reduction:
    """Fits the SVD of "topic", "usage" or "lsa"."""
    width = len(context_words.usage_frequencies() if space == "usage" else context_words.words)
    return Reduction(output(space), context_words, width, AXES[space])


def project_words(
    output: Output, spaces: dict[str, Reduction], words: int, scratch: Path, cores: int
) -> DenseVectors:
    """Projects all words' rows onto the fitted axes."""

    def runs() -> Iterator[Sequence[Any]]:
        start = 0
        for rows in zip(*map(output, SPACES), strict=True):
            yield range(start, start := start + len(rows[0].ends) - 1), *rows

    dense = DenseVectors(spaces, words, scratch)
    deque(_ahead(dense.add, runs(), min(cores, _MOST_THREADS)), maxlen=0)
    return dense


def write_words(
    writer: ModelWriter,
    output: Output,
    vocabulary: Vocabulary,
    contexts: ContextWords,
    dense: DenseReader,
    lsa: Reduction | None,
    cores: int,
) -> None:
    """The tables that have a key for each word, and `COMMON`."""
    signed = np.zeros(len(vocabulary), bool)
    signed[np.argsort(-vocabulary.frequencies, kind="stable")[:MOST_SIGNATURES]] = True
    bits, articles = [signs(np.empty((0, 0)))], [np.empty(0, int)]
    runs = zip(output("entries"), *([output("lsa")] if lsa else []), strict=True)
    encode = partial(_encoded, vocabulary, contexts, dense, lsa)
    with ExitStack() as stack:
        tables: list[Table[str, Any, Any]] = [
            WORDS,
            SSA,
            PMI,
            ESA,
            *([LSA] if lsa else []),
        ]
        files = {table.name: stack.enter_context(writer.table(table)) for table in tables}
        for entries, records, own_bits in _ahead(encode, runs, min(cores, _MOST_THREADS)):
            chosen = signed[entries.run.start : entries.run.stop]
            bits.append(own_bits[:, chosen])
            articles.append(entries.articles[chosen])
            for name, some in records.items():
                for key, value in some:
                    files[name].add(key, value)
    signatures = Signatures(np.flatnonzero(signed), np.concatenate(articles), np.hstack(bits))
    stems = "\n".join(vocabulary.entries(word, word + 1)[0][0] for word in contexts.words.tolist())
    values = stems.encode(), signatures.to_bytes()
    writer.write_unordered(COMMON, COMMON.records([CONTEXT_STEMS, SIGNATURES], values))


def write_near(writer: ModelWriter, runs: Iterable[SparseRows], vocabulary: Vocabulary) -> None:
    """The table of each word's PMI with the words near it."""

    def records() -> Iterator[Record]:
        start = 0
        for run in runs:
            words = vocabulary.entries(start, start := start + len(run.ends) - 1)
            yield from NEAR.records((stem for stem, _ in words), run)

    writer.write(NEAR, records())


def _encoded(
    vocabulary: Vocabulary,
    contexts: ContextWords,
    dense: DenseReader,
    lsa: Reduction | None,
    entries: Entries,
    *lsa_rows: SparseRows,
) -> tuple[Entries, dict[str, list[Record]], Keys]:
    """For a run of words: their entries, their records by table, and their signatures' bits."""
    hubness, *vectors = dense(entries.run)
    start, stop = entries.run.start, entries.run.stop
    stems, spellings = zip(*vocabulary.entries(start, stop), strict=True)
    counts = vocabulary.frequencies[start:stop].tolist(), entries.articles.tolist()
    run = WordVectorRun(
        entries.sparse,
        contexts.columns[start:stop].tolist(),
        hubness.tolist(),
        *vectors,
    )
    records = {
        WORDS.name: WORDS.records(stems, map(Word, stems, *counts, spellings)),
        SSA.name: SSA.records(stems, run),
        PMI.name: PMI.records(stems, entries.pmi),
        ESA.name: ESA.records(stems, entries.esa),
    }
    if lsa:
        records[LSA.name] = LSA.records(stems, lsa.project(*lsa_rows))
    return entries, records, signs(np.hstack(vectors))


def _ahead(
    function: Callable[..., Result], arguments: Iterable[Sequence[Any]], threads: int
) -> Iterator[Result]:
    """As `Executor.map`, which would read all its arguments into memory first."""
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[Result]] = deque()
        for some in arguments:
            waiting.append(pool.submit(function, *some))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
