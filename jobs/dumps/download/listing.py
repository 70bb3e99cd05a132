"""Finds a wiki's newest finished dump. Wikimedia publishes dumps in two layouts."""

import heapq
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain
from typing import NamedTuple

from ssa_core.errors import DownloadError
from ssa_core.store.download import Missing, Refused

from .server import Server

OLD_DAYS = 62  # Wikimedia publishes every month.
PAGE_PROPS = "-page_props.sql.gz"

# The best first. A large wiki's first job gives parts, which its second joins.
_JOBS = ("articlesmultistreamdump", "articlesmultistreamdumprecombine", "articlesdump")
_EXPORTS = "other/mediawiki_content_current"
_DUMP_NAME = r"\w[\w.-]*\.xml(?:-p\d+p\d+)?\.bz2"


class RemoteFile(NamedTuple):
    """A file of a dump, as its server lists it."""

    name: str
    algorithm: str
    checksum: str
    size: int | None = None


class Release(NamedTuple):
    """One finished dump of a wiki."""

    date: str  # YYYYMMDD
    folder: str  # on the server
    files: list[RemoteFile]

    @property
    def has_all_namespaces(self) -> bool:
        """An export has talk pages and users' pages too."""
        return self.folder.startswith(_EXPORTS)


def newest_release(
    server: Server, wiki: str, layouts: Sequence[str] = (), begun: str = ""
) -> Release:
    """Of some `LAYOUTS`, by default both; or the one in the folder `begun`, if that is still there.

    What is gone, closed or half written is passed over. Of two with one date, the dump wins, since
    it has articles alone.
    """
    refusals = list[Refused]()

    def open_releases(layout: str) -> Iterator[Release]:
        try:
            yield from LAYOUTS[layout](server, wiki)
        except Refused as error:
            refusals.append(error)

    def releases() -> Iterator[Release]:
        found = map(open_releases, layouts or LAYOUTS)
        return heapq.merge(*found, key=lambda release: release.date, reverse=True)

    for release in chain((r for r in releases() if r.folder == begun) if begun else (), releases()):
        try:
            sizes = [server.size(f"{release.folder}/{file.name}") for file in release.files]
        except (Missing, Refused) as error:
            refusals += [error] if isinstance(error, Refused) else []
            _warn(f"files of {server.url}/{release.folder} are gone, so it is passed over")
            continue
        if (days := (datetime.now() - datetime.fromisoformat(release.date)).days) > OLD_DAYS:
            _warn(f"the dump of {release.date} is {days:,} days old: try another --mirror")
        files = zip(release.files, sizes, strict=True)
        return release._replace(files=[f._replace(size=f.size or size) for f, size in files])
    if refusals:
        raise refusals[0]
    raise DownloadError(
        f"{server.url} has no finished dump of {wiki!r}: give a wiki's database name, such as "
        f"simplewiki or frwiki, or try another {'--layout or ' * bool(layouts)}--mirror"
    )


def page_props_release(server: Server, wiki: str, date: str) -> Release:
    """The table `page_props` of that date, or else the newest. Only the older layout has it."""
    for release in _dumps(
        server, wiki, ["pagepropstable"], rf"\w[\w.-]*{re.escape(PAGE_PROPS)}", date
    ):
        return release
    raise DownloadError(f"{server.url} lists none")


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=1)


def _dumps(
    server: Server,
    wiki: str,
    wanted: Sequence[str] = _JOBS,
    pattern: str = _DUMP_NAME,
    first: str = "",
) -> Iterator[Release]:
    """A run's folder appears when it starts, and dumpstatus.json says which jobs are done."""
    for date in sorted(_folders(server, wiki, r"20\d\d[01]\d[0-3]\d"), key=first.__ne__):
        path = f"{wiki}/{date}/dumpstatus.json"
        try:
            jobs = json.loads(server.text(path) or "{}").get("jobs", {})
            done = [jobs[job] for job in wanted if jobs.get(job, {}).get("status") == "done"]
            files = [
                RemoteFile(name, "sha1", facts["sha1"].lower(), int(facts["size"]))
                for name, facts in sorted(done[0]["files"].items() if done else [])
                if re.fullmatch(pattern, name)
            ]
        except KeyError:  # Checksums come a little after the files.
            continue
        except (ValueError, AttributeError, TypeError):
            _warn(f"{server.url}/{path} is damaged or half written, so it is passed over")
            continue
        if files:
            yield Release(date, f"{wiki}/{date}", files)


def _exports(server: Server, wiki: str) -> Iterator[Release]:
    """An export is finished once it has its SHA256SUMS."""
    for date in _folders(server, f"{_EXPORTS}/{wiki}", r"\d{4}-\d\d-\d\d"):
        folder = f"{_EXPORTS}/{wiki}/{date}/xml/bzip2"
        line = rf"^([0-9a-f]{{64}}) [ *](?:\./)?({_DUMP_NAME})\s*$"
        sums = re.findall(line, server.text(f"{folder}/SHA256SUMS"), re.M)
        if files := sorted(RemoteFile(name, "sha256", checksum) for checksum, name in sums):
            yield Release(date.replace("-", ""), folder, files)


def _folders(server: Server, parent: str, pattern: str) -> list[str]:
    """Newest first."""
    names = re.findall(rf"""href=["']?(?:[^"'>]*/)?({pattern})\b""", server.text(f"{parent}/"))
    return sorted(set(names), reverse=True)


LAYOUTS = {"dumps": _dumps, "exports": _exports}
