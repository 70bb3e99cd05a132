"""uvicorn's fast parser of HTTP, made to ignore an offer to upgrade to HTTP/2."""

import re

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_OFFER = b"upgrade: h2c"
_OFFER_LINE = re.compile(rb"\nupgrade:(?= ?h2c)", re.IGNORECASE)


class Http1Protocol(HttpToolsProtocol):
    """httptools drops the body of a request with `Upgrade: h2c`, which Java's client sends.

    So that header is renamed before the parser sees it. No JSON has such a line. h11 needs no help,
    but answers a quarter fewer short requests.
    """

    _before = b""  # the last line end, and what follows it if that may become the offer

    def data_received(self, data: bytes) -> None:
        """Holds back a last line that may be the start of the header."""
        data, passed = self._before + data, self._before[:1]
        _, end, last = data[-len(_OFFER) :].rpartition(b"\n")
        self._before = end + last if end and _OFFER.startswith(last.lower()) else b""
        data = _OFFER_LINE.sub(b"\nDecline:", data)
        super().data_received(data[len(passed) : len(data) - len(self._before[1:])])
