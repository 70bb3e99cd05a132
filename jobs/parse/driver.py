"""Stage 1: from dumps to articles, and the tables of titles and anchors."""

import logging
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ssa_core.store.columns import fingerprints
from ssa_core.store.credit import sites_of
from ssa_core.store.locating import located
from ssa_core.store.manifest import Input
from ssa_core.store.reader import Store
from ssa_core.text.codes import standard_code
from ssa_core.text.language import Language

from ..corpus.anchors import Anchors
from ..corpus.boilerplate import Boilerplate
from ..corpus.held_out import LEAST_TESTED, share_of
from ..corpus.phrases import Phrases
from ..corpus.results import ANCHORS, INVENTORY, PARSED, ParsedCorpus
from ..corpus.titles import ConceptNames, TitleList, Titles, follow_redirects
from ..dumps.documents import Documents
from ..dumps.dump import Dump, check_streams
from ..dumps.inputs import language_of, write_splits
from ..dumps.page_props import PageProps, sites_with_props
from ..dumps.site import Site
from ..errors import DumpError
from ..runtime.engine import Engine
from ..runtime.files import version_of
from ..runtime.receipts import Finished, Stage, library_versions
from ..settings import ParserSettings
from .jobs import (
    AnchorsPlan,
    CountAnchors,
    InventoryPlan,
    LinkArticles,
    ParseArticles,
    ParserPlan,
    TakeInventory,
)
from .linking import Linkable
from .stop_words import stop_list
from .tally import PageTally

log = logging.getLogger(__name__)

STAGE = Stage("ssa-parser", __name__, ParsedCorpus)

# A reducer holds one partition at a time, so their number grows with the corpus.
TOKENS_PER_PARTITION = 600_000
_FEWEST_PARTITIONS = 8
STRAY_PAGES, COPIED_DOCUMENTS = 0.0001, 0.1  # shares of the articles that may come twice
FEW_LINKS = 0.001  # for each word. Wikipedia has forty times as many.


def parse(
    engine: Engine, dumps: Sequence[Dump], settings: ParserSettings
) -> Finished[ParsedCorpus]:
    """Runs the stage, unless it is up to date."""
    source = Store(located(settings.concepts_from)) if settings.concepts_from else None
    if source and source.manifest.shrunk:
        message = f"{settings.concepts_from} is shrunk, so it gives only its concepts"
        warnings.warn(f"{message}: for its words too, name the whole model", stacklevel=1)
    settings = replace(settings, language=settings.language or _language_code(dumps, source))
    language = Language.named(settings.language or "")
    _check_language(language, dumps, source, settings)
    engine.libraries.update(language.libraries)
    sources = {
        "dumps": [(dump.location, dump.version) for dump in dumps],
        "settings": settings,
        "language": language,
        "libraries": library_versions(language.libraries),
        "concepts_from": source and source.manifest.identity,
        "page_props": settings.page_props
        and version_of(str(Path(settings.page_props).expanduser())),
    }
    parsed = STAGE.once(
        engine.work, sources, partial(_parse, engine, dumps, settings, language, source)
    )
    if repeated := parsed.result.repeated_articles:
        warnings.warn(
            f"{repeated:,} of the articles came again, and were counted twice",
            stacklevel=1,
        )
    return parsed


def partitions_for(words: int) -> int:
    """In a corpus of so many."""
    return max(_FEWEST_PARTITIONS, words // TOKENS_PER_PARTITION)


def _parse(
    engine: Engine,
    dumps: Sequence[Dump],
    settings: ParserSettings,
    language: Language,
    concept_source: Store | None,
    folder: Path,
) -> ParsedCorpus:
    parsed = linked = folder / PARSED
    source_folder = concept_source.folder.absolute() if concept_source else None
    linking = source_folder if _links(concept_source) else None
    by_size = sorted(dumps, key=lambda dump: (not dump.site.article_url, -dump.version.size))
    sites = sites_of(concept_source.manifest) if concept_source else []
    sites = [*dict.fromkeys([*sites, *(dump.site.article_url for dump in by_size)])]
    if (counters := engine.finished(parsed)) is None:
        with_props = _write_props(settings.page_props, dumps, folder)
        splits = write_splits(engine, dumps, folder, settings.allow_truncated)
        model = engine.ship(linking) if linking else ""
        notes_sites = bool(sites[1:] or concept_source)
        reading = ParserPlan(language, settings.categories, model, notes_sites, with_props)
        tables = [PageProps.path(folder)] * bool(with_props)
        counters = engine.run(ParseArticles, reading, [splits], parsed, tables)
    if counters.get("refusals"):
        raise DumpError(next(engine.work.output(parsed).values("refusal")))
    check_streams(engine.work.output(parsed))
    engine.work.clear(folder / "dumps")

    tokens, added = counters.get("words read", 0), counters.get("added links", 0)
    few_links = counters.get("links", 0) < tokens * FEW_LINKS
    if tokens and not linking and (concept_source or settings.link_titles or few_links):
        linked = folder / "linked"
        added = _add_links(engine, language, concept_source, parsed, linked)

    partitions = partitions_for(tokens)
    sources = sorted({parsed, linked})
    plan = InventoryPlan(partitions, language, tokens, counters.get("articles", 0))
    engine.run(TakeInventory, plan, sources, folder / INVENTORY, (), partitions)
    inventory = engine.work.output(folder / INVENTORY)
    (tally,) = inventory.values("tally")
    if tally.articles == tally.disambiguations:
        raise DumpError(_no_article(dumps, tally))
    repeated = sum(inventory.values("repeated"))
    _check_overlap(dumps, repeated, tally.articles)
    Titles.write(folder, [follow_redirects(TitleList.write(folder, inventory.values("titles")))])
    Phrases.write(folder, inventory.values("phrases"))
    Boilerplate.write(folder, inventory.values("boilerplate"))
    names = ConceptNames.write(folder, inventory.values("names"))

    counted = stop_list([*inventory.values("stop-words")], plan.words)
    language = replace(language, stop_words=language.stop_words or counted)

    tables = [table.path(folder) for table in (Phrases, Titles, Boilerplate)]
    links = counters.get("links", 0)
    held_out = share_of(tally.articles, links)
    # Links that another model has added would teach the linker nothing.
    tests_linker = held_out * links >= LEAST_TESTED and not concept_source
    anchors = AnchorsPlan(partitions, fingerprints(counted), held_out * tests_linker)
    engine.run(CountAnchors, anchors, [linked], folder / ANCHORS, tables, partitions)
    Anchors.write(folder, engine.work.output(folder / ANCHORS).values("anchors"))

    return ParsedCorpus(
        settings=replace(
            settings,
            concepts_from=_name_of(settings.concepts_from),
            page_props=_name_of(settings.page_props),
        ),
        language=language,
        inputs=[Input(Path(dump.name).absolute().name, dump.version.size) for dump in dumps],
        pages=tally.pages,
        articles=tally.articles,
        redirects=tally.redirects,
        skipped=tally.skipped_by_reason(),
        repeated_articles=repeated,
        concepts=len(names),
        partitions=partitions,
        sites=sites,
        linked=linked.name,
        added_links=added,
        held_out=held_out,
        tests_linker=tests_linker,
        base_model=str(source_folder) if linking and _extensible(concept_source) else "",
    )


def _write_props(name: str | None, dumps: Sequence[Dump], folder: Path) -> list[Site]:
    """Stores the table of --page-props, and gives the sites that it is of."""
    if not name:
        return []
    path = Path(name).expanduser()
    sites = sites_with_props(path, [dump.site for dump in dumps])
    log.info("Reading %s", path.name)
    PageProps.write(folder, [PageProps.read(path)])
    return sites


def _check_overlap(dumps: Sequence[Dump], repeated: int, articles: int) -> None:
    """A page may stray over each edge between parts, or be moved while a wiki is dumped.

    Copies are usual among a user's documents, so there it takes more to show a second input's copy.
    """
    allowed = max(1, len(dumps) - 1, articles * STRAY_PAGES)
    if all(isinstance(dump, Documents) for dump in dumps):
        if not dumps[1:]:
            return
        allowed = max(allowed, articles * COPIED_DOCUMENTS)
    if repeated > allowed or (repeated and 2 * repeated >= articles):
        raise DumpError(
            f"the inputs overlap: {repeated:,} of {articles:,} articles come again, and would be "
            "counted twice. Name the whole dump or its parts, of one date"
        )


def _name_of(model: str | None) -> str | None:
    """A manifest holds no one's folders, nor a URL's secrets."""
    return model and Path(re.sub(r"\?.*|#sha256=.*", "", model)).absolute().name


def _links(store: Store | None) -> bool:
    return store is not None and bool(store.names[store.manifest.language.code])


def _extensible(store: Store | None) -> bool:
    """A bridge or a shrunk model lacks the thesis's tables."""
    return store is not None and not (store.manifest.guest or store.manifest.shrunk)


def _add_links(
    engine: Engine, language: Language, concept_source: Store | None, source: Path, target: Path
) -> int:
    """Links another model's anchors, or else the articles' own titles. Gives the links' number."""

    def titles() -> Iterator[str]:
        for inventory in engine.work.output(source).values("inventory"):
            yield from inventory.articles
            yield from (title for title, target in inventory.redirects if target)

    if concept_source:
        Linkable.write(target.parent, Linkable.of_model(concept_source))
    else:
        Linkable.write(target.parent, Linkable.of_titles(titles(), language))
    tables = [Linkable.path(target.parent)]
    return engine.run(LinkArticles, not concept_source, [source], target, tables).get("links", 0)


def _check_language(
    language: Language, dumps: Sequence[Dump], source: Store | None, settings: ParserSettings
) -> None:
    for dump in dumps:
        if standard_code(dump.site.language) not in ("", standard_code(language.code)):
            warnings.warn(
                f"{dump.name} says that it is in {dump.site.language!r}, but is read as "
                f"{language.code!r}: if that is not meant, leave out --language",
                stacklevel=1,
            )
    if source and standard_code(source.manifest.language.code) != standard_code(language.code):
        raise DumpError(
            f"the text is in {language.code!r} but {settings.concepts_from} is in "
            f"{source.manifest.language.code!r}: give --concepts-from a model of the same language"
        )


def _language_code(dumps: Sequence[Dump], concept_source: Store | None) -> str:
    code = language_of(dumps) or (concept_source and concept_source.manifest.language.code)
    if not code:
        log.info("Reading the documents as English; --language XX chooses another language")
    return code or "en"


def _no_article(dumps: Sequence[Dump], tally: PageTally) -> str:
    found = [f"pages: {tally.pages:,}", f"redirects: {tally.redirects:,}"]
    found += [f"disambiguation pages: {tally.disambiguations:,}"] * bool(tally.disambiguations)
    found += [f"{reason}: {pages:,}" for reason, pages in sorted(tally.skipped.items())]
    names = ", ".join(dump.name for dump in dumps)
    return f"{names}: no article to build from ({', '.join(found)}): use a pages-articles dump"
