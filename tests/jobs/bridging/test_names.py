"""A bridge carries the guest's names to the host's concepts."""

import pytest

import ssa_core
from tests.support import dumps
from tests.support.running import built
from tests.support.wikis import COMMON, FIELDS, foreign, wiki_of_names

LINKS = {
    "Mercury (planet)": "Zrephel (cynarg)",
    "Mercury (element)": "Zrephel (ryrzrag)",
    "Hot dog": "Ubg qbt",
}


@pytest.fixture(scope="module")
def bridged(named, bridge, tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    pages = {foreign(t): foreign(text) for t, text in [*wiki_of_names(4).items()][4:74]}
    pages["Same"] = "[[Ada Quill]] [[sausage]] " * 9
    pages |= {theirs: f"A page. [[en:{ours}]]" for ours, theirs in LINKS.items()}
    dump = dumps.write(folder / "xx.xml", dumps.xml(pages, language="xx"))
    words = " ".join([*FIELDS, COMMON]).split()
    (folder / "words.tsv").write_text("".join(f"{word}\t{foreign(word)}\n" for word in words))
    seed = "--lexicon", folder / "words.tsv", "--langlinks", dump
    assert bridge(folder / "m", *seed, models=(named, built(dump))) == 0
    return ssa_core.load(folder / "m")


def titles(model, name):
    return sorted(sense.title for sense in model.senses(name, language="xx"))


def test_language_links_carry_each_sense(bridged):
    assert titles(bridged, foreign("mercury")) == ["Mercury (element)", "Mercury (planet)"]
    assert titles(bridged, foreign("guide dog")) == []


def test_without_a_link_only_a_proper_name_is_the_same(bridged):
    assert (titles(bridged, "Ada Quill"), titles(bridged, "sausage")) == (["Ada Quill"], [])


def test_the_guests_names_are_scored_and_linked(bridged):
    assert (
        bridged.score("sausage", foreign("hot dog"))
        > bridged.score("puppy", foreign("hot dog")) + 0.1
    )
    assert bridged.score("[[Mercury (planet)]]", "[[Zrephel (cynarg)]]") == 1
    for text, title in {"orbit solar Mercury": "planet", "toxic ore Mercury": "element"}.items():
        (mention,) = bridged.link(foreign(text), [(len(text) - 7, len(text))], language="xx")
        assert mention.title == f"Mercury ({title})"
