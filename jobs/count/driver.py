"""Stage 2: from articles to raw co-occurrence counts."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from ssa_core.store.manifest import CorpusCounts

from ..corpus.anchors import Anchors
from ..corpus.keys import NARROW_COLUMN, WIDE_COLUMN, WIDE_WORD
from ..corpus.mentions import Mentions
from ..corpus.results import COUNTS, INVENTORY, CountedCorpus, ParsedCorpus
from ..corpus.titles import Titles
from ..corpus.vocabulary import ContextWords, Vocabulary
from ..runtime.engine import Engine
from ..runtime.receipts import Finished, Stage
from ..settings import CountSettings
from .jobs import CountContexts, CountPlan

STAGE = Stage("ssa-counts", __name__, CountedCorpus)


def count(
    engine: Engine, parsed: Finished[ParsedCorpus], settings: CountSettings
) -> Finished[CountedCorpus]:
    """Runs the stage, unless it is up to date."""
    if settings.keyphraseness is None:
        settings = replace(settings, keyphraseness=parsed.result.language.keyphraseness)
    if settings.monosemy is None:
        settings = replace(settings, monosemy=parsed.result.language.monosemy)
    sources = {"parsed": parsed.stamp, "settings": settings}
    return STAGE.once(engine.work, sources, partial(_count, engine, parsed, settings))


def _count(
    engine: Engine, parsed: Finished[ParsedCorpus], settings: CountSettings, folder: Path
) -> CountedCorpus:
    corpus, inventory, tokens = parsed.result, engine.work.output(parsed.folder / INVENTORY), 0

    def frequent_words() -> Iterator[Vocabulary]:
        nonlocal tokens
        for words in inventory.values("vocabulary"):
            tokens += int(words.frequencies.sum())
            yield words.frequent(settings.min_word_count)

    vocabulary = Vocabulary.write(folder, frequent_words())
    stop_words = {word: n for part in inventory.values("stops") for word, n in part.items()}
    contexts = ContextWords.write(folder, [ContextWords.of(vocabulary, stop_words)])
    # Tasks would find these too, but each after some work.
    WIDE_WORD.check(len(vocabulary))
    WIDE_COLUMN.check(corpus.concepts)
    NARROW_COLUMN.check(max(len(contexts.words), len(contexts.usage_frequencies())))

    plan = CountPlan(settings, corpus.partitions, corpus.concepts)
    tables = [Anchors.path(parsed.folder), Titles.path(parsed.folder)]
    tables += [Vocabulary.path(folder), ContextWords.path(folder)]
    articles = parsed.folder / corpus.linked
    engine.run(CountContexts, plan, [articles], folder / COUNTS, tables, corpus.partitions)
    margins = engine.work.output(folder / COUNTS).values("margins")
    mentions, by_step = Mentions.of(margins, corpus.concepts, tokens)
    Mentions.write(folder, [mentions])

    sizes = corpus.pages, corpus.articles, corpus.redirects, tokens, len(vocabulary)
    counts = CorpusCounts(*sizes, corpus.concepts, *by_step.tolist())
    added = min(corpus.added_links, counts.manual_links)
    counts = replace(counts, manual_links=counts.manual_links - added, added_links=added)
    return CountedCorpus(parsed.stamp, settings, counts)
