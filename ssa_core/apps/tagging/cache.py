"""Keeps what was worked out for a large vocabulary. Only its user can read the cache."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import msgspec
import numpy as np
import xxhash

from ssa_core.apps.tagging.names import Irregular, NameRows, TermNames
from ssa_core.apps.tagging.tables import Tables
from ssa_core.io import skos, vocabularies
from ssa_core.io.vocabularies import Term
from ssa_core.store.caching import cache_folder
from ssa_core.store.values import SparseRows

LEAST_TERMS = 1000  # Fewer are ready at once anyway.


class Prepared(NamedTuple):
    """A vocabulary for one model."""

    terms: list[Term]
    language: str
    tables: Tables


def cached(path: Path, settings: str, prepare: Callable[[], Prepared]) -> Prepared:
    """One entry serves a path with its settings, for as long as the file and this code stay."""
    name = xxhash.xxh3_128_hexdigest(repr((path.resolve(), settings)).encode())
    entry, stamp = cache_folder("vocabularies") / f"{name}.npz", xxhash.xxh3_128()
    readers = Path(skos.__file__), Path(vocabularies.__file__)
    for file in path, *readers, *sorted(Path(__file__).parent.glob("*.py")):
        stamp.update(file.read_bytes())
    with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(entry) as stored:
        if stored["stamp"] == stamp.hexdigest():
            return _unpacked(stored)
    prepared = prepare()
    if len(prepared.terms) >= LEAST_TERMS:
        with suppress(OSError):  # A cache that cannot be written only costs time.
            entry.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=entry.parent) as folder:
                (draft := Path(folder, entry.name)).touch(0o600)
                terms = np.frombuffer(msgspec.json.encode(prepared[:2]), np.uint8)
                np.savez(draft, *_arrays(prepared.tables), terms=terms, stamp=stamp.hexdigest())
                draft.replace(entry)
    return prepared


def _arrays(columns: tuple[Any, ...]) -> list[Any]:
    return [a for own in columns for a in (_arrays(own) if isinstance(own, tuple) else [own])]


def _unpacked(stored: Any) -> Prepared:
    terms, language = msgspec.json.decode(stored["terms"].tobytes(), type=tuple[list[Term], str])
    arrays = (stored[f"arr_{number}"] for number in count())
    rows = NameRows._make(islice(arrays, len(NameRows._fields)))
    names = TermNames(rows, next(arrays), Irregular._make(islice(arrays, 2)))
    concepts, topics, stems = islice(arrays, 3)
    tables = Tables(
        names, concepts, topics, stems, SparseRows._make(islice(arrays, 3)), next(arrays)
    )
    return Prepared(terms, language, tables)
