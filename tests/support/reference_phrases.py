"""The score of two terms, one a name, slowly and plainly, from docs/measures.md.

It takes the model's names and its concepts' rows as they are stored.
"""

import math

from ssa_core.linking.senses import entry_of
from tests.support.reference import stem
from tests.support.reference_ssa import dot, summed, unit


class PhraseScorer:
    def __init__(self, model, vectors, corpus):
        self.store, self.known, self.corpus = model.store, vectors, corpus
        self.titles = [*model.store.titles()]

    def row(self, title):
        """A concept's mentions, topic and neighbours."""
        row = self.store.concepts.row(self.titles.index(title))
        topics = self.store.concepts.context_topics.rows(row.words).tolist()
        weighted = zip(row.word_weights.tolist(), map(dict, map(enumerate, topics)), strict=True)
        near = zip(row.neighbors.tolist(), row.neighbor_weights.tolist(), strict=True)
        return row.mentions, unit(summed(*weighted)), unit({self.titles[c]: w for c, w in near})

    def senses(self, text):
        """The keyphraseness; and by title, each sense's share and that of its capitals."""
        if text.startswith("[["):
            return 1, {text[2:-2]: (1, 0.7)}
        entry, senses = entry_of(self.store, "en", text.split()), {}
        for concept, weight, lower, routes in [*zip(*entry[1:], strict=True)][:8] if entry else ():
            links = weight * (routes % 2)
            if (share := weight / sum(entry.weights)) > 0.01:
                senses[self.titles[concept]] = share, 1 - (lower / 255 * links + 0.3) / (links + 1)
        if " " not in text and senses:  # The made-up wiki writes its words in lower case.
            shares = {title: share * (1 - 0.9 * up) for title, (share, up) in senses.items()}
            scale = sum(share for share, _ in senses.values()) / sum(shares.values())
            senses = {title: (shares[title] * scale, up) for title, (_, up) in senses.items()}
        return entry and entry.keyphraseness, senses

    def of_words(self, text, name):
        def weight(word):
            holding = len(self.corpus.in_article[word])
            idf = math.log(1 + 1 / (holding / len(self.corpus.articles) + 0.015))
            return idf * math.log1p(self.corpus.frequency[word] / holding)

        words = map(stem, text.strip("[]").lower().split())
        return unit(summed(*((weight(w), getattr(self.known[w], name)) for w in words)))

    def expected_topic(self, text):
        senses = ((1.2 * share, self.row(t)[1]) for t, (share, _) in self.senses(text)[1].items())
        return unit(summed((1, self.of_words(text, "topic")), *senses))

    def vectors(self, text, other):
        concepts, topic = self.of_words(text, "concepts"), self.of_words(text, "topic")
        (keyphraseness, senses), expected_topic = self.senses(text), self.expected_topic(other)
        if not senses:
            return concepts, topic, {}
        title = max(
            senses, key=lambda t: senses[t][0] * math.exp(6 * dot(self.row(t)[1], expected_topic))
        )
        mentions, own, near = self.row(title)
        if " " in text or text.startswith("[["):
            share = weight = keyphraseness / (keyphraseness + 0.005)
            figurative = 1 - min(1, max(0, dot(own, topic)) / 0.8)
            figurative = 1 if text.startswith("[[") else figurative
            literal = 1 - figurative * mentions / (mentions + 5)
        else:
            share, weight, literal = 1, 0.2, 1
        weight *= mentions / (mentions + 1.5) * (1 + 0.5 * senses[title][1])
        best = sorted(near, key=near.get, reverse=True)[:10]
        lent = unit(summed(*((near[t], self.row(t)[1]) for t in best)))
        own = unit(summed((1, own), (0.5 / (1 + mentions / 30), lent)))
        return (
            unit(summed((literal, concepts), (1.5 * weight, near))),
            unit(summed((literal, topic), (1.2 * weight, own))),
            {title: share},
        )

    def score(self, a, b):
        (p, u, x), (q, v, y) = self.vectors(a, b), self.vectors(b, a)
        named = (math.sqrt(dot(x, q)) + math.sqrt(dot(y, p))) / 2
        evidence = 0.58 * dot(p, q) ** 0.6 + 1.6 * max(0, dot(u, v))
        evidence += 0.8 * (math.sqrt(dot(x, y)) + 1.3 * named)
        return evidence / (evidence + 0.5)
