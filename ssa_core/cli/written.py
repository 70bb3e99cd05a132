"""The arguments that name files to write. All are checked by one rule, before any work."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ssa_core.errors import UsageError
from ssa_core.io.contents import Content
from ssa_core.io.replacing import check_output


class Written(NamedTuple):
    """An argument's destination, what its file gets, and any argument whose tables that extends."""

    dest: str
    content: Content | Callable[[Namespace], Content]
    extends: str


def add_written(
    parser: ArgumentParser,
    *names: str,
    content: Content | Callable[[Namespace], Content],
    extends: str = "",
    metavar: str = "FILE",
    help: str | None = None,
) -> None:
    """Adds an argument that names a file to write."""
    action = parser.add_argument(*names, type=_path, metavar=metavar, help=help)
    earlier = parser.get_default("written") or []
    parser.set_defaults(written=[*earlier, Written(action.dest, content, extends)])


def check_written(options: Namespace) -> None:
    """Every other path on the command line is an input, and so is the model."""
    given = vars(options)
    outputs = [output for output in given.get("written", ()) if given[output.dest]]
    if len({os.path.realpath(given[output.dest]) for output in outputs}) < len(outputs):
        raise UsageError("one output would replace the other: name two files")
    for dest, content, extends in outputs:
        inputs = [*_named_files(options)]
        for name, value in given.items():
            inputs += _paths_in(value) if name not in (dest, extends) else ()
        kind = content if isinstance(content, Content) else content(options)
        check_output(given[dest], kind, inputs, [*_paths_in(given.get(extends))])


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _paths_in(value: object) -> Iterator[Path]:
    return (own for own in (value if isinstance(value, list) else [value]) if isinstance(own, Path))


def _named_files(options: Namespace) -> Iterator[Path]:
    """Those in arguments that may be something else too: a text, a URL, or a way to translate."""
    models = [options.model or os.environ.get("SSA_MODEL", "")]
    for model, how in getattr(options, "others", ()):
        models.append(model)
        yield from map(_path, filter(None, [how.partition(":")[2]]))
    packs = (os.path.expanduser(model.partition("#sha256=")[0]) for model in models)
    yield from map(Path, filter(os.path.isfile, packs))
    yield from (Path(n) for n in getattr(options, "inputs", ()) if n == "-" or os.path.exists(n))
