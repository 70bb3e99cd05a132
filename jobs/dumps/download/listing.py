"""Finds a wiki's newest finished dump. Wikimedia publishes dumps in two layouts."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from ...errors import DownloadError
from .server import Server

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


def newest_release(server: Server, wiki: str) -> Release:
    """Of two with one date, the multistream dump wins: it has articles alone, and can be split."""
    found = [next(layout(server, wiki), None) for layout in (_dumps, _exports)]
    if not any(found):
        raise DownloadError(
            f"{server.url} has no finished dump of {wiki!r}: give a wiki's database name, "
            "such as simplewiki or frwiki, or try another --mirror"
        )
    return max(filter(None, found), key=lambda release: release.date)


def _dumps(server: Server, wiki: str) -> Iterator[Release]:
    """A run's folder appears when it starts, and dumpstatus.json says which jobs are done."""
    for date in _folders(server, wiki, r"\d{8}"):
        path = f"{wiki}/{date}/dumpstatus.json"
        try:
            jobs = json.loads(server.text(path) or "{}").get("jobs", {})
            done = [jobs[job] for job in _JOBS if jobs.get(job, {}).get("status") == "done"]
            files = [
                RemoteFile(name, "sha1", facts["sha1"].lower(), int(facts["size"]))
                for name, facts in sorted(done[0]["files"].items() if done else [])
                if re.fullmatch(_DUMP_NAME, name)
            ]
        except KeyError:  # Checksums come a little after the files.
            continue
        except (ValueError, AttributeError, TypeError):
            raise DownloadError(f"{server.url}/{path} is damaged: try another --mirror") from None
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
