"""The part of the analysis that needs no model: tokens, their places and their case."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from ssa_core.analysis.pieces import TEXT_END, WORD_HYPHEN, cut
from ssa_core.analysis.tokens import Gap, Ints
from ssa_core.store.arrays import ranges
from ssa_core.text.base import BaseLanguage
from ssa_core.text.capitals import Case, Shape, cases_in_prose
from ssa_core.text.tokens import BREAK, END, FULL_STOP, HYPHEN, PAUSE, Token
from ssa_core.text.words import INVISIBLE, can_normalize

LONGEST_ABBREVIATION = 3  # letters

_MARKS = {TEXT_END: END, WORD_HYPHEN: HYPHEN}
_PROSE, _ONE_WORD, _FEW_WORDS, _HEADLINE, _SHOUT = range(5)  # kinds of text
_DOT = len(Gap)  # until the words around it have told which gap it is
_GAPS = {HYPHEN: Gap.HYPHEN, PAUSE: Gap.PAUSE, BREAK: Gap.MARKS, END: Gap.END, FULL_STOP: _DOT}
_CLUSTER = regex.compile(rf"(?s)([^{INVISIBLE}]\p{{M}}*+|[{INVISIBLE}])[{INVISIBLE}]*+")
_LOWER_CASE_WORD = regex.compile(r"(?<!\S)\p{Ll}")
_FURTHEST_TOKEN = 1000  # characters from the one before, within a piece


class Scan(NamedTuple):
    """The words and punctuation of some texts. An `END` follows each text."""

    types: list[Token]  # the tokens of each distinct piece
    tokens: Ints  # places in `types`. The next four arrays have an item for each of these.
    shapes: NDArray[np.uint8]
    texts: Ints  # the number of the token's text
    starts: Ints  # in that text
    stops: Ints


def scan(texts: Sequence[str], language: BaseLanguage) -> Scan:
    """Each distinct piece of the batch goes through the language's tokenizer once."""
    pieces = cut(texts, language.decimal)
    types: list[Token] = []
    edges: list[int] = []  # each type's start and stop within its piece
    ends = [0]
    tokens_of = language.tokens
    for encoded in pieces.at(pieces.samples):
        if encoded in _MARKS:
            types.append(_MARKS[encoded])
            edges += 0, 1
        else:
            tokens = tokens_of(piece := encoded.decode())
            types += tokens
            is_whole = len(tokens) == 1 and tokens[0].written == piece
            edges += (0, len(piece)) if is_whole else _edges_of(tokens, piece)
        ends.append(len(types))

    type_ends = np.array(ends)
    firsts = type_ends.take(pieces.numbers)
    sizes = type_ends[1:].take(pieces.numbers) - firsts
    numbers = ranges(firsts, sizes)
    is_end = pieces.hashes.take(pieces.numbers) == ord(TEXT_END)
    owners = is_end.cumsum() - is_end
    piece_starts = pieces.character_starts()
    piece_starts -= np.append(0, piece_starts[is_end] + 1).take(owners)
    offsets = np.array(edges, np.int64).reshape(-1, 2).T  # 2 × types
    starts, stops = offsets.take(numbers, axis=1) + piece_starts.repeat(sizes)
    shapes = np.array([token.shape for token in types], np.uint8).take(numbers)
    return Scan(types, numbers, shapes, owners.repeat(sizes), starts, stops)


def gaps_before(scanned: Scan, words: Ints) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """`Tokens.gaps` and `Tokens.opens`. `words` are the places of the tokens that are words."""
    types = scanned.types
    gaps = np.array([_GAPS.get(token, 0) for token in types], np.uint8).take(scanned.tokens)
    (dots,) = (gaps == _DOT).nonzero()
    if len(dots):
        # A dot ends no sentence after an initial, nor after a short word in a name: St. Louis.
        shapes, letters = scanned.shapes, (scanned.stops - scanned.starts)[dots - 1]
        has_dots = np.array([token.written.endswith(".") for token in types])[
            scanned.tokens[dots - 1]
        ]
        is_in_name = np.minimum(shapes[dots - 1], shapes[dots + 1]) > Shape.PLAIN.value
        is_short = letters <= np.where(is_in_name, LONGEST_ABBREVIATION, 1)
        is_inner = (shapes[dots - 1] >= Shape.PLAIN.value) & (has_dots | is_short)
        gaps[dots] = np.where(is_inner, Gap.HYPHEN.value, Gap.END.value)
    # The last text's end serves as what precedes the first.
    opens = (scanned.shapes.take(words - 1) == Shape.BREAK.value) & (
        gaps.take(words - 1) > Gap.HYPHEN.value
    )
    strongest = np.full(len(words), Gap.END.value, np.uint8)
    if len(words) > 1:
        strongest[1:] = np.maximum.reduceat(gaps, words)[:-1]
        is_several = words[1:] - words[:-1] > 2
        np.maximum(strongest[1:], Gap.MARKS.value, out=strongest[1:], where=is_several)
    return strongest, opens


def cases_of(texts: Sequence[str], scanned: Scan, sizes: Ints) -> NDArray[np.uint8]:
    """The `Case` of each token. `sizes` has each text's number of words.

    Unlike an article, a user's text may be one word, a headline or a shout.
    """
    shapes, cases = scanned.shapes, cases_in_prose(scanned.shapes)
    kinds = [*map(_kind_of, texts, sizes.tolist())]
    if any(kinds):
        kind = np.array(kinds).take(scanned.texts)
        is_title = shapes == Shape.TITLE.value
        is_alone = (kind == _ONE_WORD) & (shapes > Shape.PLAIN.value)  # No sentence starts here.
        cases[is_alone] = np.where(is_title[is_alone], Case.TITLE.value, Case.UPPER.value)
        is_letter = (kind[1:] == _FEW_WORDS) & (shapes[1:] == Shape.LETTER.value)
        cases[1:][is_letter & is_title[:-1]] = Case.UPPER.value  # Type A Blood
        cases[(kind == _HEADLINE) & (cases == Case.TITLE.value)] = Case.UNCLEAR.value
        cases[kind == _SHOUT] = Case.NONE.value
    return cases


def _kind_of(text: str, words: int) -> int:
    if text.islower():
        return _PROSE
    if words > 2 and text.isupper():
        return _SHOUT
    if words <= 3:
        return _ONE_WORD if words == 1 else _FEW_WORDS
    return _PROSE if _LOWER_CASE_WORD.search(text) else _HEADLINE


def _edges_of(tokens: Sequence[Token], piece: str) -> Iterator[int]:
    """Each token's start and stop. One that is not written out, as "not" in "won't", is empty."""
    plain, places = piece, None
    if not piece.isascii() and can_normalize(piece):
        clusters = [*_CLUSTER.finditer(piece)]
        normal = [unicodedata.normalize("NFC", cluster[1]) for cluster in clusters]
        if (plain := "".join(normal)) != piece:  # A token is written as in `plain`.
            starts = accumulate((len(cluster[0]) for cluster in clusters), initial=0)
            places = [at for at, part in zip(starts, [*normal, " "], strict=True) for _ in part]
    stop = 0
    for token in tokens:
        start = stop
        for written in (token.written, token.written.rstrip(".")) if token.spelling else ():
            if (found := plain.find(written, stop, stop + len(written) + _FURTHEST_TOKEN)) >= 0:
                start, stop = found, found + len(written)
                break
        yield from (places[start], places[stop]) if places else (start, stop)
