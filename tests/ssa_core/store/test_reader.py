import random
import shutil
from dataclasses import replace

import pytest

import ssa_core
from ssa_core.cli import main
from ssa_core.store.manifest import FORMAT, Manifest
from ssa_core.store.values import Word


@pytest.fixture
def copy(model_folder, tmp_path):
    return shutil.copytree(model_folder, tmp_path / "model")


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def newer(path):
    path.write_text(path.read_text().replace(f'"format": {FORMAT}', '"format": 99'))


def other_language(path):
    path.write_text(path.read_text().replace('"code": "en"', '"code": "es"'))


@pytest.mark.parametrize(
    ("pattern", "harm", "message"),
    [
        ("*/pmi/000/data", cut, r"pmi/000/data has [\d,]+ bytes where the manifest says"),
        ("*/words/index", cut, "words/index has"),
        ("*/concepts/002", shutil.rmtree, "cannot read .*concepts/002/data"),
        ("manifest.json", cut, "manifest.json is damaged"),
        ("manifest.json", other_language, "manifest.json is damaged.*checksum"),
        ("manifest.json", newer, "format 99.*upgrade"),
    ],
)
def test_a_harmed_model_is_refused_with_the_cause(copy, pattern, harm, message):
    (path,) = copy.glob(pattern)
    harm(path)
    with pytest.raises(ssa_core.ModelError, match=message):
        ssa_core.load(copy)


def test_a_mistyped_path_is_not_created(tmp_path):
    with pytest.raises(ssa_core.ModelError, match=r"does not exist.*ssa-build"):
        ssa_core.score("a", "b", tmp_path / "typo")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("pattern", ["*/ssa/000/data", "*/concepts/index"])
def test_verify_finds_any_flipped_bit(copy, pattern, capsys):
    (path,) = copy.glob(pattern)
    content = path.read_bytes()
    assert main(["verify", "--model", str(copy)]) == 0
    for place in [0, 7, *random.Random(0).sample(range(len(content)), 40)]:
        path.write_bytes(content[:place] + bytes([content[place] ^ 4]) + content[place + 1 :])
        assert main(["verify", "--model", str(copy)]) == 1
        assert f"{pattern.split('/')[1]} is damaged" in capsys.readouterr().err


def test_a_damaged_record_gives_no_score(copy):
    value = bytes(ssa_core.load(copy).store.vectors(Word("tiger")).topic.astype("i1"))
    for path in copy.glob("*/ssa/*/data"):
        path.write_bytes(path.read_bytes().replace(value, value[:-1] + bytes([value[-1] ^ 1])))
    with pytest.raises(ssa_core.ModelError, match="fails its checksum"):
        ssa_core.load(copy).score("tiger", "lion")


def test_a_rebuild_during_loading_gives_the_new_model(copy, monkeypatch):
    new = Manifest.read(copy)
    manifests = [replace(new, tables_folder="tables-removed"), new]
    monkeypatch.setattr(Manifest, "read", lambda _: manifests.pop(0))
    assert ssa_core.load(copy).manifest == new
