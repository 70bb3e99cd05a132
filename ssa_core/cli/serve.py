"""Serve the model over HTTP, with a page to explore it.

GET / is the page, and GET /openapi.json describes the routes. If $SSA_TOKEN or --token-file gives a
token, requests need it as `Authorization: Bearer TOKEN`. A server that listens beyond loopback
always has one: if none is given, it makes one and prints it.

examples:
  ssa serve --model models/en
  ssa serve --index notes.index --index news=headlines.txt --model models/en
  ssa serve --vocabulary yso=yso.ttl --model models/en
  SSA_TOKEN=... ssa serve --host 0.0.0.0 --allow-host ssa.example.org --workers 4 --model en.ssa
"""

import os
import secrets
import socket
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from ssa_core.apps.classification import Classifier
from ssa_core.apps.search import Index
from ssa_core.apps.tagging import Vocabulary
from ssa_core.cli import flags
from ssa_core.cli.index import new_index
from ssa_core.errors import UsageError, needs
from ssa_core.io.contents import is_index
from ssa_core.io.files import read_lines
from ssa_core.model import Model
from ssa_core.server.settings import WIKIPEDIA, Limits, Settings
from ssa_core.store.scratch import scratch_folder


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("--host", default="127.0.0.1", help="to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="(default: %(default)s; 0 is any)")
    for flag, help in {
        "--index": "a search index, or a collection to index first; by default named as its file",
        "--vocabulary": "your own terms, for /tag and Annif's clients; named likewise",
        "--classifier": "what `ssa classify --save` kept, for /classify; named likewise",
    }.items():
        parser.add_argument(flag, action="append", default=[], metavar="[NAME=]FILE", help=help)
    help = "processes, which share the model's memory (default: %(default)s)"
    parser.add_argument("--workers", type=flags.count, default=1, metavar="N", help=help)
    parser.add_argument("--token-file", type=Path, metavar="FILE", help="(default: $SSA_TOKEN)")
    help = "another name by which clients reach the server, at any port"
    parser.add_argument("--allow-host", action="append", default=[], metavar="NAME", help=help)
    limits = parser.add_argument_group("limits")
    for limit in fields(Limits):
        help = f"{limit.metadata['help']} (default: %(default)s)"
        flag = f"--max-{limit.name}"
        limits.add_argument(flag, type=flags.count, default=limit.default, metavar="N", help=help)
    flags.add_languages(parser)
    flags.add_layout(parser, "[NAME=]TEXT,TITLE", many=True)


def run(options: Namespace) -> None:
    """Prints the address, and serves until it is interrupted."""
    with needs("serve", "ssa serve"):
        from ssa_core.server import running

    model, token = flags.model_of(options), _token(options.token_file)
    sheet = flags.vocabulary_sheet(options, options.index)
    with (
        running.listening(options.host, options.port) as server,
        scratch_folder() as scratch,
    ):
        address = running.address_of(server)
        own = [socket.gethostname()] * (not address.is_loopback)
        made_token = secrets.token_urlsafe(24) if own and not token else ""
        settings = Settings(
            str(model.path),
            model.languages,
            _indexes(model, options, scratch),
            _vocabularies(model, options, sheet),
            options.encoding,
            sheet,
            _classifiers(model, options),
            (options.host, str(address), *own, *options.allow_host),
            not address.is_loopback,
            token or made_token,
            str(scratch),
            Limits(*(getattr(options, f"max_{limit.name}") for limit in fields(Limits))),
        )
        print(f"Serving {running.url_of(server)} (Ctrl-C stops it)", flush=True)
        if made_token:
            print(
                f"Other machines can reach it, so requests need this token: {made_token}",
                flush=True,
            )
        running.serve(settings, server, options.workers)


def _token(file: Path | None) -> str:
    """One that is empty by mistake must not open the server."""
    token = "".join(read_lines(file)) if file else os.environ.get("SSA_TOKEN")
    if token is not None and not (token.isascii() and len(token.split()) == 1):
        raise UsageError(f"{file or '$SSA_TOKEN'} must hold a token: one word, in ASCII")
    return (token or "").strip()


def _indexes(model: Model, options: Namespace, scratch: Path) -> dict[str, str]:
    """Each as a folder of the newest format."""
    folders = _named(options.index, "indexes")
    columns = {}
    for first, *rest in options.columns:
        name, _, column = first.rpartition("=")
        if name and (name not in folders or is_index(folders[name])):
            raise UsageError(f"--columns names {name!r}, and no --index of that name is a table")
        columns[name] = [column, *rest]
    for number, (name, path) in enumerate(folders.items()):
        own = Namespace(**vars(options) | {"columns": columns.get(name, columns.get("", []))})
        made = scratch / f"made-{number}"
        index = Index.load(model, path) if is_index(path) else new_index(model, [path], own, made)
        if not (is_index(path) and path.is_dir()):
            index.save(made)
            folders[name] = made
    return {name: str(path.absolute()) for name, path in folders.items()}


def _vocabularies(model: Model, options: Namespace, sheet: str | None) -> dict[str, str]:
    """Each is read now, so that a bad one stops the start and the workers find it in the cache."""
    files = _named(options.vocabulary, "vocabularies")
    for name, path in files.items():
        if name == WIKIPEDIA or "/" in name:
            raise UsageError(f"{name!r} cannot name a vocabulary: give it as NAME=FILE")
        Vocabulary.read(model, path, options.encoding, sheet)
    return {name: str(path) for name, path in files.items()}


def _classifiers(model: Model, options: Namespace) -> dict[str, str]:
    files = _named(options.classifier, "classifiers")
    for path in files.values():
        Classifier.load(model, path)
    return {name: str(path) for name, path in files.items()}


def _named(arguments: Sequence[str], what: str) -> dict[str, Path]:
    """From [NAME=]FILE."""
    paths: dict[str, Path] = {}
    for given in arguments:
        name, _, file = ("", "", given) if os.path.exists(given) else given.rpartition("=")
        path = Path(file).expanduser()
        name = name or path.absolute().name.partition(".")[0] or path.name
        if name in paths:
            raise UsageError(f"two {what} are named {name!r}: give each as NAME=FILE")
        paths[name] = path
    return paths
