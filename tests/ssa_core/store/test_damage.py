"""A flipped bit in any file gives the right answer or a refusal."""

import random

import pytest

import ssa_core
from ssa_core.apps.search import Index
from tests.support import dumps
from tests.support.running import built

WORDS = [
    "tiger",
    "lion",
    "prey",
    "jungle",
    "car",
    "road",
    "fuel",
    "wheel",
    "music",
    "song",
    "piano",
    "choir",
    "monk",
    "temple",
]


def flips(path, most):
    """Damages the file in one way after another, and then mends it."""
    content, rng = path.read_bytes(), random.Random(0)
    for place in rng.sample(range(len(content)), min(most, len(content))):
        damaged = bytearray(content)
        damaged[place] ^= 1 << rng.randrange(8)
        path.write_bytes(damaged)
        yield
    path.write_bytes(content)


def answers(folder):
    with ssa_core.load(folder) as model:
        pairs = [*zip(WORDS, [*WORDS[1:], "tigers"], strict=True)]
        return (
            [model.score(*pair) for pair in pairs],
            model.score_many(pairs[::-1], "esa").tolist(),
            model.profile("car", 3, "ssa-n"),
            model.link("A tiger on the road", threshold=0),
            model.neighbors("song", 2),
            model.store.title_of_page(1),
        )


@pytest.mark.slow
def test_every_file_of_a_model(tmp_path):
    rng = random.Random(0)
    pages = [
        dumps.page(word, " ".join(rng.choices([*WORDS, "tigers", f"[[{word}]]"], k=60)), number=n)
        for n, word in enumerate(WORDS, 1)
    ]
    folder = built(dumps.write(tmp_path / "d", dumps.xml(pages)), "--shards", 1).path
    expected, refused = answers(folder), 0
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        for _ in flips(path, 120 if path.name == "index" else 30):
            try:
                assert answers(folder) == expected, path
            except ssa_core.ModelError:
                refused += 1
    assert refused > 500


def test_a_search_index(model, tmp_path):
    index = Index.of(model, ["tiger", "car"])
    index.save(tmp_path / "i")
    expected, refused = index.search("lion"), 0
    for _ in (flip for path in tmp_path.glob("i/*") for flip in flips(path, 30)):
        try:
            assert Index.load(model, tmp_path / "i").search("lion") == expected
        except ssa_core.FileError:
            refused += 1
    assert refused > 150


def test_a_manifest_that_is_nested_too_deeply(tmp_path):
    (tmp_path / "manifest.json").write_text("[" * 100_000)
    with pytest.raises(ssa_core.ModelError, match="damaged"):
        ssa_core.load(tmp_path)
