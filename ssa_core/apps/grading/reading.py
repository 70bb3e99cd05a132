"""Reads a key, a question or an answer: its words and names, in clauses."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from ssa_core.analysis.tokens import Gap
from ssa_core.apps.grading.wordlists import wordlists
from ssa_core.measures.reading import checked_text, places_in_views
from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.name_views import Name
from ssa_core.store.names import Entry, Route
from ssa_core.store.values import Word
from ssa_core.text.words import is_number

_BLANK = re.compile(r"[-–—_.…?!/\s\u200b\ufeff'\"]*")
_PAUSE = re.compile(r"(?!(?<=\b[A-Z])\. [A-Z])[,.;:!?]+(?!\w)|[，。；、]")  # not an initial's dot

_ONES = "", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"
_ROMAN = {"X" * (n // 10) + _ONES[n % 10]: n for n in range(2, 30)}  # I is mostly the pronoun.

TERM_KEYPHRASENESS = 0.05
CLEAR_KEYPHRASENESS, CLEAR_SHARE, CLEAR_LINKS = 0.02, 0.6, 3
SHORTEST_ROOT = 5  # "Inform" is no opposite of "form".


class Token(NamedTuple):
    """A word in its place."""

    written: str
    term: str  # the stem of a content word, or else the folded word
    word: Word | None  # None for a stop word


class Clause(NamedTuple):
    """`scope` has the content words that follow its negation."""

    tokens: Sequence[Token]
    is_negated: bool
    scope: Sequence[Word]

    def words(self) -> list[Word]:
        """Its content words."""
        return [token.word for token in self.tokens if token.word]

    def written(self, start: int = 0, stop: int | None = None) -> str:
        """Its words, or some of them."""
        return " ".join(token.written for token in self.tokens[start:stop])


class Reading(NamedTuple):
    """A key, a question or an answer."""

    text: str
    clauses: Sequence[Clause]
    tokens: Sequence[Token]
    words: Sequence[Word]  # the distinct content words
    names: Sequence[Name]
    verdict: bool | None  # the yes or no that it opens with: "No, it cannot."

    @classmethod
    def joined(cls, parts: Sequence["Reading"]) -> "Reading":
        """Several texts as one."""
        return cls(
            "; ".join(part.text for part in parts),
            [clause for part in parts for clause in part.clauses],
            [token for part in parts for token in part.tokens],
            [*dict.fromkeys(word for part in parts for word in part.words)],
            [name for part in parts for name in part.names],
            parts[0].verdict,
        )

    def written(self, term: Word) -> str:
        """One of its words or names, as it stands in the text."""
        words = term.text.words if isinstance(term, Name) else [term]
        typed = {token.word: token.written for token in reversed(self.tokens)}
        return " ".join(typed.get(word, word.spelling) for word in words)

    def runs(self) -> list[list[Word]]:
        """The content words, cut at each stop word."""
        runs = groupby((token.word for token in self.tokens), bool)
        return [[*filter(None, words)] for is_content, words in runs if is_content]


class Language:
    """One language of a model, as grading reads it."""

    def __init__(self, measure: Ssa, code: str) -> None:
        self._measure = measure
        self._reader = measure.readers[code]
        self.lists = wordlists(code)
        self.code, self._title = code, measure.concept_columns.title
        self._entries: dict[str, Entry | None] = {}
        self._rules = self._reader.analyzer.language
        self.negations = frozenset(self._rules.negations)
        self.decimal = self._rules.decimal
        self._symmetric = {*self._reader.read(", ".join(self.lists.symmetric)).terms()}
        self.synonyms: dict[str, list[str]] = {}
        self._opposites = defaultdict[str, set[str]](set)
        for sides in self.lists.opposites:
            first, second = (self._reader.read(", ".join(side)).terms() for side in sides)
            self.synonyms |= {term: side for side in (first, second) for term in side}
            for a, b in product(first, second):
                self._opposites[a].add(b)
                self._opposites[b].add(a)

    def read(self, text: str) -> Reading:
        """Clauses end at punctuation, and before a conjunction."""
        # `as_meant` leaves only tags that are meant.
        literal = checked_text(text).replace("<", "=")
        clauses = [*self._clauses(literal)]
        tokens = [token for clause in clauses for token in clause.tokens]
        terms = self._measure.read(literal, self._reader).words
        words = dict.fromkeys(token.word for token in tokens if token.word)
        names = [term for term in terms if isinstance(term, Name)]
        first, *rest = clauses[0].tokens if clauses else [Token("", "", None)]
        is_alone = len(first.written) > 1 and not (rest and (rest[0].word or first.word))
        verdict = self.lists.truths.get(first.written.lower()) if is_alone else None
        return Reading(text, clauses, tokens, [*words], names, verdict)

    def spellings(self, text: str) -> list[str]:
        """Its words, folded."""
        return " ".join(self._reader.read(text.replace("<", "=")).spellings).split()

    def senses(self, name: str) -> dict[int, float]:
        """Each concept's share of the links of a word or name, commonest first."""
        entry = self._entry(name)
        if not entry:
            return {}
        senses = zip(entry.concepts, entry.weights, entry.routes, strict=True)
        total = sum(entry.weights)  # To be a title's last word, as Ocean is, is not to name it.
        return {c: weight / total for c, weight, routes in senses if routes != Route.SURNAME}

    def clear_concept(self, term: Word) -> int:
        """The concept that a name means, or that a word is often and mostly linked to; or -1."""
        if isinstance(term, Name):
            return term.entry.concepts[0]
        entry = self._entry(term.spelling) if term.frequency and not is_number(term.stem) else None
        if not entry or entry.keyphraseness < CLEAR_KEYPHRASENESS:
            return -1
        is_clear = entry.weights[0] >= max(CLEAR_LINKS, CLEAR_SHARE * sum(entry.weights))
        return entry.concepts[0] if is_clear else -1

    def shortens(self, short: Word, name: Word) -> bool:
        """Whether a term starts with one of a name's words, and may mean the same: not "dog"."""
        firsts = short.text.words[:1] if isinstance(short, Name) else [short]
        if not (isinstance(name, Name) and firsts and firsts[0] in name.text.words):
            return False
        entry = short.entry if isinstance(short, Name) else self._entry(short.spelling)
        return entry is not None and name.entry.concepts[0] in entry.concepts

    def is_linked(self, name: str) -> bool:
        """Whether it is a title, or editors have linked it."""
        entry, direct = self._entry(name), Route.ANCHOR | Route.TITLE | Route.REDIRECT
        return entry is not None and any(routes & direct for routes in entry.routes)

    def is_term(self, name: str, least_share: float) -> bool:
        """Whether a common word is often linked, or to a title that needs no qualifier."""
        entry, shares = self._entry(name), self.senses(name)
        return entry is not None and any(
            shares.get(concept, 0) >= least_share
            and lower
            and (entry.keyphraseness >= TERM_KEYPHRASENESS or self._title(concept)[-1] != ")")
            for concept, lower in zip(entry.concepts, entry.lower, strict=True)
        )

    def numeral(self, written: str) -> str | None:
        """The number that a word stands for: "2" for II, two, second and 2nd."""
        lists, folded = self.lists, written.lower()
        if value := lists.numbers.get(folded) or lists.ordinals.get(folded) or _ROMAN.get(written):
            return str(value)
        return re.sub(r"(?<=\d)[a-z]{1,2}$", "", folded) if written[:1].isdigit() else None

    def respelt(self, word: str) -> str:
        """One spelling for behaviour and behavior."""
        for letters, other in self.lists.spellings.items() if len(word) > 3 else ():
            word = word[:2] + word[2:].replace(letters, other)
        return word

    def has_opposite(self, word: Word) -> bool:
        """Whether the list gives it one."""
        return word.stem in self._opposites

    def _entry(self, name: str) -> Entry | None:
        if name not in self._entries:
            self._entries[name] = self._measure.concept_columns.senses(
                self._rules.split(name), self.code
            )
        return self._entries.get(name)

    def is_content(self, word: str) -> bool:
        """Whether a word is no stop word."""
        return bool(self._reader.read(word.lower()).words)

    def is_no_answer(self, text: str) -> bool:
        """A blank, a dash or "I don't know"."""
        is_blank = _BLANK.fullmatch(text) is not None
        return is_blank or bool(self.lists.no_answer.fullmatch(" ".join(self.spellings(text))))

    def are_opposites(self, a: Token, b: Token) -> bool:
        """By the list, or by their prefixes."""
        is_listed = b.term in self._opposites.get(a.term, ())
        return is_listed or self.have_opposite_prefixes(a.written.lower(), b.written.lower())

    def swaps_roles(self, a: Sequence[str], b: Sequence[str], is_content: Sequence[object]) -> bool:
        """Whether two runs of terms differ just in who does what: "dog bites man".

        `is_content` has a truth value for each term of the first.
        """
        places = [n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y]
        if (
            len(a) != len(b)
            or len(places) != 2
            or [a[n] for n in places] != [b[n] for n in places[::-1]]
        ):
            return False
        between = slice(places[0] + 1, places[1])
        is_one_way = self.lists.conjunctions.isdisjoint(a[between]) and self._symmetric.isdisjoint(
            a[between]
        )
        return is_one_way and any(is_content[between]) and all(is_content[n] for n in places)

    def have_opposite_prefixes(self, a: str, b: str) -> bool:
        """As "stable" and "unstable", or "hypotonic" and "hypertonic"."""
        return a[-SHORTEST_ROOT:] == b[-SHORTEST_ROOT:] and any(
            x.startswith(first) and y.startswith(second) and x[len(first) :] == y[len(second) :]
            for first, second in self.lists.opposite_prefixes
            for x, y in ((a, b), (b, a))
            if len(x) >= len(first) + SHORTEST_ROOT
        )

    def are_relatives(self, a: Word, b: Word) -> bool:
        """Whether two words have one Snowball stem."""
        return len({*self._rules.snowball([a.spelling.lower(), b.spelling.lower()])}) == 1

    def _clauses(self, text: str) -> Iterator[Clause]:
        analyzed = self._reader.analyzer.analyze([text])
        (view,) = self._reader.views(analyzed)
        pauses = analyzed.starts.searchsorted([pause.start() for pause in _PAUSE.finditer(text)])
        pauses = np.append(pauses, np.flatnonzero(analyzed.gaps == Gap.END))
        after_pause = {*places_in_views(analyzed, pauses).tolist()}
        negating = {*places_in_views(analyzed, analyzed.negations.nonzero()[0]).tolist()}
        tokens, words, negations = list[Token](), iter(view.words), list[int]()
        for place, (spelling, written, stem) in enumerate(
            zip(view.spellings, view.written, view.stems, strict=True)
        ):
            word = next(words) if stem else None
            if tokens and (place in after_pause or spelling in self.lists.conjunctions):
                yield _clause(tokens, negations)
                tokens, negations = [], []
            if place in negating and " " not in spelling:
                word = None
                # "ne ... pas" is one negation, and "not ... without" two.
                if not negations or len(tokens) - negations[-1] > 2:
                    negations.append(len(tokens))
            elif spelling in self.lists.emphatic and negations[-1:] == [len(tokens) - 1]:
                negations.pop()
            tokens.append(Token(written, stem or spelling, word))
        yield from [_clause(tokens, negations)] if tokens else ()


def _clause(tokens: Sequence[Token], negations: Sequence[int]) -> Clause:
    scope = [token.word for token in tokens[negations[0] :] if token.word] if negations else []
    return Clause(tokens, len(negations) % 2 == 1, scope)
