"""Sends WebHDFS requests to whichever name node is active, and tries again where that may help.

A request's address may hold a delegation token, so no error of `requests` is passed on or logged.
"""

import os
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import IO, Any
from urllib.parse import quote, urlsplit

import requests

from ..errors import BuildError
from .tokens import delegation_token

PATIENCE = 120  # seconds from the first failure, for a failover or a lost data node to be noticed

_TIMEOUTS = (10, 60)  # to connect, and between two bytes, as in Hadoop's own client
_TRANSIENT = (
    "StandbyException",
    "RetriableException",
    "SafeModeException",
    "ObserverRetryOnActiveException",
)
_EXPIRED = "InvalidToken", "SecurityException"


class _TryAgain(Exception):
    """Says what went wrong, if it goes on."""


class NameNodes:
    """Those of one HDFS. Connections are kept."""

    def __init__(self, user: str, urls: tuple[str, ...]) -> None:
        self._user, self._urls, self._active = user, urls, 0
        self._session, self._has_answered = requests.Session(), False
        self._session.trust_env = False  # A proxy would see the token, and .netrc has no say here.
        self.fetch_token: Callable[[], None] | None = None  # Only the driver can.

    def ask(
        self, method: str, path: str, content: bytes | IO[bytes] | None = None, **query: Any
    ) -> requests.Response:
        """With `noredirect`, the request then goes to the data node that the answer names."""
        deadline, lost, tries = 0.0, list[str](), 0
        while True:
            try:
                excluded = {"excludedatanodes": ",".join(lost[-3:])} if lost and tries % 8 else {}
                answer = self._of_name_node(method, path, query | excluded)
                if not query.get("noredirect"):
                    return answer
                return self._of_data_node(method, path, answer.json()["Location"], content, lost)
            except _TryAgain as error:
                deadline, tries = deadline or time.monotonic() + PATIENCE, tries + 1
                # A cluster that has never answered is more likely down than failing over.
                is_down = not self._has_answered and tries > len(self._urls)
                if is_down or time.monotonic() > deadline:
                    raise BuildError(str(error)) from None
            time.sleep(min(0.1 * (tries - 1) ** 2, 3))

    def _of_name_node(
        self, method: str, path: str, query: dict[str, Any], may_fetch: bool = True
    ) -> requests.Response:
        url, token = self._urls[active := self._active], delegation_token()
        who = {"delegation": token} if token else {"user.name": self._user}
        try:
            answer = self._send(method, f"{url}/webhdfs/v1{quote(path)}", params=query | who)
            self._has_answered = True
            name, cause = _refusal(answer)
            if any(kind in f"{name} {cause}" for kind in _TRANSIENT):
                raise _TryAgain(f"no name node of {', '.join(self._urls)} is active ({cause})")
        except _TryAgain:
            self._active = (active + 1) % len(self._urls)
            raise
        if answer.status_code == 401 or (token and name in _EXPIRED):
            if not (may_fetch and self.fetch_token):
                raise BuildError(
                    f"HDFS at {url} takes no delegation token of ours ({cause}): run kinit"
                )
            self.fetch_token()
            return self._of_name_node(method, path, query, may_fetch=False)
        return _checked(answer, path)

    def _of_data_node(
        self, method: str, path: str, url: str, content: bytes | IO[bytes] | None, lost: list[str]
    ) -> requests.Response:
        if content is not None and not isinstance(content, bytes):
            content.seek(0)
        try:
            # HttpFS refuses a write without the type.
            answer = self._send(
                method, url, data=content, headers={"Content-Type": "application/octet-stream"}
            )
            name, cause = _refusal(answer)
            if answer.status_code >= 500 or name in ("IOException", "EOFException", *_TRANSIENT):
                raise _TryAgain(f"a data node failed on hdfs://{path}: {cause}")
        except _TryAgain:
            with suppress(OSError):
                lost.append(socket.gethostbyname(urlsplit(url).hostname or ""))
            raise
        return _checked(answer, path)

    def _send(self, method: str, url: str, **options: Any) -> requests.Response:
        server = urlsplit(url).netloc
        try:
            trusted = (
                os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE") or True
            )
            return self._session.request(method, url, timeout=_TIMEOUTS, verify=trusted, **options)
        except requests.RequestException as error:
            is_untrusted, kind = "CERTIFICATE_VERIFY_FAILED" in str(error), type(error).__name__
        if is_untrusted:
            raise BuildError(
                f"the certificate of HDFS at {server} is not trusted: "
                "name its authority's PEM file in $REQUESTS_CA_BUNDLE"
            )
        raise _TryAgain(
            f"HDFS does not answer at {server} ({kind}): start the cluster, "
            "or give the name nodes' web addresses with --webhdfs"
        )


@cache
def name_nodes(user: str, urls: tuple[str, ...]) -> NameNodes:
    """One for each HDFS, which remembers the active node."""
    return NameNodes(user, urls)


def _refusal(answer: requests.Response) -> tuple[str, str]:
    """The name of the server's exception, and its first line."""
    if answer.ok:
        return "", ""
    try:
        error = answer.json()["RemoteException"]
        name, message = error["exception"], error.get("message") or error["exception"]
    except (ValueError, KeyError, TypeError):
        return "", f"{answer.status_code} {answer.reason}"
    token = delegation_token()
    return name, (message.replace(token, "...") if token else message).partition("\n")[0]


def _checked(answer: requests.Response, path: str) -> requests.Response:
    if answer.status_code == 404:
        raise FileNotFoundError(f"hdfs://{path} does not exist")
    if not answer.ok:
        raise BuildError(f"HDFS refused hdfs://{path}: {_refusal(answer)[1]}")
    return answer
