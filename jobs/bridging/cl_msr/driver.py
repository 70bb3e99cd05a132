"""The driver of cl-msr: from two languages' dumps to the merged matrix."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ssa_core.store.tables import GUEST_NOUNS, HOST_NOUNS, MAPPED_NOUNS
from ssa_core.store.writer import ModelWriter
from ssa_core.text.base import BaseLanguage

from ...dumps.dump import Dump, check_streams
from ...dumps.inputs import write_splits
from ...errors import BuildError
from ...runtime.engine import Engine
from ...runtime.files import version_of
from ...runtime.receipts import Finished, Stage, library_versions
from ...settings import ClMsrSettings
from .jobs import (
    RANGES,
    CountNounContexts,
    MapContexts,
    MapNouns,
    MappingPlan,
    NounsPlan,
    TaggingPlan,
    TotalContexts,
    WeighContexts,
    WeightsPlan,
)
from .mapping import (
    ContextMapping,
    Contexts,
    GuestSeeds,
    HostSeeds,
    NounRows,
    SeedPairs,
    Sparse,
    by_part_of_speech,
    runs,
)
from .tagging import PARTITIONS

_FEWEST_PAIRS = 10
_MAPPING = Stage("ssa-mapping", __name__, type(None))
_TAGGED = "ssa-tagged-"  # and a language's code


@dataclass(frozen=True)
class ClMsrPlan:
    """The dumps and the tagger of each language, by its code."""

    dumps: Mapping[str, Sequence[Dump]]
    taggers: Mapping[str, str]
    settings: ClMsrSettings


class _Matrix(NamedTuple):
    """A language's term-context matrix, whose rows are in the output "rows" of the folder."""

    folder: Path
    stamp: str
    nouns: frozenset[str]
    contexts: Contexts


def write_cl_msr(
    engine: Engine,
    languages: Sequence[BaseLanguage],
    entries: Iterable[tuple[str, str]],
    plan: ClMsrPlan,
    writer: ModelWriter,
) -> None:
    """Writes the three tables. The host comes first, in `languages` and in each entry."""
    host, guest = (
        _weigh(engine, _tag(engine, language, plan), plan.settings.min_count)
        for language in languages
    )
    ours, theirs = languages
    folded = {(" ".join(ours.split(a)), " ".join(theirs.split(b))) for a, b in entries}
    mapped = _map(engine, host, guest, folded, plan.settings)
    folders = {HOST_NOUNS: host.folder, GUEST_NOUNS: guest.folder, MAPPED_NOUNS: mapped}
    for table, folder in folders.items():
        runs = (table.records(rows.nouns, rows.sparse_rows()) for rows in _rows(engine, folder))
        writer.write(table, ((noun, row) for run in runs for noun, row in run if row))


def remove_stage_outputs(engine: Engine) -> None:
    """Empties the work folder of a finished bridge."""
    _MAPPING.clear(engine.work)
    for folder in engine.work.root.glob(f"{_TAGGED}*"):
        engine.work.clear(folder)


def _tag(engine: Engine, language: BaseLanguage, plan: ClMsrPlan) -> Finished[None]:
    """Counts the contexts of a language's nouns, into the output "counts"."""
    dumps, tagger = plan.dumps[language.code], plan.taggers[language.code]
    own = Path(tagger).resolve() if Path(tagger).is_dir() else None

    def make(folder: Path) -> None:
        splits = write_splits(engine, dumps, folder)
        tagging = TaggingPlan(language, engine.ship(own) if own else tagger)
        engine.run(CountNounContexts, tagging, [splits], folder / "counts", (), PARTITIONS)
        check_streams(engine.work.output(folder / "counts"))
        engine.work.clear(folder / "dumps")

    sources = {
        "dumps": [(dump.location, dump.version) for dump in dumps],
        "language": language,
        "libraries": library_versions(["spacy", *language.libraries, *[tagger] * (not own)]),
        "tagger": {str(file): version_of(str(file)) for file in own.rglob("*")} if own else tagger,
    }
    return Stage(_TAGGED + language.code, __name__, type(None)).once(engine.work, sources, make)


def _weigh(engine: Engine, tagged: Finished[None], min_count: int) -> _Matrix:
    counts = tagged.folder / "counts"

    def make(folder: Path) -> list[str]:
        engine.run(TotalContexts, None, [counts], folder / "totals", (), RANGES)
        total, common = 0, [Contexts(np.empty(0, np.uint64), np.empty(0, np.int64))]
        for part in engine.work.output(folder / "totals").values("contexts"):
            total, kept = total + int(part.counts.sum()), part.counts >= min_count
            common.append(Contexts(part.keys[kept], part.counts[kept]))
        Contexts.write(folder, common)
        tables = [Contexts.path(folder)]
        engine.run(WeighContexts, WeightsPlan(total, min_count), [counts], folder / "rows", tables)
        return [noun for rows in _rows(engine, folder) for noun in rows.nouns]

    stage = Stage(f"{tagged.folder.name}-weighted", __name__, list[str])
    done = stage.once(engine.work, {"tagged": tagged.stamp, "min_count": min_count}, make)
    contexts = Contexts.open(Contexts.path(done.folder))
    return _Matrix(done.folder, done.stamp, frozenset(done.result), contexts)


def _map(
    engine: Engine,
    host: _Matrix,
    guest: _Matrix,
    entries: Iterable[tuple[str, str]],
    settings: ClMsrSettings,
) -> Path:
    """Maps the guest's nouns into the host's contexts, and gives the folder of their rows."""
    seed = sorted({(a, b) for a, b in entries if a in host.nouns and b in guest.nouns})
    if len(seed) < _FEWEST_PAIRS:
        raise BuildError(
            f"cl-msr has {len(host.nouns):,} and {len(guest.nouns):,} nouns, and the seed matches "
            f"too few of them ({len(seed)} pairs): lower --min-count, or use a larger lexicon"
        )

    def make(folder: Path) -> None:
        columns = _write_seeds(engine, host, {a for a, _ in seed}, HostSeeds, folder)
        rows = _write_seeds(engine, guest, {b for _, b in seed}, GuestSeeds, folder)
        places = [rows[b] for _, b in seed], [columns[a] for a, _ in seed]
        SeedPairs.write(folder, [SeedPairs.of(csr_array((np.ones(len(seed)), places)))])
        ours, theirs = len(host.contexts.keys), len(guest.contexts.keys)
        engine.write_input(folder / "runs", runs(theirs, ours))
        tables = [kind.path(folder) for kind in (HostSeeds, GuestSeeds, SeedPairs)]
        plan = MappingPlan(theirs, len(columns), ours, settings.min_pmi)
        engine.run(MapContexts, plan, [folder / "runs"], folder / "mapping", tables)
        ContextMapping.write(folder, engine.work.output(folder / "mapping").values("mapping"))
        engine.work.clear(folder / "mapping")
        last, tables = NounsPlan(ours, settings.min_weight), [ContextMapping.path(folder)]
        engine.run(MapNouns, last, [guest.folder / "rows"], folder / "rows", tables)

    sources = {"host": host.stamp, "guest": guest.stamp, "seed": seed, "settings": settings}
    return _MAPPING.once(engine.work, sources, make).folder


def _rows(engine: Engine, folder: Path) -> Iterator[NounRows]:
    return engine.work.output(folder / "rows").values("nouns")


def _write_seeds(
    engine: Engine, matrix: _Matrix, nouns: Collection[str], kind: type[Sparse], folder: Path
) -> dict[str, int]:
    """Stores the nouns' rows, and gives the number of each."""
    numbers: dict[str, int] = {}
    parts = matrix.contexts.parts_of_speech()

    def pieces() -> Iterator[Sparse]:
        for rows in _rows(engine, matrix.folder):
            chosen = [place for place, noun in enumerate(rows.nouns) if noun in nouns]
            for place in chosen:
                numbers[rows.nouns[place]] = len(numbers)
            yield kind.of(by_part_of_speech(rows.matrix[np.array(chosen, int)], parts))

    kind.write(folder, pieces())
    return numbers
