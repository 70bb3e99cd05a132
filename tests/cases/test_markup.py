"""Each dump of `markup/` gives the words and concepts that a reader of its wiki would see."""

from pathlib import Path
from typing import NamedTuple

import pytest

import ssa_core
from tests.support.running import build

pytestmark = pytest.mark.slow

FOLDER = Path(__file__).with_name("markup")


class Expected(NamedTuple):
    concepts: list[str] | None = None
    words: str = ""
    no_words: str = ""
    links: int | None = None


EXPECTED = {
    "alias-zh": Expected(["水", "茶"], no_words="分类 分類 植物 农业"),
    "alias-ru": Expected(["Вода", "Чай"], "правила автора", "к растения"),
    "alias-de": Expected(["Tee", "Wasser"], "autorin"),
    "alias-sr": Expected(["Вода", "Чај"], no_words="kategorija биљке"),
    "title-sv": Expected(links=2),
    "title-tr": Expected(["Yağmur", "İklim"]),
    "semantic-mediawiki": Expected(["Boiler", "Cellar", "Gas"], "cellar methane", "located"),
    "semantic-mediawiki-nested": Expected(["Boiler", "Gas"], no_words="remark"),
    "disambiguation": Expected(["Crane (bird)", "Crane (machine)", "Marsh"], no_words="refer"),
    "templates-en": Expected(
        words="37 granite quarry sentier teahouse windmill lantern glows dusk",
        no_words="doubtful fr de",
    ),
    "templates-fr": Expected(words="9 octobre 1931 240 mètres pavillon"),
    "variants-zh": Expected(words="软件 pc", no_words="zh cn tw h 熊猫 貓熊"),
    "variant-titles-zh": Expected(["电脑", "键盘"]),
}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("markup")
    for dump in FOLDER.iterdir():
        assert build(dump, "--model", folder / dump.stem, "--min-word-count", 1) == 0
    return {dump.stem: ssa_core.load(folder / dump.stem) for dump in FOLDER.iterdir()}


def concepts(model):
    return sorted(model.store.titles())


def uses(model, text):
    return sum(word.frequency for word in model.words(text))


@pytest.mark.parametrize("name", [dump.stem for dump in sorted(FOLDER.iterdir())])
def test_words_and_concepts(models, name):
    model, expected = models[name], EXPECTED[name]
    assert [word for word in expected.words.split() if not uses(model, word)] == []
    assert [word for word in expected.no_words.split() if uses(model, word)] == []
    assert expected.concepts in (None, concepts(model))
    assert expected.links in (None, model.manifest.counts.manual_links)


def test_links_inside_templates_name_concepts(models):
    assert {"Quarry", "Lantern"} <= {*concepts(models["templates-en"])}


def test_a_word_in_two_scripts_counts_once(models):
    assert (uses(models["variants-zh"], "软件"), uses(models["variants-zh"], "軟體")) == (1, 0)


def test_what_a_disambiguation_page_lists_is_kept(models):
    listed = models["disambiguation"].senses("Crane")
    assert sorted(title for title, _ in listed) == ["Crane (bird)", "Crane (machine)"]
