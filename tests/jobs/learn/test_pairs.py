import numpy as np
import pytest

from jobs.learn import pairs
from jobs.parse.collector import ArticleCollector
from ssa_core.store.columns import fingerprints
from ssa_core.text.language import Language
from tests.support import dumps
from tests.support.blocks import SITE


def words(letter, count):
    return " ".join(f"{letter}{chr(97 + n)}x" for n in range(count))


TEXT = f"""{words("a", 4)}. {words("b", 9)}.
==Early life==
{words("c", 13)}

{words("d", 3)}
[[Category:Blue whales]]"""
SPELLED = f"{TEXT} moby dick early life blue whales".replace(".", " ").split()


def drawn(*texts):
    """The sides of all pairs of the last article, as sets of words."""
    collector = ArticleCollector(Language.named("en"), categories=False)
    for title, text in zip(["Other", "Moby Dick"][-len(texts) :], texts, strict=True):
        collector.add(dumps.page(title, text).encode(), SITE)
    block, numbers = collector.take(), dict(map(reversed, enumerate(fingerprints(SPELLED))))
    own, labels = (
        np.array([numbers.get(k, -1) for k in keys])
        for keys in (block.spellings, block.labels.words)
    )
    prose = pairs.Prose.of(block, np.zeros(len(block.sentences.starts), bool), own, labels)
    drawer, found = pairs.PairDrawer(block, prose, pairs.PairsPlan(10**6, 100, 1, 0)), {}
    for kind in drawer.sentences(), drawer.sections(), drawer.categories():
        for n, key in enumerate(kind.keys.tolist()):
            sides = (side.columns[side.ends[n] : side.ends[n + 1]] for side in kind[2:])
            found[key] = tuple(frozenset(SPELLED[word] for word in side) for side in sides)
    return found


@pytest.fixture
def whole_labels(monkeypatch):
    monkeypatch.setattr(pairs, "LABEL_WORDS_DROPPED", 0)


def test_the_three_kinds(whole_labels):
    lead = f"{words('a', 4)} {words('b', 9)}"
    expected = [
        (words("a", 4), words("b", 9)),  # The other sentence leaves too short a rest.
        ("moby dick", lead),
        ("moby dick early life", words("c", 13)),
        ("blue whales", lead),
    ]
    assert {*drawn(TEXT).values()} == {
        tuple(frozenset(s.split()) for s in pair) for pair in expected
    }


def test_an_article_gives_the_same_pairs_in_any_block():
    assert drawn(TEXT).items() <= drawn(f"==First==\n{words('c', 20)}", TEXT).items()
