"""Brings the model and the pairs to the job, and delivers its scores."""

import math
import shutil
import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mrjob.cat import decompress

from ssa_core.io.columns import PAIR
from ssa_core.io.sheets import Layout, Sheet

from ..errors import BuildError
from ..runtime.delivery import deliver, fetched, new_location, open_model, private_engine
from ..runtime.engine import Engine
from ..runtime.files import on_hdfs, open_file, output_parts, version_of
from ..runtime.runners import Runner
from ..runtime.workspace import HdfsWorkspace
from .jobs import ScorePairs, ScoringPlan, pair_in


@dataclass(frozen=True)
class Request:
    """What to score, and where the scores go. Names are as the user gave them."""

    files: Sequence[str]
    layout: Layout
    model: str
    measure: str
    languages: Sequence[str] | None
    unknown: str
    output_dir: str | None


def score(request: Request, runner: Runner) -> None:
    """Runs the job, and says what it could not score."""
    files = [_checked(name, runner.hadoop.locate(name)) for name in request.files]
    output = request.output_dir and new_location(request.output_dir, runner)
    with private_engine(runner, output) as engine:
        scratch = engine.work.scratch
        model = open_model(request.model, request.languages, engine, runner)
        model.measure(request.measure)  # Refuses an unknown one here, and not in every task.
        unknown_score = math.nan if request.unknown == "nan" else 0.0
        plan = ScoringPlan(
            engine.ship(model.store.folder.absolute()),
            request.measure,
            unknown_score,
            model.languages,
        )
        sources = [
            _source(engine, file, scratch / str(n), request.layout) for n, file in enumerate(files)
        ]
        counters = engine.run(ScorePairs, plan, sources, scratch / "scores")
        scores = engine.work.location(scratch / "scores")
        if output:
            deliver(scores, output, files, scratch)
        for part in () if output else output_parts(scores):
            with open_file(part) as content:
                shutil.copyfileobj(content, sys.stdout.buffer)

    if counters.get("unknown") and request.unknown == "warn":
        warnings.warn(f"{counters['unknown']:,} pairs with an unknown word scored 0", stacklevel=1)
    if counters.get("bad rows"):
        raise BuildError(
            f"{counters['bad rows']:,} rows are not two UTF-8 texts parted by a tab: "
            "they are in the output, with the score nan"
        )


def _checked(name: str, location: str) -> str:
    """Refuses a file in another format before a whole job is spent on it."""
    if not version_of(location):
        raise BuildError(f"{name} does not exist, or is not a file")
    if not on_hdfs(location):
        return location
    with open_file(location) as file:
        start = file.read(1 << 16) if not name.endswith((".gz", ".bz2")) else b""
        start = start or next(filter(None, decompress(file, name)), b"")
    rows = [row for row in start.split(b"\n") if row.strip()]
    if (
        b"\0" in start
        or b"\r" in start.replace(b"\r\n", b"").rstrip()
        or (rows and not any(map(pair_in, rows)))
    ):
        raise BuildError(f"{name} is not lines of UTF-8 with tabs between cells: save it as that")
    return location


def _source(engine: Engine, location: str, path: Path, layout: Layout) -> Path | str:
    """The file, where the engine's tasks can read it. Its ending tells them how it is packed."""
    file = on_hdfs(location)
    if not file:
        _write_plainly(Sheet(Path(location), PAIR, layout), path)
        engine.work.share(path)
        return path
    if isinstance(engine.work, HdfsWorkspace):
        return f"hdfs://{file.path}"
    return fetched(location, path.with_suffix(Path(location).suffix))


def _write_plainly(sheet: Sheet, path: Path) -> None:
    """As tasks read it: a line for each row, with the pair first and then the other cells."""
    with path.open("w", encoding="utf-8") as file:
        for row in sheet:
            others = [cell for n, cell in enumerate(row.cells) if n not in sheet.columns]
            cells = (" ".join(cell.split()) for cell in (*sheet.pair(row), *others))
            file.write("\t".join(cells) + "\n")
