"""Dumps as Wikimedia and others wrote them."""

import pytest

import ssa_core
from tests.support.running import build

pytestmark = pytest.mark.slow

# pages, articles, redirects
COUNTS = {
    "enwiki-latest-pages-articles1*": (206, 106, 99),
    "enwiki-table-markup*": (5, 5, 0),
    "bgwiki-*": (3, 1, 0),
    "enwiki-20090902-*": (4, 2, 2),
    "eswiki-0.4.xml": (10, 9, 0),
    "ltgwiki-*": (2004, 903, 147),
    "aawiki-*": (507, 1, 1),
    "frwiki-*": (2, 2, 0),
    "pages-articles-p2566p2583.multistream*": (17, 16, 0),
    "mrwiki-truncated-*": (1820, 949, 137),
    "jawiki-truncated-*": (238, 189, 15),
}
REFUSED = {
    "sample-stubs.gz": "stub dump",
    "article-pyrus.xml": "no article",
    "article-pyrus.xml.gz": "no article",
    "article-pyrus.xml.xz": "no article",
    "article-pyrus.xml.7z": "7z x",
    "mrwiki-truncated-100k.xml.xz": "--allow-truncated",
    "jawiki-truncated-100k.xml.xz": "--allow-truncated",
    "avwiki-latest-langlinks.sql.gz": "not a MediaWiki XML dump",
}


@pytest.mark.parametrize(
    "pattern", [pytest.param(p, marks=[pytest.mark.large] * (COUNTS[p][1] > 100)) for p in COUNTS]
)
def test_counts(data, tmp_path, pattern):
    flags = ["--allow-truncated"] if "truncated" in pattern else []
    assert build(*(data / "dumps").glob(pattern), "--model", tmp_path, *flags) == 0
    counts = ssa_core.load(tmp_path).manifest.counts
    assert (counts.pages, counts.articles, counts.redirects) == COUNTS[pattern]


@pytest.mark.parametrize("name", REFUSED)
def test_refusals(data, tmp_path, capsys, name):
    assert build("-q", data / "dumps" / name, "--model", tmp_path / "model") == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert name in line
    assert REFUSED[name] in line
    assert not list(tmp_path.iterdir())
