"""Reads finished models, for a bridge or an extended model that is made of two."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from ssa_core.store.columns import fingerprints
from ssa_core.store.manifest import MANIFEST, Manifest
from ssa_core.store.reader import Store
from ssa_core.store.rows import Merger, batched, taken
from ssa_core.store.scratch import scratch_folder
from ssa_core.store.signatures import Signatures, signs
from ssa_core.store.tables import ALIASES, SSA, WORDS
from ssa_core.store.values import AliasRows
from ssa_core.store.writer import ModelWriter

from .arrays import Index, Ints, Keys

_TITLES_AT_ONCE, _WORDS_AT_ONCE = 1 << 16, 1024


@contextmanager
def as_model(manifest: Manifest, tables: Path) -> Iterator[Path]:
    """A folder in which tables that are not yet published can be opened as a model."""
    with scratch_folder(tables.parent) as folder:
        tables.rename(folder / manifest.tables_folder)
        (folder / MANIFEST).write_text(manifest.to_json(), "utf-8")
        yield folder
        (folder / manifest.tables_folder).rename(tables)


def same_titles(own: Store, other: Store) -> Ints:
    """For each concept of one model, the number of the other's with the very same title, or -1."""
    theirs = _title_keys(other)
    order = theirs.argsort()
    places = Index(theirs[order]).find(_title_keys(own))
    return np.append(order, -1)[places]


def signed_stems(store: Store) -> Iterator[str]:
    """The words that have a signature."""
    ids = store.signatures[store.manifest.language.code].positions
    return (word.stem for word in store.words_at(ids))


def signatures_of(stems: Iterable[str], writer: ModelWriter) -> Signatures:
    """Of those of some words that a new model has, once its words and vectors are written."""
    ids = writer.word_keys().find_many([*stems])
    ids, vectors = ids[ids >= 0], writer.columns(SSA)
    bits = [signs(np.empty((0, 0)))]
    for start in range(0, len(ids), _WORDS_AT_ONCE):
        rows = vectors.take(ids[start : start + _WORDS_AT_ONCE])
        bits.append(signs(np.hstack([rows.topic, rows.usage])))
    return Signatures(ids, writer.columns(WORDS).take(ids).articles, np.hstack(bits))


def write_aliases_over(writer: ModelWriter, old: Store, new: Mapping[str, str]) -> None:
    """A model's aliases and some more, which replace those of the same forms."""
    rows, merger = AliasRows.of(new.items()), Merger(old.alias_keys.hashes, fingerprints([*new]))
    writer.write_aliases(merger.rows(old.columns(ALIASES).take, partial(taken, rows)))


def _title_keys(store: Store) -> Keys:
    runs = batched(store.titles(), _TITLES_AT_ONCE)
    return np.concatenate([fingerprints([]), *map(fingerprints, runs)])
