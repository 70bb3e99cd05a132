"""Writes the tables of words, whose rows the jobs have made."""

from collections.abc import Iterable

import numpy as np

from ssa_core.store.rows import Rows
from ssa_core.store.signatures import MOST_SIGNATURES, Signatures, signs
from ssa_core.store.tables import COMMON, CONTEXT_STEMS, SIGNATURES, ColumnTable
from ssa_core.store.writer import ModelWriter

from ..corpus.arrays import Ints, Keys
from ..corpus.vocabulary import ContextWords, Vocabulary
from ..runtime.records import Output


def rows_of(table: ColumnTable[Rows], output: Output) -> Iterable[Rows]:
    """Partitions are ranges of fingerprints, so their runs come in the order of the words' ids."""
    return output.values(f"table-{table.name}")


def write_common(
    writer: ModelWriter,
    runs: Iterable[tuple[range, Ints, Keys]],
    vocabulary: Vocabulary,
    contexts: ContextWords,
) -> None:
    """The context words, and from each run's articles and bits the commoner words' signatures."""
    signed = np.zeros(len(vocabulary), bool)
    signed[np.argsort(-vocabulary.frequencies, kind="stable")[:MOST_SIGNATURES]] = True
    bits, articles = [signs(np.empty((0, 0)))], [np.empty(0, int)]
    for run, own_articles, own_bits in runs:
        chosen = signed[run.start : run.stop]
        bits.append(own_bits[:, chosen])
        articles.append(own_articles[chosen])
    signatures = Signatures(np.flatnonzero(signed), np.concatenate(articles), np.hstack(bits))
    stems = "\n".join(line.partition("\t")[0] for line in vocabulary.taken(contexts.words))
    values = stems.encode(), signatures.to_bytes()
    writer.write_unordered(COMMON, COMMON.records([CONTEXT_STEMS, SIGNATURES], values))
