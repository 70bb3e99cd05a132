"""The `ssa` command. Each subcommand is a module with `configure` and `run`."""

import sys
from collections.abc import Sequence
from importlib import import_module

from ssa_core import __version__
from ssa_core.cli.shell import Parser, run_command
from ssa_core.cli.written import check_written

COMMANDS = (
    *("score", "explain", "profile", "neighbors", "matrix", "senses", "link", "tag", "embed"),
    *("search", "index", "opensearch", "expand", "classify", "duplicates", "cluster"),
    *("grade", "paraphrase", "combine"),
    *("evaluate", "combinations", "tune", "info", "check", "verify"),
    *("pack", "export", "import", "serve"),
)


def main(argv: Sequence[str] | None = None) -> int:
    """Runs `ssa`, and returns its exit code."""
    name, *rest = (sys.argv[1:] if argv is None else argv) or [""]
    if name not in COMMANDS:
        _overview().parse_args(argv)  # This prints the help, the version or an error, and exits.
    module = import_module(_module(name))
    parser = Parser(prog=f"ssa {name}", description=module.__doc__)
    module.configure(parser)
    parser.add_argument(
        "--model",
        metavar="DIR",
        help="a model's folder, or a pack or its URL (default: $SSA_MODEL)",
    )
    options = parser.parse_intermixed_args(rest)

    def run() -> None:
        check_written(options)
        module.run(options)

    return run_command("ssa", run)


def _module(command: str) -> str:
    return f"{__name__}.{'import_' if command == 'import' else command}"


def _overview() -> Parser:
    parser = Parser(prog="ssa", description="How related two words or texts are, and why.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        commands.add_parser(name, help=str(import_module(_module(name)).__doc__).partition("\n")[0])
    return parser
