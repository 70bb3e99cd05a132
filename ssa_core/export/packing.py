"""Writes a model as one file to pass around, whole or shrunk to a size."""

import logging
import math
import shutil
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

from ssa_core.errors import UsageError
from ssa_core.export.shrinking import Detail, Shrinker
from ssa_core.io.contents import Content
from ssa_core.io.replacing import replaced
from ssa_core.model import Model
from ssa_core.store.credit import credit_and_licence, is_public, wikimedia_credit
from ssa_core.store.folder import Folder, ModelFolder
from ssa_core.store.manifest import MANIFEST, Manifest
from ssa_core.store.packs import unpack_tables, write_archive
from ssa_core.store.reader import Store
from ssa_core.store.scratch import scratch_folder
from ssa_core.store.upgrading import upgrade_in_place

log = logging.getLogger(__name__)

GOOD_FILL, MOST_TRIES = 0.95, 8  # The search ends at a file with so much of the size allowed.

_BEST_COMPRESSION = 4
_SMALLEST_SCALE = 0.01


def write_pack(
    model: Model,
    path: Folder,
    *,
    max_mb: float | None = None,
    credit: str | None = None,
    licence: str | None = None,
    allow_private: bool = False,
) -> Manifest:
    """With `max_mb`, a model that does not fit keeps the default measure alone, in less detail.

    A model of Wikimedia's public wikis knows its `credit` and `licence`. For any other, state them.
    That is packed only with `allow_private`, since a pack gives much of its text away.
    """
    if max_mb is not None and not 0 < max_mb < math.inf:
        raise UsageError(f"a pack's size must be more than 0 MB, not {max_mb}")
    if not (allow_private or is_public(model.manifest)):
        raise UsageError(
            "not all of this model is known to come from Wikimedia's public wikis. A pack gives "
            "away each document's title or id, its names and words, and the concepts that sum it "
            "up, and the names of the input files. If all who get the pack may see those, pass "
            "--allow-private"
        )
    path, most_bytes = Path(path).expanduser(), math.inf if max_mb is None else max_mb * 1e6
    usual, owed = credit_and_licence(model.manifest), wikimedia_credit(model.manifest)
    if credit and owed and owed not in credit:  # Its licence asks that this stay.
        credit = f"{credit} Counted{'' if is_public(model.manifest) else ' in part'} from {owed}."
    credit, licence = credit or usual[0], licence or usual[1]
    with replaced(path, Content.PACK) as draft, scratch_folder(path.parent) as scratch:
        trial = Path(scratch, "trial")

        def written(store: Store) -> Manifest:
            manifest = replace(store.manifest, credit=credit, licence=licence)
            write_archive(store, manifest, trial)
            return manifest

        best = (
            written(model.store) if model.manifest.size < _BEST_COMPRESSION * most_bytes else None
        )
        if best and trial.stat().st_size <= most_bytes:
            shutil.copyfile(trial, draft)
        else:
            shrinker, search, best = Shrinker(model.store), _Search(most_bytes), None
            while scale := search.next_scale():
                with tempfile.TemporaryDirectory(dir=scratch) as folder:
                    manifest = written(shrinker.write(Detail.of(scale), Path(folder)))
                search.sizes[scale] = size = trial.stat().st_size
                log.info("%s words take %.1f MB", f"{manifest.counts.words:,}", size / 1e6)
                if size <= most_bytes:
                    best = manifest
                    shutil.copyfile(trial, draft)
            if not best:
                least = math.ceil(min(search.sizes.values()) / 1e3) / 1e3
                raise UsageError(f"no pack of this model fits {max_mb:g} MB: allow it {least:g}")
    if best.shrunk and best.base:
        message = "words that only your documents have are rare, and so among the first to go"
        warnings.warn(f"{message}: to keep them all, leave out --max-mb", stacklevel=2)
    if not licence:
        message = "the model is not of Wikimedia's wikis alone, so its licence is not known"
        warnings.warn(f"{message}: state its --licence and --credit", stacklevel=2)
    return best


def import_pack(path: Path, folder: Path) -> Manifest:
    """Makes a model's folder of a pack."""
    target = ModelFolder(folder)
    with target.claimed(), target.draft() as tables:
        manifest = unpack_tables(path, tables)
        if manifest.shrunk and (folder / MANIFEST).exists() and not Manifest.read(folder).shrunk:
            raise UsageError(f"{path} is shrunk, and would replace the whole model in {folder}")
        target.publish(tables, manifest)
    return manifest


def import_folder(source: Path, folder: Path) -> Manifest:
    """Copies a model's folder, in today's format. The two may be one."""
    target, manifest = ModelFolder(folder), Manifest.read(source)
    with target.claimed(), target.draft() as tables:
        shutil.copytree(source / manifest.tables_folder, tables, copy_function=shutil.copyfile)
        manifest = upgrade_in_place(manifest, tables)
        target.publish(tables, manifest)
    return manifest


class _Search:
    """Looks for the largest scale of `Detail` whose file fits."""

    def __init__(self, most_bytes: float) -> None:
        self._most_bytes, self.sizes = most_bytes, dict[float, int]()

    def next_scale(self) -> float | None:
        """Each lies above all that fit, and below all that do not. None ends the search."""
        most_bytes, sizes = self._most_bytes, self.sizes
        if not sizes:
            return max(_SMALLEST_SCALE, most_bytes / 1e6)
        low = max((scale for scale, size in sizes.items() if size <= most_bytes), default=0)
        high = min((scale for scale, size in sizes.items() if size > most_bytes), default=0)
        if low and (sizes[low] >= GOOD_FILL * most_bytes or len(sizes) >= MOST_TRIES):
            return None
        is_level = len(sizes) > 1 and not high and sizes[low] < 1.01 * [*sizes.values()][-2]
        if is_level or high == _SMALLEST_SCALE:
            return None
        # The size is about a power of the scale, which two trials tell.
        a, b = (low, high) if low and high else ([*sizes][-2:] * 2)[:2]
        power = math.log(sizes[b] / sizes[a]) / math.log(b / a) if a != b else 1
        wanted = most_bytes * (1 + GOOD_FILL) / 2
        scale: float = b * (wanted / sizes[b]) ** (1 / max(power, 0.1))
        if not low < scale < (high or math.inf):
            scale = math.sqrt(low * high)
        return max(_SMALLEST_SCALE, scale)
