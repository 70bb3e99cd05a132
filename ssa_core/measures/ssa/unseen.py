"""A word that the corpus never had backs off to the known words that it is made of."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from ssa_core.measures.ssa.term_vectors import TermVectors, endings_of, starts_of
from ssa_core.measures.ssa.terms import HASH_SHIFT, UNSEEN
from ssa_core.store.arrays import ends_of
from ssa_core.store.caching import cached
from ssa_core.store.columns import fingerprints, places_in
from ssa_core.store.reader import Store
from ssa_core.store.values import SparseRows, Word
from ssa_core.text.language import STEM_MARK
from ssa_core.text.splits import Prefixes, best_of, splits_of
from ssa_core.text.words import is_number

RELATIVES = 3

# The length of a guess's vectors, so that it does not tie with its own root. A word that is made of
# two others, or has a prefix that no other word has, may be a name that means neither: PyTorch.
RELATIVES_LENGTH, COMPOUND_LENGTH, CHANCE_LENGTH = 0.95, 0.6, 0.1


class Guess(NamedTuple):
    """The known words that an unseen one stands on, and how far they are trusted."""

    parts: list[Word]
    length: float


class Guesser:
    """Of one model."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._prefixes = cached(self._common_prefixes, None)

    def vectors(self, words: Sequence[Word]) -> TermVectors:
        """The sums of the words' parts, which are zeros if there are none."""
        guesses = self.guesses(words)
        stems = [part.stem for guess in guesses for part in guess.parts]
        ids, columns = np.unique(self._store.word_keys.find_many(stems), return_inverse=True)
        ends = ends_of(np.array([len(guess.parts) for guess in guesses], int))
        bags, parts = (
            SparseRows(ends, columns, np.ones(len(columns))),
            TermVectors.of_words(self._store, ids),
        )
        made, hubness = parts.mixed(bags), bags.reduced(np.maximum, parts.hubness[columns])
        known = np.array([guess.length * bool(guess.parts) for guess in guesses], float)
        return made._replace(
            scales=made.scales * known[:, None],
            known=known,
            # To share a negation is no likeness, so it has no weight but where it is missed.
            idf=made.idf * [bool(word.stem) for word in words],
            hubness=np.where(hubness > 0, hubness, made.hubness),
            is_number=np.array([is_number(word.stem) for word in words], bool),
            identities=UNSEEN
            + (fingerprints([word.stem for word in words]) >> HASH_SHIFT).view("i8"),
            starts=starts_of([word.spelling for word in words]),
            endings=endings_of([word.spelling for word in words]),
        )

    def guess(self, word: Word) -> Guess:
        """Of one word."""
        return self.guesses([word])[0]

    def guesses(self, words: Sequence[Word]) -> list[Guess]:
        """From the known words with each unseen one's stem, or else those that it is made of."""
        guesses, splits = (
            [Guess([], 0)] * len(words),
            defaultdict[str, dict[int, list[list[str]]]](dict),
        )
        for place, word in enumerate(words):
            if word.stem and not is_number(word.stem):
                entries = self._store.entries(code := self._store.language_of(word))
                if keys := entries.language.relatives(word.spelling, entries)[:RELATIVES]:
                    relatives = [self._store.word(entries.prefix + key) for key in keys]
                    guesses[place] = Guess(relatives, RELATIVES_LENGTH)
                else:
                    splits[code][place] = splits_of(word.spelling)
        for code, options in splits.items():
            known = self._known(
                [*{p for own in options.values() for option in own for p in option}], code
            )
            frequencies = defaultdict(int, {part: word.frequency for part, word in known.items()})
            for place, own in options.items():
                if split := best_of(own, frequencies):
                    length = self._length(words[place].spelling, split, code)
                    guesses[place] = Guess([known[part] for part in split], length)
        return guesses

    def _known(self, parts: list[str], code: str) -> dict[str, Word]:
        """The words of some parts. A quick sieve leaves out most: they are no form and no stem."""
        store, entries = self._store, self._store.entries(code)
        stems = entries.language.snowball(parts)
        forms = [*parts, *stems, *(STEM_MARK + stem for stem in stems)]
        hashes = fingerprints([entries.prefix + form for form in forms])
        is_met = (
            np.maximum(
                *(places_in(keys.hashes, hashes) for keys in (store.word_keys, store.alias_keys))
            )
            >= 0
        )
        possible = [
            *{
                *compress(parts * 3, is_met.tolist()),
                *(part for part in parts if not part.isascii()),
            }
        ]
        keys = [entries.prefix + entries.language.part_key(part, entries) for part in possible]
        return dict(zip(possible, store.words(keys), strict=True))

    def _length(self, spelling: str, split: list[str], code: str) -> float:
        if split[1:]:
            return COMPOUND_LENGTH
        prefix = spelling.partition(split[0])[0]
        trust = self._prefixes(code).trust(prefix) if prefix else 1
        return CHANCE_LENGTH + trust * (RELATIVES_LENGTH - CHANCE_LENGTH)

    def _common_prefixes(self, code: str) -> Prefixes:
        store, words = self._store, self._store.context_stems
        if store.prefix(code):
            positions, articles, _ = store.signatures[code]
            commonest = positions[np.argsort(articles, kind="stable")[-len(words) :]]
            words = [word.spelling for word in store.words_at(commonest)]
        return Prefixes(words)
