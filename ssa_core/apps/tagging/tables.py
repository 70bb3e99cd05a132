"""What is worked out once for a vocabulary: its names, its terms' concepts, and their vectors."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.analyzer import Analyzer
from ssa_core.analysis.tokens import Hashes, Ints, Tokens
from ssa_core.apps.tagging.names import Irregular, TermNames, names_in
from ssa_core.apps.words import Words
from ssa_core.errors import FileError
from ssa_core.io.vocabularies import NO_CONCEPT, Term
from ssa_core.linking.concepts import WIKIDATA_ID, concept_numbers
from ssa_core.linking.coreference import NO_LINK
from ssa_core.linking.senses import entry_of
from ssa_core.model import Model
from ssa_core.store.arrays import ends_of
from ssa_core.store.columns import fingerprints
from ssa_core.store.tables import WIKIDATA
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import Floats, unit_rows
from ssa_core.text.language import Language
from ssa_core.text.lemmas import lemmatizer
from ssa_core.text.words import without_qualifier

# A term clearly is a concept if the linker's chance, and the cosine of the concept with what else
# the vocabulary says of the term, add up to this.
CLEARLY = 1.05
LEMMATIZED = 40_000  # of the model's commonest words
# A word of so many articles is a form of its lemma only from this cosine up: `rose` is not `rise`.
WELL_KNOWN, SAME_WORD = 100, 0.5


class Tables(NamedTuple):
    """Terms are known by their places in the vocabulary."""

    names: TermNames
    concepts: Ints  # of each term, or `NO_LINK`
    topics: NDArray[np.float32]  # terms × axes, in rows of length 1
    stems: Hashes  # of all names' words, rising
    bags: SparseRows  # names × stems, with their idf
    name_ends: Ints  # Term n has the names from `name_ends[n]` to `name_ends[n + 1]`.

    @classmethod
    def of(cls, model: Model, terms: Sequence[Term], language: str) -> "Tables":
        """Raises `FileError` for a term whose concept the model lacks."""
        store, analyzer, names = model.store, model.analyzer(language), names_in(terms)
        tokens = analyzer.analyze(names)
        name_ends = ends_of(np.array([1 + len(term.synonyms) for term in terms]))
        words = Words.of(analyzer, tokens)
        stems, columns = np.unique(words.stems, return_inverse=True)
        bags = SparseRows.of(words.texts, columns, words.idf(store), len(names))
        labels, others = (
            _topics(model, analyzer, [*map(part, terms)]) for part in (_label, _about)
        )
        concepts = _concepts(
            model, terms, language, np.where(others.any(1, keepdims=True), others, labels)
        )
        topics, (matched,) = labels + others, (concepts != NO_LINK).nonzero()
        topics[matched] += store.concepts.topics(concepts[matched])
        found = TermNames.of(tokens, name_ends, _irregular(model, analyzer, tokens))
        return cls(found, concepts, unit_rows(topics), stems, bags, name_ends)


def _label(term: Term) -> str:
    return without_qualifier(term.label)


def _about(term: Term) -> str:
    """All that the vocabulary says of a term beside its name."""
    qualifier = term.label.removeprefix(_label(term))
    parts = qualifier, *term.synonyms, term.definition, *term.broader, *term.related
    return ". ".join(filter(None, parts))


def _topics(model: Model, analyzer: Analyzer, texts: Sequence[str]) -> Floats:
    return Words.of(analyzer, analyzer.analyze(texts)).topics(model.store, len(texts))


def _concepts(model: Model, terms: Sequence[Term], language: str, topics: Floats) -> Ints:
    """A concept goes to the term that the file gives it to, or else to the surest one."""
    store, linker = model.store, model.linker(language)
    split, has_ids = linker.analyzer.language.split, WIKIDATA.name in model.manifest.tables
    concepts = _given_concepts(model, terms, language)
    if not has_ids and (item := next((t for t in terms if WIKIDATA_ID.fullmatch(t.concept)), None)):
        warnings.warn(
            f"this model has no Wikidata ids, so it ignores those of terms like {item.label!r}",
            stacklevel=1,
        )
    named = [
        number
        for number, term in enumerate(terms)
        if (not term.concept or (not has_ids and WIKIDATA_ID.fullmatch(term.concept)))
        and entry_of(store, language, split(_label(term)))
    ]
    texts = [f"{_label(terms[n])}. {_about(terms[n])}" for n in named]
    places = [(text, 0, len(_label(terms[n]))) for text, n in enumerate(named)]
    meant, sure = np.array(linker.senses(texts, places)).reshape(-1, 2).T
    meant = meant.astype(np.int64)
    sure += np.vecdot(store.concepts.topics(meant.clip(min=0)), topics[named]) * (meant != NO_LINK)
    taken = {*concepts.tolist()}
    for place in np.argsort(-sure, kind="stable")[: np.count_nonzero(sure >= CLEARLY)]:
        if meant[place] not in taken:
            concepts[named[place]] = meant[place]
            taken.add(meant[place])
    return concepts


def _given_concepts(model: Model, terms: Sequence[Term], language: str) -> Ints:
    """A model may lack any Wikidata id, so only an unknown title is taken for a slip."""
    concepts, items = np.full(len(terms), NO_LINK), dict[int, int]()
    for number, term in enumerate(terms):
        if WIKIDATA_ID.fullmatch(term.concept):
            items = items or {item: n for n, item in enumerate(model.store.wikidata().tolist())}
            concepts[number] = items.get(int(term.concept[1:]), NO_LINK)
        elif term.concept not in ("", NO_CONCEPT):
            _, is_address, title = term.concept.partition("/wiki/")
            title = unquote(title) if is_address else term.concept
            if not (found := concept_numbers(model.store, language, title)):
                raise FileError(
                    f"the term {term.label!r} has the concept {term.concept!r}, which the model "
                    f"lacks: `ssa senses` lists titles, and {NO_CONCEPT} stands for none"
                )
            concepts[number] = found[0]
    return concepts


def _irregular(model: Model, analyzer: Analyzer, names: Tokens) -> Irregular:
    """Only words that begin as some word of the names does are looked up."""
    columns, language = model.word_columns, analyzer.language
    lemma_of = (isinstance(language, Language) and lemmatizer(language)) or (lambda _: None)
    initials = {token.spelling[:1] for token in names.types.tokens}
    common = columns.at(columns.commonest(analyzer.code)[:LEMMATIZED])
    common = [word for word in common if word.spelling[:1] in initials]
    pairs = [(form, analyzer.dictionary.word(lemma_of(form.spelling) or "")) for form in common]
    pairs = [(form, lemma) for form, lemma in pairs if lemma.frequency and lemma != form]
    forms, lemmas = ([pair[side] for pair in pairs] for side in (0, 1))
    is_same = np.vecdot(columns.axes(forms), columns.axes(lemmas)) >= SAME_WORD
    is_same |= np.array([form.articles < WELL_KNOWN for form in forms], bool)
    prefix = model.store.prefix(analyzer.code)
    keys = [
        fingerprints([word.stem.removeprefix(prefix) for word in words])[is_same]
        for words in (forms, lemmas)
    ]
    return Irregular(*(own[keys[0].argsort()] for own in keys))
