"""A build counts each input once and whole, and knows whose text it was."""

import bz2
import io
import random
from dataclasses import replace
from pathlib import Path

import pytest

import ssa_core
from jobs.dumps.bz2_blocks import marks_between
from jobs.runtime.engine import Engine
from ssa_core.store.credit import is_public
from ssa_core.store.manifest import Input
from tests.support import dumps
from tests.support.running import build

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]

WIKIPEDIA, ACME = "https://en.wikipedia.org/wiki/", "https://wiki.acme.example/index.php/"


def addresses(model, *titles):
    return [ssa_core.load(model).article_url(title) for title in titles]


@pytest.mark.parametrize("order", [1, -1])
def test_a_private_wiki_is_not_published_as_wikipedias(ssa, order):
    assert build(*["enwiki-mini.xml", "acmewiki-internal.xml"][::order], "--model", "m") == 0
    code, _, error = ssa("pack m.ssa --model m --credit Us --licence CC0")
    assert (code, "gives away" in error, Path("m.ssa").exists()) == (2, True, False)
    assert ssa("pack m.ssa --model m --allow-private")[0] == 0
    manifest = ssa_core.load("m.ssa").manifest
    assert ("in part from the text of Wikipedia" in manifest.credit, manifest.licence) == (True, "")
    assert addresses("m.ssa", "Moon", "Plan for 2027", "Project Bluefin") == [
        f"{WIKIPEDIA}Moon",
        f"{ACME}Plan_for_2027",
        f"{ACME}Project_Bluefin",
    ]


def test_a_source_is_known_by_its_header(ssa):
    Path("enwiki-mini.xml").rename("mine.xml")
    Path("acmewiki-internal.xml").rename("enwiki-latest-pages-articles.xml")
    build("mine.xml", "--model", "public")
    build("enwiki-latest-pages-articles.xml", "--model", "private")
    assert [ssa(f"pack {m}.ssa --model {m}")[0] for m in ("public", "private")] == [0, 2]
    assert "CC BY-SA" in ssa_core.load("public.ssa").manifest.licence


@pytest.mark.parametrize("how", [["enwiki-mini.xml"], ["--concepts-from", "base"]])
def test_documents_get_no_address_and_no_pack(ssa, how):
    Path("Patient-4471.txt").write_text("The patient saw the Moon. " * 5)
    build("enwiki-mini.xml", "--model", "base")
    assert build("Patient-4471.txt", "acmewiki-internal.xml", *how, "--model", "m") == 0
    assert ssa("pack m.ssa --model m")[0] == 2
    found = addresses("m", "Moon", "Patient-4471", "Leeds office")
    assert found == [f"{WIKIPEDIA}Moon", None, f"{ACME}Leeds_office"]


def test_privacy_is_inherited_and_a_base_is_not_replaced(ssa):
    build("acmewiki-internal.xml", "--model", "base")
    assert build("enwiki-mini.xml", "--concepts-from", "base", "--model", "base") == 2
    assert build("enwiki-mini.xml", "--concepts-from", "base", "--model", "m") == 0
    assert ssa("pack m.ssa --model m")[0] == 2


@pytest.mark.parametrize(
    ("site", "public"),
    [
        ("http://nv.wikipedia.org/wiki/", True),
        ("https://el.wikivoyage.org/wiki/", True),
        ("https://office.wikimedia.org/wiki/", False),
        ("https://arbcom-en.wikipedia.org/wiki/", False),
        ("https://en.wikipedia.org.acme.example/wiki/", False),
        ("", False),
    ],
)
def test_which_sites_are_public(model, site, public):
    assert is_public(replace(model.manifest, sites=(WIKIPEDIA, site))) == public
    unlisted = replace(model.manifest, sites=(), article_url=site)
    assert is_public(unlisted) == public
    assert not is_public(
        replace(unlisted, inputs=[Input("enwiki-1.xml", 1), Input("enwiki-2.xml", 1)])
    )


@pytest.mark.parametrize(("lacking", "split"), [(None, 30_000), (3, 30_000), (4, 10**7)])
def test_a_bz2_stream_that_lacks_a_block_is_refused(tmp_path, capsys, monkeypatch, lacking, split):
    choices, words = random.Random(0).choices, [f"word{n}" for n in range(50)]
    pages = {f"Page {n}": " ".join(choices(words, k=900)) for n in range(100)}
    packed = bz2.compress(dumps.xml(pages), 1)
    starts = [mark.bit for mark in marks_between(io.BytesIO(packed), 0, None)]
    bits = f"{int.from_bytes(packed):0{8 * len(packed)}b}"[: starts[-1] + 80]
    bits = bits[: starts[lacking]] + bits[starts[lacking + 1] :] if lacking else bits
    bits += "0" * (-len(bits) % 8)
    dump = dumps.write(tmp_path / "a.bz2", int(bits, 2).to_bytes(len(bits) // 8))
    monkeypatch.setattr(Engine, "split_size", lambda *_: split)
    assert build(dump, "--model", tmp_path / "m") == bool(lacking)
    assert ("lacks a block" in capsys.readouterr().err) == bool(lacking)


@pytest.mark.parametrize(("shared", "code"), [(1, 0), (2, 1), (20, 1)])
def test_dumps_may_overlap_by_a_stray_page_only(pages, tmp_path, capsys, shared, code):
    items = [*pages.items()][:40]
    parts = items[:20], items[20 - shared :]
    files = [dumps.write(tmp_path / f"{n}.xml", dumps.xml(dict(p))) for n, p in enumerate(parts)]
    assert build(*files, "--model", tmp_path / "m") == code
    assert ("the inputs overlap" in capsys.readouterr().err) == bool(code)


def test_documents_may_share_a_title_but_are_not_named_twice(tmp_path):
    for name in "abc":
        (tmp_path / "notes" / name).mkdir(parents=True)
        (tmp_path / "notes" / name / "index.md").write_text(f"A tiger hunts {name}. " * 5)
    assert build(*(tmp_path / "notes").iterdir(), "--model", tmp_path / "m") == 0
    assert build(tmp_path / "notes", tmp_path / "notes/a", "--model", tmp_path / "m") == 1
