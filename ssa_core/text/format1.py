"""The word rules of format 1. Its models keep them, so nothing here may change."""

import unicodedata
from dataclasses import dataclass

import regex

from ssa_core.text.base import BaseLanguage, Entries
from ssa_core.text.capitals import Shape
from ssa_core.text.segmenters import segment
from ssa_core.text.tokens import Token
from ssa_core.text.words import INVISIBLE, can_normalize, without_marks

_WORD = regex.compile(rf"[\p{{L}}\p{{Nd}}][\p{{L}}\p{{Nd}}\p{{M}}{INVISIBLE}]*")
_INVISIBLES = regex.compile(f"[{INVISIBLE}]")


@dataclass(frozen=True)
class Format1Language(BaseLanguage):
    """A word is a run of letters and digits, case-folded, and its key is its Snowball stem."""

    def tokens(self, piece: str) -> list[Token]:
        """Neither case nor punctuation is kept."""
        tokens = []
        for written in _WORD.findall(piece):
            folded = written.lower() if written.isascii() else _fold(written)
            words = folded.translate(self._letters).split() if self.same_letters else [folded]
            if self.segmenter:
                words = [word for run in words for word in segment(self.segmenter, run)]
            tokens += [Token(word if words[1:] else written, word, Shape.PLAIN) for word in words]
        return tokens

    def key(self, form: str, entries: Entries) -> str:
        """A word with missing or extra accents gets the stem that was meant."""
        (stem,), bare = self.stems([form]), without_marks(form)
        if not stem or (bare != form and entries.has(stem)):
            return stem
        if (meant := entries.alias(bare)) is not None:
            return meant
        return other if bare != form and entries.has(other := self.stems([bare])[0]) else stem

    def part_key(self, part: str, entries: Entries) -> str:
        """Its stem."""
        return self.stems([part])[0]


def _fold(word: str) -> str:
    if not can_normalize(word := _INVISIBLES.sub("", word)):
        return word
    folded = unicodedata.normalize("NFKC", word).casefold()
    # Folding the Turkish İ leaves a second dot on the i.
    return unicodedata.normalize("NFC", folded.replace("i\u0307", "i"))
