"""How a phrase is known without its text: by a hash of its words, which grows word by word."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import xxhash
from numpy.typing import NDArray

MULTIPLIER = 0x9E3779B97F4A7C15

_MASK = (1 << 64) - 1


def phrase_hash(words: Iterable[str]) -> int:
    """A polynomial in the words' fingerprints, modulo 2⁶⁴."""
    return grown_hash(map(xxhash.xxh3_64_intdigest, map(str.encode, words)))


def word_hashes(spelling: str) -> list[int]:
    """The fingerprint of a word, or of both halves of one such as "e mail"."""
    return [xxhash.xxh3_64_intdigest(word.encode()) for word in spelling.split(" ")]


def grown_hash(fingerprints: Iterable[int], phrase: int = 0) -> int:
    """The hash of a phrase, by default the empty one, after it has grown by some words."""
    for word in fingerprints:
        phrase = (phrase * MULTIPLIER + word) & _MASK
    return phrase


def phrase_key(phrase: int) -> bytes:
    """A phrase's hash as a table's key."""
    return phrase.to_bytes(8, "little")


def phrase_keys(
    words: Sequence[str], stems: Sequence[str], longest: int
) -> tuple[NDArray[np.intp], NDArray[np.intp], list[bytes]]:
    """The starts, stops and keys of the runs of words that have a content word at both ends."""
    hashes = np.fromiter(map(xxhash.xxh3_64_intdigest, map(str.encode, words)), np.uint64)
    content = np.array([*map(bool, stems), *[False] * longest])
    firsts = content.nonzero()[0]
    places = firsts + np.arange(longest)[:, None]
    phrases = hashes.take(places, mode="clip")
    for shorter, longer in pairwise(phrases):
        longer += shorter * MULTIPLIER
    rows, extra = content.take(places).T.nonzero()
    starts = firsts.take(rows)
    return starts, starts + extra + 1, phrases[extra, rows].astype("<u8").view("V8").tolist()
