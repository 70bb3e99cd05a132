"""Wording: the very same words, and the signs that two texts say different things."""

from collections import Counter
from collections.abc import Iterable

from ssa_core.measures.reading import Text
from ssa_core.measures.ssa.names import Name
from ssa_core.store.reader import Store
from ssa_core.text.words import is_number


def wording_score(a: Text, b: Text) -> float:
    """Dice's coefficient of all stems and stop words."""
    return 2 * sum(shared_terms(a, b).values()) / (len(a.spellings) + len(b.spellings))


def shared_terms(a: Text, b: Text) -> dict[str, int]:
    """How often both texts have each stem or stop word."""
    first, second = Counter(a.terms()), Counter(b.terms())
    return {term: min(count, second[term]) for term, count in first.items() if term in second}


def conflicts(a: Text, b: Text, store: Store) -> int:
    """One if just one text is negated, and one if each has a number that the other lacks."""
    first, second = set(a.spellings), set(b.spellings)
    numbers_clash = _has_number(first - second) and _has_number(second - first)
    return (is_negated(a, store) != is_negated(b, store)) + numbers_clash


def is_negated(text: Text, store: Store) -> bool:
    """Whether the text holds one of its language's negations, outside a name: No Doubt."""
    found = set(text.spellings).intersection(store.languages[text.language].negations)
    names = (word.text.spellings for word in text.words if isinstance(word, Name))
    return bool(found and found.difference(*names))


def _has_number(words: Iterable[str]) -> bool:
    return any(map(is_number, words))
