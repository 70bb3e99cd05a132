"""Writes a bridge: the host's tables, with the guest's words described in the host's terms.

A guest word gets the concepts, senses and collocates of its likely translations, and its own
mapped axes drawn toward theirs. So the default measure serves both languages as it is.
"""

import heapq
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from ssa_core.store.arrays import ends_of
from ssa_core.store.dbm import fingerprint
from ssa_core.store.reader import Store
from ssa_core.store.tables import (
    ALIASES,
    COMMON,
    CONTEXT_STEMS,
    SIGNATURES,
    SSA,
    TABLES,
    WORDS,
    InBridge,
    Record,
)
from ssa_core.store.values import Profile, SparseRows, Word, guest_prefix
from ssa_core.store.word_vectors import FULL_BYTE, SparseVectors, WordVectorRun
from ssa_core.store.writer import ModelWriter
from ssa_core.text.words import is_number

from ..corpus.arrays import Floats, mean_of_largest, unit_rows
from ..corpus.models import signatures_of, signed_stems
from ..generate.reduction import NEAREST_SHARE, SAMPLED_WORDS, USUAL_HUBNESS
from ..generate.rows import strongest
from .alignment import Aligner
from .linear_map import batches

PULL = 0.5  # the weight of the translations' axes, beside 1 for the word's own
LEAST_SHARE = 0.002  # A less likely translation would be rounded away.
_CONCEPTS, _SENSES, _COLLOCATES = 300, 20, 100


def write_bridge(writer: ModelWriter, host: Store, guest: Store, aligner: Aligner) -> None:
    """Writes all tables but cl-msr's and the guest's names."""
    for name, files in host.tables.items():
        if TABLES[name].bridge is InBridge.COPY:
            writer.write(TABLES[name], ((key, bytes(value)) for key, value in files.items()))

    prefix = guest_prefix(guest.manifest.language.code)
    hosts = zip(host.tables[WORDS.name].items(), host.tables[SSA.name].items(), strict=True)
    both = heapq.merge(
        hosts, _guests(host, guest, aligner, prefix), key=lambda records: fingerprint(records[0][0])
    )
    is_guests, start = list[bool](), prefix.encode()
    with writer.table(WORDS) as words, writer.table(SSA) as vectors:
        for (key, word), (_, value) in both:
            is_guests.append(key.startswith(start))
            words.add(key, bytes(word))
            vectors.add(key, bytes(value))

    aliases = dict(host.items(ALIASES))
    aliases |= {prefix + key: stem and prefix + stem for key, stem in guest.items(ALIASES)}
    writer.write_unordered(ALIASES, ALIASES.records(aliases, aliases.values()))

    ours, moved = host.signatures[host.manifest.language.code], np.flatnonzero(~np.array(is_guests))
    stems = (prefix + stem for stem in signed_stems(guest))
    common = {
        CONTEXT_STEMS: host.required(COMMON, CONTEXT_STEMS),
        SIGNATURES: ours._replace(positions=moved[ours.positions]).to_bytes(),
        prefix + SIGNATURES: signatures_of(stems, writer.read(WORDS), writer.read(SSA)).to_bytes(),
    }
    writer.write_unordered(COMMON, COMMON.records(common, common.values()))


def _guests(
    host: Store, guest: Store, aligner: Aligner, prefix: str
) -> Iterator[tuple[Record, Record]]:
    """Each word's records in `WORDS` and `SSA`, in the order of their new keys.

    Numbers are left out, since the host's serve both languages.
    """
    keys = (prefix.encode() + key for key, _ in guest.tables[WORDS.name].items())
    order = np.fromiter(map(fingerprint, keys), np.uint64).argsort()
    scale = host.manifest.all_articles / guest.manifest.all_articles
    common = aligner.searched[:: len(aligner.searched) // SAMPLED_WORDS or 1]
    sample = unit_rows(common[:, : len(host.zero_vectors.topic)])  # for hubness
    for positions in np.array_split(order, len(order) // 1024 + 1):
        words = [w for w in map(guest.word_at, positions.tolist()) if not is_number(w.stem)]
        for some in batches(words):
            stems = [prefix + word.stem for word in some]
            counted = (w._replace(articles=max(1, round(w.articles * scale))) for w in some)
            vectors = _translated(host, aligner, some, sample)
            yield from zip(WORDS.records(stems, counted), SSA.records(stems, vectors), strict=True)


def _translated(
    host: Store, aligner: Aligner, words: Sequence[Word], sample: Floats
) -> WordVectorRun:
    mapped, shares, _ = aligner.translations(words)
    shares.data[shares.data < LEAST_SHARE] = 0
    shares.eliminate_zeros()
    used = np.unique(shares.indices)
    rows, shares = host.vector_batch([aligner.pool[place] for place in used]), shares[:, used]
    own_topic, own_usage = np.hsplit(mapped, [rows.topic.shape[1]])
    topic, usage = (
        unit_rows(unit_rows(own) + PULL * (shares @ unit_rows(theirs.astype(np.float32))))
        for own, theirs in ((own_topic, rows.topic), (own_usage, rows.usage))
    )
    concepts = _mixed(shares, rows.concepts, rows.scales[:, :1], _CONCEPTS)
    # Senses are strong evidence, so only a sure translation gives much of them.
    senses = _mixed(shares.power(2), rows.senses, 1 / FULL_BYTE, _SENSES)
    collocates = _mixed(shares, rows.collocates, 1 / FULL_BYTE, _COLLOCATES)
    sure = shares.max(axis=1).toarray().ravel() > 0.5
    ranks = np.where(sure, rows.ranks[shares.argmax(axis=1)], -1).tolist()
    hubness = _hubness(topic, sample).tolist()
    return WordVectorRun(
        SparseVectors.of(concepts, senses, collocates), ranks, hubness, topic, usage
    )


def _mixed(shares: csr_array, rows: Profile, scale: Floats | float, size: int) -> SparseRows:
    """The strongest entries of the weighted sums of rows."""
    filled, width = rows.weights > 0, int(rows.concepts.max(initial=0)) + 1
    content = (rows.weights * scale)[filled], rows.concepts[filled], ends_of(filled.sum(axis=1))
    sums = shares @ csr_array(content, shape=(len(filled), width))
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
