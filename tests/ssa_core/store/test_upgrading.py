import shutil
from pathlib import Path

import pytest

import ssa_core
from ssa_core.apps.search import Index
from ssa_core.cli import main
from ssa_core.store import upgrading
from ssa_core.store.manifest import FORMAT, Manifest
from tests.support.running import files, tables

STORED = Path(__file__).parent


@pytest.fixture(params=["format-1", "format-2"])
def old(request, tmp_path):
    return shutil.copytree(STORED / request.param, tmp_path / request.param)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_model_is_converted_once_and_the_original_is_untouched(old, monkeypatch):
    before, score = files(old), ssa_core.load(old).score("tiger", "lion", "ssa-n")
    monkeypatch.setattr(upgrading, "convert", None)
    assert ssa_core.load(old).score("tiger", "lion", "ssa-n") == score > 0
    assert files(old) == before


def test_tuning_reaches_the_original_and_converts_nothing_again(old, monkeypatch, tmp_path):
    before, format = ssa_core.load(old).score("tiger", "car", "esa"), Manifest.read(old).format
    monkeypatch.setattr(upgrading, "convert", None)
    (tmp_path / "pairs").write_text("tiger\tlion\n")
    assert main(["tune", "--synonyms", str(tmp_path / "pairs"), "--model", str(old)]) == 0
    assert Manifest.read(old).format == format
    assert ssa_core.load(old).manifest.language.near_synonyms == [["tiger", "lion"]]
    assert ssa_core.load(old).score("tiger", "car", "esa") != before


def test_a_cache_that_has_lost_a_file_is_made_again(old, cache):
    expected = tables(old)
    next(cache.rglob("ssa/000/data")).unlink()
    assert tables(old) == expected


def test_without_a_cache_the_error_gives_a_way_out_that_works(old, cache, tmp_path):
    cache.write_text("a file, so that no folder can be made here")
    with pytest.raises(ssa_core.ModelError, match=r"XDG_CACHE_HOME.*ssa import"):
        ssa_core.load(old)
    assert main(["import", str(old), "--model", str(tmp_path / "new")]) == 0
    assert Manifest.read(tmp_path / "new").format == FORMAT
    assert ssa_core.load(tmp_path / "new").score("tiger", "lion") > 0


def test_an_old_index_opens_with_its_model_in_any_later_form(old, tmp_path):
    pack = tmp_path / "new.ssa"
    assert main(["pack", str(pack), "--allow-private", "--model", str(old)]) == 0
    assert main(["import", str(old), "--model", str(old)]) == 0
    for model in (old, pack):
        assert Index.load(ssa_core.load(model), STORED / f"{old.name}.index").search("lion")


def test_damage_is_never_converted(old, cache):
    path = next(old.rglob("ssa/000/data"))
    sound = path.read_bytes()
    damaged = sound[:100] + bytes([sound[100] ^ 1]) + sound[101:]
    path.write_bytes(damaged)
    with pytest.raises(ssa_core.ModelError, match="damaged"):
        ssa_core.load(old)
    assert not [*cache.rglob("manifest.json")]
    path.write_bytes(sound)
    assert main(["verify", "--model", str(old)]) == 0
    path.write_bytes(damaged)
    assert main(["verify", "--model", str(old)]) == 1


def test_a_damaged_copy_is_named_for_removal(old, cache):
    expected, path = ssa_core.load(old).score("tiger", "lion"), next(cache.rglob("ssa/000/data"))
    path.write_bytes(bytes(path.stat().st_size))
    with pytest.raises(ssa_core.ModelError, match=r"remove .* from the cache") as caught:
        ssa_core.load(old).score("tiger", "lion")
    shutil.rmtree(str(caught.value).partition("remove ")[2].partition(" from")[0])
    assert ssa_core.load(old).score("tiger", "lion") == expected


def test_a_pack_without_a_cache_gets_the_same_way_out(cache):
    cache.write_text("a file")
    with pytest.raises(ssa_core.ModelError, match=r"XDG_CACHE_HOME.*ssa import"):
        ssa_core.load(STORED / "format-2.ssa")
