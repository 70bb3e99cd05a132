"""Writes a bridge: the host's tables, with the guest's words described in the host's terms.

A guest word gets the concepts, senses and collocates of its likely translations, and its own
mapped axes drawn toward theirs. So the default measure serves both languages as it is.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ssa_core.store.columns import fingerprints
from ssa_core.store.reader import Store
from ssa_core.store.rows import Merger, batched, joined
from ssa_core.store.tables import (
    COMMON,
    CONTEXT_STEMS,
    SIGNATURES,
    SSA,
    TABLES,
    WORDS,
    InBridge,
)
from ssa_core.store.values import SparseRows, Word, WordRows, guest_prefix
from ssa_core.store.word_vectors import FULL_BYTE, SparseVectors, VectorRows
from ssa_core.store.writer import ModelWriter
from ssa_core.text.words import is_number

from ..corpus.arrays import Floats, Ints, Keys, mean_of_largest, unit_rows
from ..corpus.models import signatures_of, signed_stems, write_aliases_over
from ..generate.reduction import NEAREST_SHARE, SAMPLED_WORDS, USUAL_HUBNESS
from ..generate.rows import strongest
from .alignment import Aligner
from .linear_map import BATCH

PULL = 0.5  # the weight of the translations' axes, beside 1 for the word's own
LEAST_SHARE = 0.002  # A less likely translation would be rounded away.
_CONCEPTS, _SENSES, _COLLOCATES = 300, 20, 100


def write_bridge(writer: ModelWriter, host: Store, guest: Store, aligner: Aligner) -> None:
    """Writes all tables but cl-msr's and the guest's names."""
    for name, files in host.tables.items():
        if TABLES[name].bridge is InBridge.COPY:
            writer.write(TABLES[name], ((key, bytes(value)) for key, value in files.items()))

    prefix = guest_prefix(guest.manifest.language.code)
    ids, hashes = _guest_words(guest, prefix)
    merger, scale = Merger(host.word_keys.hashes, hashes), host.manifest.all_articles
    searched = aligner.searched[:: len(aligner.searched) // SAMPLED_WORDS or 1]
    sample = unit_rows(searched[:, : len(host.zero_vectors.topic)])  # for hubness

    def words(places: Ints) -> WordRows:
        return WordRows.of(
            word._replace(
                stem=prefix + word.stem,
                articles=max(1, round(word.articles * (scale / guest.manifest.all_articles))),
            )
            for word in guest.words_at(ids[places])
        )

    def vectors(places: Ints) -> VectorRows:
        runs = batched(guest.words_at(ids[places]), BATCH)
        return joined([_translated(host, aligner, run, sample) for run in runs])

    writer.write_words(merger.rows(host.columns(WORDS).take, words))
    writer.write_rows(SSA, merger.rows(host.columns(SSA).take, vectors))
    write_aliases_over(
        writer, host, {prefix + f: key and prefix + key for f, key in guest.aliases()}
    )

    ours = host.signatures[host.manifest.language.code]
    moved = merger.hashes.searchsorted(host.word_keys.hashes)
    stems = (prefix + stem for stem in signed_stems(guest))
    common = {
        CONTEXT_STEMS: host.required(COMMON, CONTEXT_STEMS),
        SIGNATURES: ours._replace(positions=moved[ours.positions]).to_bytes(),
        prefix + SIGNATURES: signatures_of(stems, writer).to_bytes(),
    }
    writer.write_unordered(COMMON, COMMON.records(common, common.values()))


def _guest_words(guest: Store, prefix: str) -> tuple[Ints, Keys]:
    """The ids of the guest's words, and the hashes of their new keys.

    Numbers are left out, since the host's serve both languages.
    """
    keys = [key for block in guest.columns(WORDS).blocks() for key in block.keys.texts()]
    ids = np.flatnonzero([not is_number(key) for key in keys])
    return ids, fingerprints([prefix + keys[id] for id in ids.tolist()])


def _translated(host: Store, aligner: Aligner, words: Sequence[Word], sample: Floats) -> VectorRows:
    mapped, shares, _ = aligner.translations(words)
    shares.data[shares.data < LEAST_SHARE] = 0
    shares.eliminate_zeros()
    used = np.unique(shares.indices)
    rows, shares = host.vector_rows([aligner.pool[place] for place in used]), shares[:, used]
    own_topic, own_usage = np.hsplit(mapped, [rows.topic.shape[1]])
    topic, usage = (
        unit_rows(unit_rows(own) + PULL * (shares @ unit_rows(theirs.astype(np.float32))))
        for own, theirs in ((own_topic, rows.topic), (own_usage, rows.usage))
    )
    concepts = _mixed(
        shares, rows.concepts, rows.concepts.spread(rows.scales[:, 0].astype(float)), _CONCEPTS
    )
    # Senses are strong evidence, so only a sure translation gives much of them.
    senses = _mixed(shares.power(2), rows.senses, 1 / FULL_BYTE, _SENSES)
    collocates = _mixed(shares, rows.collocates, 1 / FULL_BYTE, _COLLOCATES)
    sure = shares.max(axis=1).toarray().ravel() > 0.5
    ranks = np.where(sure, rows.ranks[shares.argmax(axis=1)], -1).tolist()
    focus = shares @ rows.focus / shares.sum(axis=1)
    hubness = _hubness(topic, sample).tolist()
    return VectorRows.of(
        SparseVectors.of(concepts, senses, collocates), ranks, hubness, focus, topic, usage
    )


def _mixed(shares: csr_array, rows: SparseRows, scale: Floats | float, size: int) -> SparseRows:
    """The strongest entries of the weighted sums of rows."""
    shape = len(rows.ends) - 1, int(rows.columns.max(initial=0)) + 1
    sums = shares @ csr_array((rows.weights * scale, rows.columns, rows.ends), shape=shape)
    sums.data[sums.data < 0.002] = 0
    sums.eliminate_zeros()
    ends, columns, weights = strongest(
        SparseRows(sums.indptr, sums.indices, sums.data.astype(np.float32)), size
    )
    kept = csr_array((weights, columns, ends), sums.shape).sorted_indices()
    return SparseRows(kept.indptr, kept.indices, kept.data)


def _hubness(topics: Floats, sample: Floats) -> Floats:
    nearest = max(1, round(len(sample) * NEAREST_SHARE))
    return mean_of_largest(topics @ sample.T, nearest).clip(min=USUAL_HUBNESS / 2)
