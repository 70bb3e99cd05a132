"""The formats that a library reads: workbooks, HTML, PDF and Word. Each is imported when needed."""

import logging
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ssa_core.errors import FileError, SSAError, needs
from ssa_core.io.files import open_packed

MAX_UNPACKED, MAX_CELLS = 256 << 20, 30_000_000

WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}

_EXTENT = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_BREAK = "\u2029"  # A line break in HTML's source is only a space.
_BLOCKS = (
    "address article aside blockquote br caption dd div dt figcaption footer h1 h2 h3 h4 h5 h6 "
    "header hr li main nav option p pre section td th tr"
)


def read_workbook(path: Path, sheet: str | None) -> Iterator[list[str]]:
    """The cells of the sheet of a name or a number from 1; by default of the first that has any."""
    from python_calamine import CalamineWorkbook

    with _reading(path, "a workbook"), CalamineWorkbook.from_path(path) as book:
        names = book.sheet_names
        if sheet is None:
            filled = [name for name in names if book.get_sheet_by_name(name).height] or names
            if (sheet := filled[0]) != filled[-1]:
                others = ", ".join(map(repr, filled[1:]))
                message = f"{path}: only the sheet {sheet!r} is read; --sheet chooses {others}"
                warnings.warn(message, stacklevel=1)
        known = {str(n): name for n, name in enumerate(names, 1)} | {n.casefold(): n for n in names}
        if sheet.casefold() not in known:
            raise FileError(f"{path} has no sheet {sheet!r}: it has {', '.join(map(repr, names))}")
        rows = book.get_sheet_by_name(known[sheet.casefold()]).to_python(skip_empty_area=False)
    return ([*map(_shown, row)] for row in rows)


def html_prose(source: str | bytes) -> tuple[str, str]:
    """The title and the text, with a line for each block. Bytes name their own encoding."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(source, encoding=isinstance(source, bytes))
    title = found.text() if (found := page.css_first("title")) else ""
    page.strip_tags(["script", "style", "title"])
    for block in page.css(",".join(_BLOCKS.split())):
        block.insert_before(_BREAK)
        block.insert_after(_BREAK)
    lines = (
        " ".join(line.split()) for line in (page.body.text() if page.body else "").split(_BREAK)
    )
    return " ".join(title.split()), "\n".join(filter(None, lines))


def read_html(path: Path) -> tuple[str, str]:
    """The title and the text."""
    with _reading(path, "HTML"), open_packed(path) as file:
        if len(source := file.read(MAX_UNPACKED // 8 + 1)) > MAX_UNPACKED // 8:
            raise FileError(f"{path} is over the limit of {MAX_UNPACKED >> 23} MB for HTML")
        title, text = html_prose(source)
    if "\ufffd" in text:
        warnings.warn(f"{path} has letters that cannot be read: save it as UTF-8", stacklevel=1)
    return title, text


def read_pdf(path: Path) -> tuple[str, str]:
    """No title, since a PDF's is mostly that of a template; and the text."""
    with needs("documents", f"the PDF {path}"):
        from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    with _reading(path, "a PDF"):
        pages = [page.extract_text() for page in PdfReader(path).pages]
    if not "".join(pages).strip():
        raise FileError(f"{path} is a PDF with no text: if it is a scan, run OCR on it first")
    if blank := sum(not page.strip() for page in pages):
        warnings.warn(f"{path}: {blank} of its {len(pages)} pages have no text", stacklevel=1)
    return "", "\n".join(pages)


def read_word(path: Path) -> tuple[str, str]:
    """No title; and the text, with tables and footnotes."""
    with needs("documents", f"the Word file {path}"):
        import mammoth

    with _reading(path, "a Word file"), path.open("rb") as file:
        return html_prose(mammoth.convert_to_html(file, convert_image=lambda _: []).value)


@contextmanager
def _reading(path: Path, kind: str) -> Iterator[None]:
    """Refuses a zip that is too large. Whatever a library raises of a bad file becomes one line."""
    path.open("rb").close()  # The system's own message is the best for a file that is missing.
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                    raise FileError(f"{path} unpacks to over {MAX_UNPACKED >> 20} MB: split it")
                if member := archive.testzip():  # A size that is not true fails this too.
                    raise zipfile.BadZipFile(f"{member} fails its checksum")
                _check_extent(path, archive)
        yield
    except SSAError:
        raise
    except Exception as error:
        raise FileError(f"{path} cannot be read as {kind} ({error}): save it again") from None


def _check_extent(path: Path, archive: zipfile.ZipFile) -> None:
    """The library holds every cell up to the last, and a stray one may lie very far out."""
    for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
        with archive.open(name) as sheet:
            found = _EXTENT.search(sheet.read(4096))
        columns = found and sum((c - 64) * 26**n for n, c in enumerate(reversed(found[1])))
        if found and columns and columns * int(found[2]) > MAX_CELLS:
            last = b"".join(found.groups()).decode()
            raise FileError(f"{path} reaches to the cell {last}: delete its far rows and columns")


def _shown(value: Any) -> str:
    """A cell as a spreadsheet would write it into a CSV."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)
