"""Which forms share a row, on a wiki with two topics whose words are written in several ways."""

import random

import pytest

from jobs.parse import driver
from tests.support import dumps
from tests.support.running import built, tables

TOPICS = [
    "message inbox sender server email e-mail resign LED café cafe anime the US",
    "player club season league re-sign led animal animals Mars mar",
]


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    rng, topics = random.Random(0), [topic.split() for topic in TOPICS]
    pages = {
        f"P{n}": "[[A]] " + " of ".join(rng.choices(topics[n % 2], k=100)) + " to us"
        for n in range(40)
    }
    pages["Rare"] = "Then [[Łódź]] and [[Lodz]] " + "in Łódź " * 9
    return dumps.write(tmp_path_factory.mktemp("words") / "wiki.xml", dumps.xml(pages))


@pytest.fixture(scope="module")
def model(dump):
    return built(dump)


def keys(model, *texts):
    return [" ".join(word.stem for word in model.words(text)) for text in texts]


@pytest.mark.parametrize(
    "texts",
    ["e-mail email E-mails", "café cafe CAFÉ", "Łódź Lodz lodz", "animal Animals", "zork zorks"],
)
def test_one_word(model, texts):
    (key,) = {*keys(model, *texts.split())}
    assert key


@pytest.mark.parametrize("texts", ["re-sign resign", "LED led", "animal anime", "Mars mar"])
def test_two_words(model, texts):
    first, second = keys(model, *texts.split())
    assert first != second
    assert all(text in model for text in texts.split())


def test_a_stop_word_counts_only_as_a_name(model):
    assert keys(model, "US", "U.S.", "us", "to us", "in the US") == [
        "US",
        "US",
        "",
        "",
        "US",
    ]


def test_a_hyphenated_word_counts_once_and_not_for_its_halves(model, dump):
    text = dump.read_text()
    assert model.words("email")[0].frequency == text.count("e-mail") + text.count("email")
    assert model.words("mail")[0].frequency == 0


def test_no_table_depends_on_the_number_of_partitions(model, dump, monkeypatch):
    expected = tables(model.path)
    monkeypatch.setattr(driver, "TOKENS_PER_PARTITION", 300)
    assert (
        tables(built(dumps.write(dump.with_name("again.xml"), dump.read_bytes())).path) == expected
    )
