"""The `ssa` command. Each subcommand is a module with `configure` and `run`."""

import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from ssa_core import __version__
from ssa_core.cli.shell import Parser, run_command
from ssa_core.cli.written import check_written

GROUPS = {
    "say what texts are about": "tag link classify cluster",
    "compare words and texts": "score explain matrix duplicates grade paraphrase",
    "search": "search index expand embed opensearch",
    "look inside a model": "check info senses profile neighbors verify",
    "share a model": "serve pack export import",
    "measure, as the papers do": "evaluate tune combine combinations",
}
COMMANDS = " ".join(GROUPS.values()).split()
PROGRAMS = {
    "ssa-build": "Build a model: start with `ssa-build --wiki simplewiki`.",
    "ssa-bridge": "Join the models of two languages.",
    "ssa-annotate": "Link, tag, embed and label a large corpus.",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Runs `ssa`, and returns its exit code."""
    name, *rest = (sys.argv[1:] if argv is None else argv) or [""]
    if name not in COMMANDS:
        overview = _overview()
        overview.parse_args(argv)  # This prints the help, the version or an error, and exits.
        overview.error("the command must come first")  # It lets `ssa -- score` through.
    module = _module(name)
    parser = Parser(prog=f"ssa {name}", description=module.__doc__)
    module.configure(parser)
    parser.add_argument(
        "--model",
        metavar="DIR",
        help="a model's folder, or a pack or its URL (default: $SSA_MODEL, or your only one)",
    )
    options = parser.parse_intermixed_args(rest)

    def run() -> None:
        check_written(options)
        module.run(options)

    return run_command("ssa", run)


def _module(command: str) -> ModuleType:
    return import_module(f"{__name__}.{'import_' if command == 'import' else command}")


def _overview() -> Parser:
    groups = {"make a model, or use it on a cluster (each is a command of its own)": PROGRAMS}
    for purpose, names in GROUPS.items():
        groups[purpose] = {name: str(_module(name).__doc__) for name in names.split()}
    lines = ["What a text is about, how related two texts are, and why."]
    for purpose, commands in groups.items():
        lines += ["", f"{purpose}:"]
        lines += (f"    {name:<14}{about.splitlines()[0]}" for name, about in commands.items())
    parser = Parser(prog="ssa", description="\n".join(lines))
    parser.add_argument("--version", action="version", version=__version__)
    help = "one of those above; `ssa COMMAND --help` has its flags and examples"
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help=help)
    return parser
