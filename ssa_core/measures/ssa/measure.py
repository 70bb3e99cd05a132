"""The default measure behind the interface of all measures."""

import math
from collections.abc import Sequence
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.base import Measure
from ssa_core.measures.reading import Reader, Text, checked_text
from ssa_core.measures.ssa.columns import ConceptColumns
from ssa_core.measures.ssa.lexicon import CACHED_WORDS, Lexicon
from ssa_core.measures.ssa.names import Name
from ssa_core.measures.ssa.phrases import PhraseVectors, phrase_evidence, share_by_form
from ssa_core.measures.ssa.settings import (
    PhraseSettings,
    TextSettings,
    WordSettings,
)
from ssa_core.measures.ssa.terms import summed_profile
from ssa_core.measures.ssa.texts import text_parts
from ssa_core.measures.ssa.wording import is_negated
from ssa_core.measures.ssa.words import pair_scores, score_of, word_evidence
from ssa_core.measures.vectors import Indices, unit
from ssa_core.store.caching import cached
from ssa_core.store.reader import Store
from ssa_core.store.tables import SSA
from ssa_core.store.values import NO_PROFILE, Profile, Word
from ssa_core.text.tokens import MAX_WORD_LENGTH
from ssa_core.text.words import is_number

FEWEST_FOR_PRODUCTS = 8  # rows, and columns
MOST_FOR_PRODUCTS = 2000  # terms of a text


class Ssa(Measure):
    """The default measure. `vectors(word)` and `term(word)` give what it knows of a word."""

    table = SSA.name

    def __init__(
        self,
        store: Store,
        words: WordSettings | None = None,
        texts: TextSettings | None = None,
        phrases: PhraseSettings | None = None,
    ) -> None:
        super().__init__(store)
        self.word_settings = words or WordSettings()
        self.text_settings = texts or TextSettings()
        self.phrase_settings = phrases or PhraseSettings()
        self.readers = {code: Reader(store, code) for code in store.languages}
        self.lexicon = Lexicon(store, self.readers, self.phrase_settings, self.text_settings)
        self.concept_columns = ConceptColumns(store)
        self.vectors, self.term = self.lexicon.vectors, self.lexicon.term
        self._cached_read = cached(self._read, CACHED_WORDS)

    def read_many(self, texts: Sequence[str], reader: Reader) -> list[Text]:
        """A name is one term. The words and phrases of single calls are remembered."""
        if len(texts) <= 2 and all(map(_is_short, map(checked_text, texts))):
            return [self._cached_read(text, reader) for text in texts]
        return self._read_many(texts, reader)

    def knows(self, word: Word) -> bool:
        """An unseen word counts if it is made of known ones, and any number can match itself."""
        return bool(word.frequency or self.vectors(word) or is_number(word.stem))

    def compares_wording(self, a: Text, b: Text) -> bool:
        """True if the texts share a word."""
        return a.shares_wording(b)

    def are_words(self, a: Text, b: Text) -> bool:
        """A negated word is a text, unless the other is negated too. A name is a phrase."""
        if len(a.words) != 1 or len(b.words) != 1:
            return False
        (x,), (y,) = a.words, b.words
        if isinstance(x, Name) or isinstance(y, Name):
            return False
        return self.knows(x) and self.knows(y) and self._negated(a) == self._negated(b)

    def phrase_share(self, a: Text, b: Text) -> float:
        """The share of a pair's score that comes from comparing the two as phrases.

        Only the comparison of texts weighs numbers on both sides, or a shared unknown word.
        """
        share = share_by_form(a, b, self.phrase_settings)
        if not share or self._negated(a) != self._negated(b):
            return 0
        if all(any(is_number(word.stem) for word in text.words) for text in (a, b)):
            return 0
        unknown = [{word for word in text.words if not self.vectors(word)} for text in (a, b)]
        if unknown[0] & unknown[1] or unknown[0] == {*a.words} or unknown[1] == {*b.words}:
            return 0
        return share

    def are_same(self, a: Text, b: Text) -> bool:
        """Wiki links must name the same concepts. A name is itself after an article, too."""
        links = [[w.stem for w in t.words if isinstance(w, Name) and w.is_link] for t in (a, b)]
        if len(a.words) == len(b.words) == 1 and isinstance(a.words[0], Name):
            return a.words[0].stem == b.words[0].stem and self._negated(a) == self._negated(b)
        return links[0] == links[1] and super().are_same(a, b)

    def profile(self, word: Word) -> Profile:
        """The word's concepts, with length 1."""
        vectors = self.vectors(word)
        return vectors.profile() if vectors else NO_PROFILE

    def vector(self, word: Word) -> NDArray[np.floating]:
        """Topic and usage, so weighted that a dot product is their evidence before hubness."""
        found, weights = self.vectors(word) or self.store.zero_vectors, self.word_settings
        topic = found.topic * (found.scales[1] * math.sqrt(weights.topic))
        return np.append(topic, found.usage * (found.scales[2] * math.sqrt(weights.usage)))

    def text_profile(self, words: Sequence[Word]) -> Profile:
        """The weighted sum of the distinct words' concepts, with length 1."""
        return unit(summed_profile([*map(self.term, dict.fromkeys(words))]))

    def score_words(self, a: Word, b: Word) -> float:
        """See `words.py`."""
        x, y = self.vectors(a), self.vectors(b)
        return score_of(word_evidence(x, y, self.word_settings)) if x and y else 0.0

    def score_word_pairs(
        self, words: Sequence[Word], firsts: Indices, seconds: Indices
    ) -> NDArray[np.float64]:
        """The very scores of `score_words`, from arrays."""
        return pair_scores(self.store.vector_rows(words), firsts, seconds, self.word_settings)

    def score_texts(self, a: Text, b: Text) -> float:
        """See `phrases.py` and `texts.py`."""
        return self.score_text_pairs([(a, b)])[0]

    def score_text_pairs(self, pairs: Sequence[tuple[Text, Text]]) -> list[float]:
        """The very scores of `score_texts`."""
        shares = [self.phrase_share(a, b) for a, b in pairs]
        rest = [pair for pair, share in zip(pairs, shares, strict=True) if share < 1]
        parts = iter(text_parts(rest, self.lexicon).T.tolist())
        scores = []
        for (a, b), share in zip(pairs, shares, strict=True):
            as_texts = sum(next(parts)) if share < 1 else 0
            as_phrases = share and score_of(
                phrase_evidence(*self.phrases(a, b), self.phrase_settings)
            )
            scores.append((1 - share) * as_texts + share * as_phrases)
        return scores

    def text_matrix(self, rows: Sequence[Text], columns: Sequence[Text]) -> NDArray[np.float64]:
        """See `matrix.py`."""
        scores = super().text_matrix(rows, columns)
        are_words = all(len(text.words) < 2 for text in (*rows, *columns))
        if are_words or min(scores.shape) < FEWEST_FOR_PRODUCTS:
            return scores
        from ssa_core.measures.ssa import matrix  # scipy is slow to import.

        def runs(texts: Sequence[Text]) -> list[tuple[list[int], matrix.Side]]:
            short = ((n, t) for n, t in enumerate(texts) if len({*t.words}) <= MOST_FOR_PRODUCTS)
            known = [n for n, text in short if any(map(self.knows, text.words))]
            sides, places = matrix.sides(map(texts.__getitem__, known), self.lexicon), iter(known)
            return [([*islice(places, len(side.texts))], side) for side in sides]

        firsts, longest_phrases = runs(rows), self.phrase_settings.words[-1]
        for (i, a), (j, b) in product(firsts, firsts if columns is rows else runs(columns)):
            scores[np.ix_(i, j)] = matrix.side_scores(a, b, longest_phrases)
        return scores

    def phrases(self, a: Text, b: Text) -> tuple[PhraseVectors, PhraseVectors]:
        """Each side's vectors, in the senses that suit the other."""
        return self.lexicon.composer.pair(self.lexicon.phrase(a), self.lexicon.phrase(b))

    def _read(self, text: str, reader: Reader) -> Text:
        return self._read_many([text], reader)[0]

    def _read_many(self, texts: Sequence[str], reader: Reader) -> list[Text]:
        return self.lexicon.readers[reader.code].read_many(texts)

    def _negated(self, text: Text) -> bool:
        return len(text.spellings) > 1 and is_negated(text, self.store)


def _is_short(text: str) -> bool:
    return len(text) <= MAX_WORD_LENGTH and text.count(" ") < 4
