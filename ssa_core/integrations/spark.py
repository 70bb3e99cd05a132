"""Columns of scores, mentions, tags and vectors for PySpark's data frames."""

import tarfile
import uuid
import weakref
from collections.abc import Iterable
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path

from ssa_core.apps.annotation import Annotator, Wanted, record_batches
from ssa_core.apps.tagging import Vocabulary
from ssa_core.apps.tagging.tags import DEFAULT_TOP
from ssa_core.catalog import DEFAULT_MEASURE
from ssa_core.errors import needs
from ssa_core.io.documents import Record
from ssa_core.model import Model, kept_open
from ssa_core.store.folder import Folder
from ssa_core.store.scratch import scratch_folder

with needs("spark", "ssa_core.integrations.spark"):
    import pandas as pd
    import pyarrow  # noqa: F401
    from pyspark import SparkFiles
    from pyspark.sql import Column, SparkSession
    from pyspark.sql.functions import col, pandas_udf
    from pyspark.sql.pandas.types import from_arrow_type

from ssa_core.integrations.arrow import TYPES


class SparkModel:
    """Sends a model, and any vocabulary's file, to each executor once.

    Its methods take columns or their names. A null text gives null.
    """

    def __init__(
        self,
        spark: SparkSession,
        model: Model | Folder | None = None,
        vocabulary: Folder | None = None,
    ) -> None:
        self._model, name = kept_open(model), f"ssa-{uuid.uuid4().hex}"
        self._vocabulary = Vocabulary.read(self._model, vocabulary) if vocabulary else None
        terms = Path(vocabulary or "").expanduser()
        # Spark fetches the archive whenever an executor starts, so it lives as long as Spark does.
        stack = ExitStack()
        weakref.finalize(spark.sparkContext, stack.close)
        archive = stack.enter_context(scratch_folder()) / f"{name}.tar"
        with tarfile.open(archive, "w", dereference=True) as packed:
            packed.add(self._model.store.folder, "model")
            if vocabulary:
                packed.add(terms, f"terms/{terms.name}")
        spark.sparkContext.addArchive(str(archive))
        self._shipped = archive.name, self._model.languages, terms.name

    def score(self, a: Column | str, b: Column | str, measure: str = DEFAULT_MEASURE) -> Column:
        """Doubles. A text of which the model knows no word gives null."""
        self._model.measure(measure)
        shipped = self._shipped

        def scores(firsts: pd.Series, seconds: pd.Series) -> pd.Series:
            pairs = zip(firsts.fillna(""), seconds.fillna(""), strict=True)
            return pd.Series(_opened(*shipped)[0].score_many(pairs, measure, unknown="nan"))

        column: Column = pandas_udf(scores, "double")(_text(a), _text(b))
        return column.alias("score")

    def mentions(self, text: Column | str, threshold: float | None = None) -> Column:
        """Arrays of structs, as `ssa link` gives them."""
        return self._column("mentions", text, Wanted(mentions=True, link_threshold=threshold))

    def tags(
        self,
        text: Column | str,
        top: int = DEFAULT_TOP,
        threshold: float | None = None,
        exclude: Iterable[str] = (),
    ) -> Column:
        """Arrays of structs, as `ssa tag` gives them."""
        names = [exclude] if isinstance(exclude, str) else [*exclude]
        wanted = Wanted(tags=True, top=top, tag_threshold=threshold, exclude=names)
        return self._column("tags", text, wanted)

    def vector(self, text: Column | str) -> Column:
        """Arrays of floats, as `ssa embed` gives them."""
        return self._column("vector", text, Wanted(vector=True))

    def _column(self, name: str, text: Column | str, wanted: Wanted) -> Column:
        Annotator(self._model, wanted, self._vocabulary).columns([])  # Bad options fail here.
        shipped = self._shipped

        def values(texts: pd.Series) -> pd.Series:
            model, vocabulary = _opened(*shipped)
            annotator, found = Annotator(model, wanted, vocabulary), []
            for records in record_batches(Record.of("", own, "", {}) for own in texts.fillna("")):
                found += annotator.columns(records)[name]
            return pd.Series(found, texts.index, object).where(texts.notna(), None)

        column: Column = pandas_udf(values, from_arrow_type(TYPES[name]))(_text(text))
        return column.alias(name)


def _text(column: Column | str) -> Column:
    return (col(column) if isinstance(column, str) else column).cast("string")


@lru_cache(maxsize=4)
def _opened(
    archive: str, languages: tuple[str, str], terms: str
) -> tuple[Model, Vocabulary | None]:
    """On an executor, once for each of its Python workers."""
    folder = Path(SparkFiles.get(archive))
    model = Model(folder / "model", languages)
    return model, Vocabulary.read(model, folder / "terms" / terms) if terms else None
