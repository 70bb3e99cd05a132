"""The command lines: `ssa-build`, and each stage alone."""

import logging
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ssa_core.cli.check import describe_report
from ssa_core.cli.info import describe
from ssa_core.cli.output import aligned
from ssa_core.errors import UsageError
from ssa_core.store.folder import ModelFolder
from ssa_core.store.manifest import Manifest

from .. import build
from ..dumps.download.cache import lacking_bytes
from ..dumps.download.listing import Release
from ..dumps.dump import Dump
from ..dumps.inputs import inspect_dumps
from ..runtime.hdfs_model import AnyModelFolder
from ..runtime.runners import Runner
from ..settings import CountSettings, GeneratorSettings, ParserSettings, Settings
from ..sizing import Needs, size_and_words
from .download import add_download_flags, downloaded, wanted
from .job_parser import Arguments, JobParser, local_folder, target_folder

log = logging.getLogger(__name__)

_ALL_SETTINGS = (ParserSettings, CountSettings, GeneratorSettings)


def main(argv: Arguments = None) -> int:
    """Build a Salient Semantic Analysis model from Wikipedia dumps, or from your own text.

    A DUMP is a MediaWiki XML export, a text, Markdown or JSON-lines file, or a folder of those.
    In a checkout, jobs/mapper_reducer.py does the same, and with --only it runs its stage alone.
    With --wiki and no --model, the model goes to your data folder, where `ssa` finds it.

    examples:
      ssa-build --wiki simplewiki --contact me@example.org
      ssa-build frwiki-latest-pages-articles-multistream.xml.bz2 --model models/fr
      ssa-build notes/ --concepts-from models/fr --model models/notes
    """

    def run(options: Namespace, runner: Runner) -> None:
        started = time.monotonic()
        model = target_folder(options.model, runner)
        work = options.work_dir or model.default_work
        _check_base(options, model)
        if options.dry_run:
            _print_plan(options, runner, work, model)
            return
        if options.wiki:
            with model.claimed(work):  # A wrong folder is refused before hours of download.
                pass

        def check_disk(release: Release, folder: Path) -> None:
            engine, download = runner.choose(work), (folder, lacking_bytes(release, folder))
            if download[1] and not options.no_disk_check:
                Needs.of(engine, *size_and_words([], release)).check_disk(engine, model, download)

        with (
            _dumps(options, runner, work, check_disk) as dumps,
            model.claimed(work),
            runner.engine(work) as engine,
        ):
            if not options.no_disk_check:
                Needs.of(engine, *size_and_words(dumps)).check_disk(engine, model)
            settings = (
                ParserSettings.from_flags(options),
                CountSettings.from_flags(options),
                GeneratorSettings.from_flags(options),
            )
            manifest = build.build(engine, dumps, model, settings)
            if not options.work_dir:
                build.remove_stage_outputs(engine)
        seconds = time.monotonic() - started
        log.info("\n%s\n\nBuilt %s in %.0f s", _summary(manifest), options.model, seconds)

    return _run("ssa-build", main, _ALL_SETTINGS, argv, run)


def parse_main(argv: Arguments = None) -> int:
    """Run the parser alone: articles, titles, redirects and anchors.

    example:
      python jobs/wiki_parser.py DUMP --work-dir work
    """

    def run(options: Namespace, runner: Runner) -> None:
        work = options.work_dir
        with _dumps(options, runner, work) as dumps, runner.engine(work) as engine:
            corpus = build.parse(engine, dumps, ParserSettings.from_flags(options))
        log.info("Parsed %d articles and %d redirects", corpus.articles, corpus.redirects)
        for reason, skipped in corpus.skipped.items():
            log.info("Skipped %d pages: %s", skipped.pages, reason)

    return _run("wiki_parser.py", parse_main, [ParserSettings], argv, run)


def count_main(argv: Arguments = None) -> int:
    """Run the ssa-mapper and ssa-reducer alone, on what the parser left in the work folder.

    example:
      python jobs/mapper_reducer.py --only --work-dir work
    """

    def run(options: Namespace, runner: Runner) -> None:
        with runner.engine(options.work_dir) as engine:
            counts = build.count(engine, CountSettings.from_flags(options)).counts
        log.info("Counted the contexts of %d words and %d concepts", counts.words, counts.concepts)

    rest = [arg for arg in (sys.argv[1:] if argv is None else argv) if arg != "--only"]
    return _run("mapper_reducer.py --only", count_main, [CountSettings], rest, run)


def generate_main(argv: Arguments = None) -> int:
    """Run the ssa-generator alone, on the counts in the work folder.

    example:
      python jobs/generator.py --work-dir work --model models/en
    """

    def run(options: Namespace, runner: Runner) -> None:
        model = target_folder(options.model, runner)
        with model.claimed(options.work_dir), runner.engine(options.work_dir) as engine:
            manifest = build.generate(engine, model, GeneratorSettings.from_flags(options))
        log.info("\n%s\n\nBuilt %s", _summary(manifest), options.model)

    return _run("generator.py", generate_main, [GeneratorSettings], argv, run)


def _run(
    name: str,
    command: object,
    stages: Sequence[type[Settings]],
    argv: Arguments,
    run: Callable[[Namespace, Runner], None],
) -> int:
    reads_dumps, writes_model = ParserSettings in stages, GeneratorSettings in stages
    alone = not (reads_dumps and writes_model)
    usage = " DUMP..." * reads_dumps + " --work-dir DIR" * alone + " --model DIR" * writes_model
    parser = JobParser(name, command, usage)
    if writes_model:
        parser.add_model_flag("the folder for the model, which is replaced whole")
    parser.add_argument(
        "--work-dir",
        metavar="DIR",
        type=local_folder,
        required=alone,
        help="keep the stages' outputs here, and reuse those that are up to date",
    )
    if not alone:
        help = "print the plan: tasks, disk and memory; fetch and build nothing"
        parser.add_argument("--dry-run", action="store_true", help=help)
        help = "start even if the disk seems too small"
        parser.add_argument("--no-disk-check", action="store_true", help=help)
    if reads_dumps:
        add_download_flags(parser)
    for settings in stages:
        settings.add_flags(parser)
    return parser.run(argv, "DUMP" if reads_dumps else None, run)


def _summary(manifest: Manifest) -> str:
    return f"{describe(manifest)}\n\n{describe_report(manifest)}"


def _check_base(options: Namespace, model: AnyModelFolder) -> None:
    """The model of --concepts-from is an input, which the new one does not hold whole."""
    base = options.concepts_from and Path(options.concepts_from).expanduser()
    if base and isinstance(model, ModelFolder) and base.resolve() == model.path.resolve():
        raise UsageError(f"the model would replace its base {base}: give --model a new folder")


def _print_plan(options: Namespace, runner: Runner, work: Path, model: AnyModelFolder) -> None:
    """Then refuses what the build would refuse before its first job."""
    dumps = inspect_dumps(options.files, runner.hadoop.locate, options.encoding)
    release = download = None
    rows = [("input", f"{dump.name} ({dump.version.size:,} bytes)") for dump in dumps]
    if options.wiki:
        _, release, folder = wanted(options, work)
        more = sum(file.size or 0 for file in release.files)
        lacking = lacking_bytes(release, folder)
        download = folder, lacking
        state = f"{lacking:,} still to fetch into {folder}"
        rows.append(("download", f"{release.folder} ({more:,} bytes), {state}"))
    engine, (size, words) = runner.choose(work), size_and_words(dumps, release)
    needs = Needs.of(engine, size, words)
    print(aligned([*rows, *needs.rows(engine)]), flush=True)
    if not options.no_disk_check:
        needs.check_disk(engine, model, download)
    for dump in dumps:
        if dump.reader:
            dump.split(engine.split_size(size), options.allow_truncated)


@contextmanager
def _dumps(
    options: Namespace,
    runner: Runner,
    work: Path,
    check: Callable[[Release, Path], None] | None = None,
) -> Iterator[list[Dump]]:
    try:
        with downloaded(options, work, check) as fetched:
            yield inspect_dumps([*options.files, *fetched], runner.hadoop.locate, options.encoding)
    except KeyboardInterrupt:
        log.info("\nThe same command goes on from what is finished in %s", work)
        raise
