"""How every output takes its place: whole or not at all, and never at the cost of another file."""

import io
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ssa_core.errors import FileError, UsageError
from ssa_core.io.contents import ENDINGS, Content, content_of
from ssa_core.io.documents import quiet_files
from ssa_core.io.files import STANDARD_INPUT, kind_of, open_packed
from ssa_core.store.folder import is_model_file
from ssa_core.store.scratch import scratch_folder

STANDARD_OUTPUT = (Path("-"), Path("/dev/stdout"))


def check_output(
    path: Path, content: Content, inputs: Iterable[Path] = (), tables: Iterable[Path] = ()
) -> None:
    """The one rule: an output replaces no input, no model's file, and no file of another kind.

    `tables` are inputs whose every row and column the output holds, so it may replace those.
    """
    if path in STANDARD_OUTPUT or _is_stream(path):
        return
    if content is Content.INDEX and path.is_dir() and (content_of(path) or not any(path.iterdir())):
        return
    if content is Content.INDEX and path.is_dir():
        raise UsageError(f"{path} is a folder of other files: name the index first, by a new name")
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise UsageError(f"cannot write {path}: name a file in a folder that exists")
    if content_of(path.absolute().parent):
        raise UsageError(f"{path} is inside a search index: name another file")
    if is_model_file(path):
        raise UsageError(f"{path} is part of a model: name another file")
    if path.exists() and any(is_read_in(path, source) for source in inputs):
        raise UsageError(f"the output would replace an input, {path}: name a new file")
    is_json = content is Content.CLASSIFIER and kind_of(path) == ".json"
    if ENDINGS.get(kind_of(path), content) is not content and not is_json:
        raise UsageError(
            f"{path} would hold {content.value}, which its ending denies: name another file"
        )
    if not (path.exists() and path.stat().st_size):
        return
    if any(is_read_in(path, table) for table in tables):
        if content is Content.WORKBOOK and content_of(path) is not content:
            raise UsageError(
                f"{path} would lose its other sheets, formulas or formats: name a new file"
            )
    elif content_of(path) is not content:
        raise FileError(f"{path} exists, and is not {content.value}: name another file")


def is_read_in(path: Path, source: Path) -> bool:
    """Whether a file is an input under any name, or a document of an input that is a folder."""
    with suppress(OSError, ValueError, AttributeError):  # A missing input gets its own message.
        if source == STANDARD_INPUT:
            return os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
        return any(map(path.samefile, quiet_files(source)))
    return False


@contextmanager
def replaced(path: Path, content: Content, tables: Iterable[Path] = ()) -> Iterator[Path]:
    """A draft of the same name in a scratch folder. It takes the file's place if all goes well."""
    check_output(path, content, tables=tables)
    if _is_stream(path):
        yield path
        return
    target = path.resolve()
    with scratch_folder(target.parent) as folder:
        draft = folder / path.name
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        draft.replace(target)


@contextmanager
def text_output(
    path: Path | None, content: Content, encoding: str = "utf-8", tables: Iterable[Path] = ()
) -> Iterator[IO[str]]:
    """As `replaced`, or else standard output, in any locale as UTF-8."""
    if path is None or path in STANDARD_OUTPUT:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        yield sys.stdout
        return
    with (
        replaced(path, content, tables) as draft,
        io.TextIOWrapper(open_packed(draft, "wb"), encoding, "backslashreplace", "") as file,
    ):
        yield file


def _is_stream(path: Path) -> bool:
    """A pipe, a device or a name for an open file is written to, not replaced."""
    is_special = not (path.is_file() or path.is_dir())
    return path.exists() and (is_special or str(path.parent) in ("/dev", "/dev/fd"))
