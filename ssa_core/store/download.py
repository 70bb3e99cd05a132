"""Fetches large files: it waits when asked to, and goes on where a transfer broke off."""

import logging
import os
import re
import shutil
import ssl
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3 import BaseHTTPResponse
from urllib3.util import Retry

from ssa_core.errors import DownloadError

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 60  # of silence
LONGEST_WAIT = 300  # seconds. If a server asks for more, the user is told instead.
MISSING = 404, 410

_FRUITLESS_TRIES = 2


class Missing(DownloadError):
    """The server does not have a file, or no longer."""


class Refused(DownloadError):
    """The server does not let us have a file."""


class Unreachable(DownloadError):
    """The server does not answer, or a transfer broke off."""


class _Patience(Retry):
    def is_retry(self, method: str, status_code: int, has_retry_after: bool = False) -> bool:
        return status_code in (429, 500, 502, 503, 504)

    def sleep_for_retry(self, response: BaseHTTPResponse) -> bool:
        seconds = self.get_retry_after(response) or 0
        if seconds > LONGEST_WAIT:
            raise DownloadError(
                f"the server answers {response.status} {response.reason}, and asks for a pause "
                f"of {seconds / 60:,.0f} minutes: run the command again then, to go on"
            )
        if seconds >= 2:
            log.warning("The server asks for a pause of %.0f seconds", seconds)
        return super().sleep_for_retry(response)


class _Adapter(HTTPAdapter):
    """$REQUESTS_CA_BUNDLE may name a cluster's authority. The public ones count beside it."""

    def build_connection_pool_key_attributes(self, *given: Any, **named: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*given, **named)
        if os.environ.get("REQUESTS_CA_BUNDLE"):
            pool["ssl_context"] = vars(self).setdefault(
                "public", ssl.create_default_context(cafile=requests.utils.DEFAULT_CA_BUNDLE_PATH)
            )
        return host, pool


class Client:
    """One connection at a time. `advice` ends the message of a failure."""

    def __init__(self, advice: str, agent: str = "", tries: int = 5) -> None:
        self._advice, self._session = advice, requests.Session()
        self._session.headers["User-Agent"] = f"{agent} requests/{requests.__version__}".strip()
        # Byte ranges and checksums are of the file as it is stored.
        self._session.headers["Accept-Encoding"] = "identity"
        retries = _Patience(tries, connect=min(2, tries), backoff_factor=0.5, raise_on_status=False)
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, _Adapter(max_retries=retries))

    @contextmanager
    def get(
        self,
        url: str,
        headers: Mapping[str, str] | None = None,
        also: Collection[int] = (),
        method: str = "GET",
        timeout: float = TIMEOUT_SECONDS,
    ) -> Iterator[requests.Response]:
        """`also` has the statuses that are no error here."""
        try:
            with self._session.request(
                method, url, headers=headers, stream=True, timeout=timeout
            ) as response:
                status = response.status_code
                if not response.ok and status not in also:
                    advice = (
                        "it wants fewer requests, so try later" if status == 429 else self._advice
                    )
                    kind = (
                        Missing
                        if status in MISSING
                        else Refused
                        if status == 403
                        else DownloadError
                    )
                    raise kind(f"{shown(url)} answers {status} {response.reason}: {advice}")
                yield response
        except requests.RequestException as error:
            raise Unreachable(
                f"cannot fetch {shown(url)} ({type(error).__name__}): check the network and the "
                "address, and run the command again to go on"
            ) from None

    def fetch(
        self, url: str, part: Path, size: int | None = None, quiet: bool | None = False
    ) -> None:
        """Adds to `part` what it lacks of a file. The caller checks the whole by its checksum."""
        fruitless = 0
        while True:
            before = size_of(part)
            try:
                return self._append(url, part, size, quiet)
            except Unreachable:  # A long transfer often breaks off.
                fruitless = 0 if size_of(part) > before else fruitless + 1
                if fruitless == _FRUITLESS_TRIES:
                    raise

    def _append(self, url: str, part: Path, size: int | None, quiet: bool | None) -> None:
        have = size_of(part)
        with self.get(url, {"Range": f"bytes={have}-"} if have else None, also=[416]) as response:
            if response.status_code == 416:  # Nothing is left to fetch.
                return
            have *= response.status_code == 206  # Otherwise the server sends it all.
            total = size or have + int(response.headers.get("Content-Length", 0))
            # A server may send without end. A file of a size that no listing gave must be unpacked.
            most = size or have + shutil.disk_usage(part.parent).free // 2
            with (
                part.open("ab" if have else "wb") as file,
                tqdm(total=total, initial=have, unit="B", unit_scale=True, disable=quiet) as bar,
            ):
                for block in response.iter_content(1 << 16):
                    if not size and file.tell() + len(block) > most:
                        part.unlink()
                        raise DownloadError(
                            "the download is over half the disk's free space: "
                            "make room, or set $XDG_CACHE_HOME to another disk"
                        )
                    bar.update(file.write(block))
                    if size and file.tell() > size:
                        return
                if size and file.tell() < size:
                    raise Unreachable(f"{shown(url)} ends early: {self._advice}")


def size_of(path: Path) -> int:
    """0 if it does not exist."""
    return path.stat().st_size if path.exists() else 0


def shown(url: str) -> str:
    """A password or a signature stays unsaid."""
    return re.sub(r"(?<=//)[^/]*@|\?.*", "", url)
