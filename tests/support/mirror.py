"""A dump server on loopback, laid out as Wikimedia's is."""

import hashlib
import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer


class Mirror(HTTPServer):
    """`faults` holds what goes wrong with the next requests for a dump: "cut", or a status."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.requests, self.faults, self.ranges = {}, [], [], True
        self.retry_after = "0"
        self.gone = self.closed = ()  # the beginnings of paths

    def add_dump(self, date, content, status="done", wiki="testwiki"):
        name = f"{wiki}-{date}-pages-articles-multistream.xml.bz2"
        facts = {"size": len(content), "sha1": hashlib.sha1(content).hexdigest()}
        index = name.replace(".xml", "-index.txt")
        job = {"status": status, "files": {name: facts, index: facts}}
        listing = json.dumps({"jobs": {"articlesmultistreamdump": job}, "version": "0.8"})
        self.files[f"/{wiki}/{date}/dumpstatus.json"] = listing.encode()
        self.files[f"/{wiki}/{date}/{name}"] = content
        return f"/{wiki}/{date}/{name}"

    def add_page_props(self, date, content, wiki="testwiki"):
        name, status = f"{wiki}-{date}-page_props.sql.gz", f"/{wiki}/{date}/dumpstatus.json"
        facts = {"size": len(content), "sha1": hashlib.sha1(content).hexdigest()}
        listing = json.loads(self.files.get(status, '{"jobs": {}}'))
        listing["jobs"]["pagepropstable"] = {"status": "done", "files": {name: facts}}
        self.files |= {status: json.dumps(listing).encode(), f"/{wiki}/{date}/{name}": content}
        return f"/{wiki}/{date}/{name}"

    def add_export(self, date, content, wiki="testwiki"):
        folder = f"/other/mediawiki_content_current/{wiki}/{date}/xml/bzip2"
        name = f"{wiki}-{date}-p1p9.xml.bz2"
        sums = f"{hashlib.sha256(content).hexdigest()}  {name}\n"
        self.files |= {f"{folder}/SHA256SUMS": sums.encode(), f"{folder}/{name}": content}

    def is_gone(self, path):
        return path.startswith(self.gone)

    def content(self, path):
        below = {p[len(path) :].split("/")[0] for p in self.files if p.startswith(path)}
        listing = "".join(f'<a href="{name}/">{name}/</a>\n' for name in below).encode()
        return listing if path.endswith("/") else self.files.get(path)


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        content = self.server.content(self.path)
        self.send_response(410 if self.server.is_gone(self.path) else 200 if content else 404)
        self.send_header("Content-Length", str(len(content or b"")))
        self.end_headers()

    def do_GET(self):
        mirror, content = self.server, self.server.content(self.path)
        mirror.requests.append((self.path, self.headers))
        is_large = self.path.endswith((".bz2", ".ssa"))
        fault = mirror.faults.pop(0) if mirror.faults and is_large else None
        fault = 410 if mirror.is_gone(self.path) else fault
        if self.path.startswith(mirror.closed):
            fault = 403
        if fault == 429:
            self.send_response(429)
            self.send_header("Retry-After", mirror.retry_after)
            self.end_headers()
            return
        if not content or isinstance(fault, int):
            self.send_error(fault or 404)
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) * mirror.ranges
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(content) - start))
        self.send_header("ETag", hashlib.sha1(content).hexdigest())
        self.end_headers()
        with suppress(ConnectionError):  # A client may want only the headers.
            self.wfile.write(content[start : start + 70_000] if fault else content[start:])

    def log_message(self, *_):
        pass
