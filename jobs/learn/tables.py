"""Writes the words' vectors, and the tables that follow from them."""

from collections.abc import Iterable, Iterator

import numpy as np

from ssa_core.store.concept_rows import ContextTopics
from ssa_core.store.signatures import MOST_SIGNATURES, Signatures, signs
from ssa_core.store.tables import COMMON, CONTEXT_STEMS, CONTEXT_TOPICS, SIGNATURES, SSA
from ssa_core.store.word_vectors import VectorRows
from ssa_core.store.writer import ModelWriter

from ..corpus.results import CountedVectors
from ..corpus.vocabulary import ContextWords, Vocabulary


def write_vectors(
    writer: ModelWriter,
    runs: Iterable[CountedVectors],
    vocabulary: Vocabulary,
    contexts: ContextWords,
) -> None:
    """With the context words' topics, and the commoner words' signatures."""
    signed = np.zeros(len(vocabulary), bool)
    signed[np.argsort(-vocabulary.frequencies, kind="stable")[:MOST_SIGNATURES]] = True
    bits, articles = [signs(np.empty((0, 0)))], [np.empty(0, int)]

    idf = np.zeros(len(vocabulary))

    def noted() -> Iterator[VectorRows]:
        for words, holding, own_idf, rows in runs:
            idf[words.start : words.stop] = own_idf
            chosen = signed[words.start : words.stop]
            bits.append(signs(np.hstack([rows.topic[chosen], rows.usage[chosen]])))
            articles.append(holding[chosen])
            yield rows

    writer.write_rows(SSA, noted())
    signatures = Signatures(np.flatnonzero(signed), np.concatenate(articles), np.hstack(bits))
    stems = "\n".join(line.partition("\t")[0] for line in vocabulary.taken(contexts.words))
    values = stems.encode(), signatures.to_bytes()
    writer.write_unordered(COMMON, COMMON.records([CONTEXT_STEMS, SIGNATURES], values))

    common = writer.columns(SSA).take(contexts.words, concepts=0, senses=0, collocates=0)
    weights = common.focus * idf[contexts.words]
    topics = ContextTopics.centred(common.unit_axes()[0], weights, contexts.frequencies)
    writer.write(CONTEXT_TOPICS, CONTEXT_TOPICS.records([0], [topics]))
