"""The flags of a download."""

import os
import re
import warnings
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ssa_core.store.caching import cache_folder

from ..dumps.download.cache import fetch
from ..dumps.download.listing import LAYOUTS, Release, newest_release
from ..dumps.download.server import WIKIMEDIA, Server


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


def downloaded(options: Namespace) -> list[str]:
    """The files of --wiki, fetched unless they are in the cache."""
    return [*map(str, fetch(*wanted(options)))] if options.wiki else []


def wanted(options: Namespace) -> tuple[Server, Release, Path]:
    """Where the dump of --wiki is, and the folder that keeps it."""
    contact = " ".join(options.contact.split())
    if options.mirror == WIKIMEDIA and not contact:
        message = "Wikimedia may refuse a download that names no contact: pass --contact EMAIL"
        warnings.warn(message, stacklevel=1)
    cache = (options.cache_dir or cache_folder("dumps")).expanduser()
    server = Server(options.mirror, contact)
    release = newest_release(server, options.wiki, [options.layout] if options.layout else [])
    return server, release, cache / options.wiki / release.date


def _wiki(text: str) -> str:
    name = text.strip().lower().replace("-", "_")
    if not re.fullmatch(r"[a-z0-9_]+", name):
        raise ArgumentTypeError(f"needs a database name such as simplewiki or frwiki, not {text!r}")
    return name


def _url(text: str) -> str:
    if not re.match(r"https?://[^/]", text):
        raise ArgumentTypeError(f"needs an address that starts with https://, not {text!r}")
    return text.rstrip("/")
