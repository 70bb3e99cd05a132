"""A user's own terms, laid over a model."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from ssa_core import __version__
from ssa_core.apps.tagging.cache import Prepared, cached
from ssa_core.apps.tagging.mentions import Reading, TermFinder
from ssa_core.apps.tagging.tables import Tables
from ssa_core.errors import FileError
from ssa_core.io.files import kind_of
from ssa_core.io.sheets import Layout
from ssa_core.io.skos import FORMATS, read_skos
from ssa_core.io.vocabularies import Term, bare_id, read_table
from ssa_core.linking.coreference import NO_LINK
from ssa_core.linking.linker import checked_text, checked_threshold
from ssa_core.model import Model
from ssa_core.results.mentions import Mention, Mentions, TermMention
from ssa_core.store.rows import taken

# The threshold of a term's other names is below the linker's, since the user wants these concepts.
OTHER_NAMES = 0.15
_SAMPLE = 1000  # labels, by which their language is told


class Vocabulary:
    """Make one with `read`. It has `terms`, whose labels are in `language`. Threads share it."""

    def __init__(self, model: Model, prepared: Prepared) -> None:
        self.model, (self.terms, self.language, self.tables) = model, prepared
        self.reading = TermFinder(model, self.tables, self.language).reading

    @classmethod
    def read(
        cls,
        model: Model,
        path: str | os.PathLike[str],
        encoding: str = "utf-8",
        sheet: str | None = None,
    ) -> "Vocabulary":
        """From a table, Annif's TSV or CSV, or SKOS. A large one is kept in the cache.

        Texts are in the model's first language. In a bridge, the labels may be in either.
        """
        file, layout = Path(path).expanduser(), Layout(encoding=encoding, sheet=sheet)
        languages = [*dict.fromkeys([*model.languages, *model.store.languages])]
        model.linker()  # An old model is refused before the file is read.
        if not file.is_file():
            raise FileError(f"{file}: a vocabulary must be a file, and there is none of that name")

        def prepare() -> Prepared:
            is_skos = kind_of(file) in FORMATS
            terms, said = (
                read_skos(file, languages) if is_skos else read_table(file, languages, layout)
            )
            language = said or _likeliest(model, terms, languages)
            return Prepared(terms, language, Tables.of(model, terms, language))

        manifest = model.manifest
        settings = __version__, manifest.tables_folder, manifest.linker, languages, layout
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
            is_term = isinstance(mention, TermMention) and threshold is None
            if score >= (OTHER_NAMES if is_term else least) and is_taken.find(1, start, end) < 0:
                is_taken[start:end] = b"\1" * (end - start)
                mentions.append(mention)
        return Mentions(sorted(mentions), text, self.model.article_url)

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
