"""The jobs before and after the training, which the driver does."""

from itertools import compress

import numpy as np

from ssa_core.store.columns import fingerprints
from ssa_core.store.rows import joined

from ..corpus.articles import Articles
from ..corpus.boilerplate import Boilerplate
from ..corpus.held_out import Excerpt, is_held_out
from ..corpus.lexicon import Lexicon
from ..corpus.results import CountedVectors
from ..corpus.vocabulary import Vocabulary
from ..runtime.job import Job
from ..runtime.records import Key, Records
from .calibration import samples_of
from .excerpts import ProseTally
from .following import Learnt, TrainedWords
from .pairs import PairDrawer, PairsPlan, Prose


class DrawPairs(Job[PairsPlan]):
    """Learning: drawing pairs of texts that belong together."""

    READS = ("articles", "excerpts")

    def mapper(self, key: Key, value: Articles | list[Excerpt]) -> Records:
        """Of the excerpts, only those of held-out articles go on to the driver."""
        if isinstance(value, Articles):
            yield from self._drawn(value)
        else:
            chosen = is_held_out(fingerprints([own.title for own in value]), self.plan.held_out)
            yield key, [*compress(value, chosen)]

    def _drawn(self, block: Articles) -> Records:
        """A block's pairs, its share of the texts that calibrate the scale, and a tally."""
        lexicon, vocabulary = self.table(Lexicon), self.table(Vocabulary)
        block, left_out = lexicon.read(block), self.table(Boilerplate).sentences(block)
        words, trained = vocabulary.numbers(block.stems), self.table(TrainedWords).numbers
        yield Key("samples"), samples_of(block, left_out, words, self.plan.tokens)
        starts, stops, owners = block.sentences[:3]
        sizes, recurring = (np.bincount(owners, (stops - starts) * own) for own in (1, left_out))
        is_chosen = is_held_out(block.titles, self.plan.held_out) & (2 * recurring < sizes)
        tally = ProseTally(int(sizes.sum()), int(recurring.sum()), block.titles[is_chosen])
        yield Key("prose"), tally
        if self.plan.pairs:
            labels = vocabulary.numbers(lexicon.keys_of(block.labels.words))
            prose = Prose.of(block, left_out, trained[words], trained[labels])
            drawer = PairDrawer(block, prose, self.plan)
            pairs = joined([drawer.sentences(), drawer.sections(), drawer.categories()])
            self.increment_counter("ssa", "pairs", len(pairs.keys))
            yield Key("pairs"), pairs


class MoveWords(Job[None]):
    """Learning: giving every word its new topic and weight."""

    READS = ("vectors",)

    def mapper(self, key: Key, counted: CountedVectors) -> Records:
        """Of a run of words."""
        numbers = self.table(TrainedWords).numbers[counted.words.start : counted.words.stop]
        rows = self.table(Learnt).applied(counted.rows, counted.idf, numbers)
        yield key, counted._replace(rows=rows)
