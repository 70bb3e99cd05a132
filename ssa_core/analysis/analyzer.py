"""Turns a batch of texts into `Tokens`, with one language of a model."""

import reprlib
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.cleaning import Cleaned, clean
from ssa_core.analysis.scanning import cases_of, gaps_before, scan
from ssa_core.analysis.tokens import Ints, Tokens, Types
from ssa_core.analysis.words import CONTENT, NO_WORD, STOP_WORD, BatchWords, Dictionary
from ssa_core.store.arrays import ends_of
from ssa_core.store.reader import Store
from ssa_core.store.values import Word
from ssa_core.text.capitals import MARK, Case, Shape, first_halves
from ssa_core.text.tokens import Token

BATCH_LENGTH = 5_000_000  # characters. Most of the work is for each distinct word of a batch.

Cases = NDArray[np.uint8]


class Analyzer:
    """Reads one language of a model. A text has the same words in any batch."""

    def __init__(self, store: Store, code: str) -> None:
        self.code, self.language = code, store.languages[code]
        self.dictionary = Dictionary(store, code)

    def analyze(self, texts: Sequence[str]) -> Tokens:
        """The texts' words. Memory grows with the batch: see `batches`."""
        cleaned = [clean(text, self._is_word) for text in texts]
        plain = [text for text, _ in cleaned]
        scanned = scan(plain, self.language)

        # Punctuation goes, once it has told the words' case and the gaps between them.
        (words,) = (scanned.shapes >= Shape.PLAIN.value).nonzero()
        type_ids, owners = scanned.tokens.take(words), scanned.texts.take(words)
        sizes = np.bincount(owners, minlength=len(texts))
        text_ends = ends_of(sizes)
        cases = cases_of(plain, scanned, sizes).take(words)
        halves = words.searchsorted(first_halves(scanned.shapes))
        gaps, opens = gaps_before(scanned, words)
        starts, stops = scanned.starts.take(words), scanned.stops.take(words)
        _restore_places(starts, stops, cleaned, text_ends)

        # A word has the id of its spelling, unless its capitals or a hyphen make it another.
        vocabulary = BatchWords(self.dictionary)
        types = self._types(scanned.types, vocabulary)
        ids = types.ids.take(type_ids)
        _mark_sure_capitals(cases, types, type_ids, text_ends)
        self._tell_by_case(ids, vocabulary, types, type_ids, cases)
        compounds = self._join_halves(ids, vocabulary, types, type_ids, halves)
        return Tokens(
            types=types,
            vocabulary=vocabulary,
            plain_texts=plain,
            text_ends=text_ends,
            compounds=compounds,
            ids=ids,
            type_ids=type_ids,
            texts=owners,
            starts=starts,
            stops=stops,
            shapes=scanned.shapes.take(words),
            gaps=gaps,
            opens=opens,
        )

    def lone_word(self, text: str) -> tuple[str, int | Word] | None:
        """A short cut, with no arrays, for a text that is one word: its spelling, and its word."""
        tokens = self.language.tokens(text) if text.isalpha() else []
        if len(tokens) != 1 or tokens[0].written != text:
            return None
        _, spelling, shape = tokens[0]
        case = Case.TITLE if shape is Shape.TITLE else Case.UPPER
        word = None if shape is Shape.PLAIN else self.dictionary.form(case.form(spelling))
        return spelling, self.dictionary.spelling(spelling).word if word is None else word

    def _is_word(self, written: str) -> bool:
        spelling = " ".join(self.language.split(written))
        return self.dictionary.word(spelling).frequency > 0 or spelling in self.language.stop_words

    def _types(self, tokens: list[Token], vocabulary: BatchWords) -> Types:
        spellings = [token.spelling for token in tokens]
        ids, hashes = self.dictionary.plain_words(spellings)
        lemmas, kinds = hashes.copy(), np.full(len(tokens), CONTENT, np.int8)
        lemmas[ids != NO_WORD] = self.dictionary.lemmas(ids[ids != NO_WORD])
        negations, (others,) = np.zeros(len(tokens), bool), (ids == NO_WORD).nonzero()
        if len(others):
            found = (self.dictionary.spelling(spellings[place]) for place in others.tolist())
            words, keys, kinds[others], negations[others] = zip(*found, strict=True)
            lemmas[others] = np.array(keys, np.uint64)
            ids[others] = [*map(vocabulary.id_of, words)]
        return Types(tokens, ids, hashes, lemmas, kinds, negations)

    def _tell_by_case(
        self, ids: Ints, vocabulary: BatchWords, types: Types, type_ids: Ints, cases: Cases
    ) -> None:
        """Gives US, May and AIDS their own ids, where their capitals are clear."""
        (places,) = cases.nonzero()
        if len(places):
            forms = type_ids.take(places) * len(Case) + cases.take(places)
            form_ids = types.ids.repeat(len(Case))
            (used,) = np.bincount(forms).nonzero()
            parts = (own.tolist() for own in np.divmod(used, len(Case)))
            marked = [
                MARK * case + types.tokens[n].spelling for n, case in zip(*parts, strict=True)
            ]
            for place in np.flatnonzero(self.dictionary.are_forms(marked)).tolist():
                if (word := self.dictionary.form(marked[place])) is not None:
                    form_ids[used[place]] = vocabulary.id_of(word)
            ids[places] = form_ids.take(forms)

    def _join_halves(
        self, ids: Ints, vocabulary: BatchWords, types: Types, type_ids: Ints, halves: Ints
    ) -> Ints:
        """Makes one word of two halves that the model has as one, and says where it did."""
        joined = []
        pairs = zip(type_ids[halves].tolist(), type_ids[halves + 1].tolist(), strict=True)
        for place, (first, second) in zip(halves.tolist(), pairs, strict=True):
            head, tail = types.tokens[first].spelling, types.tokens[second].spelling
            word = self.dictionary.form(f"{head}-{tail}")
            if word is None:  # e-mailed
                word = self.dictionary.form(f"{head}-{self.language.snowball([tail])[0]}")
            if word is not None:
                ids[place : place + 2] = vocabulary.id_of(word), NO_WORD
                joined.append(place)
        return np.array(joined, np.int64)


def batches(texts: Iterable[str], characters: int = BATCH_LENGTH) -> Iterator[list[str]]:
    """Some texts at a time, so that the analysis of any number takes bounded memory."""
    batch, length = [], 0
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"a text must be a str, not {reprlib.repr(text)}")
        batch.append(text)
        length += len(text) + 1
        if length >= characters:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch


def _mark_sure_capitals(cases: Cases, types: Types, type_ids: Ints, text_ends: Ints) -> None:
    """Where something else says as much as capitals: the dots of "u.s.", and "vitamin a"."""
    has_dots = [token.written[1:].endswith(".") for token in types.tokens]
    if any(has_dots):
        cases[np.array(has_dots).take(type_ids) & (cases == 0)] = Case.UPPER.value
    # No article ends a text, so a last letter after a content word is a letter.
    is_letter = [len(token.spelling) == 1 for token in types.tokens]
    if any(is_letter):
        lasts = text_ends[1:][text_ends[1:] - text_ends[:-1] > 1] - 1
        follows_content = types.kinds.take(type_ids[lasts - 1]) != STOP_WORD
        cases[lasts[np.array(is_letter).take(type_ids[lasts]) & follows_content]] = Case.UPPER.value


def _restore_places(starts: Ints, stops: Ints, cleaned: list[Cleaned], text_ends: Ints) -> None:
    for number, text in enumerate(cleaned):
        if text.rounds:
            words = slice(text_ends[number], text_ends[number + 1])
            starts[words], stops[words] = text.original_places(starts[words], stops[words])
