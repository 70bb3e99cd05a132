"""A text's words as arrays, each with its place in the text.

The text is cut at spaces, and each distinct run is read once. Its tokens are kept as packed bytes,
so a text's arrays are one `join` of those.
"""

import re
import struct
import unicodedata
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from ssa_core.store.caching import cached
from ssa_core.store.dbm import fingerprint
from ssa_core.store.reader import Store
from ssa_core.text.capitals import Shape
from ssa_core.text.language import STEM_MARK, Language
from ssa_core.text.numbers import with_thousands_joined
from ssa_core.text.tokens import PAUSE, RUN, Token, pieces
from ssa_core.text.words import INVISIBLE, can_normalize, is_number

LONGEST_ABBREVIATION = 3  # letters before a full stop inside a name: St. Louis

_SPACED_RUN = re.compile(rf"[\0-\t\v- ]*+(?:{RUN.pattern}|\Z)")
_RECORD = struct.Struct("<QQiiiibb?")
_RECORDS = np.dtype(
    [
        *((name, "<u8") for name in ("hash", "lemma")),
        *((name, "<i4") for name in ("start", "end", "advance", "rank")),
        *(("shape", "i1"), ("kind", "i1"), ("dot", "?")),
    ]
)
_CLUSTER = regex.compile(rf"(?s)([^{INVISIBLE}]\p{{M}}*+|[{INVISIBLE}])[{INVISIBLE}]*+")
_CACHED_RUNS, _LONGEST_CACHED = 1 << 17, 100

STOP_WORD, NUMBER, CONTENT = range(3)


class Words(NamedTuple):
    """Arrays with an item for each word."""

    hashes: NDArray[np.uint64]
    lemmas: NDArray[np.uint64]  # the hash of its key, which a plural shares with its singular
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    ranks: NDArray[np.int32]  # among the context words, or -1
    kinds: NDArray[np.int8]
    capitals: NDArray[np.bool_]
    acronyms: NDArray[np.bool_]
    marked: NDArray[np.bool_]  # whether it has a capital that no start of a sentence explains
    cased: NDArray[np.bool_]  # whether its text has both capitals and lower case
    joinable: NDArray[np.bool_]  # whether a name may run on to it from the word before
    adjacent: NDArray[np.bool_]  # whether only a space or a hyphen lies between those two
    texts: NDArray[np.int64]  # the number of its text


class WordReader:
    """Of one language of a model."""

    def __init__(self, store: Store, code: str) -> None:
        language = store.languages[code]
        assert isinstance(language, Language)
        self._store, self._language = store, language
        self._cached = cached(self._packed, _CACHED_RUNS)
        self._facts = cached(self._look_up, _CACHED_RUNS)

    def read(self, texts: list[str]) -> Words:
        """The words of some texts, end to end. Places count from the start of a word's own text."""
        packed, cased = [], []
        for text in texts:
            runs = _SPACED_RUN.findall(with_thousands_joined(text, self._language.decimal) + "\n")
            read = self._cached if max(map(len, runs)) < _LONGEST_CACHED else self._sized
            packed.append(b"".join(map(read, runs)))
            cased.append(not (text.isupper() or text == text.lower()))
        tokens = np.frombuffer(b"".join([self._cached("\n"), *packed]), _RECORDS)
        sizes = np.array([len(some) // _RECORDS.itemsize for some in packed], int)
        owners = np.repeat(np.arange(len(texts)), sizes)
        places = np.cumsum(tokens["advance"], dtype=np.int64)  # of the next token's run
        places = places[:-1] - places[np.cumsum(sizes) - sizes].take(owners)

        at = np.flatnonzero(tokens["shape"] >= Shape.PLAIN)
        words, before, owners = tokens[at], tokens[at - 1], owners[at - 1]
        shapes, marks, gaps = words["shape"], before["shape"], np.diff(at, prepend=-9)
        capitals, is_cased = shapes > Shape.PLAIN, np.array(cased, bool).take(owners)
        named = capitals & np.roll(capitals, 1) & (gaps == 2)
        letters = np.roll(words["end"] - words["start"], 1)
        adjacent = (gaps == 1) | ((gaps == 2) & (marks == Shape.HYPHEN))
        dotted = (
            before["dot"]
            & (gaps == 2)
            & np.where(named, letters <= LONGEST_ABBREVIATION, letters == 1)
        )
        same_text = np.diff(owners, prepend=-1) == 0
        adjacent, dotted, named = adjacent & same_text, dotted & same_text, named & same_text
        opening = (marks == Shape.BREAK) & ~dotted & (shapes < Shape.ACRONYM)
        is_short = sizes[owners] <= 3  # "NASA" alone is no shouted text.
        return Words(
            hashes=words["hash"],
            lemmas=words["lemma"],
            starts=places[at - 1] + words["start"],
            ends=places[at - 1] + words["end"],
            ranks=words["rank"],
            kinds=words["kind"],
            capitals=capitals,
            acronyms=shapes == Shape.ACRONYM,
            marked=capitals & ~opening & (shapes != Shape.PRONOUN) & (is_cased | is_short),
            cased=is_cased,
            joinable=adjacent | dotted | (named & (marks == Shape.PAUSE)),
            adjacent=adjacent | dotted,
            texts=owners,
        )

    def _sized(self, run: str) -> bytes:
        return self._cached(run) if len(run) < _LONGEST_CACHED else self._packed(run)

    def _packed(self, run: str) -> bytes:
        """A run's tokens. Their places count from its start, and the last one has its length."""
        cut = [*pieces(run)]
        tokens = [token for piece in cut for token in self._language.tokenizer.tokens(piece)]
        records, dot = [], cut[-1:] == ["."]
        for left, (token, start, end) in enumerate(
            _placed(run, tokens or [PAUSE]), 1 - len(tokens or " ")
        ):
            word, lemma, rank, kind = self._facts(token.spelling)
            advance = 0 if left else len(run)
            fields = start, end, advance, rank, token.shape, kind, dot and not left
            records.append(_RECORD.pack(word, lemma, *fields))
        return b"".join(records) if run else b""

    def _look_up(self, spelling: str) -> tuple[int, int, int, int]:
        code = self._language.code
        (key,) = self._store.stems([spelling], code) if spelling else [""]
        kind = STOP_WORD if not key else NUMBER if is_number(spelling) else CONTENT
        own = key.removeprefix(self._store.prefix(code))
        if STEM_MARK in own or kind != CONTENT:
            own = spelling
        rank = self._store.rank(key)
        return fingerprint(spelling.encode()), fingerprint(own.encode()), rank, kind


def _placed(run: str, tokens: list[Token]) -> list[tuple[Token, int, int]]:
    """Each token with its place. One that is not written out, as "not" in "won't", has no width."""
    plain, edges = run, None
    if not run.isascii() and can_normalize(run):
        clusters = [*_CLUSTER.finditer(run)]
        normal = [unicodedata.normalize("NFC", cluster[1]) for cluster in clusters]
        if (plain := "".join(normal)) != run:  # as a token is written
            starts = accumulate((len(cluster[0]) for cluster in clusters), initial=0)
            edges = [at for at, own in zip(starts, [*normal, " "], strict=True) for _ in own]
    placed, end = [], 0
    for token in tokens:
        start = end
        for written in (token.written, token.written.rstrip(".")) if token.written else ():
            if (found := plain.find(written, end, end + len(written) + 1000)) >= 0:
                start, end = found, found + len(written)
                break
        placed.append((token, edges[start], edges[end]) if edges else (token, start, end))
    return placed
