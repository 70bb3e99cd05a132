"""The flags of a download."""

import logging
import os
import re
import warnings
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from ssa_core.errors import DownloadError
from ssa_core.store.caching import cache_folder
from ssa_core.store.download import Missing

from ..dumps.download.cache import fetch
from ..dumps.download.listing import (
    LAYOUTS,
    PAGE_PROPS,
    Release,
    newest_release,
    page_props_release,
)
from ..dumps.download.server import WIKIMEDIA, Server
from ..errors import DumpError

log = logging.getLogger(__name__)


def add_download_flags(parser: ArgumentParser) -> None:
    """Adds --wiki and what goes with it."""
    group = parser.add_argument_group("download")
    group.add_argument(
        "--wiki", type=_wiki, metavar="NAME", help="fetch its newest dump; for example simplewiki"
    )
    group.add_argument(
        "--mirror", type=_url, default=WIKIMEDIA, metavar="URL", help="(default: %(default)s)"
    )
    group.add_argument(
        "--layout",
        choices=LAYOUTS,
        help="Wikimedia's older dumps, or its Content File Exports (default: whichever is newer)",
    )
    group.add_argument(
        "--cache-dir", type=Path, metavar="DIR", help="keeps dumps (default: ~/.cache/ssa/dumps)"
    )
    group.add_argument(
        "--contact",
        default=os.environ.get("SSA_CONTACT", ""),
        metavar="EMAIL",
        help="or a URL; Wikimedia asks for one in the user agent (default: $SSA_CONTACT)",
    )


@contextmanager
def downloaded(
    options: Namespace, work: Path, check: Callable[[Release, Path], None] | None = None
) -> Iterator[list[str]]:
    """The files of --wiki, fetched unless they are in the cache. `check` may refuse them first.

    Until the work on them is done, the work folder names their release, so that a stopped build
    goes on with it though a newer one has come out. The wiki's table becomes --page-props.
    """
    if not options.wiki:
        yield []
        return
    server, release, folder = wanted(options, work)
    if check:
        check(release, folder)
    work.mkdir(parents=True, exist_ok=True)
    (begun := _begun(options, work)).write_bytes(msgspec.json.encode(release))
    try:
        files = [*map(str, fetch(server, release, folder))]
        options.page_props = options.page_props or _page_props(
            server, options.wiki, release, folder
        )
        yield files
    except (Missing, DumpError):  # This release will never do.
        begun.unlink(missing_ok=True)
        raise
    begun.unlink(missing_ok=True)
    with suppress(OSError):
        work.rmdir()


def wanted(options: Namespace, work: Path) -> tuple[Server, Release, Path]:
    """Where the dump of --wiki is, and the folder that keeps it."""
    contact = " ".join(options.contact.split())
    if options.mirror == WIKIMEDIA and not contact:
        message = "Wikimedia may refuse a download that names no contact: pass --contact EMAIL"
        warnings.warn(message, stacklevel=1)
    cache = (options.cache_dir or cache_folder("dumps")).expanduser()
    server = Server(options.mirror, contact)
    layouts, note = [options.layout] if options.layout else [], _begun(options, work)
    try:
        release = begun = msgspec.json.decode(note.read_bytes(), type=Release)
    except (FileNotFoundError, msgspec.DecodeError):
        release = newest_release(server, options.wiki, layouts)
    else:
        folder = cache / options.wiki / begun.date
        if not all((folder / file.name).exists() for file in begun.files):
            # A file may have been published again since, with another checksum.
            release = newest_release(server, options.wiki, layouts, begun.folder)
        if release.folder == begun.folder:
            log.info("Going on with the dump of %s; for the newest, remove %s", release.date, note)
    return server, release, cache / options.wiki / release.date


def _page_props(server: Server, wiki: str, release: Release, folder: Path) -> str | None:
    try:
        kept = sorted(folder.glob(f"*{PAGE_PROPS}"))
        return str(
            (kept or fetch(server, page_props_release(server, wiki, release.date), folder))[-1]
        )
    except DownloadError as error:
        cause = f"the table page_props could not be fetched ({error})"
        warnings.warn(f"the model will have no Wikidata ids, since {cause}", stacklevel=1)
        return None


def _begun(options: Namespace, work: Path) -> Path:
    return work / f"{options.wiki}-{options.layout or 'release'}.json"


def _wiki(text: str) -> str:
    name = text.strip().lower().replace("-", "_")
    if not re.fullmatch(r"[a-z0-9_]+", name):
        raise ArgumentTypeError(f"needs a database name such as simplewiki or frwiki, not {text!r}")
    return name


def _url(text: str) -> str:
    if not re.match(r"https?://[^/]", text):
        raise ArgumentTypeError(f"needs an address that starts with https://, not {text!r}")
    return text.rstrip("/")
