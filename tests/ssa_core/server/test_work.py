"""The server stays up, and other machines need a token."""

import json
import random
import shutil
import signal
import socket
import string
import subprocess
import time
from http.client import HTTPConnection
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from ssa_core.cli import main
from ssa_core.server import running
from ssa_core.server.settings import THREADS
from ssa_core.text import caching
from tests.ssa_core.server.test_guard import JSON, PAIR, client_of
from tests.support.serving import served

JAVA = """
import java.net.URI;
import java.net.http.*;

class Call {
    public static void main(String[] url) throws Exception {
        var request = HttpRequest.newBuilder(URI.create(url[0]))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString("{\\"pairs\\": [[\\"zinc\\", \\"acid\\"]]}"));
        var client = HttpClient.newHttpClient();
        var asText = HttpResponse.BodyHandlers.ofString();
        for (int n = 0; n < 2; n++)
            System.out.println(client.send(request.build(), asText).statusCode());
    }
}
"""


def long_work():
    """Within all limits, and many minutes of work."""
    choices = random.Random(0).choices
    clauses = ["".join(choices(string.ascii_lowercase, k=5)) + "," for _ in range(4000)]
    answers = [" ".join(clauses[n:]) for n in range(20)]
    return json.dumps({"answers": answers, "keys": " ".join(reversed(clauses))})


def begin(url):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=120)
    connection.request("POST", "/grade", long_work(), JSON)
    return connection


def becomes_idle(process):
    watched = psutil.Process(process.pid)
    return any(watched.cpu_percent(0.3) < 10 for _ in range(100))


def test_work_stops_when_its_client_leaves_or_the_server_does(named):
    with served(named.path, "--max-seconds", 3600) as (url, process):
        connections = [begin(url) for _ in range(THREADS + 2)]
        assert requests.get(f"{url}/health").ok
        for connection in connections:
            connection.close()
        assert requests.post(f"{url}/senses", json={"name": "zinc"}, timeout=60).ok
        assert becomes_idle(process)
        assert requests.post(f"{url}/score", json=PAIR).json()["scores"] == [
            named.score("zinc", "acid")
        ]
        waiting = begin(url)
        assert requests.get(f"{url}/health").ok
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
        waiting.close()


def test_a_request_has_a_deadline(named):
    with served(named.path, "--max-seconds", 1) as (url, process):
        response = begin(url).getresponse()
        assert (response.status, b"limit of 1 seconds" in response.read()) == (504, True)
        assert becomes_idle(process)


@pytest.mark.parametrize("piece", [10_000, 1, 7])
def test_an_offer_of_http_2_is_passed_over(url, piece):
    body = json.dumps({"text": "upgrade: h2c"}).encode()
    request = (
        b"POST /embed HTTP/1.1\r\nConnection: Upgrade, HTTP2-Settings\r\nHost: localhost\r\n"
        b"Upgrade: h2c\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%b"
    ).replace(b"/embed", b"/link") % (len(body), body)
    with socket.create_connection(("127.0.0.1", urlsplit(url).port), 60) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for start in range(0, len(request), piece):
            connection.sendall(request[start : start + piece])
            time.sleep(0.002)  # so that each piece arrives alone
        assert connection.recv(12) == b"HTTP/1.1 200"


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a Java development kit")
def test_javas_own_client(url, tmp_path):
    (tmp_path / "Call.java").write_text(JAVA)
    out = subprocess.check_output(["java", tmp_path / "Call.java", f"{url}/score"], text=True)
    assert out.split() == ["200", "200"]


def test_a_probe_needs_no_host(url):
    def status(path):
        with socket.create_connection(("127.0.0.1", urlsplit(url).port), 60) as connection:
            connection.sendall(b"GET %b HTTP/1.0\r\n\r\n" % path)
            return int(connection.recv(12)[-3:])

    assert (status(b"/health"), status(b"/model")) == (200, 400)


def test_an_allowed_host_may_have_a_port(named):
    client = client_of(named, hosts=("ours.test:8000", "[fd00::1]:80"))
    assert all(
        client.get("/model", headers={"Host": h}).is_success
        for h in ("ours.test:8000", "[fd00::1]")
    )


def test_beyond_loopback_a_token_is_made_and_printed(named, monkeypatch, capsys):
    """The socket stays on loopback, and is only said to be elsewhere."""
    started = []
    monkeypatch.delenv("SSA_TOKEN", raising=False)
    monkeypatch.setattr(running, "serve", lambda settings, *_: started.append(settings.token))
    for address in "127.0.0.1", "0.0.0.0", "0.0.0.0":
        monkeypatch.setattr(running, "address_of", lambda _, own=address: ip_address(own))
        assert main(["serve", "--port", "0", "--model", str(named.path)]) == 0
    local, first, second = started
    assert (local, len(first) >= 32, first != second) == ("", True, True)
    assert first in capsys.readouterr().out


def test_a_cache_holds_few_long_keys():
    cache = caching.bounded(len, 10_000)
    for n in range(1000):
        cache((f"{n}".ljust(10_000),))
    assert 0 < cache.cache_info().currsize * 10_000 <= caching.MOST_CHARACTERS + 10_000
