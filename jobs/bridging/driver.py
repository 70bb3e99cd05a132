"""The driver of a bridge: from two models and a seed to a bilingual model."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import compress
from pathlib import Path

from ssa_core.languages.lexicon import Entry
from ssa_core.model import Model
from ssa_core.store.credit import sites_of
from ssa_core.store.manifest import Guest, Manifest
from ssa_core.store.tables import CONCEPTS
from ssa_core.store.writer import ModelWriter, tables_folder_name

from ..dumps.dump import Dump, check_streams
from ..dumps.inputs import write_splits
from ..runtime.engine import Engine
from ..runtime.job import seldom_collecting
from .alignment import Aligner
from .cl_msr.driver import ClMsrPlan, write_cl_msr
from .jobs import CollectLanguageLinks, LinksPlan
from .merging import write_bridge
from .names import write_guest_names
from .seeds import Excluded, as_words, seed_pairs, wiki_of

log = logging.getLogger(__name__)


def dump_links(engine: Engine, dump: Dump, models: Sequence[Model], own: int) -> list[Entry]:
    """The inline language links of a dump of `models[own]`'s wiki."""
    folder = engine.work.scratch / "links"
    engine.work.clear(folder)
    folder.mkdir(parents=True)
    plan = LinksPlan(models[own].manifest.language, wiki_of(models[1 - own]))
    splits = write_splits(engine, [dump], folder)
    engine.run(CollectLanguageLinks, plan, [splits], folder / "found", (), 1)
    check_streams(engine.work.output(folder / "found"))
    (entries,) = engine.work.output(folder / "found").values("links")
    return [(b, a) if own else (a, b) for a, b in entries]


@seldom_collecting()
def bridge(
    engine: Engine,
    models: Sequence[Model],
    lexicon: Sequence[Entry],
    links: Sequence[Entry],
    excluded: Excluded,
    cl_msr: ClMsrPlan | None,
    target: Path,
) -> Manifest:
    """Writes the tables into `target`. The model of the larger corpus is the host.

    The lexicon has pairs of words, and the language links pairs of titles.
    """
    entries = [*lexicon, *map(as_words, links)]
    links = [*compress(links, excluded.allowed([*map(as_words, links)]))]
    kept = [*compress(entries, excluded.allowed(entries))]
    seed = seed_pairs(kept, models[0], models[1], len(entries) - len(kept))
    log.info(
        "Seed: %s entries, %s excluded, %s pairs of known words",
        *(f"{n:,}" for n in (len(entries), len(entries) - len(kept), len(seed))),
    )
    guest_first = models[0].manifest.all_tokens < models[1].manifest.all_tokens
    order = slice(None, None, -1 if guest_first else 1)
    (host, guest), (ours, theirs) = models[order], excluded.stems[order]
    if guest_first:
        kept, seed = [(b, a) for a, b in kept], [(b, a) for a, b in seed]
        links = [(b, a) for a, b in links]

    writer = ModelWriter(target, len(host.manifest.tables[CONCEPTS.name].shard_sizes))
    if cl_msr:
        write_cl_msr(
            engine, [host.manifest.language, guest.manifest.language], kept, cl_msr, writer
        )
    log.info("Describing the words of %s by the concepts of %s", guest.path.name, host.path.name)
    aligner = Aligner(host.store, guest.store, seed, (ours, theirs))
    write_bridge(writer, host.store, guest.store, aligner)
    if carried := write_guest_names(writer, host.store, guest.store, links):
        log.info("Concepts that both have: %s", f"{carried:,}")
    tables, about = writer.finish(is_bridge=True), guest.manifest
    return replace(
        host.manifest,
        settings={**host.manifest.settings, **(asdict(cl_msr.settings) if cl_msr else {})},
        tables_folder=tables_folder_name(tables),
        tables=tables,
        tuned=None,
        sites=(*sites_of(host.manifest), *sites_of(about)),
        credit="",
        licence="",
        built_as="",
        guest=Guest(about.language, about.inputs, about.counts.words, len(seed), guest_first),
    )
