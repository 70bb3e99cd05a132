"""Turns prose into numbers, with no Python object for each word.

The pieces, their tokens and their case are those of the library's analysis. This module numbers
them from block to block, and counts their forms.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ssa_core.analysis.pieces import TEXT_END, WORD_HYPHEN, Pieces, cut
from ssa_core.store.arrays import ends_of, ranges
from ssa_core.store.columns import fingerprints
from ssa_core.store.dbm import fingerprint
from ssa_core.text.capitals import Case, Shape, cases_in_prose, first_halves
from ssa_core.text.language import Language
from ssa_core.text.phrases import MULTIPLIER
from ssa_core.text.tokens import END, FULL_STOP, HYPHEN, MAX_WORD_LENGTH, Token
from ssa_core.text.words import is_number, without_accents

from ..corpus.arrays import Ints, Keys, Mask, run_starts
from ..corpus.articles import NO_STEM, Sentences, form_keys
from ..corpus.forms import COMPOUND, Forms
from ..corpus.keys import COLUMN, ROW
from .markup import ANCHOR_END
from .sentences import sentence_starts

_FAMILY_LETTERS = 3
_FIRST_TOKENS = Token(" ", "", Shape.BREAK), HYPHEN, END, FULL_STOP  # The first ends an article.


class Tokens(NamedTuple):
    """Mostly the fields of `Articles` with these names."""

    spellings: Keys
    cases: Ints
    stems: Keys
    tokens: Ints
    hyphens: Ints
    link_starts: Ints
    link_stops: Ints
    sentences: Sentences  # with no patterns yet
    is_number: Mask  # for each spelling


class BlockTokenizer:
    """Numbers the tokens of blocks of articles, and counts their forms from block to block.

    A *form's* number is its token's times `len(Case)`, plus its case.
    """

    def __init__(self, language: Language) -> None:
        self._language = language
        # The hashes of the known pieces, rising, and their numbers. A byte is its own hash.
        self._known = np.array([ord(WORD_HYPHEN), ord(TEXT_END)], np.uint64)
        self._known_numbers = np.array([1, 0], np.int32)
        # Piece n is the tokens _piece_tokens[_piece_ends[n]:_piece_ends[n + 1]].
        self._piece_ends, self._piece_tokens = array("i", [0, 1, 2]), array("i", [0, 1])
        self._numbers = {token: number for number, token in enumerate(_FIRST_TOKENS)}
        self._shapes = np.array([token.shape for token in _FIRST_TOKENS], np.uint8)
        self._stems = [""] * len(_FIRST_TOKENS)
        self._spelling_keys = self._stem_keys = fingerprints(self._stems)
        self._is_number = np.zeros(len(_FIRST_TOKENS), bool)
        # By form: uses, articles and links.
        self._counts = np.zeros((3, len(_FIRST_TOKENS) * len(Case)), np.int64)
        self._compounds: Counter[int] = Counter()  # by both halves' tokens

    def __len__(self) -> int:
        """The memory in use, in words. A piece of a script without spaces can be a paragraph."""
        return len(self._numbers) + len(self._compounds) // 2 + len(self._piece_tokens) // 20

    def read(self, articles: Sequence[str]) -> Tokens:
        """The words of some articles' prose, and which of them each link covers."""
        pieces = cut(articles, self._language.decimal)
        numbers, line, lengths = self._tokens_of(pieces)
        shapes = self._shapes[numbers].take(line)
        halves = first_halves(shapes)
        self._compounds.update(
            (ROW.pack(numbers[line[halves]]) | numbers[line[halves + 2]]).tolist()
        )

        kept = np.flatnonzero((shapes >= Shape.PLAIN) | (line == 0))
        forms = (line * len(Case) + cases_in_prose(shapes)).take(kept)
        counts = np.bincount(forms)
        used = np.flatnonzero(counts)
        tokens = (np.cumsum(counts > 0, dtype=np.int32) - 1).take(forms)
        own, cases = numbers[used // len(Case)], (used % len(Case)).astype(np.uint8)
        codes = np.frombuffer(pieces.content, np.uint8)
        marks = np.flatnonzero(codes <= ord(ANCHOR_END))
        piece_ends = np.cumsum(np.append(0, lengths), dtype=np.int32)
        edges = kept.searchsorted(piece_ends[pieces.starts.searchsorted(marks)]).astype(np.int32)
        is_stop = np.isin(numbers, [self._numbers[END], self._numbers[FULL_STOP]]).take(line)
        starts, opens = sentence_starts(pieces, piece_ends, shapes, is_stop)
        block = Tokens(
            *(self._spelling_keys[own], cases, self._stem_keys[own], tokens),
            *(kept.searchsorted(halves).astype(np.int32), edges[::2], edges[1::2]),
            _with_words(kept.searchsorted(starts), opens, tokens),
            self._is_number[own],
        )
        self._counts[0, own * len(Case) + cases] += counts[used]
        if not self._language.stop_words:
            self._counts[1:, own * len(Case) + cases] += _spread(block)
        return block

    def spell(self, names: Sequence[str]) -> tuple[Keys, Ints, Ints, Ints]:
        """The words of some names and their shapes; where each name starts, and where it stops.

        These words are not counted.
        """
        numbers, line, _ = self._tokens_of(cut(names, self._language.decimal))
        tokens = numbers.take(line)
        tokens = tokens[(self._shapes.take(tokens) >= Shape.PLAIN) | (tokens == 0)]
        stops = np.flatnonzero(tokens == 0)
        starts = np.append(0, stops[:-1] + 1)
        return self._spelling_keys[tokens], self._shapes[tokens], starts, stops

    def forms(self) -> Forms:
        """Every word that was read, and every hyphenated pair."""
        written, spellings, _ = np.array([*zip(*self._numbers, strict=True)], object)
        stems = np.array(self._stems, object)
        short = np.array([0 < len(s) <= MAX_WORD_LENGTH for s in spellings])
        listed = np.flatnonzero((self._counts[0] > 0) & short.repeat(len(Case)))
        own, cases = listed // len(Case), (listed % len(Case)).astype(np.uint8)
        keys = form_keys(self._spelling_keys[own], cases)
        columns = written[own], spellings[own], stems[own], cases, keys, _families(self._stems)[own]
        single = Forms(*columns, *self._counts[:, listed])

        pairs = np.fromiter(self._compounds, np.uint64)
        a, b = ROW.of(pairs), COLUMN.of(pairs)
        counts = np.fromiter(self._compounds.values(), np.int64)
        a, b, counts = (column[short[a] & short[b]] for column in (a, b, counts))
        closed = self._language.snowball((spellings[a] + spellings[b]).tolist())
        joined = Forms(
            written[a] + "-" + written[b],
            spellings[a] + "-" + spellings[b],
            np.array(closed, object),
            np.full(len(a), COMPOUND, np.uint8),
            self._spelling_keys[a] * np.uint64(MULTIPLIER) + self._spelling_keys[b],
            _families(closed),
            *(counts, counts * 0, counts * 0),
        )
        return Forms._make(map(np.concatenate, zip(single, joined, strict=True)))

    def _tokens_of(self, pieces: Pieces) -> tuple[Ints, Ints, Ints]:
        """The distinct tokens; every token, as a place among those; and each piece's length."""
        known = self._piece_numbers(pieces)
        ends = np.asarray(self._piece_ends)
        sizes = ends[known + 1] - ends[known]
        numbers = np.asarray(self._piece_tokens)[ranges(ends[known], sizes)]
        numbers, places = np.unique(numbers, return_inverse=True)
        lengths = sizes.take(pieces.numbers)
        line = places.astype(np.int32).take(ranges(ends_of(sizes).take(pieces.numbers), lengths))
        return numbers, line, lengths

    def _piece_numbers(self, pieces: Pieces) -> Ints:
        """Of the distinct pieces. Only those that are new are taken out of the text."""
        hashes = pieces.hashes
        order = hashes.argsort()
        places = self._known.searchsorted(hashes[order])
        numbers = np.empty(len(hashes), np.int64)
        numbers[order] = self._known_numbers.take(places, mode="clip")
        is_new = self._known.take(places, mode="clip") != hashes[order]
        new, places = order[is_new], places[is_new]
        numbers[in_text := np.sort(new)] = len(self._known) + np.arange(len(new))
        self._known = np.insert(self._known, places, hashes[new])
        self._known_numbers = np.insert(self._known_numbers, places, numbers[new])
        self._learn(pieces.at(pieces.samples[in_text]))
        return numbers

    def _learn(self, pieces: Iterable[bytes]) -> None:
        """Splits new pieces into tokens, and numbers those that are new too."""
        numbers, tokens_of, new = self._numbers, self._language.tokenizer.tokens, []
        for piece in pieces:
            for token in tokens_of(piece.decode()):
                following = len(numbers)
                self._piece_tokens.append(number := numbers.setdefault(token, following))
                if number == following:
                    new.append(token)
            self._piece_ends.append(len(self._piece_tokens))
        spellings = [token.spelling for token in new]
        stems = self._language.snowball([word[: MAX_WORD_LENGTH + 1] for word in spellings])
        content = np.fromiter(map(self._language.is_content, spellings), bool, len(new))
        self._stems += stems
        self._is_number = np.append(self._is_number, np.array([*map(is_number, spellings)], bool))
        self._shapes = np.append(self._shapes, np.array([token.shape for token in new], np.uint8))
        self._spelling_keys = np.append(self._spelling_keys, fingerprints(spellings))
        self._stem_keys = np.append(
            self._stem_keys, np.where(content, fingerprints(stems), NO_STEM)
        )
        if (needed := len(numbers) * len(Case)) > self._counts.shape[1]:
            self._counts = np.pad(self._counts, ((0, 0), (0, needed - self._counts.shape[1])))


def _with_words(starts: Ints, opens: Ints, tokens: Ints) -> Sentences:
    """Of the sentences that start at one word, the last stays, and opens what any of them does."""
    article_ends = np.flatnonzero(tokens == 0)
    if not len(tokens):
        return Sentences(tokens, tokens, tokens, opens[:0], fingerprints([]))
    firsts = run_starts(starts)
    lasts = np.append(firsts[1:], len(starts)) - 1
    opens = np.maximum(opens[lasts], np.maximum.reduceat(opens, firsts) > 0)
    starts = starts[firsts].astype(np.int32)
    kept = (tokens[starts] != 0) | (tokens[starts - 1] == 0)  # An article may have no word.
    starts, opens = starts[kept], opens[kept]
    stops = np.append(starts[1:], np.int32(len(tokens)))
    owners = article_ends.searchsorted(starts).astype(np.int32)
    return Sentences(starts, stops, owners, opens, fingerprints([]))


def _spread(block: Tokens) -> Ints:
    """For each of the block's forms: the articles that hold it, and the links that end with it."""
    owners = np.cumsum(block.tokens == 0)
    holding = COLUMN.of(np.unique(ROW.pack(owners) | block.tokens).view(np.uint64))
    ending = block.tokens[block.link_stops[block.link_stops > block.link_starts] - 1]
    return np.array([np.bincount(forms, minlength=len(block.cases)) for forms in (holding, ending)])


def _families(stems: Sequence[str]) -> Keys:
    """A word's inflections, and its spellings with or without accents or a hyphen, begin alike."""
    starts = [stem[:_FAMILY_LETTERS] for stem in stems]
    keys = {s: fingerprint(without_accents(s)[:_FAMILY_LETTERS].encode()) for s in set(starts)}
    return np.fromiter(map(keys.__getitem__, starts), np.uint64, len(starts))
