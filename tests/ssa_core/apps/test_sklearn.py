import joblib
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from ssa_core.apps.sklearn import ConceptVectorizer, TextClassifier
from tests.support.wikis import TOPICS

WORDS, LABELS = zip(
    *((w, name) for name, some in TOPICS.items() for w in some.split()), strict=True
)


def test_a_pipeline_classifies_words_that_it_never_saw_in_other_processes(model):
    pipeline = make_pipeline(ConceptVectorizer(model), LogisticRegression())
    assert cross_val_score(pipeline, WORDS, LABELS, cv=2, n_jobs=2).mean() > 0.9


def test_columns_are_named_concepts_and_survive_joblib(model, tmp_path):
    joblib.dump(ConceptVectorizer(model.path).fit(WORDS), tmp_path / "v")
    vectorizer = joblib.load(tmp_path / "v")
    known, unknown = vectorizer.transform(["tiger", "zzyzx"]).toarray()
    assert vectorizer.get_feature_names_out()[known.argmax()] == model.profile("tiger")[0][0]
    assert (known @ known, unknown.any()) == (pytest.approx(1), False)


def test_a_fit_that_failed_is_no_fit(model):
    vectorizer = ConceptVectorizer(model)
    with pytest.raises(ValueError, match="no concept is left"):
        vectorizer.fit(["zzz"])
    with pytest.raises(NotFittedError):
        vectorizer.transform(["tiger"])


def test_the_classifier_is_one_of_scikit_learns(model):
    assert cross_val_score(TextClassifier(model), WORDS, LABELS, cv=2, n_jobs=2).mean() > 0.9
    fitted = TextClassifier(model.path).fit(WORDS, [label == "Music" for label in LABELS])
    assert fitted.predict(["piano song", "truck"]).tolist() == [True, False]
    assert fitted.predict_proba(["", "truck"]).sum(axis=1) == pytest.approx(1)


def test_the_classifier_takes_several_labels_as_a_matrix(model):
    rows = [[label == "Music", label == "Faith"] for label in LABELS]
    found = TextClassifier(model).fit(WORDS, rows).predict(["piano monk", "truck", "church"])
    assert found.tolist() == [[1, 1], [0, 0], [0, 1]]
