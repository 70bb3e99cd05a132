import bz2
import errno
import os
import re
import shutil

import pytest

from jobs import sizing
from jobs.dumps.dump import Dump
from tests.support import dumps
from tests.support.running import build


def test_a_dry_run_prints_the_plan_and_writes_nothing(dump, tmp_path, capsys):
    assert build(dump, "--model", tmp_path / "m", "--dry-run", "--num-cores", 3) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "tasks at once 3" in lines
    assert {"disk", "memory", "model"} < {line.split()[0] for line in lines}
    assert not [*tmp_path.iterdir()]


def test_a_dry_run_refuses_a_dump_that_is_cut_off(dump, tmp_path, capsys):
    (cut := tmp_path / "cut").write_bytes(dump.read_bytes()[:-200])
    assert build(cut, "--model", tmp_path / "m", "--dry-run") == 1
    assert f"{cut} is cut off" in capsys.readouterr().err


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_a_small_disk_is_refused_before_any_job(dump, tmp_path, capsys, monkeypatch, flags):
    small = shutil.disk_usage(tmp_path)._replace(free=100)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: small)
    assert build(dump, "--model", tmp_path / "m", *flags) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert re.search(r"the build needs about \d+ MB in", line)


def test_so_is_a_small_disk_for_the_model_alone(dump, tmp_path, capsys, monkeypatch):
    (small := tmp_path / "small").mkdir()
    usage = shutil.disk_usage(tmp_path)
    monkeypatch.setattr(
        shutil,
        "disk_usage",
        lambda p: usage._replace(free=100) if p.is_relative_to(small) else usage,
    )
    assert build(dump, "--model", small / "m", "--work-dir", tmp_path / "work") == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert re.search(rf"the model needs about \d+ MB in {small / 'm'}", line)


def test_a_disk_that_fills_with_the_model_is_named(dump, tmp_path, capsys, monkeypatch):
    def move(source, target):
        def full(*_):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        shutil.copytree(source, target, copy_function=full)

    monkeypatch.setattr("ssa_core.store.folder.shutil.move", move)
    assert build(dump, "--model", tmp_path / "m") == 1
    line = capsys.readouterr().err.splitlines()[-1]
    assert line.endswith(f"written to {tmp_path / 'm'}: [Errno 28] No space left on device")


@pytest.mark.parametrize("pack", [bytes, lambda xml: bz2.compress(xml, 1)])
def test_only_the_words_of_articles_count(pages, tmp_path, monkeypatch, pack):
    monkeypatch.setattr(sizing, "_BYTES_PER_SAMPLE", 20_000)
    monkeypatch.setattr(sizing, "_SAMPLED_BYTES", 20_000)
    texts = [text.replace("[[", "").replace("]]", "") for text in pages.values()] * 8
    content = dumps.xml(
        [dumps.page(f"P{n}", text, namespace=n % 3) for n, text in enumerate(texts)]
    )
    dump = Dump.inspect("d", str(dumps.write(tmp_path / "d", pack(content))))
    _, words = sizing.size_and_words([dump])
    assert words == pytest.approx(len(" ".join(texts[::3]).split()), rel=0.3)
