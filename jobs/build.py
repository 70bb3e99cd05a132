"""The driver: the four stages in order, from dumps to a model in its place.

Each stage takes the one before from the work folder, so each can also run alone.
"""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from ssa_core.errors import FileError, install_command
from ssa_core.store.dbm import TableInfo
from ssa_core.store.manifest import Manifest
from ssa_core.store.tables import WIKIDATA
from ssa_core.store.writer import ModelWriter, tables_folder_name
from ssa_core.text.lemmas import has_lemmas
from ssa_core.text.segmenters import SEGMENTERS

from .corpus.results import CountedCorpus, ParsedCorpus
from .count import driver as counting
from .dumps.dump import Dump
from .errors import BuildError, DumpError
from .extend.driver import extend
from .generate import driver as generating
from .learn import driver as learning
from .parse import driver as parsing
from .runtime.engine import Engine
from .runtime.hdfs_model import AnyModelFolder
from .settings import CountSettings, GeneratorSettings, ParserSettings

# Below this, most words are seen too seldom for their profiles to overlap.
FEW_TOKENS = 1_000_000
_PARSE = "python jobs/wiki_parser.py DUMP --work-dir DIR"
_COUNT = "python jobs/mapper_reducer.py --only --work-dir DIR"
_UNSPACED_LANGUAGES = {"yue", "wuu", "gan", "lzh"}  # and those that have a segmenter


def build(
    engine: Engine,
    dumps: Sequence[Dump],
    model: AnyModelFolder,
    settings: tuple[ParserSettings, CountSettings, GeneratorSettings],
) -> Manifest:
    """Runs every stage that is not up to date."""
    parse(engine, dumps, settings[0])
    count(engine, settings[1])
    return generate(engine, model, settings[2])


def parse(engine: Engine, dumps: Sequence[Dump], settings: ParserSettings) -> ParsedCorpus:
    """Stage 1: from dumps to articles, titles and anchors."""
    try:
        return parsing.parse(engine, dumps, settings).result
    except (DumpError, FileError):  # Nothing here could be taken up again.
        parsing.STAGE.clear(engine.work)
        engine.work.clear(engine.work.scratch)
        raise


def count(engine: Engine, settings: CountSettings) -> CountedCorpus:
    """Stage 2: from articles to counts."""
    return counting.count(engine, parsing.STAGE.finished(engine.work, _PARSE), settings).result


def generate(engine: Engine, model: AnyModelFolder, settings: GeneratorSettings) -> Manifest:
    """Stages 3 and 4: from counts to profiles and vectors, and by training to the model."""
    parsed = parsing.STAGE.finished(engine.work, _PARSE)
    counted = counting.STAGE.finished(engine.work, _COUNT)
    if counted.result.parsed_stamp != parsed.stamp:
        raise BuildError(f"{counted.folder} was counted from other articles: run `{_COUNT}` again")
    tables = engine.work.scratch / "tables"
    engine.work.clear(tables)
    writer, base = ModelWriter(tables, settings.shards), parsed.result.base_model
    generated = generating.generate(engine, parsed, counted, settings, writer)
    steps = 0 if base else settings.training_steps  # The words of documents get the base's axes.
    learnt = learning.learn(engine, parsed, counted, generated, steps, writer)
    manifest = _manifest(parsed.result, counted.result, settings, writer.finish())
    if not base:
        manifest = replace(manifest, training=learnt.result)
        rest = None
        if parsed.result.tests_linker:
            engine.work.clear(folder := engine.work.scratch / "rest")
            generating.write_rest(engine, parsed, generated, rest := ModelWriter(folder, 1))
        manifest = learning.completed(engine, parsed, learnt, manifest, tables, rest)
    else:
        engine.work.clear(own := engine.work.scratch / "own")
        manifest = extend(manifest, tables, Path(base), own)
    model.publish(tables, manifest)
    for caution in _cautions(manifest):
        warnings.warn(caution, stacklevel=1)
    return manifest


def remove_stage_outputs(engine: Engine) -> None:
    """Empties the work folder of a finished build."""
    for stage in (learning.STAGE, generating.STAGE, counting.STAGE, parsing.STAGE):
        stage.clear(engine.work)


def _manifest(
    corpus: ParsedCorpus,
    counted: CountedCorpus,
    settings: GeneratorSettings,
    tables: Mapping[str, TableInfo],
) -> Manifest:
    return Manifest(
        language=corpus.language,
        settings=asdict(corpus.settings) | asdict(counted.settings) | asdict(settings),
        inputs=corpus.inputs,
        counts=counted.counts,
        skipped=corpus.skipped,
        tables_folder=tables_folder_name(tables),
        tables=tables,
        article_url=corpus.sites[0],
        sites=tuple(corpus.sites),
    )


def _cautions(manifest: Manifest) -> list[str]:
    counts, language = manifest.counts, manifest.language
    cautions = []
    if manifest.all_tokens < FEW_TOKENS:
        cautions.append(
            f"the corpus is tiny (articles: {counts.articles:,}, words with a profile: "
            f"{counts.words:,}), so expect rough scores, and unknown words (see --min-word-count)"
        )
    if manifest.settings["page_props"] and WIKIDATA.name not in manifest.tables:
        cautions.append(
            f"{manifest.settings['page_props']} has a Wikidata id for none of the articles"
        )
    if not counts.manual_links + counts.added_links:
        cautions.append(
            "the text has no links and mentions no title, so ssa-n and ssa-p have no concepts: "
            "try --concepts-from MODEL"
        )
    code, segmenter = language.code, SEGMENTERS.get(language.code)
    if not (language.stemmed or segmenter or has_lemmas(code)):
        cautions.append(f"there is no stemmer for the language {code!r}, so each form is a word")
    if not language.stop_words:
        cautions.append(
            f"the language {code!r} has no stop list, and the text is too short to count one"
        )
    if (segmenter or code in _UNSPACED_LANGUAGES) and not language.segmenter:
        remedy = segmenter and f"run `{install_command(segmenter.extra or code)}` and build again"
        cautions.append(
            f"spaces do not part all words of the language {code!r}, and each run of letters was "
            f"taken for one: {remedy or 'put spaces between them first'}"
        )
    return cautions
