"""Stage 3: from raw counts to a model."""

import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from ssa_core.store.manifest import Manifest
from ssa_core.store.writer import ModelWriter, tables_folder_name

from ..corpus.anchors import Anchors
from ..corpus.mentions import Mentions
from ..corpus.results import CHOSEN_WORDS, COUNTS, PARSED, CountedCorpus, ParsedCorpus
from ..corpus.titles import ConceptNames, Titles
from ..corpus.vocabulary import ContextWords, Vocabulary
from ..runtime.engine import Engine
from ..runtime.receipts import Finished, Stage
from ..settings import GeneratorSettings
from . import writing
from .jobs import GenerateProfiles, GeneratorPlan
from .smoothing import relatives_of

log = logging.getLogger(__name__)

STAGE = Stage("ssa-generator", __name__, type(None))
_FITS_AT_ONCE = 2  # More would pass the limit on memory.


def generate(
    engine: Engine,
    parsed: Finished[ParsedCorpus],
    counted: Finished[CountedCorpus],
    settings: GeneratorSettings,
    target: Path,
) -> Manifest:
    """Writes a model's tables into the folder `target`, and returns its manifest."""
    corpus, counting = parsed.result, counted.result
    plan = GeneratorPlan(counting.counts, replace(settings, shards=1), counting.settings.pmi)
    lookups = [table.path(counted.folder) for table in (Vocabulary, ContextWords, Mentions)]

    def make(folder: Path) -> None:
        engine.run(GenerateProfiles, plan, [counted.folder / COUNTS], folder / "entries", lookups)

    weighted = STAGE.once(engine.work, {"counted": counted.stamp, "plan": plan}, make)

    log.info("Reducing contexts to vectors, and writing the tables")
    output, writer = (
        engine.work.output(weighted.folder / "entries"),
        ModelWriter(target, settings.shards),
    )
    vocabulary, contexts = Vocabulary.open(lookups[0]), ContextWords.open(lookups[1])
    names = ["topic", "usage", *(["lsa"] if settings.lsa else [])]
    # With its own threads, BLAS would spin between calls, and round by the number of cores.
    with threadpool_limits(1), ThreadPoolExecutor(min(engine.cores, _FITS_AT_ONCE)) as threads:
        fits = threads.map(partial(writing.fit_space, output.values, contexts), names)
        # The fits take unequal times, and this fills the wait.
        others = threads.submit(_write_names, engine, parsed, counted, writer)
        relatives = relatives_of(vocabulary, corpus.language)
        spaces, cores = dict(zip(names, fits, strict=True)), engine.cores
        dense = writing.project_words(
            output.values, spaces, len(vocabulary), engine.work.scratch, cores
        )
        lsa = spaces.get("lsa")
        writing.write_words(
            writer, output.values, vocabulary, contexts, dense, relatives, lsa, cores
        )
    others.result()
    if counting.settings.pmi:
        writing.write_near(writer, output.values("near"), vocabulary)

    tables = writer.finish()
    return Manifest(
        language=corpus.language,
        settings=asdict(corpus.settings) | asdict(counting.settings) | asdict(settings),
        inputs=corpus.inputs,
        counts=counting.counts,
        skipped=corpus.skipped,
        tables_folder=tables_folder_name(tables),
        tables=tables,
        article_url=corpus.article_url,
    )


def _write_names(
    engine: Engine,
    parsed: Finished[ParsedCorpus],
    counted: Finished[CountedCorpus],
    writer: ModelWriter,
) -> None:
    """The tables of names: phrases, titles and the forms of words."""
    folder = parsed.folder
    writing.write_phrases(writer, Anchors.open(Anchors.path(folder)), counted.result.settings)
    writing.write_titles(writer, ConceptNames.open(ConceptNames.path(folder)))
    writing.write_aliases(
        writer, engine.work.output(counted.folder / CHOSEN_WORDS).values("aliases")
    )
    titles, listed = Titles.open(Titles.path(folder)), engine.work.output(folder / PARSED)
    writing.write_disambiguations(writer, listed.values("disambiguations"), titles)
    writing.write_pages(writer, listed.values("ids"), titles)
