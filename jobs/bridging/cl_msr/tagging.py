"""Counts the tagged contexts of nouns (Kennedy & Hirst 2.1)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ssa_core.errors import MissingExtraError, needs
from ssa_core.store.columns import fingerprints
from ssa_core.text.base import BaseLanguage

from ...corpus.arrays import Keys
from ...corpus.counts import Counts
from ...corpus.keys import COLUMN, ROW
from ...parse.markup import ANCHOR_END, ANCHOR_START

WINDOW = 5
PARTITIONS = 256
_PARTITION_SHIFT = 56  # Partitions are ranges of fingerprints, and so in the order of a table.

# The two low bits of a context's key. The rest is its word's fingerprint.
NOUN, VERB, ADJECTIVE = 1, 2, 3
PART_OF_SPEECH = 3
_TAGS = {"NOUN": NOUN, "PROPN": NOUN, "VERB": VERB, "AUX": VERB, "ADJ": ADJECTIVE}
_TAGS |= {"NN": NOUN, "VB": VERB, "MD": VERB, "JJ": ADJECTIVE}  # how Penn Treebank tags begin

_LONGEST_PARAGRAPH = 5000
_NO_MARKS = str.maketrans("", "", ANCHOR_START + ANCHOR_END)


def default_tagger(code: str) -> str:
    """The name of spaCy's small pipeline for a language."""
    return f"{code}_core_{'web' if code in ('en', 'zh') else 'news'}_sm"


def load_tagger(name: str) -> Any:
    """A spaCy pipeline, without the components that tagging does not need."""
    with needs("cl-msr", "cl-msr"):
        import spacy
        from thinc.api import NumpyOps, set_current_ops
    set_current_ops(NumpyOps(use_blis=False))  # numpy's own BLAS is faster.
    try:
        tagger = spacy.load(name, exclude=["parser", "senter", "ner", "lemmatizer"])
    except OSError:
        raise MissingExtraError(
            f"the tagger {name} is not installed: python -m spacy download {name}"
        ) from None
    if tagger.lang == "en" and {"tagger", "attribute_ruler"} <= {*tagger.pipe_names}:
        tagger.remove_pipe("attribute_ruler")  # It only renames Penn's tags, and slowly.
    return tagger


@dataclass(frozen=True)
class Cooccurrences:
    """A count's row is a place in `nouns`, and its column a place in `contexts`."""

    nouns: NDArray[np.object_]
    contexts: Keys
    cells: Counts

    def rows(self) -> NDArray[np.int64]:
        """Each count's place in `nouns`."""
        return ROW.of(self.cells.keys)

    def columns(self) -> NDArray[np.int64]:
        """Each count's place in `contexts`."""
        return COLUMN.of(self.cells.keys)

    @classmethod
    def total(cls, parts: Iterable["Cooccurrences"]) -> "Cooccurrences":
        """Adds up any number of parts, holding few at a time."""
        held: list[Cooccurrences] = []
        for part in parts:
            held = [*held, part] if len(held) < 64 else [cls._merge([*held, part])]
        return cls._merge(held)

    @classmethod
    def _merge(cls, parts: list["Cooccurrences"]) -> "Cooccurrences":
        """Nouns and contexts rise in each part, so its keys still rise when they are renumbered."""
        nouns = np.unique(np.concatenate([part.nouns for part in parts]))
        contexts = np.unique(np.concatenate([part.contexts for part in parts]))

        def renumbered(part: Cooccurrences) -> Counts:
            rows = nouns.searchsorted(part.nouns)[part.rows()]
            keys = (
                ROW.pack(rows) | COLUMN.pack(contexts.searchsorted(part.contexts))[part.columns()]
            )
            return Counts(keys.view(np.uint64), part.cells.counts)

        return cls(nouns, contexts, Counts.total(map(renumbered, parts)))


class TaggedText:
    """Gathers tagged words, with a window of blanks between paragraphs."""

    def __init__(self, tagger: Any, language: BaseLanguage) -> None:
        self._tagger, self._language = tagger, language
        self._numbers: dict[str, int] = {"": 0}
        self._folded: dict[str, int] = {}
        self._line: list[int] = []  # of each word: 4 times its number, plus its part of speech

    def __len__(self) -> int:
        return len(self._line)

    def add(self, texts: Iterable[str]) -> None:
        """Tags texts, a paragraph at a time."""
        paragraphs = (
            line[start : start + _LONGEST_PARAGRAPH]
            for text in texts
            for line in text.translate(_NO_MARKS).split("\n")
            for start in range(0, len(line), _LONGEST_PARAGRAPH)
        )
        for paragraph in self._tagger.pipe(paragraphs, batch_size=32):
            for token in paragraph:
                if number := self._number(token.text):
                    self._line.append(number << 2 | _TAGS.get(token.pos_ or token.tag_[:2], 0))
            self._line += [0] * WINDOW

    def counts(self) -> Iterator[tuple[int, Cooccurrences]]:
        """By partition of the nouns."""
        words, line = np.array([*self._numbers], object), np.array([0] * WINDOW + self._line)
        keys = fingerprints([*self._numbers])
        centres = np.flatnonzero((line & PART_OF_SPEECH) == NOUN)
        partitions = keys[line[centres] >> 2] >> _PARTITION_SHIFT
        steps = np.array([step for step in range(-WINDOW, WINDOW + 1) if step])
        for partition in np.unique(partitions).tolist():
            chosen = centres[partitions == partition]
            numbers, places = np.unique(line[chosen] >> 2, return_inverse=True)
            nouns, ranks = np.unique(words[numbers], return_inverse=True)
            near = line[chosen[:, None] + steps]
            which, _ = np.nonzero(near & PART_OF_SPEECH)
            near = near[(near & PART_OF_SPEECH) > 0]
            tagged = keys[near >> 2] << 2 | (near & PART_OF_SPEECH).view(np.uint64)
            contexts, columns = np.unique(tagged, return_inverse=True)
            met = ROW.pack(ranks)[places[which]] | COLUMN.pack(columns)
            cells, counts = np.unique(met, return_counts=True)
            yield partition, Cooccurrences(nouns, contexts, Counts(cells.view(np.uint64), counts))

    def _number(self, token: str) -> int:
        if token not in self._folded:
            word = " ".join(self._language.split(token))
            self._folded[token] = self._numbers.setdefault(word, len(self._numbers))
        return self._folded[token]
