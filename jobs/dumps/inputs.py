"""Checks the inputs of a build, and cuts them into splits."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ssa_core.io.documents import holds_documents
from ssa_core.text.codes import same_language

from ..errors import DumpError
from ..runtime.engine import Engine
from .documents import Documents
from .dump import Dump, IndexFile

log = logging.getLogger(__name__)


def inspect_dumps(
    names: Sequence[str], locate: Callable[[str], str], encoding: str = "utf-8"
) -> list[Dump]:
    """Refuses what is plainly neither a dump with text nor documents, before any work."""
    dumps: dict[str, Dump] = {}
    indexes = []
    for name in names:
        location = locate(name)
        try:
            own_text = holds_documents(Path(location))
            dumps[location] = (
                Documents.at(name, location, encoding) if own_text else Dump.inspect(name, location)
            )
        except IndexFile as index:
            indexes.append(index)
    if indexes and not dumps:
        raise indexes[0]
    owners: dict[Path, Dump] = {}
    for dump in (dump for dump in dumps.values() if isinstance(dump, Documents)):
        for file in dump.files:
            if owners.setdefault(file.resolve(), dump) is not dump:
                raise DumpError(f"the inputs overlap: {file} would be counted twice. Name it once")
    return list(dumps.values())


def write_splits(
    engine: Engine, dumps: Sequence[Dump], folder: Path, allow_truncated: bool = False
) -> Path:
    """A job's input. `folder / "dumps"` gets any copies, and can go when the job is done."""
    size = engine.split_size(sum(dump.version.size for dump in dumps))
    engine.work.clear(folder / "dumps")
    (folder / "dumps").mkdir()
    # Finding a cut takes a moment in a dump that can be split, so those come first.
    parts = {dump: dump.split(size, allow_truncated) for dump in dumps if dump.reader}
    splits = []
    for number, dump in enumerate(dumps):
        copy = folder / "dumps" / str(number)
        if dump not in parts:
            if not isinstance(dump, Documents):
                log.info("Repacking %s: only plain XML and bz2 can be split", dump.name)
            parts[dump] = dump.repack(copy, size, allow_truncated)
        location = engine.work.share_input(parts[dump][0].location, copy)
        splits += [replace(split, location=location) for split in parts[dump]]
    engine.write_input(folder / "splits", splits)
    return folder / "splits"


def language_of(dumps: Sequence[Dump]) -> str:
    """The code in the dumps' headers, or "" if there are only documents."""
    headed = [dump for dump in dumps if not isinstance(dump, Documents)]
    for dump in headed:
        if not dump.site.language:
            raise DumpError(f"{dump.name} does not say what language it is in: pass --language XX")
        if not same_language(dump.site.language, headed[0].site.language):
            raise DumpError(
                f"{headed[0].name} is in {headed[0].site.language!r} but {dump.name} is in "
                f"{dump.site.language!r}: build a model for each, or pass --language XX"
            )
    return headed[0].site.language if headed else ""
