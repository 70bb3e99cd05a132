"""Reads a wiki's `page_props` table: its pages' Wikidata ids, and its disambiguation pages."""

import lzma
import re
import warnings
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from ssa_core.io.files import open_packed

from ..corpus.arrays import Ints
from ..corpus.columns import Columns
from ..errors import DumpError
from .site import DOCUMENTS, Site

_HEAD_BYTES, _BYTES_AT_ONCE = 1 << 16, 1 << 24
_DATABASE = re.compile(rb"^-- Host: .*Database: (\w+)", re.M)
_FILE_NAME = re.compile(r"(\w+)-(?:\d{8}|latest)-page_props")
# A quote inside a value is escaped, so no value can pass for a row.
_ITEM = re.compile(rb"\((\d{1,9}),'wikibase_item','[Qq](\d{1,9})'")
_DISAMBIGUATION = re.compile(rb"\((\d{1,9}),'disambiguation',")


@dataclass(frozen=True)
class PageProps(Columns):
    """Pages are known by their ids, which rise."""

    pages: Ints
    items: Ints  # of those pages: 72 for Q72
    disambiguations: Ints

    @classmethod
    def read(cls, path: Path) -> Self:
        """From the SQL that Wikimedia publishes, packed or not."""
        rows, lists, last = [np.empty((0, 2), "u4")], [np.empty(0, "u4")], b""
        try:
            with open_packed(path) as file:
                for lines in iter(partial(file.readlines, _BYTES_AT_ONCE), []):
                    sql = b"".join(lines)
                    rows.append(np.array(_ITEM.findall(sql), "S9").astype("u4").reshape(-1, 2))
                    lists.append(np.array(_DISAMBIGUATION.findall(sql), "S9").astype("u4"))
                    last = sql.rstrip().rpartition(b"\n")[2] or last
        except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            raise DumpError(f"{path} is cut off or damaged ({error}): download it again") from None
        if not (last.startswith(b"--") or last.endswith(b";")):
            raise DumpError(f"{path} is cut off: download it again")
        pages, items = np.concatenate(rows).T
        order = pages.argsort(kind="stable")
        return cls(pages[order], items[order], np.sort(np.concatenate(lists)))

    def item_of(self, page: int) -> int:
        """0 if it has none."""
        place = _place(self.pages, page)
        return 0 if place is None else int(self.items[place])

    def is_disambiguation(self, page: int) -> bool:
        """Whether the wiki marks it so."""
        return _place(self.disambiguations, page) is not None


def sites_with_props(path: Path, sites: Sequence[Site]) -> list[Site]:
    """Those that a table is of. Every wiki numbers its pages from 1, so another's is refused."""
    database, wikis = _database_of(path), [site for site in sites if site != DOCUMENTS]
    names = sorted({site.database for site in wikis})
    if database and database in names:
        return [site for site in wikis if site.database == database]
    if len(names) == 1 and not (database and names[0]):
        warnings.warn(
            f"{path.name} or the dump does not name its wiki, so make sure that it is the same",
            stacklevel=1,
        )
        return wikis
    theirs = " and ".join(filter(None, names)) or "no single wiki"
    raise DumpError(
        f"{path.name} is of {database or 'an unnamed wiki'}, but the input is of {theirs}: "
        "give --page-props the table of the dump's own wiki"
    )


def _database_of(path: Path) -> str:
    if not path.is_file():
        raise DumpError(f"{path} is no file: give --page-props the wiki's page_props.sql.gz")
    try:
        with open_packed(path) as file:
            head = file.read(_HEAD_BYTES)
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        raise DumpError(f"{path} cannot be read ({error}): download it again") from None
    if b"`page_props`" not in head:
        raise DumpError(f"{path} is not a table page_props: give the wiki's page_props.sql.gz")
    if stated := _DATABASE.search(head):
        return stated[1].decode()
    return named[1] if (named := _FILE_NAME.match(path.name)) else ""


def _place(rising: Ints, page: int) -> int | None:
    place = int(rising.searchsorted(np.uint32(page)))
    return place if place < len(rising) and rising[place] == page else None
