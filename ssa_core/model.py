"""A loaded model, and the two functions that most callers need."""

import os
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.analyzer import Analyzer, batches
from ssa_core.catalog import DEFAULT_MEASURE, make_measure
from ssa_core.errors import ModelError, UsageError
from ssa_core.linking.concepts import Concept, find_concept, url_of
from ssa_core.linking.linker import Linker, checked_threshold
from ssa_core.linking.senses import Sense, names_of, suits_acronym, whole_name
from ssa_core.measures.base import Measure
from ssa_core.measures.pairs import BATCH, PairScorer
from ssa_core.measures.reading import Reader, checked_text
from ssa_core.measures.ssa.columns import WordColumns
from ssa_core.measures.ssa.embedding import DIMENSIONS, embeddings
from ssa_core.measures.ssa.explainer import Explainer
from ssa_core.measures.ssa.format2_embedding import Format2Embedder
from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.neighbors import (
    KINDS,
    Kind,
    near_concepts,
    near_words,
    usual_min_articles,
)
from ssa_core.measures.ssa.scorer import Scorer, SsaScorer
from ssa_core.measures.unknown import Unknown, checked, warn, why_unknown
from ssa_core.results.explanation import Explanation
from ssa_core.results.mentions import Mention, Mentions
from ssa_core.store.caching import cache_folder
from ssa_core.store.folder import Folder
from ssa_core.store.locating import announced, is_url, located, only_model
from ssa_core.store.manifest import MANIFEST, Manifest
from ssa_core.store.reader import CLOSED, Store
from ssa_core.store.tables import WIKIDATA
from ssa_core.store.values import Word
from ssa_core.text.codes import standard_code
from ssa_core.text.containers import pairs_in, texts_in

Languages = Sequence[str] | None

EMBEDDED_AT_ONCE = 500_000  # characters


class Model:
    """Scores words and texts. Threads and forked processes can share one.

    `unknown` says what happens when the model knows no word of a text: "warn" scores 0 with an
    `UnknownWordWarning`, "nan" scores NaN, and "error" raises `UnknownWordError`.

    `languages` gives the codes of a pair's two sides. It matters only for a bridge, where the
    default is the order in which its models were named.
    """

    def __init__(self, path: Folder, languages: Languages = None) -> None:
        self.store = Store(Path(path))
        self.path = Path(path).absolute()
        self.default_measure = Ssa(self.store)
        self.word_columns = WordColumns(self.store)
        self.concept_columns = self.default_measure.concept_columns
        self._measures: dict[str, Measure] = {DEFAULT_MEASURE: self.default_measure}
        self._explainer = Explainer(self.default_measure)
        self._format_2 = Format2Embedder(self.store) if self.manifest.built_as else None
        self._readers = self.default_measure.readers
        codes = [*self._readers]
        self._sides = self._chosen(languages or (codes[0], codes[-1]))

    @property
    def manifest(self) -> Manifest:
        """What the model was built from, and how."""
        return self.store.manifest

    @property
    def languages(self) -> tuple[str, str]:
        """The codes of a pair's two sides, unless a call gives others."""
        return self._sides[0].code, self._sides[1].code

    def between(self, languages: Languages) -> "Model":
        """The same open model, with other default languages."""
        other = Model.__new__(Model)
        vars(other).update(vars(self), _sides=self._chosen(languages))
        return other

    def close(self) -> None:
        """Lets go of the files, also for those that `between` gave. Dropping the model does too."""
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Model({str(self.path)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.path, self.languages)

    def __contains__(self, word: object) -> bool:
        """Whether the model knows the word or, given several, each of the content words."""
        readings = (side.read(word).words for side in self._chosen(None) if isinstance(word, str))
        return any(words and all(word.frequency for word in words) for words in readings)

    def score(
        self,
        a: str,
        b: str,
        measure: str | Measure = DEFAULT_MEASURE,
        *,
        unknown: Unknown = "warn",
        languages: Languages = None,
    ) -> float:
        """The relatedness of two words or texts, from 0 to 1."""
        return self._scorer(measure, unknown, languages).one(a, b)

    def score_many(
        self,
        pairs: Iterable[tuple[str, str]],
        measure: str | Measure = DEFAULT_MEASURE,
        *,
        unknown: Unknown = "warn",
        languages: Languages = None,
    ) -> NDArray[np.float64]:
        """The score of each pair, in order."""
        scorer, rest, scores = (
            self._scorer(measure, unknown, languages),
            pairs_in(pairs),
            [np.empty(0)],
        )
        while batch := list(islice(rest, BATCH)):
            scores.append(scorer.batch(batch))
        return np.concatenate(scores)

    def matrix(
        self,
        rows: Iterable[str],
        columns: Iterable[str] | None = None,
        measure: str | Measure = DEFAULT_MEASURE,
        *,
        unknown: Unknown = "warn",
        languages: Languages = None,
    ) -> NDArray[np.float64]:
        """The score of each row with each column. The columns are by default the rows."""
        firsts = [*texts_in(rows, "rows")]
        seconds = firsts if columns is None else [*texts_in(columns, "columns")]
        if columns is None:
            languages = [self._chosen(languages)[0].code] * 2
        return self._scorer(measure, unknown, languages).matrix(firsts, seconds)

    def neighbors(
        self,
        word: str,
        top: int = 10,
        measure: str | Measure = DEFAULT_MEASURE,
        *,
        kind: Kind = "words",
        min_articles: int | None = None,
        languages: Languages = None,
    ) -> list[tuple[str, float]]:
        """The words of the second language that score highest with a word or text, best first.

        With `kind="concepts"`, they are titles. They are in at least `min_articles` articles, or
        have so many mentions: by default a thousandth of all articles, up to 200.
        A shortlist is scored, not the whole vocabulary. An unknown word gives a warning.
        """
        if kind not in KINDS:
            raise UsageError(f"kind must be one of {KINDS}, not {kind!r}")
        scorer, default = self._scorer(measure, "nan", languages), self.default_measure
        if kind == "concepts":
            names_of(self.store, self.manifest.language.code)
            if not isinstance(scorer, SsaScorer):
                raise UsageError(f"only the measure {DEFAULT_MEASURE} scores concepts")
        text = default.read(word, scorer.readers[0])
        if not any(map(default.knows, text.words)):
            warn(why_unknown(word, text.words))
            return []
        if min_articles is None:
            min_articles = usual_min_articles(self.manifest.all_articles)
        find = near_concepts if kind == "concepts" else near_words
        names, scores = find(default, scorer, word, checked_top(top) or 0, min_articles)
        best = np.argsort(-scores, kind="stable")[:top]
        return [(names[n], float(scores[n])) for n in best if scores[n] > 0]

    def profile(
        self,
        word: str,
        top: int | None = 10,
        measure: str | Measure = DEFAULT_MEASURE,
        *,
        language: str | None = None,
    ) -> list[tuple[str, float]]:
        """The titles and weights of the concepts that describe a word or text, strongest first.

        `top=None` gives them all. An unknown word has none, and gives a warning.
        """
        chosen, words = self.measure(measure), self.terms(word, measure, language=language)
        if not any(map(chosen.knows, words)):
            warn(why_unknown(word, words))
            return []
        concepts, weights = chosen.text_profile(words)
        if not len(concepts):
            warn(f"{reprlib.repr(word)} has no profile: no concept goes with it, or it is a number")
        order = np.argsort(-weights, kind="stable")[: checked_top(top)]
        return [(self.store.title(int(concepts[i])), float(weights[i])) for i in order]

    def explain(
        self, a: str, b: str, top: int | None = 10, *, languages: Languages = None
    ) -> Explanation:
        """The default measure's score, in parts that add up to it, each with its `top` evidence."""
        found = self._explainer.explain((a, b), self._chosen(languages), checked_top(top))
        titles = [*(title for title, _ in found.concepts), *(own.title for own in found.senses)]
        return replace(found, texts=(a, b), urls={t: self.article_url(t) for t in titles})

    def embed(self, texts: Iterable[str], *, language: str | None = None) -> NDArray[np.float32]:
        """A dense row for each text, with length 1. A text of stop words alone gives zeros.

        Dot products of rows are less accurate than `score`, and explain nothing.
        """
        measure, code = self.default_measure, self._side(language).code
        rows = [np.empty((0, DIMENSIONS), np.float32)]
        for batch in batches(map(checked_text, texts_in(texts, "texts")), EMBEDDED_AT_ONCE):
            if self._format_2:
                rows.append(self._format_2.embeddings(batch, code))
            else:
                rows.append(embeddings(measure.gatherer, measure.terms_of(batch, code)))
        return rows[1] if len(rows) == 2 else np.concatenate(rows)

    def senses(self, name: str, *, language: str | None = None) -> list[Sense]:
        """The concepts that a word or name may mean, commonest first. Their shares add up to 1."""
        reader = self._side(language)
        names_of(self.store, reader.code)
        view = reader.read(name)
        entry = whole_name(self.store, reader.code, name, view.spellings)
        found = zip(entry.concepts, entry.weights, strict=True) if entry else ()
        senses = [Sense(self.store.title(concept), weight) for concept, weight in found]
        for stem in view.stems if "[[" not in name else ():
            senses = [sense for sense in senses if suits_acronym(sense.title, stem)]
        total = sum(sense.share for sense in senses)
        return [Sense(title, weight / total) for title, weight in senses]

    def link(
        self,
        text: str,
        spans: Iterable[tuple[int, int]] | None = None,
        *,
        threshold: float | None = None,
        language: str | None = None,
    ) -> list[Mention]:
        """The concepts that a text mentions, each in the sense that suits the text, in order.

        With `spans`, there is a mention for each, whose title is None if no concept is found.
        `threshold` is the least confidence: by default 0 for spans, or else `DEFAULT_THRESHOLD`.
        """
        linker = self.linker(language)
        if spans is None:
            (mentions,) = linker.link([text], checked_threshold(threshold))
        else:
            mentions = linker.link_spans(text, spans, checked_threshold(threshold or 0))
        return Mentions(mentions, text, self.article_url)

    def find_names(
        self, texts: Iterable[str], *, threshold: float | None = None, language: str | None = None
    ) -> list[list[Mention]]:
        """As `link` for each text, but faster, since it does not weigh the context."""
        linker, least = self.linker(language), checked_threshold(threshold)
        return [*linker.link(texts_in(texts, "texts"), least, by_context=False)]

    def article_url(self, title: str | None) -> str | None:
        """The address of a concept's article, if the input that it came from is on the web."""
        return None if title is None else url_of(self.store, title)

    def wikidata_id(self, title: str | None) -> str | None:
        """That of the concept with this very title, if the model has ids."""
        has_ids = title is not None and WIKIDATA.name in self.manifest.tables
        concept = has_ids and find_concept(self.store, self.manifest.language.code, str(title))
        return concept.wikidata if concept else None

    def concept(self, name: str, *, language: str | None = None) -> Concept | None:
        """The concept with a title, a redirect or a Wikidata id; None if there is none."""
        return find_concept(self.store, self._side(language).code, checked_text(name))

    def measure(self, name: str | Measure) -> Measure:
        """The measure of a name, which is made once."""
        if isinstance(name, Measure):
            return name
        if name not in self._measures:
            self._measures[name] = make_measure(name, self.store)
        return self._measures[name]

    def words(self, text: str, language: str | None = None) -> list[Word]:
        """The content words of a text, as the model sees them."""
        return self._side(language).read(text).words

    def words_of_each(self, texts: Iterable[str], language: str | None = None) -> list[list[Word]]:
        """`words` of each text, but many times faster."""
        reader, runs = self._side(language), batches(map(checked_text, texts))
        return [view.words for batch in runs for view in reader.read_many(batch)]

    def terms(
        self, text: str, measure: str | Measure = DEFAULT_MEASURE, *, language: str | None = None
    ) -> list[Word]:
        """As `words`, but as a measure reads them: for `ssa`, a name is one term."""
        return [*self.measure(measure).read(text, self._side(language)).words]

    def has_names(self, language: str | None = None) -> bool:
        """Whether `link` and `senses` can serve a language."""
        return bool(self.store.names[self._side(language).code])

    def analyzer(self, language: str | None = None) -> Analyzer:
        """What reads a language's texts for every feature."""
        return self._side(language).analyzer

    def linker(self, language: str | None = None) -> Linker:
        """What finds a language's mentions for every feature."""
        return self.default_measure.finders[self._side(language).code].linker

    def _side(self, language: str | None) -> Reader:
        return self._chosen([language] * 2 if language else None)[0]

    def _scorer(self, measure: str | Measure, unknown: Unknown, languages: Languages) -> Scorer:
        chosen, readers = self.measure(measure), self._chosen(languages)
        if type(chosen) is Ssa:  # A subclass is asked through its own methods.
            return SsaScorer(chosen, readers, checked(unknown))
        return PairScorer(chosen, readers, checked(unknown))

    def _chosen(self, languages: Languages) -> tuple[Reader, Reader]:
        if self.store.closed:
            raise ModelError(CLOSED)
        if languages is None:
            return self._sides
        known = " and ".join(map(repr, self._readers))
        if isinstance(languages, str) or len(languages) != 2:
            raise UsageError(f"languages needs two codes, not {languages!r}: the model has {known}")
        readers = {standard_code(code): reader for code, reader in self._readers.items()}
        readers |= self._readers
        first, second = (readers.get(c) or readers.get(standard_code(str(c))) for c in languages)
        if not (first and second):
            lacking = languages[bool(first)]
            raise UsageError(f"the model has no language {lacking!r}: it has {known}")
        return first, second


def load(path: Folder | None = None, *, sha256: str | None = None) -> Model:
    """Opens a model's folder, or a pack or its URL; by default `$SSA_MODEL`, or else your only one.

    No table is read into memory. A pack is unpacked into the cache, once. `sha256` is its hash.
    """
    return Model(located(path, sha256))


def score(
    a: str,
    b: str,
    model: Model | Folder | None = None,
    measure: str | Measure = DEFAULT_MEASURE,
    *,
    unknown: Unknown = "warn",
    languages: Languages = None,
) -> float:
    """The relatedness of two words or texts, from 0 to 1. The model stays open between calls."""
    return kept_open(model).score(a, b, measure, unknown=unknown, languages=languages)


def kept_open(model: Model | Folder | None) -> Model:
    """As `load`, but it gives the same `Model` again until the folder is rebuilt."""
    if isinstance(model, Model):
        return model
    name = model or os.environ.get("SSA_MODEL") or _announced_once(only_model())
    folder = _fetched(str(name), cache_folder("models")) if is_url(name) else located(name)
    try:
        status = (folder / MANIFEST).stat()
    except OSError:
        return Model(folder)  # This says what is wrong.
    return _opened(folder.absolute(), (status.st_ino, status.st_mtime_ns))


_announced_once = lru_cache(maxsize=1)(announced)  # and not for every pair


@lru_cache(maxsize=4)
def _fetched(url: str, _cache: Path) -> Path:
    """Its server is asked once, and not for every pair."""
    return located(url)


@lru_cache(maxsize=4)
def _opened(folder: Path, build: tuple[int, int]) -> Model:
    return Model(folder)


def checked_top(top: int | None) -> int | None:
    """Refuses a negative number of results."""
    if top is not None and top < 0:
        raise UsageError(f"top must be 0 or more, or None for all, not {top}")
    return top
