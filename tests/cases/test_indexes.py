"""`ssa index` loses no document, and shows none to anyone who could not read it before."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ssa_core import FileError
from ssa_core.apps.search import Index

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def held(model):
    return lambda name="i": {d.id: d.text[:5] for d in Index.load(model, name).documents}


def test_another_files_ids_are_replaced_only_when_asked(ssa, held):
    assert "2 added, 0 replaced, 0 removed" in ssa("index i jan.csv")[2]
    code, _, error = ssa("index i feb.csv")
    assert (code, "from jan.csv" in error, held()) == (2, True, {"1": "Crew ", "2": "Wheat"})
    assert "0 added, 2 replaced" in ssa("index i feb.csv --replace")[2]
    assert held() == {"1": "Voter", "2": "Chemi"}


def test_both_can_be_kept_and_each_file_then_updates_its_own(ssa, held):
    ssa("index i jan.csv")
    assert "2 added" in ssa("index i feb.csv --keep-both")[2]
    Path("feb.csv").write_text("id,text\n1,Tigers vote\n")
    assert "0 added, 1 replaced, 0 removed" in ssa("index i ./feb.csv")[2]
    assert held() == {"1": "Crew ", "2": "Wheat", "1 (2)": "Tiger", "2 (2)": "Chemi"}


def test_only_what_is_named_is_removed(ssa, held):
    ssa("index i ids-with-slash.csv jan.csv")
    assert "1 removed" in ssa("index i --remove 2024")[2]
    assert [ssa(f"index i --remove {name}")[0] for name in ("2024", "''", "feb.csv")] == [2, 2, 2]
    assert "2 removed" in ssa("index i --remove jan.csv")[2]
    assert [*held()] == ["2024/17", "2024/18"]


@pytest.mark.parametrize("name", [".", "../notes"])
def test_a_folder_drops_the_files_that_are_gone(ssa, held, monkeypatch, name):
    Path("notes").mkdir()
    monkeypatch.chdir("notes")
    Path("a.txt").write_text("tiger")
    Path("b.txt").write_text("lion")
    Path("c.jsonl").write_text('{"id": "c", "text": "car"}')
    shutil.copy("../aes-no-password.pdf", "d.pdf")
    ssa(f"index ../i {name} ../jan.csv")
    for gone in "b.txt", "c.jsonl", "../jan.csv":
        Path(gone).unlink()
    Path("d.pdf").write_text("It cannot be read today.")
    assert "0 added, 1 replaced, 2 removed" in ssa(f"index ../i {name}")[2]
    assert sorted(Path(id).name for id in held("../i")) == ["1", "2", "a.txt", "d.pdf"]


def test_an_index_moves_with_its_files(ssa, held, monkeypatch):
    ssa("index i jan.csv")
    monkeypatch.chdir(shutil.copytree(".", "../moved"))
    assert "2 replaced" in ssa("index i jan.csv")[2]


def test_an_index_that_knows_no_sources_asks_unless_a_document_is_unchanged(ssa, model, held):
    Path("notes").mkdir()
    old = {
        "1": "old",
        "v1.2": "mine",
        "notes/a.txt": "lion",
        "notes/b.txt": "car",
        "notes/c.txt": "x",
    }
    Index.of(model, old).save("i")
    Path("notes/a.txt").write_text("tiger")
    assert [ssa(f"index i {name}")[0] for name in ("jan.csv", "notes")] == [2, 2]
    Path("notes/b.txt").write_text("car")
    Index.of(
        model,
        [
            {"id": id, "title": id[-5], "text": text} if "/" in id else {"id": id, "text": text}
            for id, text in old.items()
        ],
    ).save("i")
    assert "0 added, 2 replaced, 1 removed" in ssa("index i notes")[2]
    assert held() == {"1": "old", "v1.2": "mine", "notes/a.txt": "tiger", "notes/b.txt": "car"}


def test_a_renamed_file_a_removed_link_and_an_emptied_folder(ssa, held):
    Path("notes").mkdir()
    Path("notes/a.jsonl").write_text('{"id": "1", "text": "car"}')
    Path("far.txt").write_text("tiger")
    Path("notes/link.txt").symlink_to("../far.txt")
    ssa("index i notes")
    assert ssa("index i --remove .")[0] == 2
    Path("notes/a.jsonl").rename("notes/b.jsonl")
    Path("notes/link.txt").unlink()
    assert (ssa("index i notes")[0], held()) == (0, {"1": "car"})
    Path("notes/b.jsonl").unlink()
    assert (ssa("index i notes")[0], held()) == (0, {})


def test_a_new_export_under_the_old_name_can_be_kept_too(ssa, held):
    ssa("index i jan.csv")
    shutil.copy("feb.csv", "jan.csv")
    assert ["2 added" in ssa("index i jan.csv --keep-both")[2] for _ in range(2)] == [True, False]
    assert len(held()) == 4


def test_several_at_once_lose_nothing(ssa, held):
    for n in range(4):
        Path(f"{n}.txt").write_text("a tiger hunts\n" * 200)
    program = Path(sys.executable).with_name("ssa")
    runs = [subprocess.Popen([program, "index", "i", f"{n}.txt"]) for n in range(4)]
    assert [run.wait() for run in runs] == [0] * 4
    assert (len(held()), [*Path().glob(".*")]) == (800, [])


def test_a_program_does_not_save_over_anothers_changes(ssa, model):
    ssa("index i jan.csv")
    index = Index.load(model, "i")
    index.save("i")
    ssa("index i ids-with-slash.csv")
    with pytest.raises(FileError, match="changed by someone else"):
        index.save("i")


def test_a_search_never_writes_over_an_index(ssa):
    ssa("search tiger jan.csv --index i")
    before = Path("i").stat()
    assert [ssa(f"search tiger {name} --index i")[0] for name in ("jan.csv", "feb.csv")] == [0, 2]
    assert (Path("i").stat().st_ino, Path("i").stat().st_mtime_ns) == (
        before.st_ino,
        before.st_mtime_ns,
    )


@pytest.mark.parametrize("line", ["index i notes/a.txt", "search car notes --index i"])
@pytest.mark.parametrize(
    ("file", "folder", "index"),
    [(0o644, 0o755, 0o755), (0o600, 0o755, 0o700), (0o640, 0o755, 0o750), (0o644, 0o700, 0o700)],
)
def test_an_index_is_no_more_readable_than_its_sources(ssa, line, file, folder, index):
    Path("notes").mkdir()
    Path("notes/a.txt").write_text("car")
    Path("notes/a.txt").chmod(file)
    Path("notes").chmod(folder)
    umask = os.umask(0o022)
    ssa(line)
    os.umask(umask)
    assert Path("i").stat().st_mode & 0o777 == index
    ssa("index i jan.csv")
    assert Path("i").stat().st_mode & 0o777 & ~index == 0


def test_texts_from_a_program_are_private(model, tmp_path):
    Index.of(model, ["car"]).save(tmp_path / "i")
    assert (tmp_path / "i").stat().st_mode & 0o077 == 0
