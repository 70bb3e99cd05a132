"""Stage 3: from raw counts to a model."""

import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from jobs.counting.aliases import aliases
from jobs.counting.anchors import Anchors
from jobs.counting.concepts import ConceptNames, Titles
from jobs.counting.vocabulary import CommonWords, Vocabulary
from jobs.counting.weights import Mentions
from jobs.counting.writing import fit_space, write_near, write_pages, write_phrases, write_words
from jobs.errors import BuildError
from jobs.generator import GenerateProfiles, GeneratorPlan
from jobs.plumbing.engine import Engine
from jobs.settings import GeneratorSettings
from jobs.stages import counting, parsing
from jobs.stages.counting import CountedCorpus
from jobs.stages.receipts import finished, once
from ssa_core.store.manifest import Manifest
from ssa_core.store.table import TableInfo
from ssa_core.store.values import ALIASES, CONCEPTS, PAGES, PHRASES
from ssa_core.store.writer import tables_folder_name, write_table, write_titles

log = logging.getLogger(__name__)

FOLDER = "ssa-generator"
_FITS_AT_ONCE = 2  # More would pass the limit on memory.


def generate(engine: Engine, settings: GeneratorSettings, target: Path) -> Manifest:
    """Writes a model's tables into the folder `target`, and returns its manifest."""
    parsed, counts = engine.work.root / parsing.FOLDER, engine.work.root / counting.FOLDER
    folder = engine.work.root / FOLDER
    command = "python jobs/mapper_reducer.py --only --work-dir DIR"
    stamp, counted = finished(counts, command)
    if counted.corpus_stamp != finished(parsed, "python jobs/wiki_parser.py").stamp:
        raise BuildError(f"{counts} was counted from other articles: run `{command}` again")

    plan = GeneratorPlan(counted.counts, replace(settings, shards=1), counted.settings.pmi)
    lookups = [counts / table.file_name() for table in (Vocabulary, CommonWords, Mentions)]
    once(
        engine.work,
        folder,
        (stamp, plan),
        lambda: engine.run(
            GenerateProfiles, plan, [counts / "counts"], folder / "entries", lookups
        ),
    )

    log.info("Reducing contexts to vectors, and writing the tables")
    output = engine.work.output(folder / "entries")
    vocabulary, common = Vocabulary.open(lookups[0]), CommonWords.open(lookups[1])
    names = ["topic", "usage", *(["lsa"] if settings.lsa else [])]
    # With its own threads, BLAS would spin between calls, and round by the number of cores.
    with threadpool_limits(1), ThreadPoolExecutor(min(engine.cores, _FITS_AT_ONCE)) as threads:
        fits = threads.map(partial(fit_space, output.values, common), names)
        # The fits take unequal times, and this fills the wait.
        others = threads.submit(_write_names, engine, counted, vocabulary, target, settings.shards)
        spaces = dict(zip(names, fits, strict=True))
        tables = write_words(
            target, output.values, vocabulary, common, spaces, settings.shards, engine.cores
        )
    tables |= others.result()
    if counted.settings.pmi:
        tables["near"] = write_near(target, output.values("near"), vocabulary, settings.shards)

    corpus = counted.corpus
    return Manifest(
        language=corpus.language,
        settings=asdict(corpus.settings) | asdict(counted.settings) | asdict(settings),
        inputs=corpus.inputs,
        counts=counted.counts,
        skipped=corpus.tally.skipped_by_reason(),
        tables_folder=tables_folder_name(tables),
        tables=tables,
        article_url=corpus.article_url,
    )


def _write_names(
    engine: Engine, counted: CountedCorpus, vocabulary: Vocabulary, target: Path, shards: int
) -> dict[str, TableInfo]:
    """The tables that come from the parser's output."""
    parsed = engine.work.root / parsing.FOLDER
    anchors = Anchors.open(parsed / Anchors.file_name())
    names = ConceptNames.open(parsed / ConceptNames.file_name())
    spellings = partial(engine.work.output(parsed / "census").values, "spellings")
    ids = engine.work.output(parsed / "articles").values("ids")
    language = counted.corpus.language
    return {
        PHRASES: write_phrases(target, anchors, counted.settings, shards),
        CONCEPTS: write_titles(target, shards, len(names), names.lines),
        ALIASES: write_table(target / ALIASES, 1, aliases(spellings, vocabulary, language)),
        PAGES: write_pages(target, ids, Titles.open(parsed / Titles.file_name())),
    }
