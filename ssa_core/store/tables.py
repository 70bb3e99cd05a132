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
from ssa_core.store.codecs import DECIMAL_KEY, HASH_KEY, TEXT_KEY, Codec, Key, KeyCodec, Run, Value

Record = tuple[bytes, bytes]

TABLES: dict[str, "Table[Any, Any, Any]"] = {}


class InBridge(Enum):
    """What a bridge has of a table."""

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
    bridge: InBridge = InBridge.NOTHING
    optional: bool = False  # built only on request
    shards: int | None = None  # by default, the build's setting

    def __post_init__(self) -> None:
        TABLES[self.name] = self

    def records(self, keys: Iterable[Key], values: Run) -> list[Record]:
        """Keys and their values, encoded."""
        return [*zip(map(self.key.encode, keys), self.value.encode(values), strict=True)]


# By a word's key. These are all in one order, so a word's position in one is its position in each.
WORDS = Table("words", TEXT_KEY, codecs.WORD, since=1, bridge=InBridge.OWN)
SSA = Table("ssa", TEXT_KEY, codecs.WORD_VECTORS, since=1, bridge=InBridge.OWN)
PMI = Table("pmi", TEXT_KEY, codecs.PROFILE, since=1)
ESA = Table("esa", TEXT_KEY, codecs.PROFILE, since=1)
LSA = Table("lsa", TEXT_KEY, codecs.FLOAT16S, since=1, optional=True)
NEAR = Table("near", TEXT_KEY, codecs.PROFILE, since=1, optional=True)

# The key of each form that is not a key itself. In format 1, only of spellings without accents.
ALIASES = Table("aliases", TEXT_KEY, codecs.TEXT, since=1, bridge=InBridge.OWN, shards=1)

# The concept that a phrase names.
PHRASES = Table("phrases", HASH_KEY, codecs.DECIMAL, since=1, bridge=InBridge.COPY)

# Key k has the titles of a run of concepts, from k * TITLES_PER_KEY on.
CONCEPTS = Table("concepts", DECIMAL_KEY, codecs.LINES, since=1, bridge=InBridge.COPY)
TITLES_PER_KEY = 64

# The concepts that a disambiguation page lists, by its title.
DISAMBIGUATIONS = Table("disambiguations", TEXT_KEY, codecs.UINT32S, since=2, shards=1)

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


def check_names(names: Collection[str], format: int, is_bridge: bool) -> None:
    """Raises ValueError unless these are the tables of a whole model of the format."""
    allowed = [
        table
        for table in TABLES.values()
        if table.since <= format and not (is_bridge and table.bridge is InBridge.NOTHING)
    ]
    if unknown := {*names} - {table.name for table in allowed}:
        raise ValueError(f"format {format} has no table {min(unknown)!r}")
    if missing := {table.name for table in allowed if not table.optional} - {*names}:
        raise ValueError(f"the table {min(missing)!r} is missing")
