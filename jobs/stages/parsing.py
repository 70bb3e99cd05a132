"""Stage 1: from dumps to articles, and the tables of titles and anchors."""

import logging
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import ssa_core
from jobs.counting.anchors import Anchors
from jobs.counting.concepts import ConceptNames, TitleList, Titles, follow_redirects
from jobs.counting.phrases import Phrases
from jobs.errors import DumpError
from jobs.plumbing.engine import Engine
from jobs.settings import ParserSettings
from jobs.stages.inputs import language_of, write_splits
from jobs.stages.linking import add_links
from jobs.stages.receipts import once
from jobs.wiki.dumps import Dump
from jobs.wiki.tally import PageTally
from jobs.wiki_anchors import CountAnchors
from jobs.wiki_census import TakeCensus
from jobs.wiki_parser import ParseArticles, ParserPlan
from ssa_core.store.manifest import Input
from ssa_core.text.language import Language

log = logging.getLogger(__name__)

FOLDER = "ssa-parser"

# A reducer holds one partition at a time, so their number grows with the corpus.
TOKENS_PER_PARTITION = 600_000
_FEWEST_PARTITIONS = 8
FEW_LINKS = 0.001  # for each word. Wikipedia has forty times as many.


@dataclass(frozen=True)
class Corpus:
    settings: ParserSettings
    language: Language
    inputs: list[Input]
    tally: PageTally
    repeated_articles: int
    concepts: int
    partitions: int
    article_url: str
    articles: str  # the folder that holds them
    added_links: int


def parse(engine: Engine, dumps: Sequence[Dump], settings: ParserSettings) -> Corpus:
    lender = ssa_core.load(settings.concepts_from) if settings.concepts_from else None
    settings = replace(settings, language=settings.language or _language(dumps, lender))
    language = Language.named(settings.language or "")
    for dump in dumps:
        if dump.site.language.lower().partition("-")[0] not in ("", language.code):
            warnings.warn(
                f"{dump.name} says that it is in {dump.site.language!r}, but is read as "
                f"{language.code!r}: if that is not meant, leave out --language",
                stacklevel=1,
            )
    if lender and lender.manifest.language.code != language.code:
        raise DumpError(
            f"the text is in {language.code!r} but {lender.path} is in "
            f"{lender.manifest.language.code!r}: give --concepts-from a model of the same language"
        )
    folder = engine.work.root / FOLDER

    def make() -> Corpus:
        parsed = articles = folder / "articles"
        splits = write_splits(engine, dumps, folder, settings.allow_truncated)
        plan = ParserPlan(language, settings.categories)
        counters = engine.run(ParseArticles, plan, [splits], parsed)
        if counters.get("refusals"):
            raise DumpError(next(engine.work.output(parsed).values("refusal")))
        engine.work.clear(folder / "dumps")

        tokens, added = counters.get("words read", 0), 0
        if tokens and (lender or settings.link_titles or counters["links"] < tokens * FEW_LINKS):
            articles = folder / "linked"
            added = add_links(engine, language, lender, parsed, articles)

        partitions = max(_FEWEST_PARTITIONS, tokens // TOKENS_PER_PARTITION)
        sources = sorted({parsed, articles})
        engine.run(TakeCensus, partitions, sources, folder / "census", (), partitions)
        census = engine.work.output(folder / "census")
        (tally,) = census.values("tally")
        if not tally.articles:
            raise DumpError(_no_article(dumps, tally))
        Titles.write(folder, [follow_redirects(TitleList.write(folder, census.values("titles")))])
        Phrases.write(folder, census.values("phrases"))
        names = ConceptNames.write(folder, census.values("names"))

        tables = [folder / table.file_name() for table in (Phrases, Titles)]
        engine.run(CountAnchors, partitions, [articles], folder / "anchors", tables, partitions)
        Anchors.write(folder, engine.work.output(folder / "anchors").values("anchors"))

        return Corpus(
            settings=replace(settings, concepts_from=lender.path.name if lender else None),
            language=language,
            inputs=[Input(Path(dump.name).absolute().name, dump.version.size) for dump in dumps],
            tally=tally,
            repeated_articles=sum(census.values("repeated")),
            concepts=len(names),
            partitions=partitions,
            article_url=(lender.manifest if lender else dumps[0].site).article_url,
            articles=articles.name,
            added_links=added,
        )

    engine.libraries.update(language.libraries)
    versions = [(dump.location, dump.version) for dump in dumps]
    lent = lender and lender.manifest.tables_folder
    corpus = once(engine.work, folder, (versions, settings, language, lent), make)
    if corpus.repeated_articles:
        warnings.warn(
            f"{corpus.repeated_articles:,} articles repeat the title of another, and were counted "
            "again: do the inputs overlap?",
            stacklevel=1,
        )
    return corpus


def _language(dumps: Sequence[Dump], lender: ssa_core.Model | None) -> str:
    code = language_of(dumps) or (lender and lender.manifest.language.code)
    if not code:
        log.info("Reading the documents as English; --language XX chooses another language")
    return code or "en"


def _no_article(dumps: Sequence[Dump], tally: PageTally) -> str:
    found = [f"pages: {tally.pages:,}", f"redirects: {tally.redirects:,}"]
    found += [f"{reason}: {pages:,}" for reason, pages in sorted(tally.skipped.items())]
    names = ", ".join(dump.name for dump in dumps)
    return f"{names}: no article to build from ({', '.join(found)}): use a pages-articles dump"
