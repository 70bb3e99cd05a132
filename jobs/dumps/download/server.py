"""Talks to a dump server by Wikimedia's rules: a named agent, one connection, patient retries."""

from ssa_core import __version__
from ssa_core.store.download import MISSING, Client

WIKIMEDIA = "https://dumps.wikimedia.org"


class Server:
    """Wikimedia's dump server, or a mirror of it."""

    def __init__(self, url: str, contact: str = "") -> None:
        self.url = url.rstrip("/")
        about = f" ({contact.encode('ascii', 'backslashreplace').decode()})" if contact else ""
        advice = "pass --contact EMAIL, or try another --mirror"
        self.client = Client(advice, f"salient-semantic-analysis-bot/{__version__}{about}")

    def text(self, path: str) -> str:
        """A listing or a status file, or "" if there is none."""
        with self.client.get(f"{self.url}/{path}", also=MISSING) as response:
            return response.text if response.ok else ""

    def size(self, path: str) -> int | None:
        """A file's bytes, if the server tells them. None of them is fetched."""
        with self.client.get(f"{self.url}/{path}", method="HEAD", also=(405, 501)) as response:
            length = response.headers.get("Content-Length", "")
            return int(length) if response.ok and length.isdecimal() else None
