"""Writes the generator's output into a model's tables."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from jobs.counting.anchors import Anchors
from jobs.counting.arrays import Keys
from jobs.counting.concepts import Titles
from jobs.counting.profiles import Entries
from jobs.counting.reduction import Reduction
from jobs.counting.vocabulary import CommonWords, Vocabulary
from jobs.settings import CountSettings
from jobs.wiki.articles import PageIds
from ssa_core.store.sketches import MOST_SKETCHES, SKETCHES, Sketches, signs
from ssa_core.store.table import TableInfo, TableWriter, fingerprint
from ssa_core.store.values import COMMON, PAGES, PHRASES, WORDS, Profiles, Word
from ssa_core.store.writer import write_table
from ssa_core.text.phrases import phrase_key

AXES = {"topic": 300, "usage": 200, "lsa": 300}
LEAST_PHRASE_LINKS = 2

_MOST_THREADS = 8  # More would only wait for the one that writes.

Result = TypeVar("Result")
Output = Callable[[str], Iterator[Any]]  # the generator's values of a kind


def fit_space(output: Output, common: CommonWords, space: str) -> Reduction:
    width = len(common.usage_frequencies() if space == "usage" else common.words)
    return Reduction(output(space), common, width, AXES[space])


def write_words(
    folder: Path,
    output: Output,
    vocabulary: Vocabulary,
    common: CommonWords,
    spaces: dict[str, Reduction],
    shards: int,
    cores: int,
) -> dict[str, TableInfo]:
    """The tables that have a key for each word."""
    names = [WORDS, "pmi", "esa", "ssa", *(["lsa"] if "lsa" in spaces else [])]
    tables = {name: TableWriter(folder / name, shards) for name in names}
    positions = np.sort(np.argsort(-vocabulary.frequencies, kind="stable")[:MOST_SKETCHES])
    sketched, sketches = np.zeros(len(vocabulary), bool), [signs(np.empty((0, 0)))]
    sketched[positions] = True
    holders = []
    runs = zip(output("entries"), *map(output, spaces), strict=True)
    rows = partial(_rows, vocabulary, common, spaces)
    for stems, columns, bits, articles in _ahead(rows, runs, min(cores, _MOST_THREADS)):
        chosen, sketched = np.split(sketched, [len(stems)])
        sketches.append(bits[:, chosen])
        holders.append(articles)
        for table, column in zip(tables.values(), columns, strict=True):
            for stem, value in zip(stems, column, strict=True):
                table.add(stem.encode(), value)
    infos = {name: table.close() for name, table in tables.items()}
    articles = np.concatenate([np.empty(0, int), *holders])[positions]
    sketch = Sketches(positions, articles, np.hstack(sketches))
    return infos | {COMMON: _write_common(folder, vocabulary, common, sketch)}


def _rows(
    vocabulary: Vocabulary,
    common: CommonWords,
    spaces: dict[str, Reduction],
    entries: Entries,
    *contexts: Profiles,
) -> tuple[Sequence[str], list[list[bytes]], Keys, NDArray[np.integer]]:
    """The stems of a run of words, their values in each table, sketches and article counts."""
    vectors = dict(zip(spaces, map(Reduction.project, spaces.values(), contexts), strict=True))
    start, stop = entries.run.start, entries.run.stop
    stems, spellings = zip(*(s.split("\t") for s in vocabulary.lines(start, stop)), strict=True)
    counts = vocabulary.frequencies[start:stop].tolist(), entries.articles.tolist()
    meanings = entries.sparse.to_bytes(
        common.columns[start:stop].tolist(),
        spaces["topic"].crowding(vectors["topic"]).tolist(),
        # Dividing by the singular values gives each axis the same say. LSA keeps them.
        *(vectors[name] / spaces[name].strengths for name in ("topic", "usage")),
    )
    words = [word.to_bytes() for word in map(Word, stems, *counts, spellings)]
    columns = [words, entries.pmi.to_bytes(), entries.esa.to_bytes(), meanings]
    if "lsa" in spaces:
        columns.append([vector.tobytes() for vector in vectors["lsa"].astype("<f2")])
    return stems, columns, signs(np.hstack([vectors["topic"], vectors["usage"]])), entries.articles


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


def _write_common(
    folder: Path, vocabulary: Vocabulary, common: CommonWords, sketches: Sketches
) -> TableInfo:
    lines = (vocabulary.lines(word, word + 1)[0] for word in common.words.tolist())
    stems = "\n".join(line.partition("\t")[0] for line in lines).encode()
    return write_table(folder / COMMON, 1, {b"stems": stems, SKETCHES: sketches.to_bytes()})


def write_phrases(
    folder: Path, anchors: Anchors, settings: CountSettings, shards: int
) -> TableInfo:
    """The phrases that name one concept clearly enough to be matched between texts."""
    clear = anchors.keyphrases(settings.loose_keyphraseness, settings.loose_monosemy)
    chosen = np.flatnonzero(clear & (anchors.links >= LEAST_PHRASE_LINKS))
    keys = map(phrase_key, map(int, anchors.keys[chosen]))
    chosen = chosen[np.argsort(np.fromiter(map(fingerprint, keys), np.uint64, len(chosen)))]
    table = TableWriter(folder / PHRASES, shards)
    for phrase, concept in zip(anchors.keys[chosen], anchors.concepts[chosen], strict=True):
        table.add(phrase_key(int(phrase)), b"%d" % concept)
    return table.close()


def write_near(
    folder: Path, runs: Iterable[Profiles], vocabulary: Vocabulary, shards: int
) -> TableInfo:
    table = TableWriter(folder / "near", shards)
    for word, value in enumerate(value for run in runs for value in run.to_bytes()):
        table.add(vocabulary.lines(word, word + 1)[0].partition("\t")[0].encode(), value)
    return table.close()


def write_pages(folder: Path, blocks: Iterable[PageIds], titles: Titles) -> TableInfo:
    pairs = [
        ids.astype(np.uint64) << 32 | titles.concepts_of(keys).view(np.uint64)
        for ids, keys in blocks
    ]
    rows = np.sort(np.concatenate(pairs))
    return write_table(folder / PAGES, 1, {b"ids": rows[rows >> 32 > 0].astype("<u8").tobytes()})
