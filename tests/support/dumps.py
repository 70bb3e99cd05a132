"""Writes dumps for tests."""

import bz2
from xml.sax.saxutils import escape, quoteattr

NAMESPACES = {1: "Talk", 4: "Wikipedia", 6: "File", 10: "Template", 14: "Category", 100: "Portal"}
FOOTER = "</mediawiki>\n"


def header(language="en", case="first-letter", namespaces=NAMESPACES, database=""):
    names = "".join(f'<namespace key="{k}">{name}</namespace>' for k, name in namespaces.items())
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" '
        f'xml:lang="{language}">\n  <siteinfo><dbname>{database}</dbname><case>{case}</case>'
        f'<namespaces><namespace key="0" />{names}</namespaces></siteinfo>\n'
    )


def page(title, *revisions, namespace=0, redirect=None, number=None):
    """`namespace=None` leaves the element out, as old schemas do."""
    parts = [f"<title>{escape(title)}</title>"]
    if namespace is not None:
        parts.append(f"<ns>{namespace}</ns>")
    if number:
        parts.append(f"<id>{number}</id>")
    if redirect is not None:
        parts.append(f"<redirect title={quoteattr(redirect)} />" if redirect else "<redirect />")
    parts += [f"<revision><text>{escape(text)}</text></revision>" for text in revisions]
    return "  <page>\n    " + "\n    ".join(parts) + "\n  </page>\n"


def xml(pages, **site):
    """A dump of a mapping from titles to wikitext, or of a list of `page`s."""
    if isinstance(pages, dict):
        pages = [page(title, text) for title, text in pages.items()]
    return (header(**site) + "".join(pages) + FOOTER).encode()


def multistream(pages, per_stream=10):
    """As Wikimedia packs them: the header, runs of pages and the footer are streams."""
    pages = [page(title, text) for title, text in pages.items()]
    runs = ["".join(pages[i : i + per_stream]) for i in range(0, len(pages), per_stream)]
    return b"".join(bz2.compress(text.encode()) for text in [header(), *runs, FOOTER])


def write(path, content):
    path.write_bytes(content)
    return path


def page_props(rows, database="testwiki"):
    """Wikimedia's SQL for some (page, name, value)."""
    values = ",".join(f"({page},'{name}','{value}',NULL)" for page, name, value in rows)
    head = f"-- Host: db1    Database: {database}\nCREATE TABLE `page_props` (\n);\n"
    return f"{head}INSERT INTO `page_props` VALUES {values};\n-- Dump completed\n".encode()
