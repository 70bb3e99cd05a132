"""Turns prose into numbers, with no Python object for each word.

Arrays cut the text at ASCII spaces and punctuation, and find the distinct pieces. Only those are
then split into words, folded and stemmed, each once.
"""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ssa_core.store.dbm import fingerprint
from ssa_core.text.language import MAX_WORD_LENGTH, Language
from ssa_core.text.phrases import MULTIPLIER

from ..corpus.arrays import Ints, Keys, distinct, fingerprints, ranges
from .inventory import Words
from .markup import ANCHOR_END, ANCHOR_START

_ARTICLE_END = b"\xff"  # never in UTF-8
_KEPT = bytes(
    c if c > 127 or chr(c).isalnum() or chr(c) in (ANCHOR_START, ANCHOR_END) else ord(" ")
    for c in range(256)
).lower()
_LOW_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)
_HASHED_BY_ARRAYS = 32


class Tokens(NamedTuple):
    """The fields of `Articles` with these names."""

    spellings: Keys
    stems: Keys
    tokens: Ints
    link_starts: Ints
    link_stops: Ints


class Tokenizer:
    """Numbers the words of blocks of articles, and remembers them from block to block."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._pieces = {_ARTICLE_END: 0}
        self._piece_bytes = 0
        # Piece n is the words _piece_words[_piece_ends[n]:_piece_ends[n + 1]].
        self._piece_ends, self._piece_words = array("i", [0, 1]), array("i", [0])
        self._numbers = {"": 0}
        self._stems = [""]
        self._spelling_keys = self._stem_keys = fingerprints([""])
        self._counts = np.zeros(1, np.int64)

    def __len__(self) -> int:
        """The memory in use, in words. A piece of a script without spaces can be a paragraph."""
        return len(self._numbers) + self._piece_bytes // 100

    def read(self, articles: Sequence[str]) -> Tokens:
        """The words of some articles' prose, and which of them each link covers."""
        between = b" %b " % _ARTICLE_END
        text = between.join([b" " + article.encode() for article in articles] + [b" " * 8])
        text = text.translate(_KEPT)
        codes = np.frombuffer(text, np.uint8)
        in_piece = codes > ord(" ")
        starts, stops = (np.flatnonzero(in_piece[1:] != in_piece[:-1]) + 1).reshape(-1, 2).T.copy()
        samples, pieces = distinct(_hashes(text, starts, stops))
        known = self._learn([*map(text.__getitem__, _slices(starts[samples], stops[samples]))])

        ends = np.asarray(self._piece_ends)
        sizes = ends[known + 1] - ends[known]
        words = np.asarray(self._piece_words)[ranges(ends[known], sizes)]
        words, places = np.unique(words, return_inverse=True)
        lengths = sizes.take(pieces)
        firsts = (np.cumsum(sizes) - sizes).take(pieces)
        tokens = places.astype(np.int32).take(ranges(firsts, lengths))
        self._counts[words] += np.bincount(tokens)
        marks = starts.searchsorted(np.flatnonzero(codes < ord(" ")))
        edges = np.cumsum(np.append(0, lengths), dtype=np.int32)[marks]
        keys = self._spelling_keys[words], self._stem_keys[words]
        return Tokens(*keys, tokens, edges[::2], edges[1::2])

    def words(self) -> Words:
        """Every word that was read."""
        listed = np.flatnonzero([0 < len(word) <= MAX_WORD_LENGTH for word in self._numbers])
        spellings, stems = np.array([[*self._numbers], self._stems], object)[:, listed]
        return Words(stems, spellings, self._stem_keys[listed], self._counts[listed])

    def _learn(self, pieces: list[bytes]) -> Ints:
        """The number of each piece."""
        numbers, known = self._numbers, self._pieces
        found = np.array([known.get(piece, -1) for piece in pieces], np.int64)
        spellings = []
        for place in np.flatnonzero(found < 0).tolist():
            piece = pieces[place]
            found[place] = known[piece] = len(known)
            self._piece_bytes += len(piece)
            text = piece.decode()
            for word in [text] if piece.isascii() else self._language.split(text):
                new = len(numbers)
                self._piece_words.append(number := numbers.setdefault(word, new))
                if number == new:
                    spellings.append(word)
            self._piece_ends.append(len(self._piece_words))
        stems = self._language.stems(spellings)
        self._stems += stems
        self._spelling_keys = np.append(self._spelling_keys, fingerprints(spellings))
        self._stem_keys = np.append(self._stem_keys, fingerprints(stems))
        self._counts = np.append(self._counts, np.zeros(len(stems), np.int64))
        return found


def _hashes(text: bytes, starts: Ints, stops: Ints) -> Keys:
    """A hash of each piece, eight bytes at a time."""
    octets = np.ndarray(len(text) - 7, "<u8", text, strides=1)
    sizes = stops - starts
    hashes: Keys = octets[starts] & _LOW_BYTES.take(sizes, mode="clip")
    longer = np.flatnonzero(sizes > 8)
    for done in range(8, _HASHED_BY_ARRAYS, 8):
        mixed, left = hashes[longer], sizes[longer] - done
        for _ in range(2):
            mixed = (mixed ^ mixed >> 32) * MULTIPLIER
        more = octets[starts[longer] + done] & _LOW_BYTES.take(left, mode="clip")
        hashes[longer] = (mixed ^ mixed >> 32) + more
        longer = longer[left > 8]
    hashes[longer] = [fingerprint(text[piece]) for piece in _slices(starts[longer], stops[longer])]
    return hashes


def _slices(starts: Ints, stops: Ints) -> list[slice]:
    return [*map(slice, starts.tolist(), stops.tolist())]
