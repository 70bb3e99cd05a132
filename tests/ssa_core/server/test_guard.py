"""The host, the token, the limits and the workers, on real servers on loopback."""

import asyncio
import json
import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
import requests
from starlette.testclient import TestClient

from ssa_core import Model
from ssa_core.cli import main
from ssa_core.server import guard
from ssa_core.server.app import create_app
from ssa_core.server.settings import Settings
from tests.support.serving import served

PAIR = {"pairs": [["zinc", "acid"]]}
JSON = {"Content-Type": "application/json"}


def client_of(model, **settings):
    app = create_app(Settings(str(model.path), model.languages, **settings))
    return TestClient(app, "http://localhost", raise_server_exceptions=False)


def begun(url, length):
    """A request whose body has not come yet."""
    connection = HTTPConnection(urlsplit(url).netloc, timeout=60)
    connection.request("POST", "/score", headers=JSON | {"Content-Length": str(length)})
    return connection


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((host, 200) for host in ("localhost:1", "LOCALHOST.", "127.0.0.1", "[::1]:8000")),
        *(
            (host, 400)
            for host in ("other.test", "localhost.other.test", "10.1.2.3", "", "a@localhost")
        ),
    ],
)
def test_only_our_own_host_is_answered(url, host, status):
    assert url.startswith("http://127.0.0.1:")
    assert requests.get(f"{url}/health", headers={"Host": host}).status_code == status


def test_an_open_server_takes_addresses_and_the_names_that_it_is_given(named):
    client = client_of(named, hosts=("Ours.test",), any_address=True)
    hosts = "ours.test:80", "10.1.2.3:80", "other.test"
    assert [client.get("/health", headers={"Host": h}).status_code for h in hosts] == [
        200,
        200,
        400,
    ]


def test_a_form_of_another_site_cannot_post(url):
    assert (
        requests.post(
            f"{url}/score", json.dumps(PAIR), headers={"Content-Type": "text/plain"}
        ).status_code
        == 415
    )


def test_a_large_body_is_refused_before_it_is_sent_or_as_it_comes(url):
    assert begun(url, 10**12).getresponse().status == 413
    chunks = (b" " * 100_000 for _ in range(41))
    assert requests.post(f"{url}/score", chunks, headers=JSON).status_code == 413


def test_a_body_that_never_comes_gives_its_place_up(named, monkeypatch):
    monkeypatch.setattr(guard, "BODY_SECONDS", 0.01)
    sent, headers = [], [(b"host", b"localhost"), (b"content-type", b"application/json")]

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "method": "POST", "path": "/score", "headers": headers}
    guarded = guard.Guard(None, Settings("", named.languages))
    with ThreadPoolExecutor() as thread:  # Playwright may hold this thread's loop.
        thread.submit(asyncio.run, guarded(scope, asyncio.Event().wait, send)).result()
    assert sent[0]["status"] == 408


def test_a_token_and_a_short_queue(named, tmp_path):
    (tmp_path / "token").write_text("s3cret\r\n", "utf-8-sig")
    with served(named.path, "--token-file", tmp_path / "token", "--max-waiting", 2) as (url, _):

        def status(token):
            return requests.post(f"{url}/score", json=PAIR, headers={"Authorization": token})

        tokens = "", "Bearer wrong", "Bearer s3crét", "Basic s3cret", "Bearer s3cret"
        assert [status(token).status_code for token in tokens] == [401, 401, 401, 401, 200]
        paths = "/", "/health", "/openapi.json", "/page/main.js", "/model"
        assert [requests.get(url + path).status_code for path in paths] == [200] * 4 + [401]
        assert requests.get(f"{url}/openapi.json").json()["security"] == [{"token": []}]

        body, waiting = json.dumps(PAIR).encode(), []
        for _ in range(2):
            waiting.append(connection := HTTPConnection(urlsplit(url).netloc, timeout=60))
            headers = JSON | {"Content-Length": str(len(body)), "Authorization": tokens[-1]}
            connection.request("POST", "/score", headers=headers)
        assert requests.get(f"{url}/health").json() == {"status": "ok"}
        refused = status(tokens[-1])
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        waiting[0].send(body)
        assert waiting[0].getresponse().status == 200
        assert status(tokens[-1]).status_code == 200
        waiting[1].close()


def test_a_slow_request_holds_up_no_other(named, monkeypatch):
    started, finish = threading.Event(), threading.Event()
    monkeypatch.setattr(Model, "matrix", lambda *_, **__: (started.set(), finish.wait(60), 1 / 0))
    with client_of(named) as client, ThreadPoolExecutor() as threads, ExitStack() as stack:
        stack.callback(finish.set)
        slow = threads.submit(client.post, "/matrix", json={"rows": ["zinc"]})
        assert started.wait(60)
        assert client.post("/score", json=PAIR).status_code == 200
        assert client.post("/explain", json={"a": "zinc", "b": "acid"}).status_code == 200
        assert not slow.done()
    assert (slow.result().status_code, [*slow.result().json()]) == (500, ["detail"])


def test_workers_map_the_same_files_and_leave_nothing_behind(named, tmp_path):
    (tmp_path / "lines.txt").write_text("molten zinc\na lunar eclipse\n")
    (scratch := tmp_path / "scratch").mkdir()
    flags, env = ("--workers", 2, "--index", tmp_path / "lines.txt"), {"TMPDIR": str(scratch)}
    with served(named.path, *flags, env=os.environ | env) as (url, process):
        assert (
            requests.post(f"{url}/search", json={"query": "comet"}).json()["hits"][0]["number"] == 1
        )
        children = psutil.Process(process.pid).children()
        if hasattr(psutil.Process, "memory_maps"):
            mapped = [own.path for child in children for own in child.memory_maps()]
            assert any(path.startswith(str(named.path)) for path in mapped)
            assert any(path.startswith(str(scratch)) for path in mapped)
    assert (process.returncode, os.listdir(scratch)) == (0, [])
    assert not psutil.wait_procs(children, timeout=20)[1]


def test_what_stops_a_start_is_said_in_one_line(named, index, tmp_path, capsys, monkeypatch):
    def said(*flags):
        assert main(["serve", "--model", str(named.path), *map(str, flags)])
        (line,) = capsys.readouterr().err.splitlines()
        return line

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in said("--port", taken.getsockname()[1])
    assert "--port" in said("--port", 70_000)
    assert "missing.index" in said("--port", 0, "--index", "missing.index")
    index.save(saved := tmp_path / "notes.index")
    for columns in "notes=text", "other=text":
        assert "--columns names" in said("--port", 0, "--index", saved, "--columns", columns)
    monkeypatch.setenv("SSA_TOKEN", "")
    assert "must hold a token" in said("--port", 0)
