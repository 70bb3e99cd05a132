"""Finds the evidence that is fit to show: what carried a score, and is clearly about both sides."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from ssa_core.analysis.analyzer import Analyzer
from ssa_core.measures.ssa.concepts import mention_topics
from ssa_core.measures.ssa.settings import Settings
from ssa_core.results.parts import Evidence, strongest
from ssa_core.store.reader import Store
from ssa_core.store.rows import Ints
from ssa_core.store.tables import SSA
from ssa_core.store.values import Profile, Word
from ssa_core.store.word_vectors import Floats
from ssa_core.text.words import is_number, without_qualifier

# A concept or a word is about a side if their topics have this cosine.
HALF_ATTESTED = 50  # mentions
CLEAR_COSINE = 0.38
LEAST_MENTIONS = 10
LEAST_BYTES = 4  # A shorter word is mostly a piece of a name: "al", "des".
SHARED_START = 4  # letters. A word that begins as one of the pair's own does says nothing new.

_WEIGHED = 60  # A text shares thousands of concepts. The weaker ones could not lead anyway.


class EvidenceFinder:
    """Of one model. `topics` are those of a pair's two sides: 2 × axes, with length 1."""

    def __init__(self, store: Store, titles: Analyzer, settings: Settings) -> None:
        self._store, self._titles, self._settings = store, titles, settings

    def concepts(
        self, added: Profile, topics: Floats, own: Collection[str], meant: Ints, top: int | None
    ) -> Evidence:
        """Titles, each with what it `added` to the score. The best attested and closest stay.

        One that has a word of the pair's `own` is a namesake, unless it is what a term is `meant`
        as: Doctor Who has nothing to do with a doctor. Nor is any proper name a reason for a pair
        that has none.
        """
        order = np.argsort(-added.weights, kind="stable")[: top and max(_WEIGHED, top)]
        concepts, amounts = added.concepts[order].astype(np.int64), added.weights[order]
        mentions = self._store.concepts.mentions(concepts)
        # By its mentions alone: its title would make Happy Meal about "happy".
        fits = (mention_topics(self._store, self._titles, concepts, self._settings) @ topics.T).min(
            axis=1
        )
        worth = amounts * (mentions / (mentions + HALF_ATTESTED)) ** 2 * fits**2
        (clear,) = ((fits >= CLEAR_COSINE) & (mentions >= LEAST_MENTIONS) & (amounts > 0)).nonzero()
        found, words = [], {word.casefold() for word in own}
        has_name = any(word[0].isupper() for word in own)
        for place in clear[np.argsort(-worth[clear], kind="stable")].tolist():
            title = self._store.title(concepts.item(place))
            if not has_name and title[1:] != title[1:].lower():
                continue
            is_meant = concepts[place] in meant and (
                title.casefold() in words or without_qualifier(title) == title
            )
            if is_meant or words.isdisjoint(without_qualifier(title).casefold().split()):
                found.append((title, amounts.item(place)))
        return strongest(found[:top], None)

    def near_both(
        self, topics: Floats, usages: Floats | None, own: Collection[str], top: int | None
    ) -> Evidence:
        """Common words with the lesser of their cosines with the two topics, or with the `usages`.

        Either way they are about both sides, and are not forms of the `own` words.
        """
        words, their_topics, their_usages = self._common
        closeness = (their_topics @ topics.T).min(axis=1)
        (clear,) = (closeness >= CLEAR_COSINE).nonzero()
        found = closeness[clear] if usages is None else (their_usages[clear] @ usages.T).min(axis=1)
        starts = [word[:SHARED_START].lower() for word in own if len(word) >= SHARED_START - 1]
        near = []
        for place in np.argsort(-found, kind="stable")[: np.count_nonzero(found >= CLEAR_COSINE)]:
            spelling = words[clear[place]].spelling
            if not spelling.startswith(tuple(starts)) and spelling not in own:
                starts.append(spelling[:SHARED_START])
                near.append((spelling, found.item(place)))
            if len(near) == top:
                break
        return strongest(near, top)

    @cached_property
    def _common(self) -> tuple[Sequence[Word], Floats, Floats]:
        """The context words but for numbers, names and particles, with their topics and usages."""
        words = self._store.words(self._store.context_stems)
        words = [
            w for w in words if w.frequency and not (is_number(w.stem) or w.spelling[:1].isupper())
        ]
        words = [word for word in words if len(word.spelling.encode()) >= LEAST_BYTES]
        ids = self._store.word_keys.find_many([word.stem for word in words])
        rows = self._store.columns(SSA).take(ids, concepts=0, senses=0, collocates=0)
        return words, *rows.unit_axes()
