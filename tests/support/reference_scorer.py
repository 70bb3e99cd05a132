"""The default measure, a term at a time, from the formulas of docs/measures.md.

It takes from a model only its stored rows, its words of a text and its guesses' parts. It rounds
nothing to bytes, so its scores differ from the model's in the third decimal.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from ssa_core.linking.senses import concept_of
from ssa_core.measures.ssa.scale import DEFAULT_SCORES, LENGTHS, SHARES
from ssa_core.measures.ssa.settings import Settings
from ssa_core.store.names import Route
from ssa_core.store.values import Word
from ssa_core.text.phrases import phrase_hash
from ssa_core.text.words import is_number
from tests.support.reference_ssa import dot, summed, unit

S = Settings()
RARE_IDF = math.log(1 + 1 / 0.015) / 3.3
NEGATION = Word("")


@dataclass(frozen=True, eq=False)
class Term:
    identity: object
    topic: np.ndarray
    usage: np.ndarray
    concepts: list = field(default_factory=list)  # (concept, weight), strongest first
    senses: list = field(default_factory=list)
    known: float = 1
    hubness: float = 0.39
    focus: float = 1
    idf: float = RARE_IDF
    is_number: bool = False
    start: str = ""
    ending: str = ""

    @property
    def scaling(self):
        return (0.39 / min(0.5, self.hubness)) ** S.hubness * self.focus**S.focus


def direction(vector):
    return vector / (np.linalg.norm(vector) or 1)


def ranked(vector):
    return sorted(vector.items(), key=lambda item: (-item[1], item[0]))


def start_of(spelling):
    return spelling[:4].lower() if len(spelling) >= 4 and not spelling[0].isdigit() else ""


def unlike(a, b):
    return 1 - min(1, max(0, a @ b / S.same_meaning))


def trimmed(items):
    terms = [n for n, item in enumerate(items) if type(item) is not str]
    return items[terms[0] : terms[-1] + 1] if terms else items


def outer(items):
    """The stop words before the first term, and after the last, without articles."""
    terms = [n for n, item in enumerate(items) if type(item) is not str]
    ends = (items[: terms[0]], items[terms[-1] + 1 :]) if terms else ([], [])
    return [sorted(word for word in own if word not in ("a", "an", "the")) for own in ends]


def by_words(length):
    knots = 2, S.sentence, S.document / 2, S.document
    return float(np.interp(length, knots, (0, S.pairings, S.pairings, 0)))


class Scorer:
    def __init__(self, model):
        self.model, self.store, self.names = model, model.store, model.store.names["en"]
        self.term = cache(self._term)

    def score(self, a, b):
        first, second = trimmed(self.read(a)), trimmed(self.read(b))
        clashes = sum(
            bool(x and y) and x != y
            for x, y in zip(outer(self.read(a)), outer(self.read(b)), strict=True)
        )
        if first == second and not clashes:
            return 1
        x, y = (
            {self.term(t): n for t, n in Counter(own).items() if type(t) is not str}
            for own in (first, second)
        )
        dice = 2 * len({*first} & {*second}) / (len({*first}) + len({*second}) + 2 * clashes)
        length = min(len(first), len(second))
        raw = dice
        if x and y:
            share, wording = by_words(length), min(1, S.wording * length / S.document)
            whole = self.whole(self.sums(x, len(first)), self.sums(y, len(second)), dice)
            raw = (1 - share) * whole + share * (
                (1 - wording) * self.pairings(x, y) + wording * dice
            )
        tenths = [
            row[SHARES.index(0.9)] for row in self.model.manifest.random_scores or DEFAULT_SCORES
        ]
        powers = [min(2, max(0.5, math.log(0.2) / math.log(tenth))) for tenth in tenths]
        return raw ** np.interp(length, LENGTHS, powers)

    # Reading. A concept is an int, a word a `Word`, and a stop word a str. Texts are in lower case,
    # and their names have one sense each: the linker's choice has a twin of its own.

    def read(self, text):
        items = []
        for number, piece in enumerate(pieces := re.split(r"\[\[(.*?)\]\]", text)):
            if number % 2:
                items.append(concept_of(self.store, "en", piece))
            else:
                items += self.with_names(piece.split(), is_all=len(pieces) == 1)
        return items

    def with_names(self, spellings, is_all):
        words = [
            (self.model.words(own) or [NEGATION if own == "not" else own])[0] for own in spellings
        ]
        content = [n for n, word in enumerate(words) if type(word) is Word and word.stem]
        wholes = []
        for start in {0, *content[:1]} if is_all and content[1:] else ():
            entry = self.entry(spellings[start:], words[-1])
            of_a_title = Route.TITLE | Route.REDIRECT | Route.SHORTENED
            if entry and (entry.routes[0] & of_a_title or entry.keyphraseness >= 0.3):
                wholes.append((entry.weights[0], start, entry.concepts[0]))
        if wholes:
            _, start, concept = max(wholes)
            return [*words[:start], concept]
        items, start = [], 0
        while start < len(words):
            item, stop = words[start], start + 1
            for end in range(start + 2, len(words) + 1) if start in content else ():
                entry = self.entry(spellings[start:end], words[end - 1])
                is_common = (
                    entry
                    and entry.keyphraseness >= S.keyphraseness
                    and sum(entry.weights) >= S.links
                )
                if is_common and sum(start <= n < end for n in content) > 1:
                    item, stop = entry.concepts[0], end
            items.append(item)
            start = stop
        return items

    def entry(self, spellings, last):
        lemma = last.stem if type(last) is Word and last.frequency else spellings[-1]
        return self.names.get(phrase_hash(spellings)) or self.names.get(
            phrase_hash([*spellings[:-1], lemma])
        )

    # Terms.

    def _term(self, item):
        if type(item) is int:
            return self.concept(item)
        number, start = is_number(item.stem), start_of(item.spelling)
        if not item.frequency:
            parts, known = self.model.default_measure.gatherer.guesser.guess(item)
            terms = [*map(self.term, parts)]
            made = self.mixed([(term, 1) for term in terms])
            known *= bool(terms)
            return replace(
                made,
                identity=item.stem,
                topic=made.topic * known,
                usage=made.usage * known,
                concepts=[(concept, weight * known) for concept, weight in made.concepts],
                known=known,
                idf=RARE_IDF * bool(item.stem),
                hubness=max((term.hubness for term in terms), default=0.39),
                is_number=number,
                start=start,
                ending=item.spelling[-2:],
            )
        stored = self.store.vectors(item)
        return Term(
            item.stem,
            *stored.unit_axes(),
            *(
                ranked(dict(zip(*own, strict=True)))
                for own in (stored.profile(), stored.sense_profile())
            ),
            hubness=stored.hubness,
            focus=stored.focus,
            idf=math.log(1 + 1 / (item.articles / self.model.manifest.all_articles + 0.015)) / 3.3,
            is_number=number,
            start=start,
            ending=item.spelling[-2:],
        )

    def mixed(self, weighted):
        zeros, total = self.store.zero_vectors, sum(weight for _, weight in weighted) or 1
        return Term(
            None,
            direction(sum((term.topic * weight for term, weight in weighted), zeros.topic)),
            sum((term.usage * weight / total for term, weight in weighted), zeros.usage),
            ranked(unit(summed(*((weight, dict(term.concepts)) for term, weight in weighted)))),
        )

    def concept(self, concept):
        row, title = self.store.concepts.vectors(concept), self.store.title(concept)
        qualifier = re.search(r"\(.*\)$", title)
        every, counted = (
            [w for w in dict.fromkeys(self.model.words(own)) if w.frequency]
            for own in (title, qualifier[0] if qualifier else title)
        )
        neighbors = ranked(dict(zip(row.neighbors.tolist(), row.neighbor_weights, strict=True)))
        around = self.around(row, every, neighbors)
        is_proper = qualifier or sum(word[0].isupper() for word in title.split()) > 1
        trust = S.mentions * row.mentions / (row.mentions + 1) * (S.proper if is_proper else 1)

        terms = [*map(self.term, counted)]
        zeros = self.store.zero_vectors
        words = sum((t.topic * t.idf * t.focus for t in terms), zeros.topic)
        weighted = []
        for word, term in zip(counted, terms, strict=True):
            share = term.idf * term.focus / np.linalg.norm(words)
            rest = direction(words) + trust * around - share * term.topic
            strange = (
                (unlike(term.topic, around) if terms[1:] else 1)
                * row.mentions
                / (row.mentions + 20)
            )
            weighted.append(
                (term, share * (1 - max(strange, self.ambiguity(word, term, rest))) ** 2)
            )
        mentions = Term(None, around * trust, zeros.usage, [(c, w * trust) for c, w in neighbors])
        idf, weight = (
            max(RARE_IDF, math.hypot(*(t.idf * t.focus**n for t in terms))) for n in (0, 1)
        )
        return replace(
            self.mixed([*weighted, (mentions, 1)]),
            identity=concept,
            senses=[(concept, 1)],
            hubness=0.39 * ((row.mentions + 1) / 20) ** S.popularity,
            focus=weight / idf,
            idf=idf,
        )

    def around(self, row, title_words, neighbors):
        """The topic of a concept's mentions."""
        kept = [
            self.store.context_stems[rank] not in {w.stem for w in title_words}
            for rank in row.words
        ]
        own = (row.word_weights * kept) @ self.store.concepts.context_topics.rows(row.words)
        theirs = sum(
            (weight * self.common_topic(other) for other, weight in neighbors[:10]), 0 * own
        )
        return direction(direction(own) + S.neighbors * direction(theirs))

    def common_topic(self, concept):
        row = self.store.concepts.vectors(concept)
        return row.topic * (row.mentions >= 20)

    def ambiguity(self, word, term, rest):
        if not (entry := self.names.get(phrase_hash([word.stem]))):
            return 0
        links, senses = sum(entry.weights) * (1 + S.seldom / entry.keyphraseness), []
        for concept, weight in [*zip(entry.concepts, entry.weights, strict=True)][:3]:
            if (topic := self.common_topic(concept)).any():
                senses.append(
                    (direction(topic - term.topic * (topic @ term.topic)), weight / links)
                )
        meant = max((topic for topic, _ in senses), key=rest.dot, default=None)
        return min(1, 2 * sum(share * unlike(topic, meant) for topic, share in senses))

    # Comparing. A text is a dict of its terms' counts.

    def sums(self, text, length):
        weights = {t: (1 + math.log(n)) * (t.idf * t.focus) ** S.weight for t, n in text.items()}
        total, kept = sum(weights.values()), math.ceil(400 * (1 - by_words(length)) ** 2)
        topic = dict(enumerate(sum(t.topic * w for t, w in weights.items())))
        own = summed(
            *((w, {("own", t.identity): math.sqrt(1 - t.known**2)}) for t, w in weights.items())
        )
        topic = unit(topic | own)
        known = math.sqrt(max(0, 1 - sum(topic[axis] ** 2 for axis in own)))
        return (
            sum(t.scaling * w for t, w in weights.items()) / total,
            topic,
            sum(t.usage * w for t, w in weights.items()) / total,
            unit(summed(*((w, dict(t.concepts[:kept])) for t, w in weights.items())), known),
            summed(*((w / total, dict(t.senses[:kept])) for t, w in weights.items())),
        )

    def whole(self, first, second, dice):
        scalings, topics, usages, concepts, senses = zip(first, second, strict=True)
        topic, shared = max(0, dot(*topics)), dot(*concepts)
        named = dot(*senses), dot(senses[0], concepts[1]), dot(senses[1], concepts[0])
        evidence = S.topic * topic + S.concepts * shared + S.usage * max(0, usages[0] @ usages[1])
        evidence = math.prod(scalings) * evidence + S.senses * sum(map(math.sqrt, named))
        return evidence / (evidence + 1 - topic * dice)

    def match(self, x, y):
        same_start = x.start and x.start == y.start
        is_misspelt = same_start and x.ending == y.ending and min(x.known, y.known) < 1
        if x.identity == y.identity or is_misspelt:
            return 1
        if x.is_number or y.is_number:
            return 0
        are_kin = same_start or (x.senses and y.senses and x.senses[0][0] == y.senses[0][0])
        match = x.topic @ y.topic * x.scaling * y.scaling * (1 + S.kinship * bool(are_kin))
        return min(1, max(0, match - S.alternatives * max(0, x.usage @ y.usage) ** 2))

    def pairings(self, x, y):
        def coverage(text, other):
            matched = missed = 0
            for term in text:
                best, weight = (
                    max(self.match(term, t) for t in other),
                    term.idf * (S.number if term.is_number else 1),
                )
                matched += best * weight / term.focus**S.matched
                missed += (1 - best) * (weight or RARE_IDF) * term.focus**S.missed
            return matched / (matched + missed + S.smoothing)

        return math.sqrt(coverage(x, y) * coverage(y, x))
