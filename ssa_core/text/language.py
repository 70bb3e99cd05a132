"""A language's word rules, and the way from a word as it is typed to its row in a model."""

import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from importlib.util import find_spec
from itertools import accumulate, pairwise, takewhile
from pathlib import Path

import Stemmer

from ssa_core.text.base import BaseLanguage, Entries
from ssa_core.text.capitals import MARK
from ssa_core.text.codes import language_code, standard_code, stemmer_code
from ssa_core.text.segmenters import SEGMENTERS, segment, to_simplified
from ssa_core.text.tokens import Token, Tokenizer
from ssa_core.text.words import can_normalize, is_number, without_accents

STEM_MARK = "~"  # In `aliases`, before a Snowball stem: the keys of the words that have it.

_WORD_LISTS = "stop_words", "determiners", "honorifics"
_DATA = Path(__file__).with_name("data")
_SAME_SYMBOLS = str.maketrans("♯", "#")


@dataclass(frozen=True, repr=False)
class Language(BaseLanguage):
    """docs/languages.md says what a data file's fields hold."""

    rules: int = 2  # the format that brought these word rules; a manifest picks the class by it
    decimal: str = "."
    dotless_i: bool = False  # The lower case of I is ı.
    simplified: bool = False  # Traditional Chinese is read as simplified.
    contractions: Mapping[str, str] = field(default_factory=dict)
    clitics: Mapping[str, str] = field(default_factory=dict)
    elisions: Sequence[str] = ()
    always_capital: Sequence[str] = ()
    inflections: Sequence[str] = ()  # all endings of inflection, where they are few
    optional_accents: bool = False

    @classmethod
    def named(cls, code: str) -> "Language":
        """The language of a code. One with no data file has no stop words until it is built."""
        code = language_code(code)
        standard = standard_code(code)
        path = _DATA / f"{standard}.toml"
        data = tomllib.loads(path.read_text("utf-8")) if path.exists() else {}
        data |= {name: data[name].split() for name in _WORD_LISTS if name in data}
        stop_words = data.pop("stop_words", [])
        if standard in SEGMENTERS and SEGMENTERS[standard].installed():
            data["segmenter"] = standard
        data["simplified"] = standard == "zh" and bool(find_spec("opencc"))
        language = cls(code, _has_stemmer(code), decimal=_decimal_mark(standard), **data)
        stop_words += [*language.elisions, *language.clitics.values()]
        return replace(language, stop_words=sorted({*map(language.fold, stop_words)}))

    @property
    def libraries(self) -> Sequence[str]:
        """The extras that it needs."""
        return [*super().libraries, *["opencc"] * self.simplified]

    def fold(self, word: str) -> str:
        """The one spelling of a word's letters. Nothing is lost that tells words apart: ß stays."""
        if self.dotless_i:
            word = word.replace("I", "ı")
        if word.isascii():
            return word.lower()
        if not can_normalize(word):
            return word
        word = (
            unicodedata.normalize("NFKC", word.translate(_SAME_SYMBOLS)).replace("İ", "i").lower()
        )
        word = word.replace("i\u0307", "i").translate(self._letters)
        return to_simplified(word) if self.simplified else word

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """What cuts this language's text."""
        return Tokenizer(
            self.fold,
            self._segment if self.segmenter else None,
            self.decimal,
            self.contractions,
            self.clitics,
            frozenset(self.elisions),
            frozenset(self.always_capital),
            self.stop_set,
        )

    def tokens(self, piece: str) -> list[Token]:
        """See `Tokenizer`."""
        return self.tokenizer.tokens(piece)

    def key(self, form: str, entries: Entries) -> str:
        """A spelling that the corpus never had is taken for an inflection of one that it had."""
        spelling = form.lstrip(MARK)
        if spelling != form and (name := entries.alias(form)):
            return name
        if not self.is_content(spelling):
            return ""
        if entries.has(spelling):
            return spelling
        for typed in dict.fromkeys([spelling, without_accents(spelling)]):
            if typed != spelling and entries.has(typed):
                return typed
            if (key := entries.alias(typed)) is not None:
                return key
            if key := self.inflected(typed, self.relatives(typed, entries)):
                return key
        if is_number(spelling) or not self.stemmed:
            return spelling
        # No row has such a key, but an unseen word's inflections share it.
        (stem,) = self.snowball([spelling])
        return stem + STEM_MARK + (self._root(spelling) if self.inflections else "")

    def part_key(self, part: str, entries: Entries) -> str:
        """A part may be just a stem, as "surrog" is. It stands for that stem's commonest word."""
        key = self.key(part, entries)
        return key if not key or entries.has(key) else [*self.relatives(part, entries), key][0]

    def relatives(self, spelling: str, entries: Entries) -> list[str]:
        """The keys of the words that have the spelling's Snowball stem, commonest first."""
        (stem,) = self.snowball([spelling])
        return self.with_stem(stem, entries)

    def with_stem(self, stem: str, entries: Entries) -> list[str]:
        """As `relatives`. A word that is its own stem, and alone has it, needs no alias."""
        if (keys := entries.alias(STEM_MARK + stem)) is not None:
            return keys.split()
        is_word = self.stemmed and entries.has(stem) and not is_number(stem)
        return [stem] if is_word and self.snowball([stem]) == [stem] else []

    def inflected(self, spelling: str, relatives: Sequence[str]) -> str | None:
        """Which of the words with its stem a spelling is a form of, going by the letters alone."""
        if self.inflections:
            root, endings = self._root(spelling), tuple(self.inflections)
            relatives = [
                word
                for word in relatives
                if self._root(word) == root
                and (spelling.endswith(endings) or word.endswith(endings))
            ]
        return max(relatives, key=lambda word: _shared_start(word, spelling), default=None)

    def _root(self, word: str) -> str:
        """Without all that looks like an ending, or that one changes: stopp-ed, s-ing-ing."""
        for ending in self.inflections:
            if word.endswith(ending):
                return self._root(word.removesuffix(ending))
        if word.endswith(("e", "i", "y")) or (word[1:] and word[-2] == word[-1]):
            return self._root(word[:-1])
        return word

    def _segment(self, run: str) -> list[str]:
        """Traditional Chinese is cut where the same text in simplified characters would be."""
        plain = to_simplified(run) if self.simplified else run
        words = segment(self.segmenter, plain)
        if plain == run or len(plain) != len(run):
            return words
        return [run[a:b] for a, b in pairwise(accumulate(map(len, words), initial=0))]

    def __getstate__(self) -> dict[str, object]:
        return {setting.name: getattr(self, setting.name) for setting in fields(self)}


def _shared_start(a: str, b: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, a, b)))


def _has_stemmer(code: str) -> bool:
    try:
        Stemmer.Stemmer(stemmer_code(code))
    except KeyError:
        return False
    return True


def _decimal_mark(code: str) -> str:
    from babel import localedata, numbers  # Slow to import, and only a build needs it.

    return numbers.get_decimal_symbol(code) if localedata.exists(code) else "."
