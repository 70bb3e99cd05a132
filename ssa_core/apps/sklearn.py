"""For scikit-learn: a transformer from texts to sparse vectors of concepts, and a classifier."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted

from ssa_core.apps.classification import Classifier
from ssa_core.catalog import DEFAULT_MEASURE
from ssa_core.errors import ModelError, UsageError
from ssa_core.measures.vectors import unit
from ssa_core.model import Model, checked_top, kept_open
from ssa_core.store.folder import Folder
from ssa_core.store.rows import batched
from ssa_core.store.values import NO_PROFILE
from ssa_core.text.containers import texts_in

_TEXTS_AT_ONCE = 64


class _NotTextsError(UsageError, TypeError):
    """scikit-learn's own vectorizers raise a ValueError."""


class _TextEstimator(BaseEstimator):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _texts(given: Iterable[str]) -> Iterable[str]:
    try:
        return texts_in(given, "X")
    except TypeError as error:
        raise _NotTextsError(str(error)) from None


class TextClassifier(ClassifierMixin, _TextEstimator):
    """Fits a `Classifier`, as `classifier_`. For several labels, `y` is a matrix of 0 and 1."""

    def __init__(self, model: Model | Folder | None = None) -> None:
        self.model = model

    def fit(self, X: Iterable[str], y: ArrayLike) -> Self:
        """Each text is an example of its label."""
        texts, y = np.array([*_texts(X)], object), np.asarray(y)
        if len(texts) != len(y) or type_of_target(y).startswith(("continuous", "unknown")):
            raise UsageError(f"y must have a label for each of the {len(texts):,} texts")
        self.multi_ = type_of_target(y) == "multilabel-indicator"
        classes = np.arange(y.shape[1]) if self.multi_ else np.unique(y)
        has = y > 0 if self.multi_ else y.reshape(-1, 1) == classes
        examples = {label: texts[own] for label, own in zip(classes.tolist(), has.T, strict=True)}
        self.classifier_ = Classifier.fit(
            kept_open(self.model), examples | {None: texts[~has.any(axis=1)]}
        )
        self.classes_ = classes
        return self

    def predict_proba(self, X: Iterable[str]) -> NDArray[np.float64]:
        """Texts × `classes_`."""
        check_is_fitted(self, "classes_")
        choices = self.classifier_.classify(_texts(X), multi=self.multi_)
        scores = np.reshape([[*own.scores.values()] for own in choices], (-1, len(self.classes_)))
        return scores if self.multi_ else scores / scores.sum(axis=1, keepdims=True)

    def predict(self, X: Iterable[str]) -> NDArray[Any]:
        """Each text's best label, or its row of 0 and 1."""
        scores = self.predict_proba(X)
        return (scores >= 0.5) * 1 if self.multi_ else self.classes_.take(scores.argmax(axis=1))


class ConceptVectorizer(TransformerMixin, _TextEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Turns each text into its profile: its `top` strongest concepts, with length 1.

    `fit` makes a column of each concept that at least `min_df` of its texts have, or that share of
    them. A text with no known word gives a row of zeros. A pickle holds the model's path alone.
    """

    def __init__(
        self,
        model: Model | Folder | None = None,
        *,
        measure: str = DEFAULT_MEASURE,
        top: int | None = 500,
        min_df: float = 1,
    ) -> None:
        self.model = model
        self.measure = measure
        self.top = top
        self.min_df = min_df

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        """Chooses the concepts that become columns."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> csr_matrix:
        """`fit` and `transform`, reading the texts once."""
        model = kept_open(self.model)
        profiles = self._profiles(model, X)
        concepts, texts = np.unique(profiles.indices, return_counts=True)
        is_share = isinstance(self.min_df, float | np.floating)
        if self.min_df < 0 or (is_share and self.min_df > 1):
            raise UsageError(
                f"min_df must be a whole number, or a float from 0 to 1, not {self.min_df}"
            )
        concepts = concepts[texts >= self.min_df * (profiles.shape[0] if is_share else 1)]
        if not len(concepts):
            raise UsageError("no concept is left: lower min_df, or use a model of these words")
        self.tables_ = model.manifest.identity  # Only now is it fitted.
        self.concepts_ = concepts
        return profiles[:, concepts]

    def transform(self, X: Iterable[str]) -> csr_matrix:
        """A row for each text."""
        return self._profiles(self._fitted_model(), X)[:, self.concepts_]

    def set_output(self, *, transform: str | None = None) -> Self:
        """The rows are always sparse, as those of scikit-learn's own vectorizers are."""
        if transform not in (None, "default"):
            raise UsageError(f"cannot give sparse rows as {transform}: use `get_feature_names_out`")
        return self

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The title of each column's concept."""
        return np.array(
            [*map(self._fitted_model().concept_columns.title, self.concepts_.tolist())], object
        )

    def _fitted_model(self) -> Model:
        check_is_fitted(self)
        model = kept_open(self.model)
        if model.manifest.identity != self.tables_:
            raise ModelError(f"{model.path} has changed since this was fitted: fit it again")
        return model

    def _profiles(self, model: Model, texts: Iterable[str]) -> csr_matrix:
        texts = _texts(texts)
        top = checked_top(self.top)
        measure, rows = model.measure(self.measure), [NO_PROFILE]
        reader = model.default_measure.readers[model.languages[0]]
        for some in batched(measure.read_all(texts, reader), _TEXTS_AT_ONCE):
            profiles = iter(measure.text_profiles([text.words for text in some if text.words]))
            for profile in (next(profiles) if text.words else NO_PROFILE for text in some):
                rows.append(unit(profile if top is None else profile.strongest(top)))
        concepts, weights = map(np.concatenate, zip(*rows, strict=True))
        ends = np.cumsum([len(row.concepts) for row in rows])
        shape = len(rows) - 1, model.manifest.counts.concepts
        return csr_matrix((weights, concepts.astype(np.int32), ends), shape=shape)
