"""The words of a class's answers, and how well any word matches each of them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from ssa_core.apps.grading.reading import Language, Reading
from ssa_core.apps.grading.settings import SETTINGS
from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.name_views import Name
from ssa_core.measures.ssa.pairings import Matcher
from ssa_core.store.rows import joined
from ssa_core.store.values import Word
from ssa_core.store.word_vectors import Floats
from ssa_core.text.words import is_number

SYNONYM = 0.99  # the match of two words on one side of the list of opposites
CLOSEST = 0.8  # that of any other two words
RELATIVES, RARE_TYPO = 0.5, 0.8  # the least share of a word's letters that each has
RARE_SHARE = 0.05  # A misspelling has less of the word's frequency.

_WORDS_AT_ONCE = 500


class Vocabulary:
    """A match of 1 means the same word. `terms` are the answers' words and names."""

    def __init__(self, measure: Ssa, answers: Sequence[Reading], language: Language) -> None:
        self._measure, self._language = measure, language
        self.terms = [*dict.fromkeys(t for own in answers for t in (*own.words, *own.names))]
        self._places = {term: place for place, term in enumerate(self.terms)}
        self._vectors = measure.term_vectors(self.terms)
        self._concepts = np.array([*map(language.clear_concept, self.terms)], int)
        self._weights: dict[Word, float] = {}
        self._rows: dict[Word, Floats] = {}
        self._forms: dict[Word, frozenset[Word]] = {}
        self._by_letter = defaultdict[str, list[Word]](list)
        self._by_spelling = defaultdict[str, list[int]](list)
        for column, term in enumerate(self.terms):
            self._by_spelling[self._standard(term)].append(column)
            self._by_letter[term.spelling[:1].lower()].append(term)

    def columns(self, terms: Iterable[Word]) -> list[int]:
        """The places of some of the terms."""
        return [self._places[term] for term in terms]

    def matches(self, words: Sequence[Word]) -> Floats:
        """Some words × the terms."""
        new = [word for word in dict.fromkeys(words) if word not in self._rows]
        for start in range(0, len(new), _WORDS_AT_ONCE):
            some = new[start : start + _WORDS_AT_ONCE]
            self._rows.update(zip(some, self._compare(some), strict=True))
        return np.array([self._rows[word] for word in words]).reshape(len(words), len(self.terms))

    def same(self, word: Word, term: Word) -> bool:
        """Whether a word is one of the terms, or means the same."""
        row = self._rows[word] if word in self._rows else self.matches([word])[0]
        return row.item(self._places[term]) > SYNONYM - 1e-6

    def forms(self, word: Word) -> frozenset[Word]:
        """The terms that are a word, in any form or spelling, or mean the same."""
        if word not in self._forms:
            same = np.flatnonzero(self.matches([word])[0] > SYNONYM - 1e-6).tolist()
            alike = self._by_letter.get(word.spelling[:1].lower(), ())
            self._forms[word] = frozenset(
                [*(self.terms[n] for n in same), *(t for t in alike if self._is_form(word, t))]
            )
        return self._forms[word]

    def among(self, words: Sequence[Word]) -> NDArray[np.bool_]:
        """Whether each term is one of some words."""
        return np.asarray((self.matches(words) >= 1).any(axis=0))

    def weights(self, words: Sequence[Word]) -> Floats:
        """Of any words."""
        if new := [word for word in dict.fromkeys(words) if word not in self._weights]:
            matcher = Matcher(self._measure.term_vectors(new), self._measure.settings, True)
            self._weights.update(zip(new, matcher.if_matched**SETTINGS.weight_power, strict=True))
        return np.array([self._weights[word] for word in words])

    def _is_form(self, word: Word, term: Word) -> bool:
        """A relative of a common word; or a misspelling so usual that the corpus has it too."""
        language, spellings = self._language, (word.spelling.lower(), term.spelling.lower())
        likeness = OSA.normalized_similarity(*spellings)
        if likeness < RELATIVES or language.have_opposite_prefixes(*spellings):
            return False
        if word.spelling.islower() and language.are_relatives(word, term):
            return True
        is_rare = term.frequency < RARE_SHARE * word.frequency
        return likeness >= RARE_TYPO and is_rare and not language.is_linked(term.spelling)

    def _compare(self, words: Sequence[Word]) -> Floats:
        vectors = joined([self._vectors, self._measure.term_vectors(words)])
        is_one_language = len(self._measure.store.languages) == 1
        columns, rows = np.split(np.arange(len(vectors.known)), [len(self.terms)])
        matches = Matcher(vectors, self._measure.settings, is_one_language).matches(rows, columns)
        are_same = self._same_things(words) | (
            vectors.identities[rows, None] == vectors.identities[columns]
        )
        alike = self._misspellings(words) | self._other_spellings(words)
        for row, column in np.argwhere((matches >= 1) | alike | are_same).tolist():
            word, term, is_same = words[row], self.terms[column], are_same[row, column]
            if self._language.have_opposite_prefixes(word.spelling, term.spelling):
                matches[row, column] = 0
            elif is_same or alike[row, column] or self._language.are_relatives(word, term):
                matches[row, column] = 1
            else:  # However close, "sulfite" is not "sulfate".
                matches[row, column] = CLOSEST
        for own, word in zip(matches, words, strict=True):
            if synonyms := self._language.synonyms.get(word.stem):
                own[[n for n, t in enumerate(self.terms) if t.stem in synonyms and own[n] < 1]] = (
                    SYNONYM
                )
        return matches.astype(np.float32)

    def _same_things(self, words: Sequence[Word]) -> NDArray[np.bool_]:
        """Some words × the terms: whether they clearly name one concept, as a short form does."""
        concepts = np.array([*map(self._language.clear_concept, words)], int)[:, None]
        same: NDArray[np.bool_] = (concepts == self._concepts) & (concepts >= 0)
        names = [(n, term) for n, term in enumerate(self.terms) if isinstance(term, Name)]
        for row, word in enumerate(words):
            for column, term in enumerate(self.terms) if isinstance(word, Name) else names:
                same[row, column] |= self._language.shortens(word, term) or self._language.shortens(
                    term, word
                )
        return same

    def _other_spellings(self, words: Sequence[Word]) -> NDArray[np.bool_]:
        """Some words × the terms: whether they are one numeral, or British and American."""
        alike = np.zeros((len(words), len(self.terms)), bool)
        for row, word in enumerate(words):
            alike[row, self._by_spelling.get(self._standard(word), [])] = True
        return alike

    def _standard(self, word: Word) -> str:
        return self._language.numeral(word.spelling) or self._language.respelt(word.stem)

    def _misspellings(self, words: Sequence[Word]) -> NDArray[np.bool_]:
        """Some words × the terms: whether the term is unseen, and spelled much like the word."""
        unseen = [n for n, t in enumerate(self.terms) if not (t.frequency or is_number(t.stem))]
        alike = np.zeros((len(words), len(self.terms)), bool)
        spellings = [w.spelling.lower() for w in words], [self.terms[n].spelling for n in unseen]
        alike[:, unseen] = cdist(*spellings, scorer=OSA.normalized_similarity) >= SETTINGS.typo
        return alike
