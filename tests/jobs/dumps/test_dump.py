import bz2
import gzip
import lzma

import pytest
from mwparserfromhell.parser import ParserError

from jobs.dumps import pages
from jobs.dumps.dump import Dump
from jobs.parse import markup
from jobs.parse.collector import ArticleCollector
from ssa_core.store.manifest import Skipped
from ssa_core.text.language import Language
from tests.support import dumps
from tests.support.blocks import spelled

PAGES = {f"Page {n}": f"wörd{n} <page> " * (n % 7) for n in range(30)}
XML = dumps.xml(PAGES)
CONTAINERS = {
    "plain": XML,
    "BOM, declaration and CRLF": b"\xef\xbb\xbf<?xml version='1.0'?>\n"
    + XML.replace(b"\n", b"\r\n"),
    "UTF-16": XML.decode().encode("utf-16"),
    "gz": gzip.compress(XML),
    "xz": lzma.compress(XML),
    "bz2": bz2.compress(XML),
    "multistream": dumps.multistream(PAGES, 4),
    "streams that cut pages": b"".join(
        bz2.compress(XML[i : i + 37]) for i in range(0, len(XML), 37)
    ),
}


def collect(tmp_path, content, size=1 << 20, allow_truncated=False, language="en"):
    dump = Dump.inspect("dump", str(dumps.write(tmp_path / "dump", content)))
    if dump.reader:
        splits = dump.split(size, allow_truncated)
    else:
        splits = dump.repack(tmp_path / "repacked", size, allow_truncated)
    collector = ArticleCollector(Language.named(language), categories=False)
    for split in splits:
        for page in split.pages():
            collector.add(page, split.site)
    return spelled(collector)


@pytest.mark.parametrize("size", [1, 5, 64, 333, 1 << 20])
@pytest.mark.parametrize("container", CONTAINERS)
def test_each_page_is_in_exactly_one_split(tmp_path, container, size):
    block = collect(tmp_path, CONTAINERS[container], size)
    assert block.titles == list(PAGES)
    assert len(block.tokens) == sum(2 * (n % 7) + 1 for n in range(30))
    assert not block.tally.skipped


@pytest.mark.parametrize("container", ["plain", "bz2", "multistream"])
def test_these_are_read_in_place(tmp_path, container):
    assert Dump.inspect("dump", str(dumps.write(tmp_path / "d", CONTAINERS[container]))).reader


@pytest.mark.parametrize("container", ["plain", "gz", "xz", "multistream", "UTF-16"])
def test_a_cut_off_file_gives_its_whole_pages(tmp_path, container):
    content = CONTAINERS[container]
    titles = collect(tmp_path, content[: len(content) * 9 // 10 | 1], 200, True).titles
    assert 10 < len(titles) < 30
    assert titles == list(PAGES)[: len(titles)]


def test_the_last_revision_decides(tmp_path):
    history = [
        dumps.page("Was a redirect", "#REDIRECT [[A]]", "final"),
        dumps.page("Was an article", "first", "#REDIRECT [[A]]"),
    ]
    block = collect(tmp_path, dumps.xml(history))
    assert (block.titles, block.tokens) == (["Was a redirect"], ["final", ""])
    assert block.redirects == [("Was an article", "A")]


@pytest.mark.parametrize(
    ("text", "element", "target"),
    [
        ("#REDIRECT [[motor_car#History]] {{R}}", None, "Motor car"),
        (" #ReDiReCt:[[car|x]]", None, "Car"),
        ("#REDIRECCIÓN [[coche]]", None, "Coche"),
        ("#ПРЕНАСОЧВАНЕ [[кола]]", "", "Кола"),
        ("#whatever", "Car", "Car"),
        ("#REDIRECT [[Category:Cars]]", None, ""),
        ("#First [[car]]\n#Second", None, None),
    ],
)
def test_redirects(tmp_path, text, element, target):
    block = collect(tmp_path, dumps.xml([dumps.page("A", text, redirect=element)]), language="es")
    assert block.redirects == ([] if target is None else [("A", target)])


def test_old_schemas_give_the_namespace_by_the_title(tmp_path):
    old = [dumps.page(title, "x", namespace=None) for title in ("Talk:A", "Dune: Part Two")]
    assert collect(tmp_path, dumps.xml(old)).titles == ["Dune: Part Two"]


def test_a_bad_page_is_counted_and_costs_no_other(tmp_path, monkeypatch):
    real = markup.prune

    def prune(text, templates):
        if "defeats" in text:
            raise ParserError("stack")
        return real(text, templates)

    monkeypatch.setattr(markup, "prune", prune)
    monkeypatch.setattr(pages, "MAX_PAGE_BYTES", 1 << 20)
    large = "x" * (5 << 20)
    bad = [
        dumps.page("Ampersand", "X").replace("X", "a & b"),
        dumps.page("Unclosed", "x").replace("</page>", ""),
        dumps.page("Markup", "defeats the parser"),
        dumps.page("Large", "small", large),
        dumps.page("Deleted", "").replace("<text>", '<text deleted="deleted">'),
        dumps.page("Data", "{}").replace("<text>", "<model>json</model><text>"),
        dumps.page("Talk:A", "x", namespace=1),
    ]
    mixed = [page for n, b in enumerate(bad) for page in (dumps.page(f"Good {n}", "x"), b)]
    block = collect(tmp_path, dumps.xml([*mixed, dumps.page("Good 7", large, "small")]))
    assert block.titles == [f"Good {n}" for n in range(8)]
    assert block.tally.skipped_by_reason() == {
        "broken XML": Skipped(1, ["Ampersand"]),
        "cut off": Skipped(1, ["Unclosed"]),
        "markup that cannot be parsed": Skipped(1, ["Markup"]),
        "larger than 1 MB": Skipped(1, ["Large"]),
        "no text in the dump": Skipped(1, ["Deleted"]),
        "not wikitext": Skipped(1, ["Data"]),
        "not in the main namespace": Skipped(1, []),
    }


def test_declared_entities_are_never_expanded(tmp_path):
    doctype = b'<?xml version="1.0"?><!DOCTYPE mediawiki [<!ENTITY a "expanded">]>'
    block = collect(tmp_path, doctype + dumps.xml({"A": "XX", "B": "fine"}).replace(b"XX", b"&a;"))
    assert (block.titles, block.tally.skipped) == (["B"], {"broken XML": 1})
