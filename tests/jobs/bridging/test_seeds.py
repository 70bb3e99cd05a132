"""Language links name a wiki by its own code, which its dump's header may not have."""

import pytest

from jobs.bridging.seeds import inline_link, seed_pairs, table_links
from ssa_core.errors import FileError
from tests.support import dumps
from tests.support.running import built
from tests.support.wikis import foreign, lexicon


def wiki(path, code, *titles):
    pages = [dumps.page(title, "[[a]] b", number=n) for n, title in enumerate(titles, 1)]
    return built(dumps.write(path, dumps.xml(pages, language=code)))


def table(folder, **titles):
    rows = (
        f"({n},'{code.replace('_', '-')}','{title}')"
        for code, own in titles.items()
        for n, title in enumerate(own.split(), 1)
    )
    content = f"INSERT INTO `langlinks` VALUES {','.join(rows)};\n"
    return dumps.write(folder / "langlinks.sql", content.encode())


@pytest.fixture(scope="module")
def french(tmp_path_factory):
    return wiki(tmp_path_factory.mktemp("fr") / "frwiki.xml", "fr", "Chien", "Chat")


def test_simple_english_is_not_the_english_wiki(tmp_path, french):
    models = wiki(tmp_path / "simplewiki-latest.xml", "en", "Cat", "Dog", "Elk"), french
    expected = [("Cat", "Chat"), ("Dog", "Chien")]
    assert table_links(table(tmp_path, en="Cat Dog Elk", fr="Chat Chien"), models) == expected
    assert sorted(table_links(table(tmp_path, simple="Dog Cat"), models)) == expected


@pytest.mark.parametrize(("header", "link"), [("nb", "no"), ("yue", "zh_yue"), ("gsw", "als")])
def test_a_wikis_code_finds_the_model_of_the_standard_one(tmp_path, french, header, link):
    models = french, wiki(tmp_path / "wiki.xml", header, "Other")
    assert table_links(table(tmp_path, **{link: "Hund"}), models) == [("Chien", "Hund")]
    assert inline_link(f"[[zh:No]] [[{link.replace('_', '-')}:Hund]]", header) == "Hund"


def test_a_third_wikis_table_is_refused(tmp_path, french, model):
    with pytest.raises(FileError, match="a third wiki's"):
        table_links(table(tmp_path, en="Cat Dog Elk", fr="Chat Chien"), [model, french])


@pytest.mark.parametrize(
    ("text", "taken"), [("The Tiger", True), ("« tiger »", True), ("tiger lion", False)]
)
def test_a_seed_has_single_words_with_or_without_stop_words(model, foreign_model, text, taken):
    entries = [*lexicon(), (text, foreign("piano"))]
    pairs = {(a.stem, b.stem) for a, b in seed_pairs(entries, model, foreign_model)}
    assert (("tiger", foreign("piano")) in pairs) == taken
