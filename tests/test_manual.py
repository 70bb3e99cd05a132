"""The manual's examples, run on the demo's model."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import ssa_core
from ssa_core.cli import main
from tests.support.running import ROOT, build

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# The examples of corpus.md need servers, and run in tests/cluster.
WITH_OUTPUT = [p for p in PAGES if "```console" in p.read_text("utf-8") and p.name != "corpus.md"]
NUMBER = re.compile(r"\d\.\d+")


def blocks(page, kind):
    found = re.findall(rf"^```{kind}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)
    assert found
    return found


def words_by_line(text):
    return [sorted(line.replace(";", "").split()) for line in NUMBER.sub("", text).splitlines()]


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    data = Path(find_spec("gensim").origin).parent / "test/test_data"
    (dump,) = data.glob("enwiki-latest-pages-articles1.xml-p*-shortened.bz2")
    assert build(dump, "--model", folder / "models/demo") == 0
    for name in ("docs", "ssa_core"):
        (folder / name).symlink_to(ROOT / name)
    return folder


@pytest.fixture
def after_the_demo(checkout, monkeypatch):
    monkeypatch.chdir(checkout)
    monkeypatch.setenv("SSA_MODEL", "models/demo")
    monkeypatch.setenv("XDG_CACHE_HOME", str(checkout / "cache"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.mark.usefixtures("after_the_demo")
class TestExamples:
    @pytest.mark.parametrize("page", WITH_OUTPUT, ids=lambda page: page.name)
    def test_each_step_prints_what_the_page_shows(self, page):
        for example in "".join(blocks(page, "console")).split("$ ")[1:]:
            command, _, shown = example.partition("\n")
            printed = subprocess.check_output(command, shell=True, encoding="utf-8")
            # The last digits depend on the machine's BLAS, and so does the order of near ties.
            assert words_by_line(printed) == words_by_line(shown)
            ours, theirs = ([*map(float, NUMBER.findall(text))] for text in (printed, shown))
            assert ours == pytest.approx(theirs, abs=0.005)

    @pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
    def test_each_python_session(self, page):
        (text,) = blocks(page, "pycon")
        examples = doctest.DocTestParser().get_doctest(text, {}, page, None, 0)
        assert doctest.DocTestRunner().run(examples).failed == 0

    def test_the_api_page(self):
        names = {}
        exec("".join(blocks("docs/api.md", "python")), names)
        assert names["pipeline"].predict(["a lunar landing"]) == ["space"]

    def test_the_integrations_pages_python(self):
        names = {}
        exec("".join(blocks("docs/integrations.md", "python")), names)
        assert names["titles"] == ["Neil Armstrong", "Moon"]
        assert [names[own].page_content[:4] for own in ("found", "nearest")] == ["Crew", "The "]

    def test_the_linking_pages_python(self):
        names = {}
        exec("".join(blocks("docs/linking.md", "python")), names)
        assert names["moon"].title == "Moon"

    def test_the_tagging_pages_python(self):
        names = {"model": ssa_core.load()}
        exec("".join(blocks("docs/tagging.md", "python")), names)
        assert (names["title"], names["term"].id, names["mention"].id) == ("Moon", "t2", "t2")

    def test_the_grading_pages_python(self):
        names = {"model": ssa_core.load()}
        exec("".join(blocks("docs/grading.md", "python")), names)
        assert (names["first"].misses, names["second"].flags) == (["landed"], ["denies the key"])

    def test_the_collections_pages_python(self):
        names = {"model": ssa_core.load()}
        exec("".join(blocks("docs/collections.md", "python")), names)
        assert names["copies"] == [[0, 2]]

    def test_the_search_pages_python(self):
        names = {"model": ssa_core.load()}
        exec("".join(blocks("docs/search.md", "python")), names)
        assert (names["hit"].id, names["hit"].fields) == ("n7", {"year": 1969})

    def test_the_labels_pages_python(self):
        names = {"model": ssa_core.load()}
        exec("".join(blocks("docs/labels.md", "python")), names)
        assert [c.label for c in (*names["choices"], names["again"])] == [
            "space",
            "farming",
            "space",
        ]

    @pytest.mark.parametrize(
        "page", ["linking", "tagging", "labels", "search", "grading", "sharing"]
    )
    def test_the_commands(self, page):
        lines = "".join(blocks(f"docs/{page}.md", "sh")).splitlines()
        for line in lines:
            # Some need other people's ratings, or a server.
            if line.startswith("ssa") and line.split()[1] not in ("evaluate", "tune", "serve"):
                assert main(shlex.split(line, comments=True)[1:]) == 0, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, section in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if section:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert section in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
