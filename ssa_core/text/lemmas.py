"""Dictionary forms, from simplemma's lists."""

from collections.abc import Callable

from simplemma.strategies import LOW_MEMORY_DICTIONARY_FACTORY, DictionaryLookupStrategy
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from ssa_core.text.codes import standard_code
from ssa_core.text.language import Language

_LISTS = dict.fromkeys(("sr", "hr", "bs", "sh"), "hbs")

Lemmatizer = Callable[[str], str | None]


def has_lemmas(code: str) -> bool:
    """Whether there is a list for a language."""
    return _list_of(code) in SUPPORTED_LANGUAGES


def lemmatizer(language: Language) -> Lemmatizer | None:
    """From a written word to its folded lemma, if listed. None for a language with no list."""
    if not has_lemmas(language.code):
        return None
    code, lists = _list_of(language.code), DictionaryLookupStrategy(LOW_MEMORY_DICTIONARY_FACTORY)
    return lambda word: (lemma := lists.get_lemma(word, code)) and language.fold(lemma)


def _list_of(code: str) -> str:
    return _LISTS.get(code, standard_code(code))
