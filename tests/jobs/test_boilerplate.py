"""Text that many articles have, but for its names, counts only a few times."""

import random

import pytest

from jobs.parse.collector import ArticleCollector
from ssa_core.text.language import Language
from tests.support import dumps
from tests.support.blocks import SITE
from tests.support.running import built
from tests.support.wikis import made_up_wiki


def patterns(title, text, language="en"):
    collector = ArticleCollector(Language.named(language), categories=False)
    collector.add(dumps.page(title, text).encode(), SITE)
    return collector.take().sentences.patterns.tolist()


@pytest.mark.parametrize(
    ("first", "second", "language"),
    [
        (
            "Ash is a town in [[Kent]] with 40 people.",
            "Elm is a town in [[West Fife]] with 7 people.",
            "en",
        ),
        (
            "Ash was described by J. Smith.\n==Notes==",
            "Elm was described by Lee.\n== Notes ==",
            "en",
        ),
        ("Ash هي قرية في [[مصر]].", "Elm هي قرية في [[اليمن]].", "ar"),
    ],
)
def test_names_and_numbers_are_no_part_of_a_pattern(first, second, language):
    assert patterns("Ash", first, language) == patterns("Elm", second, language)
    assert patterns("Ash", first, language) != patterns("Ash", f"old {first}", language)


@pytest.fixture(scope="module")
def with_stubs(tmp_path_factory):
    rng, pages = random.Random(0), made_up_wiki()
    for number in range(600):
        town = "".join(rng.choices("bdfklmnrt", k=8)).title()
        district = "Zorbia" if number % 20 == 0 else "Quenland"
        pages[town] = f"'''{town}''' is a mosque of the [[tiger]] in [[{district}]].\n==Footnotes=="
    return built(dumps.write(tmp_path_factory.mktemp("stubs") / "d", dumps.xml(pages))), town


def test_stubs_leave_the_words_as_they_were(with_stubs):
    stubbed, _ = with_stubs
    assert not {"footnotes", "mosque"} & {
        word for word, _ in stubbed.neighbors("tiger", 6, min_articles=0)
    }
    assert stubbed.score("tiger", "lion") > stubbed.score("tiger", "mosque") + 0.15
    assert stubbed.score("[[Tiger]]", "lion") > stubbed.score("[[Tiger]]", "mosque")


def test_stubs_still_give_their_own_concepts_and_words(with_stubs):
    stubbed, town = with_stubs
    for side in town, f"[[{town}]]", "Zorbia", "[[Zorbia]]":
        assert stubbed.score(side, "Quenland") > stubbed.score(side, "guitar") + 0.1
    assert stubbed.score(town, "tiger") > stubbed.score(town, "guitar") + 0.05
