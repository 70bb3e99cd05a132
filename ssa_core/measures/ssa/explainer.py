"""Takes a score of the default measure apart, and says how its words were read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ssa_core.measures.reading import Reader, checked_text
from ssa_core.measures.ssa.comparison import Comparison
from ssa_core.measures.ssa.evidence import EvidenceFinder
from ssa_core.measures.ssa.formula import PARTS, PHRASE_LENGTH
from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.names import Reading, warn_of_titles
from ssa_core.measures.ssa.products import Paired, shared_cells
from ssa_core.measures.ssa.scorer import SsaScorer
from ssa_core.measures.ssa.terms import CONCEPTS, STOP_WORDS, UNSEEN, Terms, token_keys
from ssa_core.measures.vectors import total
from ssa_core.results.explanation import Explanation
from ssa_core.results.parts import ChosenSense, Evidence, GuessedWord, Pairing, Part, strongest
from ssa_core.results.summary import RELATED
from ssa_core.store.values import Profile, SparseRows
from ssa_core.store.word_vectors import unit_rows

CLEAR_MATCH = 0.5  # A weaker one is mostly chance.


class Side(NamedTuple):
    """One text of the pair."""

    text: str
    reading: Reading
    terms: Terms
    written: dict[int, str]  # how each term was first typed, by key, in the text's order

    @classmethod
    def of(cls, text: str, reading: Reading) -> "Side":
        """A name is as it stands in the text, and a wiki link with its brackets."""
        tokens, (keys, kept, _) = reading.tokens, token_keys(reading)
        starts, stops = tokens.starts.copy(), tokens.stops.copy()
        stops[tokens.compounds] = stops[tokens.compounds + 1]
        for named in reading.names:
            edges = named.link or _balanced(text, starts[named.start], tokens.stops[named.stop - 1])
            starts[named.start], stops[named.start] = edges
        written: dict[int, str] = {}
        for place in kept[keys[kept] < STOP_WORDS].tolist():
            typed = (
                text[starts[place] : stops[place]]
                or tokens.types.tokens[tokens.type_ids[place]].written
            )
            written.setdefault(keys.item(place), typed)
        return cls(text, reading, Terms.of(reading), written)


class Explainer:
    """Explains the scores of one model."""

    def __init__(self, measure: Ssa) -> None:
        self._measure, self._store = measure, measure.store
        self._evidence = EvidenceFinder(measure.store, measure.titles.analyzer, measure.settings)

    def explain(
        self, texts: Sequence[str], readers: tuple[Reader, Reader], top: int | None
    ) -> Explanation:
        """The parts of a pair's score. An unrelated pair gets no evidence."""
        measure = self._measure
        sides = [
            Side.of(text, measure.finders[reader.code].read([checked_text(text)]))
            for text, reader in zip(texts, readers, strict=True)
        ]
        warn_of_titles(
            unknown := [title for side in sides for title in side.reading.unknown_titles]
        )
        comparison = measure.compare(
            [side.terms for side in sides], Paired(), readers[0] is readers[1]
        )
        score = (
            SsaScorer(measure, readers, "warn")
            .scores_of(comparison, [[text] for text in texts], Paired())
            .item()
        )
        raw = [part.item() for part in comparison.parts]
        amounts = dict(zip(PARTS, (score * part / (sum(raw) or 1) for part in raw), strict=True))
        if not any(raw):  # The same words score 1 even where the model knows nothing of them.
            amounts["wording"] = score
        pairings = (
            self._pairings(comparison, sides, amounts["pairings"])[:top] if score >= RELATED else []
        )
        evidence = self._evidence_of(comparison, sides, amounts, top) if score >= RELATED else {}
        evidence["pairings"] = [(f"{own.a} ~ {own.b}", own.score) for own in pairings]
        return Explanation(
            score,
            [
                Part(name, amounts[name], evidence.get(name, []) if amounts[name] else [])
                for name in PARTS
                if score
            ],
            pairings,
            [*self._senses(sides)],
            [*self._guesses(sides)],
            percentile=measure.scale.percentile(score, comparison.lengths.item())
            if comparison.is_scored.item()
            else None,
            shared=[sides[0].written[key] for key in _shared(comparison, sides)][:top]
            if score >= RELATED
            else [],
            unknown_titles=[*dict.fromkeys(title for _, title in unknown)],
        )

    def _evidence_of(
        self,
        comparison: Comparison,
        sides: Sequence[Side],
        amounts: dict[str, float],
        top: int | None,
    ) -> dict[str, Evidence]:
        (first, second), finder = comparison.sums, self._evidence
        topics = unit_rows(np.vstack([first.topic.levels, second.topic.levels]))
        usages = unit_rows(np.vstack([first.usage.levels, second.usage.levels]))
        own = [
            word
            for side in sides
            for term in side.written.values()
            for word in term.strip("[]").split()
        ]
        concepts = _added([shared_cells(first.concepts, second.concepts)], amounts["concepts"])
        named = [
            (first.senses, second.senses),
            (first.senses, second.concepts),
            (first.concepts, second.senses),
        ]
        senses = _added([shared_cells(*pair) for pair in named], amounts["senses"])
        words = shared_cells(first.wording, second.wording).columns
        same = [
            (sides[0].written[key], amounts["wording"] / len(words))
            for key in _shared(comparison, sides)
        ]
        # A common name's title has a capital only since it is a title.
        titles = [sense.title for sense in self._senses(sides)]
        own += (title if title[1:] != title[1:].lower() else title.lower() for title in titles)
        # A word that both sides have may have two senses there, as "python" may.
        is_own = ~np.isin(comparison.keys, _shared(comparison, sides)) | (
            comparison.keys >= CONCEPTS
        )
        meant = comparison.vectors.first_senses()[is_own]
        evidence = {"wording": strongest(same, top)}
        for name, added in ("concepts", concepts), ("senses", senses):
            # A text's words have many concepts in common that it is not about. So it must name one.
            if max(len(side.written) for side in sides) > PHRASE_LENGTH:
                is_named = np.isin(added.concepts, meant)
                added = Profile(added.concepts[is_named], added.weights[is_named])
            evidence[name] = finder.concepts(added, topics, own, meant, top)
        if not amounts["pairings"]:  # Or else the texts' own words say it better.
            evidence["topic"] = finder.near_both(topics, None, own, top)
            evidence["usage"] = finder.near_both(topics, usages, own, top)
        return evidence

    def _pairings(
        self, comparison: Comparison, sides: Sequence[Side], amount: float
    ) -> list[Pairing]:
        """Each term with its best match, with its share of what the matched terms weigh."""
        if not amount:
            return []
        firsts, seconds = (sums.bags.columns for sums in comparison.sums)
        matches, weights = (
            comparison.matcher.matches(firsts, seconds),
            comparison.matcher.if_matched,
        )
        added = np.zeros(matches.shape)
        added[np.arange(len(firsts)), matches.argmax(axis=1)] += weights[firsts]
        added[matches.argmax(axis=0), np.arange(len(seconds))] += weights[seconds]
        added *= matches * (amount / (added * matches).sum())
        pairings = [
            Pairing(
                sides[0].written[comparison.keys[firsts[i]]],
                sides[1].written[comparison.keys[seconds[j]]],
                added.item(i, j),
            )
            for i, j in np.argwhere((added > 0) & (matches >= CLEAR_MATCH)).tolist()
        ]
        return sorted(pairings, key=lambda pairing: -pairing.score)

    def _senses(self, sides: Sequence[Side]) -> Iterator[ChosenSense]:
        for number, side in enumerate(sides):
            for key, words in side.written.items():
                if CONCEPTS <= key < UNSEEN:
                    yield ChosenSense(number, words, self._store.title(key - CONCEPTS))

    def _guesses(self, sides: Sequence[Side]) -> Iterator[GuessedWord]:
        for number, side in enumerate(sides):
            for key, words in side.written.items():
                if key >= UNSEEN and (
                    parts := self._measure.gatherer.guesser.guess(side.terms.unseen[key]).parts
                ):
                    yield GuessedWord(number, words, [part.spelling for part in parts])


def _shared(comparison: Comparison, sides: Sequence[Side]) -> list[int]:
    """The keys of the terms that both sides have, heaviest first."""
    keys = np.array([key for key in sides[0].written if key in sides[1].written], np.int64)
    weights = comparison.vectors.weights[comparison.keys.searchsorted(keys)]
    heaviest: list[int] = keys[np.argsort(-weights, kind="stable")][
        : np.count_nonzero(weights)
    ].tolist()
    return heaviest


def _added(products: Sequence[SparseRows], amount: float) -> Profile:
    """What each concept adds to a part, which is a sum of the roots of some dot products."""
    roots = [
        Profile(own.columns.astype(np.uint32), own.weights / (own.weights.sum() ** 0.5 or 1))
        for own in products
    ]
    concepts, weights = total(roots)
    return Profile(concepts, weights * (amount / (weights.sum() or 1)))


def _balanced(text: str, start: int, stop: int) -> tuple[int, int]:
    """With the bracket that closes a title's qualifier."""
    is_open = text.count("(", start, stop) > text.count(")", start, stop)
    return start, stop + (is_open and text[stop : stop + 1] == ")")
