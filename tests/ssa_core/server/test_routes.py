"""Each route gives what the library gives, from a real server on loopback."""

import json

import numpy as np
import pytest
import requests
from openapi_spec_validator import validate

from ssa_core.apps.classification import classify
from ssa_core.apps.grading import grade
from tests.ssa_core.store.test_format_1 import FORMAT_1
from tests.support.serving import served

TEXT = "🚀 The probe saw Mercury and the Milky Way."


@pytest.fixture
def post(url):
    def send(route, **body):
        response = requests.post(f"{url}/{route}", json=body)
        assert response.status_code == 200, response.text
        return response.json()

    return send


@pytest.mark.parametrize("pairs", [[], [("zinc", "acid")], [("zinc", "acid"), (TEXT, "a comet")]])
@pytest.mark.parametrize("measure", ["ssa", "esa"])
def test_score(post, named, pairs, measure):
    expected = named.score_many(pairs, measure).tolist()
    assert post("score", pairs=pairs, measure=measure) == {"scores": expected}


def test_an_unknown_side_scores_0_and_is_named(post, named):
    assert post("score", pairs=[["xqzy", "zinc"]]) == {"scores": [0], "unknown": [0]}
    assert post("score", pairs=[["zinc", "zinc"], ["", "zinc"]]) == {
        "scores": [1, 0],
        "unknown": [1],
    }
    found = post("matrix", rows=["zinc"], columns=["acid", "xqzy"])
    assert found == {"scores": [[named.score("zinc", "acid"), 0]], "unknown": [[0, 1]]}
    assert post("explain", a="zinc", b="xqzy acid")["unknown"] == [[], ["xqzy"]]
    assert post("neighbors", word="xqzy") == {"neighbors": [], "unknown": ["xqzy"], "guesses": []}
    assert post("profile", word="kennelhound", languages="en")["guesses"][0]["pieces"] == [
        "kennel",
        "hound",
    ]
    assert post("search", query="zinc", where={"yaer": 2025, "id": "mine"})["unmatched"] == ["yaer"]


def test_looking_up(post, named):
    why = post("explain", a="Mercury", b="Milky Way", top=3)
    assert why["score"] == named.score("Mercury", "Milky Way")
    assert why["score"] == pytest.approx(sum(part["score"] for part in why["parts"]))
    assert why["concepts"][0]["url"].startswith("https://wiki.example/wiki/")
    for kind in ("words", "concepts"):
        found = post("neighbors", word="Venus", kind=kind, top=3)["neighbors"]
        assert [(*own.values(),) for own in found] == named.neighbors("Venus", 3, kind=kind)
    senses = post("senses", name="mercury")["senses"]
    assert [(own["title"], own["share"]) for own in senses] == named.senses("mercury")
    concepts = post("profile", word="zinc")["concepts"]
    assert [(own["title"], own["weight"]) for own in concepts] == named.profile("zinc")
    assert np.array_equal(post("embed", texts=[TEXT])["vectors"], named.embed([TEXT]))


def test_link(post):
    found = [(m["text"], m["title"]) for m in post("link", text=TEXT)["mentions"]]
    assert found == [("Mercury", "Mercury (planet)"), ("Milky Way", "Milky Way")]
    (mention,) = post("link", text=TEXT, spans=[[12, 15]])["mentions"]
    assert (mention["text"], mention["title"]) == ("saw", None)


def test_classify_and_grade(post, named):
    texts, labels = (
        ["a comet", "molten zinc", "xqzy"],
        {"sky": "lunar orbit", "metal": ["alloy", "ore"]},
    )
    found = post("classify", texts=texts, labels=labels)["choices"]
    assert [own["label"] for own in found] == ["sky", "metal", None]
    assert [own["score"] for own in found] == [own.score for own in classify(named, texts, labels)]
    found = post("grade", answers=texts, keys="a comet in orbit", question="What is it?")
    assert found["scores"] == grade(named, texts, "a comet in orbit", "What is it?").tolist()
    assert found["assessments"][0]["misses"] == ["orbit"]


def test_search(post, index):
    found = post("search", query="lunar telescope", index="notes")["hits"]
    assert [(h["id"], h["score"]) for h in found] == [
        (h.id, h.score) for h in index.search("lunar telescope")
    ]
    assert "lunar" in [found[0]["text"][start:end] for start, end, _ in found[0]["matches"]]
    assert [
        h["id"]
        for h in post("search", query="zinc onion", where={"id": ["food"], "year": 2025})["hits"]
    ] == ["food"]


def test_the_description_is_valid_and_its_examples_work(url, post):
    validate(description := requests.get(f"{url}/openapi.json").json())
    posted = [
        path for path, verbs in description["paths"].items() if "post" in verbs and "{" not in path
    ]
    assert len(posted) == 12
    for path in posted:
        schema = description["components"]["schemas"][f"{path[1:].title()}Body"]
        body = {
            name: schema["properties"][name]["examples"][0] for name in schema.get("required", ())
        }
        post(
            path[1:],
            **body
            | {"/classify": {"labels": ["orbit"]}, "/search": {"query": "zinc"}}.get(path, {}),
        )


def test_the_examples_are_known_to_the_model(url, named, index):
    about = requests.get(f"{url}/model").json()
    assert min(map(len, (about["pairs"], about["names"], about["indexes"][0]["queries"]))) >= 2
    assert min(named.score_many(about["pairs"], unknown="error")) > 0
    assert all(name in named for name in about["names"])
    assert all(map(named.link, about["texts"]))
    assert all(map(index.search, about["indexes"][0]["queries"]))


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("score", "{", 422, "not JSON"),
        ("score", "", 422, "the body"),
        ("score", "[" * 100_000, 422, "not JSON in UTF-8"),
        ("score", b'{"pairs": [["\xff", "a"]]}', 422, "not JSON in UTF-8"),
        ("score", '{"pairs": [["\\ud800", "a"]]}', 422, "pairs.0.0"),
        ("score", '{"\\ud800": 1}', 422, ""),
        ("score", {"pairs": [["a"]]}, 422, "pairs.0.1"),
        ("score", {"pairs": [["a", 1]]}, 422, "string"),
        ("score", {"pairs": [], "model": "/etc"}, 422, "model"),
        ("score", {"pairs": [], "measure": "hso"}, 422, "measure"),
        ("score", {"pairs": [], "measure": "lsa"}, 422, "lacks the measure"),
        ("score", {"pairs": [], "languages": ["en", "fr"]}, 422, "no language 'fr'"),
        ("score", {"pairs": [["a", "b"]] * 10_001}, 413, "10,000 items"),
        ("score", {"pairs": [["a" * 100_001, "b"]]}, 413, "100,000 characters"),
        ("matrix", {"rows": ["a"] * 400}, 413, "400 by 400"),
        ("matrix", {"rows": ["a" * 100_000], "columns": ["b"] * 500}, 413, "together"),
        ("embed", {"texts": ["a"] * 1001}, 413, "1,000 vectors"),
        ("neighbors", {"word": "a", "top": 10**9}, 422, "top"),
        ("link", {"text": "a", "spans": [[0, 9]]}, 422, "span"),
        ("link", '{"text": "a", "threshold": NaN}', 422, "threshold"),
        ("classify", {"texts": ["a"], "labels": []}, 422, "at least one label"),
        ("classify", {"texts": [], "labels": {"a": ["b"] * 6000, "c": ["d"] * 6000}}, 413, "items"),
        ("grade", {"answers": ["a"], "keys": " "}, 422, "key"),
        ("search", {"query": "a", "index": "../notes.index"}, 404, "one of notes"),
        (
            "search",
            {"query": "a", "where": dict.fromkeys(map(str, range(1001)))},
            422,
            "1,000 keys",
        ),
        ("link", {"text": "a" * 9000, "spans": [[0, 9000]] * 30}, 413, "spans"),
        ("grade", {"answers": ["a"] * 500, "keys": "a", "question": "a" * 99_000}, 413, "together"),
        ("nothing", {}, 404, "Not Found"),
        ("health", {}, 405, "Not Allowed"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_request_gets_its_cause_as_json(url, route, body, status, cause):
    data = json.dumps(body) if isinstance(body, dict) else body
    response = requests.post(f"{url}/{route}", data, headers={"Content-Type": "application/json"})
    assert (response.status_code, [*response.json()]) == (status, ["detail"])
    assert cause in response.json()["detail"]
    assert len(response.text) < 400


def test_a_bridge_of_format_1_and_its_index():
    folder = FORMAT_1.with_name("format-1-bridge")
    with served(folder, "--index", f"old={folder}.index") as (url, _):
        about = requests.get(f"{url}/model").json()
        assert requests.post(f"{url}/score", json={"pairs": about["pairs"]}).json()["scores"][0] > 0
        assert requests.post(f"{url}/search", json={"query": "tiger"}).json()["hits"]
        refused = requests.post(f"{url}/link", json={"text": "tiger"})
        assert (refused.status_code, about["has_names"]) == (409, False)
