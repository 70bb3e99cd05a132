"""The driver and command line of score_pairs.py."""

import math
import shutil
import sys
import tempfile
import warnings
from argparse import Namespace
from pathlib import Path

from mrjob.cat import decompress

import ssa_core
from jobs.errors import BuildError
from jobs.plumbing.engine import Engine
from jobs.plumbing.files import on_hdfs, open_file, output_parts, version_of
from jobs.plumbing.flags import Arguments, JobParser
from jobs.plumbing.runners import Runner
from jobs.plumbing.workspace import HdfsWorkspace
from jobs.score_pairs import ScorePairs, ScoringPlan, pair_in
from ssa_core.cli import flags
from ssa_core.evaluation.sheets import PAIR, Layout, Sheet
from ssa_core.measures import DEFAULT_MEASURE


def main(argv: Arguments = None) -> int:
    """Score files of pairs. Each row comes out with tabs: the pair, its other cells, the score.

    A local file is read as `ssa score --pairs` reads it. One on HDFS must be UTF-8 with tabs
    between cells, and no header. On a cluster, rows may change their order.

    example:
      python jobs/score_pairs.py -r hadoop hdfs:///pairs.tsv --model models/en -o hdfs:///scores
    """
    parser = JobParser("score_pairs.py", main, " PAIRS... --model DIR")
    parser.add_model_flag("the model", replaces=False)
    parser.add_argument("--measure", default=DEFAULT_MEASURE, help="(default: %(default)s)")
    parser.add_argument(
        "--unknown",
        choices=("warn", "nan"),
        default="warn",
        help="for an unknown word: write 0 and warn (the default), or write nan",
    )
    parser.add_argument(
        "-o",
        "--output-dir",
        metavar="DIR",
        help="a new folder for the part files; local or hdfs:// (default: standard output)",
    )
    flags.add_languages(parser)
    flags.add_layout(parser, "A,B")
    return parser.run(argv, "file of PAIRS", _score)


def _score(options: Namespace, runner: Runner) -> None:
    files = [_checked(name, runner.hadoop.locate(name)) for name in options.files]
    output = options.output_dir and runner.hadoop.locate(options.output_dir)
    remote = on_hdfs(output) if output else None
    if output and (remote.status() if remote else Path(output).exists()):
        raise BuildError(f"{options.output_dir} exists already: give --output-dir a new folder")

    with (
        tempfile.TemporaryDirectory(prefix="ssa-") as folder,
        runner.engine(Path(folder)) as engine,
    ):
        scratch = engine.work.scratch
        scratch.mkdir()
        model = ssa_core.load(_fetched(runner.hadoop.locate(options.model), scratch / "model"))
        model = model.between(options.languages)
        model.measure(options.measure)  # Refuses an unknown one here, and not in every task.
        engine.libraries.update(*(language.libraries for language in model.manifest.languages))
        unknown_score = math.nan if options.unknown == "nan" else 0.0
        plan = ScoringPlan(engine.ship(model.path), options.measure, unknown_score, model.languages)
        layout = flags.layout_of(options)
        sources = [_source(engine, file, scratch / str(n), layout) for n, file in enumerate(files)]
        counters = engine.run(ScorePairs, plan, sources, scratch / "scores")
        _deliver(engine.work.location(scratch / "scores"), output)

    if counters.get("unknown") and options.unknown == "warn":
        warnings.warn(f"{counters['unknown']:,} pairs with an unknown word scored 0", stacklevel=1)
    if counters.get("bad rows"):
        raise BuildError(
            f"{counters['bad rows']:,} rows are not two UTF-8 texts parted by a tab: "
            "they are in the output, with the score nan"
        )


def _checked(name: str, location: str) -> str:
    """Refuses a file in another format before a whole job is spent on it."""
    if not version_of(location):
        raise BuildError(f"{name} does not exist, or is not a file")
    if not on_hdfs(location):
        return location
    with open_file(location) as file:
        start = file.read(1 << 16) if not name.endswith((".gz", ".bz2")) else b""
        start = start or next(filter(None, decompress(file, name)), b"")
    rows = [row for row in start.split(b"\n") if row.strip()]
    if (
        b"\0" in start
        or b"\r" in start.replace(b"\r\n", b"").rstrip()
        or (rows and not any(map(pair_in, rows)))
    ):
        raise BuildError(f"{name} is not lines of UTF-8 with tabs between cells: save it as that")
    return location


def _source(engine: Engine, location: str, path: Path, layout: Layout) -> Path | str:
    """The file, where the engine's tasks can read it. Its ending tells them how it is packed."""
    file = on_hdfs(location)
    if not file:
        _write_plainly(Sheet(Path(location), PAIR, layout), path)
        engine.work.share(path)
        return path
    if isinstance(engine.work, HdfsWorkspace):
        return f"hdfs://{file.path}"
    return _fetched(location, path.with_suffix(Path(location).suffix))


def _write_plainly(sheet: Sheet, path: Path) -> None:
    """As tasks read it: a line for each row, with the pair first and then the other cells."""
    with path.open("w", encoding="utf-8") as file:
        for row in sheet:
            others = [cell for n, cell in enumerate(row.cells) if n not in sheet.columns]
            cells = (" ".join(cell.split()) for cell in (*sheet.pair(row), *others))
            file.write("\t".join(cells) + "\n")


def _fetched(location: str, target: Path) -> Path:
    """A local path with the location's content."""
    file = on_hdfs(location)
    if not file:
        return Path(location)
    names = file.names()
    if names == [""]:  # A file lists itself.
        with open_file(location) as content, target.open("wb") as copy:
            shutil.copyfileobj(content, copy)
    else:
        target.mkdir()
        for name in names:
            _fetched(str(file / name), target / name)
    return target


def _deliver(scores: str, output: str | None) -> None:
    source, remote = on_hdfs(scores), on_hdfs(output) if output else None
    if source and remote:
        remote.make_folder()
        source.replace(remote)
        return
    for part in output_parts(scores):
        with open_file(part) as content:
            if remote:
                (remote / Path(part).name).write(content)
            elif output:
                Path(output).mkdir(parents=True, exist_ok=True)
                with Path(output, Path(part).name).open("wb") as copy:
                    shutil.copyfileobj(content, copy)
            else:
                shutil.copyfileobj(content, sys.stdout.buffer)
