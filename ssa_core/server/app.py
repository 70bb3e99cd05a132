"""The ASGI app: the routes and the page behind the guard, with every error as JSON."""

import logging
import warnings
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from ssa_core import __version__
from ssa_core.apps.classification import Classifier
from ssa_core.apps.tagging import Vocabulary
from ssa_core.errors import ModelError, SSAError, UnknownWordWarning, UsageError
from ssa_core.model import Model
from ssa_core.server.annif import AnnifRoutes
from ssa_core.server.guard import Guard, refusal
from ssa_core.server.indexes import ServedIndex
from ssa_core.server.responses import Error
from ssa_core.server.routes import Routes
from ssa_core.server.settings import Settings
from ssa_core.server.work import Workers

log = logging.getLogger("uvicorn.error")

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
_REFUSALS = {
    400: "The Host header is not one of the server's.",
    401: "The token is missing or wrong.",
    403: "A web page has sent a form.",
    409: "The model is of format 1, and has no names.",
    413: "A text, a list or the body is over its limit.",
    415: "The body is not sent as application/json.",
    422: "A field is missing, unknown, or has a value that cannot be used.",
    503: "Too many requests are waiting. Try again after Retry-After.",
    504: "The request has taken too long, and is stopped. Send it in smaller parts.",
}


def create_app(settings: Settings) -> FastAPI:
    """Opens the model and the other files."""
    # Responses name the unknown words, and Python would remember each warning for ever.
    warnings.simplefilter("ignore", UnknownWordWarning)
    model, limits = Model(settings.model, settings.languages), settings.limits
    indexes = {
        name: ServedIndex(model, Path(path), Path(settings.scratch, f"copy-{number}"))
        for number, (name, path) in enumerate(settings.indexes.items())
    }
    vocabularies = {
        name: Vocabulary.read(model, path, settings.encoding, settings.sheet)
        for name, path in settings.vocabularies.items()
    }
    classifiers = {
        name: Classifier.load(model, path) for name, path in settings.classifiers.items()
    }
    app = FastAPI(
        title="Salient Semantic Analysis",
        version=__version__,
        description=f"How related words and texts are, and why. A text may have {limits.text:,} "
        f"characters, a list {limits.batch:,} items, and a body {limits.body:,} bytes.",
        responses={code: {"model": Error, "description": d} for code, d in _REFUSALS.items()},
        docs_url=None,  # Those pages load their scripts from other hosts.
        redoc_url=None,
    )
    workers = Workers(limits.seconds)
    Routes(model, indexes, vocabularies, classifiers, limits, workers).add_to(app.router)
    AnnifRoutes(model, vocabularies, limits, workers).add_to(app.router)
    _add_page(app)
    if settings.token:
        description = app.openapi()  # It is kept, so these stay in it.
        description["components"]["securitySchemes"] = {
            "token": {"type": "http", "scheme": "bearer"}
        }
        description["security"] = [{"token": []}]

    async def as_json(_: Request, error: Exception) -> Response:
        return refusal(_as_http(error, model))

    for kind in (HTTPException, RequestValidationError, SSAError, Exception):
        app.add_exception_handler(kind, as_json)
    app.add_middleware(Guard, settings=settings)
    return app


def _add_page(app: FastAPI) -> None:
    """Each file is read now and gets a route, so no request names one."""

    def add(address: str, file: Path) -> None:
        content = file.read_bytes()

        async def send(_: Request) -> Response:
            return Response(content, headers=_PAGE_HEADERS, media_type=_TYPES[file.suffix])

        app.add_route(address, send, include_in_schema=False)

    for file in Path(__file__).with_name("page").iterdir():
        if file.suffix in _TYPES:
            add("/" if file.suffix == ".html" else f"/page/{file.name}", file)


def _as_http(error: Exception, model: Model) -> HTTPException:
    if isinstance(error.__cause__, UnicodeError | RecursionError):  # FastAPI makes a 400 of these.
        return HTTPException(422, "the body is not JSON in UTF-8, or is nested too deeply")
    if isinstance(error, HTTPException):
        if error.detail in ("Not Found", "Method Not Allowed"):
            error.detail += ": /openapi.json lists the routes, and most take a POST"
        return error
    if isinstance(error, RequestValidationError):
        return HTTPException(422, "; ".join(map(_fault_in_words, error.errors()[:3])))
    if isinstance(error, UsageError):
        return HTTPException(422, str(error))
    if isinstance(error, ModelError) and str(model.path) not in str(error):
        return HTTPException(409, str(error))
    if isinstance(error, SSAError):  # A damaged file's path is no client's business.
        log.error("%s", error)
    return HTTPException(500, "the server failed: its log says why")


def _fault_in_words(fault: Any) -> str:
    if fault["type"] == "json_invalid":
        return f"the body is not JSON: {fault['ctx']['error']} at character {fault['loc'][-1]}"
    place = ".".join(map(str, fault["loc"][1:]))[:80]
    return f"{place or 'the body'}: {fault['msg'].replace('valid tuple', 'list of two')}"
