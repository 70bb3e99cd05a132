"""The interface of a measure."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.analyzer import batches
from ssa_core.errors import UsageError
from ssa_core.measures.reading import Reader, Text, checked_text
from ssa_core.measures.vectors import total
from ssa_core.store.reader import Store
from ssa_core.store.tables import WORDS
from ssa_core.store.values import Profile, Word


class Measure(ABC):
    """A way to score. A subclass defines `score_words` and `score_texts` at the least."""

    table = WORDS.name  # A model without this table lacks the measure,
    remedy = "use a model of one language"  # and this is what to do then.
    stemmed = True  # Otherwise it gets each word as it was typed, in lower case.

    def __init__(self, store: Store) -> None:
        self.store = store

    def read(self, text: str, reader: Reader) -> Text:
        """A text with the terms that the measure compares."""
        return self.read_many([text], reader)[0]

    def read_many(self, texts: Sequence[str], reader: Reader) -> list[Text]:
        """As `read`, for a batch."""
        views = reader.read_many(texts)
        return views if self.stemmed else [*map(reader.unstemmed, views)]

    def read_all(self, texts: Iterable[str], reader: Reader) -> Iterator[Text]:
        """As `read`, for any number."""
        for batch in batches(map(checked_text, texts)):
            yield from self.read_many(batch, reader)

    def knows(self, word: Word) -> bool:
        """Whether the measure has anything to say of a word."""
        return word.frequency > 0

    def compares_wording(self, a: Text, b: Text) -> bool:
        """Whether two texts can be scored even if the measure knows no word of one."""
        return False

    def are_words(self, a: Text, b: Text) -> bool:
        """Whether two texts get the score of their one content word each."""
        return len(a.words) == len(b.words) == 1 and all(map(self.knows, a.words + b.words))

    def are_same(self, a: Text, b: Text) -> bool:
        """Whether two texts differ only in case, inflection and punctuation, and so score 1."""
        return " ".join(a.spellings) == " ".join(b.spellings) or a.terms() == b.terms()

    def profile(self, word: Word) -> Profile:
        """The concepts that describe a word."""
        raise UsageError("this measure has no profiles of concepts: use ssa, ssa-n, ssa-p or esa")

    def vector(self, word: Word) -> NDArray[np.floating]:
        """A word's dense axes."""
        raise UsageError("this measure has no dense vectors: use ssa or lsa")

    def text_profile(self, words: Sequence[Word]) -> Profile:
        """The concepts that describe one word or more."""
        return total([self.profile(word) for word in words])

    def text_profiles(self, texts: Sequence[Sequence[Word]]) -> list[Profile]:
        """`text_profile` of each. A measure may be faster."""
        return [*map(self.text_profile, texts)]

    @abstractmethod
    def score_words(self, a: Word, b: Word) -> float:
        """The relatedness of two different words, from 0 to 1."""

    def word_matrix(self, rows: Sequence[Word], columns: Sequence[Word]) -> NDArray[np.float64]:
        """Each word against each. A word scores 1 with itself, and if unknown 0 with any other."""
        words, scores = [*rows, *columns], np.zeros((len(rows), len(columns)))
        known = np.array([*map(self.knows, words)], bool)
        stems = np.array([word.stem for word in words], object)
        same = stems[: len(rows), None] == stems[len(rows) :]
        i, j = np.nonzero(known[: len(rows), None] & known[len(rows) :] & ~same)
        pairs = (
            sorted([rows[row], columns[column]]) for row, column in np.column_stack([i, j]).tolist()
        )
        scores[i, j] = [min(1.0, self.score_words(a, b)) for a, b in pairs]
        scores[same] = 1
        return scores

    @abstractmethod
    def score_texts(self, a: Text, b: Text) -> float:
        """The relatedness of two texts, from 0 to 1."""

    def score_text_pairs(self, pairs: Sequence[tuple[Text, Text]]) -> list[float]:
        """`score_texts` of each pair. A measure may be faster."""
        return [self.score_texts(a, b) for a, b in pairs]
