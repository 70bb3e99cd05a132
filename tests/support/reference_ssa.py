"""The default measure, slowly and plainly, from the formulas of docs/measures.md.

`Corpus` goes from the made-up wiki to words' vectors, and `Scorer` from vectors to scores. A model
rounds its vectors to bytes, so the tests check each half alone. Vectors are dicts with length 1.
"""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from tests.support.reference import ENGLISH, Reference, stem, words_of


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


class Scorer:
    """Takes the corpus's counts, and by stem each word's `Vectors` and its names' `Entry`.

    It knows no names of several words: reference_phrases.py has those.
    """

    def __init__(self, corpus, vectors, entries, capitals=()):
        self.capitals = capitals  # the stems that the corpus mostly writes with one
        self.corpus, self.known, self.entries = corpus, vectors, entries

    def score(self, a, b):
        a, b = words_of(a), words_of(b)
        x, y = ([word for word in text if stem(word)] for text in (a, b))
        single = len(x) == len(y) == 1 and self.vectors(x[0]) and self.vectors(y[0])
        if single and (len(a) > 1 and negated(a)) == (len(b) > 1 and negated(b)):
            return self.words(x[0], y[0])
        return 1 if a == b else min(1, self.texts(a, b))

    def vectors(self, word):
        """An unseen word has those of its best split, shortened."""
        if stem(word) in self.known:
            return self.known[stem(word)]
        splits = [[word[:cut], word[cut:]] for cut in range(4, len(word) - 3)]
        roots = (word[front : len(word) - back] for front in range(6) for back in range(6))
        splits += [[root] for root in roots if len(root) >= max(4, len(word) / 2)]
        splits = [split for split in splits if all(stem(piece) in self.known for piece in split)]
        if not (splits and word.isalpha()):
            return None

        def quality(split):
            rarest = min(self.corpus.frequency[stem(piece)] for piece in split)
            return len("".join(split)) + math.log(rarest) / 2 - 4 * (len(split) - 1)

        best = max(splits, key=quality)
        parts = [self.known[stem(piece)] for piece in best]
        # No word of the made-up wiki is another with a prefix.
        length = 0.6 if best[1:] else 0.95 if word.startswith(best[0]) else 0.1
        concepts, topic, usage = (
            unit(summed(*((1, getattr(part, name)) for part in parts)), length)
            for name in ("concepts", "topic", "usage")
        )
        return Vectors(concepts, {}, topic, usage, {}, max(part.hubness for part in parts))

    def words(self, a, b):
        if stem(a) == stem(b):
            return 1
        x, y = self.vectors(a), self.vectors(b)
        evidence = 0.17 * dot(x.concepts, y.concepts)
        evidence += 0.2 * max(0, dot(x.topic, y.topic)) + 0.09 * max(0, dot(x.usage, y.usage))
        evidence += 0.22 * (x.collocates.get(stem(b), 0) + y.collocates.get(stem(a), 0)) / 2
        evidence /= (x.hubness * y.hubness) ** 0.9
        named = math.sqrt(dot(x.senses, y.concepts)) + math.sqrt(dot(y.senses, x.concepts))
        evidence += 2 * (math.sqrt(dot(x.senses, y.senses)) + 0.65 * named / 2)
        return evidence / (evidence + 0.5)

    def texts(self, a, b):
        first, second = ([*{stem(w): w for w in text if stem(w)}.values()] for text in (a, b))
        x, y = (Counter(stem(word) or word for word in text) for text in (a, b))
        dice = 2 * (x & y).total() / (len(a) + len(b))
        if not (first and second):
            return dice
        whole = min(1, max(0.1, (min(len(first), len(second)) - 10) / 30))
        wording = min(0.3, (min(len({*a}), len({*b})) / 30) ** 2)
        rest = wording * dice + (1 - wording) * self.pairings(first, second)
        if negated(a) != negated(b):
            rest *= 0.95
        if all(any(word[0].isdigit() for word in own) for own in ({*a} - {*b}, {*b} - {*a})):
            rest *= 0.89
        return whole * self.whole(first, second) + (1 - whole) * rest

    def weights(self, word):
        """If it is matched, if it is missed, and in a whole text."""
        known, entry = stem(word) in self.known, self.entries.get(stem(word))
        holding = len(self.corpus.in_article[stem(word)]) * known
        idf = math.log(1 + 1 / (holding / len(self.corpus.articles) + 0.015)) / 3.3
        bursts = (self.corpus.frequency[stem(word)] * known + 2) / (holding + 1) / 2.2
        linked = ((entry.keyphraseness if entry else 0) + 0.0001) / 0.0025
        number = word[0].isdigit()
        kind = 2.3 if number else 0.6 if stem(word) in self.capitals else 1 if known else 1.7
        return (
            idf**0.8 * linked**0.06 * kind,
            idf**0.9 * bursts**0.3 * linked**0.13 * (1.6 if number else 1),
            idf * bursts**0.15 * linked**0.12,
        )

    def term(self, word):
        """The axes of an unseen word are rounded."""
        if word[0].isdigit() or not (found := self.vectors(word)):
            return Vectors({}, {}, {}, {}, {}, 1)
        if stem(word) in self.known:
            return found
        topic, usage = ({k: round(4000 * n) / 4000 for k, n in own.items()} for own in found[2:4])
        return found._replace(topic=topic, usage=usage)

    def cosine(self, x, y):
        return dot(self.term(x).topic, self.term(y).topic)

    def sense(self, word, clear=False):
        """Its commonest, or else its stem."""
        entry = self.entries.get(stem(word))
        if not entry or sum(entry.weights) < 3:
            return stem(word)
        is_clear = entry.weights[0] >= max(3, 0.6 * sum(entry.weights))
        return (
            entry.concepts[0]
            if not clear or (is_clear and entry.keyphraseness >= 0.02)
            else stem(word)
        )

    def match(self, x, y):
        if self.sense(x, clear=True) == self.sense(y, clear=True):
            return 1
        p, q = ({f" {w} "[n : n + 3] for n in range(len(w))} for w in (x, y))
        unknown = any(stem(word) not in self.known and word.isalpha() for word in (x, y))
        if unknown and 2 * len(p & q) / (len(p) + len(q)) > 0.45:
            return 1
        u, v = self.term(x), self.term(y)
        match = self.cosine(x, y) * (0.8 + 0.25 * 0.39**2 / (u.hubness * v.hubness))
        match -= 0.6 * max(0, dot(u.usage, v.usage)) ** 2
        match += 0.3 * (x[:4] == y[:4] and len(x) > 3) + 0.4 * (self.sense(x) == self.sense(y))
        return min(1, max(0, match))

    def in_other_sense(self, word, first, second):
        """From 0 to 1, for a word that both texts have."""
        entry = self.entries.get(stem(word))
        own, theirs = ([w for w in text if stem(w) != stem(word)] for text in (first, second))
        is_short = max(len(first), len(second)) <= 40
        if not (own and theirs and is_short and entry and sum(entry.weights) >= 15):
            return 0
        a, b = (max(rest, key=lambda w: self.cosine(word, w)) for rest in (own, theirs))
        if max([self.match(a, y) for y in theirs] + [self.match(x, b) for x in own]) >= 0.2:
            return 0
        gap = min(self.cosine(word, a), self.cosine(word, b)) - max(0, self.cosine(a, b))
        return min(1, max(0, (gap - 0.17) / 0.07))

    def pairings(self, first, second):
        shared = [word for word in first if stem(word) in map(stem, second)]
        lost = {stem(w): 0.9 * self.in_other_sense(w, first, second) for w in shared}

        def match(x, y):
            return self.match(x, y) * math.prod(1 - lost.get(s, 0) for s in {stem(x), stem(y)})

        def coverage(text, other):
            matched = missed = 0
            for word in text:
                best = max(match(word, theirs) for theirs in other) ** 0.85
                sharers = max(1, 0.75 + 0.25 * sum(self.cosine(word, own) for own in text))
                matched += self.weights(word)[0] / sharers * best
                missed += self.weights(word)[1] / sharers * (1 - best)
            return matched / (matched + missed + 0.35)

        worse, better = sorted([coverage(first, second), coverage(second, first)])
        return better**0.65 * worse**0.35

    def whole(self, first, second):
        def sums(words):
            terms = [(word, self.weights(word)[2], self.term(word)) for word in words]
            return (
                summed(*((weight * 0.7**0.5, found.concepts) for _, weight, found in terms)),
                summed(*((weight * 0.3**0.5, found.topic) for _, weight, found in terms)),
                {stem(word): weight for word, weight, found in terms if not found.topic},
            )

        x, y = sums(first), sums(second)
        lengths = [math.sqrt(sum(map(dot, own, own))) for own in (x, y)]
        return sum(max(0, product) for product in map(dot, x, y)) / math.prod(lengths)


def negated(words):
    return any(word in ENGLISH.negations for word in words)
