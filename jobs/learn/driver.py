"""Stage 4: from counted vectors to trained ones."""

import logging
from dataclasses import replace
from pathlib import Path

from ssa_core.store.manifest import Manifest, Training
from ssa_core.store.reader import Store
from ssa_core.store.rows import joined
from ssa_core.store.writer import ModelWriter

from ..corpus.boilerplate import Boilerplate
from ..corpus.lexicon import Lexicon
from ..corpus.models import as_model
from ..corpus.results import SMOOTHED, CountedCorpus, ParsedCorpus
from ..corpus.vocabulary import ContextWords, Vocabulary
from ..runtime.engine import Engine
from ..runtime.receipts import Finished, Stage
from .calibration import random_scores
from .following import Learnt, TrainedWords
from .jobs import DrawPairs, MoveWords
from .pairs import PairsPlan
from .tables import write_vectors
from .training import BATCH, train

log = logging.getLogger(__name__)

STAGE = Stage("ssa-learner", __name__, Training)
SPARE_PAIRS = 1.3  # Some are held out, and some texts are too short.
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
    plan = PairsPlan(round(SPARE_PAIRS * steps * BATCH), counts.tokens, counts.articles)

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


def calibrated(
    engine: Engine, learnt: Finished[Training], manifest: Manifest, tables: Path
) -> Manifest:
    """With the scores of random pairs, by the model whose tables are in a folder."""
    samples = joined([*engine.work.output(learnt.folder / _PAIRS).values("samples")])
    with as_model(manifest, tables) as folder:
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
