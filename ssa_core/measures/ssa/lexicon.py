"""What the default measure knows of each word and name of one model, worked out once."""

import math
from collections.abc import Sequence

import numpy as np

from ssa_core.measures.reading import Text
from ssa_core.measures.ssa.names import Name, NameReader
from ssa_core.measures.ssa.phrases import Composer, Phrase, TermSenses
from ssa_core.measures.ssa.senses import Senses
from ssa_core.measures.ssa.settings import PhraseSettings, TextSettings
from ssa_core.measures.ssa.terms import Term, term_of, word_weight
from ssa_core.measures.ssa.unseen import Guesser, made_vectors
from ssa_core.store.caching import cached
from ssa_core.store.names import Entry
from ssa_core.store.reader import Store
from ssa_core.store.values import Word
from ssa_core.store.word_vectors import WordVectors
from ssa_core.text.phrases import phrase_hash
from ssa_core.text.words import is_number

CACHED_WORDS = 8192
UNSEEN_BURSTINESS = 0.7

# In a text, a word names a concept clearly if it is linked so often, and so much of that to one.
CLEAR_KEYPHRASENESS, CLEAR_SHARE, CLEAR_LINKS = 0.02, 0.6, 3


class Lexicon:
    """`vectors` and `term` take a `Word`, which may be a `Name`."""

    def __init__(self, store: Store, phrases: PhraseSettings, texts: TextSettings) -> None:
        self._store, self._settings = store, texts
        self.guesser, self.composer = Guesser(store), Composer(lambda: store.concepts, phrases)
        self.readers = {code: NameReader(store, code, texts) for code in store.names}
        self.vectors = cached(self._vectors, CACHED_WORDS)
        self.term = cached(self._term, CACHED_WORDS)
        self._entry = cached(self._own_entry, CACHED_WORDS)
        self._phrase = cached(self._compose, CACHED_WORDS // 2)

    def phrase(self, text: Text) -> Phrase:
        """A word's senses are those of its spelling in the text: "windows" has its own."""
        typed = dict(zip(text.stems, text.spellings, strict=True))
        terms = tuple((term, typed.get(term.stem, "")) for term in dict.fromkeys(text.words))
        return self._phrase(terms, text.language)

    def _compose(self, terms: Sequence[tuple[Word, str]], code: str) -> Phrase:
        parts = [term.text.words if isinstance(term, Name) else [term] for term, _ in terms]
        weights = [sum(map(self._phrase_weight, own or [Word("")])) for own in parts]
        with_senses = []
        for (term, typed), weight in zip(terms, weights, strict=True):
            reader, is_name = self.readers.get(code), isinstance(term, Name)
            is_link = isinstance(term, Name) and term.is_link
            entry = self._entry(term) if is_name else reader and reader.entry(typed)
            if entry:
                senses = Senses.of(entry, self._store.concepts)
                if not is_name and term.spelling.islower():  # as the corpus mostly writes it
                    senses = senses.in_lower_case()
                with_senses.append(
                    TermSenses(term, senses, weight / sum(weights), not is_name, is_link)
                )
        found = ((self.vectors(word), self._phrase_weight(word)) for own in parts for word in own)
        words = [(vectors, weight) for vectors, weight in found if vectors]
        return self.composer.phrase(words or [(self._store.zero_vectors, 1)], with_senses)

    def _phrase_weight(self, word: Word) -> float:
        """A word that its articles repeat is what they are about."""
        repeated = word.frequency and math.log1p(word.frequency / word.articles)
        return word_weight(self._store, self._settings, word) * (repeated or UNSEEN_BURSTINESS)

    def _vectors(self, word: Word) -> WordVectors | None:
        """A name's are in its commonest sense."""
        if not isinstance(word, Name):
            return self.guesser.vectors(word)
        concepts, topic, _ = self.composer.vectors(
            self._phrase(((word, ""),), ""), [0], smooth=False
        )
        parts = [own.unit_axes()[1] for part in word.text.words if (own := self.vectors(part))]
        usage = np.sum([self._store.zero_vectors.usage, *parts], axis=0)
        return made_vectors(concepts, topic, usage, self._settings.name_hubness)

    def _term(self, word: Word) -> Term:
        store, settings, entry = self._store, self._settings, self._entry(word)
        parts = (word.text.words or [Word("")]) if isinstance(word, Name) else [word]
        weights = (word_weight(store, settings, part) ** settings.name_power for part in parts)
        is_clear = entry and (
            isinstance(word, Name)
            or (
                entry.keyphraseness >= CLEAR_KEYPHRASENESS
                and entry.weights[0] >= max(CLEAR_LINKS, CLEAR_SHARE * sum(entry.weights))
            )
        )
        return term_of(
            None if is_number(word.stem) else self._vectors(word),
            sum(weights) ** (1 / settings.name_power),
            entry,
            bool(is_clear),
            store,
            settings,
        )

    def _own_entry(self, word: Word) -> Entry | None:
        if isinstance(word, Name):
            return word.entry
        code = self._store.language_of(word)
        if code not in self.readers or is_number(word.stem):
            return None
        key = word.stem.removeprefix(self._store.prefix(code))
        words = [key] if key.isalpha() else self._store.languages[code].split(word.spelling)
        return self._store.names[code].get(phrase_hash(words))
