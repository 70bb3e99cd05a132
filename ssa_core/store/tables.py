"""Every table of a model, declared once.

The writer, the reader, `ssa verify`, `ssa info`, flat files and bridges all follow from `TABLES`.
To add a table, declare it here, write it in a stage with `ModelWriter`, and read it with
`Store.get`. docs/architecture.md has an example.
"""

from collections.abc import Collection, Iterable
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from typing import Any, Generic

import numpy as np

from ssa_core.store import codecs
from ssa_core.store.codecs import (
    DECIMAL_KEY,
    TEXT_KEY,
    UINT64_KEY,
    Codec,
    Key,
    KeyCodec,
    Run,
    Value,
)
from ssa_core.store.columns import Layout
from ssa_core.store.concept_rows import blank_rows
from ssa_core.store.dbm import DbmReader
from ssa_core.store.rows import Rows, Strings
from ssa_core.store.values import AliasRows, DenseRows, ItemRows, ProfileRows, SparseRows, WordRows
from ssa_core.store.word_vectors import VectorRows

Record = tuple[bytes, bytes]

TABLES: dict[str, "Table[Any, Any, Any]"] = {}


class InBridge(Enum):
    """What a bridge has of a table. A shrunk model too lacks those of which it has nothing."""

    NOTHING = auto()
    COPY = auto()  # the host's, as it is
    OWN = auto()  # one that `jobs/bridging` makes for both languages


@dataclass(frozen=True)
class Table(Generic[Key, Value, Run]):
    """The declaration of a table. Making one lists it in `TABLES`."""

    name: str
    key: KeyCodec[Key]
    value: Codec[Value, Run]
    _: KW_ONLY
    bridge: InBridge = InBridge.NOTHING
    optional: bool = False  # built only on request
    shards: int | None = None  # by default, the build's setting

    def __post_init__(self) -> None:
        TABLES[self.name] = self

    def read(self, files: DbmReader, key: Key) -> Value:
        """The value of a key that the table's files must have."""
        return self.value.decode(files.required(self.key.encode(key)))

    def records(self, keys: Iterable[Key], values: Run) -> list[Record]:
        """Keys and their values, encoded."""
        return [*zip(map(self.key.encode, keys), self.value.encode(values), strict=True)]


@dataclass(frozen=True)
class ColumnTable(Table[int, Rows, Iterable[Rows]]):
    """A table whose key k has a block of rows, from k * `layout.rows_per_key` on."""

    layout: Layout[Rows]


def _columns(name: str, empty: Rows, rows_per_key: int, **traits: Any) -> ColumnTable[Rows]:
    layout = Layout(empty, rows_per_key)
    return ColumnTable(name, UINT64_KEY, codecs.blocks(layout), layout, shards=1, **traits)


def _none(kind: str, dimensions: int = 1) -> Any:
    return np.empty((0,) * dimensions, kind)


_STRINGS = Strings(_none("<u4"), _none("u1"))
_CONCEPTS = SparseRows(_none("<u4"), _none("<u4"), _none("u1"))
_VECTORS = VectorRows(
    ranks=_none("<i4"),
    hubness=_none("<f4"),
    focus=_none("<f4"),
    scales=_none("<f4", 2),
    topic=_none("i1", 2),
    usage=_none("i1", 2),
    concepts=_CONCEPTS,
    senses=_CONCEPTS,
    collocates=_CONCEPTS._replace(columns=_none("<u2")),
)
_WORDS = WordRows(_STRINGS, _none("<u8"), _none("<u4"), _STRINGS)

# One key, 0, with the hashes of all words' keys, rising. A hash's place there is its word's id.
WORD_HASHES = Table("word-hashes", UINT64_KEY, codecs.HASHES, bridge=InBridge.OWN, shards=1)

# By a word's id. A block is checked whole, so those of long rows have few.
WORDS = _columns("words", _WORDS, 256, bridge=InBridge.OWN)
SSA = _columns("ssa", _VECTORS, 4, bridge=InBridge.OWN)
PMI = _columns("pmi", ProfileRows(_STRINGS), 32)
ESA = _columns("esa", ProfileRows(_STRINGS), 32)
LSA = _columns("lsa", DenseRows(_none("<f2", 2)), 32, optional=True)
NEAR = _columns("near", ProfileRows(_STRINGS), 16, optional=True)

# In the same way: the key of each form that is not a key itself.
ALIAS_HASHES = Table("alias-hashes", UINT64_KEY, codecs.HASHES, bridge=InBridge.OWN, shards=1)
ALIASES = _columns("aliases", AliasRows(_STRINGS, _STRINGS), 256, bridge=InBridge.OWN)

# In a model without `names`: the concept that a phrase clearly names, by its hash.
PHRASES = Table("phrases", UINT64_KEY, codecs.DECIMAL, bridge=InBridge.COPY, optional=True)

# All senses of all names; and in a bridge, those of the guest's names among the host's concepts.
NAMES = Table("names", UINT64_KEY, codecs.NAME_ROWS, bridge=InBridge.COPY, optional=True, shards=1)
GUEST_NAMES = Table(
    "guest-names", UINT64_KEY, codecs.NAME_ROWS, bridge=InBridge.OWN, optional=True, shards=1
)

# By a concept's id.
CONCEPT_ROWS = _columns("concept-rows", blank_rows(0), 64, bridge=InBridge.COPY)
WIKIDATA = _columns("wikidata", ItemRows(_none("<u4")), 4096, bridge=InBridge.COPY, optional=True)

# One key, 0, with what turns such a row's words into a topic.
CONTEXT_TOPICS = Table(
    "context-topics", UINT64_KEY, codecs.CONTEXT_TOPICS, bridge=InBridge.COPY, shards=1
)

# One key, 0. It follows from the two tables above, and a shrunk model does without it.
CONCEPT_TOPICS = Table(
    "concept-topics",
    UINT64_KEY,
    codecs.CONCEPT_TOPICS,
    bridge=InBridge.COPY,
    optional=True,
    shards=1,
)

# Key k has the titles of a run of concepts, from k * TITLES_PER_KEY on.
CONCEPTS = Table("concepts", DECIMAL_KEY, codecs.LINES, bridge=InBridge.COPY)
TITLES_PER_KEY = 64


# By title: what comes before it in its address, where that is not the manifest's `article_url`.
ADDRESSES = Table("addresses", TEXT_KEY, codecs.TEXT, bridge=InBridge.COPY, optional=True, shards=1)
# One key, with the concept of each article's page id.
PAGES = Table("pages", TEXT_KEY, codecs.NUMBER_MAP, shards=1)
PAGE_IDS = "ids"

# The context words' stems, a line each, and the commoner words' `Signatures`.
COMMON = Table("common", TEXT_KEY, codecs.BYTES, bridge=InBridge.OWN, shards=1)
CONTEXT_STEMS, SIGNATURES = "stems", "sketches"

# The matrices of cl-msr, by noun.
HOST_NOUNS, GUEST_NOUNS, MAPPED_NOUNS = (
    Table(name, TEXT_KEY, codecs.PROFILE, bridge=InBridge.OWN, optional=True, shards=4)
    for name in ("host-nouns", "guest-nouns", "mapped-nouns")
)


def check_names(names: Collection[str], is_bridge: bool, is_shrunk: bool) -> None:
    """Raises ValueError unless these are the tables of a whole model."""
    has_all = not (is_bridge or is_shrunk)
    allowed = [t for t in TABLES.values() if has_all or t.bridge is not InBridge.NOTHING]
    needed = {table.name for table in allowed if not table.optional}
    needed |= set() if PHRASES.name in names else {NAMES.name}
    if missing := needed - {*names}:
        raise ValueError(f"the table {min(missing)!r} is missing")
    if unknown := {*names} - {table.name for table in allowed}:
        raise ValueError(f"such a model has no table {min(unknown)!r}")
