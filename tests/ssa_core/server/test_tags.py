"""/tag and Annif's routes. `make test-annif` installs the real Annif, as $SSA_ANNIF."""

import os
import subprocess

import pytest
import requests
import xlsxwriter

from ssa_core.apps.tagging import Vocabulary, tag
from tests.support.serving import served

TEXT = "The telescope saw Venus, and molten zinc in a café."
TOKEN = "sesame"
SUGGEST = "/v1/projects/ours/suggest"


@pytest.fixture(scope="module")
def terms(tmp_path_factory):
    path = tmp_path_factory.mktemp("terms") / "terms.tsv"
    path.write_text(
        "<http://t.example/1>\tVenus\t1.1\n<http://t.example/2>\tcafés\n<http://t.example/3>\tkennel\n",
        "utf-8",
    )
    return path


@pytest.fixture(scope="module")
def url(named, terms):
    with served(
        named.path, "--vocabulary", f"ours={terms}", env=os.environ | {"SSA_TOKEN": TOKEN}
    ) as (address, _):
        yield address


def post(url, **request):
    return requests.post(url, auth=("anyone", TOKEN), timeout=60, **request)


@pytest.mark.parametrize("name", [None, "ours"])
def test_tags_are_the_librarys(url, named, terms, name):
    (ours,) = tag(named, TEXT, vocabulary=name and Vocabulary.read(named, terms))
    first, second = post(f"{url}/tag", json={"texts": [TEXT, ""], "vocabulary": name}).json()[
        "tags"
    ]
    assert ours
    assert second == []
    assert [(t["id"], t["score"]) for t in first] == [(t.id, round(t.score, 4)) for t in ours]


def test_suggestions(url):
    results = post(url + SUGGEST, data={"text": TEXT, "limit": 2, "project": "other"}).json()[
        "results"
    ]
    assert {(r["uri"], r["label"], r["notation"]) for r in results} == {
        ("http://t.example/1", "Venus", "1.1"),
        ("http://t.example/2", "cafés", None),
    }
    (best,) = post(
        f"{url}/v1/projects/wikipedia/suggest", data={"text": "We saw Venus", "limit": 1}
    ).json()["results"]
    assert best["uri"] == "https://wiki.example/wiki/Venus"


@pytest.mark.parametrize(
    ("route", "sent", "status"),
    [
        (SUGGEST, {"data": {"text": TEXT}, "headers": {"Origin": "https://other.example"}}, 403),
        (SUGGEST, {"data": {"text": TEXT}, "headers": {"Origin": "null"}}, 403),
        (SUGGEST, {"data": {"text": TEXT}, "headers": {"Sec-Fetch-Site": "same-site"}}, 403),
        (SUGGEST, {"json": {"text": TEXT}}, 415),
        (SUGGEST, {"data": {"limit": 1}}, 422),
        (SUGGEST, {"data": {"text": TEXT, "limit": "many"}}, 422),
        (SUGGEST, {"data": {"text": "café".encode("latin-1")}}, 422),
        (SUGGEST, {"data": {"text": "a" * 100_001}}, 413),
        ("/v1/projects/other/suggest", {"data": {"text": TEXT}}, 404),
        ("/tag", {"data": {"texts": TEXT}}, 415),
        ("/tag", {"json": {"texts": [TEXT], "vocabulary": "other"}}, 404),
    ],
)
def test_refusals(url, route, sent, status):
    response = post(url + route, **sent)
    assert (response.status_code, [*response.json()]) == (status, ["detail"])


@pytest.mark.parametrize("auth", [None, (TOKEN, "wrong")])
def test_projects_need_the_token(url, auth):
    assert requests.get(f"{url}/v1/projects", auth=auth, timeout=60).status_code == 401


@pytest.mark.skipif(not os.environ.get("SSA_ANNIF"), reason="needs Annif: make test-annif")
def test_the_real_annif_has_us_in_an_ensemble(url, terms, tmp_path):
    endpoint = url.replace("//", f"//annif:{TOKEN}@") + SUGGEST
    common = "language=en\nvocab=terms\n"
    (tmp_path / "projects.cfg").write_text(
        f"[ssa]\nname=SSA\nbackend=http\nendpoint={endpoint}\n{common}"
        f"[all]\nname=All\nbackend=ensemble\nsources=ssa\n{common}"
    )

    def annif(*arguments, text=""):
        command = [os.environ["SSA_ANNIF"], *arguments]
        return subprocess.check_output(command, cwd=tmp_path, input=text, encoding="utf-8")

    annif("load-vocab", "terms", terms, "--language", "en")
    assert annif("list-projects").splitlines()[2].split()[-2] == "True"
    ours = post(url + SUGGEST, data={"text": TEXT, "limit": 2}).json()["results"]
    for project in "ssa", "all":
        rows = [
            row.split("\t") for row in annif("suggest", project, "-l", "2", text=TEXT).splitlines()
        ]
        assert [(row[0], float(row[-1])) for row in rows] == [
            (f"<{own['uri']}>", pytest.approx(own["score"], abs=1e-4)) for own in ours
        ]


def test_a_workbook_gives_the_sheet_that_is_named(named, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "terms.xlsx") as book:
        for name, label in ("old", "zinc"), ("new", "tiger"):
            book.add_worksheet(name).write_column(0, 0, ["label", label])
    with served(named.path, "--vocabulary", path, "--sheet", "new") as (url, _):
        found = post(f"{url}/tag", json={"texts": ["A tiger ate zinc."], "vocabulary": "terms"})
    assert [own["title"] for own in found.json()["tags"][0]] == ["tiger"]
