"""Fetches a pack with pooch, which shows a bar, checks the hash, and leaves no half of a file."""

import io
import logging
import shutil
from pathlib import Path
from typing import Any

import pooch
import requests

from ssa_core.errors import ModelError

TIMEOUT_SECONDS = 60  # of silence


class _BoundedFile(io.FileIO):
    """A server may send without end. A pack that fills half the disk could not be unpacked."""

    def __init__(self, name: str) -> None:
        super().__init__(name, "w")
        self._most = shutil.disk_usage(name).free // 2

    def write(self, content: Any) -> int:
        if self.tell() + len(content) > self._most:
            raise ModelError(
                "the download is over half the disk's free space: "
                "make room, or set $XDG_CACHE_HOME to another disk"
            )
        return super().write(content)


def download(url: str, shown: str, path: Path, sha256: str | None) -> None:
    """`shown` is what messages call the URL."""

    def is_of_others(record: logging.LogRecord) -> bool:
        return path.name not in record.getMessage()

    def fetch(url: str, target: str, files: object) -> None:
        get = pooch.HTTPDownloader(progressbar=True, chunk_size=1 << 18, timeout=TIMEOUT_SECONDS)
        with _BoundedFile(target) as file:
            get(url, file, files)

    files = pooch.create(path.parent, "", registry={path.name: sha256}, urls={path.name: url})
    pooch.get_logger().addFilter(is_of_others)  # It would print the whole URL.
    try:
        files.fetch(path.name, downloader=fetch)
    except requests.RequestException as error:
        answer = error.response
        cause = type(error).__name__ if answer is None else f"{answer.status_code} {answer.reason}"
        raise ModelError(f"cannot download {shown} ({cause}): check the address") from None
    except ValueError:
        raise ModelError(f"{shown} does not have the SHA-256 hash {sha256}") from None
    finally:
        pooch.get_logger().removeFilter(is_of_others)
