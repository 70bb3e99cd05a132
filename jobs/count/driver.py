"""Stage 2: from articles to raw co-occurrence counts."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ssa_core.store.columns import fingerprints
from ssa_core.store.manifest import CorpusCounts

from ..corpus.anchors import Anchors
from ..corpus.boilerplate import Boilerplate
from ..corpus.counts import Counts
from ..corpus.forms import BUCKETS, Halves, VariantSlots
from ..corpus.keys import NARROW_COLUMN, ROW_OWNER, WIDE_WORD
from ..corpus.lexicon import Lexicon
from ..corpus.mentions import Mentions, RestMentions
from ..corpus.results import ANCHORS, CHOSEN_WORDS, COUNTS, INVENTORY, CountedCorpus, ParsedCorpus
from ..corpus.senses import NameUses, Use
from ..corpus.titles import Titles
from ..corpus.vocabulary import ContextWords, Vocabulary
from ..runtime.engine import Engine
from ..runtime.receipts import Finished, Stage
from ..runtime.records import Output
from ..settings import CountSettings
from .concept_contexts import Popularity
from .jobs import ChooseWords, CountContexts, CountPlan, WordsPlan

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
    corpus, articles = parsed.result, parsed.folder / parsed.result.linked
    words = _choose_words(engine, parsed, settings.min_word_count, folder)
    vocabulary = Vocabulary.write(folder, Vocabulary.joined(words.values("vocabulary")))
    Lexicon.write(folder, [Lexicon.of(words.values("lexicon"))])
    tokens = sum(tokens for tokens, _ in words.values("totals"))
    stop_words = {word: n for _, part in words.values("totals") for word, n in part.items() if n}
    contexts = ContextWords.write(folder, [ContextWords.of(vocabulary, stop_words)])
    # Tasks would find these too, but each after some work.
    WIDE_WORD.check(len(vocabulary))
    ROW_OWNER.check(corpus.concepts)
    NARROW_COLUMN.check(max(len(contexts.words), len(contexts.usage_frequencies())))

    plan = CountPlan(
        settings,
        corpus.partitions,
        corpus.concepts,
        fingerprints(corpus.language.stop_words),
        corpus.held_out * corpus.tests_linker,
    )
    tables = [table.path(parsed.folder) for table in (Anchors, Titles, Boilerplate)]
    tables += [Vocabulary.path(folder), ContextWords.path(folder), Lexicon.path(folder)]
    Popularity.write(folder, [_popularity(engine, parsed, settings)])
    tables.append(Popularity.path(folder))
    engine.run(CountContexts, plan, [articles], folder / COUNTS, tables, corpus.partitions)
    margins = engine.work.output(folder / COUNTS).values("margins")
    mentions, by_step = Mentions.of(margins, corpus.concepts, tokens)
    Mentions.write(folder, [mentions])
    margins = engine.work.output(folder / COUNTS).values("margins")
    RestMentions.write(folder, [RestMentions.of_the_rest(margins, corpus.concepts, tokens)])

    sizes = corpus.pages, corpus.articles, corpus.redirects, tokens, len(vocabulary)
    counts = CorpusCounts(*sizes, corpus.concepts, *by_step.tolist())
    added = min(corpus.added_links, counts.manual_links)
    counts = replace(counts, manual_links=counts.manual_links - added, added_links=added)
    return CountedCorpus(parsed.stamp, settings, counts)


def _popularity(
    engine: Engine, parsed: Finished[ParsedCorpus], settings: CountSettings
) -> Popularity:
    links, in_boilerplate = np.zeros((2, parsed.result.concepts), np.int64)
    for counts in engine.work.output(parsed.folder / ANCHORS).values("uses"):
        uses = NameUses.of(counts)
        linked = uses.only(Use.LINK, Use.LOWER_LINK, Use.STOP_LINK)
        np.add.at(links, linked.concepts, linked.counts)
        linked = uses.only(Use.BOILERPLATE_LINK)
        np.add.at(in_boilerplate, linked.concepts, linked.counts)
    anchors = Anchors.open(Anchors.path(parsed.folder))
    marked = anchors.keyphrases(settings.loose_keyphraseness, settings.loose_monosemy)
    marked |= anchors.keyphrases(settings.keyphraseness or 0, settings.monosemy or 0)
    keyphrases = np.array_split(np.flatnonzero(marked), 16)
    return Popularity.of(links, in_boilerplate, anchors, keyphrases)


def _choose_words(
    engine: Engine, parsed: Finished[ParsedCorpus], min_count: int, folder: Path
) -> Output:
    corpus, inventory = parsed.result, engine.work.output(parsed.folder / INVENTORY)
    halves, buckets = (Counts.total(inventory.values(kind)) for kind in ("halves", "background"))
    background = np.bincount(buckets.keys.view(np.int64), buckets.counts, BUCKETS).astype(np.int64)
    Halves.write(folder, [Halves(halves.keys, halves.counts)])
    VariantSlots.write(folder, [VariantSlots.of([*inventory.values("variants")], background)])
    plan = WordsPlan(corpus.language, min_count)
    tables = [Halves.path(folder), VariantSlots.path(folder)]
    sources = [parsed.folder / corpus.linked, parsed.folder / INVENTORY]
    engine.run(ChooseWords, plan, sources, folder / CHOSEN_WORDS, tables, corpus.partitions)
    return engine.work.output(folder / CHOSEN_WORDS)
