import gc
import math
import os
import pickle
import random
import sys
from collections import Counter

import numpy as np
import pytest

from ssa_core.apps.search import Index, ranking
from ssa_core.apps.search.indexing import passages
from ssa_core.apps.search.ranking import K1, B
from ssa_core.errors import FileError, UsageError
from tests.support.wikis import TOPICS


def made_up(count, seed=0):
    rng, topics = random.Random(seed), [words.split() for words in TOPICS.values()]
    return [
        " ".join(rng.choices(rng.choice(topics), k=rng.randint(2, 9))) + "." for _ in range(count)
    ]


@pytest.fixture(scope="module")
def index(model):
    return Index.of(model, [*made_up(600), "", "zzyzx"])


def found(index, query, **options):
    return [hit.id for hit in index.search(query, **options)]


def test_the_part_of_words_is_bm25(model):
    texts = made_up(60)
    bags = [Counter(text[:-1].split()) for text in texts]
    mean = sum(bag.total() for bag in bags) / len(bags)

    def bm25(bag):
        for word in "lion", "cub":
            holding = sum(word in other for other in bags)
            idf = math.log(1 + (len(bags) - holding + 0.5) / (holding + 0.5))
            yield idf * bag[word] / (bag[word] + K1 * (1 - B + B * bag.total() / mean))

    hits = Index.of(model, texts).search("lion cub", 20)
    plain, ours = [sum(bm25(bags[h.number])) for h in hits], [h.parts["words"] for h in hits]
    assert [own / max(ours) for own in ours] == pytest.approx([p / max(plain) for p in plain], 1e-5)


def test_scores_fall_from_1_and_are_the_sums_of_their_parts(index):
    for query in made_up(20, seed=1):
        scores = [hit.score for hit in index.search(query, 300)]
        assert scores == pytest.approx(sorted(scores, reverse=True), abs=1e-6)
        assert 0 < scores[-1] <= scores[0] <= 1
    assert all(hit.score == sum(hit.parts.values()) for hit in index.search("lion"))


def test_a_named_measure_gives_its_own_scores(model, index):
    hits = index.search("lion cub", 5, "ssa")
    assert [hit.score for hit in hits] == [model.score("lion cub", hit.text) for hit in hits]
    assert len(hits) == 5


def test_no_word_need_be_shared_nor_known(model, index):
    assert found(Index.of(model, ["car road", "tiger prey"]), "lion")[0] == "1"
    assert index.search("zzyzx")[0].text == "zzyzx"


def test_a_title_is_searched_and_an_id_is_not(model):
    documents = [{"id": "qqq", "text": "car"}, {"id": "b", "title": "qqq", "text": "road"}]
    assert found(Index.of(model, documents), "qqq") == ["b"]


def test_a_long_document_is_searched_to_its_end(model):
    text = "The car is on the road. " * 20_000 + "Two tigers hunt."
    index = Index.of(model, ["a piano", text])
    hit = index.search("tiger")[0]
    assert (hit.number, hit.text, hit.passage[1]) == (1, text, len(text))
    assert [(text[a:b], asked) for a, b, asked in index.matches("tiger", hit)] == [
        ("tigers", "tiger")
    ]
    assert len(index.search("car")) == len({hit.number for hit in index.search("car")})


@pytest.mark.parametrize("text", ["x" * 9000, "ab " * 5000, "A b. " * 2000, "語。" * 4000])
def test_passages_leave_no_gap(text):
    starts, ends = zip(*passages(text), strict=True)
    assert (starts[0], ends[-1]) == (0, len(text))
    assert all(start < end for start, end in zip(starts[1:], ends, strict=False))


@pytest.mark.parametrize("seed", range(4))
def test_changes_give_what_indexing_again_would(model, tmp_path, seed):
    rng, index, kept = random.Random(seed), Index(model), {}
    for step in range(5):
        gone = rng.sample([*kept], len(kept) // 3)
        index.remove(gone)
        new = {f"d{rng.randrange(40)}": text for text in made_up(12, 10 * seed + step)}
        index.add(new)
        kept = {id: text for id, text in kept.items() if id not in gone} | new
        index.save(tmp_path / "i")
        index = Index.load(model, tmp_path / "i")
    assert index.documents == [*kept.items()]
    for query in "lion cub", "the driver's song":
        # Not their scores: tantivy counts a deleted document until it merges that segment.
        ours, anew = (own.search(query, 40) for own in (index, Index.of(model, kept)))
        assert ({hit.id for hit in ours}, ours.total) == ({hit.id for hit in anew}, anew.total)


def test_numbers_stay_when_others_go(model):
    index = Index.of(model, {"a": "car", "b": "piano", "c": "tiger"})
    index.remove(["a"])
    index.add({"b": "monk"})
    assert [index.search(word)[0].number for word in ("monk", "tiger")] == [1, 2]
    with pytest.raises(UsageError, match="no document has the id 'a'"):
        index.remove(["b", "a"])
    with pytest.raises(TypeError, match="a document must be"):
        index.add(["lion", 7])
    assert [record.id for record in index.documents] == ["b", "c"]


def test_fields_filter(model):
    index = Index.of(model, [{"text": "tiger", "Year": 2000 + n % 50} for n in range(500)])
    hits = index.search("tiger", 99, where={"year": [2007, "2049"]})
    assert Counter(hit.fields["year"] for hit in hits) == {2007: 10, 2049: 10}


def test_a_saved_or_pickled_index_gives_the_same_hits(model, index, tmp_path):
    index.save(tmp_path / "i")
    opened = Index.load(model, tmp_path / "i")
    assert opened.search("piano") == index.search("piano")
    assert pickle.loads(pickle.dumps(opened)).search("piano") == index.search("piano")


@pytest.mark.parametrize("files", range(8))
def test_an_update_that_is_cut_short_leaves_the_old_index(model, tmp_path, monkeypatch, files):
    Index.of(model, {"a": "car", "b": "piano"}).save(tmp_path / "i")
    opened, steps = Index.load(model, tmp_path / "i"), iter([*[int] * files, sys.exit])
    opened.add({"a": "lion"})
    with monkeypatch.context() as patch, pytest.raises(SystemExit):  # noqa: PT012
        patch.setattr("os.fsync", lambda _: next(steps)())
        opened.save(tmp_path / "i")
    again = Index.load(model, tmp_path / "i")
    assert again.documents == [("a", "car"), ("b", "piano")]
    again.add({"b": "monk"})
    again.save(tmp_path / "i")
    assert Index.load(model, tmp_path / "i").documents == [("a", "car"), ("b", "monk")]


def test_an_update_writes_only_what_is_new_and_a_reader_goes_on(model, index, tmp_path):
    index.save(tmp_path / "i")
    before = {path.name: path.stat().st_ino for path in tmp_path.glob("i/*.*")}
    reader, writer = (Index.load(model, tmp_path / "i") for _ in "12")
    writer.add({"new": "qqq"})
    writer.save(tmp_path / "i")
    assert (
        before.items() < {path.name: path.stat().st_ino for path in tmp_path.glob("i/*.*")}.items()
    )
    Index.of(model, ["car"]).save(tmp_path / "i")
    assert reader.search("piano") == index.search("piano")


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_searches_and_changes_its_own(model):
    index = Index.of(model, ["car", "tiger"])
    if not (child := os.fork()):
        try:
            index.add(["piano"])
            is_right = found(index, "piano")[0] == "2"
            del index
            gc.collect()
            os._exit(0 if is_right else 1)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    index.add(["monk"])
    assert [text for _, text in index.documents] == ["car", "tiger", "monk"]


def test_pages_neither_repeat_nor_skip(index, monkeypatch):
    monkeypatch.setattr(ranking, "SHORTLIST", 20)
    whole = index.search("lion cub", 1000)
    assert len({hit.id for hit in whole}) == len(whole) == whole.total > 60
    assert [
        hit for at in range(0, len(whole), 7) for hit in index.search("lion cub", 7, offset=at)
    ] == whole


def test_more_like_this(model):
    index = Index.of(
        model, {"a": "lion cub prey", "b": "piano song", "c": "a cub and its prey", "d": ""}
    )
    assert [hit.id for hit in index.similar("a", 1)] == ["c"]
    assert "a" not in [hit.id for hit in index.similar("a")]
    assert index.similar("d") == []
    with pytest.raises(UsageError, match="no document has the id 'e'"):
        index.similar("e")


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


def test_a_document_without_an_id_replaces_none(model):
    index = Index.of(model, {1: "car", 2: "tiger"})
    index.add(text for text in ["piano", "monk"] if index.search("car"))
    assert len(Index.of(model, [*index.documents, *index.documents[2:]]).documents) == 6
    index.remove([2, 3])
    assert [text for _, text in index.documents] == ["car", "piano"]


def test_a_merge_that_fails_can_be_done_again(model, monkeypatch):
    index = Index.of(model, ["car"])
    index.add(["tiger"])
    monkeypatch.setattr("ssa_core.apps.search.indexing.Indexer._read", None)
    with pytest.raises(TypeError):
        index.search("tiger")
    monkeypatch.undo()
    assert index.search("tiger") == Index.of(model, ["car", "tiger"]).search("tiger")


@pytest.mark.parametrize("where", [{"ok": True}, {"year": 2023}, {"tags": "b"}, {"id": "007"}])
def test_a_filter_takes_values_as_they_were_given(model, where):
    record = {"text": "car", "id": "007", "ok": True, "year": 2023.0, "tags": ["a", "b"]}
    assert found(Index.of(model, ["car", record]), "car", where=where) == ["007"]


def test_arrays_of_titles_and_texts(model):
    rows = np.array([["A", "car"], ["B", "tiger"]])
    for given in rows, zip(*rows.T, strict=True):
        assert Index.of(model, given).documents == [("A", "car"), ("B", "tiger")]
