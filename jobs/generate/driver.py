"""Stage 3: from raw counts to a model."""

import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from ssa_core.store.manifest import Manifest
from ssa_core.store.tables import CONTEXT_TOPICS
from ssa_core.store.writer import ModelWriter, tables_folder_name

from ..corpus.arrays import Floats
from ..corpus.mentions import Mentions
from ..corpus.phrases import Phrases
from ..corpus.results import ANCHORS, CHOSEN_WORDS, COUNTS, PARSED, CountedCorpus, ParsedCorpus
from ..corpus.titles import ConceptNames, Titles
from ..corpus.vocabulary import ContextWords, Vocabulary
from ..runtime.engine import Engine
from ..runtime.receipts import Finished, Stage
from ..runtime.records import Output
from ..settings import GeneratorSettings
from . import name_tables, writing
from .jobs import GenerateProfiles, GeneratorPlan
from .sense_topics import SenseTopics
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
    lookups.append(Phrases.path(parsed.folder))

    def make(folder: Path) -> None:
        sources = [counted.folder / COUNTS, parsed.folder / ANCHORS]
        engine.run(GenerateProfiles, plan, sources, folder / "entries", lookups)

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
        others = threads.submit(_write_names, engine, parsed, counted, output, writer)
        relatives = relatives_of(vocabulary, corpus.language)
        spaces, cores = dict(zip(names, fits, strict=True)), engine.cores
        dense = writing.project_words(
            output.values, spaces, len(vocabulary), engine.work.scratch, cores
        )
        holding = np.concatenate([np.empty(0), *output.values("articles")])[contexts.words]
        topics = dense.context_topics(contexts, holding / counting.counts.articles)
        writer.write(CONTEXT_TOPICS, CONTEXT_TOPICS.records([0], [topics]))
        others.result()
        senses = SenseTopics(writer, topics)

        def read(run: range) -> list[Floats]:
            return dense.read(run, relatives, senses.of(vocabulary.keys[run.start : run.stop]))

        lsa = spaces.get("lsa")
        writing.write_words(writer, output.values, vocabulary, contexts, read, lsa, cores)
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
    generated: Output,
    writer: ModelWriter,
) -> None:
    """The tables of names, concepts and the forms of words."""
    folder, words = parsed.folder, engine.work.output(counted.folder / CHOSEN_WORDS)
    phrases = len(Phrases.open(Phrases.path(folder)).keys)
    name_tables.write_names(writer, generated.values("names"), phrases)
    rows = name_tables.all_partitions(generated.values("rows"), parsed.result.concepts)
    name_tables.write_concept_rows(writer, rows)
    name_tables.write_titles(writer, ConceptNames.open(ConceptNames.path(folder)))
    name_tables.write_aliases(writer, words.values("aliases"))
    ids = engine.work.output(folder / PARSED).values("ids")
    name_tables.write_pages(writer, ids, Titles.open(Titles.path(folder)))
