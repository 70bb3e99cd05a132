"""Wording: the very same words, and the signs that two texts say different things."""

from collections import Counter
from typing import Any, NamedTuple

from ssa_core.measures.reading import Text
from ssa_core.measures.ssa.names import Name
from ssa_core.store.reader import Store
from ssa_core.text.words import is_number


class Wording(NamedTuple):
    """Of a pair. Each field may also be an array, for many pairs."""

    dice: Any  # of all stems and stop words
    words: Any  # the distinct ones of the shorter text; 0 between two languages
    one_is_negated: Any
    numbers_clash: Any  # Each text has a number that the other lacks.


def wording_of(a: Text, b: Text, store: Store) -> Wording:
    """Compares two texts."""
    first, second = {*a.spellings}, {*b.spellings}
    return Wording(
        2 * sum(shared_terms(a, b).values()) / (len(a.spellings) + len(b.spellings)),
        min(len(first), len(second)) * (a.language == b.language),
        is_negated(a, store) != is_negated(b, store),
        any(map(is_number, first - second)) and any(map(is_number, second - first)),
    )


def shared_terms(a: Text, b: Text) -> dict[str, int]:
    """How often both texts have each stem or stop word."""
    first, second = a.terms(), b.terms()
    if len(first) + len(second) < 100:  # For so few, a `Counter` is slower.
        return {t: min(first.count(t), second.count(t)) for t in first if t in second}
    return Counter(first) & Counter(second)


def is_negated(text: Text, store: Store) -> bool:
    """Whether the text holds one of its language's negations, outside a name: No Doubt."""
    found = set(text.spellings).intersection(store.languages[text.language].negations)
    names = (word.text.spellings for word in text.words if isinstance(word, Name))
    return bool(found and found.difference(*names))
