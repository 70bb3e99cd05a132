"""The command line that all commands which run jobs have in common."""

import inspect
import logging
import os
import signal
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from ssa_core import __version__
from ssa_core.cli.shell import Parser, run_command
from ssa_core.store.folder import ModelFolder
from ssa_core.store.locating import models_folder
from ssa_core.store.manifest import MANIFEST

from ..runtime.code import JOBS
from ..runtime.files import on_hdfs
from ..runtime.hdfs_model import AnyModelFolder, HdfsModelFolder
from ..runtime.job import Job
from ..runtime.packing import FROM_HERE, ON_NODES
from ..runtime.runners import Runner

Arguments = Sequence[str] | None


def local_folder(text: str) -> Path:
    """The type of a flag whose folder cannot be on HDFS."""
    if "://" in text:
        raise ArgumentTypeError("needs a local folder; --hadoop-tmp-dir chooses the one on HDFS")
    return Path(text).expanduser().resolve()


class JobParser(Parser):
    """Parses our flags, and leaves the rest to mrjob. Its help is the command's docstring."""

    def __init__(self, name: str, command: object, usage: str) -> None:
        super().__init__(
            prog=name, usage=f"%(prog)s{usage} [options]", description=inspect.getdoc(command)
        )
        self.add_argument("--version", action="version", version=__version__)
        self.add_argument("-q", "--quiet", action="store_true", help="print only what goes wrong")
        self.add_argument("-v", "--verbose", action="store_true", help="print mrjob's own log")

    def add_model_flag(self, meaning: str, replaces: bool = True) -> None:
        """$SSA_MODEL mostly names a model in use, so only the flag can have one replaced."""
        default = os.environ.get("SSA_MODEL") or None
        if replaces and default and ("://" in default or Path(default).expanduser().exists()):
            default = None
        help = f"{meaning}; local or hdfs:// (default: $SSA_MODEL{', if new' * replaces})"
        self.add_argument("--model", metavar="DIR", default=default, help=help)

    def run(
        self, argv: Arguments, reads: str | None, command: Callable[[Namespace, Runner], None]
    ) -> int:
        """Parses the arguments and runs the command. `reads` names its positional arguments."""
        _add_runner_flags(self)
        options, rest = self.parse_known_args(argv)
        try:  # Only mrjob can tell the values of its options from the files.
            theirs = Job(rest).options
        except ValueError as error:
            self.error(str(error))
        if theirs.output_dir:
            self.error("--output-dir has no use here: give --model DIR")
        if theirs.num_cores is not None and theirs.num_cores < 1:
            self.error("--num-cores needs a whole number from 1 up")
        if reads and not (theirs.args or vars(options).get("wiki")):
            self.error(f"name at least one {reads}")
        if theirs.args and not reads:
            self.error("this stage reads no dump")
        options.files, options.mrjob = theirs.args, rest
        if not vars(options).get("model", True):
            options.model = self._usual_model(options)

        logging.basicConfig(format="%(message)s", force=True)
        logging.getLogger(JOBS).setLevel(logging.WARNING if options.quiet else logging.INFO)
        logging.getLogger("urllib3").setLevel(logging.ERROR)  # It logs each retry, with its URL.
        mrjob = logging.getLogger("mrjob")
        mrjob.setLevel(logging.DEBUG if options.verbose else logging.INFO)
        mrjob.propagate, mrjob.handlers = options.verbose, [logging.NullHandler()]
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # Stops tasks, as Ctrl-C does.
        with closing(Runner(options)) as runner:
            return run_command(self.prog, lambda: command(options, runner))

    def _usual_model(self, options: Namespace) -> str:
        """A wiki's goes to the user's data folder. A job that only reads one finds it there."""
        if "output_dir" in options:
            return ""
        if options.files or not vars(options).get("wiki"):
            self.error("the following arguments are required: --model")
        if ((folder := models_folder() / options.wiki) / MANIFEST).exists():
            self.error(f"there is a model of {options.wiki}: to replace it, pass --model {folder}")
        return str(folder)


def _add_runner_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "runner",
        "mrjob's own options work too, such as --num-cores N, --jobconf K=V, -c FILE,\n"
        "--hadoop-bin, --hadoop-streaming-jar, --hadoop-tmp-dir, --python-bin and --spark-master.",
    )
    group.add_argument(
        "-r",
        "--runner",
        choices=("local", "hadoop", "spark", "inline"),
        default="local",
        help="where the jobs run (default: %(default)s)",
    )
    group.add_argument(
        "--dependencies",
        metavar=f"{FROM_HERE}|{ON_NODES}|DIR",
        default=FROM_HERE,
        help="on a cluster: pack those installed here (the default), use the nodes' own, "
        "or pack a folder that `pip install --target` filled",
    )
    group.add_argument(
        "--webhdfs",
        metavar="[https://]HOST:PORT,...",
        help="the name nodes' web addresses (default: those of Hadoop's settings)",
    )


def target_folder(name: str, runner: Runner) -> AnyModelFolder:
    """Where --model says that the new model goes: on this disk or on HDFS."""
    file = on_hdfs(runner.hadoop.locate(name))
    return HdfsModelFolder(file) if file else ModelFolder(Path(name).expanduser())
