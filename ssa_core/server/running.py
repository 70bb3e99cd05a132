"""Listens, and runs the app in one process or several."""

import ipaddress
import os
import signal
import socket
import sys
import tempfile
from contextlib import suppress

import msgspec
import uvicorn
from fastapi import FastAPI

from ssa_core.errors import UsageError
from ssa_core.server.app import create_app
from ssa_core.server.protocol import Http1Protocol
from ssa_core.server.settings import Settings

SETTINGS = "SSA_SERVE_SETTINGS"  # in the environment of workers
STOPPING_SECONDS = 1  # that requests may still take after Ctrl-C


def listening(host: str, port: int) -> socket.socket:
    """Port 0 is any free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        server = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise UsageError(
            f"cannot listen on {host}, port {port} ({cause}): give another --host or --port"
        ) from None
    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Connections inherit it.
    return server


def address_of(server: socket.socket) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    """That on which it listens."""
    return ipaddress.ip_address(server.getsockname()[0])


def url_of(server: socket.socket) -> str:
    """At which this machine reaches it."""
    address, port = address_of(server), server.getsockname()[1]
    host = (
        "localhost"
        if address.is_unspecified
        else f"[{address}]"
        if address.version == 6
        else address
    )
    return f"http://{host}:{port}/"


def serve(settings: Settings, server: socket.socket, workers: int) -> None:
    """Until a signal ends it. Each worker maps the model's files, so all share their pages."""
    os.environ[SETTINGS] = msgspec.json.encode(settings).decode()
    # Uvicorn raises the signal again when it is done, and the caller must still clean up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        uvicorn.run(
            f"{__name__}:worker_app",
            factory=True,
            fd=server.fileno(),
            workers=workers,
            http=Http1Protocol,
            ws="none",
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=STOPPING_SECONDS,
        )


def worker_app() -> FastAPI:
    """What uvicorn calls in each worker."""
    sys.setswitchinterval(0.001)  # A busy thread then lets short requests through sooner.
    settings = msgspec.json.decode(os.environ[SETTINGS], type=Settings)
    tempfile.tempdir = settings.scratch  # The command clears that, however a worker ends.
    return create_app(settings)
