"""WebHDFS's client against scripted servers. `tests/cluster/full` has the real ones."""

import base64
import io
import json
import runpy
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from jobs.errors import BuildError
from jobs.runtime import name_nodes, task_start
from jobs.runtime.tokens import OWN_FILE, delegation_token
from jobs.runtime.webhdfs import HdfsFile

STATUS = 200, {"FileStatus": {"length": 3}}


def refusal(status, name, message="no"):
    return status, {"RemoteException": {"exception": name, "message": message}}


def field(content):
    size = len(content)
    return (bytes([size]) if size < 128 else b"\x8e" + size.to_bytes(2, "big")) + content


def token(kind, identifier=b"someone"):
    return b"".join(map(field, (identifier, b"password", kind, b"service")))


def save(path, *tokens):
    path.write_bytes(b"HDTS\0" + bytes([len(tokens)]) + b"".join(field(b"a") + t for t in tokens))


@pytest.fixture(autouse=True)
def token_file(tmp_path, monkeypatch):
    monkeypatch.setenv(OWN_FILE, str(tmp_path / "token"))
    monkeypatch.setattr(name_nodes.time, "sleep", lambda _: None)
    name_nodes.name_nodes.cache_clear()
    return tmp_path / "token"


@pytest.fixture
def serve():
    """Starts a server that gives some answers in turn, and then repeats the last."""
    servers = []

    def start(*answers):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, body = answers[min(len(server.queries), len(answers) - 1)]
                server.queries.append(dict(parse_qsl(urlsplit(self.path).query)))
                server.bodies.append(self.rfile.read(int(self.headers["Content-Length"] or 0)))
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            do_PUT = do_GET

            def log_message(self, *_):
                pass

        servers.append(server := HTTPServer(("127.0.0.1", 0), Handler))
        server.url, server.queries, server.bodies = f"http://127.0.0.1:{server.server_port}", [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def file_on(*servers):
    return HdfsFile("me", tuple(server.url for server in servers), "/file")


def test_requests_follow_a_failover_and_stay_with_the_active_node(serve):
    standby = refusal(403, "StandbyException")
    first, second = serve(STATUS, standby), serve(standby, STATUS)
    assert [file_on(first, second).status() for _ in range(3)] == [{"length": 3}] * 3
    assert (len(first.queries), len(second.queries)) == (3, 3)


def test_two_standby_nodes_are_given_up_in_the_end(serve, monkeypatch):
    monkeypatch.setattr(name_nodes, "PATIENCE", 0)
    with pytest.raises(BuildError, match=r"no name node of .* is active"):
        file_on(*(serve(refusal(403, "StandbyException")) for _ in "12")).status()


def test_a_write_that_a_data_node_fails_goes_whole_to_another(serve):
    lost, good = serve(refusal(500, "IOException")), serve((201, {}))
    name_node = serve(*((200, {"Location": server.url}) for server in (lost, good)))
    file_on(name_node).write(io.BytesIO(b"all of it"))
    assert good.bodies == [b"all of it"]
    assert [query.get("excludedatanodes") for query in name_node.queries] == [None, "127.0.0.1"]


def test_the_driver_fetches_a_token_when_it_is_asked_for_one(serve, token_file):
    file = file_on(server := serve((401, {}), STATUS))
    file.name_nodes.fetch_token = lambda: save(token_file, token(b"HDFS_DELEGATION_TOKEN"))
    assert file.status() == {"length": 3}
    assert [{*query} - {"op"} for query in server.queries] == [{"user.name"}, {"delegation"}]


@pytest.mark.parametrize("name", ["InvalidToken", "AccessControlException"])
def test_an_error_does_not_repeat_the_token(serve, token_file, name):
    save(token_file, token(b"HDFS_DELEGATION_TOKEN"))
    with pytest.raises(BuildError, match=r"token \.\.\. is refused"):
        file_on(serve(refusal(403, name, f"token {delegation_token()} is refused"))).status()


def test_the_token_of_hdfs_is_found_among_a_tasks_others(token_file):
    wanted = token(b"HDFS_DELEGATION_TOKEN", b"x" * 300)
    save(token_file, token(b"mapreduce.job", b"y" * 200), wanted)
    assert base64.urlsafe_b64decode(delegation_token() + "==") == wanted
    save(token_file, token(b"mapreduce.job"))
    assert delegation_token() == ""


def test_a_name_node_that_hangs_for_longer_than_our_patience_is_passed_over(serve, monkeypatch):
    monkeypatch.setattr(name_nodes, "_TIMEOUTS", (10, 1))
    monkeypatch.setattr(name_nodes, "PATIENCE", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        urls = f"http://127.0.0.1:{silent.getsockname()[1]}", serve(STATUS).url
        assert name_nodes.NameNodes("me", urls).ask("GET", "/a").json() == STATUS[1]


def test_an_observer_gives_way_to_the_active_node(serve):
    observer = serve(refusal(403, "ObserverRetryOnActiveException"))
    assert file_on(observer, serve(STATUS)).status() == {"length": 3}


def test_no_request_goes_through_a_proxy(serve, monkeypatch):
    proxy, node = serve(STATUS), serve((200, {**STATUS[1], "Location": serve(STATUS).url}))
    monkeypatch.setenv("http_proxy", proxy.url)
    for name in "no_proxy", "NO_PROXY":
        monkeypatch.delenv(name, raising=False)
    assert file_on(node).status() == {"length": 3}
    monkeypatch.setenv("SSA_ERRORS", node.url)
    monkeypatch.setenv("SSA_USER", "me")
    monkeypatch.setattr(runpy, "run_path", lambda _: {"delegation_token": lambda: "secret"})
    task_start.report("A task's error")
    assert (len(node.queries), proxy.queries) == (2, [])
