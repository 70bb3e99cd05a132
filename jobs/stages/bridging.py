"""The driver of a bridge: from two models and a seed to a bilingual model."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from jobs.bridging.alignment import Aligner
from jobs.bridging.merging import write_bridge
from jobs.bridging.seeds import Excluded, seed_pairs
from jobs.language_links import CollectLanguageLinks, LinksPlan
from jobs.noun_contexts import TaggingPlan
from jobs.plumbing.engine import Engine
from jobs.settings import ClMsrSettings
from jobs.stages import mapping
from jobs.stages.inputs import write_splits
from jobs.stages.tagging import tag
from jobs.wiki.dumps import Dump
from ssa_core.languages.lexicon import Entry
from ssa_core.model import Model
from ssa_core.store.manifest import Guest, Manifest
from ssa_core.store.table import TableInfo
from ssa_core.store.writer import tables_folder_name

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ClMsrPlan:
    """The dumps and the tagger of each language, by its code."""

    dumps: Mapping[str, Sequence[Dump]]
    taggers: Mapping[str, str]
    settings: ClMsrSettings


def dump_links(engine: Engine, dump: Dump, models: Sequence[Model], own: int) -> list[Entry]:
    """The inline language links of a dump of `models[own]`'s wiki."""
    folder = engine.work.scratch / "links"
    engine.work.clear(folder)
    folder.mkdir(parents=True)
    plan = LinksPlan(models[own].manifest.language, models[1 - own].languages[0])
    splits = write_splits(engine, [dump], folder)
    engine.run(CollectLanguageLinks, plan, [splits], folder / "found", (), 1)
    (entries,) = engine.work.output(folder / "found").values("links")
    return [(b, a) if own else (a, b) for a, b in entries]


def bridge(
    engine: Engine,
    models: Sequence[Model],
    entries: Sequence[Entry],
    excluded: Excluded,
    cl_msr: ClMsrPlan | None,
    target: Path,
) -> Manifest:
    """Writes the tables into `target`. The model of the larger corpus is the host."""
    kept = [entry for entry in entries if entry not in excluded]
    seed = seed_pairs(kept, models[0], models[1], len(entries) - len(kept))
    log.info(
        "Seed: %s entries, %s excluded, %s pairs of known words",
        *(f"{n:,}" for n in (len(entries), len(entries) - len(kept), len(seed))),
    )
    guest_first = models[0].manifest.counts.tokens < models[1].manifest.counts.tokens
    order = slice(None, None, -1 if guest_first else 1)
    (host, guest), (ours, theirs) = models[order], excluded.stems[order]
    if guest_first:
        kept, seed = [(b, a) for a, b in kept], [(b, a) for a, b in seed]

    tables = _cl_msr(engine, (host, guest), kept, cl_msr, target) if cl_msr else {}
    log.info("Describing the words of %s by the concepts of %s", guest.path.name, host.path.name)
    aligner = Aligner(host.store, guest.store, seed, (ours, theirs))
    tables = write_bridge(target, host, guest, aligner) | tables
    about = guest.manifest
    return replace(
        host.manifest,
        settings={**host.manifest.settings, **(asdict(cl_msr.settings) if cl_msr else {})},
        tables_folder=tables_folder_name(tables),
        tables=tables,
        tuned=None,
        guest=Guest(about.language, about.inputs, about.counts.words, len(seed), guest_first),
    )


def remove_stage_outputs(engine: Engine) -> None:
    for folder in [*engine.work.root.glob("ssa-tagged-*"), engine.work.root / mapping.FOLDER]:
        engine.work.clear(folder)


def _cl_msr(
    engine: Engine, models: Sequence[Model], entries: Sequence[Entry], plan: ClMsrPlan, target: Path
) -> dict[str, TableInfo]:
    ours, theirs = languages = [model.manifest.language for model in models]
    matrices = []
    for language in languages:
        tagging = TaggingPlan(language, plan.taggers[language.code])
        counts = tag(engine, plan.dumps[language.code], tagging)
        matrices.append(mapping.weigh(engine, counts, plan.settings.min_count))
    folded = {(" ".join(ours.split(a)), " ".join(theirs.split(b))) for a, b in entries}
    return mapping.merge(engine, matrices, folded, plan.settings, target)
