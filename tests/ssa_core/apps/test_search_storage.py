"""What an index's folder keeps, loses and shows."""

import gc
import os
import shutil

import pytest

from ssa_core.apps.search import Index, storage
from ssa_core.errors import UsageError

TEXTS = {"a": "The comet has an orbit.", "b": "The password is zqxhunter.", "c": "A dog barks."}


@pytest.fixture
def saved(named, tmp_path):
    Index.of(named, TEXTS).save(tmp_path / "index")
    return tmp_path / "index"


def content(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())


def ids(model, path):
    return [document.id for document in Index.load(model, path).documents]


@pytest.mark.parametrize("change", [lambda i: i.remove(["b"]), lambda i: i.add({"b": "Redacted."})])
def test_a_removed_or_replaced_text_leaves_no_trace(named, saved, change):
    assert b"hunter" in content(saved)
    with Index.changing(named, saved) as index:
        change(index)
    assert b"hunter" not in content(saved)
    assert [hit.id for hit in Index.load(named, saved).search("+comet")] == ["a"]


def test_changes_wait_in_their_order(named):
    index, tags = Index.of(named, TEXTS), ["x"]
    index.remove(["a"])
    with pytest.raises(UsageError, match="no document"):
        index.remove(["a"])
    index.add([{"id": "a", "text": "A leash.", "tags": tags}])
    tags[0] = "\ud800"
    index.add([{"id": "d", "text": "A kennel.", "tags": tags}])
    assert [document.id for document in index.documents] == ["b", "c", "a", "d"]
    assert index.documents[2].fields == {"tags": ["x"]}


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_keeps_its_index_when_its_parent_moves_on(named, tmp_path):
    index, (read, write) = Index.of(named, TEXTS), os.pipe()
    if not (child := os.fork()):
        try:
            os.read(read, 1)
            index.save(tmp_path / "forks")
        finally:
            os._exit(0)
    index.add(["More."])
    index.state()
    gc.collect()
    os.write(write, b".")
    os.waitpid(child, 0)
    assert ids(named, tmp_path / "forks") == [*TEXTS]


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="needs Linux")
def test_work_outlasts_the_folder_on_another_disk(named, saved, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "link", lambda *_: os.stat(tmp_path / "no such disk"))
    index = Index.load(named, saved)
    shutil.rmtree(saved)
    index.add({"d": "A kennel."})
    index.save(tmp_path / "rescued")
    assert ids(named, tmp_path / "rescued") == [*TEXTS, "d"]


def test_a_save_over_a_copy_that_stops_leaves_that_copy(named, saved, tmp_path, monkeypatch):
    monkeypatch.setattr("ssa_core.apps.search.index.PURGED", 0)
    other = shutil.copytree(saved, tmp_path / "other")
    for path, id in (saved, "a"), (other, "b"):
        with Index.changing(named, path) as index:
            index.remove([id], purge=False)
    replace = storage._replace
    monkeypatch.setattr(storage, "_replace", lambda a, b: replace(a, b) if b.suffix else 1 / 0)
    with pytest.raises(ZeroDivisionError):
        storage.Manifest.read(saved).publish(saved, other, ())
    assert ids(named, other) == ["a", "c"]


def test_saving_mends_a_damaged_copy(named, saved, tmp_path):
    other = shutil.copytree(saved, tmp_path / "other")
    next(other.glob("*.store")).write_bytes(b"cut")
    Index.load(named, saved).save(other)
    assert ids(named, other) == [*TEXTS]


def test_an_update_keeps_a_shared_index_readable(named, tmp_path):
    (source := tmp_path / "texts.txt").touch(0o644)
    with Index.changing(named, tmp_path / "index") as index:
        index.add(TEXTS, [source])
    before = os.umask(0o077)
    try:
        with Index.changing(named, tmp_path / "index") as index:
            index.add(["More."], [source])
    finally:
        os.umask(before)
    assert {path.stat().st_mode & 0o044 for path in (tmp_path / "index").iterdir()} == {0o044}


def test_what_a_killed_conversion_set_aside_comes_back(named, tmp_path):
    storage.set_aside(tmp_path / "index").write_bytes(b"SSA-INDEX\n")
    assert not Index(named).save_new(tmp_path / "index")
    assert (tmp_path / "index").read_bytes() == b"SSA-INDEX\n"
