"""Edge counting in Roget's Thesaurus (thesis 3.1.2.7), of 1911: the thesis had 1987's."""

import io
from collections import defaultdict
from contextlib import redirect_stdout
from functools import cache

from ssa_core.baselines.wordnet import EnglishMeasure
from ssa_core.errors import needs
from ssa_core.store.reader import Store
from ssa_core.store.values import Word
from ssa_core.text.words import without_accents

FARTHEST = 16

# Jarmasz & Szpakowicz's distances. This edition does not mark their paragraphs (2) and parts of
# speech (4).
GROUP, HEAD = 0, 6
DIVISIONS = (14, 12, 10, 8)  # class, section, subsection, and anything below that

Places = dict[int, int]  # each node that holds a word, with the distance between words in it


class Roget(EnglishMeasure):
    """Eq. 11. A word that has no entry takes those of the words with its stem."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._entries = _entries()
        self._by_stem: defaultdict[str, Places] = defaultdict(dict)
        self._stems = store.languages["en"].stems
        for stem, places in zip(self._stems([*self._entries]), self._entries.values(), strict=True):
            self._by_stem[stem] |= places

    def knows(self, word: Word) -> bool:
        """Whether the thesaurus has the word or its stem."""
        return bool(self._places(word))

    def score_words(self, a: Word, b: Word) -> float:
        """By the lowest node that holds both words."""
        x, y = self._places(a), self._places(b)
        return 1 - min((x[node] for node in x.keys() & y.keys()), default=FARTHEST) / FARTHEST

    def _places(self, word: Word) -> Places:
        found = self._entries.get(word.spelling)
        return found or self._by_stem.get(self._stems([without_accents(word.spelling)])[0], {})


@cache
def _entries() -> dict[str, Places]:
    with needs("baselines", "the measure roget"), redirect_stdout(io.StringIO()):  # It prints.
        from roget import roget_parser
    distances = {roget_parser.ROGET_NODE_SENSE_GROUP: GROUP, roget_parser.ROGET_NODE_HEADWORD: HEAD}
    entries: dict[str, Places] = {}
    for key, senses in roget_parser.RogetBuilder().parse().senseIndex.items():
        for node in senses if key.isalpha() else ():
            path = []
            while node.parent:
                path.append(node)
                node = node.parent
            for depth, step in enumerate(reversed(path)):
                division = DIVISIONS[min(depth, len(DIVISIONS) - 1)]
                distance = distances.get(step.type, division if step.child else GROUP)
                entries.setdefault(key.lower(), {})[step.internalId] = distance
    return entries
