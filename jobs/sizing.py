"""What a build will need, estimated from the size of its inputs and a sample of their pages."""

import math
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ssa_core.store.folder import ModelFolder
from ssa_core.text.format1 import Format1Language

from .dumps.containers import read_plain_range
from .dumps.documents import Documents
from .dumps.download.listing import Release
from .dumps.dump import Dump, Split
from .dumps.pages import BadPage
from .errors import BuildError
from .parse.driver import partitions_for
from .parse.reading import Article, PageReader
from .runtime.engine import Engine
from .runtime.hdfs_model import AnyModelFolder
from .runtime.workspace import HdfsWorkspace

# For inputs that cannot be sampled: as in English Wikipedia's articles, and in plain text.
WORDS_PER_PACKED_BYTE, WORDS_PER_TEXT_BYTE = 0.33, 0.17
ALL_NAMESPACES = 1.8  # An export of them all is so many times the size of its articles.

# Of a build of `enwiki-large`. Tables grow by a power of the words, and all else in proportion.
SAMPLE_WORDS, POWER_BELOW, POWER_ABOVE = 40e6, 0.6, 0.8
WORK_BYTES, TABLE_WORK_BYTES, MODEL_BYTES, LOOKUP_BYTES = 1000e6, 1100e6, 300e6, 200e6
# Of a build of thirty times that. The driver's peak is taken to be all in proportion.
TASK_BYTES, LEAST_DRIVER_BYTES, DRIVER_BYTES_PER_WORD = 1300e6, 1000e6, 0.8

_SAMPLED_BYTES, _BYTES_PER_SAMPLE, _MOST_SAMPLES, _MOST_PAGES = 1 << 18, 50 << 20, 24, 5000


class Needs(NamedTuple):
    """Sizes are in bytes."""

    words: float
    splits: int
    work: float
    lookups: float
    model: float

    @classmethod
    def of(cls, engine: Engine, size: int, words: float) -> "Needs":
        """For inputs of a size, with so many words."""
        growth, splits = words / SAMPLE_WORDS, math.ceil(size / engine.split_size(size))
        tables = growth ** (POWER_BELOW if growth < 1 else POWER_ABOVE)
        work = WORK_BYTES * growth + TABLE_WORK_BYTES * tables
        return cls(words, splits, work, LOOKUP_BYTES * tables, MODEL_BYTES * tables)

    def local_disk(self, engine: Engine) -> float:
        """The most that the work folder holds. The model is written there first."""
        is_mirrored = isinstance(engine.work, HdfsWorkspace)
        return self.model + (self.lookups if is_mirrored else self.work)

    def rows(self, engine: Engine) -> Iterator[tuple[str, str]]:
        """The plan, as --dry-run prints it."""
        on_cluster, root = isinstance(engine.work, HdfsWorkspace), engine.work.root
        yield "words", f"about {_rounded(self.words):,.0f}"
        yield "parser's splits", f"{self.splits:,}"
        yield "partitions", f"about {partitions_for(int(self.words)):,}"
        yield "tasks at once", "as the cluster allows" if on_cluster else f"{engine.cores}"
        driver = max(LEAST_DRIVER_BYTES, DRIVER_BYTES_PER_WORD * self.words)
        yield "memory", f"up to {_size(TASK_BYTES)} for each task, {_size(driver)} for the driver"
        yield "lookup tables", f"{_size(self.lookups)}, mapped once on each machine"
        yield (
            "disk",
            f"{_size(self.local_disk(engine))} in {root}, which has {_size(_free(root))} free",
        )
        if on_cluster:
            yield "HDFS", f"{_size(self.work)}, before replication"
        yield "model", _size(self.model)

    def check_disk(
        self, engine: Engine, model: AnyModelFolder, download: tuple[Path, int] | None = None
    ) -> None:
        """Refuses a disk that is too small. What a stopped build has left counts as free.

        `download` is a folder, and the bytes that are still to be fetched into it.
        """
        work, remedy = engine.work, "or pass --no-disk-check to try anyway"
        held = sum(path.stat().st_size for path in work.root.rglob("*") if path.is_file())
        needed = self.local_disk(engine) - held
        if download and len({_nearest(p).stat().st_dev for p in (download[0], work.root)}) == 1:
            needed += download[1]
        if needed > (free := _free(work.root)):
            raise BuildError(
                f"the build needs about {_size(needed)} in {work.root}, which has {_size(free)} "
                f"free: make room, name another --work-dir, {remedy}"
            )
        if isinstance(model, ModelFolder) and self.model > (free := _free(model.path)):
            raise BuildError(
                f"the model needs about {_size(self.model)} in {model.path}, which has "
                f"{_size(free)} free: make room, name another --model, {remedy}"
            )
        room = work.file(work.root).free_bytes() if isinstance(work, HdfsWorkspace) else None
        if room is not None and not held and self.work > room:
            raise BuildError(
                f"the build needs about {_size(self.work)} on HDFS, before replication, and that "
                f"has {_size(room)} free: make room, {remedy}"
            )


def size_and_words(dumps: Sequence[Dump], release: Release | None = None) -> tuple[int, float]:
    """The bytes and words of some inputs, and of a release that is yet to be fetched."""
    size = sum(dump.version.size for dump in dumps)
    words = sum(dump.version.size * _words_per_byte(dump) for dump in dumps)
    if release:
        more = sum(file.size or 0 for file in release.files)
        share = 1 / ALL_NAMESPACES if release.has_all_namespaces else 1
        size, words = size + more, words + more * share * WORDS_PER_PACKED_BYTE
    return size, words


def _words_per_byte(dump: Dump) -> float:
    """A dump of all namespaces has far fewer than one of articles, so a large one is sampled."""
    count = min(_MOST_SAMPLES, dump.version.size // _BYTES_PER_SAMPLE)
    if not (count and dump.reader):
        is_text = isinstance(dump, Documents) or dump.reader is read_plain_range
        return WORDS_PER_TEXT_BYTE if is_text else WORDS_PER_PACKED_BYTE
    reader, words = PageReader(Format1Language("en", stemmed=False)), 0
    for start in (dump.version.size * (2 * n + 1) // (2 * count) for n in range(count)):
        split = Split(
            dump.name, dump.location, start, start + _SAMPLED_BYTES, dump.reader, dump.site
        )
        for xml in islice(split.pages(), _MOST_PAGES):
            with suppress(BadPage):
                if isinstance(page := reader.read(xml, dump.site), Article):
                    # In a language without spaces, a word has a few characters.
                    words += max(page.prose.text.count(" "), len(page.prose.text.encode()) // 8)
    return words / (count * _SAMPLED_BYTES)


def _free(folder: Path) -> int:
    return shutil.disk_usage(_nearest(folder)).free


def _nearest(folder: Path) -> Path:
    return next(own for own in (folder, *folder.parents) if own.exists())


def _rounded(number: float) -> float:
    return float(f"{number:.2g}")


def _size(size: float) -> str:
    return (
        f"{_rounded(size / 1e9):,g} GB" if size >= 1e9 else f"{math.ceil(_rounded(size / 1e6))} MB"
    )
