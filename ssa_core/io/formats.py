"""The formats that a library reads: HTML, PDF and Word. Each is imported when needed."""

import logging
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ssa_core.errors import FileError, SSAError, needs
from ssa_core.io.files import open_packed

MAX_UNPACKED = 256 << 20

_BREAK = "\u2029"  # A line break in HTML's source is only a space.
_BLOCKS = (
    "address article aside blockquote br caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol "
    "optgroup option p pre search section summary table td textarea th tr ul"
)
_BOXES = "button img input label select svg text"  # They part words, but not lines.
# To an HTML parser, XHTML's <script/> is never closed, and swallows the rest of the page.
_SELF_CLOSED = re.compile(
    rb"<(script|style|title|textarea|iframe|noscript|noframes|template)\b([^<>]*+)(?<=/)>", re.I
)
# A browser passes over all that it holds, as any parser does with <noframes>.
_NOSCRIPT = re.compile(rb"<(/?)noscript\b", re.I)


def html_prose(source: str | bytes) -> tuple[str, str]:
    """The title and the text, with a line for each block. Bytes name their own encoding."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(source, encoding=isinstance(source, bytes))
    title = found.text() if (found := page.css_first("title:not(svg title)")) else ""
    page.strip_tags(["script", "style", "title", "noscript", "noframes", "desc"], recursive=True)
    for names, gap in ((_BLOCKS, _BREAK), (_BOXES, " ")):
        for element in page.css(",".join(names.split())):
            element.insert_before(gap)
            element.insert_after(gap)
    lines = (
        " ".join(line.split()) for line in (page.body.text() if page.body else "").split(_BREAK)
    )
    return " ".join(title.split()), "\n".join(filter(None, lines))


def read_html(path: Path) -> tuple[str, str]:
    """The title and the text."""
    with reading(path, "HTML"), open_packed(path) as file:
        if len(source := file.read(MAX_UNPACKED // 8 + 1)) > MAX_UNPACKED // 8:
            raise FileError(f"{path} is over the limit of {MAX_UNPACKED >> 23} MB for HTML")
        source = _NOSCRIPT.sub(rb"<\1noframes", _SELF_CLOSED.sub(rb"<\1\2></\1>", source))
        title, text = html_prose(source)
    if "\ufffd" in text:
        warnings.warn(f"{path} has letters that cannot be read: save it as UTF-8", stacklevel=1)
    return title, text


def read_pdf(path: Path) -> tuple[str, str]:
    """No title, since a PDF's is mostly that of a template; and the text."""
    with needs("documents", f"the PDF {path}"):
        from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    with reading(path, "a PDF"):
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

    with reading(path, "a Word file"), path.open("rb") as file:
        return html_prose(mammoth.convert_to_html(file, convert_image=lambda _: []).value)


@contextmanager
def reading(path: Path, kind: str) -> Iterator[None]:
    """Refuses a zip that is too large. Whatever a library raises of a bad file becomes one line."""
    path.open("rb").close()  # The system's own message is the best for a file that is missing.
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                    raise FileError(f"{path} unpacks to over {MAX_UNPACKED >> 20} MB: split it")
                if member := archive.testzip():  # A size that is not true fails this too.
                    raise zipfile.BadZipFile(f"{member} fails its checksum")
        yield
    except SSAError:
        raise
    except Exception as error:
        raise FileError(f"{path} cannot be read as {kind} ({error}): save it again") from None
