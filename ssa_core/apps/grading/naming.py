"""Whether an answer names the things that its key names, or others in their place.

Relatedness cannot tell: Mars is as close to Saturn as a synonym would be. The wiki's links can,
since two names of one thing lead to one concept.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ssa_core.apps.grading.entities import (
    MAIN_SENSE,
    MINOR_SENSE,
    Entity,
    entities_of,
    is_proper,
    may_be_person,
)
from ssa_core.apps.grading.findings import Flag
from ssa_core.apps.grading.reading import Language, Reading
from ssa_core.apps.grading.typed import differ_by_case
from ssa_core.apps.grading.vocabulary import Vocabulary
from ssa_core.store.values import Word

SAME_KIND = 0.2  # the least match of a thing that takes another's place
SHORT_CLAUSE = 5  # content words. In a longer one, another term is as often a synonym.
FEW_ENTITIES = 2  # An answer with no more of its own only names something, and describes nothing.


class Naming(NamedTuple):
    """What one answer does with the things of a key."""

    same: dict[Word, Word]  # for each word of a thing that it names: the answer's word for that
    words: list[Word]  # all that it names them with
    wrong: list[Entity]  # those that it replaces, or lacks though they are the whole key
    flag: Flag | None

    @classmethod
    def joined(cls, parts: Sequence["Naming"]) -> "Naming":
        """Of several points. What is wrong with one goes before a doubt about another."""
        flagged = [part for part in parts if part.wrong] or parts
        return cls(
            {word: term for part in parts for word, term in part.same.items()},
            [word for part in parts for word in part.words],
            [thing for part in parts for thing in part.wrong],
            next((part.flag for part in flagged if part.flag), None),
        )


class KeyThings:
    """Those of one point of a key, but for those that the question gives away."""

    def __init__(
        self,
        point: Reading,
        key: Reading,
        question: Reading,
        vocabulary: Vocabulary,
        languages: tuple[Language, Language],
    ) -> None:
        """`languages` are the key's and the answers'."""
        self._point, self._vocabulary, self._languages = point, vocabulary, languages
        self._forms = vocabulary.forms
        self._asked = {word.stem for word in question.words}
        if self._asked.issuperset(word.stem for word in point.words):  # It offers a choice.
            self._asked = set()
        vocabulary.matches([*key.words, *question.words])  # all at once, which is quicker
        self._given = {own for word in (*key.words, *question.words) for own in self._forms(word)}
        self._given_names = {name.spelling for name in (*key.names, *question.names)}
        asks = {token.written.lower() for token in question.tokens}
        self._asks_who = not asks.isdisjoint(languages[0].lists.persons)
        self._asks_where = not (self._asks_who or asks.isdisjoint(languages[0].lists.places))
        self._numerals = {languages[0].numeral(t.written) for t in (*key.tokens, *question.tokens)}
        self._written = {token.written for token in (*key.tokens, *question.tokens)}
        entities = [e for e in entities_of(point, languages[0]) if not self._is_asked(e)]
        self._things = [entity for entity in entities if entity.is_thing(languages[0])]
        # Across languages a translation is only a related word, so that one must still count.
        self._is_one_language = languages[0].code == languages[1].code
        self._is_whole = self._is_one_language and len(entities) == len(self._things) == 1

    @property
    def proper_words(self) -> set[Word]:
        """No merely related word stands in for these."""
        things = self._things if self._is_one_language else ()
        return {word for thing in things if thing.is_proper for word in thing.words}

    def naming(self, answer: Reading) -> Naming:
        """Of one answer."""
        theirs = [*entities_of(answer, self._languages[1])] if self._things else []
        same, used, lacking = dict[Word, Word](), list[Word](), list[Entity]()
        for thing, candidates in zip(self._things, self._candidates(theirs), strict=True):
            if words := self._words_for(thing, candidates):
                same |= dict.fromkeys(thing.words, words[-1])
                used += words
            else:
                lacking.append(thing)
        if recased := [*self._in_another_case(answer)]:
            return Naming(same, used, recased, Flag.CAPITALS)
        taken, words_of_answer = {*used}, {*answer.words}
        if renumbered := [*self._with_another_number(answer, words_of_answer)]:
            return Naming(same, used, renumbered, Flag.OTHER_THING)
        new = [other for other in theirs if other.words[-1] not in taken and self._is_new(other)]
        if replaced := [t for t in lacking if self._is_replaced(t, new, words_of_answer)]:
            return Naming(same, used, replaced, Flag.OTHER_THING)
        # A long answer may describe a common thing without naming it.
        if lacking and self._is_whole and (lacking[0].is_proper or len(new) <= FEW_ENTITIES):
            has_part = any(self._forms(word) & words_of_answer for word in lacking[0].words)
            return Naming(same, used, lacking, Flag.CLOSE if has_part else Flag.OTHER_WORDS)
        return Naming(same, used, [], self._doubt(used, new) if self._is_whole and used else None)

    def _doubt(self, used: Sequence[Word], new: Sequence[Entity]) -> Flag | None:
        """Of an answer that names the one thing of the key."""
        (thing,) = self._things
        if thing.is_proper and any(e.is_proper and self._is_same_kind(thing, e) for e in new):
            return Flag.SEVERAL
        last = self._languages[0].senses(thing.words[-1].spelling)
        is_last_alone = thing.words[1:] and [*used] == thing.words[-1:]
        # Leone is no surname.
        is_guess = is_last_alone and last.get(thing.concept, 0) < MINOR_SENSE
        return Flag.CLOSE if is_guess and not self._asks_who else None

    def _is_asked(self, entity: Entity) -> bool:
        return all(word.stem in self._asked for word in entity.words)

    def _is_new(self, other: Entity) -> bool:
        """Whether neither the key nor the question has an answer's entity."""
        is_new_name = other.is_known_name and other.text not in self._given_names
        return is_new_name or not self._given.issuperset(other.words)

    def _candidates(self, theirs: Sequence[Entity]) -> Iterator[list[Entity]]:
        """For each thing: the answer's entities that share a word or a sense with it."""
        by_mark = defaultdict[object, dict[str, Entity]](dict)
        for other in theirs:
            for mark in (*other.words, *other.senses, other.words[0].spelling.replace(".", "")):
                by_mark[mark][other.text] = other
        for thing in self._things:
            forms = sorted(own for word in thing.words for own in self._forms(word))
            marks = (*thing.senses, *forms, _initials(thing))
            yield [*{t: e for mark in marks for t, e in by_mark.get(mark, {}).items()}.values()]

    def _words_for(self, thing: Entity, candidates: Sequence[Entity]) -> Sequence[Word]:
        """Those with which an answer names a thing, if it does."""
        for other in candidates:
            if (
                thing.shared_sense(other) >= MAIN_SENSE
                or [word.spelling.replace(".", "") for word in other.words] == [_initials(thing)]
                or self._is_same_person(thing, other)
            ):
                return other.words
        free = {w for other in candidates if not self._hides(thing, other) for w in other.words}
        found = [self._forms(word) & free for word in thing.words]
        return [*map(min, found)] if all(found) else []

    def _hides(self, thing: Entity, other: Entity) -> bool:
        """Whether it names something else by the thing's words: South Africa, not River Nile."""
        if not (other.is_known_name and thing.senses and (thing.is_proper or self._is_whole)):
            return False
        forms = {own for word in thing.words for own in self._forms(word)}
        added = [word for word in other.words if word not in forms]
        if not added and len(other.text.split()) == len(thing.text.split()):
            return False  # World War 2
        if thing.is_proper and len(added) == 1 == len(other.words) - len(thing.words):
            is_common = added[0].spelling.isalpha() and not is_proper(added[0])
            if is_common and not self._languages[1].has_opposite(added[0]):
                return False
        return thing.shared_sense(other) < MINOR_SENSE and not self._is_asked(other)

    def _is_same_person(self, thing: Entity, other: Entity) -> bool:
        """One surname, and no given name against another."""
        language = self._languages[0]
        ours, theirs = (
            [word for word in entity.words if word.spelling.lower() not in language.lists.titles]
            for entity in (thing, other)
        )
        if not (thing.is_proper and ours and theirs and theirs[-1] in self._forms(ours[-1])):
            return False
        if len(ours) == len(theirs) == 1:
            return not other.is_known_name
        is_ours_longer = len(ours) >= len(theirs)
        full, long, short = (thing, ours, theirs) if is_ours_longer else (other, theirs, ours)
        if len(long) > len(short) > 1 and long[-len(short) :] == short and is_proper(long[0]):
            return is_proper(long[-1])  # van Gogh
        our_names, their_names = (
            [word for word in words[:-1] if is_proper(word) or not word.spelling[1:]]
            for words in (ours, theirs)
        )
        agree = not (our_names and their_names) or any(
            own in self._forms(word) or own.spelling.lower() == word.spelling[0].lower()
            for word in our_names
            for own in their_names
        )
        is_linked = language.senses(long[-1].spelling).get(full.concept, 0) >= MINOR_SENSE
        return agree and (
            is_linked or (may_be_person(full, long, language) and not self._asks_where)
        )

    def _is_replaced(self, thing: Entity, new: Sequence[Entity], answer: set[Word]) -> bool:
        """A proper noun by any other of its kind. A common one only if that is all that differs."""
        if not self._is_one_language:
            rivals = [other for other in new if thing.is_proper and other.senses]
        elif thing.is_proper:
            rivals = [other for other in new if other.is_proper]
        elif self._is_whole:
            rivals = [*new] if len(new) <= FEW_ENTITIES else []
        else:
            rivals = [*new] if len(new) == 1 and new[0].term_before() == thing.term_before() else []
            rivals = rivals if len(thing.clause.words()) <= SHORT_CLAUSE else []
            rivals = rivals if rivals and self._has_rest(self._point.words, thing, answer) else []
        return any(
            other.is_thing(self._languages[1]) and self._is_same_kind(thing, other)
            for other in rivals
        )

    def _has_rest(self, words: Sequence[Word], thing: Entity, answer: set[Word]) -> bool:
        rest = (word for word in words if word not in thing.words and word.stem not in self._asked)
        return all(self._forms(word) & answer for word in rest)

    def _is_same_kind(self, thing: Entity, other: Entity) -> bool:
        """They are related, or are two proper nouns in one place of one clause."""
        if thing.is_proper and not other.is_proper:
            return False
        matches = self._vocabulary.matches(thing.words)[:, self._vocabulary.columns(other.words)]
        return bool(matches.max() >= SAME_KIND) or (
            thing.is_proper and self._has_rest(thing.clause.words(), thing, {*other.clause.words()})
        )

    def _with_another_number(self, answer: Reading, words: set[Word]) -> Iterator[Entity]:
        """Each number of a short clause that the answer repeats with another: the second law."""
        said = {self._languages[1].numeral(token.written) for token in answer.tokens}
        for clause in self._point.clauses if said - self._numerals - {None} else ():
            for own, _, word in clause.tokens if len(clause.words()) <= SHORT_CLAUSE else ():
                number = Entity([word] if word else [], own, {}, False, False, clause)
                is_lacking = self._languages[0].numeral(own) not in {*said, None}
                if is_lacking and self._has_rest(clause.words(), number, words):
                    yield number

    def _in_another_case(self, answer: Reading) -> Iterator[Entity]:
        """Each unit, compound or genotype that the answer's capitals make another."""
        written = {token.written for token in answer.tokens}
        others = {own.lower(): own for own in sorted(written - self._written)}
        for clause in self._point.clauses:
            for own, _, word in clause.tokens:
                is_symbol = own[1:] and (word or own[1:].isupper()) and own not in written
                if is_symbol and differ_by_case(own, others.get(own.lower(), own)):
                    yield Entity([word] if word else [], own, {}, True, False, clause)


def _initials(thing: Entity) -> str:
    """As in FDR. One word has none."""
    initials = "".join(word[0] for word in thing.text.upper().split())
    return initials if initials[1:] else ""
