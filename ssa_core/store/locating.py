"""From what a user names as a model to a folder: it may be one, or a pack, or a pack's URL."""

import hashlib
import os
import re
from functools import lru_cache
from pathlib import Path

from ssa_core.errors import ModelError, UsageError
from ssa_core.store.caching import cache_folder
from ssa_core.store.folder import Folder, model_folder
from ssa_core.store.packs import BadPackError, identity_of, unpacked


def located(source: Folder | None, sha256: str | None = None) -> Path:
    """By default `$SSA_MODEL`. A name that ends in #sha256=HEX gives the hash too."""
    name, mark, suffix = os.fspath(source or os.environ.get("SSA_MODEL", "")).partition("#sha256=")
    hashes = {own.strip().lower() for own in (sha256, suffix if mark else None) if own is not None}
    if hashes and not re.fullmatch("[0-9a-f]{64}", "".join(hashes)):
        raise UsageError(f"a SHA-256 hash is 64 hexadecimal digits, not {sorted(hashes)}")
    wanted = next(iter(hashes), None)
    if is_url(name):
        if "#" in name:  # A misspelt one must not go unchecked.
            raise UsageError("after # a model's URL takes only sha256=HASH")
        return _downloaded(name, wanted)
    path = model_folder(name)
    if not path.is_file():
        if wanted and path.is_dir():
            raise UsageError(f"{path} is a folder, and only a pack has a hash: use `ssa verify`")
        return path
    if wanted and (found := _known_sha256(path, identity_of(path))) != wanted:
        raise ModelError(f"{path} has the SHA-256 hash {found}, not {wanted}: get it again")
    return unpacked(path, path)


def is_url(source: object) -> bool:
    """Whether a model is named by a web address."""
    return str(source).lower().startswith(("http://", "https://"))


def sha256_of(path: Path) -> str:
    """As `sha256sum` prints it."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(16)
def _known_sha256(path: Path, _identity: object) -> str:
    return sha256_of(path)


def _downloaded(url: str, sha256: str | None) -> Path:
    """A URL is fetched once, or again if the copy in the cache has another hash than is wanted."""
    path = cache_folder("packs") / f"{hashlib.sha256(os.fsencode(url)).hexdigest()[:32]}.ssa"
    shown = re.sub(r"(?<=//)[^/]*@|\?.*", "", url)  # A password or a signature stays unsaid.
    if not path.exists() or (sha256 and sha256 != _known_sha256(path, identity_of(path))):
        from ssa_core.store.download import download  # Slow to import.

        download(url, shown, path, sha256)
    try:
        return unpacked(path, shown)
    except BadPackError:
        path.unlink(missing_ok=True)  # The next try asks the server again.
        raise
