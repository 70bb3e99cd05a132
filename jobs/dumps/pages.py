"""Reads a dump's XML: its header, and each page on its own.

Pages are cut out by their tags and parsed one by one. So reading can start anywhere in a dump, a
broken page costs no other, and no entity that a file declares is ever expanded.
"""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from .site import Site

# Wikimedia's wikis allow 2 MB of text, which XML's escapes can make several times longer.
MAX_PAGE_BYTES = 16 << 20

_OPEN, _CLOSE, _REVISION = b"<page>", b"</page>", b"<revision>"
_TOO_LARGE = b"\0too large\0"
_HEAD_BYTES = 4096
_TITLE = re.compile(rb"<title>([^<]{0,1000})</title>")


class Checksum(NamedTuple):
    """The CRC of a bz2 block or, at the end of a stream, the combined one of its blocks."""

    crc: int
    is_end: bool


class Chunk(NamedTuple):
    """A run of XML. A reader takes the pages that start in the chunks that it owns."""

    xml: bytes
    owned: bool = True
    checksum: Checksum | None = None


class Page(NamedTuple):
    """A page at its last revision."""

    title: str
    id: int  # 0 if it has none
    in_main_namespace: bool
    model: str
    text: str | None  # None where the dump leaves the text out
    redirect: str | None  # None for no redirect, "" where the schema does not give the target


class BadPage(Exception):
    """A page that cannot be read. The arguments are the reason, and its title if there is one."""


CUT_OFF = "cut off"


def read_site(xml: bytes) -> Site:
    """The wiki that the start of a dump describes. Raises ValueError if it is not a dump's."""
    header = xml.partition(_OPEN)[0].partition(b"</mediawiki>")[0]
    start = header.find(b"<mediawiki")
    if start < 0:
        raise ValueError("it has no <mediawiki> element")
    try:
        root = ElementTree.fromstring(header[start:] + b"</mediawiki>")
    except ElementTree.ParseError as error:
        raise ValueError(f"its header is cut off or damaged: {error}") from None
    namespaces = root.findall("{*}siteinfo/{*}namespaces/{*}namespace")
    case = root.findtext("{*}siteinfo/{*}case", "first-letter")
    for namespace in namespaces:
        if namespace.get("key") == "0":
            case = namespace.get("case", case)
    main_page = root.findtext("{*}siteinfo/{*}base", "").strip()
    return Site(
        language=root.get("{http://www.w3.org/XML/1998/namespace}lang", ""),
        article_url=main_page.removesuffix(re.split("[/=]", main_page)[-1]),
        database=root.findtext("{*}siteinfo/{*}dbname", "").strip() or _database_at(main_page),
        capitalizes=case.strip() != "case-sensitive",
        namespaces=tuple((int(n.get("key", "")), n.text) for n in namespaces if n.text),
    )


def _database_at(address: str) -> str:
    """Older headers do not name it. That of fr.wikipedia.org is frwiki."""
    host = re.search(r"//([\w-]+)\.(wik[a-z]+)\.org/", address)
    return host[1].replace("-", "_") + host[2].removesuffix("pedia") if host else ""


def cut_pages(chunks: Iterable[Chunk]) -> Iterator[bytes]:
    """The XML of each page, from its opening tag up to the next page's."""
    held = b""
    foreign = 0  # how many of the last bytes read belong to the next reader
    for xml, owned, _ in chunks:
        held += xml
        foreign += 0 if owned else len(xml)
        start = held.find(_OPEN)
        while start >= 0:
            if len(held) - start <= foreign:
                return
            end = held.find(_OPEN, start + 1)
            if end < 0:
                break
            yield held[start:end]
            start = end
        held = held[start:] if start >= 0 else held[-len(_OPEN) :]
        if not owned and (held.rstrip().endswith(_CLOSE) or (start < 0 and foreign >= len(_OPEN))):
            break
        if len(held) > 2 * MAX_PAGE_BYTES or _TOO_LARGE in held[: 2 * _HEAD_BYTES]:
            held = _last_revision(held)
            foreign = min(foreign, len(held) - 1)
    if held.startswith(_OPEN):
        yield held


def _last_revision(xml: bytes) -> bytes:
    """The page without its history, and with a mark in place of a revision that is too large."""
    first, last = xml.find(_REVISION), xml.rfind(_REVISION)
    if first < last:
        xml = xml[:first] + xml[last:]
    if len(xml) <= MAX_PAGE_BYTES and _TOO_LARGE not in xml[: 2 * _HEAD_BYTES]:
        return xml
    head = xml[:_HEAD_BYTES].partition(_REVISION)[0]
    return head + _REVISION + _TOO_LARGE + xml[-_HEAD_BYTES:]


def read_page(xml: bytes, site: Site) -> Page:
    """Parses what `cut_pages` gave. Raises `BadPage` if that cannot be done."""
    body, closing, _ = xml.partition(_CLOSE)
    body = _last_revision(body)
    if _TOO_LARGE in body:
        raise BadPage(f"larger than {MAX_PAGE_BYTES >> 20} MB", _title_of(body))
    if not closing:
        raise BadPage(CUT_OFF, _title_of(body))
    try:
        page = ElementTree.fromstring(body + _CLOSE)
    except ElementTree.ParseError:
        raise BadPage("broken XML", _title_of(body)) from None
    title, namespace = page.findtext("title", ""), page.findtext("ns")
    if not site.title(title):
        raise BadPage("no title", "")
    redirect, number = page.find("redirect"), page.findtext("id", "").strip()
    return Page(
        title=title,
        id=int(number) if number.isdecimal() and len(number) < 10 else 0,
        in_main_namespace=namespace.strip() == "0" if namespace else site.in_main_namespace(title),
        model=page.findtext("revision/model") or "wikitext",
        text=_text_of(page.find("revision/text")),
        redirect=None if redirect is None else redirect.get("title", ""),
    )


def _text_of(element: ElementTree.Element | None) -> str | None:
    if element is None:
        return None
    if element.text:
        return element.text
    # A stub gives the text's size or, in old schemas, only its id.
    elsewhere = element.get("bytes", element.get("id", "0")) != "0"
    return None if elsewhere or "deleted" in element.attrib else ""


def _title_of(xml: bytes) -> str:
    title = _TITLE.search(xml)
    return html.unescape(title[1].decode(errors="replace")) if title else ""
