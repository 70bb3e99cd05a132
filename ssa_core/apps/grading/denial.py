"""Whether an answer says the opposite of a clause of the key."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations, pairwise, product

from ssa_core.apps.grading.reading import Clause, Language, Reading, Token
from ssa_core.store.values import Word

Same = Callable[[Word, Word], bool]  # of a word of the key, and one of the answer

_NEAR = 40  # words of a clause
SAME_CLAIM = 0.6  # Two clauses are about one thing if the answer's has so much of the key's.


def denied_clauses(
    key: Reading, answer: Reading, asked: Collection[str], same: Same, language: Language
) -> Iterator[Clause]:
    """Those that the answer repeats with swapped roles, or with either a negation or an opposite.

    `asked` has the stems of the question, which an answer need not repeat.
    """
    keys, answers = ({token.term for token in text.tokens} for text in (key, answer))
    for clause in key.clauses:
        lacking = [token for token in clause.tokens if token.term not in answers]
        repeats = []  # of each clause about the same thing: how much it shares, and if it agrees
        for other in answer.clauses:
            terms = ([token.term for token in own.tokens] for own in (clause, other))
            if language.swaps_roles(next(terms), next(terms), [t.word for t in clause.tokens]):
                repeats.append((len(clause.words()), False))
                continue
            theirs, added = other.words(), [t for t in other.tokens if t.term not in keys]
            turned = {a for a, b in product(lacking, added) if language.are_opposites(a, b)}
            turned |= _exchanged(clause, other, language)
            words = [t.word for t in clause.tokens if t.word and t not in turned]
            shared = [word for word in words if any(same(word, own) for own in theirs)]
            wanted = [word for word in words if word.stem not in asked] or ([] if turned else words)
            is_short = turned and len(theirs) <= 1  # "It falls."
            if is_short or sum(word in shared for word in wanted) >= SAME_CLAIM * len(wanted):
                differ = clause.is_negated != other.is_negated
                agrees = (
                    differ if turned else not (differ and _negates(clause, other, shared, same))
                )
                repeats.append((len(shared) + len(turned), agrees))
        if repeats and not max(repeats)[1]:
            yield clause


def _exchanged(key: Clause, answer: Clause, language: Language) -> set[Token]:
    """Two opposites that have changed places: "from low to high" for "from high to low"."""
    first, second = ([token.term for token in own.tokens] for own in (key, answer))
    for (i, a), (j, b) in combinations(enumerate(key.tokens[:_NEAR]), 2):
        if i and a.term in second and b.term in second and language.are_opposites(a, b):
            steps = {*pairwise(second)}
            if {(first[i - 1], b.term), (first[j - 1], a.term)} <= steps and first[i - 1] != first[
                j - 1
            ]:
                return {a, b}
    return set()


def _negates(key: Clause, answer: Clause, shared: Sequence[Word], same: Same) -> bool:
    """Whether the other clause has most of what the negated one negates.

    So "its size cannot change" does not deny "its size is fixed".
    """
    if key.is_negated:
        found = [word in shared for word in key.scope]
    else:
        found = [any(same(own, word) for own in shared) for word in answer.scope]
    if not key.words():  # "It is."
        return True
    return bool(found) and (2 * sum(found) > len(found) or sum(found) == len(key.words()))
