"""These tests need the servers that `make test-opensearch` starts."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from opensearchpy import OpenSearch

import ssa_core
from ssa_core.errors import UsageError
from ssa_core.integrations.opensearch import Loaded, QueryBuilder, load
from ssa_core.io.collection import read_collection
from tests.ssa_core.apps.test_search_queries import DOCUMENTS
from tests.support.running import ROOT, script
from tests.test_manual import blocks


@pytest.fixture(scope="module")
def client(hadoop_home):
    own = OpenSearch(os.environ["OPENSEARCH_URL"], timeout=60)
    for name in ("tests", "other", "bridged", "news", "annotated"):
        own.indices.delete(index=name, ignore_unavailable=True)
    return own


@pytest.fixture(scope="module")
def search(client, named):
    assert load(client, "tests", named, DOCUMENTS) == Loaded(added=5)
    builder = QueryBuilder(named)
    return lambda query, **options: client.search(
        index="tests", body=builder.body(query, **options)
    )


def ids(answer):
    return [hit["_id"] for hit in answer["hits"]["hits"]]


@pytest.mark.parametrize(
    ("query", "where", "expected"),
    [
        ('"molten zinc"', None, "dog ore"),
        ("+zinc -toxic", None, "alloy dog"),
        ("[[Mercury (planet)]]", None, "sky"),
        ("+mercury -[[Mercury (planet)]]", None, "ore"),
        ("", {"concept": "mercury (element)"}, "ore"),
        ("", ["year>=1999", "year != 2003"], "alloy ore"),
        ("", "day<=2003-05-31", "dog sky"),
        ("", "day=2003-06", "ore"),
        ("", ["tags=b", "open=True"], "dog"),
        ("", "zip=007", "food"),
    ],
)
def test_queries_and_filters(search, query, where, expected):
    assert " ".join(sorted(ids(search(query, where=where)))) == expected


@pytest.mark.parametrize("query", ["id:*", '"}}, {"match_all": {', "{{a}} /.*/ OR *", "\\", "*"])
def test_a_users_text_stays_text(search, query):
    assert ids(search(query, where={"id": query})) == []
    assert len(ids(search(query))) < len(DOCUMENTS)


def test_a_long_query_is_within_the_servers_limit(search, named):
    words = named.word_columns.at(named.word_columns.commonest("en"))
    assert ids(search(" ".join(word.spelling for word in words * 20)))
    assert ids(search(" ".join(["comet", "zinc"] * 50)))


def test_a_related_word_finds_a_document_after_those_with_the_word(search):
    first, *others = ids(search("mustard"))
    assert first == "food"
    assert "sky" not in others
    absent = ["bun", "onion", "snack", "pork", "fried", "stall", "lunch", "sauce"]
    assert {hit for word in absent for hit in ids(search(word))} == {"food"}


def test_facets(search):
    (facet,) = search("+zinc", facets=["tags"])["aggregations"].values()
    assert facet["buckets"] == [{"key": "b", "doc_count": 2}, {"key": "a", "doc_count": 1}]


def test_a_second_load_doubles_nothing_and_a_rejection_is_named(client, named, model):
    documents = [
        "comet",
        {"id": "x" * 600, "text": "zinc", "a": 1},
        {"id": 7, "text": "", "a.b": 1},
    ]
    rejected = []
    for expected in Loaded(2, 0, 1), Loaded(0, 2, 1):
        assert (
            load(client, "other", named, documents, lambda id, _: rejected.append(id)) == expected
        )
    assert (client.count(index="other")["count"], rejected) == (2, ["7", "7"])
    with pytest.raises(UsageError, match="not made with this model"):
        load(client, "other", model, documents)


def test_a_jobs_terms_are_the_facets(client, named, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "A comet in the Milky Way."}\n{"text": "Mercury"}')
    (tmp_path / "terms.csv").write_text("id,term\nt1,comet\n")
    flags = "--link", "--tag", "--embed", "--keep", "text", "--vocabulary", tmp_path / "terms.csv"
    script(
        "annotate.py", tmp_path / "in.jsonl", *flags, "--model", named.path, "-o", tmp_path / "o"
    )
    load(client, "annotated", named, read_collection(tmp_path / "o"))
    hits = client.search(index="annotated", body=QueryBuilder(named).body(""))["hits"]["hits"]
    first, second = (hit["_source"] for hit in hits)
    assert (first["concepts"], first["tags"], first["fields"]) == (["comet"], ["comet"], {})
    assert second["concepts"] == []


def test_a_query_across_a_bridge(client, bridge, lexicon_file, tmp_path):
    assert bridge(tmp_path / "bridge", "--lexicon", lexicon_file) == 0
    model = ssa_core.load(tmp_path / "bridge").between(("xx", "en"))
    foreign = dict(line.split("\t") for line in lexicon_file.read_text().splitlines())
    load(client, "bridged", model, {"a": "A car on the road.", "b": "The tiger has its prey."})
    for word, id in ("car", "a"), ("tiger", "b"):
        assert (
            ids(client.search(index="bridged", body=QueryBuilder(model).body(foreign[word])))[0]
            == id
        )


def test_the_manuals_page(client, hadoop_home, local_model, tmp_path, monkeypatch):
    folders = Path(sys.executable).parent, hadoop_home / "bin"
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)), prepend=os.pathsep)
    monkeypatch.setenv("SSA_MODEL", str(local_model))
    monkeypatch.chdir(tmp_path)
    Path("docs").symlink_to(ROOT / "docs")
    subprocess.run(["hadoop", "fs", "-rm", "-r", "-f", "/news", "/annotated"], check=True)
    subprocess.run(["bash", "-ec", blocks("docs/corpus.md", "sh")[1]], check=True)
    for example in "".join(blocks("docs/corpus.md", "console")).split("$ ")[1:]:
        command, _, shown = example.partition("\n")
        printed = subprocess.check_output(command, shell=True, encoding="utf-8")
        assert [own.split()[1:] for own in printed.splitlines()] == [
            own.split()[1:] for own in shown.splitlines()
        ]
    names = {"model": ssa_core.load()}
    exec(blocks("docs/corpus.md", "python")[0], names)
    assert names["answer"]["hits"]["hits"][0]["_id"] == "n9"
