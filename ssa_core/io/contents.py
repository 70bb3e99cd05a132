"""Tells what an existing file holds, so that an output replaces only its own kind."""

import lzma
import re
import zlib
from enum import Enum
from pathlib import Path

from ssa_core.io.files import kind_of, open_packed
from ssa_core.io.workbooks import holds_only_values

INDEX_MANIFEST = "ssa-index"  # in the folder that is a search index


class Content(Enum):
    """What we write. Each value is what a message calls it."""

    TABLE = "a table in text"
    WORKBOOK = "a workbook of one sheet with plain values"
    JSON_LINES = "JSON lines"
    PAGE = "a page that we wrote"
    PLOT = "a plot"
    INDEX = "a search index"
    CLASSIFIER = "a saved classifier"
    PACK = "a pack"
    FLAT = "a flat model"
    GDBM = "a gdbm file"
    NPZ = "a sparse matrix"
    NPY = "a matrix"
    WORD2VEC = "word vectors"
    TEXT = "plain text"


_ZIP_STARTING_WITH = rb"PK\x03\x04.{26}"
_SIGNATURES = {
    Content.INDEX: rb"SSA-INDEX\n|PK.{,50}ssa_index\.npy",
    Content.CLASSIFIER: rb'\{\s*"kind": ?"ssa-classifier"',
    Content.PACK: _ZIP_STARTING_WITH + rb"manifest\.json",
    Content.NPZ: _ZIP_STARTING_WITH + rb"indices\.npy",
    Content.NPY: rb"\x93NUMPY",
    Content.FLAT: rb"ssa-flat \d",
    Content.GDBM: rb"[\xcd-\xd1]\x9a\x57\x13",
    Content.WORD2VEC: rb"\d+ \d+\n",
    Content.PLOT: rb"%PDF-1\.4\n%\xac\xdc \xab\xba",  # matplotlib's PDF, and no document's
    Content.PAGE: rb'<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n<meta http-eq',
    Content.JSON_LINES: rb'\{"(ssa id|id|title|score|group)": '
    rb'([^\n]*("(mentions|text|tag|term)": |\Z)|("[^"\n]*"|\d+)\}\n)',
    Content.TABLE: rb"(\xef\xbb\xbf)?(ssa id|id|score|group)\t|[^\0]*[\t,;|][01]\.\d{6}[\t,;|\n]",
}
_PICTURES = ".png .svg .svgz .jpg .jpeg .gif .webp .avif .tif .tiff .eps .ps .pgf .raw .rgba"
ENDINGS = {
    **dict.fromkeys([".csv", ".tsv"], Content.TABLE),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], Content.JSON_LINES),
    **dict.fromkeys([".html", ".htm"], Content.PAGE),
    ".xlsx": Content.WORKBOOK,
}


def content_of(path: Path) -> Content | None:
    """By how it starts, or else by its ending. None is anything that we never write."""
    if path.is_dir():
        return Content.INDEX if (path / INDEX_MANIFEST).is_file() else None
    start = _start_of(path)
    if start.startswith(b"PK\3\4") and holds_only_values(path):
        return Content.WORKBOOK
    for content, signature in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return content
    if path.suffix.lower() in _PICTURES.split():
        # A photo or a drawing has no mark of matplotlib's.
        is_marked = b"atplotlib" in start or path.suffix.lower() not in (".png", ".svg")
        return Content.PLOT if is_marked and b"Exif" not in start else None
    is_page = (
        re.search(rb"<(?:html|body|p|div)\b", start[:1024], re.I) and start.lstrip()[:1] == b"<"
    )
    if b"\0" in start or start.startswith(b"%PDF") or is_page or kind_of(path) == ".json":
        return None
    return ENDINGS.get(kind_of(path), Content.TEXT)


def is_index(path: Path) -> bool:
    """A folder, or the file of an older format."""
    return (path.is_file() or path.is_dir()) and content_of(path) is Content.INDEX


def _start_of(path: Path) -> bytes:
    try:
        with open_packed(path) as file:
            return file.read(1 << 16)
    except (EOFError, OSError, zlib.error, lzma.LZMAError):  # A pack or an index may have any name.
        with path.open("rb") as file:
            return file.read(1 << 16)
