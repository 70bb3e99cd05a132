import os
import re
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path
from site import getsitepackages

import mwparserfromhell
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobs.dumps.pages import read_page, read_site
from jobs.parse.collector import ArticleCollector
from jobs.parse.disambiguation import Disambiguation
from jobs.parse.markup import ANCHOR_END, ANCHOR_START, MarkupReader
from jobs.parse.reading import Article
from ssa_core.text.language import Language
from tests.support import dumps
from tests.support.blocks import spelled
from tests.support.running import ROOT

SITE = read_site(dumps.header().encode())
GROUPS = tomllib.loads(Path(__file__).with_name("markup_cases.toml").read_text("utf-8"))
CASES = {f"{group}: {name}": case for group in GROUPS for name, case in GROUPS[group].items()}


def words_and_links(wikitext, site=SITE, categories=False):
    collector = ArticleCollector(Language("xx", stemmed=False), categories)
    page = read_page(dumps.page("Title", "").strip().encode(), site)
    prose = MarkupReader(site, categories).read(wikitext)  # XML could not carry every case.
    collector._add_article(Article("Title", page, prose), site)
    block = spelled(collector)
    return " ".join(block.tokens[:-1]), block.links


@pytest.mark.parametrize(("wikitext", "words", "links"), CASES.values(), ids=CASES)
def test_case(wikitext, words, links):
    assert words_and_links(wikitext) == (words, links)


def test_namespaces_and_case_come_from_the_header():
    names = {6: "Файл", 14: "Категория"}
    site = read_site(dumps.header("bg", "case-sensitive", names).encode())
    text = "[[файл:X|мини]] [[Категория:Y]] [[Category:Z]] [[iPod]] [[Portal:A]]"
    assert words_and_links(text, site)[1] == ["ipod > iPod", "portal a > Portal:A"]


def test_categories_can_be_concepts():
    assert words_and_links("a[[category:old cars|key]]b", categories=True) == (
        "a old cars b",
        ["old cars > Category:Old cars"],
    )


def test_no_ampersand_reaches_the_c_tokenizer():
    """One would be a segmentation fault under the debug allocator."""
    code = f"from {__name__} import *; print(words_and_links('a &amp; [[b&c]] <nowiki>&</nowiki>'))"
    env = os.environ | {"PYTHONMALLOC": "debug"}
    output = subprocess.check_output([sys.executable, "-c", code], env=env, cwd=ROOT, text=True)
    assert output.strip() == str(("a b&c", ["b&c > B&c"]))


def test_every_possessive_group_can_match_nothing():
    """Python 3.11.2 matches any other wrongly, and a node may run it."""
    sources = [path for name in ("jobs", "ssa_core") for path in (ROOT / name).rglob("*.py")]
    ends = [e for path in sources for e in re.findall(r"(.)\)[*+?{][\d,}]*\+", path.read_text())]
    assert set(ends) == {"|"}


def test_the_systems_python_reads_every_case_alike():
    python = Path(f"/usr/bin/python3.{sys.version_info.minor}")
    if not python.exists():
        pytest.skip(f"there is no {python}")
    code = f"from {__name__} import *; [test_case(*case) for case in CASES.values()]"
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), *getsitepackages()])}
    result = subprocess.run([python, "-c", code], env=env, capture_output=True, check=False)
    assert result.returncode == 0, result.stderr.decode()


word = st.sampled_from(["car", "Bus", "été", "1990", "красный"])
phrase = st.lists(word, min_size=1, max_size=3).map(" ".join)
link = st.builds("[[{}]]".format, phrase) | st.builds("[[{}|{}]]".format, phrase, phrase)
WRAPPERS = ["{{{{t|{}}}}}", "<ref>{}</ref>", "<span>{}</span>", "\n{{|\n| {}\n|}}\n", "\n* {}\n"]
markup = st.recursive(
    phrase
    | link
    | st.builds("''{}''".format, phrase | link)
    | st.builds("<!--{}-->".format, link)
    | st.builds("[http://x.org {}]".format, phrase)
    | st.builds("[[File:X.png|thumb|{}]]".format, link),
    lambda inner: (
        st.builds(str.format, st.sampled_from(WRAPPERS), inner)
        | st.lists(inner, min_size=2, max_size=4).map(" ".join)
    ),
).filter(lambda text: text.count("<ref>") < 2)


@given(markup)
def test_agrees_with_the_full_parser(wikitext):
    tree = mwparserfromhell.parse(wikitext)
    for node in reversed(tree.filter()):
        if str(node).startswith(("{{", "{|", "<ref", "<!--", "[[File:")):
            tree.replace(node, " ")
    words, links = words_and_links(wikitext)
    assert words.split() == Language("xx", stemmed=False).split(tree.strip_code())
    titles = [SITE.title(str(link.title)) for link in tree.filter_wikilinks()]
    assert [link.partition(" > ")[2] for link in links] == titles


@given(st.text("aZ1 _-(.'é", max_size=8) | st.just("a " * 200), st.booleans())
def test_every_target_is_read_by_the_rules_of_the_site(link, capitalizes):
    site = replace(SITE, capitalizes=capitalizes)
    title = site.target(link).title
    if "''" not in link and "__" not in link:
        assert MarkupReader(site).read(f"[[{link}|x]]").targets == [title] * bool(title)


SCRAPS = "[[ ]] [ ] | {{ }} {| |} \n <ref> </ref> <!-- --> '' a File: Category: http:// &#1; = :"


@given(st.lists(st.sampled_from(SCRAPS.split(" ")), max_size=40).map("".join))
def test_any_markup_gives_one_pair_of_marks_for_each_target(wikitext):
    text, targets, _ = MarkupReader(SITE, categories=True).read(wikitext)
    marks = "".join(c for c in text if c in (ANCHOR_START, ANCHOR_END))
    assert marks == (ANCHOR_START + ANCHOR_END) * len(targets)


@pytest.mark.parametrize(
    ("code", "link"),
    [
        ("pl", "Wikipedystka:Ala"),
        ("es", "Usuaria:Ana"),
        ("fr", "Utilisatrice:Eve"),
        ("cs", "Wikipedistka:Eva"),
        ("pt", "Utilizadora:Ana"),
        ("ja", "画像:A.png"),
    ],
)
def test_an_alias_or_a_gendered_name_of_a_namespace_names_no_concept(code, link):
    site = read_site(dumps.header(code).encode())
    assert words_and_links(f"[[{link}|x]] [[Dune:Two|y]]", site)[1] == ["y > Dune:Two"]


@pytest.mark.parametrize(
    "call", ["Template:Disambig", "template : dab|x", "dis", "Vorlage:Disambig"]
)
def test_other_ways_to_mark_a_disambiguation_page(call):
    assert Disambiguation("en").is_page("Mercury", f"* [[Venus]]\n{{{{{call}}}}}")
    assert not Disambiguation("en").is_page("Mercury", "{{distinguish|Venus}} {{display}}")
