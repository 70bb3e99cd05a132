"""Cuts a batch of texts into pieces and finds the distinct ones, with no Python object for each.

A piece is what `text.tokens.pieces` gives: mostly a word, or a mark of punctuation. Only the
distinct ones then need to go through the tokenizer.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.arrays import distinct
from ssa_core.store.dbm import fingerprint
from ssa_core.text.numbers import with_thousands_joined
from ssa_core.text.phrases import MULTIPLIER
from ssa_core.text.tokens import ALONE

# Two pieces that no UTF-8 holds. The second stands in for a hyphen between two ASCII letters.
TEXT_END, WORD_HYPHEN = b"\xff", b"\xfe"

_SPACE, _INSIDE, _LETTER, _TRAILING, _ALONE = range(5)
_CLASSES = bytes(
    _ALONE if chr(c) in ALONE or c >= ord(WORD_HYPHEN)
    else _SPACE if c <= ord(" ")
    else _TRAILING if chr(c) in ".,"
    else _LETTER if c < 128 and chr(c).isalpha()
    else _INSIDE
    for c in range(256)
)  # fmt: skip
_LOW_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)
_HASHED_BY_ARRAYS = 32  # bytes

Ints = NDArray[np.integer]


class Pieces(NamedTuple):
    """Piece n is `content[starts[n]:stops[n]]`. A `TEXT_END` follows each text."""

    content: bytes  # a space, and then the texts in UTF-8
    starts: Ints
    stops: Ints
    numbers: Ints  # each piece's place among the distinct ones
    samples: Ints  # for each distinct piece: one place where it occurs
    hashes: NDArray[np.uint64]  # of each distinct piece. A single byte is its own hash.

    def at(self, places: Ints) -> Iterator[bytes]:
        """The pieces at some places."""
        return _slices(self.content, self.starts[places], self.stops[places])

    def character_starts(self) -> Ints:
        """Where each piece starts, in characters, if a `TEXT_END` counts as one."""
        codes = np.frombuffer(self.content, np.uint8)
        continuations = np.flatnonzero(codes & 0xC0 == 0x80)
        return self.starts - 1 - continuations.searchsorted(self.starts)


def cut(texts: Sequence[str], decimal: str) -> Pieces:
    """`decimal` is the language's decimal mark, which says whether "1 000" is one number."""
    encoded = [with_thousands_joined(text, decimal).encode(errors="replace") for text in texts]
    content, starts, stops = _edges(b" " + TEXT_END.join([*encoded, b" " * 8]))
    hashes = _hashes(content, starts, stops)
    samples, numbers = distinct(hashes)
    return Pieces(content, starts, stops, numbers, samples, hashes[samples])


def _edges(content: bytes) -> tuple[bytes, Ints, Ints]:
    """The content with each `WORD_HYPHEN` marked, and the edges of its pieces."""
    codes = np.frombuffer(bytearray(content), np.uint8)
    classes = np.frombuffer(bytearray(content.translate(_CLASSES)), np.uint8)
    (hyphens,) = (codes == ord("-")).nonzero()
    hyphens = hyphens[(classes[hyphens - 1] == _LETTER) & (classes[hyphens + 1] == _LETTER)]
    codes[hyphens], classes[hyphens] = ord(WORD_HYPHEN), _ALONE
    (trailing,) = (classes == _TRAILING).nonzero()
    after = classes[trailing + 1]
    classes[trailing[(after == _SPACE) | (after == _ALONE)]] = _ALONE
    filled = classes != _SPACE
    joined = filled & (classes != _ALONE)
    outside = ~(joined[1:] & joined[:-1])  # not between two bytes of one piece
    (starts,), (stops,) = (filled[1:] & outside).nonzero(), (filled[:-1] & outside).nonzero()
    return codes.tobytes(), starts + 1, stops + 1


def _hashes(content: bytes, starts: Ints, stops: Ints) -> NDArray[np.uint64]:
    """A hash of each piece, eight bytes at a time."""
    octets = np.ndarray(len(content) - 7, "<u8", content, strides=1)
    sizes = stops - starts
    hashes: NDArray[np.uint64] = octets[starts] & _LOW_BYTES.take(sizes, mode="clip")
    (longer,) = (sizes > 8).nonzero()
    for done in range(8, _HASHED_BY_ARRAYS, 8):
        if not len(longer):
            return hashes
        mixed, left = hashes[longer], sizes[longer] - done
        for _ in range(2):
            mixed = (mixed ^ mixed >> 32) * MULTIPLIER
        more = octets[starts[longer] + done] & _LOW_BYTES.take(left, mode="clip")
        hashes[longer] = (mixed ^ mixed >> 32) + more
        longer = longer[left > 8]
    hashes[longer] = [*map(fingerprint, _slices(content, starts[longer], stops[longer]))]
    return hashes


def _slices(content: bytes, starts: Ints, stops: Ints) -> Iterator[bytes]:
    return map(content.__getitem__, map(slice, starts.tolist(), stops.tolist()))
