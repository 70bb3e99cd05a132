"""Serve the model over HTTP, with a page to explore it.

GET / is the page, and GET /openapi.json describes the routes. If $SSA_TOKEN or --token-file gives a
token, requests need it as `Authorization: Bearer TOKEN`.

examples:
  ssa serve --model models/en
  ssa serve --index notes.index --index news=headlines.txt --model models/en
  SSA_TOKEN=... ssa serve --host 0.0.0.0 --allow-host ssa.example.org --workers 4 --model en.ssa
"""

import os
import socket
import tempfile
import warnings
from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path

from ssa_core.apps.search import Index
from ssa_core.apps.search.index import is_index
from ssa_core.cli import flags
from ssa_core.cli.index import documents
from ssa_core.errors import UsageError, needs
from ssa_core.io.files import read_lines
from ssa_core.model import Model
from ssa_core.server.settings import Limits, Settings


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("--host", default="127.0.0.1", help="to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="(default: %(default)s; 0 is any)")
    help = "a search index, or a collection to index first; by default named as its file"
    parser.add_argument("--index", action="append", default=[], metavar="[NAME=]FILE", help=help)
    help = "processes, which share the model's memory (default: %(default)s)"
    parser.add_argument("--workers", type=flags.count, default=1, metavar="N", help=help)
    parser.add_argument("--token-file", type=Path, metavar="FILE", help="(default: $SSA_TOKEN)")
    help = "another name by which clients reach the server"
    parser.add_argument("--allow-host", action="append", default=[], metavar="NAME", help=help)
    limits = parser.add_argument_group("limits")
    for limit in fields(Limits):
        help = f"{limit.metadata['help']} (default: %(default)s)"
        flag = f"--max-{limit.name}"
        limits.add_argument(flag, type=flags.count, default=limit.default, metavar="N", help=help)
    flags.add_languages(parser)
    flags.add_layout(parser, "TEXT,TITLE")


def run(options: Namespace) -> None:
    """Prints the address, and serves until it is interrupted."""
    with needs("serve", "ssa serve"):
        from ssa_core.server import running

    model, token = flags.model_of(options), _token(options.token_file)
    with (
        running.listening(options.host, options.port) as server,
        tempfile.TemporaryDirectory(prefix="ssa-") as scratch,
    ):
        address = running.address_of(server)
        own = [socket.gethostname()] * (not address.is_loopback)
        if own and not token:
            message = f"anyone who can reach {options.host} can use the model and read the indexes"
            warnings.warn(f"{message}: set $SSA_TOKEN", stacklevel=1)
        settings = Settings(
            str(model.path),
            model.languages,
            _indexes(model, options, Path(scratch)),
            (options.host, str(address), *own, *options.allow_host),
            not address.is_loopback,
            token,
            Limits(*(getattr(options, f"max_{limit.name}") for limit in fields(Limits))),
        )
        print(f"Serving {running.url_of(server)} (Ctrl-C stops it)", flush=True)
        running.serve(settings, server, options.workers)


def _token(file: Path | None) -> str:
    """One that is empty by mistake must not open the server."""
    token = "".join(read_lines(file)) if file else os.environ.get("SSA_TOKEN")
    if token is not None and not (token.isascii() and len(token.split()) == 1):
        raise UsageError(f"{file or '$SSA_TOKEN'} must hold a token: one word, in ASCII")
    return (token or "").strip()


def _indexes(model: Model, options: Namespace, scratch: Path) -> dict[str, str]:
    """Each as a file of the newest format, which the workers only have to map."""
    files: dict[str, str] = {}
    for given in options.index:
        name, _, file = ("", "", given) if os.path.exists(given) else given.rpartition("=")
        path = Path(file).expanduser()
        name = name or path.absolute().name.partition(".")[0] or path.name
        if name in files:
            raise UsageError(f"two indexes are named {name!r}: give each as NAME=FILE")
        index = (
            Index.load(model, path)
            if is_index(path)
            else Index.of(model, documents([path], options))
        )
        if not index.is_mapped:
            index.save(path := scratch / f"{len(files)}.index")
        files[name] = str(path)
    return files
