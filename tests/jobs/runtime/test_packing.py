import json
import subprocess
import tarfile
import threading
import venv
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from jobs.runtime.packing import pack_environment

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    """Runs code as a task does: on a bare interpreter, beside the unpacked environment."""
    folder = tmp_path_factory.mktemp("node")
    pack_environment(folder / "env.tar", "here")
    with tarfile.open(folder / "env.tar") as archive:
        archive.extractall(folder / "env", filter="data")
    venv.create(folder / "bare", symlinks=True)

    def run(code, **env):
        command = [folder / "bare/bin/python", "-c", code]
        env["PYTHONPATH"] = "env"
        return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)

    run.folder = folder
    return run


def test_a_bare_interpreter_imports_every_job(node):
    result = node("import jobs.cli.build, jobs.cli.bridge, jobs.cli.score_pairs, scipy.sparse")
    assert (result.returncode, result.stderr) == (0, "")


def test_another_interpreter_is_reported_to_the_driver(node):
    received = []

    class NameAndDataNode(BaseHTTPRequestHandler):
        def do_PUT(self):
            received.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"Location": url}).encode())

    with HTTPServer(("127.0.0.1", 0), NameAndDataNode) as server:
        url = f"http://127.0.0.1:{server.server_port}/errors"
        threading.Thread(target=server.serve_forever).start()
        (node.folder / "env/made-for.json").write_text('["cpython-27", "linux", "sparc"]')
        result = node("print('ran')", SSA_ERRORS=url, SSA_USER="me")
        server.shutdown()
    assert (result.returncode, result.stdout) == (1, "")
    assert b"packed for cpython-27 linux sparc: pass --python-bin" in received[-1]
