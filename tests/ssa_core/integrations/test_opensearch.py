"""Against a mock that is busy. tests/cluster/opensearch has the tests on a real server."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opensearchpy import OpenSearch

from ssa_core.cli import main
from ssa_core.integrations.opensearch import Loaded, load, loading


class Busy(BaseHTTPRequestHandler):
    """Refuses the first bulk request, then each document once, and "bad" always."""

    def answer(self, status, body=None):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body or {}).encode())

    def do_HEAD(self):
        self.answer(401 if "Authorization" in self.headers else 404)

    def do_PUT(self):
        self.do_POST()

    def do_POST(self):
        lines = self.rfile.read(int(self.headers.get("Content-Length", 0))).splitlines()
        seen = self.server.seen
        if "_bulk" not in self.path:
            return self.answer(200)
        ids = [json.loads(line)["index"]["_id"] for line in lines[::2]] if seen else [None]
        items = []
        for id in ids:
            status = 400 if id == "bad" else 201 if id in seen else 429
            item = {"_id": id, "status": status, "result": "created", "error": {"reason": "no"}}
            items.append({"index": item})
        status = 200 if seen else 429
        seen += ids
        return self.answer(status, {"items": items})

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(loading, "FIRST_WAIT", 0)
    with HTTPServer(("127.0.0.1", 0), Busy) as own:
        own.seen = []
        threading.Thread(target=own.serve_forever, args=[0.01]).start()
        yield own
        own.shutdown()


def test_a_load_tries_again_and_names_what_is_rejected(server, named):
    client = OpenSearch(f"http://127.0.0.1:{server.server_port}")
    with pytest.warns(UserWarning, match="rejected 'bad': no"):
        loaded = load(client, "news", named, {"a": "comet", "bad": "zinc", "c": "leash"})
    assert loaded == Loaded(added=2, rejected=1)
    assert server.seen == [None, "a", "bad", "c", "a", "c"]


@pytest.mark.parametrize("index", ["news", "*", "a,b", "../_all"])
def test_an_error_shows_no_password_and_a_name_is_no_pattern(server, named, capsys, index):
    url = f"http://me:sesame@127.0.0.1:{server.server_port}"
    assert main(["opensearch", index, "comet", "--url", url, "--model", str(named.path)])
    (said,) = capsys.readouterr().err.splitlines()
    assert ("401" if index == "news" else "cannot name") in said
    assert "sesame" not in said
