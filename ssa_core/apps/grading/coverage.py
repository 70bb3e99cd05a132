"""How much each answer of a class covers of a key in words, and of the best other answers."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ssa_core.apps.grading.naming import Naming
from ssa_core.apps.grading.reading import Reading
from ssa_core.apps.grading.settings import SETTINGS
from ssa_core.apps.grading.vocabulary import Vocabulary
from ssa_core.store.values import Word
from ssa_core.store.word_vectors import Floats

_UNWEIGHED = 0.5  # It is added to the weight of an answer, since few words prove little.


class Credit(NamedTuple):
    """What a word of a key earns, and by which word or name of an answer."""

    share: float
    term: Word
    is_same: bool


Alignment = Mapping[Word, Credit]


def _is_misspelt(word: Word, term: Word) -> bool:
    return not term.frequency and term.stem != word.stem


class Coverage:
    """Of one key. The arrays have a value for each answer."""

    def __init__(
        self,
        key: Reading,
        question: Reading,
        answers: Sequence[Reading],
        vocabulary: Vocabulary,
        namings: Sequence[Naming],
        proper_words: Collection[Word],
    ) -> None:
        """Each answer has a naming. No related word stands in for one of `proper_words`."""
        self._namings, self._proper_words = namings, proper_words
        self._key, self._question, self._answers = key, question, answers
        self._vocabulary = vocabulary
        self._asked = {token.term for token in question.tokens}
        self._given = vocabulary.among([*key.words, *question.words])
        longest = max([SETTINGS.listed - 1, *(len(run) + 2 for run in key.runs())])
        # Each answer's words, but for those of a long list.
        self.prose = [
            [*dict.fromkeys(word for run in answer.runs() if len(run) <= longest for word in run)]
            for answer in answers
        ]
        matches = vocabulary.matches([*key.words, *key.names])
        self._matches = matches[: len(key.words)]  # A word has its name's matches too: US, America.
        for name, row in zip(key.names, matches[len(key.words) :], strict=True):
            parts = [n for n, word in enumerate(key.words) if word in name.text.words]
            self._matches[parts] = np.where((row >= 1) & ~self._given, 1, self._matches[parts])
        self.alignments = [*map(self._alignment, answers, self.prose, namings)]

    def of_part(self, part: Reading) -> Floats:
        """The share of the words of the key or of a point of it, and of their adjacent pairs."""
        terms = [token.term for token in part.tokens]
        if not part.words:  # Stop words are all that it has.
            found = ({*terms} & {token.term for token in own.tokens} for own in self._answers)
            return np.array([len(own) / max(1, len({*terms})) for own in found])
        weights = self._weights(part.words, SETTINGS.question)
        credits = [[own[w].share if w in own else 0 for w in part.words] for own in self.alignments]
        shares: Floats = np.reshape(credits, (-1, len(weights))) @ weights / weights.sum()
        asked = {*pairwise(token.term for token in self._question.tokens)}
        terms = terms[terms.index(part.words[0].stem) :]  # "An alkene" is just "alkene".
        pairs = {pair: SETTINGS.question if pair in asked else 1 for pair in pairwise(terms)}
        for n, answer in enumerate(self._answers if pairs else ()):
            shared = pairs.keys() & pairwise(token.term for token in answer.tokens)
            # Another name of a thing is as good as its words in their order.
            named = {word.stem for word in self._namings[n].same}
            shared |= {pair for pair in pairs if named.issuperset(pair)}
            by_pairs = sum(pairs[pair] for pair in sorted(shared)) / sum(pairs.values())
            shares[n] += SETTINGS.word_pairs * (by_pairs - shares[n])
        return shares

    def of_best(self, scores: Floats) -> Floats:
        """The mean share of the best other answers, apart from the question's words."""
        best, vocabulary = self._best(scores), self._vocabulary
        columns = [*map(vocabulary.columns, self.prose)]
        shares, votes = np.zeros((2, len(scores), len(best)))
        for column, number in enumerate(best):
            words = self.prose[number]
            same, weights = vocabulary.matches(words) >= 1, self._weights(words, 0)
            earning = weights * np.where(self._given[columns[number]], SETTINGS.key_words, 1)
            found = np.array([same[:, own].any(axis=1) for own in columns])
            trust = min(1, scores.item(number) / SETTINGS.trusted)
            shares[:, column] = trust * (found @ earning) / (weights.sum() + _UNWEIGHED)
            votes[:, column], votes[number, column] = scores[number], 0
        votes *= (votes > 0).cumsum(axis=1) <= SETTINGS.best_answers
        mean: Floats = (shares * votes).sum(axis=1) / np.maximum(votes.sum(axis=1), 1e-9)
        return mean

    def precision(self, scores: Floats) -> Floats:
        """The share of the answer that the key, the question or two of the best answers have."""
        vocabulary, counts = self._vocabulary, np.zeros(len(self._given))
        for number in self._best(scores):
            counts[vocabulary.columns(self.prose[number])] += 1
        # If the question offers the key as one choice, its other words are the wrong ones.
        is_choice = all(word.stem in self._asked for word in self._key.words)
        to_the_point = (
            vocabulary.among(self._key.words) if is_choice else self._given | (counts > 1)
        )
        weights, shares = vocabulary.weights(vocabulary.terms), []
        for answer, alignment, naming in zip(
            self._answers, self.alignments, self._namings, strict=True
        ):
            own = vocabulary.columns(answer.words)
            earned = {c.term: c.share for c in alignment.values()}
            earned |= dict.fromkeys(naming.words, 1)
            relevance = np.maximum(
                to_the_point[own], [earned.get(word, 0) for word in answer.words]
            )
            shares.append(
                (weights[own] @ relevance + _UNWEIGHED) / (weights[own].sum() + _UNWEIGHED)
            )
        return np.array(shares)

    def _alignment(self, answer: Reading, prose: Sequence[Word], naming: Naming) -> Alignment:
        """The same words first. Each other word of the answer may then stand in for one."""
        columns, key = self._vocabulary.columns, self._key.words
        terms = [*answer.words, *answer.names]
        same = np.argwhere(self._matches[:, columns(terms)] >= 1)[::-1].tolist()
        credits = {
            key[row]: Credit(1, terms[column], not _is_misspelt(key[row], terms[column]))
            for row, column in same
        }
        credits = {word: Credit(1, term, True) for word, term in naming.same.items()} | credits
        own_words = int(np.count_nonzero(~self._given[columns(answer.words)]))
        most = SETTINGS.related * min(1, SETTINGS.free_words / max(1, own_words)) ** 2
        free = [word for word in prose if not self._given[columns([word])[0]]]
        rest, taken = self._matches[:, columns(free)], set[int]()
        cells = np.argwhere(rest >= SETTINGS.least_match).tolist()
        for row, column in sorted(cells, key=lambda cell: -rest.item(*cell)):
            if not (key[row] in credits or column in taken or key[row] in self._proper_words):
                taken.add(column)
                credits[key[row]] = Credit(most * rest.item(row, column), free[column], False)
        wrong = {word for thing in naming.wrong for word in thing.words}
        return {word: credit for word, credit in credits.items() if word not in wrong}

    def _best(self, scores: Floats) -> list[int]:
        """One more than widen a key, since none counts for itself. Rows' order breaks no tie."""
        wordings = [[token.term for token in answer.tokens] for answer in self._answers]
        ranked = sorted(range(len(scores)), key=lambda n: (-round(scores.item(n), 6), wordings[n]))
        return [n for n in ranked[: SETTINGS.best_answers + 1] if scores[n] > 0]

    def _weights(self, words: Sequence[Word], if_asked: float) -> Floats:
        factors = [if_asked if word.stem in self._asked else 1 for word in words]
        return self._vocabulary.weights(words) * factors
