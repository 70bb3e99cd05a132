"""The counted vectors of the default measure, slowly and plainly, from the made-up wiki's text.

Vectors are dicts with length 1. `reference_scorer.py` goes on from a model's vectors to scores.
"""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from tests.support.reference import Reference, stem


class Vectors(NamedTuple):
    concepts: dict
    senses: dict
    topic: dict
    usage: dict
    collocates: dict
    hubness: float


def dot(a, b):
    return sum(weight * b.get(key, 0) for key, weight in a.items())


def summed(*weighted):
    total = defaultdict(float)
    for factor, vector in weighted:
        for key, weight in vector.items():
            total[key] += factor * weight
    return total


def unit(vector, length=1):
    return summed((length / (math.sqrt(dot(vector, vector)) or 1), vector))


def strongest(vector, size):
    ranked = sorted(vector, key=vector.get, reverse=True)[:size]
    return {key: vector[key] for key in ranked if vector[key] > 0}


def pmi(counts, frequencies, power):
    """Of one word's counts, with contexts whose frequencies are raised to a power."""
    everything = sum(n**power for n in frequencies.values())
    shares = {context: frequencies[context] ** power / everything for context in counts}
    return {c: math.log2(n / counts.total() / shares[c]) for c, n in counts.items()}


def hubness(word, topics):
    cosines = sorted(dot(topics[word], other) for stem, other in topics.items() if stem != word)
    nearest = cosines[-max(1, round(0.005 * len(topics))) :]
    return max(0.175, sum(nearest) / len(nearest))


class Corpus(Reference):
    """All its words are context words, since they are few."""

    def __init__(self, pages):
        super().__init__(pages)
        self.near, self.linked, self.topics, self.usages = (defaultdict(Counter) for _ in range(4))
        self.all_mentions, self.lengths, self.stop_words = Counter(), Counter(), Counter()
        loose = self.find_keyphrases(0.02, 0.6)
        for title, (words, links) in self.articles.items():
            stems = [stem(word) for word in words]
            self.lengths[title] = sum(map(bool, stems))
            self.stop_words.update(word for word in words if not stem(word))
            self.count_concepts(stems, self.annotate(words, links, loose))
            self.count_words(words, stems)
        frequencies = {word: self.frequency[word] for word in self.vocabulary}
        sides = {(w, side): n for w, n in (frequencies | self.stop_words).items() for side in "<>"}
        self.topic_rows = self.weighted(self.topics, frequencies)
        self.topic = self.reduced(self.topic_rows)
        self.usage = self.reduced(self.weighted(self.usages, sides))

    def count_concepts(self, stems, mentions):
        for start, stop, concept, step in mentions:
            self.all_mentions[concept] += 1
            for word in filter(None, stems[start:stop]):
                self.near[word][concept] += 1
                if step == "manual" and stop - start <= 2:
                    self.linked[word][concept] += 1 / (stop - start) ** 2
            for side in (stems[:start][::-1], stems[stop:]):
                for distance, word in enumerate([*filter(None, side)][:10], 1):
                    self.near[word][concept] += (
                        1 if distance <= 2 else 0.7 if distance <= 5 else 0.4
                    )

    def count_words(self, words, stems):
        content = [*filter(None, stems)]
        for place, word in enumerate(content):
            around = content[max(0, place - 5) : place] + content[place + 1 : place + 6]
            self.topics[word].update(other for other in around if other in self.vocabulary)
        terms = [own or word for own, word in zip(stems, words, strict=True)]
        contexts = {*self.vocabulary, *self.stop_words}
        for place, word in enumerate(stems):
            sides = {"<": terms[max(0, place - 2) : place], ">": terms[place + 1 : place + 3]}
            self.usages[word].update((t, s) for s in sides for t in sides[s] if t in contexts)

    def weighted(self, counts, frequencies):
        rows = {}
        for word in sorted(self.vocabulary):
            own = pmi(counts[word], frequencies, 0.8)
            own = {c: weight * math.sqrt(math.log1p(counts[word][c])) for c, weight in own.items()}
            rows[word] = unit(strongest(own, 1500))
        return rows

    def reduced(self, rows):
        """A whole SVD, with an axis for every 12 words and no singular values."""
        columns = sorted({column for row in rows.values() for column in row})
        left, _, _ = np.linalg.svd([[row.get(c, 0) for c in columns] for row in rows.values()])
        kept = left[:, : len(rows) // 12]
        return {word: unit(dict(enumerate(axes))) for word, axes in zip(rows, kept, strict=True)}

    def concepts(self, word):
        mentions, near = self.all_mentions, {}
        smoothed = sum(m**0.8 for m in mentions.values())
        for concept, count in self.near[word].items():
            m = mentions[concept]
            by_chance = (
                self.frequency[word] / self.tokens * 20 * mentions.total() * m**0.8 / smoothed
            )
            near[concept] = math.log2(count / by_chance) * math.log1p(count) ** 0.75 * m / (m + 10)
        counts = self.in_article[word]
        holding = {a: w * math.log1p(counts[a]) for a, w in pmi(counts, self.lengths, 1).items()}
        both = summed((1, unit(strongest(near, 260))), (0.6, unit(strongest(holding, 260))))
        return unit(strongest(both, 260))

    def vectors(self, word):
        return Vectors(
            self.concepts(word),
            unit(strongest({c: math.log1p(n) for c, n in self.linked[word].items()}, 24)),
            self.topic[word],
            self.usage[word],
            unit(strongest(self.topic_rows[word], 100)),
            hubness(word, self.topic),
        )
