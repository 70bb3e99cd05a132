"""The whole model as one text file, which `import_flat` turns into the same model again."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from ssa_core.errors import FileError
from ssa_core.io.contents import Content
from ssa_core.io.files import read_lines
from ssa_core.io.replacing import text_output
from ssa_core.store.folder import ModelFolder
from ssa_core.store.manifest import Manifest
from ssa_core.store.reader import Store
from ssa_core.store.tables import Record
from ssa_core.store.upgrading import upgrade_in_place
from ssa_core.store.writer import copy_table, tables_folder_name

_FIRST_LINE = "ssa-flat 1"
_BYTES_PER_LINE = 3 << 18

Progress = Callable[[Iterable[str]], Iterable[str]]


def write_flat(store: Store, path: Path, progress: Progress = iter) -> None:
    """Writes the manifest, and every record of every table."""
    with text_output(path, Content.FLAT) as file:
        file.write(f"{_FIRST_LINE}\n{json.dumps(json.loads(store.manifest.to_json()))}\n")
        file.writelines(progress(_lines(store)))


def _lines(store: Store) -> Iterator[str]:
    """Table, key, the number of further lines that the value takes, and the value in base64."""
    for name, table in store.tables.items():
        for key, value in table.items():
            starts = range(0, len(value) or 1, _BYTES_PER_LINE)
            yield f"{name}\t{quote(key)}\t{len(starts) - 1}\t"
            for start in starts:
                yield base64.b64encode(value[start : start + _BYTES_PER_LINE]).decode() + "\n"


def import_flat(path: Path, folder: Path, progress: Progress = iter) -> Manifest:
    """Each table is checked against its digest before the model takes its place."""
    lines = (line.rstrip() for line in read_lines(path) if line.strip())
    if next(lines, "") != _FIRST_LINE:
        raise FileError(f"{path} is not a flat model: `ssa export --format flat` writes one")
    target = ModelFolder(folder)
    with target.claimed(), target.draft() as tables:
        try:
            manifest = Manifest.parse(json.loads(next(lines, "")), path)
            records = _records(iter(progress(lines)))
            for name, info in manifest.tables.items():
                copy_table(records, info, tables / name)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise FileError(f"{path} is cut off or damaged ({error}): copy it again") from None
        manifest = replace(manifest, tables_folder=tables_folder_name(manifest.tables))
        manifest = upgrade_in_place(manifest, tables)
        target.publish(tables, manifest)
    return manifest


def _records(lines: Iterator[str]) -> Iterator[Record]:
    for line in lines:
        _, key, more, *start = line.split("\t")
        pieces = chain(start, islice(lines, int(more)))
        yield unquote_to_bytes(key), b"".join(map(base64.b64decode, pieces))
