"""Stage 4: from counted vectors to trained ones."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from ssa_core.analysis.analyzer import Analyzer
from ssa_core.linking.linker import Linker
from ssa_core.store.columns import fingerprints
from ssa_core.store.manifest import Manifest, Training
from ssa_core.store.reader import Store
from ssa_core.store.rows import joined
from ssa_core.store.writer import ModelWriter

from ..corpus.boilerplate import Boilerplate
from ..corpus.held_out import LEAST_FITTED, LEAST_TESTED, is_held_out
from ..corpus.lexicon import Lexicon
from ..corpus.models import as_model
from ..corpus.results import SMOOTHED, CountedCorpus, ParsedCorpus
from ..corpus.titles import Titles
from ..corpus.vocabulary import ContextWords, Vocabulary
from ..runtime.engine import Engine
from ..runtime.receipts import Finished, Stage
from .calibration import random_scores
from .excerpts import chosen_excerpts, passages_of
from .following import Learnt, TrainedWords
from .held_out_store import HeldOutStore
from .jobs import DrawPairs, MoveWords
from .linker import fitted
from .pairs import HELD_OUT, PairsPlan
from .report import text_report, with_links
from .tables import write_vectors
from .tagger import fitted_tags
from .training import BATCH, train

log = logging.getLogger(__name__)

STAGE = Stage("ssa-learner", __name__, Training)
SPARE_PAIRS = 1.3  # Some are held out, and some texts are too short.
TESTED = 4  # One held-out article in so many tests the linker. The others fit it.
_PAIRS, _MOVED = "pairs", "moved"


def learn(
    engine: Engine,
    parsed: Finished[ParsedCorpus],
    counted: Finished[CountedCorpus],
    generated: Finished[None],
    steps: int,
    writer: ModelWriter,
) -> Finished[Training]:
    """Runs the stage, unless it is up to date, and writes the tables of words' vectors."""
    vocabulary = Vocabulary.open(Vocabulary.path(counted.folder))
    counts, start = counted.result.counts, generated.folder / SMOOTHED
    plan = PairsPlan(
        round(SPARE_PAIRS * steps * BATCH), counts.tokens, counts.articles, parsed.result.held_out
    )

    def make(folder: Path) -> Training:
        words = TrainedWords.write(folder, [TrainedWords.of(vocabulary)])
        tables = [TrainedWords.path(folder)]
        tables += (table.path(counted.folder) for table in (Lexicon, Vocabulary))
        tables.append(Boilerplate.path(parsed.folder))
        engine.run(DrawPairs, plan, [parsed.folder / parsed.result.linked], folder / _PAIRS, tables)
        return _train(engine, words, start, steps, folder) if steps else Training(0, 0, 0, 0)

    learnt = STAGE.once(engine.work, {"generated": generated.stamp, "steps": steps}, make)
    vectors = engine.work.output(learnt.folder / _MOVED if learnt.result.steps else start)
    contexts = ContextWords.open(ContextWords.path(counted.folder))
    write_vectors(writer, vectors.values("vectors"), vocabulary, contexts)
    return learnt


def completed(
    engine: Engine,
    parsed: Finished[ParsedCorpus],
    learnt: Finished[Training],
    manifest: Manifest,
    tables: Path,
    rest: ModelWriter | None,
) -> Manifest:
    """With the weights of links and tags, a report and the scale, for the tables in a folder.

    `rest` has those that the linker reads, without the held-out articles, if they have the links.
    """
    log.info("Checking the model on held-out articles")
    drawn = engine.work.output(learnt.folder / _PAIRS)
    words, boilerplate, held_out = zip(*drawn.values("prose"), strict=True)
    excerpts = chosen_excerpts(drawn.values("excerpts"), np.concatenate(held_out))
    titles = Titles.open(Titles.path(parsed.folder))
    passages = [*passages_of(excerpts, titles)]
    with as_model(manifest, tables) as folder, threadpool_limits(1):
        store = HeldOutStore(folder, rest) if rest else Store(folder)
        analyzer = Analyzer(store, manifest.language.code)
        share = HELD_OUT if learnt.result.steps else 1
        is_unseen = is_held_out(fingerprints([own.title for own in excerpts]), share)
        untrained = [passage for passage in passages if is_unseen[passage.article]]
        report = text_report(store, analyzer, passages, untrained, sum(boilerplate) / sum(words))
        links = sum(len(passage.links) for passage in passages)
        if rest and links >= LEAST_TESTED:
            linker, tested = Linker(store, analyzer), passages
            if links >= LEAST_FITTED:
                weights = fitted(linker, [own for own in passages if own.article % TESTED])
                linker = Linker(store, analyzer, weights)
                tagger = fitted_tags(linker, excerpts, titles)
                manifest = replace(manifest, linker=weights.table(), tagger=tagger)
                tested = [own for own in passages if not own.article % TESTED]
            report = with_links(report, linker, tested)
    manifest = replace(manifest, report=report)
    with as_model(manifest, tables) as folder:
        samples = joined([*drawn.values("samples")])
        return replace(manifest, random_scores=random_scores(Store(folder), samples))


def _train(engine: Engine, words: TrainedWords, start: Path, steps: int, folder: Path) -> Training:
    log.info("Training the words' vectors")
    counted = words.counted(engine.work.output(start).values("vectors"))
    trained = train(counted, joined([*engine.work.output(folder / _PAIRS).values("pairs")]), steps)
    if trained.report.steps:
        Learnt.write(folder, [Learnt.of(counted, trained)])
        tables = [TrainedWords.path(folder), Learnt.path(folder)]
        engine.run(MoveWords, None, [start], folder / _MOVED, tables)
    return trained.report
