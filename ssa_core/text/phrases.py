"""How a phrase is known without its text: by a hash of its words, which grows word by word."""

from collections.abc import Iterable

import xxhash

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
