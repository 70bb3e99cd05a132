"""Stage 3: from raw counts to a model."""

import logging
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from jobs.counting.aliases import aliases
from jobs.counting.anchors import Anchors
from jobs.counting.concepts import ConceptNames, Titles
from jobs.counting.vocabulary import CommonWords, Vocabulary
from jobs.counting.weights import Mentions
from jobs.counting.writing import write_near, write_pages, write_phrases, write_words
from jobs.errors import BuildError
from jobs.generator import GenerateProfiles, GeneratorPlan
from jobs.plumbing.engine import Engine
from jobs.settings import GeneratorSettings
from jobs.stages import counting, parsing
from jobs.stages.receipts import finished, once
from ssa_core.store.manifest import Manifest
from ssa_core.store.values import ALIASES, CONCEPTS, PAGES, PHRASES
from ssa_core.store.writer import tables_folder_name, write_table, write_titles

log = logging.getLogger(__name__)

FOLDER = "ssa-generator"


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
    tables = write_words(target, output.values, vocabulary, common, settings, engine.cores)
    if counted.settings.pmi:
        tables["near"] = write_near(target, output.values("near"), vocabulary, settings.shards)
    anchors = Anchors.open(parsed / Anchors.file_name())
    tables[PHRASES] = write_phrases(target, anchors, counted.settings, settings.shards)
    names = ConceptNames.open(parsed / ConceptNames.file_name())
    tables[CONCEPTS] = write_titles(target, settings.shards, len(names), names.lines)

    corpus = counted.corpus
    spellings = partial(engine.work.output(parsed / "census").values, "spellings")
    tables[ALIASES] = write_table(
        target / ALIASES, 1, aliases(spellings, vocabulary, corpus.language)
    )
    ids = engine.work.output(parsed / "articles").values("ids")
    tables[PAGES] = write_pages(target, ids, Titles.open(parsed / Titles.file_name()))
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
