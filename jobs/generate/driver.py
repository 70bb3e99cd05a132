"""Stage 3: from raw counts to profiles and counted vectors."""

import logging
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ssa_core.store.rows import Rows
from ssa_core.store.tables import CONCEPT_ROWS, ESA, LSA, NEAR, PMI, WORDS, ColumnTable
from ssa_core.store.writer import ModelWriter

from ..corpus.mentions import Mentions, RestMentions
from ..corpus.partitions import long_rows
from ..corpus.phrases import Phrases
from ..corpus.results import (
    ANCHORS,
    CHOSEN_WORDS,
    COUNTS,
    PARSED,
    SMOOTHED,
    CountedCorpus,
    ParsedCorpus,
)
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

log = logging.getLogger(__name__)

STAGE = Stage("ssa-generator", __name__, type(None))
_LONG_ROWS, _PROFILES, _PROJECTED = "long-rows", "profiles", "projected"
_FITS_AT_ONCE = 2  # More would pass the limit on memory.


def generate(
    engine: Engine,
    parsed: Finished[ParsedCorpus],
    counted: Finished[CountedCorpus],
    settings: GeneratorSettings,
    writer: ModelWriter,
) -> Finished[None]:
    """Runs the stage, unless it is up to date, and writes all tables but the words' vectors."""
    corpus, counting = parsed.result, counted.result
    deciding = replace(settings, shards=1, training_steps=0)
    plan = GeneratorPlan(
        counting.counts, deciding, counting.settings.pmi, corpus.language, corpus.tests_linker
    )

    def make(folder: Path) -> None:
        _weigh(engine, plan, parsed.folder, counted.folder, folder)
        _reduce(engine, plan, counted.folder, folder)

    generated = STAGE.once(engine.work, {"counted": counted.stamp, "plan": plan}, make)
    log.info("Writing the tables")
    profiles = engine.work.output(generated.folder / _PROFILES)
    _write_names(engine, parsed, counted, profiles, writer)
    writer.write_words(_rows_of(WORDS, profiles))
    for table in (PMI, ESA, *[NEAR] * plan.near):
        writer.write_rows(table, _rows_of(table, profiles))
    if settings.lsa:
        writer.write_rows(LSA, _rows_of(LSA, engine.work.output(generated.folder / _PROJECTED)))
    return generated


def write_rest(
    engine: Engine, parsed: Finished[ParsedCorpus], generated: Finished[None], writer: ModelWriter
) -> None:
    """The tables of names and of concepts' rows, as they would be without the held-out articles."""
    _write_senses(parsed, engine.work.output(generated.folder / _PROFILES), "rest-", writer)


def _write_senses(
    parsed: Finished[ParsedCorpus], generated: Output, prefix: str, writer: ModelWriter
) -> None:
    phrases = len(Phrases.open(Phrases.path(parsed.folder)).keys)
    name_tables.write_names(writer, generated.values(f"{prefix}names"), phrases)
    rows = name_tables.all_partitions(generated.values(f"{prefix}rows"), parsed.result.concepts)
    writer.write_rows(CONCEPT_ROWS, rows)


def _weigh(engine: Engine, plan: GeneratorPlan, parsed: Path, counted: Path, folder: Path) -> None:
    """From counts to sparse rows."""
    tables = [table.path(counted) for table in (Vocabulary, ContextWords, Mentions)]
    vocabulary, sources = Vocabulary.open(tables[0]), [counted / COUNTS, parsed / ANCHORS]
    if long := len(long_rows(vocabulary)):
        engine.run(PruneLongRows, plan, sources[:1], folder / _LONG_ROWS, tables, long)
        sources.append(folder / _LONG_ROWS)
    StemClasses.write(folder, [StemClasses.of(vocabulary, plan.language)])
    tables += Phrases.path(parsed), StemClasses.path(folder), RestMentions.path(counted)
    engine.run(GenerateProfiles, plan, sources, folder / _PROFILES, tables)


def _reduce(engine: Engine, plan: GeneratorPlan, counted: Path, folder: Path) -> None:
    """From sparse rows to dense vectors. Only the fit, whose size is fixed, is done here."""
    tables = [Vocabulary.path(counted), ContextWords.path(counted)]
    profiles = engine.work.output(folder / _PROFILES)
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
            fitted = threads.map(partial(_fit, profiles, contexts), names)
            Spaces(zip(names, fitted, strict=True)).write(folder)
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
    engine.run(SmoothWords, plan, [folder / _PROJECTED], folder / SMOOTHED, tables)


def _fit(profiles: Output, contexts: ContextWords, space: str) -> Reduction:
    width = len(contexts.usage_frequencies() if space == "usage" else contexts.words)
    return fit(profiles.values(space), width, AXES[space])


def _rows_of(table: ColumnTable[Rows], output: Output) -> Iterable[Rows]:
    """Partitions are ranges of fingerprints, so their runs come in the order of the words' ids."""
    return output.values(f"table-{table.name}")


def _write_names(
    engine: Engine,
    parsed: Finished[ParsedCorpus],
    counted: Finished[CountedCorpus],
    generated: Output,
    writer: ModelWriter,
) -> None:
    """The tables of names, concepts and the forms of words."""
    folder, words = parsed.folder, engine.work.output(counted.folder / CHOSEN_WORDS)
    _write_senses(parsed, generated, "", writer)
    name_tables.write_titles(writer, ConceptNames.open(ConceptNames.path(folder)))
    name_tables.write_aliases(writer, words.values("aliases"))
    ids = engine.work.output(folder / PARSED).values("ids")
    name_tables.write_pages(writer, ids, Titles.open(Titles.path(folder)), parsed.result.concepts)
    if parsed.result.sites[1:] or parsed.result.settings.concepts_from:
        blocks = engine.work.output(folder / PARSED).values("sites")
        write_addresses(writer, blocks, parsed.result, folder)
