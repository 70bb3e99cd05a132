import tempfile
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import semidbm
from hypothesis import given
from hypothesis import strategies as st

from ssa_core.store.columns import fingerprints
from ssa_core.store.rows import Merger, sliced, taken
from ssa_core.store.tables import SSA, WORDS
from ssa_core.store.values import AliasRows, Word, WordRows
from ssa_core.store.writer import ModelWriter


@given(st.integers(0, 700), st.lists(st.integers(0, 700), max_size=5), st.randoms())
def test_rows_come_back_by_id_however_they_were_cut_into_runs(size, cuts, rng):
    words = [Word("é" * (n % 5), n << 32, n, str(n)) for n in range(size)]
    edges = sorted([0, size, *(min(cut, size) for cut in cuts)])
    ids = rng.choices(range(size), k=min(size, 20))
    with tempfile.TemporaryDirectory() as folder:
        writer, rows = ModelWriter(Path(folder), 4), WordRows.of(words)
        writer.write_rows(WORDS, (sliced(rows, *run) for run in pairwise(edges)))
        columns = writer.columns(WORDS)
        assert [word for block in columns.blocks() for word in block.words()] == words
        assert columns.take(np.array(ids, int)).words() == [words[id] for id in ids]
        assert [columns.row(id)[1] for id in ids] == [id << 32 for id in ids]


@given(st.dictionaries(st.text("abc"), st.text()), st.dictionaries(st.text("abc"), st.text()))
def test_a_merge_is_in_the_order_of_hashes_and_the_new_row_wins(old, new):
    sources = [partial(taken, AliasRows.of(aliases.items())) for aliases in (old, new)]
    runs = [*Merger(fingerprints([*old]), fingerprints([*new])).rows(*sources)]
    merged = [
        pair for forms, keys in runs for pair in zip(forms.texts(), keys.texts(), strict=True)
    ]
    assert merged == sorted((old | new).items(), key=lambda item: fingerprints(item[:1])[0])


def test_one_row_is_that_of_a_batch(model):
    words = model.store.vocabulary()
    rows = model.store.vector_rows(words)
    for n, word in enumerate(words):
        one, concepts = model.store.vectors(word), sliced(rows, n, n + 1).concepts
        assert one.topic.tolist() == rows.topic[n].tolist()
        assert dict(zip(*one.concepts, strict=True)) == dict(zip(*concepts[1:], strict=True))
        assert concepts.weights.tolist() == sorted(concepts.weights, reverse=True)


def test_semidbm_reads_a_block(model):
    folder = model.path / model.manifest.tables_folder / "words/000"
    files = semidbm.open(str(folder), "r")
    block = WORDS.value.decode(memoryview(files[WORDS.key.encode(0)]))
    files.close()
    assert block.words()[0] == model.store.word_at(0)


def test_a_block_whose_columns_do_not_fit_is_refused(model):
    rows = model.store.columns(SSA).take(np.arange(3))
    ends = rows.concepts.ends + np.array([0, 0, 0, 1])
    value = SSA.layout.encode(rows._replace(concepts=rows.concepts._replace(ends=ends)))
    with pytest.raises(ValueError, match="do not fit"):
        SSA.layout.decode(memoryview(value))
