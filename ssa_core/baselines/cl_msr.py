"""The measures of Kennedy & Hirst: the cosine of two nouns' PMI with tagged contexts."""

from ssa_core.measures.base import Measure
from ssa_core.measures.reading import Text
from ssa_core.measures.vectors import dot, total, unit
from ssa_core.store.tables import GUEST_NOUNS, HOST_NOUNS, MAPPED_NOUNS
from ssa_core.store.values import Profile, Word


class ClMsr(Measure):
    """The merged matrix: the guest language's nouns are mapped into the host's contexts."""

    table = MAPPED_NOUNS.name
    remedy = "make a bridge with `ssa-bridge ... --dump FIRST --dump SECOND`"
    stemmed = False

    def knows(self, word: Word) -> bool:
        """Whether it is a noun of the matrix."""
        return len(self._row(word).concepts) > 0

    def score_words(self, a: Word, b: Word) -> float:
        """The cosine of their rows."""
        return self._cosine([a], [b])

    def score_texts(self, a: Text, b: Text) -> float:
        """The paper has no texts. Their nouns' vectors are added, as in ESA."""
        return self._cosine(a.words, b.words)

    def _cosine(self, a: list[Word], b: list[Word]) -> float:
        return dot(*(unit(total([unit(self._row(word)) for word in side])) for side in (a, b)))

    def _row(self, word: Word) -> Profile:
        table = self.table if self.store.prefix(self.store.language_of(word)) else HOST_NOUNS.name
        return self.store.profile(table, Word(word.spelling))


class NounPmi(ClMsr):
    """Their baseline: each language's own matrix, so that two languages share nothing."""

    table = GUEST_NOUNS.name

    def _cosine(self, a: list[Word], b: list[Word]) -> float:
        same = self.store.language_of(a[0]) == self.store.language_of(b[0])
        return super()._cosine(a, b) if same else 0.0
