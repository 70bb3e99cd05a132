"""Stage 3: from raw counts to a model."""

import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np

from ssa_core.store.manifest import Manifest
from ssa_core.store.tables import CONTEXT_TOPICS, ESA, LSA, NEAR, PMI, SSA, WORDS
from ssa_core.store.writer import ModelWriter, tables_folder_name

from ..corpus.mentions import Mentions
from ..corpus.partitions import long_rows
from ..corpus.phrases import Phrases
from ..corpus.results import ANCHORS, CHOSEN_WORDS, COUNTS, PARSED, CountedCorpus, ParsedCorpus
from ..corpus.titles import ConceptNames, Titles
from ..corpus.vocabulary import ContextWords, Vocabulary
from ..runtime.engine import Engine
from ..runtime.receipts import Finished, Stage
from ..runtime.records import Output
from ..settings import GeneratorSettings
from . import name_tables
from .addresses import write_addresses
from .dense import SPACES, Relatives, RelativeVectors, Topics
from .fitting import AXES, fit
from .jobs import GenerateProfiles, GeneratorPlan, ProjectWords, PruneLongRows, SmoothWords
from .reduction import Reduction, Spaces
from .sense_topics import SenseRows, WordSenses
from .smoothing import StemClasses
from .word_tables import rows_of, write_common

log = logging.getLogger(__name__)

STAGE = Stage("ssa-generator", __name__, type(None))
_LONG_ROWS, _PROFILES, _PROJECTED, _SMOOTHED = "long-rows", "profiles", "projected", "smoothed"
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
    plan = GeneratorPlan(
        counting.counts, replace(settings, shards=1), counting.settings.pmi, corpus.language
    )

    def make(folder: Path) -> None:
        _weigh(engine, plan, parsed.folder, counted.folder, folder)
        _reduce(engine, plan, counted.folder, folder)

    folder = STAGE.once(engine.work, {"counted": counted.stamp, "plan": plan}, make).folder
    log.info("Writing the tables")
    writer, profiles = ModelWriter(target, settings.shards), engine.work.output(folder / _PROFILES)
    _write_names(engine, parsed, counted, profiles, writer)
    _write_words(engine, plan, counted.folder, folder, profiles, writer)
    tables = writer.finish()
    return Manifest(
        language=corpus.language,
        settings=asdict(corpus.settings) | asdict(counting.settings) | asdict(settings),
        inputs=corpus.inputs,
        counts=counting.counts,
        skipped=corpus.skipped,
        tables_folder=tables_folder_name(tables),
        tables=tables,
        article_url=corpus.sites[0],
        sites=tuple(corpus.sites),
    )


def _weigh(engine: Engine, plan: GeneratorPlan, parsed: Path, counted: Path, folder: Path) -> None:
    """From counts to sparse rows."""
    tables = [table.path(counted) for table in (Vocabulary, ContextWords, Mentions)]
    vocabulary, sources = Vocabulary.open(tables[0]), [counted / COUNTS, parsed / ANCHORS]
    if long := len(long_rows(vocabulary)):
        engine.run(PruneLongRows, plan, sources[:1], folder / _LONG_ROWS, tables, long)
        sources.append(folder / _LONG_ROWS)
    StemClasses.write(folder, [StemClasses.of(vocabulary, plan.language)])
    tables += Phrases.path(parsed), StemClasses.path(folder)
    engine.run(GenerateProfiles, plan, sources, folder / _PROFILES, tables)


def _reduce(engine: Engine, plan: GeneratorPlan, counted: Path, folder: Path) -> None:
    """From sparse rows to dense vectors. Only the fit, whose size is fixed, is done here."""
    tables, profiles = (
        [Vocabulary.path(counted), ContextWords.path(counted)],
        engine.work.output(folder / _PROFILES),
    )
    contexts, path = ContextWords.open(tables[1]), folder / Spaces.file_name()
    is_relative = np.zeros(plan.corpus.words, bool)
    for words in profiles.values("relatives"):
        is_relative[words] = True
    Relatives.write(folder, [Relatives(np.flatnonzero(is_relative))])
    tables.append(Relatives.path(folder))
    if engine.finished(folder / _PROJECTED) is None:
        log.info("Fitting the axes of topic and usage")
        names = [*SPACES, *["lsa"] * plan.settings.lsa]
        with ThreadPoolExecutor(min(engine.cores, _FITS_AT_ONCE)) as threads:
            Spaces(
                zip(names, threads.map(partial(_fit, profiles, contexts), names), strict=True)
            ).write(folder)
        engine.run(ProjectWords, plan, [folder / _PROFILES], folder / _PROJECTED, [*tables, path])

    projected, topic = engine.work.output(folder / _PROJECTED), Spaces.open(path)["topic"]
    RelativeVectors.write(folder, projected.values("relatives"))
    Topics.write(
        folder, [Topics.of(projected.values("common"), contexts, plan.corpus.articles, topic)]
    )
    senses = WordSenses.write(folder, profiles.values("senses"))
    rows = name_tables.all_partitions(profiles.values("rows"), plan.corpus.concepts)
    SenseRows.write(folder, SenseRows.of(rows, senses))
    tables += (table.path(folder) for table in (RelativeVectors, Topics, WordSenses, SenseRows))
    engine.run(SmoothWords, plan, [folder / _PROJECTED], folder / _SMOOTHED, tables)


def _fit(profiles: Output, contexts: ContextWords, space: str) -> Reduction:
    width = len(contexts.usage_frequencies() if space == "usage" else contexts.words)
    return fit(profiles.values(space), width, AXES[space])


def _write_words(
    engine: Engine,
    plan: GeneratorPlan,
    counted: Path,
    folder: Path,
    profiles: Output,
    writer: ModelWriter,
) -> None:
    """The tables of words and their vectors."""
    writer.write_words(rows_of(WORDS, profiles))
    for table in (PMI, ESA, *[NEAR] * plan.near):
        writer.write_rows(table, rows_of(table, profiles))
    if plan.settings.lsa:
        writer.write_rows(LSA, rows_of(LSA, engine.work.output(folder / _PROJECTED)))
    smoothed = engine.work.output(folder / _SMOOTHED)
    writer.write_rows(SSA, rows_of(SSA, smoothed))
    vocabulary, contexts = (
        Vocabulary.open(Vocabulary.path(counted)),
        ContextWords.open(ContextWords.path(counted)),
    )
    write_common(writer, smoothed.values("signatures"), vocabulary, contexts)
    topics = Topics.open(Topics.path(folder)).stored()
    writer.write(CONTEXT_TOPICS, CONTEXT_TOPICS.records([0], [topics]))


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
    writer.write_concept_rows(rows)
    name_tables.write_titles(writer, ConceptNames.open(ConceptNames.path(folder)))
    name_tables.write_aliases(writer, words.values("aliases"))
    ids = engine.work.output(folder / PARSED).values("ids")
    name_tables.write_pages(writer, ids, Titles.open(Titles.path(folder)))
    if parsed.result.sites[1:] or parsed.result.settings.concepts_from:
        blocks = engine.work.output(folder / PARSED).values("sites")
        write_addresses(writer, blocks, parsed.result, folder)
