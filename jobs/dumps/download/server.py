"""Talks to a dump server by Wikimedia's rules: a named agent, one connection, patient retries."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from ssa_core import __version__

from ...errors import DownloadError

WIKIMEDIA = "https://dumps.wikimedia.org"
TIMEOUT_SECONDS = 60

_MISSING = 404, 410


class Missing(DownloadError):
    """The server does not have a file, or no longer."""


class Server:
    """Wikimedia's dump server, or a mirror of it."""

    def __init__(self, url: str, contact: str = "") -> None:
        self.url = url.rstrip("/")
        self._session = requests.Session()
        about = f" ({contact.encode('ascii', 'backslashreplace').decode()})" if contact else ""
        self._session.headers["User-Agent"] = (
            f"salient-semantic-analysis-bot/{__version__}{about} requests/{requests.__version__}"
        )
        # Byte ranges and checksums are of the file as it is stored.
        self._session.headers["Accept-Encoding"] = "identity"
        # urllib3 waits as long as a Retry-After header asks.
        retries = Retry(
            5, connect=2, backoff_factor=0.5, status_forcelist=(429, 500, 502, 503, 504)
        )
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(max_retries=retries))

    def text(self, path: str) -> str:
        """A listing or a status file, or "" if there is none."""
        with self.get(path, also=_MISSING) as response:
            return response.text if response.ok else ""

    def size(self, path: str) -> int | None:
        """A file's bytes, if the server tells them. None of them is fetched."""
        with self.get(path, method="HEAD", also=(405, 501)) as response:
            length = response.headers.get("Content-Length", "")
            return int(length) if response.ok and length.isdecimal() else None

    @contextmanager
    def get(
        self,
        path: str,
        headers: Mapping[str, str] | None = None,
        also: Collection[int] = (),
        method: str = "GET",
    ) -> Iterator[requests.Response]:
        """`also` has the statuses that are no error here."""
        url = f"{self.url}/{path}"
        try:
            with self._session.request(
                method, url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS
            ) as response:
                if not response.ok and response.status_code not in also:
                    hint = "pass --contact EMAIL, or " * (response.status_code == 403)
                    raise (Missing if response.status_code in _MISSING else DownloadError)(
                        f"{url} answers {response.status_code} {response.reason}: "
                        f"{hint}try another --mirror"
                    )
                yield response
        except requests.RequestException as error:
            raise DownloadError(
                f"cannot fetch {url} ({type(error).__name__}): check the network and --mirror, "
                "and run the command again to go on"
            ) from error
