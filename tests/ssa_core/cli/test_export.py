import gzip
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.sparse import load_npz

import ssa_core
from tests.support.running import tables


def test_a_flat_file_imports_whole(ssa, model, tmp_path):
    assert ssa("export", tmp_path / "m.flat.gz", "--format", "flat")[0] == 0
    assert ssa("import", tmp_path / "m.flat.gz", "--model", tmp_path / "m")[0] == 0
    assert ssa_core.load(tmp_path / "m").manifest == model.manifest
    assert tables(tmp_path / "m") == tables(model.path)


def test_a_cut_off_flat_file_makes_no_model(ssa, tmp_path):
    ssa("export", tmp_path / "m.flat.gz", "--format", "flat")
    (tmp_path / "cut").write_bytes(gzip.decompress((tmp_path / "m.flat.gz").read_bytes())[:-200])
    code, _, err = ssa("import", tmp_path / "cut", "--model", tmp_path / "m")
    assert code == 1
    assert "cut off or damaged" in err
    assert not (tmp_path / "m/manifest.json").exists()


@pytest.mark.skipif(not shutil.which("gdbmtool"), reason="install gdbmtool")
def test_gdbmtool_reads_a_profile(ssa, model, tmp_path):
    assert ssa("export", tmp_path / "m.gdbm", "--format", "gdbm", "--measure", "ssa-n")[0] == 0
    command = ["gdbmtool", "--read-only", tmp_path / "m.gdbm", "fetch", "tiger"]
    value = subprocess.check_output(command, text=True).replace("\\t", "\t")
    title, weight = model.profile("tiger", 1, "ssa-n")[0]
    assert value.startswith(f"{title}\t{weight:.6g}")


def test_npz_holds_the_profiles(ssa, model, tmp_path):
    assert ssa("export", tmp_path / "m.npz", "--format", "npz")[0] == 0
    words, titles = (
        (tmp_path / f"m.{n}.txt").read_text().split("\n") for n in ("words", "concepts")
    )
    row = load_npz(tmp_path / "m.npz").toarray()[words.index("engine")]
    found = {titles[column]: row[column] for column in np.flatnonzero(row)}
    assert found == pytest.approx(dict(model.profile("engine", None)), abs=0.01)


@pytest.mark.parametrize("name", ["m.txt", "m.bin", "m.bin.gz"])
def test_gensim_loads_dense_vectors(ssa, model, tmp_path, name):
    assert ssa("export", tmp_path / name, "--format", "word2vec")[0] == 0
    vectors = KeyedVectors.load_word2vec_format(tmp_path / name, binary="bin" in name)
    assert len(vectors) == model.manifest.counts.words
    assert vectors.similarity("tiger", "lion") > vectors.similarity("tiger", "engine")


def test_a_sparse_measure_has_no_word2vec_form(ssa, tmp_path):
    code, _, err = ssa("export", tmp_path / "m.txt", "--format", "word2vec", "--measure", "esa")
    assert (code, [*tmp_path.iterdir()]) == (2, [])
    assert "use ssa or lsa" in err


def test_a_flat_file_does_not_choose_where_its_tables_go(ssa, model, tmp_path):
    ssa("export", flat := tmp_path / "flat", "--format", "flat")
    first, _, *records = flat.read_text().splitlines()
    manifest = replace(model.manifest, tables_folder="../elsewhere").to_json().replace("\n", "")
    flat.write_text("\n".join([first, manifest, *records]))
    assert ssa("import", flat, "--model", tmp_path / "m")[0] == 0
    assert ssa_core.load(tmp_path / "m").manifest == model.manifest
