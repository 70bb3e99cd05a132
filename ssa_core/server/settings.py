"""What the server is started with. Each worker gets a copy."""

from dataclasses import dataclass, field

CELLS_PER_ITEM = 10  # A matrix may hold so many times a batch's items, and a body's characters.
MOST_RESULTS = 200  # for `top`
MOST_KEYS = 1000  # of a JSON object: labels, or fields to filter by
BODY_SECONDS = 30  # within which a body must arrive
WIKIPEDIA = "wikipedia"  # what stands for no vocabulary, as a name
THREADS = 16  # of a worker, for all but the shortest requests


@dataclass(frozen=True)
class Limits:
    """Each has a flag, such as --max-text."""

    text: int = field(default=100_000, metadata={"help": "characters of one text"})
    batch: int = field(default=10_000, metadata={"help": "pairs or texts of one list"})
    body: int = field(default=4_000_000, metadata={"help": "bytes of one request"})
    seconds: int = field(default=60, metadata={"help": "that one request may wait and work"})
    waiting: int = field(default=128, metadata={"help": "unanswered requests of one worker"})


@dataclass(frozen=True)
class Settings:
    """Dicts have the file of each name. With `any_address`, each IP address is a good host."""

    model: str
    languages: tuple[str, str]
    indexes: dict[str, str] = field(default_factory=dict)
    vocabularies: dict[str, str] = field(default_factory=dict)
    encoding: str = "utf-8"  # of those
    sheet: str | None = None
    classifiers: dict[str, str] = field(default_factory=dict)
    hosts: tuple[str, ...] = ()
    any_address: bool = False
    token: str = field(default="", repr=False)
    scratch: str = ""  # for the copies of the indexes
    limits: Limits = Limits()
