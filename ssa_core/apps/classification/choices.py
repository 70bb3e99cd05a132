"""What a text gets from a classifier, and why."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ssa_core.analysis.tokens import Ints
from ssa_core.apps.words import Words
from ssa_core.linking.spans import Place
from ssa_core.linking.steps import SURE_CHANCE
from ssa_core.model import Model
from ssa_core.store.word_vectors import Floats

Label = str | int | float | bool

MOST_REASONS, LEAST_SAY = 3, 0.33  # words; the share of the strongest one's say that each has
STOP_WORD_IDF, CONTEXT_WORDS = 0.1, 20


class Reason(NamedTuple):
    """Of one text."""

    words: list[str]
    concepts: list[str]


@dataclass(frozen=True)
class Choice:
    """A text's best label, or None for none of these. All numbers are from 0 to 1.

    `scores` has each label's, and `score` the best. `fit` is how well that label suits the text,
    whatever the others do. `labels` has all that were chosen, best first.
    """

    label: Label | None
    score: float
    fit: float
    scores: dict[Label, float] = field(repr=False, hash=False)
    labels: list[Label] = field(repr=False, hash=False)
    _reason: Callable[[], Reason] = field(repr=False, compare=False)

    @property
    def words(self) -> list[str]:
        """Those of the text that spoke most for its label and against the others."""
        return self._reason().words

    @property
    def concepts(self) -> list[str]:
        """The titles of the concepts that those words mean there."""
        return self._reason().concepts

    def __reduce__(self) -> tuple[object, ...]:
        fields = self.label, self.score, self.fit, self.scores, self.labels
        return Choice, (*fields, partial(Reason, *self._reason()))


@dataclass
class Reasons:
    """Those of a batch of texts. They are worked out when the first is asked for."""

    model: Model
    texts: Sequence[str]
    labels: Ints  # the place of each text's, or -1
    score: Callable[[Sequence[str]], Floats]  # from texts to texts × labels

    def of(self, text: int) -> Reason:
        """By a text's place."""
        return self._all[text]

    @cached_property
    def _all(self) -> list[Reason]:
        model, language = self.model, self.model.languages[1]
        analyzer = model.analyzer(language)
        words = Words.of(analyzer, analyzer.analyze(self.texts), stop_words=True)
        places = [*zip(*(column.tolist() for column in words[:3]), strict=True)]
        spelled = [self.texts[text][start:end] for text, start, end in places]
        says = self._says(words, spelled)
        reasons, best = [Reason([], []) for _ in self.texts], list[int]()
        for start, stop in pairwise(words.texts.searchsorted(np.arange(len(self.texts) + 1))):
            own = start + np.argsort(-says[start:stop], kind="stable")[:MOST_REASONS]
            best += own[says[own] > LEAST_SAY * says[own].max(initial=0)].tolist()
        for word in best:
            reasons[places[word][0]].words.append(spelled[word])
        if model.has_names(language):
            for text, title in self._concepts([places[word] for word in best]):
                reasons[text].concepts.append(title)
        return reasons

    def _concepts(self, places: Sequence[Place]) -> Iterator[tuple[int, str]]:
        """The sense of each word, if the words around that concept's mentions get the same label.

        So a key is no musical one in a ticket about passwords.
        """
        store, linker = self.model.store, self.model.linker(self.model.languages[1])
        meanings = zip(places, linker.senses(self.texts, places), strict=True)
        meant = dict.fromkeys(
            (text, c) for (text, *_), (c, chance) in meanings if chance >= SURE_CHANCE
        )
        contexts = dict.fromkeys((concept for _, concept in meant), "")
        for concept in contexts:
            row = store.concepts.vectors(concept)
            ranks = row.words[np.argsort(-row.word_weights)[:CONTEXT_WORDS]]
            contexts[concept] = ". ".join(store.context_stems[rank] for rank in ranks)
        labels = dict(zip(contexts, self.score([*contexts.values()]).argmax(axis=1), strict=True))
        return ((text, store.title(c)) for text, c in meant if labels[c] == self.labels[text])

    def _says(self, words: Words, spelled: Sequence[str]) -> Floats:
        """Each word's weight, times how far it would alone prefer its text's label to any other."""
        numbers = {word: number for number, word in enumerate(dict.fromkeys(spelled))}
        scores, rows = self.score([*numbers]), np.array([*map(numbers.get, spelled)], int)
        seconds = np.sort(np.pad(scores, ((0, 0), (0, 1))), axis=1)[:, -2]
        labels = self.labels[words.texts]
        margins = (scores[rows, labels] - seconds[rows]) * (labels >= 0)
        stop_words = self.model.analyzer(self.model.languages[1]).language.stop_set
        is_stop = np.array([word.lower() in stop_words for word in numbers], bool)[rows]
        weights = np.where(is_stop, STOP_WORD_IDF, words.idf(self.model.store))
        says: Floats = margins * weights * (1 + np.log(words.counts))
        return says
