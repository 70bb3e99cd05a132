"""Cuts a key or an answer into entities: names, runs of proper nouns, and other content words."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ssa_core.apps.grading.reading import Clause, Language, Reading, Token
from ssa_core.store.values import Word
from ssa_core.text.words import is_number

# Shares of a name's links.
MINOR_SENSE, MAIN_SENSE, DOMINANT_SENSE = 0.05, 0.2, 0.5


class Entity(NamedTuple):
    """`text` is as it was written or, for a name of several words that the model knows, folded."""

    words: Sequence[Word]
    text: str
    senses: dict[int, float]  # each concept's share of its links, commonest first
    is_proper: bool
    is_known_name: bool
    clause: Clause

    @property
    def concept(self) -> int:
        """Its commonest sense, or -1."""
        return next(iter(self.senses), -1)

    def is_thing(self, language: Language) -> bool:
        """A proper noun, or a term with an article. A verb mostly has none."""
        return self.is_proper or language.is_term(self.text, MAIN_SENSE)

    def shared_sense(self, other: "Entity") -> float:
        """How often one of two names means what the other means most often."""
        return max(self.senses.get(other.concept, 0), other.senses.get(self.concept, 0))

    def term_before(self) -> str:
        """In its clause, or "" at the start."""
        tokens = self.clause.tokens
        place = next(n for n, token in enumerate(tokens) if token.word == self.words[0])
        return tokens[place - 1].term if place else ""


def entities_of(text: Reading, language: Language) -> Iterator[Entity]:
    """In their order."""
    names = {(*name.text.words,): name.spelling for name in text.names if name.text.spellings[1:]}
    sizes = sorted({*map(len, names)} - {0})
    for clause in text.clauses:
        tokens, words = [token for token in clause.tokens if token.word], clause.words()
        runs = _proper_runs(clause, opens_text=clause is text.clauses[0])
        keys: list[str | int] = [*runs]  # The words of one entity have one key.
        for size in sizes:
            for start in range(len(words) - size + 1):
                if name := names.get((*words[start : start + size],)):
                    keys[start : start + size] = [name] * size
        for key, group in groupby(range(len(words)), keys.__getitem__):
            places = [*group]
            written = key if isinstance(key, str) else " ".join(tokens[n].written for n in places)
            yield Entity(
                words=[words[n] for n in places],
                text=written,
                senses=language.senses(written),
                is_proper=any(runs[n] > 0 for n in places),
                is_known_name=isinstance(key, str),
                clause=clause,
            )


def is_proper(word: Word) -> bool:
    """Whether the corpus mostly writes it with a capital, or lacks it."""
    return word.spelling[0].isupper() or not word.frequency


def may_be_person(entity: Entity, words: Sequence[Word], language: Language) -> bool:
    """Whether a name's words look like a given name and a surname."""
    first = language.senses(words[0].spelling)
    if first.get(entity.concept, 0) >= MAIN_SENSE or any(map(language.has_opposite, words[:-1])):
        return False  # Pacific Ocean, South Africa
    # Many share a given name, so no one concept has most of its links.
    return is_proper(words[0]) and max(first.values(), default=0) < DOMINANT_SENSE


def _proper_runs(clause: Clause, opens_text: bool) -> list[int]:
    """A number for each content word. Adjacent proper nouns share a positive one."""

    def is_proper_here(place: int, token: Token) -> bool:
        if not token.word or is_number(token.term):
            return False
        capital_tells = place > 0 or not (opens_text and token.word.frequency)
        return (token.written[0].isupper() and capital_tells) or token.word.spelling[0].isupper()

    numbers, run = [], 0
    for place, token in enumerate(clause.tokens):
        run = (run or place + 1) if is_proper_here(place, token) else 0
        if token.word:
            numbers.append(run or -place - 1)
    return numbers
