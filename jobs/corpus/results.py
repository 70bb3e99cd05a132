"""What the receipts of the first three stages say of the corpus, and where their files are."""

from dataclasses import dataclass
from typing import NamedTuple

from ssa_core.store.manifest import CorpusCounts, Input, Skipped
from ssa_core.store.word_vectors import VectorRows
from ssa_core.text.language import Language

from ..settings import CountSettings, ParserSettings
from .arrays import Floats, Ints

# In the parser's folder, beside its lookup tables: the outputs of its jobs.
PARSED, INVENTORY, ANCHORS = "articles", "inventory", "anchors"
# In the folder of the ssa-mapper and ssa-reducer.
CHOSEN_WORDS, COUNTS = "words", "counts"
# In the ssa-generator's: the output with the records "vectors".
SMOOTHED = "smoothed"


@dataclass(frozen=True)
class ParsedCorpus:
    """The result of the parser."""

    settings: ParserSettings
    language: Language
    inputs: list[Input]
    pages: int
    articles: int
    redirects: int
    skipped: dict[str, Skipped]
    repeated_articles: int
    concepts: int
    partitions: int
    sites: list[str]  # as in the manifest. Concepts of no other have the address of the first.
    linked: str  # the output that has the articles with all their links
    added_links: int
    held_out: float  # a share of the articles
    tests_linker: bool  # whether they have enough links, and so are counted again
    base_model: str  # the folder of --concepts-from, if its words are to join the new model


@dataclass(frozen=True)
class CountedCorpus:
    """The result of the ssa-mapper and ssa-reducer."""

    parsed_stamp: str
    settings: CountSettings
    counts: CorpusCounts


class CountedVectors(NamedTuple):
    """What the ssa-generator gives for a run of words."""

    words: range
    articles: Ints  # that hold each
    idf: Floats
    rows: VectorRows
