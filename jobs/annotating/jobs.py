"""The jobs that split and annotate a corpus.

Tasks write their own files, since Hadoop streaming can write no Parquet. Their records only count.
"""

import json
import tempfile
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from operator import attrgetter
from pathlib import Path
from typing import IO, Any, NamedTuple

import zstandard

import ssa_core
from ssa_core.apps.annotation import Annotator, Wanted, record_batches
from ssa_core.apps.classification import Classifier
from ssa_core.apps.tagging import Vocabulary
from ssa_core.errors import UsageError
from ssa_core.io.documents import field_value

from ..runtime.delivery import store
from ..runtime.job import Job
from ..runtime.records import Key, Records
from .parts import PARQUET, Columns, JsonLines, Parquet
from .sources import Bad, Placed, Split, content_of, read

BAD = "_bad"  # the output's folder for the records that were set aside
_BLOCK = 1 << 16


@dataclass(frozen=True)
class SplittingPlan:
    """The locations are of folders."""

    size: int
    pieces: str
    drafts: str


class SplitLines(Job[SplittingPlan]):
    """Splitting large files."""

    READS = ("input",)

    def mapper(self, key: Key, file: Split) -> Records:
        """Counts its lines. A compressed file has no places to start at, so it is copied."""
        splits, start, line = [], 0, 1
        with content_of(file) as content:
            for number in count():
                blocks, location = _blocks(content, self.plan.size), file.location
                if file.packing:
                    location = f"{self.plan.pieces}/{key.number}-{number}.zst"
                    blocks = self._copied(blocks, location)
                sizes = [(len(block), block.count(b"\n")) for block in blocks]
                size, lines = map(sum, zip(*sizes, strict=True))
                if not size:
                    break
                split = Split(file.name, location, start, start + size, line, size)
                piece = split._replace(start=0, stop=None, packing=".zst")
                splits.append(piece if file.packing else split)
                start, line = start + size, line + lines
        yield Key("splits", key.number), splits

    def _copied(self, blocks: Iterator[bytes], location: str) -> Iterator[bytes]:
        with tempfile.TemporaryDirectory(dir=".") as folder:
            piece = Path(folder, "piece")
            with zstandard.open(piece, "wb", zstandard.ZstdCompressor(1)) as copy:
                for block in blocks:
                    copy.write(block)
                    yield block
            store(piece, location, self.plan.drafts)


def _blocks(content: IO[bytes], size: int) -> Iterator[bytes]:
    """So many bytes, and the rest of their last line."""
    block = b""
    for _ in range(0, size, _BLOCK):
        yield (block := content.read(_BLOCK))
    while block and not block.endswith(b"\n"):
        yield (block := content.readline(_BLOCK))


@dataclass(frozen=True)
class Annotations:
    """What each document gets. The paths are as the user gave them, or local to whoever uses it."""

    model: str
    languages: Sequence[str] | None
    wanted: Wanted
    vocabulary: str | None
    encoding: str
    classifier: str | None
    renamed: Mapping[str, str]
    kept: Sequence[str]

    @property
    def copied(self) -> set[str]:
        """The kept fields that are read under their own names."""
        return {*self.kept} - self.renamed.keys()

    def annotator(self) -> Annotator:
        """Opens the files."""
        model = ssa_core.load(self.model).between(self.languages)
        terms = Vocabulary.read(model, self.vocabulary, self.encoding) if self.vocabulary else None
        classifier = Classifier.load(model, self.classifier) if self.classifier else None
        return Annotator(model, self.wanted, terms, classifier)

    def columns(self, documents: Sequence[Placed], found: Columns) -> Columns:
        """The output's: the id, the kept fields, and what was found."""
        columns = {"id": [*map(_id, documents)]}
        for name in self.kept:
            field = self.renamed.get(name, name)
            values = [document.given.get(field) for document in documents]
            columns[self.name_of(name, found)] = values
        return {**columns, **found}

    def name_of(self, field: str, found: Collection[str]) -> str:
        """That of a kept field in the output, where ours come first."""
        return f"earlier {field}" if field in found else field


def _id(document: Placed) -> object:
    """With the type that it was given in."""
    record = document.record
    ids = (value for name, value in record.given.items() if name.lower() in ("id", "_id"))
    return next((own for own in ids if field_value(own).strip() == record.id), record.id)


@dataclass(frozen=True)
class AnnotatingPlan:
    """The locations are of folders. Only Parquet has a schema."""

    annotations: Annotations
    format: str
    schema: bytes
    parts: str
    drafts: str


class Counts(NamedTuple):
    """Of a part."""

    documents: int
    bad: int
    first_bad: Bad | None


class Annotate(Job[AnnotatingPlan]):
    """Annotating."""

    READS = ("input",)

    @cached_property
    def annotator(self) -> Annotator:
        """One for all of a task's splits."""
        return self.plan.annotations.annotator()

    def mapper(self, key: Key, splits: Sequence[Split]) -> Records:
        """Writes one part, and its bad records."""
        plan, name = self.plan, f"part-{key.number:05d}"
        self._writer = Parquet(plan.schema) if plan.format == PARQUET else JsonLines(plan.format)
        self._counts = Counts(0, 0, None)
        # The driver has given the warnings about the vocabulary and the options.
        with (
            tempfile.TemporaryDirectory(dir=".") as folder,
            warnings.catch_warnings(action="ignore"),
        ):
            part, aside = Path(folder, f"{name}.{plan.format}"), Path(folder, "bad")
            with aside.open("w", encoding="ascii") as self._aside:
                self._writer.write(self._batches(splits), part)
            store(part, f"{plan.parts}/{part.name}", plan.drafts)
            if self._counts.bad:
                store(aside, f"{plan.parts}/{BAD}/{name}.jsonl", plan.drafts)
        yield Key("counts", key.number), self._counts

    def _batches(self, splits: Sequence[Split]) -> Iterator[Any]:
        for documents in record_batches(self._documents(splits), attrgetter("length")):
            yield from self._encoded(documents)

    def _documents(self, splits: Sequence[Split]) -> Iterator[Placed]:
        for split in splits:
            for found in read(split, self.plan.annotations.renamed, self.plan.annotations.kept):
                if isinstance(found, Bad):
                    self._set_aside(found)
                else:
                    yield found

    def _encoded(self, documents: Sequence[Placed]) -> list[Any]:
        """A batch that is refused is halved, until the records to blame are found."""
        annotator = self.annotator
        try:
            found = annotator.columns([document.record for document in documents])
            batch = self._writer.encode(self.plan.annotations.columns(documents, found))
        except UsageError as error:
            if half := len(documents) // 2:
                return self._encoded(documents[:half]) + self._encoded(documents[half:])
            self._set_aside(documents[0].bad(error))
            return []
        self._counts = self._counts._replace(documents=self._counts.documents + len(documents))
        return [batch]

    def _set_aside(self, bad: Bad) -> None:
        print(json.dumps(bad._asdict()), file=self._aside)
        documents, so_far, first = self._counts
        self._counts = Counts(documents, so_far + 1, first or bad._replace(record=""))
