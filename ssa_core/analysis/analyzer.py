"""Turns a batch of texts into `Tokens`, with one language of a model."""

import reprlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.cleaning import Cleaned, clean
from ssa_core.analysis.scanning import cases_of, gaps_before, scan
from ssa_core.analysis.tokens import (
    CONTENT,
    NO_WORD,
    NUMBER,
    STOP_WORD,
    Ints,
    Tokens,
    Types,
)
from ssa_core.store.arrays import ends_of
from ssa_core.store.caching import cached
from ssa_core.store.dbm import fingerprint
from ssa_core.store.reader import Store
from ssa_core.store.values import Word
from ssa_core.text.capitals import MARK, Case, Shape, first_halves
from ssa_core.text.language import STEM_MARK
from ssa_core.text.words import is_number

BATCH_LENGTH = 5_000_000  # characters. Most of the work is for each distinct word of a batch.

_CACHED_SPELLINGS = 1 << 16
_NOTHING = Word("")
_PLAIN, _UPPER = Shape.PLAIN.value, Case.UPPER.value


class Spelling(NamedTuple):
    """What a model makes of a folded word, whatever its case. See `Types`."""

    word: Word
    hash: int
    lemma: int
    kind: int
    is_negation: bool


class Analyzer:
    """Reads one language of a model. A text has the same words in any batch."""

    def __init__(self, store: Store, code: str) -> None:
        self.code, self.language = code, store.languages[code]
        self._store, self._prefix = store, store.prefix(code)
        self._spelling = cached(self._look_up, _CACHED_SPELLINGS)
        self._form = cached(self._look_up_form, _CACHED_SPELLINGS)
        self._negations = frozenset(self.language.negations)

    def analyze(self, texts: Sequence[str]) -> Tokens:
        """The texts' words. Memory grows with the batch: see `batches`."""
        cleaned = [clean(text, self._is_word) for text in texts]
        plain = [text for text, _ in cleaned]
        scanned = scan(plain, self.language)
        (places,) = (scanned.shapes >= _PLAIN).nonzero()
        type_ids, owners = scanned.tokens.take(places), scanned.texts.take(places)
        sizes = np.bincount(owners, minlength=len(texts))
        text_ends = ends_of(sizes)

        spellings = [self._spelling(token.spelling) for token in scanned.types]
        words, hashes, lemmas, kinds, negations = [*zip(*spellings, strict=True)] or [()] * 5
        types = Types(
            scanned.types,
            np.array(hashes, np.uint64),
            np.array(lemmas, np.uint64),
            np.array(kinds, np.int8),
            np.array(negations, bool),
        )
        vocabulary = {_NOTHING: NO_WORD}
        type_words = [vocabulary.setdefault(word, len(vocabulary)) for word in words]
        ids = np.array(type_words, np.int64).take(type_ids)

        cases = cases_of(plain, scanned, sizes).take(places)
        _mark_sure_capitals(cases, types, type_ids, text_ends)
        self._tell_by_case(ids, vocabulary, types, type_ids, cases)
        halves = places.searchsorted(first_halves(scanned.shapes))
        compounds = self._join_halves(ids, vocabulary, types, type_ids, halves)

        starts, stops = scanned.starts.take(places), scanned.stops.take(places)
        _restore_places(starts, stops, cleaned, text_ends)
        gaps, opens = gaps_before(scanned, places)
        return Tokens(
            types=types,
            vocabulary=[*vocabulary],
            text_ends=text_ends,
            cased_texts=np.array([not (t.isupper() or t == t.lower()) for t in plain], bool),
            compounds=compounds,
            ids=ids,
            type_ids=type_ids,
            texts=owners,
            starts=starts,
            stops=stops,
            shapes=scanned.shapes.take(places),
            gaps=gaps,
            opens=opens,
        )

    def word(self, spelling: str) -> Word:
        """That of a folded word whose case says nothing. A stop word's has no stem."""
        return self._spelling(spelling).word

    def _look_up(self, spelling: str) -> Spelling:
        if not spelling:
            return Spelling(_NOTHING, 0, 0, STOP_WORD, False)
        (key,) = self._store.stems([spelling], self.code)
        kind = STOP_WORD if not key else NUMBER if is_number(spelling) else CONTENT
        lemma = key.removeprefix(self._prefix)
        if kind != CONTENT or STEM_MARK in lemma:
            lemma = spelling
        return Spelling(
            self._store.word(key, spelling) if key else _NOTHING,
            fingerprint(spelling.encode()),
            fingerprint(lemma.encode()),
            kind,
            spelling in self._negations,
        )

    def _look_up_form(self, form: str) -> Word | None:
        """The word of a form with marks of case or a hyphen, if the model has it as one."""
        if not self._store.entries(self.code).alias(form):
            return None
        (key,) = self._store.stems([form], self.code)
        return self._store.word(key, form.lstrip(MARK))

    def _is_word(self, written: str) -> bool:
        spelling = " ".join(self.language.split(written))
        return bool(self.word(spelling).frequency) or spelling in self.language.stop_words

    def _tell_by_case(
        self,
        ids: Ints,
        vocabulary: dict[Word, int],
        types: Types,
        type_ids: Ints,
        cases: NDArray[np.uint8],
    ) -> None:
        """Gives US, May and AIDS their own ids, where their capitals are clear."""
        (places,) = cases.nonzero()
        if len(places):
            forms = type_ids.take(places) * len(Case) + cases.take(places)
            form_ids = np.full(len(types.tokens) * len(Case), -1)
            for form in np.bincount(forms).nonzero()[0].tolist():
                number, case = divmod(form, len(Case))
                if word := self._form(MARK * case + types.tokens[number].spelling):
                    form_ids[form] = vocabulary.setdefault(word, len(vocabulary))
            found = form_ids.take(forms)
            ids[places[found >= 0]] = found[found >= 0]

    def _join_halves(
        self, ids: Ints, vocabulary: dict[Word, int], types: Types, type_ids: Ints, halves: Ints
    ) -> Ints:
        """Makes one word of two halves that the model has as one, and says where it did."""
        joined = []
        pairs = zip(type_ids[halves].tolist(), type_ids[halves + 1].tolist(), strict=True)
        for place, (first, second) in zip(halves.tolist(), pairs, strict=True):
            head, tail = types.tokens[first].spelling, types.tokens[second].spelling
            word = self._form(f"{head}-{tail}")
            if word := word or self._form(f"{head}-{self.language.snowball([tail])[0]}"):
                ids[place : place + 2] = vocabulary.setdefault(word, len(vocabulary)), NO_WORD
                joined.append(place)
        return np.array(joined, np.int64)


def batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Some texts at a time, so that the analysis of any number takes bounded memory."""
    batch, length = [], 0
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"a text must be a str, not {reprlib.repr(text)}")
        batch.append(text)
        length += len(text) + 1
        if length >= BATCH_LENGTH:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch


def _mark_sure_capitals(
    cases: NDArray[np.uint8], types: Types, type_ids: Ints, text_ends: Ints
) -> None:
    """Where something else says as much as capitals: the dots of "u.s.", and "vitamin a"."""
    has_dots = [token.written[1:].endswith(".") for token in types.tokens]
    if any(has_dots):
        cases[np.array(has_dots).take(type_ids) & (cases == 0)] = _UPPER
    # No article ends a text, so a last letter after a content word is a letter.
    is_letter = [len(token.spelling) == 1 for token in types.tokens]
    if any(is_letter):
        lasts = text_ends[1:][text_ends[1:] - text_ends[:-1] > 1] - 1
        follows_content = types.kinds.take(type_ids[lasts - 1]) != STOP_WORD
        cases[lasts[np.array(is_letter).take(type_ids[lasts]) & follows_content]] = _UPPER


def _restore_places(starts: Ints, stops: Ints, cleaned: list[Cleaned], text_ends: Ints) -> None:
    for number, text in enumerate(cleaned):
        if text.rounds:
            own = slice(text_ends[number], text_ends[number + 1])
            starts[own], stops[own] = text.original_places(starts[own], stops[own])
