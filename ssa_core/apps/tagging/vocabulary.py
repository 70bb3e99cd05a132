"""A user's own terms, laid over a model."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ssa_core import __version__
from ssa_core.analysis.tokens import Flags, Ints
from ssa_core.apps.tagging.cache import Prepared, cached
from ssa_core.apps.tagging.names import Found
from ssa_core.apps.tagging.tables import Tables
from ssa_core.apps.tagging.words import Words
from ssa_core.errors import FileError
from ssa_core.io.files import kind_of
from ssa_core.io.skos import FORMATS, read_skos
from ssa_core.io.vocabularies import Term, bare_id, read_table
from ssa_core.linking.coreference import NO_LINK
from ssa_core.linking.linker import Links, Parts, checked_text, checked_threshold
from ssa_core.linking.spotting import covered
from ssa_core.linking.weights import DEFAULT_THRESHOLD
from ssa_core.model import Model
from ssa_core.results.mentions import Mention, Mentions, TermMention
from ssa_core.store.columns import places_in
from ssa_core.store.rows import joined, taken
from ssa_core.store.word_vectors import Floats

PREFERENCE = 0.2  # for a term's label, and for a name's own inflection; beside a cosine
_SAMPLE = 1000  # labels, by which their language is told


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


class Vocabulary:
    """Make one with `read`. It has `terms`, whose labels are in `language`. Threads share it."""

    def __init__(self, model: Model, prepared: Prepared) -> None:
        self.model, (self.terms, self.language, self.tables) = model, prepared
        self._concepts, self._owners = np.unique(self.tables.concepts, return_index=True)

    @classmethod
    def read(
        cls, model: Model, path: str | os.PathLike[str], encoding: str = "utf-8"
    ) -> "Vocabulary":
        """From a table, Annif's TSV or CSV, or SKOS. A large one is kept in the cache.

        Texts are in the model's first language. In a bridge, the labels may be in either.
        """
        file, languages = (
            Path(path).expanduser(),
            [*dict.fromkeys([*model.languages, *model.store.languages])],
        )
        model.linker()  # An old model is refused before the file is read.
        if not file.is_file():
            raise FileError(f"{file}: a vocabulary must be a file, and there is none of that name")

        def prepare() -> Prepared:
            is_skos = kind_of(file) in FORMATS
            terms, said = (
                read_skos(file, languages) if is_skos else read_table(file, languages, encoding)
            )
            language = said or _likeliest(model, terms, languages)
            return Prepared(terms, language, Tables.of(model, terms, language))

        settings = (
            __version__,
            model.manifest.tables_folder,
            model.manifest.linker,
            languages,
            encoding,
        )
        return cls(model, cached(file, repr(settings), prepare))

    def __len__(self) -> int:
        return len(self.terms)

    def __repr__(self) -> str:
        return f"Vocabulary({len(self):,} terms, {self.language})"

    def fits(self, model: Model) -> bool:
        """Whether it was read for the same model and language of texts."""
        ours, theirs = ((own.manifest.identity, own.languages[0]) for own in (self.model, model))
        return ours == theirs

    def matches(self) -> list[tuple[Term, str | None]]:
        """Each term, with the title of the concept whose other names and vector it has gained."""
        pairs = zip(self.terms, self.tables.concepts.tolist(), strict=True)
        return [(term, None if c == NO_LINK else self.model.store.title(c)) for term, c in pairs]

    def numbers_of(self, name: str) -> list[int]:
        """The places in `terms` of those with an id, or else with a label in any letter case."""
        ids, labels = self._numbers
        name = bare_id(name.strip())
        return [ids[name]] if name in ids else labels.get(name.casefold(), [])

    def link(
        self, text: str, *, threshold: float | None = None, wikipedia: bool = False
    ) -> list[Mention]:
        """The mentions of its terms, in order, with their labels as titles. Each also has an `id`.

        With `wikipedia`, the other concepts are there too. `threshold` is as for `Model.link`.
        """
        reading, least = self.reading([checked_text(text)]), checked_threshold(threshold)
        mentions, is_taken = list[Mention](), bytearray(len(text))
        for mention in self._by_precedence(reading, wikipedia):
            start, end, _, score = mention
            if score >= least and is_taken.find(1, start, end) < 0:
                is_taken[start:end] = b"\1" * (end - start)
                mentions.append(mention)
        return Mentions(sorted(mentions), text, self.model.article_url)

    def reading(self, texts: Sequence[str]) -> Reading:
        """The texts' words, topics and mentions."""
        linker = self.model.linker()
        runs = [*linker.linked_parts(texts)] or linker.linked_parts([" "])
        words, mentions, links = zip(*map(self._read, runs), strict=True)
        topics = joined(words).topics(self.model.store, len(texts))
        found = joined(mentions)
        # Where terms share a name, the text's topic chooses.
        fit = np.vecdot(self.tables.topics[found.terms], topics[found.texts])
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
        if self.language != self.model.languages[0]:  # Only names are the same in two languages.
            is_kept &= ~found.is_lower & tokens.marked[found.starts] & found.is_exact
        return taken(found, is_kept.nonzero()[0])

    def _by_precedence(self, reading: Reading, wikipedia: bool) -> Iterator[Mention]:
        """The terms' own names come first, and among those the longer ones."""
        found = reading.mentions
        found = taken(found, np.lexsort((found.starts - found.ends, ~found.is_own)))
        for start, end, term, score in zip(*(own.tolist() for own in found[1:5]), strict=True):
            yield TermMention.of(start, end, self.terms[term].label, score, self.terms[term].id)
        links = zip(*(column.tolist() for column in reading.links[1:]), strict=True)
        for start, end, concept, score in links if wikipedia else ():
            yield Mention(start, end, self.model.store.title(concept), score)

    @cached_property
    def _numbers(self) -> tuple[dict[str, int], dict[str, list[int]]]:
        labels: dict[str, list[int]] = {}
        for number, term in enumerate(self.terms):
            labels.setdefault(term.label.casefold(), []).append(number)
        return {term.id: number for number, term in enumerate(self.terms)}, labels


def _likeliest(model: Model, terms: Sequence[Term], languages: Sequence[str]) -> str:
    """That in which the model knows more of the labels' words."""
    labels = [term.label for term in terms[:: 1 + len(terms) // _SAMPLE]]

    def known(language: str) -> int:
        words = (word for some in model.words_of_each(labels, language) for word in some)
        own = model.word_columns.language_of
        return sum(word.frequency > 0 and own(word) == language for word in words)

    return max(languages, key=known)
