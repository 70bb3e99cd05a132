"""How the default measure compares two texts."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ssa_core.measures.naming import Namesakes, namesakes
from ssa_core.measures.reading import Text
from ssa_core.measures.sides import Floats, Sides, numbered_stems
from ssa_core.measures.terms import Term, Terms
from ssa_core.store.values import Word

TEXT_PARTS = ("pairings", "concepts", "topic", "names", "wording")


def comparisons(pairs: Sequence[tuple[Text, Text]], terms: Terms) -> list["Comparison"]:
    """Each step is done for all pairs before the next, which keeps its code in the CPU's cache."""
    same = namesakes(terms.store, pairs, terms.settings.longest_phrase)
    found = [{word.stem: terms.of(word) for word in a.words + b.words} for a, b in pairs]
    return [Comparison(terms, *each) for each in zip(pairs, found, same, strict=True)]


class Comparison:
    def __init__(
        self, terms: Terms, texts: tuple[Text, Text], found: Mapping[str, Term], same: Namesakes
    ) -> None:
        """`found` has the term of each stem, in the order in which the texts bring them."""
        self._texts, self._store, self._settings = texts, terms.store, terms.settings
        a, b = texts
        self._spellings, self._namesakes = (set(a.spellings), set(b.spellings)), same
        self.words = first, second = {w.stem: w for w in a.words}, {w.stem: w for w in b.words}
        self._opaque = {stem: term.weight for stem, term in found.items() if term.opaque}
        self.sides = Sides(found, len(first), second)

    def parts(self) -> tuple[float, ...]:
        """The share of the score of each of `TEXT_PARTS`."""
        settings, shorter = self._settings, min(map(len, self.words))
        if not shorter:
            return 0, 0, 0, 0, self._wording()
        low, high = settings.whole_words
        whole = min(1, max(settings.least_whole, (shorter - low) / (high - low)))
        length = min(map(len, self._spellings))
        wording = (1 - whole) * min(settings.wording, (length / settings.wording_words) ** 2)
        wording *= self._texts[0].language == self._texts[1].language
        pairings = 1 - whole - wording
        kept = (1 - settings.conflict) ** len(self.conflicts())
        concepts, topic, names = self._whole()
        return (
            pairings and kept * pairings * self._pairings(),
            whole * concepts,
            whole * topic,
            whole * names,
            kept * wording * self._wording(),
        )

    def conflicts(self) -> list[str]:
        """The signs that texts with the same subject say different things of it."""
        (a, b), (first, second), languages = self._spellings, self._texts, self._store.languages
        x, y = languages[first.language].negations, languages[second.language].negations
        found = ["negation"] if a.isdisjoint(x) != b.isdisjoint(y) else []
        if _has_number(a - b) and _has_number(b - a):
            found.append("numbers")
        return found

    def matches(self) -> Floats:
        """How well each word of the first text matches each word of the second."""
        (first, second), settings = self.words, self._settings
        cosines = self.sides.word_cosines(settings.concepts)
        matches: Floats = np.minimum(np.maximum(cosines, 0), 1) ** settings.match_power
        rows, columns = numbered_stems(first), numbered_stems(second)
        for stem in self._opaque:
            if stem in first:
                _match_by_letters(first[stem], second.values(), matches[rows[stem]])
            if stem in second:
                _match_by_letters(second[stem], first.values(), matches[:, columns[stem]])
        for stem in rows.keys() & columns.keys():
            matches[rows[stem], columns[stem]] = 1
        for x, y in self._namesakes:
            matches[rows[x], columns[y]] = 1
        return matches

    def same_terms(self) -> dict[str, int]:
        """How often both texts have each stem or stop word."""
        a, b = map(_term_counts, self._texts)
        return {term: min(count, b[term]) for term, count in a.items() if term in b}

    def names(self) -> list[tuple[Word, float]]:
        """The numbers and unknown words that both texts have. Each is an axis of its own."""
        first, second = self.words
        return [(first[s], w**2) for s, w in self._opaque.items() if s in first and s in second]

    def _pairings(self) -> float:
        """Eq. 13, with the geometric mean of its two directions."""
        matches, doubt, (first, second) = self.matches(), self._settings.doubt, self.sides.weights
        forward = float(np.maximum.reduce(matches, 1).dot(first)) / (sum(first.tolist()) + doubt)
        backward = float(np.maximum.reduce(matches).dot(second)) / (sum(second.tolist()) + doubt)
        return math.sqrt(forward * backward)

    def _whole(self) -> tuple[float, float, float]:
        """The cosine of the texts' summed vectors: what concepts, topic and names add to it."""
        share = self._settings.concepts
        first, second, both = self.sides.profile_products()
        uu, vv, uv = self.sides.topic_products()
        squares = [share * first + (1 - share) * uu, share * second + (1 - share) * vv]
        for stem, weight in self._opaque.items():
            for side, words in enumerate(self.words):
                squares[side] += weight**2 * (stem in words)
        names = sum(square for _, square in self.names())
        length = math.sqrt(squares[0] * squares[1] or 1)
        return share * both / length, (1 - share) * max(0.0, uv) / length, names / length

    def _wording(self) -> float:
        """Dice's coefficient of all stems and stop words."""
        a, b = self._texts
        return 2 * sum(self.same_terms().values()) / (len(a.spellings) + len(b.spellings))


def _match_by_letters(word: Word, others: Iterable[Word], matches: Floats) -> None:
    """An unknown word, often a name, matches one that is spelled much like it."""
    if not word.stem[0].isdigit():
        mine = _trigrams(word)
        for place, theirs in enumerate(map(_trigrams, others)):
            if (likeness := 2 * len(mine & theirs) / (len(mine) + len(theirs))) >= 0.5:
                matches[place] = likeness


def _term_counts(text: Text) -> Counter[str]:
    return Counter([stem or word for stem, word in zip(text.stems, text.spellings, strict=True)])


def _has_number(words: Iterable[str]) -> bool:
    return any(word[0].isdigit() for word in words)


def _trigrams(word: Word) -> set[str]:
    padded = f" {word.spelling} "
    return {padded[i : i + 3] for i in range(len(padded) - 2)}
