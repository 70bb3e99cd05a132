"""The job that scores pairs."""

import codecs
import math
from collections.abc import Iterator
from dataclasses import dataclass

from mrjob.protocol import BytesValueProtocol

import ssa_core
from ssa_core.io.cells import guarded

from ..runtime.job import Job

ROWS_PER_BATCH = 2000


@dataclass(frozen=True)
class ScoringPlan:
    """`model` is the tasks' path to its folder."""

    model: str
    measure: str
    unknown_score: float
    languages: tuple[str, str]


class ScorePairs(Job[ScoringPlan]):
    """Scoring pairs."""

    INPUT_PROTOCOL = OUTPUT_PROTOCOL = BytesValueProtocol

    def mapper_init(self) -> None:
        """Opens the model."""
        self.model = ssa_core.load(self.plan.model).between(self.plan.languages)
        self.rows: list[bytes] = []

    def mapper(self, _: None, row: bytes) -> Iterator[tuple[None, bytes]]:
        """Holds a row back until there are enough for a batch."""
        row = row.removeprefix(codecs.BOM_UTF8)
        if row.strip():
            self.rows.append(row)
        if len(self.rows) >= ROWS_PER_BATCH:
            yield from self.mapper_final()

    def mapper_final(self) -> Iterator[tuple[None, bytes]]:
        """Emits the rows that are held, each with its score."""
        rows, self.rows = self.rows, []
        pairs = [pair_in(row) for row in rows]
        good = [pair for pair in pairs if pair]
        scores = self.model.score_many(good, self.plan.measure, unknown="nan").tolist()
        self.increment_counter("ssa", "pairs", len(good))
        self.increment_counter("ssa", "unknown", sum(map(math.isnan, scores)))
        self.increment_counter("ssa", "bad rows", len(rows) - len(good))
        known = (self.plan.unknown_score if math.isnan(score) else score for score in scores)
        for row, pair in zip(rows, pairs, strict=True):
            cells = "\t".join(map(guarded, row.decode(errors="replace").split("\t")))
            yield None, f"{cells}\t{next(known) if pair else math.nan:.6f}".encode()


def pair_in(row: bytes) -> tuple[str, str] | None:
    """The first two cells, or None if the row is not UTF-8 with a tab."""
    try:
        a, b, *_ = row.decode().split("\t")
    except ValueError:
        return None
    return a, b
