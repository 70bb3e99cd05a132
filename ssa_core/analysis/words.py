"""From a spelling to the id of its word."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.caching import cached
from ssa_core.store.columns import fingerprints, places_in
from ssa_core.store.dbm import fingerprint
from ssa_core.store.reader import Store
from ssa_core.store.tables import ALIASES
from ssa_core.store.values import Word
from ssa_core.text.capitals import MARK
from ssa_core.text.language import STEM_MARK, Language
from ssa_core.text.words import is_number

STOP_WORD, NUMBER, CONTENT = range(3)  # a spelling's kind, whatever its case
NO_WORD = -1  # the id of a token that has no content word

_CACHED_SPELLINGS = 1 << 14
_FEW = 200  # spellings. So many are quicker one by one.


class Spelling(NamedTuple):
    """What a model makes of a folded word, whatever its case."""

    word: int | Word  # its id, or the word itself if the model lacks it
    lemma: int  # the hash of its key, which a plural shares with its singular
    kind: int
    is_negation: bool


class Dictionary:
    """Looks up the words of one language of a model, and remembers the latest."""

    def __init__(self, store: Store, code: str) -> None:
        self._store, self._key, self._prefix = store, store.entries(code).key, store.prefix(code)
        self._language = store.languages[code]
        self._negations = frozenset(self._language.negations)
        self.determiners = fingerprints(self._language.determiners)
        self.spelling = cached(self._spelling, _CACHED_SPELLINGS)
        self.word_at = cached(self._word_at, _CACHED_SPELLINGS)

    def __len__(self) -> int:
        return len(self._store.word_keys)

    def word(self, given: str | int | Word) -> Word:
        """That of a spelling whose case says nothing, or of an id. A stop word's has no stem."""
        word = self.spelling(given).word if isinstance(given, str) else given
        return self.word_at(word) if isinstance(word, int) else word

    def plain_words(self, spellings: list[str]) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
        """A short cut for many: the ids of those that are content words with a row; all hashes.

        The others get `NO_WORD`, and are left to `spelling`.
        """
        store, hashes = self._store, fingerprints(spellings)
        if len(spellings) < _FEW or self._prefix or not isinstance(self._language, Language):
            return np.full(len(spellings), NO_WORD), hashes
        ids = places_in(store.word_keys.hashes, hashes)
        aliases = np.where(ids < 0, places_in(store.alias_keys.hashes, hashes), -1)
        keys = store.columns(ALIASES).take(aliases[aliases >= 0], keys=0).targets
        ids[aliases >= 0] = store.word_keys.find_many(keys.texts())
        others = self._language.stop_set | self._negations
        is_plain = [own not in others and own[:1].isalpha() for own in spellings]
        return np.where(is_plain, ids, NO_WORD), hashes

    def are_forms(self, forms: list[str]) -> NDArray[np.bool_]:
        """Whether `form` may find each."""
        return self._store.alias_keys.find_many([self._prefix + form for form in forms]) >= 0

    def lemmas(self, ids: NDArray[np.int64]) -> NDArray[np.uint64]:
        """`Spelling.lemma` of what `plain_words` found."""
        return self._store.word_keys.hashes.take(ids)

    def form(self, form: str) -> int | Word | None:
        """The word of a form with marks of case or a hyphen, if the model has it as one."""
        if not self._store.alias(self._prefix + form):
            return None
        return self._found(self._key(form), form.lstrip(MARK))

    def _spelling(self, spelling: str) -> Spelling:
        key = spelling and self._key(spelling)
        kind = STOP_WORD if not key else NUMBER if is_number(spelling) else CONTENT
        lemma = key.removeprefix(self._prefix)
        if kind != CONTENT or STEM_MARK in lemma:
            lemma = spelling
        word = self._found(key, spelling)
        return Spelling(word, fingerprint(lemma.encode()), kind, spelling in self._negations)

    def _found(self, key: str, spelling: str) -> int | Word:
        id = self._store.word_keys.find(key) if key else NO_WORD
        return Word(key, spelling=spelling) if id is None else id

    def _word_at(self, id: int) -> Word:
        return Word("") if id == NO_WORD else self._store.word_at(id)


class BatchWords(dict[int, Word]):
    """The words of one batch, by id. Those that the model lacks get ids after all of its own."""

    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self._unseen: dict[Word, int] = {}
        self.first_unseen, self.determiners = len(dictionary), dictionary.determiners

    def id_of(self, word: int | Word) -> int:
        """From what `Dictionary` gave."""
        if isinstance(word, int):
            return word
        id = self._unseen.setdefault(word, self.first_unseen + len(self._unseen))
        self[id] = word
        return id

    def __missing__(self, id: int) -> Word:
        self[id] = word = self._dictionary.word_at(id)
        return word
