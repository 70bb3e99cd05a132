"""Presents a user's own documents as a dump, so that every later step serves them too."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import xxhash

from ssa_core.analysis.cleaning import clean
from ssa_core.io.documents import document_files, read_documents, too_large

from ..runtime.files import Version, version_of
from .dump import Dump
from .pages import MAX_PAGE_BYTES
from .site import DOCUMENTS, MAX_TITLE_LENGTH

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_WORD = re.compile(r"(?<!-\n)\b\w++(?!-\n)")


@dataclass(frozen=True)
class Documents(Dump):
    """A file or folder of documents."""

    encoding: str
    files: tuple[Path, ...]

    @classmethod
    def at(cls, name: str, location: str, encoding: str) -> "Documents":
        """Lists the files. Any change of one gives a new version."""
        files = document_files(Path(location))
        states = [(str(file), version_of(str(file))) for file in files]
        size = sum(version.size for _, version in states if version)
        # Folders' own times would change with a model that is built beside the documents.
        version = Version(size, xxhash.xxh3_64_intdigest(ascii(states).encode()))
        return cls(name, location, version, DOCUMENTS, None, encoding, tuple(files))

    def content(self) -> Iterator[bytes]:
        """A page of XML for each document, whose text holds no markup."""
        for title, text in read_documents(Path(self.location), self.encoding):
            wikitext = f"<nowiki>{html.escape(_cleaned(text), quote=False)}</nowiki>"
            title, wikitext = (
                html.escape(_NOT_IN_XML.sub(" ", part), quote=False)
                for part in (title[:MAX_TITLE_LENGTH], wikitext)
            )
            page = f"<title>{title}</title><ns>0</ns><revision><text>{wikitext}</text></revision>"
            if len(xml := f"<page>{page}</page>\n".encode()) > MAX_PAGE_BYTES:
                raise too_large(f"{html.unescape(title)!r} of {self.name}")
            yield xml
        yield b"</mediawiki>"


def _cleaned(text: str) -> str:
    """As the library reads it. No model can say yet what a word is, so the document itself does."""
    words = set(_WORD.findall(text.lower().replace("\r", ""))) if "\n" in text else set()
    return clean(text, lambda word: word.lower() in words).text
