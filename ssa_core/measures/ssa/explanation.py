"""Takes a score of the default measure apart, and names what carries each part."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.reading import Text
from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.pair import TextPair
from ssa_core.measures.ssa.pairings import word_matches
from ssa_core.measures.ssa.settings import TextSettings
from ssa_core.measures.ssa.texts import TEXT_PARTS, text_parts
from ssa_core.measures.ssa.whole import shared_names
from ssa_core.measures.ssa.wording import shared_terms
from ssa_core.measures.ssa.words import WORD_PARTS, word_evidence
from ssa_core.store.values import Profile, Word
from ssa_core.store.word_vectors import FULL_BYTE

Evidence = list[tuple[str, float]]


@dataclass(frozen=True)
class Part:
    """A share of a score. The evidence is strongest first; docs/scoring.md says what it holds."""

    name: str
    score: float
    evidence: Evidence


class Pairing(NamedTuple):
    """A word of the first text, one of the second, and what their match adds to the score."""

    a: str
    b: str
    score: float


@dataclass(frozen=True)
class Explanation:
    """The parts add up to the score."""

    score: float
    parts: Sequence[Part]
    pairings: Sequence[Pairing] = ()  # the evidence of the part "pairings", taken apart

    @property
    def concepts(self) -> Evidence:
        """The shared concepts, with what each adds to the parts "concepts" and "senses"."""
        shares: defaultdict[str, float] = defaultdict(float)
        for part in self.parts:
            for title, share in part.evidence if part.name in ("concepts", "senses") else ():
                shares[title] += share
        return _strongest(shares.items(), None)

    def __str__(self) -> str:
        lines = [f"{self.score:.3f}"]
        for part in (part for part in self.parts if part.score):
            names = "; ".join(name for name, _ in part.evidence)
            lines.append(f"  {part.score:.3f}  {part.name:<8}  {names}".rstrip())
        return "\n".join(lines)


class Explainer:
    """Explains the scores of one model."""

    def __init__(self, measure: Ssa) -> None:
        self._measure = measure
        self._store = measure.store

    def words(self, a: Word, b: Word, score: float, top: int | None) -> list[Part]:
        """The parts of two words' score."""
        x, y = self._measure.vectors(a), self._measure.vectors(b)
        if x is None or y is None:
            return []
        amounts = word_evidence(x, y, self._measure.word_settings)
        shares = [score * amount / (sum(amounts) or 1) for amount in amounts]
        evidence = [self._concepts(x.concepts, y.concepts, shares[0], top)]
        senses = [(self._store.title(c), value) for c, value in x.shared_senses(y).items()]
        evidence.append(_strongest(_scaled(senses, shares[1]), top))
        common, topics, usages = self._common
        for vectors, u, v in zip((topics, usages), x.unit_axes(), y.unit_axes(), strict=True):
            closeness = np.minimum(vectors @ u, vectors @ v).tolist()
            near = (
                (w.spelling, c) for w, c in zip(common, closeness, strict=True) if w not in (a, b)
            )
            evidence.append(_strongest(near, top))
        company = [
            (b.spelling, x.collocation(y) / FULL_BYTE),
            (a.spelling, y.collocation(x) / FULL_BYTE),
        ]
        evidence.append(_strongest(company, top))
        return [*map(Part, WORD_PARTS, shares, evidence)]

    def texts(
        self, a: Text, b: Text, written: Sequence[Sequence[str]], score: float, top: int | None
    ) -> Explanation:
        """The parts of two texts' score. `written` has each one's words as they were typed."""
        (pair,), settings = self._measure.text_pairs([(a, b)]), self._measure.text_settings
        amounts = text_parts(pair, settings)
        shares = [score * amount / (sum(amounts) or 1) for amount in amounts]
        pairings, concepts, topic, _, wording = shares
        spellings = [
            dict(zip(t.terms(), own, strict=True)) for t, own in zip((a, b), written, strict=True)
        ]
        same = [(spellings[0][term], n) for term, n in shared_terms(a, b).items()]
        paired = _pairings(pair, settings, spellings, pairings)[:top] if pairings else []
        evidence = [
            [(f"{pairing.a} ~ {pairing.b}", pairing.score) for pairing in paired],
            self._concepts(*pair.profiles(), concepts, top) if concepts else [],
            _strongest(self._near_both(pair) if topic else [], top),
            _strongest(
                _scaled([(spellings[0][w.stem], n) for w, n in shared_names(pair)], shares[3]), top
            ),
            _strongest(_scaled(same, wording), top),
        ]
        return Explanation(score, [*map(Part, TEXT_PARTS, shares, evidence)], paired)

    def _concepts(self, a: Profile, b: Profile, share: float, top: int | None) -> Evidence:
        concepts, i, j = np.intersect1d(a.concepts, b.concepts, return_indices=True)
        products = a.weights[i] * b.weights[j]
        order = np.argsort(-products, kind="stable")[: np.count_nonzero(products)][:top]
        scale = share / (float(products.sum()) or 1)
        return [(self._store.title(int(concepts[n])), float(products[n]) * scale) for n in order]

    def _near_both(self, pair: TextPair) -> Iterable[tuple[str, float]]:
        common, topics, _ = self._common
        a, b = (topics @ topic / np.linalg.norm(topic) for topic in pair.topics())
        return zip((word.spelling for word in common), np.minimum(a, b).tolist(), strict=True)

    @cached_property
    def _common(self) -> tuple[list[Word], NDArray[np.float32], NDArray[np.float32]]:
        words = self._store.words(self._store.context_stems)
        rows = self._store.vector_batch(words)
        scales = rows.scales.astype(np.float32)
        return words, rows.topic * scales[:, 1:2], rows.usage * scales[:, 2:3]


def _pairings(
    pair: TextPair, settings: TextSettings, spellings: list[dict[str, str]], share: float
) -> list[Pairing]:
    """Each word with its best match, weighed by what it adds in each direction."""
    matches, weights = word_matches(pair, settings), np.concatenate(pair.weights)
    split = len(matches)
    added: dict[tuple[int, int], float] = {}
    forward = [(row, int(column), row) for row, column in enumerate(matches.argmax(axis=1))]
    backward = [(int(row), n, split + n) for n, row in enumerate(matches.argmax(axis=0))]
    for row, column, owner in forward + backward:
        added[row, column] = added.get((row, column), 0) + matches[row, column] * weights[owner]
    names = [spellings[side][stem] for side in (0, 1) for stem in pair.words[side]]
    scale = share / sum(map(float, added.values()))
    found = (Pairing(names[i], names[split + j], float(v) * scale) for (i, j), v in added.items())
    return sorted((pairing for pairing in found if pairing.score), key=lambda p: -p.score)


def _scaled(evidence: Sequence[tuple[str, float]], share: float) -> Evidence:
    scale = share / (sum(value for _, value in evidence) or 1)
    return [(name, value * scale) for name, value in evidence]


def _strongest(evidence: Iterable[tuple[str, float]], top: int | None) -> Evidence:
    return sorted((item for item in evidence if item[1] > 0), key=lambda item: -item[1])[:top]
