"""The file that describes a model. A folder is a model exactly when it holds one."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import xxhash

from ssa_core.errors import ModelError
from ssa_core.store.dbm import TableInfo
from ssa_core.store.tables import TABLES
from ssa_core.text.base import BaseLanguage
from ssa_core.text.format1 import Format1Language
from ssa_core.text.language import Language

FORMAT = 3
MANIFEST = "manifest.json"
_KIND = "ssa-model"


@dataclass(frozen=True)
class Input:
    """A file or folder that the model was built from, and its size in bytes."""

    name: str
    size: int


@dataclass(frozen=True)
class Skipped:
    """The pages that were left out for one reason, and the first few of their titles."""

    pages: int
    titles: Sequence[str]


@dataclass(frozen=True)
class CorpusCounts:
    """The size of the corpus, with the rows of the thesis's Table 4.3."""

    pages: int
    articles: int
    redirects: int
    tokens: int  # m of Eq. 15: content words
    words: int  # n of Eq. 16
    concepts: int
    manual_links: int
    one_sense_per_discourse_links: int
    most_frequent_sense_links: int
    loose_links: int
    added_links: int = 0  # where text with no links got them from titles or from another model


@dataclass(frozen=True)
class Parameters:
    """δ of Eq. 16, λ of Eq. 18 and γ of Eq. 17."""

    delta: float
    lambda_: float
    gamma: float

    def __str__(self) -> str:
        return f"delta {self.delta:g}, lambda {self.lambda_:g}, gamma {self.gamma:g}"


@dataclass(frozen=True)
class Guest:
    """A bridge's second language, whose words are described by the concepts of its host."""

    language: BaseLanguage
    inputs: Sequence[Input]
    words: int
    seed_pairs: int
    named_first: bool  # in `ssa-bridge`, and so in a pair whose languages are not given


@dataclass(frozen=True)
class Base:
    """The size of the model of `--concepts-from`, whose words and concepts this one has too."""

    articles: int
    tokens: int
    concepts: int


@dataclass(frozen=True)
class Training:
    """What the stage that learns did. With 0 steps, the model has the counted vectors."""

    pairs: int
    steps: int
    # The share of held-out texts that find their partner among a thousand: before, and after.
    counted: float
    trained: float

    def __str__(self) -> str:
        if not self.steps:
            return f"none: the counted vectors were kept (pairs: {self.pairs:,})"
        found = f"held-out pairs found: {self.counted:.1%} before, {self.trained:.1%} after"
        return f"{self.steps:,} steps on {self.pairs:,} pairs; {found}"


@dataclass(frozen=True)
class LinkFigures:
    """How well the links of held-out articles are predicted."""

    given: float  # the share of the editors' spans that get their concept
    precision: float  # of each article's concepts, with no spans given
    recall: float


@dataclass(frozen=True)
class Report:
    """What a build found out about its model. docs/building.md says how."""

    articles: int  # that were held out
    known: float  # the share of their content words that other articles have taught the model,
    well_known: float  # and that of those which it has seen often
    boilerplate: float  # a share of the corpus's words
    sentences: int = 0
    by_model: float = 0  # the share of those that find their own article,
    by_overlap: float = 0  # and the same by shared words alone
    links: int = 0
    linker: LinkFigures | None = None
    commonest_sense: LinkFigures | None = None


@dataclass(frozen=True)
class Manifest:
    """docs/model-format.md says what each field holds."""

    language: BaseLanguage
    settings: Mapping[str, Any]
    inputs: Sequence[Input]
    counts: CorpusCounts
    skipped: Mapping[str, Skipped]
    tables_folder: str
    tables: Mapping[str, TableInfo]
    tuned: Parameters | None = None  # for ssa-p, by `ssa tune`
    format: int = FORMAT
    article_url: str = ""  # what comes before a title in the address of its article
    sites: Sequence[str] = ()  # that of each input, a base's and a guest's too; "" if it has none
    guest: Guest | None = None
    base: Base | None = None
    shrunk: bool = False  # by `ssa pack --max-mb`
    training: Training | None = None
    random_scores: Sequence[Sequence[float]] = ()  # see `measures/ssa/scale.py`
    linker: Mapping[str, Sequence[float]] = field(default_factory=dict)  # see `linking/weights.py`
    tagger: Mapping[str, float] = field(default_factory=dict)  # see `linking/subjects.py`
    report: Report | None = None
    credit: str = ""  # Only a pack states these two.
    licence: str = ""
    built_as: str = ""  # its `tables_folder` before it was converted from an older format

    def __repr__(self) -> str:
        codes, counts = ", ".join(language.code for language in self.languages), self.counts
        sizes = (
            f"{counts.articles:,} articles, {counts.words:,} words, {counts.concepts:,} concepts"
        )
        return f"Manifest(format {self.format}, {codes}, {sizes})"

    @property
    def identity(self) -> str:
        """What an index or a fitted vectorizer knows its model by. A conversion keeps it."""
        return self.built_as or self.tables_folder

    @property
    def size(self) -> int:
        """The tables' bytes on disk."""
        return sum(table.size for table in self.tables.values())

    @property
    def all_articles(self) -> int:
        """Those that the words were counted in."""
        return self.counts.articles + (self.base.articles if self.base else 0)

    @property
    def all_tokens(self) -> int:
        """The content words of those."""
        return self.counts.tokens + (self.base.tokens if self.base else 0)

    @property
    def languages(self) -> list[BaseLanguage]:
        """One, or a bridge's two in the order that they were named."""
        if not self.guest:
            return [self.language]
        return [self.language, self.guest.language][:: -1 if self.guest.named_first else 1]

    def to_json(self) -> str:
        """The file's content, with its checksum."""
        data = {"kind": _KIND, **asdict(self)}
        return json.dumps(data | {"checksum": _checksum(data)}, indent=1, ensure_ascii=False) + "\n"

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        """That of a model's folder. Raises `ModelError` if it is missing, damaged or too new."""
        path = folder / MANIFEST
        try:
            return cls.parse(json.loads(path.read_bytes()), folder)
        except (FileNotFoundError, NotADirectoryError):
            cause = f"it has no {MANIFEST}" if folder.exists() else "it does not exist"
            raise ModelError(
                f"{folder} is not a model ({cause}). Build one: ssa-build DUMP --model {folder}"
            ) from None
        except OSError as error:
            raise ModelError(f"cannot read {path}: {error.strerror}") from error
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise ModelError(
                f"{path} is damaged, or is not a model's manifest ({error!r}): "
                "copy or build the model again"
            ) from error

    @classmethod
    def parse(cls, data: Any, folder: object) -> "Manifest":
        """From decoded JSON. `folder` is for messages."""
        if data["format"] > FORMAT:
            raise ModelError(
                f"{folder} has model format {data['format']}, and this version reads formats up "
                f"to {FORMAT}: upgrade salient-semantic-analysis"
            )
        if data["checksum"] != _checksum(data):
            raise ValueError("it fails its checksum")
        shrunk = bool(data.get("shrunk"))
        if unknown := {*data["tables"]} - {*TABLES}:  # The names become those of folders.
            raise ValueError(f"a model has no table {min(unknown)!r}")
        return cls(
            language=_language(data["language"]),
            settings=data["settings"],
            inputs=[Input(**entry) for entry in data["inputs"]],
            counts=CorpusCounts(**data["counts"]),
            skipped={reason: Skipped(**entry) for reason, entry in data["skipped"].items()},
            tables_folder=data["tables_folder"],
            tables={name: TableInfo(**entry) for name, entry in data["tables"].items()},
            tuned=data["tuned"] and Parameters(**data["tuned"]),
            format=data["format"],
            article_url=data["article_url"],
            sites=tuple(map(str, data.get("sites", ()))),
            guest=data["guest"] and _guest(**data["guest"]),
            base=data.get("base") and Base(**data["base"]),
            shrunk=shrunk,
            training=data.get("training") and Training(**data["training"]),
            random_scores=tuple(tuple(map(float, row)) for row in data.get("random_scores", ())),
            linker={name: [*map(float, row)] for name, row in data.get("linker", {}).items()},
            tagger={name: float(weight) for name, weight in data.get("tagger", {}).items()},
            report=data.get("report") and _report(**data["report"]),
            credit=str(data.get("credit", "")),
            licence=str(data.get("licence", "")),
            built_as=str(data.get("built_as", "")),
        )


def _checksum(data: Mapping[str, Any]) -> str:
    """Of the content, so that other line ends or indents do no harm."""
    content = {name: value for name, value in data.items() if name != "checksum"}
    return xxhash.xxh3_64_hexdigest(json.dumps(content, sort_keys=True).encode())


def _language(data: Mapping[str, Any]) -> BaseLanguage:
    """Each language of a bridge has the word rules of the model that it came from."""
    return (Language if "rules" in data else Format1Language)(**data)


def _report(linker: Any, commonest_sense: Any, **rest: Any) -> Report:
    ours, theirs = (figures and LinkFigures(**figures) for figures in (linker, commonest_sense))
    return Report(linker=ours, commonest_sense=theirs, **rest)


def _guest(language: Any, inputs: Any, **rest: Any) -> Guest:
    return Guest(_language(language), [Input(**entry) for entry in inputs], **rest)


def describes_a_model(content: bytes) -> bool:
    """Whether a manifest is one of ours, of any format: other programs use the same file name."""
    return f'"kind": "{_KIND}"'.encode() in content[:100]
