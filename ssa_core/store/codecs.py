"""How keys and values are laid out in bytes. `tables.py` says which table has which."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ssa_core.store import compact
from ssa_core.store.arrays import pack_arrays, unpack_arrays
from ssa_core.store.concept_rows import ROW_TYPES, TOPIC_TYPES, ConceptRows, ContextTopics
from ssa_core.store.names import NAME_TYPES, NameRows
from ssa_core.store.values import Profile, SparseRows, Word, word_fields
from ssa_core.store.word_vectors import WordVectorRun, WordVectors
from ssa_core.text.phrases import phrase_key

Key = TypeVar("Key")
Value = TypeVar("Value")
Run = TypeVar("Run")
Arrays = TypeVar("Arrays", bound=Sequence[NDArray[Any]])


class KeyCodec(NamedTuple, Generic[Key]):
    """From a key to its bytes, and back."""

    encode: Callable[[Key], bytes]
    decode: Callable[[bytes], Key]


class Codec(NamedTuple, Generic[Value, Run]):
    """Values are read one at a time. They are written in runs, which arrays do far faster."""

    encode: Callable[[Run], Iterable[bytes]]
    decode: Callable[[memoryview], Value]


def _each(
    encode: Callable[[Value], bytes], decode: Callable[[memoryview], Value]
) -> Codec[Value, Iterable[Value]]:
    return Codec(lambda values: map(encode, values), decode)


def _arrays(kind: Callable[..., Arrays], types: Sequence[str]) -> Codec[Arrays, Iterable[Arrays]]:
    return _each(lambda own: pack_arrays(own, types), lambda v: kind(*unpack_arrays(v, types)))


class NumberMap(NamedTuple):
    """From 32-bit numbers to 32-bit numbers, as key * 2³² + value in rising order."""

    entries: NDArray[np.uint64]

    @classmethod
    def of(cls, keys: NDArray[np.integer], values: NDArray[np.integer]) -> "NumberMap":
        """Each key with the value in its place."""
        return cls(np.sort((keys.astype(np.uint64) << 32) | values.astype(np.uint64)))

    def get(self, key: int) -> int | None:
        """The key's value, if it has one."""
        place = int(self.entries.searchsorted(np.uint64(key << 32)))
        found, value = (
            divmod(int(self.entries[place]), 1 << 32) if self.entries[place:].size else (-1, 0)
        )
        return value if found == key else None


TEXT_KEY = KeyCodec[str](str.encode, bytes.decode)
DECIMAL_KEY = KeyCodec[int](b"%d".__mod__, int)
UINT64_KEY = KeyCodec[int](phrase_key, lambda key: int.from_bytes(key, "little"))

BYTES: Codec[bytes, Iterable[bytes]] = _each(bytes, bytes)
TEXT = _each(str.encode, lambda value: str(value, "utf-8"))
DECIMAL = _each(b"%d".__mod__, lambda value: int(bytes(value)))
LINES: Codec[list[str], Iterable[list[str]]] = _each(
    lambda lines: "\n".join(lines).encode(), lambda value: str(value, "utf-8").split("\n")
)
NUMBER_MAP: Codec[NumberMap, Iterable[NumberMap]] = _each(
    lambda numbers: numbers.entries.astype("<u8").tobytes(),
    lambda value: NumberMap(np.frombuffer(bytes(value), "<u8")),
)
FLOAT16S: Codec[NDArray[np.float64], NDArray[np.floating]] = Codec(
    lambda rows: (row.tobytes() for row in rows.astype("<f2")),
    lambda value: np.frombuffer(value, "<f2").astype(np.float64),
)
WORD: Codec[tuple[int, int, str], Iterable[Word]] = Codec(
    lambda words: map(Word.to_bytes, words), word_fields
)
PROFILE = Codec(SparseRows.to_bytes, Profile.from_bytes)
WORD_VECTORS = Codec(WordVectorRun.to_bytes, WordVectors.from_bytes)
COMPACT_PROFILE = Codec(compact.to_bytes, compact.from_bytes)
NAME_ROWS = _arrays(NameRows, NAME_TYPES)
CONCEPT_ROWS = _arrays(ConceptRows, ROW_TYPES)
CONTEXT_TOPICS = _arrays(ContextTopics, TOPIC_TYPES)
