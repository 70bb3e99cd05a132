"""Cuts text into words and punctuation.

Unicode's word boundaries (UAX 29) do the cutting, through the flag WORD of `regex`. Around them,
the pattern keeps a number's sign and exponent, a name's symbols, and subscripts. A text is first
cut into *pieces* at spaces and plain punctuation, so that a piece's tokens can be remembered.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import regex

from ssa_core.text.capitals import Shape, shape_of
from ssa_core.text.numbers import FRACTIONS, SUPERSCRIPTS, number_spelling
from ssa_core.text.words import INVISIBLE, can_normalize

MAX_WORD_LENGTH = 64
LONGEST_PIECE = 1000  # A longer one is read in runs of this length, so that time stays linear.

# A piece by itself, anywhere; and so is a last "." or ",".
ALONE = '\t\n\v\f!"()*:;<=>?[\\]_`{|}~'
RUN = re.compile(rf"[{re.escape(ALONE)}]|[^\0- {re.escape(ALONE)}]+")
UNSPACED = "".join(
    rf"\p{{scx={script}}}"
    for script in ("Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar")
)
_LETTER = r"[\p{L}\p{Nd}]"
_START = r"(?<![\p{L}\p{N}\p{M}.%\-−–])"
_SEGMENT = rf"{_LETTER}.*?\b"  # up to the next of Unicode's boundaries
_TOKEN = regex.compile(
    rf"""(?P<run>[[{UNSPACED}]&&\p{{L}}][[{UNSPACED}{INVISIBLE}]&&[\p{{L}}\p{{M}}\p{{Cf}}]]*+)
    |(?P<sign>(?<![[\p{{L}}\p{{N}}\p{{M}}.%\-−–]--[{UNSPACED}]])[\-−–+±])?(?P<currency>\p{{Sc}})?(?P<number>
        [{FRACTIONS}]
        |(?<!/)[1-9]\d?\d?[/⁄][1-9]\d{{0,3}}+(?![/\d]|[.,]\d)
        |(?:{_START}\.)?\d.*?\b(?:(?<=\d[eE])[\-−+]\d++|\^[\-−]?\d++|[⁺⁻]?[{SUPERSCRIPTS}]++|[{FRACTIONS}]|'s\b)?
    )
    |(?P<word>
        (?:{_START}(?:'|\.(?=\p{{Lu}}{{2}}|\p{{Ll}}{{2}})))?{_SEGMENT}
        (?:[₀-₉]++(?:{_SEGMENT})?|(?<!\w{{4}})&(?!\w{{4}}){_SEGMENT}|(?<!\w{{4}})[{SUPERSCRIPTS}]++|)*+
        (?:(?:\+\+?|(?<!\w\w)[\#♯♭])(?![[\p{{L}}+]--[{UNSPACED}\p{{Hangul}}]])(?<=[♯♭\#+])(?:(?<=\+\+|[♯♭])|(?!\d))|')?
    )
    |(?P<symbol>[\p{{Sc}}%‰])
    |(?P<hyphen>(?<=[\p{{L}}\p{{M}}])[\-‐‑](?={_LETTER}))
    |[\S\u2029]""",
    regex.V1 | regex.WORD | regex.VERBOSE | regex.DOTALL,
)
_PLAIN_WORD = regex.compile(rf"[\p{{L}}--[ʼ{UNSPACED}]]+", regex.V1)
# A short cut for the commonest pieces that are no plain words: Moon's, 1914 and 1914–1918.
_COMMON = re.compile("(?P<word>[A-Za-z]++'[a-z]++)|([0-9]++)(?:[-–]([0-9]++))?")
_APOSTROPHES = "’ʼ＇"
# Wide symbols are read as narrow ones, but a wide comma parts no thousands.
_PLAIN_SIGNS = str.maketrans(f"{_APOSTROPHES}％＋＃＆，﹐︐", "'''%+#&、、、")
_WITH_UNIT = re.compile(r"(.*\d)((?i:[kcm][mgl]|[kmgt][bw]|[kmg]?hz|mph|lbs?|ft|[ap]m))")
_INITIALS = regex.compile(r"(?:\p{L}\.)+\p{L}|\p{Lu}\p{Ll}\.\p{Lu}")  # U.K, a.m and Ph.D
_NEW_SENTENCE = regex.compile(r"(?<=\w)(\.)(?=\p{Lu}\p{Ll})")  # as in "end.The" and "J.K.Rowling"
_ACRONYMS = regex.compile(r"\p{Lu}{2,}s")
_INVISIBLES = regex.compile(f"[{INVISIBLE}]")


class Token(NamedTuple):
    """A word, or else punctuation, which has no spelling."""

    written: str
    spelling: str
    shape: Shape


_PLAIN, _TITLE = Shape.PLAIN, Shape.TITLE  # An enum's members are slow to look up.
BREAK, PAUSE, HYPHEN = (Token("", "", shape) for shape in (Shape.BREAK, Shape.PAUSE, Shape.HYPHEN))
FULL_STOP = Token(".", "", Shape.BREAK)  # It may also end an abbreviation.
END = Token("\n", "", Shape.BREAK)  # of a sentence, a line or a table's cell
_MARKS = {
    ".": FULL_STOP,
    **dict.fromkeys("\t\n\v\f\u2029!?…。！？।؟", END),
    **dict.fromkeys('"(:[*|“”„«»‘¿¡', BREAK),
}


def pieces(text: str) -> Iterator[str]:
    """`analysis.pieces` cuts the very same ones out of a batch, with arrays."""
    for run in RUN.findall(text):
        if run[-1] in ".," and len(run) > 1:
            yield run[:-1]
            yield run[-1]
        else:
            yield run


@dataclass(frozen=True)
class Tokenizer:
    """The rules of one language. `Language` says what each is."""

    fold: Callable[[str], str]
    segment: Callable[[str], list[str]] | None
    decimal: str
    contractions: Mapping[str, str]
    clitics: Mapping[str, str]
    elisions: Collection[str]
    always_capital: Collection[str]
    stop_words: Collection[str]

    def tokens(self, piece: str) -> list[Token]:
        """Those of one of `pieces`."""
        if (
            piece.isalpha()
            and piece.islower()
            and piece.isascii()
            and piece not in self.contractions
        ):
            return [Token(piece, piece, _PLAIN)]
        if piece in _MARKS:
            return [_MARKS[piece]]
        if not piece.isascii():
            if not self.segment and _PLAIN_WORD.fullmatch(piece):
                return self._word(piece)
        elif piece.isalpha():
            rest, spelling = piece[1:], self.fold(piece)
            if (
                rest.islower()
                and spelling not in self.contractions
                and piece not in self.always_capital
            ):
                return [Token(piece, spelling, _PLAIN if spelling == piece else _TITLE)]
            return self._word(piece)
        if common := _COMMON.fullmatch(piece):
            if common["word"]:
                return self._clitics(piece)
            first, *second = (Token(n, n, Shape.PLAIN) for n in common.groups()[1:] if n)
            return [first, PAUSE, *second] if second else [first]
        tokens, plain = [], piece.translate(_PLAIN_SIGNS)
        for start in range(0, len(plain), LONGEST_PIECE):
            for found in _TOKEN.finditer(plain[start : start + LONGEST_PIECE]):
                tokens += self._matched(found)
        if plain != piece and (own := next((c for c in _APOSTROPHES if c in piece), None)):
            return [token._replace(written=token.written.replace("'", own)) for token in tokens]
        return tokens

    def _matched(self, found: regex.Match) -> list[Token]:
        kind, written = found.lastgroup, found[0]
        if kind == "number":
            return self._number((found["sign"] or "") + found["number"], found["currency"])
        if kind == "symbol":
            return [Token(written, self.fold(written), Shape.PLAIN)]
        if kind not in ("word", "run"):
            return [HYPHEN if kind == "hyphen" else _MARKS.get(written, PAUSE)]
        if not written.isascii() and can_normalize(written := _INVISIBLES.sub("", written)):
            written = unicodedata.normalize("NFC", written)
        if self.segment and not written.isascii():
            return [token for word in self.segment(written) for token in self._word(word)]
        parts = _NEW_SENTENCE.split(written) if "." in written else [written]
        return [
            token
            for part in parts
            for token in ([FULL_STOP] if part == "." else self._clitics(part))
        ]

    def _number(self, written: str, currency: str | None) -> list[Token]:
        tokens = [Token(currency, self.fold(currency), Shape.PLAIN)] if currency else []
        if measured := _WITH_UNIT.fullmatch(written):
            return [*self._number(measured[1], currency), *self._word(measured[2])]
        # The 1990's are a decade, but 1991's is a possessive.
        spelling = number_spelling(written.replace("0's", "0s").removesuffix("'s"), self.decimal)
        if "," in spelling and "," in written:  # a list, such as 1990,1991
            return [
                *tokens,
                *(t for part in written.split(",") for t in (*self.tokens(part), PAUSE)),
            ]
        return [*tokens, Token(written, spelling, Shape.PLAIN)]

    def _clitics(self, written: str) -> list[Token]:
        """Takes elided words off the front, and contracted ones off the end."""
        if "'" not in written or self.fold(written) in self.contractions:
            return self._word(written)
        front, _, rest = written.partition("'")
        if (elided := f"{self.fold(front)}'") in self.elisions and len(written) <= MAX_WORD_LENGTH:
            return [Token(f"{front}'", elided, Shape.PLAIN), *(self._clitics(rest) if rest else ())]
        for ending, meant in self.clitics.items():
            if written[-len(ending) :].lower() == ending and len(written) <= MAX_WORD_LENGTH:
                rest = written[: -len(ending)]
                return [*(self._clitics(rest) if rest else ()), Token(meant, meant, Shape.PLAIN)]
        return [BREAK] * (not front) + self._word(written.strip("'"))  # The quotes are no part.

    def _word(self, written: str) -> list[Token]:
        spelling = self.fold(written)
        if spelling in self.contractions:
            return [Token(word, word, Shape.PLAIN) for word in self.contractions[spelling].split()]
        if not spelling:
            return []
        shape = Shape.PRONOUN if written in self.always_capital else shape_of(written)
        if "." in written and spelling not in self.stop_words and _INITIALS.fullmatch(written):
            return [Token(f"{written}.", spelling.replace(".", ""), Shape.ACRONYM)]
        if (
            shape is Shape.TITLE
            and written[-1] == "s"
            and self.clitics
            and _ACRONYMS.fullmatch(written)
        ):
            return [Token(written, spelling[:-1], shape_of(written[:-1]))]  # the plural, as in CDs
        return [Token(written, spelling, shape)]
