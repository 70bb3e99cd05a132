"""The linker, a span and a sense at a time, from docs/linking.md.

It takes from a model only its words of a text, its names and its concepts' rows. Its texts are one
passage, with no wiki link, surname or acronym.
"""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ssa_core.analysis.tokens import Gap
from ssa_core.analysis.words import CONTENT, STOP_WORD
from ssa_core.store.names import Route
from ssa_core.text.phrases import grown_hash

QUICK, FULL = 0, 3  # where their three weights start
SENSE, GIVEN, SPOTTED = range(3)


@dataclass
class Span:
    words: range
    name: int
    senses: dict  # each concept's features


def logistic(odds):
    return 1 / (1 + math.exp(-odds))


class Linker:
    def __init__(self, model, text):
        self.store, self.weights = model.store, model.manifest.linker
        self.tokens = model.analyzer().analyze([text])

    def link(self):
        """(start, end, title, confidence) of every mention."""
        count = len(self.tokens)
        runs = (range(a, b) for a in range(count) for b in range(a + 1, min(count, a + 12) + 1))
        spans = self.without_overlaps([*filter(None, map(self.span, runs))])
        beliefs = [self.beliefs(span) for span in spans]
        for span, own in zip(spans, beliefs, strict=True):
            span.senses = {concept: span.senses[concept] for concept in own}
        for span in spans:
            for concept, features in span.senses.items():
                features |= self.context(span, concept, spans, beliefs)
        for span in spans:
            _, concept, confidence = self.choose(span, FULL)
            edges = self.tokens.starts[span.words[0]], self.tokens.stops[span.words[-1]]
            yield *edges, self.store.title(concept), confidence

    def span(self, words):
        t, names = self.tokens, self.store.names["en"]
        for n in words[1:]:
            if not (t.adjacent[n] or (t.gaps[n] == Gap.PAUSE and t.capitals[n - 1 : n + 1].all())):
                return None
        spelled = grown_hash(t.hashes[words].tolist())
        lemma = grown_hash([*t.hashes[words[:-1]].tolist(), t.lemmas.item(words[-1])])
        own, singular = names.get(spelled), lemma != spelled and names.get(lemma)
        if not (own or singular):
            return None
        capital, lower = t.marked[words].any(), t.cased[0] and not t.capitals[words].any()
        stop_words = (t.kinds[words] == STOP_WORD).all()
        if not capital and (stop_words or (own or singular).keyphraseness < 0.01):
            return None

        total, in_case, senses = 0, Counter(), {}
        for entry, factor in (own, 1), (singular, 0.15):
            for concept, weight, in_lower, routes in zip(*entry[1:], strict=True) if entry else ():
                links = weight * bool(routes & Route.ANCHOR)
                in_lower = (in_lower / 255 * links + 0.3) / (links + 1)
                total += weight * factor
                in_case[concept] += (
                    weight * factor * (1 - in_lower if capital else in_lower if lower else 1)
                )
                flags = {
                    "title": bool(routes & (Route.TITLE | Route.REDIRECT)),
                    "anchor": bool(routes & Route.ANCHOR),
                    "surname": routes == Route.SURNAME,
                    "singular": entry is singular,
                }
                senses.setdefault(concept, flags)
        linked = math.log(max(1e-4, own.keyphraseness if own else 0.15 * singular.keyphraseness))
        links, first, last = math.log(total), words[0], words[-1]
        features = {
            "bias": 1,
            "keyphraseness": linked,
            "links": links,
            "links_squared": links**2 / 10,
            "name_case": math.log(in_case.total() / total),
            "well_known": capital * min(1, max(0, links - math.log(20))),
            "after_capital": self.is_named(first - 1)
            and t.adjacent[first]
            and t.capitals[first]
            and t.kinds[first] == CONTENT,
            "before_capital": self.is_named(last + 1) and t.adjacent[last + 1] and t.capitals[last],
            "stop_word_edge": any(
                t.kinds[n] == STOP_WORD and not t.marked[n] for n in (first, last)
            ),
            "stop_words": stop_words,
            "number": not stop_words and CONTENT not in t.kinds[words],
            "phrase": len(words) > 1,
            "phrase_keyphraseness": (len(words) > 1) * linked,
        }
        for name, is_so in ("capital", capital), ("lower", lower):
            features |= {
                name: is_so,
                f"{name}_keyphraseness": is_so * linked,
                f"{name}_links": is_so * links,
            }
        shares = (
            (concept, weight / in_case.total()) for concept, weight in in_case.most_common(12)
        )
        kept = {
            c: features | senses[c] | {"share": math.log(share)}
            for c, share in shares
            if share >= 0.002
        }
        return Span(words, lemma, kept)

    def is_named(self, word):
        return (
            0 <= word < len(self.tokens)
            and self.tokens.marked[word]
            and self.tokens.kinds[word] == CONTENT
        )

    def choose(self, span, stage):
        def odds(features, regression):
            return sum(
                value * self.weights[name][stage + regression] for name, value in features.items()
            )

        each = {concept: math.exp(odds(own, SENSE)) for concept, own in span.senses.items()}
        probabilities = {concept: own / sum(each.values()) for concept, own in each.items()}
        best = max(probabilities, key=probabilities.get)
        features = span.senses[best] | {"probability": math.log(probabilities[best])}
        return probabilities, best, logistic(odds(features, SPOTTED))

    def without_overlaps(self, spans):
        def worth(span):
            confidence = self.choose(span, QUICK)[2]
            return confidence / (1.001 - confidence) * 4.5 ** len(span.words)

        kept = []
        for span in sorted(spans, key=worth, reverse=True):
            is_free = all({*span.words}.isdisjoint(other.words) for other in kept)
            if is_free and self.choose(span, QUICK)[2] >= 0.08:
                kept.append(span)
        return sorted(kept, key=lambda span: span.words[0])

    def beliefs(self, span):
        probabilities, best, confidence = self.choose(span, QUICK)
        beliefs = {c: confidence * own / probabilities[best] for c, own in probabilities.items()}
        return {concept: belief for concept, belief in beliefs.items() if belief >= 0.005}

    def context(self, span, concept, spans, beliefs):
        concepts, ranks = self.store.concepts, self.store.ranks(self.tokens.ids)
        near = [
            n for n in range(max(0, span.words[0] - 30), span.words[-1] + 31) if n not in span.words
        ]
        near = [ranks[n] for n in near if n < len(ranks) and ranks[n] >= 0]
        around = concepts.context_topics.rows(np.array(near, int)).sum(axis=0)

        others = Counter()  # by name and sense
        for other, own in zip(spans, beliefs, strict=True):
            if other.name != span.name:
                others |= {(other.name, sense): belief for sense, belief in own.items()}

        def neighbors(sense):
            row = concepts.vectors(sense)
            return Counter(dict(zip(row.neighbors.tolist(), row.neighbor_weights, strict=True)))

        links = {
            "links_to": lambda sense: neighbors(concept)[sense],
            "links_from": lambda sense: neighbors(sense)[concept],
            "shared_links": lambda sense: sum(
                w * neighbors(concept)[n] for n, w in neighbors(sense).items()
            ),
            "other_name": lambda sense: sense == concept,
        }
        return {
            "topic": concepts.vectors(concept).topic @ around / (np.linalg.norm(around) or 1),
            "mentions": math.log(1 + concepts.vectors(concept).mentions),
            "length": math.log(len(self.tokens) + 1),
            "repeats": math.log(sum(other.name == span.name for other in spans)),
        } | {
            name: math.log1p(
                math.sqrt(sum(belief * of(sense) for (_, sense), belief in others.items()))
            )
            for name, of in links.items()
        }
