"""How keys and values are laid out in bytes. `tables.py` says which table has which."""

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.values import Profile, SparseRows, Word, word_fields
from ssa_core.store.word_vectors import WordVectorRun, WordVectors
from ssa_core.text.phrases import phrase_key

Key = TypeVar("Key")
Value = TypeVar("Value")
Run = TypeVar("Run")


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


TEXT_KEY = KeyCodec[str](str.encode, bytes.decode)
DECIMAL_KEY = KeyCodec[int](b"%d".__mod__, int)
HASH_KEY = KeyCodec[int](phrase_key, lambda key: int.from_bytes(key, "little"))

BYTES: Codec[bytes, Iterable[bytes]] = _each(bytes, bytes)
TEXT = _each(str.encode, lambda value: str(value, "utf-8"))
DECIMAL = _each(b"%d".__mod__, lambda value: int(bytes(value)))
LINES: Codec[list[str], Iterable[list[str]]] = _each(
    lambda lines: "\n".join(lines).encode(), lambda value: str(value, "utf-8").split("\n")
)
UINT64S: Codec[NDArray[np.uint64], Iterable[NDArray[np.uint64]]] = _each(
    lambda array: array.astype("<u8").tobytes(), lambda value: np.frombuffer(bytes(value), "<u8")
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
