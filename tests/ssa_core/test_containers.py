"""What callers pass in, and what they hold afterwards."""

import gc
import math

import numpy as np
import pandas as pd
import polars as pl
import psutil
import pytest
import sklearn

import ssa_core
from ssa_core.apps.annotation import Annotator, Wanted
from ssa_core.apps.classification import Classifier
from ssa_core.apps.grading import Scale
from ssa_core.apps.search import Index
from ssa_core.apps.sklearn import ConceptVectorizer
from ssa_core.apps.tagging import Vocabulary
from ssa_core.io.documents import Record

TEXTS, OTHERS = ["tiger", "car"], ["lion", "road"]
COLUMNS = {
    "generator": lambda texts: (text for text in texts),
    "dict": lambda texts: {f"id{n}": text for n, text in enumerate(texts)},
    "array": lambda texts: np.array(texts),
    "pandas": lambda texts: pd.Series(texts, index=range(7, 7 + len(texts))),
    "pandas strings": lambda texts: pd.Series(texts, dtype="string"),
    "pandas frame": lambda texts: pd.DataFrame({"music": texts}),
    "polars": pl.Series,
    "polars frame": lambda texts: pl.DataFrame({"music": texts}),
}


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
def test_a_column_is_read_by_its_values(model, column):
    assert (
        model.matrix(column(TEXTS), column(OTHERS)).tolist() == model.matrix(TEXTS, OTHERS).tolist()
    )
    assert [text for _, text in Index.of(model, column(TEXTS)).documents] == TEXTS
    assert model.find_names(column(TEXTS), threshold=0) == model.find_names(TEXTS, threshold=0)
    vectorizer = ConceptVectorizer(model).fit(TEXTS)
    assert (vectorizer.transform(column(TEXTS)) != vectorizer.transform(TEXTS)).nnz == 0


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
def test_a_missing_value_is_no_word(model, column):
    assert [text for _, text in Index.of(model, column(["tiger", None])).documents] == ["tiger", ""]
    assert math.isnan(
        model.matrix(column(["tiger", None]), ["nan"], "jaccard", unknown="nan")[1, 0]
    )


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_frame_of_pairs(model, frame):
    expected = model.score_many(zip(TEXTS, OTHERS, strict=True)).tolist()
    pairs = frame({"a": TEXTS, "b": OTHERS})
    assert (
        model.score_many(pairs).tolist() == model.score_many(pairs.to_numpy()).tolist() == expected
    )
    with pytest.raises(TypeError, match="must be one column"):
        Index.of(model, pairs)
    with pytest.raises(TypeError, match="must have two columns"):
        model.score_many(frame({"a": TEXTS, "b": OTHERS, "c": TEXTS}))


def test_records_are_not_read_by_their_keys(model):
    with pytest.raises(TypeError, match="a tuple of two"):
        model.score_many([{"tiger": "a", "lion": "b"}])
    with pytest.raises(TypeError, match="a document must be"):
        Index.of(model, [{"title": "a", "summary": "b"}])
    with pytest.raises(TypeError, match="dict of columns"):
        model.score_many({"a": TEXTS, "b": OTHERS})
    assert Index.of(model, {7: "tiger"}).documents == [("7", "tiger")]


def test_a_blank_mark_is_no_mark():
    assert Scale.fit([0.1, 0.5, 0.7, 0.9], [0, 3, math.nan, 5]) == Scale.fit(
        [0.1, 0.5, 0.9], [0, 3, 5]
    )


def test_the_vectorizer_behaves_as_scikit_learns_own(model):
    texts = ["tiger", "lion", "car", "piano"]
    by_share, by_count = (ConceptVectorizer(model, min_df=n).fit(texts) for n in (0.5, 2))
    assert [*by_share.concepts_] == [*by_count.concepts_]
    with sklearn.config_context(transform_output="pandas"):
        assert by_share.transform(texts).format == "csr"


def test_no_repr_is_long(model):
    long = "The tiger hunts in the jungle. " * 99
    index, explanation = Index.of(model, [long] * 50), model.explain(long, "A lion hunts.", None)
    things = index, index.documents[0], index.search("tiger")[0], explanation, explanation.parts[1]
    for thing in *things, model, model.manifest, model.manifest.language:
        assert len(repr(thing)) < 400


def used(folder):
    model = ssa_core.load(folder)
    model.explain("tiger", "nonmusical car"), model.score("The car hit it.", "[[Tiger]] hunts.")
    model.link("A tiger"), model.find_names(["car"]), model.neighbors("car", kind="concepts")
    model.score("tiger", "lion", "ssa-n"), model.neighbors("car")
    return model


@pytest.fixture
def descriptors(model_folder):
    used(model_folder)
    gc.collect()
    gc.disable()
    before = psutil.Process().num_fds()
    yield lambda: psutil.Process().num_fds() - before
    gc.enable()


def test_closing_releases_the_files(model_folder, descriptors):
    with used(model_folder) as model:
        other = model.between(None)
        assert descriptors() > 10
    assert descriptors() == 0
    model.close()
    for call in (
        lambda: other.score("tiger", "lion"),
        lambda: model.link("a"),
        lambda: "car" in model,
    ):
        with pytest.raises(ssa_core.ModelError, match="closed"):
            call()


def test_so_does_the_last_reference(model_folder, descriptors):
    model = used(model_folder)
    assert descriptors() > 10
    del model
    assert descriptors() == 0


@pytest.mark.parametrize("terms", [None, "label\ntiger\ncar\n"])
@pytest.mark.parametrize("labels", [["tiger", "car"], {"cat": TEXTS[:1] * 2, "car": OTHERS}])
def test_a_batch_leaves_no_cycles_for_a_task_that_seldom_collects(
    model_folder, descriptors, tmp_path, terms, labels
):
    model, file = ssa_core.load(model_folder), tmp_path / "terms.csv"
    file.write_text(terms or "")
    vocabulary, classifier = terms and Vocabulary.read(model, file), Classifier.fit(model, labels)
    annotator = Annotator(model, Wanted(True, True, True), vocabulary, classifier)
    records = [Record("", "The tiger hunts a lion. A car is on the road.")]
    assert annotator.columns(records)["tags"][0]
    gc.collect()
    annotator.columns(records)
    assert gc.collect() == 0
