"""Chapter 4 of the thesis, slowly and plainly, for the markup that the made-up wiki uses.

It shares with the product only the stemmer, the stop list, and the hash that breaks ties. In that
wiki, the spellings of one stem are one word.
"""

import math
import re
from collections import Counter, defaultdict

import mwparserfromhell
from mwparserfromhell.nodes import Text, Wikilink

from ssa_core.store.dbm import fingerprint
from ssa_core.text.language import Language

ENGLISH = Language.named("en")


def words_of(text):
    return re.findall("[a-z0-9]+", text.lower())


def stem(word):
    return ENGLISH.stems([word])[0]


def title_of(link):
    return str(link)[0].upper() + str(link)[1:]


def read(wikitext):
    """The words, and the links as (start, stop, title)."""
    words, links, after_link = [], [], False
    for node in mwparserfromhell.parse(wikitext).nodes:
        if isinstance(node, Wikilink):
            anchor = words_of(str(node.text or node.title))
            links.append((len(words), len(words) + len(anchor), title_of(node.title)))
            words += anchor
        elif isinstance(node, Text):
            trail = re.match("[a-z]*", str(node))[0] if after_link else ""
            if trail:
                words[-1] += trail
            words += words_of(str(node)[len(trail) :])
        after_link = isinstance(node, Wikilink)
    return words, links


class Reference:
    def __init__(self, pages, window=10, min_word_count=5, keyphraseness=0.5, monosemy=0.95):
        self.redirects = {
            title: title_of(re.search(r"\[\[(.*)\]\]", text)[1])
            for title, text in pages.items()
            if text.startswith("#")
        }
        self.articles = {t: read(text) for t, text in pages.items() if t not in self.redirects}
        self.frequency = Counter(
            stem(word) for words, _ in self.articles.values() for word in words if stem(word)
        )
        self.tokens = self.frequency.total()
        self.vocabulary = {word for word, n in self.frequency.items() if n >= min_word_count}
        self.keyphrases = self.find_keyphrases(keyphraseness, monosemy)

        self.by_step, self.mentions = Counter(), Counter()
        self.together, self.in_article = defaultdict(Counter), defaultdict(Counter)
        for title, (words, links) in self.articles.items():
            stems = [stem(word) for word in words]
            for word in filter(None, stems):
                self.in_article[word][title] += 1
            for start, stop, concept, step in self.annotate(words, links):
                self.by_step[step] += 1
                self.mentions[concept] += 1
                before, inside, after = (
                    list(filter(None, part))
                    for part in (stems[:start], stems[start:stop], stems[stop:])
                )
                for word in before[-window:] + inside + after[:window]:
                    self.together[word][concept] += 1

    def concept(self, title):
        seen = set()
        while title in self.redirects:
            if title in seen:
                return None
            seen.add(title)
            title = self.redirects[title]
        return None if title.startswith("Wikipedia:") else title

    def anchors(self, words, links):
        for start, stop, title in links:
            if self.concept(title) and any(map(stem, words[start:stop])):
                yield start, tuple(words[start:stop]), self.concept(title)

    def find_keyphrases(self, keyphraseness, monosemy):
        senses, occurrences = defaultdict(Counter), Counter()
        for words, links in self.articles.values():
            for _, anchor, concept in self.anchors(words, links):
                senses[anchor][concept] += 1
            for start in range(len(words)):
                for stop in range(start + 1, min(start + 5, len(words)) + 1):
                    occurrences[tuple(words[start:stop])] += 1
        keyphrases = {}
        for anchor, counts in senses.items():
            concept = min(counts, key=lambda c: (-counts[c], fingerprint(c.encode())))
            salient = counts.total() / occurrences[anchor] >= keyphraseness
            if salient and counts[concept] / counts.total() >= monosemy:
                keyphrases[anchor] = concept
        return keyphrases

    def annotate(self, words, links, loose=None):
        mentions = [(a, b, self.concept(t), "manual") for a, b, t in links if self.concept(t)]
        taken = {place for start, stop, _ in links for place in range(start, stop)}
        anchors = list(self.anchors(words, links))
        senses_at = {
            "discourse": lambda place: {a: c for start, a, c in anchors if start < place},
            "keyphrase": lambda place: self.keyphrases,
        }
        senses_at |= {"loose": lambda place: loose} if loose else {}
        for step, senses in senses_at.items():
            for start in range(len(words)):
                known = senses(start)
                for stop in range(min(start + 5, len(words)), start, -1):
                    phrase = tuple(words[start:stop])
                    if phrase in known and taken.isdisjoint(range(start, stop)):
                        mentions.append((start, stop, known[phrase], step))
                        taken.update(range(start, stop))
        return mentions

    def profile(self, word, measure):
        if word not in self.vocabulary:
            return {}
        if measure == "esa":
            idf = math.log(len(self.articles) / len(self.in_article[word]))
            weights = {c: (1 + math.log(n)) * idf for c, n in self.in_article[word].items()}
        else:
            weights = {
                c: math.log2(n * self.tokens / (self.frequency[word] * self.mentions[c]))
                for c, n in self.together[word].items()
            }
        delta = 0.4 if measure == "ssa-p" else 0.3
        beta = int(math.log10(self.frequency[word]) ** 2 * math.log2(len(self.vocabulary)) / delta)
        ranked = sorted(weights, key=lambda c: (-weights[c], fingerprint(c.encode())))
        return {concept: weights[concept] for concept in ranked[:beta] if weights[concept] > 0}

    def score(self, a, b, measure):
        gamma = 0.01 if measure == "ssa-p" else 1
        pairs = [[self.profile(stem(w), measure) for w in pair] for pair in ENGLISH.near_synonyms]
        lambda_ = 0.05 if measure == "ssa-p" else sum(cosine(*pair, 1) for pair in pairs) / 5

        def similarity(first, second):
            return min(1, cosine(first, second, gamma) / lambda_)

        a, b = ([stem(word) for word in words_of(text) if stem(word)] for text in (a, b))
        if measure == "esa":
            sums = (sum((Counter(self.profile(w, measure)) for w in t), Counter()) for t in (a, b))
            return similarity(*sums) if len(a) == len(b) == 1 else cosine(*sums, 1)
        a, b = map(set, sorted([a, b]))
        left, right, matched = a - b, b - a, len(a & b)
        while left and right:
            score, x, y = min(
                (-similarity(self.profile(x, measure), self.profile(y, measure)), x, y)
                for x in left
                for y in right
            )
            left, right, matched = left - {x}, right - {y}, matched - score
        return matched * (len(a) + len(b)) / (2 * len(a) * len(b))


def cosine(a, b, gamma):
    shared = sum((a[concept] * b[concept]) ** gamma for concept in a if concept in b)
    lengths = [sum(weight ** (2 * gamma) for weight in profile.values()) for profile in (a, b)]
    return shared and shared / math.sqrt(lengths[0] * lengths[1])
