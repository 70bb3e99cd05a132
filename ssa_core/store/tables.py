"""Every table of a model, declared once.

The writer, the reader, `ssa verify`, `ssa info`, flat files and bridges all follow from `TABLES`.
To add a table, declare it here, write it in a stage with `ModelWriter`, and read it with
`Store.get`. docs/architecture.md has an example.
"""

from collections.abc import Collection, Iterable
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from typing import Any, Generic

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
from ssa_core.store.dbm import DbmReader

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
    since: int  # the format that brought it: a new table needs a new `manifest.FORMAT`
    until: int | None = None  # the last format that has it
    bridge: InBridge = InBridge.NOTHING
    optional: bool = False  # built only on request
    shards: int | None = None  # by default, the build's setting
    format1: Codec[Value, Run] | None = None  # how that format laid values out, if otherwise

    def __post_init__(self) -> None:
        TABLES[self.name] = self

    def codec(self, format: int | None) -> Codec[Value, Run]:
        """That of the values in a model of some format, by default the newest."""
        return self.format1 if format == 1 and self.format1 else self.value

    def read(self, files: DbmReader, key: Key, format: int | None = None) -> Value:
        """The value of a key that the table's files must have."""
        value = files.get(self.key.encode(key))
        if value is None:
            raise files.damaged(f"it lacks {key!r}")
        return self.codec(format).decode(value)

    def records(self, keys: Iterable[Key], values: Run) -> list[Record]:
        """Keys and their values, encoded."""
        return [*zip(map(self.key.encode, keys), self.value.encode(values), strict=True)]


# By a word's key. These are all in one order, so a word's position in one is its position in each.
WORDS = Table("words", TEXT_KEY, codecs.WORD, since=1, bridge=InBridge.OWN)
SSA = Table("ssa", TEXT_KEY, codecs.WORD_VECTORS, since=1, bridge=InBridge.OWN)
PMI = Table("pmi", TEXT_KEY, codecs.COMPACT_PROFILE, since=1, format1=codecs.PROFILE)
ESA = Table("esa", TEXT_KEY, codecs.COMPACT_PROFILE, since=1, format1=codecs.PROFILE)
LSA = Table("lsa", TEXT_KEY, codecs.FLOAT16S, since=1, optional=True)
NEAR = Table("near", TEXT_KEY, codecs.PROFILE, since=1, optional=True)

# The key of each form that is not a key itself. In format 1, only of spellings without accents.
ALIASES = Table("aliases", TEXT_KEY, codecs.TEXT, since=1, bridge=InBridge.OWN, shards=1)

# The concept that a phrase names, by its hash.
PHRASES = Table("phrases", UINT64_KEY, codecs.DECIMAL, since=1, until=1, bridge=InBridge.COPY)

# All senses of all names; and in a bridge, those of the guest's names among the host's concepts.
NAMES = Table("names", UINT64_KEY, codecs.NAME_ROWS, since=2, bridge=InBridge.COPY)
GUEST_NAMES = Table(
    "guest-names", UINT64_KEY, codecs.NAME_ROWS, since=2, bridge=InBridge.OWN, optional=True
)

# Key k has the rows of a run of concepts, from k * ROWS_PER_KEY on.
CONCEPT_ROWS = Table("concept-rows", UINT64_KEY, codecs.CONCEPT_ROWS, since=2, bridge=InBridge.COPY)

# One key, 0, with what turns such a row's words into a topic.
CONTEXT_TOPICS = Table(
    "context-topics", UINT64_KEY, codecs.CONTEXT_TOPICS, since=2, bridge=InBridge.COPY, shards=1
)

# Key k has the titles of a run of concepts, from k * TITLES_PER_KEY on.
CONCEPTS = Table("concepts", DECIMAL_KEY, codecs.LINES, since=1, bridge=InBridge.COPY)
TITLES_PER_KEY = 64


# By title: what comes before it in its address, where that is not the manifest's `article_url`.
ADDRESSES = Table(
    "addresses", TEXT_KEY, codecs.TEXT, since=3, bridge=InBridge.COPY, optional=True, shards=1
)
# One key, with the concept of each article's page id.
PAGES = Table("pages", TEXT_KEY, codecs.NUMBER_MAP, since=1, shards=1)
PAGE_IDS = "ids"

# The context words' stems, a line each, and the commoner words' `Signatures`.
COMMON = Table("common", TEXT_KEY, codecs.BYTES, since=1, bridge=InBridge.OWN, shards=1)
CONTEXT_STEMS, SIGNATURES = "stems", "sketches"

# The matrices of cl-msr, by noun.
HOST_NOUNS, GUEST_NOUNS, MAPPED_NOUNS = (
    Table(name, TEXT_KEY, codecs.PROFILE, since=1, bridge=InBridge.OWN, optional=True, shards=4)
    for name in ("host-nouns", "guest-nouns", "mapped-nouns")
)


def check_names(names: Collection[str], format: int, is_bridge: bool, is_shrunk: bool) -> None:
    """Raises ValueError unless these are the tables of a whole model of the format.

    A bridge's copies are of its host's format, which may be the older.
    """
    host_format = 1 if is_bridge and PHRASES.name in names else format
    allowed = [
        table
        for table in TABLES.values()
        if table.since <= host_format <= (table.until or host_format)
        and not ((is_bridge or is_shrunk) and table.bridge is InBridge.NOTHING)
    ]
    if missing := {table.name for table in allowed if not table.optional} - {*names}:
        raise ValueError(f"the table {min(missing)!r} is missing")
    if unknown := {*names} - {table.name for table in allowed}:
        raise ValueError(f"format {format} has no table {min(unknown)!r}")
