"""From what people type to what is looked for: words, phrases, concepts, and those to leave out."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA
from tantivy import Query

from ssa_core.analysis.terms import terms_of
from ssa_core.apps.search.engine import SCHEMA, Engine, any_of, term
from ssa_core.apps.search.indexing import term_texts
from ssa_core.linking.concepts import concept_numbers
from ssa_core.measures.reading import checked_text
from ssa_core.model import Model
from ssa_core.store.caching import cached
from ssa_core.store.values import Word
from ssa_core.store.word_vectors import Floats, unit_rows
from ssa_core.text.words import without_accents, without_qualifier

# A word that no document has stands for the documents' words that are nearest to it.
STAND_INS, STAND_INS_AMONG, LEAST_COSINE, TEMPERATURE, USAGE = 3, 30_000, 0.3, 0.06, 0.7
SYNONYM_WEIGHT = 0.4  # in the documents' own language, where half the query's words must be missing
MISSPELT = 10  # A word that the model has from so many articles is no slip of the finger.
SHORTEST_CORRECTED, TWO_SLIPS, CORRECTED_AMONG = 4, 8, 200_000  # letters; letters; words
USUAL_SENSE = 0.25  # its least share of a name's links
LONGEST_QUOTING = 25  # words. In a longer query, such as a pasted paragraph, quotes are prose.

# A sign counts at the start of a word, so -5, e-mail and a dash are prose. So is a lone quote.
CLAUSE = re.compile(
    r"""(?<![^\s(,;])(?P<sign>[-+]?)(?:
        ["“„«](?P<phrase>[^"“”„«»]+)["”“»](?!\w) | \[\[(?P<title>[^\[\]\n]+)\]\]
        | (?<=[-+])(?P<word>[^\W\d_][^\s"“”,;()]*) )""",
    re.VERBOSE,
)

_PLAIN = re.compile(r"[a-z ]*[a-z]{2} ?[.?]?")  # No capital or mark can make these other words.


class QueryWord(NamedTuple):
    """What a word of a query looks for."""

    spelling: str
    terms: Mapping[str, float]  # strongest first
    topic: Floats  # weighted
    corrected: str = ""  # the collection's word, if it was misspelt
    is_missing: bool = False  # No document has it, so its terms only stand in for it.


@dataclass
class Asked:
    """A query as one state of an index reads it."""

    words: list[QueryWord] = field(default_factory=list)
    prose: str = ""  # without its signs, and without what is to be left out
    required: list[Query] = field(default_factory=list)  # of a whole document
    excluded: list[Query] = field(default_factory=list)
    concepts: list[int] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    senses: list[tuple[str, str]] = field(default_factory=list)  # a name, and the title it means

    def corrections(self) -> dict[str, str]:
        """What was typed, and what is looked for."""
        return {w.spelling: w.corrected for w in self.words if w.corrected} | dict(self.senses)

    def notes(self) -> list[str]:
        """What its user must be told."""
        notes = (f"{typed!r} is read as {own!r}" for typed, own in self.corrections().items())
        missing = [f"no document has {own!r}" for own in self.unmatched]
        if any(word.is_missing and word.terms for word in self.words):
            missing.append("related words are looked for in the place of missing ones")
        return [*notes, *missing]


class QueryReader:
    """Of one state of an index."""

    def __init__(self, model: Model, engine: Engine) -> None:
        self._model, self._engine = model, engine
        self._language = model.analyzer(model.languages[1]).language
        self._is_bridged = model.languages[0] != model.languages[1]
        self.word, self.read = cached(self._look_up, 1 << 14), cached(self._read, 64)

    def _read(self, query: str, plain: bool) -> Asked:
        asked, text = Asked(), checked_text(query)
        asked.prose = text if plain else CLAUSE.sub(lambda found: self._take(asked, found), text)
        words = [*self._words(asked.prose)]
        asked.words = [self.word(word, False) for word in words]
        if 2 * sum(bool(word.terms) for word in asked.words) <= len(words):
            asked.words = [self.word(word, True) for word in words]
        # The words of a concept's title are only a way to rank the documents that mention it.
        typed = (
            text if plain else CLAUSE.sub(lambda found: "" if found["title"] else found[0], text)
        )
        missing = (word.spelling for word in asked.words if word.is_missing)
        if asked.concepts:
            missing = (own for own in missing if own in {w.spelling for w in self._words(typed)})
        missing = (self._as_typed(own, text) for own in missing)
        asked.unmatched = [*dict.fromkeys([*asked.unmatched, *missing])]
        return asked

    def _as_typed(self, spelling: str, text: str) -> str:
        """The model spells a word by its commonest inflection."""
        analyzer = self._model.analyzer()
        typed = analyzer.language.split(text)
        return next(
            (t for t in typed if analyzer.dictionary.word(t).spelling == spelling), spelling
        )

    def _take(self, asked: Asked, clause: re.Match[str]) -> str:
        """Notes a clause, and gives the words that it adds to the query."""
        text = clause["phrase"] or clause["title"] or clause["word"]
        is_excluded = clause["sign"] == "-"
        if (
            clause["phrase"]
            and not clause["sign"]
            and len(clause.string.split(None, LONGEST_QUOTING)) > LONGEST_QUOTING
        ):
            return text
        spellings, words = self._language.split(text), [*self._words(text)]
        if clause["title"]:
            named = self._concepts(asked, text)
            if not (named or any(map(str.isalpha, text))):
                return clause[0]  # [[1, 2]] is a matrix.
            query = any_of(term("concepts", concept) for concept in named)
            asked.concepts += named * (not is_excluded)
            text = without_qualifier(text)
        elif clause["word"] and len(words) == 1:
            word = self.word(words[0], False)
            terms = () if is_excluded and word.corrected else word.terms
            query = any_of(term("terms", own) for own in terms)
        elif len(spellings) > 1:
            spellings = spellings if is_excluded else [*map(self._respelt, spellings)]
            query = Query.phrase_query(SCHEMA, "words", [*spellings])
        elif spellings:
            query = term("words", spellings[0])
        else:
            return ""
        if not self._engine.best(query, 1):
            if clause["phrase"] and self._is_bridged and not is_excluded:
                return text  # It is in the other language, so its words are translated.
            if is_excluded or not clause["word"]:
                asked.unmatched.append(clause[0].lstrip("+"))
        (asked.excluded if is_excluded else asked.required).append(self._engine.anywhere(query))
        return "" if is_excluded else text

    def _concepts(self, asked: Asked, title: str) -> list[int]:
        """If no document mentions the title's own, the name's usual sense that one does."""
        numbers = partial(concept_numbers, self._model.store, self._model.languages[0])
        senses = self._model.senses(title) if self._model.has_names() else []
        for own in (title, *(sense.title for sense in senses if sense.share >= USUAL_SENSE)):
            named = numbers(f"[[{own}]]")
            if any(self._engine.has("concepts", concept) for concept in named):
                asked.senses += [(f"[[{title}]]", f"[[{own}]]")] * (own != title)
                return named
        return numbers(f"[[{title}]]")

    def _respelt(self, spelling: str) -> str:
        if self._engine.has("words", spelling):
            return spelling
        return (
            next((self.word(own, False).corrected for own in self._words(spelling)), "") or spelling
        )

    def _words(self, text: str) -> Iterator[Word]:
        """The parts of `invoice.pdf` are looked for only if no document has the whole."""
        analyzer = self._model.analyzer()
        if _PLAIN.fullmatch(text):  # Arrays would cost as much as the search.
            lone = [*map(analyzer.lone_word, text.rstrip(" .?").split())]
            if all(lone):
                words = (analyzer.dictionary.word(word) for _, word in filter(None, lone))
                yield from (word for word in words if word.stem)
                return
        terms = terms_of(analyzer, [text])
        for _, placed in groupby(
            zip(terms.starts.tolist(), terms.words(), strict=True), itemgetter(0)
        ):
            whole, *parts = map(itemgetter(1), placed)
            yield from parts if parts and not self._own_term(whole) else [whole]

    def _own_term(self, word: Word) -> str:
        (own,) = term_texts(self._language, [word])
        return own if self._engine.has("terms", own) else ""

    def _look_up(self, word: Word, with_synonyms: bool) -> QueryWord:
        columns, own = self._model.word_columns, self._own_term(word)
        if not own and (corrected := self._corrected(word)):
            right = self._model.analyzer(self._language.code).dictionary.word(corrected)
            if self._own_term(right):
                return self.word(right, False)._replace(spelling=word.spelling, corrected=corrected)
        is_foreign = columns.language_of(word) != self._language.code
        topic, terms = columns.weighted_topic(word), {own: 1.0} if own else {}
        if (is_foreign or (with_synonyms and not own)) and topic.any():
            theirs, stems = self._vocabulary
            cosines = theirs @ unit_rows(columns.axes([word], USAGE)[0])
            near = np.argsort(-cosines, kind="stable")[:STAND_INS]
            near = near[cosines[near] >= LEAST_COSINE]
            odds = np.exp((cosines[near] - cosines[near].max(initial=0)) / TEMPERATURE)
            weights = odds / odds.sum() * (1 if is_foreign else SYNONYM_WEIGHT * cosines[near])
            for place, weight in zip(near.tolist(), weights.tolist(), strict=True):
                terms[stems[place]] = min(1, terms.get(stems[place], 0) + weight)
        terms = dict(sorted(terms.items(), key=lambda item: -item[1]))
        return QueryWord(word.spelling, terms, topic, "", not (terms if is_foreign else own))

    def _corrected(self, word: Word) -> str:
        """The commonest of the collection's words that are the fewest slips away."""
        typed = word.spelling.lower()
        if word.articles >= MISSPELT or len(typed) < SHORTEST_CORRECTED or not typed.isalpha():
            return ""
        most = 1 + (len(typed) >= TWO_SLIPS) - (word.articles > 0 and len(typed) >= TWO_SLIPS)
        found = process.extractOne(
            without_accents(typed), self._bare, scorer=OSA.distance, score_cutoff=most
        )
        return self._spellings[found[2]] if found else ""

    @cached_property
    def _spellings(self) -> list[str]:
        """The collection's, commonest first."""
        found = self._engine.searcher.terms_with_prefix("words", "", limit=CORRECTED_AMONG)
        return [own for own, _ in found if own.isalpha() and self._language.is_content(own)]

    @cached_property
    def _bare(self) -> list[str]:
        return [*map(without_accents, self._spellings)]

    @cached_property
    def _vocabulary(self) -> tuple[Floats, list[str]]:
        """The axes and the terms of the collection's commonest words that the model knows."""
        analyzer, columns = self._model.analyzer(self._language.code), self._model.word_columns
        tokens = analyzer.analyze([" ".join(self._spellings[:STAND_INS_AMONG])])
        ids = np.unique(tokens.ids[(tokens.ids >= 0) & (tokens.ids < len(analyzer.dictionary))])
        words = columns.at(ids)
        stems = term_texts(self._language, words)
        kept = [n for n, stem in enumerate(stems) if self._engine.has("terms", stem)]
        return unit_rows(columns.axes([words[n] for n in kept], USAGE)), [stems[n] for n in kept]
