"""How keys and values are laid out in bytes. `tables.py` says which table has which."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import zstandard
from numpy.typing import NDArray

from ssa_core.store.arrays import pack_arrays, packed_sizes, unpack_arrays
from ssa_core.store.columns import Layout
from ssa_core.store.concept_rows import (
    STORED_TOPIC_TYPES,
    TOPIC_TYPES,
    ConceptTopics,
    ContextTopics,
)
from ssa_core.store.names import NAME_TYPES, NameRows
from ssa_core.store.rows import Rows
from ssa_core.store.values import Profile, SparseRows
from ssa_core.text.phrases import phrase_key

Key = TypeVar("Key")
Value = TypeVar("Value")
Run = TypeVar("Run")
Arrays = TypeVar("Arrays", bound=Sequence[NDArray[Any]])

_MOST_LINES_BYTES = 16 << 20  # A model may come from a stranger.


class KeyCodec(NamedTuple, Generic[Key]):
    """From a key to its bytes, and back."""

    encode: Callable[[Key], bytes]
    decode: Callable[[bytes], Key]


class Fields(NamedTuple):
    """The leading parts of a value, which a pack compresses apart."""

    widths: Sequence[int] = ()  # the bytes of an item of each
    sizes: Callable[[memoryview], Sequence[int]] = lambda _: ()  # the bytes of each


class Codec(NamedTuple, Generic[Value, Run]):
    """Values are read one at a time. They are written in runs, which arrays do far faster."""

    encode: Callable[[Run], Iterable[bytes]]
    decode: Callable[[memoryview], Value]
    fields: Fields = Fields()


def _each(
    encode: Callable[[Value], bytes], decode: Callable[[memoryview], Value]
) -> Codec[Value, Iterable[Value]]:
    return Codec(lambda values: map(encode, values), decode)


def _arrays(kind: Callable[..., Arrays], types: Sequence[str]) -> Codec[Arrays, Iterable[Arrays]]:
    codec = _each(lambda own: pack_arrays(own, types), lambda v: kind(*unpack_arrays(v, types)))
    return codec._replace(fields=_fields_of(types))


def blocks(layout: Layout[Rows]) -> Codec[Rows, Iterable[Rows]]:
    """For a table of columns."""
    return _each(layout.encode, layout.decode)._replace(fields=_fields_of(layout.types))


def _fields_of(types: Sequence[str]) -> Fields:
    widths = [1, *(np.dtype(kind).itemsize for kind in types)]
    return Fields(widths, lambda value: packed_sizes(value, types))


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


def lines_of(value: memoryview) -> bytes:
    """The text of a value of `LINES`. It need not be compressed."""
    content = bytes(value)
    if not content.startswith(zstandard.FRAME_HEADER):  # No UTF-8 starts so.
        return content
    try:
        if not 0 <= zstandard.frame_content_size(content) <= _MOST_LINES_BYTES:
            raise ValueError("its titles are too long")
        return zstandard.decompress(content)
    except zstandard.ZstdError as error:
        raise ValueError(error) from None


TEXT_KEY = KeyCodec[str](str.encode, bytes.decode)
DECIMAL_KEY = KeyCodec[int](b"%d".__mod__, int)
UINT64_KEY = KeyCodec[int](phrase_key, lambda key: int.from_bytes(key, "little"))

BYTES: Codec[bytes, Iterable[bytes]] = _each(bytes, bytes)
TEXT = _each(str.encode, lambda value: str(value, "utf-8"))
DECIMAL = _each(b"%d".__mod__, lambda value: int(bytes(value)))
LINES: Codec[list[str], Iterable[list[str]]] = _each(
    lambda lines: zstandard.compress("\n".join(lines).encode(), 1),
    lambda value: lines_of(value).decode().split("\n"),
)
NUMBER_MAP: Codec[NumberMap, Iterable[NumberMap]] = _each(
    lambda numbers: numbers.entries.astype("<u8").tobytes(),
    lambda value: NumberMap(np.frombuffer(bytes(value), "<u8")),
)
HASHES: Codec[NDArray[np.uint64], Iterable[NDArray[np.uint64]]] = _each(
    lambda hashes: pack_arrays([hashes], ["<u8"]), lambda value: unpack_arrays(value, ["<u8"])[0]
)
PROFILE = Codec(SparseRows.to_bytes, Profile.from_bytes)
NAME_ROWS = _arrays(NameRows, NAME_TYPES)
CONTEXT_TOPICS = _arrays(ContextTopics, TOPIC_TYPES)
CONCEPT_TOPICS = _arrays(ConceptTopics, STORED_TOPIC_TYPES)
