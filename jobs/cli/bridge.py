"""The command line of `ssa-bridge`."""

import logging
from argparse import ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path

import ssa_core
from ssa_core.cli import flags
from ssa_core.errors import UsageError
from ssa_core.languages.lexicon import Entry, read_lexicon
from ssa_core.model import Model
from ssa_core.store.tables import WIKIDATA
from ssa_core.text.codes import same_language

from ..bridging.cl_msr.driver import ClMsrPlan, remove_stage_outputs
from ..bridging.cl_msr.tagging import default_tagger, load_tagger
from ..bridging.driver import bridge, dump_links
from ..bridging.seeds import Excluded, table_links, wikidata_links
from ..dumps.dump import Dump
from ..dumps.inputs import inspect_dumps
from ..runtime.engine import Engine
from ..runtime.runners import Runner
from ..settings import ClMsrSettings
from .job_parser import Arguments, JobParser, local_folder, target_folder

log = logging.getLogger(__name__)


def main(argv: Arguments = None) -> int:
    """Build a bilingual model from two models and some known translations.

    Two models with Wikidata ids need nothing more. A lexicon has two columns, in the order of the
    models. With --dump, the measure cl-msr is built too, which needs a tagger for each language.

    examples:
      ssa-bridge models/en models/fr --model models/en-fr
      ssa-bridge models/en models/fr --lexicon en-fr.tsv --model models/en-fr
      ssa-bridge models/en models/fr --langlinks frwiki-latest-langlinks.sql.gz --model models/en-fr
      ssa score gem bijou --model models/en-fr
    """
    parser = JobParser("ssa-bridge", main, " MODEL MODEL [--lexicon FILE] --model DIR")
    parser.add_model_flag("the folder for the bridge, which is replaced whole")
    for flag, help in {
        "--lexicon": "translations, a pair in each row",
        "--langlinks": "either wiki's langlinks.sql.gz, or its dump from before 2013",
        "--exclude": "leave out of the seed every entry that has a word of this file",
        "--dump": "for cl-msr: a dump; give one or more in each language",
    }.items():
        parser.add_argument(flag, action="append", default=[], metavar="FILE", help=help)
    parser.add_argument(
        "--tagger",
        action="append",
        default=[],
        type=_assignment,
        metavar="XX=NAME",
        help="for cl-msr: a language's spaCy pipeline, or its folder (default: its small one)",
    )
    parser.add_argument(
        "--work-dir", metavar="DIR", type=local_folder, help="keep and reuse cl-msr's stages here"
    )
    ClMsrSettings.add_flags(parser)
    flags.add_layout(parser, "A,B")
    return parser.run(argv, "MODEL", _run)


def _run(options: Namespace, runner: Runner) -> None:
    models = _models(options)
    entries = [
        entry
        for name in options.lexicon
        for entry in read_lexicon(Path(name), models[0], models[1], flags.layout_of(options))
    ]
    excluded = Excluded([*map(Path, options.exclude)], models, options.encoding)
    cl_msr = _cl_msr_plan(options, runner, models) if options.dump else None
    target = target_folder(options.model, runner)
    work = options.work_dir or target.default_work
    with target.claimed(work), runner.engine(work) as engine:
        engine.libraries.update(*(model.manifest.language.libraries for model in models))
        if cl_msr:
            installed = (name for name in cl_msr.taggers.values() if not Path(name).is_dir())
            engine.libraries.update(["spacy"], installed)
        links = [
            link for name in options.langlinks for link in _links(engine, runner, name, models)
        ]
        links += wikidata_links(models[0].store, models[1].store)
        tables = engine.work.scratch / "tables"
        target.publish(tables, bridge(engine, models, entries, links, excluded, cl_msr, tables))
        if not options.work_dir:
            remove_stage_outputs(engine)
    log.info("Built %s", options.model)


def _models(options: Namespace) -> list[Model]:
    if len(options.files) != 2:
        raise UsageError(f"name two models, not {len(options.files)}")
    models = [*map(ssa_core.load, options.files)]
    for model in models:
        if model.manifest.guest:
            raise UsageError(f"{model.path} is a bridge already: name models of one language each")
        if model.path.resolve() == Path(options.model).expanduser().resolve():
            raise UsageError(f"the bridge would replace {model.path}: give --model a new folder")
    if same_language(*(model.languages[0] for model in models)):
        raise UsageError(f"both models are in {models[0].languages[0]!r}: name two languages")
    has_ids = all(WIKIDATA.name in model.manifest.tables for model in models)
    if not (options.lexicon or options.langlinks or has_ids):
        raise UsageError(
            "a bridge needs known translations: pass --lexicon or --langlinks, "
            "or build both models with --page-props"
        )
    return models


def _links(engine: Engine, runner: Runner, name: str, models: Sequence[Model]) -> list[Entry]:
    if ".sql" in Path(name).suffixes:
        return table_links(Path(name), models)
    (dump,) = inspect_dumps([name], runner.hadoop.locate)
    if entries := dump_links(engine, dump, models, _side(dump, models)):
        return entries
    raise UsageError(
        f"{name} has no links to the other language; they left the dumps in 2013: "
        "pass the wiki's langlinks.sql.gz"
    )


def _cl_msr_plan(options: Namespace, runner: Runner, models: Sequence[Model]) -> ClMsrPlan:
    codes = [model.languages[0] for model in models]
    found = inspect_dumps(options.dump, runner.hadoop.locate, options.encoding)
    dumps = {code: [d for d in found if _side(d, models) == n] for n, code in enumerate(codes)}
    taggers = {code: default_tagger(code) for code in codes} | dict(options.tagger)
    for code, tagger in taggers.items():
        if code not in codes:
            raise UsageError(f"--tagger names {code!r}, but the models are {' and '.join(codes)}")
        if not dumps[code]:
            raise UsageError(f"cl-msr needs a --dump in {code!r} too")
        load_tagger(tagger)  # A missing one is refused here, and not in every task.
    return ClMsrPlan(dumps, taggers, ClMsrSettings.from_flags(options))


def _side(dump: Dump, models: Sequence[Model]) -> int:
    """The model that was built from a dump of this name, or else the one of its language."""
    names = [[entry.name for entry in model.manifest.inputs] for model in models]
    built = [side for side, own in enumerate(names) if Path(dump.name).name in own]
    codes, code = [model.languages[0] for model in models], dump.site.language
    if len(built) == 1:
        return built[0]
    for side, own in enumerate(codes):
        if same_language(own, code):
            return side
    raise UsageError(f"{dump.name} is in {code!r}, but the models are {' and '.join(codes)}")


def _assignment(text: str) -> tuple[str, str]:
    code, equals, name = text.partition("=")
    if not (equals and name):
        raise ArgumentTypeError(
            f"needs a code and a name, such as fr=fr_core_news_md, not {text!r}"
        )
    return code.lower(), name
