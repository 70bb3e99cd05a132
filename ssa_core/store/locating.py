"""From what a user names as a model to a folder: it may be one, or a pack, or a pack's URL."""

import logging
import os
import re
from pathlib import Path

from ssa_core.errors import ModelError, UsageError
from ssa_core.store.folder import Folder, model_folder
from ssa_core.store.manifest import MANIFEST
from ssa_core.store.packs import known_sha256, unpacked


def located(source: Folder | None, sha256: str | None = None) -> Path:
    """By default `$SSA_MODEL`, or the only one in `models_folder`. It may end in #sha256=HEX."""
    source = source or os.environ.get("SSA_MODEL") or announced(only_model())
    name, mark, suffix = os.fspath(source).partition("#sha256=")
    hashes = {own.strip().lower() for own in (sha256, suffix if mark else None) if own is not None}
    if hashes and not re.fullmatch("[0-9a-f]{64}", "".join(hashes)):
        raise UsageError(f"a SHA-256 hash is 64 hexadecimal digits, not {sorted(hashes)}")
    wanted = next(iter(hashes), None)
    if is_url(name):
        if "#" in name:  # A misspelt one must not go unchecked.
            raise UsageError("after # a model's URL takes only sha256=HASH")
        from ssa_core.store.remote_packs import downloaded  # Slow to import.

        return downloaded(name, wanted)
    path = model_folder(name)
    if not path.exists() and path.name == name and (models_folder() / name / MANIFEST).exists():
        path = announced(models_folder() / name)
    if not path.is_file():
        if wanted and path.is_dir():
            raise UsageError(f"{path} is a folder, and only a pack has a hash: use `ssa verify`")
        return path
    if wanted and (found := known_sha256(path)) != wanted:
        raise ModelError(f"{path} has the SHA-256 hash {found}, not {wanted}: get it again")
    return unpacked(path, path)


def models_folder() -> Path:
    """Where `ssa-build --wiki` puts a model for which no folder is named."""
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    return Path(data, "ssa/models").absolute()


def only_model() -> Path:
    """That of `models_folder`. Raises `ModelError` if it has none, or several."""
    found = sorted(manifest.parent for manifest in models_folder().glob(f"*/{MANIFEST}"))
    how = "give its folder or pack (--model DIR), or set $SSA_MODEL"
    if not found:
        raise ModelError(
            "there is no model yet: build one with `ssa-build --wiki simplewiki`. "
            f"If you have one, {how}"
        )
    if found[1:]:
        paths = ", ".join(map(str, found))
        raise ModelError(f"there are several models ({paths}): to choose one, {how}")
    return found[0]


def announced(folder: Path) -> Path:
    """Says which model is taken. A warning is shown even where logging is not set up."""
    logging.getLogger("ssa_core").warning("Using the model %s", folder)
    return folder


def is_url(source: object) -> bool:
    """Whether a model is named by a web address."""
    return str(source).lower().startswith(("http://", "https://"))
