"""A scikit-learn transformer from texts to sparse vectors of concepts."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from ssa_core.errors import ModelError, UsageError, needs
from ssa_core.measures import DEFAULT_MEASURE
from ssa_core.measures.vectors import unit
from ssa_core.model import Model, checked_top, kept_open
from ssa_core.store.folder import Folder

with needs("sklearn", "ConceptVectorizer"):
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted


class ConceptVectorizer(TransformerMixin, BaseEstimator):
    """Turns each text into its profile: its `top` strongest concepts, with length 1.

    `fit` makes a column of each concept that at least `min_df` of its texts have. A text with no
    known word gives a row of zeros. A pickle holds the model's path, not the model.
    """

    def __init__(
        self,
        model: Model | Folder | None = None,
        *,
        measure: str = DEFAULT_MEASURE,
        top: int | None = 500,
        min_df: int = 1,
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
        self.tables_ = kept_open(self.model).manifest.tables_folder
        profiles = self._profiles(X)
        concepts, texts = np.unique(profiles.indices, return_counts=True)
        self.concepts_ = concepts[texts >= self.min_df]
        if not len(self.concepts_):
            raise UsageError("no concept is left: lower min_df, or use a model of these words")
        return profiles[:, self.concepts_]

    def transform(self, X: Iterable[str]) -> csr_matrix:
        """A row for each text."""
        return self._profiles(X)[:, self.concepts_]

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The title of each column's concept."""
        return np.array([*map(self._fitted_model().store.title, self.concepts_.tolist())], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _fitted_model(self) -> Model:
        check_is_fitted(self)
        model = kept_open(self.model)
        if model.manifest.tables_folder != self.tables_:
            raise ModelError(f"{model.path} has changed since this was fitted: fit it again")
        return model

    def _profiles(self, texts: Iterable[str]) -> csr_matrix:
        if isinstance(texts, str) or getattr(texts, "ndim", 1) != 1:
            raise UsageError("give a list or one column of texts, not one str or a table")
        model, top = self._fitted_model(), checked_top(self.top)
        measure, rows = model.measure(self.measure), [model.store.zero_vectors.concepts]
        for words in (model.terms(text, measure) for text in texts):
            profile = measure.text_profile(words) if words else rows[0]
            rows.append(unit(profile if top is None else profile.strongest(top)))
        concepts, weights = map(np.concatenate, zip(*rows, strict=True))
        ends = np.cumsum([len(row.concepts) for row in rows])
        shape = len(rows) - 1, model.manifest.counts.concepts
        return csr_matrix((weights, concepts.astype(np.int32), ends), shape=shape)
