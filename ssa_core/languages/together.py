"""Scores a pair in several languages, and takes the mean (Eq. 26)."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

from ssa_core.catalog import DEFAULT_MEASURE
from ssa_core.errors import UsageError
from ssa_core.languages.translators import Pair, Parallel, Translator
from ssa_core.measures.unknown import Unknown, checked, unknown_score
from ssa_core.model import Model
from ssa_core.text.containers import pairs_in
from ssa_core.text.words import without_accents

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class Combined:
    """By language: each one's score, the pair as it read it, and why one was left out."""

    score: float
    scores: Mapping[str, float]
    pairs: Mapping[str, Pair]
    left_out: Mapping[str, str]

    def __str__(self) -> str:
        lines = [f"{self.score:.3f}"]
        for code, score in self.scores.items():
            lines.append(f"  {score:.3f}  {code}  {' | '.join(self.pairs[code])}")
        lines += [f"  -      {code}  left out: {why}" for code, why in self.left_out.items()]
        return "\n".join(lines)


class Together:
    """A model of the pairs' own language, and others, each with a translator into its language.

    `weighted` weighs each language by the logarithm of its corpus's links (thesis 6.2).
    """

    def __init__(
        self, source: Model, others: Iterable[tuple[Model, Translator]], *, weighted: bool = False
    ) -> None:
        self._translators: dict[str, Translator | None] = {source.languages[0]: None}
        self.models = {source.languages[0]: source}
        for model, translator in others:
            if (code := model.languages[0]) in self.models:
                raise UsageError(f"two models are in {code!r}: name each language once")
            self.models[code], self._translators[code] = model, translator
        for model in self.models.values():
            if model.manifest.guest:
                raise UsageError(f"{model.path} is a bridge: name models of one language each")
        self.weights = {c: corpus_weight(m) if weighted else 1.0 for c, m in self.models.items()}

    def score(
        self, a: str, b: str, measure: str = DEFAULT_MEASURE, *, unknown: Unknown = "warn"
    ) -> Combined:
        """One pair's score in each language, and the mean."""
        return self.score_many([(a, b)], measure, unknown=unknown)[0]

    def score_many(
        self, pairs: Iterable[Pair], measure: str = DEFAULT_MEASURE, *, unknown: Unknown = "warn"
    ) -> list[Combined]:
        """`unknown` is for a pair that no language can score."""
        checked(unknown)
        translated = self.translate([*pairs_in(pairs)])
        scores = self.by_language(translated, measure)
        results = []
        for n, score in enumerate(mean(scores, self.weights).tolist()):
            read = {code: pair for code, some in translated.items() if (pair := some[n])}
            kept = {c: float(some[n]) for c, some in scores.items() if not math.isnan(some[n])}
            left_out = {code: _why(read.get(code)) for code in self.models if code not in kept}
            if not kept:
                score = unknown_score(f"no language can score {next(iter(read.values()))}", unknown)
            results.append(Combined(score, kept, read, left_out))
        return results

    def translate(self, pairs: Sequence[Pair]) -> dict[str, Sequence[Pair | None]]:
        """Machines know no word without its accents. A parallel file has the pairs as typed."""
        source = next(iter(self.models.values()))
        mended = [(with_accents(a, source), with_accents(b, source)) for a, b in pairs]
        return {
            code: way.translate(pairs if isinstance(way, Parallel) else mended) if way else pairs
            for code, way in self._translators.items()
        }

    def by_language(
        self, translated: Mapping[str, Sequence[Pair | None]], measure: str
    ) -> dict[str, Scores]:
        """NaN where a language lacks a translation or a word."""
        return {
            code: self.models[code].score_many(
                (pair or ("", "") for pair in pairs), measure, unknown="nan"
            )
            for code, pairs in translated.items()
        }


def with_accents(text: str, model: Model) -> str:
    """Gives a word the accents that it lacks, if it is otherwise its stem's commonest spelling."""

    def mended(found: regex.Match) -> str:
        typed: str = found[0]
        for word in model.words(typed):
            if (meant := word.spelling.lower()) != typed.lower() == without_accents(meant):
                return meant.capitalize() if typed.istitle() else word.spelling
        return typed

    return str(regex.sub(r"[\p{L}\p{M}]+", mended, text))


def corpus_weight(model: Model) -> float:
    """The logarithm of the number of links that the model was built from."""
    counts = model.manifest.counts
    return math.log(max(2, counts.manual_links + counts.added_links))


def mean(scores: Mapping[str, Scores], weights: Mapping[str, float] | None = None) -> Scores:
    """Eq. 26, over the languages that have a score for each pair. NaN if none has."""
    rows = np.ma.masked_invalid([*scores.values()])
    shares = [weights[code] for code in scores] if weights else None
    return np.asarray(np.ma.filled(np.ma.average(rows, axis=0, weights=shares), np.nan))


def _why(pair: Pair | None) -> str:
    return f"the model lacks a word of {' | '.join(pair)}" if pair else "no translation"
