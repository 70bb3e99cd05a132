"""The command line of score_pairs.py."""

from argparse import Namespace

from ssa_core.catalog import DEFAULT_MEASURE
from ssa_core.cli import flags

from ..runtime.runners import Runner
from ..scoring.driver import Request, score
from .job_parser import Arguments, JobParser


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
    request = Request(
        options.files,
        flags.layout_of(options),
        options.model,
        options.measure,
        options.languages,
        options.unknown,
        options.output_dir,
    )
    score(request, runner)
