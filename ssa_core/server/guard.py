"""What every request passes before a route sees it. Plain ASGI, since it is on every path."""

import asyncio
import hmac
import ipaddress
import re
from base64 import b64decode
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ssa_core.server.settings import BODY_SECONDS, Settings

LOOPBACK = ("localhost", "127.0.0.1", "::1")
FORM = "application/x-www-form-urlencoded"

_FORM_ROUTE = re.compile(r"/v1/projects/[^/]+/suggest")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+?)\.?)(?::\d*)?")
_PUBLIC = re.compile(r"/(health|openapi\.json|page/[^/]+)?")  # None tells anything of the model.


def refusal(error: HTTPException) -> JSONResponse:
    """Every error has this form."""
    detail = error.detail.encode(errors="replace").decode()
    return JSONResponse({"detail": detail}, error.status_code, error.headers)


class Guard:
    """Refuses a strange host, a wrong token, a large body, or one request too many."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings, self._waiting = app, settings, 0
        self._hosts = {*LOOPBACK, *(_name_in(host) or host.lower() for host in settings.hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Passes the request on, or answers it."""
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, is_work = Headers(scope=scope), scope["method"] == "POST"
        self._waiting += is_work
        try:
            if "host" in headers or scope["path"] != "/health":  # A probe may send none.
                self._check_host(headers.get("host", ""))
            if self._settings.token and not _PUBLIC.fullmatch(scope["path"]):
                self._check_token(headers.get("authorization", ""))
            if is_work:
                _check_type(scope["path"], headers)
                receive = await self._whole_body(headers, receive)
        except HTTPException as error:
            await refusal(error)(scope, receive, send)
        else:
            await self._app(scope, receive, send)
        finally:
            self._waiting -= is_work

    def _check_host(self, header: str) -> None:
        """Another site's page could otherwise reach a private server, by DNS rebinding."""
        host = _name_in(header)
        if host not in self._hosts and not (self._settings.any_address and _is_address(host)):
            raise HTTPException(400, "this server is not known by that Host: see --allow-host")

    def _check_token(self, header: str) -> None:
        """Annif can send it only as the password in an address."""
        scheme, _, token = header.partition(" ")
        if scheme.lower() == "basic":
            with suppress(ValueError):
                scheme, token = "bearer", b64decode(token).decode("latin-1").partition(":")[2]
        is_right = hmac.compare_digest(
            token.strip().encode("latin-1"), self._settings.token.encode()
        )
        if not (is_right and scheme.lower() == "bearer"):
            advice = "send the server's token as `Authorization: Bearer TOKEN`"
            raise HTTPException(401, advice, {"WWW-Authenticate": "Bearer"})

    async def _whole_body(self, headers: Headers, receive: Receive) -> Receive:
        """Reads it, and gives what hands it on."""
        limits = self._settings.limits
        if self._waiting > limits.waiting:
            advice = f"the limit of {limits.waiting:,} waiting requests is reached: try again soon"
            raise HTTPException(503, advice, {"Retry-After": "1"})
        body, is_open, declared = bytearray(), True, int(headers.get("content-length", 0))
        try:
            async with asyncio.timeout(BODY_SECONDS):
                while is_open and max(declared, len(body)) <= limits.body:
                    message = await receive()
                    body += message.get("body", b"")
                    is_open = message.get("more_body", False)
        except TimeoutError:
            advice = f"the body took over {BODY_SECONDS} seconds to arrive"
            raise HTTPException(408, advice, {"Connection": "close"}) from None
        if max(declared, len(body)) > limits.body:
            raise HTTPException(413, f"the body is over the limit of {limits.body:,} bytes")
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        return again


def _check_type(path: str, headers: Headers) -> None:
    """A page of another site cannot send JSON. It can send a form, but its browser says so."""
    kind = headers.get("content-type", "").partition(";")[0].strip().lower()
    if not _FORM_ROUTE.fullmatch(path):
        if kind != "application/json":
            raise HTTPException(415, "send JSON, with `Content-Type: application/json`")
    elif "origin" in headers or headers.get("sec-fetch-site", "none") != "none":
        raise HTTPException(403, "this route is for programs: a page must send JSON to /tag")
    elif kind != FORM:
        raise HTTPException(415, f"send form fields, with `Content-Type: {FORM}`")


def _name_in(host: str) -> str:
    """Without any port, which a proxy or a container may change. "" if it is no host."""
    found = _HOST.fullmatch(host.lower())
    return (found[1] or found[2]) if found else ""


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
