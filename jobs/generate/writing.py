"""Writes the generator's output into a model's tables."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from ssa_core.store.codecs import NumberMap
from ssa_core.store.dbm import fingerprint
from ssa_core.store.signatures import MOST_SIGNATURES, Signatures, signs
from ssa_core.store.tables import (
    ALIASES,
    COMMON,
    CONCEPTS,
    CONTEXT_STEMS,
    DISAMBIGUATIONS,
    ESA,
    LSA,
    NEAR,
    PAGE_IDS,
    PAGES,
    PHRASES,
    PMI,
    SIGNATURES,
    SSA,
    TITLES_PER_KEY,
    WORDS,
    Record,
    Table,
)
from ssa_core.store.values import SparseRows, Word
from ssa_core.store.word_vectors import WordVectorRun
from ssa_core.store.writer import ModelWriter

from ..corpus.anchors import Anchors
from ..corpus.arrays import Keys, fingerprints
from ..corpus.articles import PageIds
from ..corpus.titles import ConceptNames, Titles
from ..corpus.vocabulary import ContextWords, Vocabulary
from ..settings import CountSettings
from .dense import SPACES, DenseVectors
from .profiles import Entries
from .reduction import Reduction

AXES = {"topic": 300, "usage": 200, "lsa": 300}
LEAST_PHRASE_LINKS = 2

_MOST_THREADS = 8  # More would only wait for the one that writes.

Result = TypeVar("Result")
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
    dense: DenseVectors,
    relatives: csr_array,
    lsa: Reduction | None,
    cores: int,
) -> None:
    """The tables that have a key for each word, and `COMMON`."""
    signed = np.zeros(len(vocabulary), bool)
    signed[np.argsort(-vocabulary.frequencies, kind="stable")[:MOST_SIGNATURES]] = True
    bits, articles = [signs(np.empty((0, 0)))], [np.empty(0, int)]
    runs = zip(output("entries"), *([output("lsa")] if lsa else []), strict=True)
    encode = partial(_encoded, vocabulary, contexts, dense, relatives, lsa)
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


def write_phrases(writer: ModelWriter, anchors: Anchors, settings: CountSettings) -> None:
    """The phrases that name one concept clearly enough to be matched between texts."""
    clear = anchors.keyphrases(settings.loose_keyphraseness, settings.loose_monosemy)
    chosen = np.flatnonzero(clear & (anchors.links >= LEAST_PHRASE_LINKS))
    keys = map(PHRASES.key.encode, map(int, anchors.keys[chosen]))
    chosen = chosen[np.argsort(np.fromiter(map(fingerprint, keys), np.uint64, len(chosen)))]
    runs = (
        PHRASES.records(anchors.keys[some].tolist(), anchors.concepts[some].tolist())
        for some in np.array_split(chosen, 256)
    )
    writer.write(PHRASES, chain.from_iterable(runs))


def write_titles(writer: ModelWriter, names: ConceptNames) -> None:
    """The table of concepts."""

    def record(key: int) -> Record:
        start = key * TITLES_PER_KEY
        return CONCEPTS.records(
            [key], [names.lines(start, min(start + TITLES_PER_KEY, len(names)))]
        )[0]

    keys = range(math.ceil(len(names) / TITLES_PER_KEY))
    writer.write(
        CONCEPTS, map(record, sorted(keys, key=lambda k: fingerprint(CONCEPTS.key.encode(k))))
    )


def write_aliases(writer: ModelWriter, partitions: Iterable[Mapping[str, tuple[int, str]]]) -> None:
    """Where two partitions claim a form, the claim of higher standing wins."""
    best: dict[str, tuple[int, str]] = {}
    for aliases in partitions:
        best |= {form: max(claim, best.get(form, claim)) for form, claim in aliases.items()}
    writer.write_unordered(ALIASES, ALIASES.records(best, (key for _, key in best.values())))


def write_disambiguations(
    writer: ModelWriter, blocks: Iterable[Mapping[str, list[str]]], titles: Titles
) -> None:
    """The concepts that each disambiguation page lists, in its order."""
    listed: dict[str, list[int]] = {}
    for title, targets in sorted(chain.from_iterable(block.items() for block in blocks)):
        concepts = titles.concepts_of(fingerprints(targets))
        listed[title] = [*dict.fromkeys(concepts[concepts >= 0].tolist())]
    writer.write_unordered(DISAMBIGUATIONS, DISAMBIGUATIONS.records(listed, listed.values()))


def write_pages(writer: ModelWriter, blocks: Iterable[PageIds], titles: Titles) -> None:
    """The concept of each article whose page has an id."""
    pairs = [(ids[ids > 0], titles.concepts_of(keys)[ids > 0]) for ids, keys in blocks]
    pages = NumberMap.of(*map(np.concatenate, zip(*pairs, strict=True)))
    writer.write(PAGES, PAGES.records([PAGE_IDS], [pages]))


def _encoded(
    vocabulary: Vocabulary,
    contexts: ContextWords,
    dense: DenseVectors,
    relatives: csr_array,
    lsa: Reduction | None,
    entries: Entries,
    *lsa_rows: SparseRows,
) -> tuple[Entries, dict[str, list[Record]], Keys]:
    """For a run of words: their entries, their records by table, and their signatures' bits."""
    vectors = dense.read(entries.run, relatives)
    start, stop = entries.run.start, entries.run.stop
    stems, spellings = zip(*vocabulary.entries(start, stop), strict=True)
    counts = vocabulary.frequencies[start:stop].tolist(), entries.articles.tolist()
    run = WordVectorRun(
        entries.sparse,
        contexts.columns[start:stop].tolist(),
        dense.hubness[start:stop].tolist(),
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
