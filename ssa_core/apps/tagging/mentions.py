"""Finds the mentions of a vocabulary's terms: by their own names, and by their concepts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ssa_core.analysis.tokens import Flags, Ints
from ssa_core.apps.tagging.names import Found
from ssa_core.apps.tagging.tables import Tables
from ssa_core.apps.words import Words
from ssa_core.linking.linker import Links, Parts
from ssa_core.linking.spotting import covered
from ssa_core.linking.weights import DEFAULT_THRESHOLD
from ssa_core.model import Model
from ssa_core.store.columns import places_in
from ssa_core.store.rows import joined, taken
from ssa_core.store.word_vectors import Floats

PREFERENCE = 0.2  # for a term's label, and for a name's own inflection; beside a cosine


class TermLinks(NamedTuple):
    """Mentions of terms, as the fields of `Links`. They may overlap."""

    texts: Ints
    starts: Ints
    ends: Ints
    terms: Ints
    scores: Floats  # 1 for a term's own name, or else the linker's confidence in its concept
    is_own: Flags
    is_exact: Flags
    is_label: Flags
    is_phrase: Flags


class Reading(NamedTuple):
    """Of some texts."""

    words: Words
    topics: Floats  # texts × axes
    mentions: TermLinks  # in order, with one term for each place
    links: Links


class TermFinder:
    """For texts in a model's first language, and terms in `language`."""

    def __init__(self, model: Model, tables: Tables, language: str) -> None:
        self.model, self.tables, self.language = model, tables, language
        self._concepts, self._owners = np.unique(tables.concepts, return_index=True)

    def reading(self, texts: Sequence[str]) -> Reading:
        """The texts' words, topics and mentions."""
        linker = self.model.linker()
        runs = [*linker.linked_parts(texts)] or linker.linked_parts([" "])
        words, mentions, links = zip(*map(self._read, runs), strict=True)
        topics = joined(words).topics(self.model.store, len(texts))
        found = joined(mentions)
        # Where terms share a name, the text's topic chooses.
        pairs, places = np.unique(found.texts << 32 | found.terms, return_inverse=True)
        fit = np.vecdot(self.tables.topics[pairs & 0xFFFFFFFF], topics[pairs >> 32])[places]
        fit += PREFERENCE * (found.is_exact * 1 + found.is_label)
        found = taken(
            found, np.lexsort((-fit, ~found.is_own, found.ends, found.starts, found.texts))
        )
        is_first = np.diff([found.texts, found.starts, found.ends], prepend=-1).any(axis=0)
        return Reading(joined(words), topics, taken(found, np.flatnonzero(is_first)), joined(links))

    def _read(self, parts: Parts) -> tuple[Words, TermLinks, Links]:
        numbers, offsets, tokens, links = parts
        words = Words.of(self.model.analyzer(), tokens)
        shifts = offsets[words.texts]
        words = words._replace(
            texts=numbers[words.texts], starts=words.starts + shifts, ends=words.ends + shifts
        )
        found = self._found(parts)
        owners = tokens.texts[found.starts]
        own = TermLinks(
            numbers[owners],
            offsets[owners] + tokens.starts[found.starts],
            offsets[owners] + tokens.stops[found.stops - 1],
            found.terms,
            np.ones(len(owners)),
            np.ones(len(owners), bool),
            found.is_exact,
            found.is_label,
            found.stops - found.starts > 1,
        )
        places = places_in(self._concepts, links.concepts)
        *spans, _, scores = taken(links, (places >= 0).nonzero()[0])
        flags = np.zeros((4, len(scores)), bool)
        others = TermLinks._make([*spans, self._owners[places[places >= 0]], scores, *flags])
        return words, joined([own, others]), links

    def _found(self, parts: Parts) -> Found:
        """A common word is no term inside someone's name: the bill of Bill Clinton."""
        numbers, offsets, tokens, links = parts
        found = self.tables.names.find(tokens)
        places = numbers[tokens.texts] << 32 | offsets[tokens.texts] + tokens.starts
        firsts, stops = (places.searchsorted(links.texts << 32 | n) for n in links[1:3])
        is_name = (links.scores >= DEFAULT_THRESHOLD) & (stops - firsts > 1)
        is_name[is_name] = tokens.marked[stops[is_name] - 1] & tokens.capitals[firsts[is_name]]
        in_name = covered(tokens, firsts[is_name], stops[is_name])
        is_kept = ~(found.is_lower & in_name[found.starts])
        # Nor is a name inside a longer one: the card of credit card.
        spans, places = np.unique((found.starts << 32) - found.stops, return_inverse=True)
        stops = -spans & 0xFFFFFFFF
        is_kept &= (stops > np.maximum.accumulate(np.append(0, stops))[:-1])[places]
        if self.language != self.model.languages[0]:  # Only names are the same in two languages.
            is_kept &= ~found.is_lower & tokens.marked[found.starts] & found.is_exact
        return taken(found, is_kept.nonzero()[0])
