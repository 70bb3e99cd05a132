"""Takes a score of the default measure apart, and says how its words were read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ssa_core.measures.reading import Reader, Text
from ssa_core.measures.ssa.arrays import TermArrays
from ssa_core.measures.ssa.evidence import EvidenceFinder
from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.names import Name
from ssa_core.measures.ssa.pairings import matches_in_context, weights_in_context
from ssa_core.measures.ssa.phrases import phrase_evidence
from ssa_core.measures.ssa.settings import TextSettings
from ssa_core.measures.ssa.terms import summed_profile
from ssa_core.measures.ssa.texts import TEXT_PARTS, text_parts
from ssa_core.measures.ssa.whole import shared_names
from ssa_core.measures.ssa.wording import shared_terms
from ssa_core.measures.ssa.words import WORD_PARTS, score_of, word_evidence
from ssa_core.measures.vectors import products, total
from ssa_core.results.explanation import Explanation
from ssa_core.results.parts import ChosenSense, Evidence, GuessedWord, Pairing, Part, strongest
from ssa_core.store.values import Profile, Word
from ssa_core.text.words import is_number

# A word that is hardly ever linked has no sense worth naming: "beautiful" is not the song.
NAMED_KEYPHRASENESS, NAMED_MENTIONS = 0.002, 10

PARTS = (*TEXT_PARTS, "senses")  # Only phrases have the last.

Written = Sequence[Mapping[str, str]]  # for each side: its terms as they were typed, by stem


class Explainer:
    """Explains the scores of one model."""

    def __init__(self, measure: Ssa) -> None:
        self._measure, self._store = measure, measure.store
        self._evidence = EvidenceFinder(measure.store)

    def explain(
        self, typed: Sequence[str], readers: Sequence[Reader], score: float, top: int | None
    ) -> Explanation:
        """The parts of a pair's score."""
        measure = self._measure
        a, b = texts = [*map(measure.read, typed, readers)]
        written = [*map(_written, typed, texts)]
        is_short = measure.are_words(a, b) or measure.phrase_share(a, b)
        if not score:
            explanation = Explanation(score, [])
        elif measure.are_words(a, b):
            explanation = Explanation(score, self._words(a.words[0], b.words[0], score, top))
        else:
            explanation = self._texts(a, b, written, score, top)
        senses = self._chosen(a, b, typed, explanation) if is_short else self._names(texts)
        return replace(
            explanation,
            senses=[ChosenSense(n, written[n][w.stem], title) for n, w, title in senses],
            guesses=[*self._guesses(texts, written)],
        )

    def _words(self, a: Word, b: Word, score: float, top: int | None) -> list[Part]:
        x, y = self._measure.vectors(a), self._measure.vectors(b)
        if x is None or y is None:
            return []
        settings, found, own = self._measure.word_settings, self._evidence, {a.stem, b.stem}
        shares, profiles = _shares(word_evidence(x, y, settings), score), (x.profile(), y.profile())
        senses = found.senses((x.sense_profile(), y.sense_profile()), profiles, settings.named)
        evidence = [
            found.concepts(products(*profiles), shares[0], top),
            found.concepts(senses, shares[1], top),
            found.near_both((x.topic, y.topic), own, top),
            found.near_both((x.usage, y.usage), own, top, usage=True),
            found.company(x, y, top) if shares[4] else [],
        ]
        return [*map(Part, WORD_PARTS, shares, evidence)]

    def _texts(
        self, a: Text, b: Text, written: Written, score: float, top: int | None
    ) -> Explanation:
        """The parts of the comparison as texts, with those of the comparison as phrases added."""
        measure, found = self._measure, self._evidence
        lexicon, share = measure.lexicon, measure.phrase_share(a, b)
        pair = lexicon.arrays(terms := (lexicon.terms(a), lexicon.terms(b)))
        amounts = [*((1 - share) * text_parts([(a, b)], lexicon)).ravel().tolist(), 0.0]
        shared, topics, meant = [], [*pair.summed_topics(pair.records["whole"])], None
        if amounts[1]:
            shared.append(_spread(products(*map(summed_profile, terms)), amounts[1]))
        if share:
            (x, y), settings = measure.phrases(a, b), measure.phrase_settings
            evidence = phrase_evidence(x, y, settings)
            more = _shares(evidence, share * score_of(evidence))
            for name, amount in zip(("concepts", "topic", "senses"), more, strict=True):
                amounts[PARTS.index(name)] += amount
            shared.append(_spread(products(x.concepts, y.concepts), more[0]))
            meant = found.senses((x.senses, y.senses), (x.concepts, y.concepts), settings.named)
            topics = [x.topic, y.topic]

        pairings, concepts, topic, names, wording, senses = shares = _shares(amounts, score)
        paired = _pairings(pair, measure.text_settings, written, pairings)[:top]
        unknown = [(written[0][stem], n) for stem, n in shared_names(*terms).items()]
        same = [(written[0][term], n) for term, n in shared_terms(a, b).items()]
        lists = [
            [(f"{pairing.a} ~ {pairing.b}", pairing.score) for pairing in paired],
            found.concepts(total(shared), concepts, top) if concepts else [],
            found.near_both(topics, {*a.stems, *b.stems} if share else (), top) if topic else [],
            strongest(_scaled(unknown, names), top),
            strongest(_scaled(same, wording), top),
            *([found.concepts(meant, senses, top)] if meant else []),
        ]
        return Explanation(score, [*map(Part, PARTS, shares, lists)], paired)

    def _chosen(
        self, a: Text, b: Text, typed: Sequence[str], found: Explanation
    ) -> Iterator[tuple[int, Word, str]]:
        """The sense of each term of two short sides that suits the other side."""
        lexicon, store = self._measure.lexicon, self._store
        counted = {t for part in found.parts if part.name == "senses" for t, _ in part.evidence}
        phrases = lexicon.phrase(a), lexicon.phrase(b)
        for side, (phrase, other) in enumerate([phrases, phrases[::-1]]):
            if typed[side].islower() and self._measure.are_words(a, b):  # The score takes no sense.
                terms = [t._replace(senses=t.senses.in_lower_case()) for t in phrase.terms]
                phrase = phrase._replace(terms=terms)
            places = lexicon.composer.chosen(phrase, other.expected_topic)
            for (term, senses, _, is_word, _), place in zip(phrase.terms, places, strict=True):
                title = store.title(concept := senses.concepts[place])
                attested = store.concepts.row(concept).mentions >= NAMED_MENTIONS
                attested &= not (term.spelling.islower() and senses.capitals.item(place) > 0.5)
                if (
                    not is_word
                    or title in counted
                    or (attested and senses.keyphraseness >= NAMED_KEYPHRASENESS)
                ):
                    yield side, term, title

    def _names(self, texts: Sequence[Text]) -> Iterator[tuple[int, Word, str]]:
        """Inside a text, a name has its commonest sense."""
        for side, text in enumerate(texts):
            for term in dict.fromkeys(text.words):
                if isinstance(term, Name):
                    yield side, term, self._store.title(term.entry.concepts[0])

    def _guesses(self, texts: Sequence[Text], written: Written) -> Iterator[GuessedWord]:
        for side, text in enumerate(texts):
            for word in dict.fromkeys(text.words):
                if not (word.frequency or is_number(word.stem)) and self._measure.vectors(word):
                    pieces = self._measure.lexicon.guesser.guess(word).parts
                    yield GuessedWord(side, written[side][word.stem], [p.spelling for p in pieces])


def _written(typed: str, text: Text) -> dict[str, str]:
    """How each word, stop word and name of a text was typed."""
    written = dict(zip(text.terms()[::-1], text.written[::-1], strict=True))
    for name in (word for word in text.words if isinstance(word, Name)):
        words = " ".join(name.text.written)
        whole = typed.strip() if name.text.spellings == text.spellings else words
        written[name.stem] = name.spelling if name.is_link else whole
    return written


def _shares(amounts: Sequence[float], score: float) -> list[float]:
    return [score * amount / (sum(amounts) or 1) for amount in amounts]


def _pairings(
    pair: TermArrays, settings: TextSettings, written: Written, share: float
) -> list[Pairing]:
    """Each word with its best match, weighed by what it adds in each direction."""
    if not share:
        return []
    (matches,) = matches_in_context(pair, settings) ** settings.match_power
    weights = weights_in_context(pair, settings)[0][pair.records["whole"] > 0]
    split = len(matches)
    added: dict[tuple[int, int], float] = {}
    forward = [(row, int(column), row) for row, column in enumerate(matches.argmax(axis=1))]
    backward = [(int(row), n, split + n) for n, row in enumerate(matches.argmax(axis=0))]
    for row, column, owner in forward + backward:
        added[row, column] = added.get((row, column), 0) + matches[row, column] * weights[owner]
    names = [written[n][term.word.stem] for n, own in enumerate(pair.terms) for term in own]
    scale = share / sum(map(float, added.values()))
    found = (Pairing(names[i], names[split + j], float(v) * scale) for (i, j), v in added.items())
    return sorted((pairing for pairing in found if pairing.score), key=lambda p: -p.score)


def _spread(found: Profile, amount: float) -> Profile:
    return Profile(found.concepts, found.weights * (amount / (found.weights.sum() or 1)))


def _scaled(evidence: Sequence[tuple[str, float]], share: float) -> Evidence:
    scale = share / (sum(value for _, value in evidence) or 1)
    return [(name, value * scale) for name, value in evidence]
