"""With two executors in processes of their own."""

import shutil
import sys

import numpy as np
import pytest
from pyspark.sql import SparkSession

import ssa_core
from ssa_core.apps.tagging import tag
from ssa_core.errors import UsageError
from ssa_core.integrations.spark import SparkModel
from tests.test_manual import blocks

TEXTS = ["Apollo 11 landed on the Moon.", None, "", "Aristotle taught Alexander the Great."]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_WORKER_DIR", str(tmp_path_factory.mktemp("workers")))
        builder = SparkSession.builder.master("local-cluster[2,1,1024]")
        with builder.config("spark.ui.enabled", "false").getOrCreate() as session:
            yield session


def test_executors_need_nothing_of_the_drivers_disk(spark, local_model, tmp_path):
    copy, terms = shutil.copytree(local_model, tmp_path / "model"), tmp_path / "terms.csv"
    terms.write_text("id,term\nt1,Moon\n")
    ssa, own = SparkModel(spark, copy), SparkModel(spark, copy, terms)
    frame = spark.createDataFrame([(text, "moon") for text in TEXTS], "text string, word string")
    columns = ssa.score("text", "word"), ssa.mentions("text"), ssa.tags("text"), ssa.vector("text")
    frame = frame.select(*columns, own.tags("text").alias("terms"))
    with pytest.raises(UsageError):
        ssa.mentions("text", threshold=2)
    shutil.rmtree(copy)
    terms.unlink()

    first, null, empty, last = frame.collect()
    model = ssa_core.load(local_model)
    assert (tuple(null), empty.score, empty.mentions) == ((None,) * 5, None, [])
    assert [term.id for term in first.terms] == ["t1"]
    for row, text in (first, TEXTS[0]), (last, TEXTS[-1]):
        assert row.score == pytest.approx(model.score(text, "moon"), abs=1e-6)
        assert [m.title for m in row.mentions] == [m.title for m in model.link(text)] != []
        assert [t.title for t in row.tags] == [t.title for t in tag(model, text)[0]]
        assert np.allclose(row.vector, model.embed([text])[0], atol=1e-6)


def test_the_manuals_example(spark, local_model, monkeypatch):
    monkeypatch.setenv("SSA_MODEL", str(local_model))
    names = {"spark": spark}
    exec(blocks("docs/corpus.md", "python")[1], names)
    assert "Moon" in [tag.title for tag in names["rows"][0].tags]
