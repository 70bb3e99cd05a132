import random

import pytest

from ssa_core.apps.search import SHORTLIST, Index
from ssa_core.errors import FileError
from tests.support.wikis import TOPICS


@pytest.fixture(scope="module")
def index(model):
    rng, topics = random.Random(0), [words.split() for words in TOPICS.values()]
    texts = [" ".join(rng.sample(rng.choice(topics), 4)) + "." for _ in range(5 * SHORTLIST)]
    return Index.of(model, [*texts, "", "zzyzx"])


def test_the_shortlist_finds_what_scoring_everything_would(model, index):
    scores = model.score_many((("lion cub", text) for _, text in index.documents), unknown="nan")
    best = sorted(scores[scores > 0], reverse=True)[:5]
    assert [hit.score for hit in index.search("lion cub", 5)] == pytest.approx(best)


def test_a_saved_index_gives_the_same_hits(model, index, tmp_path):
    index.save(tmp_path / "i")
    assert Index.load(model, tmp_path / "i").search("piano") == index.search("piano")


def test_an_index_never_replaces_another_file(model, index, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(FileError, match="name another file"):
        index.save(tmp_path / "notes")
    with pytest.raises(FileError, match="index again"):
        Index.load(model, tmp_path / "notes")


def test_a_str_is_not_a_list_of_its_letters(model):
    with pytest.raises(TypeError, match="not one str"):
        Index.of(model, "lion")
    with pytest.raises(TypeError, match="not one str"):
        model.score_many(["ox", "ax"])
