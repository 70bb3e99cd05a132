"""The first stage of cl-msr: from one language's dumps to the counts of its nouns' contexts."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from jobs.bridging.tagging import PARTITIONS
from jobs.noun_contexts import CountNounContexts, TaggingPlan
from jobs.plumbing.engine import Engine
from jobs.plumbing.files import version_of
from jobs.stages.inputs import write_splits
from jobs.stages.receipts import once
from jobs.wiki.dumps import Dump


def tag(engine: Engine, dumps: Sequence[Dump], plan: TaggingPlan) -> Path:
    """Returns the folder of the job's output."""
    folder = engine.work.root / f"ssa-tagged-{plan.language.code}"
    own = Path(plan.tagger).resolve() if Path(plan.tagger).is_dir() else None

    def make() -> None:
        splits = write_splits(engine, dumps, folder)
        shipped = replace(plan, tagger=engine.ship(own)) if own else plan
        engine.run(CountNounContexts, shipped, [splits], folder / "counts", (), PARTITIONS)
        engine.work.clear(folder / "dumps")

    files = sorted(own.rglob("*")) if own else []
    versions = [(dump.location, dump.version) for dump in dumps]
    versions += [(str(file), version) for file in files if (version := version_of(str(file)))]
    once(engine.work, folder, (versions, plan), make)
    return folder / "counts"
