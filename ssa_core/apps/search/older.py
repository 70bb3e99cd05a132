"""Reads the documents out of an index of format 1 or 2, which is one file."""

import json
import mmap
import re
import struct
import zipfile
import zlib
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from ssa_core.apps.search.engine import Stored
from ssa_core.apps.search.storage import damaged
from ssa_core.io.documents import Record

_MAGIC, _SIZES, _BLOCK = b"SSA-INDEX\n", struct.Struct("<II"), 1 << 16


def older_documents(path: Path) -> tuple[str, Iterable[tuple[int, Record]], int]:
    """What names its model; each document with its number; and the next number."""
    with path.open("rb") as file:
        read = _format_2 if file.read(len(_MAGIC)) == _MAGIC else _format_1
    try:
        return read(path)
    except Exception:  # zipfile alone raises half a dozen kinds, by which bit is wrong.
        raise damaged(path) from None


def _format_1(path: Path) -> tuple[str, Iterable[tuple[int, Record]], int]:
    """Titles such as "a.txt:7" were only places."""
    with np.load(path) as stored:
        if stored.zip.testzip():  # numpy may stop before a checksum.
            raise zipfile.BadZipFile
        model, documents = json.loads(stored["ssa_index"].tobytes())
    records = [
        Record.of(t, text, "", {}, not re.search(r"(:| line )\d+$", t)) for t, text in documents
    ]
    return model, enumerate(records), len(records)


def _format_2(path: Path) -> tuple[str, Iterable[tuple[int, Record]], int]:
    """A head's size and checksum, the head in JSON, a checksum for each block, and the arrays."""
    with path.open("rb") as file:
        content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))[len(_MAGIC) :]
    (length, checksum), content = _SIZES.unpack_from(content), content[_SIZES.size :]
    head = json.loads(bytes(content[:length]))
    start = len(content) - head["size"]
    checksums, body = np.frombuffer(content[length:start], "<u4"), content[start:]
    blocks = (zlib.crc32(body[n * _BLOCK :][:_BLOCK]) for n in range(len(checksums)))
    if zlib.crc32(content[:start]) != checksum or [*blocks] != checksums.tolist():
        raise ValueError
    numbers, records, ends = (
        np.ndarray(shape, kind, body, at)
        for kind, shape, at in map(head["arrays"].get, ("numbers", "records", "record_ends"))
    )
    stored = (
        msgspec.json.decode(records[a:b].data, type=Stored) for a, b in pairwise(ends.tolist())
    )
    model, next_number = head["about"]
    return model, zip(numbers.tolist(), map(Stored.record, stored), strict=True), next_number
