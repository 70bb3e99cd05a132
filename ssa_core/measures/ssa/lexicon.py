"""What the default measure knows of each word and name of one model, worked out once."""

import math
from collections.abc import Mapping, Sequence

from ssa_core.linking.senses import for_acronym
from ssa_core.measures.reading import Reader, Text
from ssa_core.measures.ssa.arrays import TermArrays
from ssa_core.measures.ssa.names import Name, NameReader
from ssa_core.measures.ssa.phrases import Composer, Phrase, TermSenses
from ssa_core.measures.ssa.senses import SENSES_WEIGHED, Senses
from ssa_core.measures.ssa.settings import PhraseSettings, TextSettings
from ssa_core.measures.ssa.terms import (
    USUAL_KEYPHRASENESS,
    Term,
    Weights,
    record_type,
    smoothed_idf,
    term_of,
    word_weights,
)
from ssa_core.measures.ssa.unseen import Guesser, made_vectors
from ssa_core.store.caching import cached
from ssa_core.store.names import Entry
from ssa_core.store.reader import Store
from ssa_core.store.values import Word
from ssa_core.store.word_vectors import WordVectors
from ssa_core.text.phrases import phrase_hash
from ssa_core.text.words import is_number

CACHED_WORDS = 8192
UNSEEN_BURSTINESS, NUMBER_WEIGHT = 0.7, 1.5  # in a phrase

# In a text, a word names a concept clearly if it is linked so often, and so much of that to one.
CLEAR_KEYPHRASENESS, CLEAR_SHARE, CLEAR_LINKS = 0.02, 0.6, 3


class Lexicon:
    """`vectors` and `term` take a `Word`, which may be a `Name`."""

    def __init__(
        self,
        store: Store,
        readers: Mapping[str, Reader],
        phrases: PhraseSettings,
        texts: TextSettings,
    ) -> None:
        self.store, self.settings = store, texts
        self._articles = store.manifest.all_articles
        self.guesser, self.composer = Guesser(store), Composer(lambda: store.concepts, phrases)
        self.readers = {code: NameReader(store, readers, code, texts) for code in store.names}
        self.vectors = cached(self._vectors, CACHED_WORDS)
        self.term = cached(self._term, CACHED_WORDS)
        self._entry = cached(self._own_entry, CACHED_WORDS)
        self._phrase = cached(self._compose, CACHED_WORDS // 2)

    def terms(self, text: Text) -> list[Term]:
        """One for each of a text's stems."""
        return [*map(self.term, {word.stem: word for word in text.words}.values())]

    def arrays(self, terms: Sequence[Sequence[Term]]) -> TermArrays:
        """Of some texts' terms."""
        zeros = self.store.zero_vectors
        return TermArrays.of(terms, record_type(len(zeros.topic), len(zeros.usage)))

    def phrase(self, text: Text) -> Phrase:
        """A word's senses are those of its spelling in the text: "windows" has its own."""
        typed = dict(zip(text.stems, text.spellings, strict=True))
        terms = tuple((term, typed.get(term.stem, "")) for term in dict.fromkeys(text.words))
        return self._phrase(terms, text.language)

    def _compose(
        self, terms: Sequence[tuple[Word, str]], code: str, most_senses: int = SENSES_WEIGHED
    ) -> Phrase:
        parts = [term.text.words if isinstance(term, Name) else [term] for term, _ in terms]
        weights = [sum(map(self._phrase_weight, own or [Word("")])) for own in parts]
        with_senses = []
        for (term, typed), weight in zip(terms, weights, strict=True):
            reader, is_name = self.readers.get(code), isinstance(term, Name)
            is_link = isinstance(term, Name) and term.is_link
            entry = self._entry(term) if is_name else reader and reader.entry(typed)
            entry = entry if is_name else for_acronym(entry or None, term.stem, self.store.title)
            if entry:
                senses = Senses.of(entry, self.store.concepts, most_senses)
                if not is_name and term.spelling.islower():  # as the corpus mostly writes it
                    senses = senses.in_lower_case()
                with_senses.append(
                    TermSenses(term, senses, weight / sum(weights), not is_name, is_link)
                )
        found = ((self.vectors(word), self._phrase_weight(word)) for own in parts for word in own)
        words = [(vectors, weight) for vectors, weight in found if vectors]
        return self.composer.phrase(words or [(self.store.zero_vectors, 1)], with_senses)

    def _phrase_weight(self, word: Word) -> float:
        """A word that its articles repeat is what they are about."""
        repeated = word.frequency and math.log1p(word.frequency / word.articles)
        idf = smoothed_idf(word.articles / self._articles)
        return (
            idf * (repeated or UNSEEN_BURSTINESS) * (NUMBER_WEIGHT if is_number(word.stem) else 1)
        )

    def _vectors(self, word: Word) -> WordVectors | None:
        """A name's are in its commonest sense."""
        if not isinstance(word, Name):
            return self.guesser.vectors(word)
        phrase = self._compose([(word, "")], "", most_senses=1)
        concepts, topic, _ = self.composer.vectors(phrase, [0], smooth=False)
        parts = [
            own.usage * own.scales[2] for part in word.text.words if (own := self.vectors(part))
        ]
        usage = sum(parts, self.store.zero_vectors.usage)
        return made_vectors(concepts, topic, usage, self.settings.name_hubness)

    def _term(self, word: Word) -> Term:
        entry, is_name = self._entry(word), isinstance(word, Name)
        links = sum(entry.weights) if entry else 0
        is_clear = entry and (
            is_name
            or (
                entry.keyphraseness >= CLEAR_KEYPHRASENESS
                and entry.weights[0] >= max(CLEAR_LINKS, CLEAR_SHARE * links)
            )
        )
        return term_of(
            word,
            (None if is_number(word.stem) else self.vectors(word)) or self.store.zero_vectors,
            self._weights(word),
            entry.concepts if entry else (),
            entry.concepts[0] if entry and is_clear else None,
            links,
            not is_name and links >= self.settings.sense_links,
        )

    def _weights(self, word: Word) -> Weights:
        if isinstance(word, Name):
            power, parts = (
                self.settings.name_power,
                map(self._weights, word.text.words or [Word("")]),
            )
            return Weights(
                *(sum(n**power for n in own) ** (1 / power) for own in zip(*parts, strict=True))
            )
        entry = self._entry(word)
        linked = (
            entry.keyphraseness
            if entry
            else 0
            if self.store.names[self.store.language_of(word)]
            else USUAL_KEYPHRASENESS
        )
        return word_weights(word, self._articles, linked, self.settings)

    def _own_entry(self, word: Word) -> Entry | None:
        if isinstance(word, Name):
            return word.entry
        code = self.store.language_of(word)
        if is_number(word.stem):
            return None
        key = word.stem.removeprefix(self.store.prefix(code))
        words = [key] if key.isalpha() else self.store.languages[code].split(word.spelling)
        return self.store.names[code].get(phrase_hash(words))
