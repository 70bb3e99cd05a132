"""Finds the likely translations of a guest language's words among its host's.

The seed fits a linear map from the guest's topic and usage axes to the host's. A word's candidates
are the host's words near its mapped axes, those spelled like it, and those that the seed gives.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel
from scipy.sparse import csr_array

from ssa_core.store.reader import Store
from ssa_core.store.rows import batched
from ssa_core.store.values import Word
from ssa_core.text.words import is_number, without_accents

from ..corpus.arrays import Floats, Ints, Mask
from .linear_map import BATCH, LinearMap, axes_of, products_of
from .search import Search, dots

SEARCHED_WORDS = 20_000  # The host's commonest. A rarer one is found by spelling or by the seed.
INDUCED_WORDS = 8000  # The guest's commonest, whose surer translations join the seed.
INDUCED_WEIGHT = 0.6

# A candidate's score is its cosine, less half its hubness, and then these.
SPELLING_BONUS = 0.5  # times the likeness of the two spellings above one half
SEED_BONUS = 0.1
RARITY_PENALTY = 0.02  # times the log of the ratio of the two words' relative frequencies
TEMPERATURE = 0.03  # So much lower a score makes a translation e times less likely.

_NEAREST, _ALIKE, _KEPT = 30, 5, 8
_SHARED_START = 4
_SAMPLED_WORDS = 5000


class Translations(NamedTuple):
    """For a run of the guest's words."""

    mapped: Floats
    shares: csr_array  # a row for each word and a column for each of `Aligner.pool`; rows sum to 1
    scores: Floats  # of each word's best translation


def commonest(store: Store) -> list[Word]:
    """The words that have a signature, commonest first."""
    positions = store.signatures[store.manifest.language.code].positions.tolist()
    words = (word for word in map(store.word_at, positions) if not is_number(word.stem))
    return sorted(words, key=lambda word: (-word.frequency, word.stem))


class Aligner:
    """`seed` has pairs of a host's word and a guest's. No `unseen` stem ever joins it."""

    def __init__(
        self,
        host: Store,
        guest: Store,
        seed: Sequence[tuple[Word, Word]],
        unseen: tuple[Collection[str], Collection[str]],
    ) -> None:
        self._host, self._guest = host, guest
        seed = sorted(seed, key=itemgetter(1, 0))  # By guest word; order changes the rounding.
        self.pool = [*dict.fromkeys([*commonest(host), *(word for word, _ in seed)])]
        self.searched = axes_of(host, self.pool[:SEARCHED_WORDS])
        self._spellings = np.array(
            [without_accents(word.spelling.lower()) for word in self.pool], object
        )
        self._rarities = _rarities(host, self.pool)
        self._alike: defaultdict[str, dict[int, str]] = defaultdict(dict)
        for place, spelling in enumerate(self._spellings):
            self._alike[spelling[:_SHARED_START]][place] = spelling
        places = {word: place for place, word in enumerate(self.pool)}
        self._seeded: defaultdict[str, set[int]] = defaultdict(set)
        for ours, theirs in seed:
            self._seeded[theirs.stem].add(places[ours])
        self._common = commonest(guest)[:INDUCED_WORDS]

        # A word with many translations says less of each, and so does a pair that fits badly.
        counts = np.bincount([places[ours] for ours, _ in seed])
        weights = np.array([counts[places[a]] * len(self._seeded[b.stem]) for a, b in seed]) ** -0.5
        rough = LinearMap(products_of(host, guest, seed, weights))
        products = products_of(host, guest, seed, weights, rough)
        self._fit(products)
        induced = [(a, b) for a, b in self._induced() if a.stem not in unseen[0]]
        induced = [(a, b) for a, b in induced if b.stem not in unseen[1]]
        self._fit(
            products + INDUCED_WEIGHT * products_of(host, guest, induced, np.ones(len(induced)))
        )

    def translations(self, words: Sequence[Word]) -> Translations:
        """The likely translations of some of the guest's words."""
        mapped = self._map(axes_of(self._guest, words))
        spellings = [without_accents(word.spelling.lower()) for word in words]
        nearest = self._search.nearest(mapped, _NEAREST)
        rows, columns, seeded = self._candidates(words, spellings, nearest)
        cosines = dots(mapped, rows, self.searched, columns.clip(max=len(self.searched) - 1))
        if len(rare := np.flatnonzero(columns >= len(self.searched))):
            axes = axes_of(self._host, [self.pool[column] for column in columns[rare].tolist()])
            cosines[rare] = np.vecdot(mapped[rows[rare]], axes)
        scores = self._search.closeness(cosines, columns)
        likeness = process.cpdist(
            np.array(spellings, object)[rows],
            self._spellings[columns],
            scorer=Indel.normalized_similarity,
        )
        scores += SPELLING_BONUS * (likeness - 0.5).clip(min=0) + SEED_BONUS * seeded
        gaps = _rarities(self._guest, words)[rows] - self._rarities[columns]
        scores -= RARITY_PENALTY * np.abs(gaps)

        order = np.lexsort((-scores, rows))
        firsts = rows.searchsorted(np.arange(len(words)))
        kept = order[np.arange(len(rows)) - firsts[rows] < _KEPT]
        best = scores[order[firsts]]
        odds = np.exp((scores[kept] - best[rows[kept]]) / TEMPERATURE)
        shares = (odds / np.bincount(rows[kept], odds)[rows[kept]]).astype(np.float32)
        shape = len(words), len(self.pool)
        return Translations(mapped, csr_array((shares, (rows[kept], columns[kept])), shape), best)

    def _candidates(
        self, words: Sequence[Word], spellings: Sequence[str], nearest: Ints
    ) -> tuple[Ints, Ints, Mask]:
        """Rows of words, places in the pool, and whether the seed has each pair."""
        width, spelled, seeded = len(self.pool), list[int](), list[int]()
        for row, (word, spelling) in enumerate(zip(words, spellings, strict=True)):
            alike = process.extract(
                spelling,
                self._alike.get(spelling[:_SHARED_START], {}),
                scorer=Indel.normalized_similarity,
                score_cutoff=0.7,
                limit=_ALIKE,
            )
            spelled += (row * width + place for *_, place in alike)
            seeded += (row * width + place for place in self._seeded.get(word.stem, ()))
        near = nearest + width * np.arange(len(words))[:, None]
        cells = np.unique(np.append(near, np.array(spelled + seeded, int)))
        return cells // width, cells % width, np.isin(cells, seeded)

    def _fit(self, products: Floats) -> None:
        self._map = LinearMap(products)
        sample = axes_of(self._guest, self._common[:_SAMPLED_WORDS])
        self._search = Search(self.searched, self._map(sample))

    def _induced(self) -> list[tuple[Word, Word]]:
        """The surer half of the commonest words' translations. They make up for a small seed."""
        found = [self.translations(some)[1:] for some in batched(self._common, BATCH)]
        best = np.concatenate([shares.argmax(axis=1) for shares, _ in found])
        scores = np.concatenate([scores for _, scores in found])
        sure = np.flatnonzero(scores > np.median(scores))
        return [(self.pool[best[n]], self._common[n]) for n in sure]


def _rarities(store: Store, words: Sequence[Word]) -> Floats:
    counts = np.array([word.frequency for word in words], np.float64)
    return np.log(counts / store.manifest.all_tokens)
