"""Whole builds."""

import bz2
import gzip
import lzma
import os
import random
import shutil
import subprocess
import sys
from itertools import product

import pytest

import ssa_core
from jobs.corpus import counts, partitions
from jobs.generate import name_tables
from jobs.parse import collector
from jobs.parse import driver as parsing
from jobs.runtime import bundles, local_runner
from ssa_core.store.folder import held
from tests.support import dumps
from tests.support.running import build, built, files, script, tables

TINY = {"A": "The [[tiger]] is a cat. " * 6}


@pytest.mark.slow
def test_tables_do_not_depend_on_files_blocks_partitions_or_shards(
    pages, model_folder, tmp_path, monkeypatch
):
    monkeypatch.setattr(collector, "BLOCK_CHARACTERS", 4000)
    monkeypatch.setattr(counts, "BUFFERED_BYTES", 24_000)
    monkeypatch.setattr(collector, "INVENTORY_ENTRIES", 400)
    monkeypatch.setattr(parsing, "TOKENS_PER_PARTITION", 400)
    monkeypatch.setattr(bundles, "BUNDLES", 5)
    monkeypatch.setattr(partitions, "LONGEST_ROW", 60)
    packers = [bytes, gzip.compress, lzma.compress, bz2.compress]
    parts = [
        dumps.write(tmp_path / f"{n}", pack(dumps.xml(dict(list(pages.items())[::-1][n::4]))))
        for n, pack in enumerate(packers)
    ]
    assert build(*parts, "--model", tmp_path / "model", "--shards=7", "--num-cores=3") == 0
    assert tables(tmp_path / "model") == tables(model_folder)


def test_several_local_tasks_give_the_tables_of_one(dump, model_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(local_runner, "BYTES_PER_TASK", 1)
    assert build(dump, "--model", tmp_path / "model", "-r", "local", "--num-cores=2") == 0
    assert tables(tmp_path / "model") == tables(model_folder)


@pytest.mark.slow
def test_tables_do_not_depend_on_the_threads_of_blas(tmp_path):
    """Each build is a new process, and has enough words for BLAS to divide its work."""
    words = [f"z{''.join(letters)}ak" for letters in product("bcdfghklmnp", repeat=3)]
    choices = random.Random(0).choices
    pages = {f"Page {n}": " ".join(choices(words[n * 4 :][:400], k=200)) for n in range(250)}
    dump = dumps.write(tmp_path / "dump", dumps.xml(pages))
    for threads in "12":
        flags = "-r", "inline", "--lsa", "--model", tmp_path / threads
        result = script("mapper_reducer.py", dump, *flags, env={"OPENBLAS_NUM_THREADS": threads})
        assert result.returncode == 0, result.stderr
    one, two = tables(tmp_path / "1"), tables(tmp_path / "2")
    assert len(one["ssa"]) > 60
    assert [name for name in one if one[name] != two[name]] == []


@pytest.mark.slow
def test_each_stage_runs_alone(dump, model_folder, tmp_path):
    work = ["--work-dir", tmp_path / "work"]
    early = script("generator.py", *work, "--model", tmp_path / "model")
    assert early.returncode == 1
    assert "run `python jobs/wiki_parser.py DUMP" in early.stderr
    assert script("wiki_parser.py", dump, *work).returncode == 0
    early = script("generator.py", *work, "--model", tmp_path / "model")
    assert "run `python jobs/mapper_reducer.py --only" in early.stderr
    assert script("mapper_reducer.py", "--only", *work).returncode == 0
    assert script("generator.py", *work, "--model", tmp_path / "model").returncode == 0
    assert tables(tmp_path / "model") == tables(model_folder)


@pytest.mark.slow
def test_spawned_processes_a_plain_locale_and_awkward_paths(dump, model_folder, tmp_path):
    folder = tmp_path / "my wiki's [é]*"
    folder.mkdir()
    shutil.copy(dump, folder / "the dump")
    code = (
        "import multiprocessing, sys; multiprocessing.set_start_method('spawn');"
        "from ssa_jobs.cli.build import main; sys.exit(main())"
    )
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PATH": "/usr/bin:/bin"}
    env |= {name: value for name, value in os.environ.items() if "BLAS" in name}  # same routines
    command = [sys.executable, "-c", code, "the dump", "--model", "a #1 model", "--num-cores=3"]
    subprocess.run(command, cwd=folder, env=env, check=True)
    assert tables(folder / "a #1 model") == tables(model_folder)
    assert sorted(path.name for path in folder.iterdir()) == ["a #1 model", "the dump"]


def test_the_summary_counts_skipped_pages(tmp_path, capsys):
    bad = dumps.page("Broken", "X").replace("X", "&")
    content = dumps.xml([dumps.page("A", "x"), bad, dumps.page("Talk:A", "x", namespace=1)])
    built(dumps.write(tmp_path / "d", content))
    lines = [" ".join(line.split()) for line in capsys.readouterr().err.splitlines()]
    assert {"skipped pages 2", "broken XML 1 (Broken)", "not in the main namespace 1"} < {*lines}


def test_a_tiny_dump_in_a_language_with_no_stemmer_builds_with_warnings(tmp_path, capsys):
    model = built(dumps.write(tmp_path / "d", dumps.xml(TINY, language="ltg")))
    assert "the" in model
    assert "tigers" not in model
    warnings = capsys.readouterr().err
    assert "warning: the corpus is tiny" in warnings
    assert "no stemmer for the language 'ltg'" in warnings
    assert "'ltg' has no stop list, and the text is too short to count one" in warnings


def test_language_overrides_the_header(tmp_path):
    dump = dumps.write(tmp_path / "d", dumps.xml(TINY, language="ltg"))
    assert "tigers" in built(dump, "--language", "EN")


def test_an_article_with_no_words_builds(tmp_path):
    counts = built(dumps.write(tmp_path / "d", dumps.xml({"A": ""}))).manifest.counts
    assert (counts.articles, counts.words, counts.concepts) == (1, 0, 1)


def test_an_index_or_the_same_dump_twice_changes_nothing(dump, model_folder, tmp_path):
    index = dumps.write(
        tmp_path / "wiki-multistream-index.txt.bz2", bz2.compress(b"612:1:A\n612:2:B\n")
    )
    assert build(index, dump, dump, "--model", tmp_path / "model") == 0
    assert tables(tmp_path / "model") == tables(model_folder)


def test_min_concept_count_drops_rare_concepts(tmp_path):
    dump = dumps.write(tmp_path / "d", dumps.xml({"A": TINY["A"] + "[[lion]]", "B": "x " * 500}))
    for least, concepts in [(1, {"Tiger", "Lion"}), (2, {"Tiger"})]:
        model = built(dump, "--min-concept-count", least)
        assert set(dict(model.profile("cat", measure="ssa-n"))) == concepts


def damaged(content):
    middle = len(content) // 2
    return content[:middle] + bytes(8) + content[middle + 8 :]


MANY = {f"Page {n}": f"word{n} " * 20 for n in range(200)}
STUB = dumps.xml({"A": ""}).replace(b"<text>", b'<text bytes="52" id="7">')
REFUSED = {
    "stub": (gzip.compress(STUB), "stub dump"),
    "old stub": (STUB.replace(b'bytes="52" ', b""), "stub dump"),
    "cut plain": (dumps.xml(MANY)[:-20], "--allow-truncated"),
    "cut gz": (gzip.compress(dumps.xml(MANY))[:-200], "--allow-truncated"),
    "cut multistream": (dumps.multistream(MANY)[:-200], "--allow-truncated"),
    "cut between streams": (dumps.multistream(MANY).rpartition(b"BZh9")[0], "--allow-truncated"),
    "cut in the first block": (bz2.compress(dumps.xml(MANY))[:-200], "cut off"),
    "damaged multistream": (damaged(dumps.multistream(MANY)), "damaged"),
    "damaged xz": (damaged(lzma.compress(dumps.xml(MANY))), "damaged"),
    "7z": (b"7z\xbc\xaf\x27\x1c\0\4", "`7z x`"),
    "no article": (dumps.xml({"A": "#REDIRECT [[B]]"}), "no article"),
    "no page": (dumps.xml({}), "no article"),
    "no language": (dumps.xml(TINY, language=""), "--language"),
    "index": (b"612:1:A\n", "index of a multistream dump"),
    "web page": (b"<html>404</html>", "not a MediaWiki XML dump"),
    "empty": (b"", "not a MediaWiki XML dump"),
}


@pytest.mark.parametrize(("content", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_is_one_line_and_leaves_nothing(tmp_path, capsys, content, cause):
    dump = dumps.write(tmp_path / "input", content)
    assert build("-q", dump, "--model", tmp_path / "models" / "en") == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert str(dump) in line
    assert cause in line.replace(str(dump), "")
    assert list(tmp_path.iterdir()) == [dump]


@pytest.mark.slow
def test_damage_that_only_a_task_meets_is_a_refusal_too(tmp_path):
    noise = {f"Page {n}": " ".join(f"{n * i**3:x}" for i in range(400)) for n in range(700)}
    content = bytearray(dumps.multistream(noise))
    content[len(content) // 2] ^= 1
    result = script(
        "mapper_reducer.py", dumps.write(tmp_path / "d", content), "--model", tmp_path / "m"
    )
    assert result.returncode == 1
    assert "reading articles" in result.stderr
    assert f"{tmp_path / 'd'} is damaged" in result.stderr.splitlines()[-1]


def test_dumps_in_two_languages_are_refused(dump, tmp_path, capsys):
    french = dumps.write(tmp_path / "fr", dumps.xml(TINY, language="fr"))
    assert build(dump, french, "--model", tmp_path / "model") == 1
    assert "is in 'fr'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        (["--windw", "3"], "unrecognized arguments: --windw"),
        (["--window", "0"], "a whole number from 1 to 100"),
        (["--monosemy", "nan"], "a number from 0 to 1"),
        (["--language", "english"], "such as en"),
        (["-r", "emr"], "choose from"),
        (["-o", "out"], "give --model"),
        (["--num-cores", "0"], "from 1 up"),
    ],
)
def test_a_bad_flag_says_what_to_do(dump, tmp_path, capsys, args, advice):
    with pytest.raises(SystemExit, match="2"):
        build(dump, "--model", tmp_path / "model", *args)
    (line,) = capsys.readouterr().err.splitlines()
    assert advice in line


def test_a_model_is_replaced_whole_and_other_files_stay(model_folder, tmp_path):
    folder = shutil.copytree(model_folder, tmp_path / "d.model")
    (folder / "notes.txt").write_text("mine")
    serving = ssa_core.load(folder)
    before = ssa_core.score("car", "road", folder)
    for _ in range(2):
        assert "car" not in built(dumps.write(tmp_path / "d", dumps.xml(TINY)))
    assert serving.score("car", "road") == before
    with pytest.raises(ssa_core.UnknownWordError):
        ssa_core.score("car", "road", folder, unknown="error")
    assert len(list(folder.iterdir())) == 3


def test_a_failure_harms_no_model_and_the_next_try_goes_on(
    model_folder, tmp_path, monkeypatch, capsys
):
    folder = shutil.copytree(model_folder, tmp_path / "model")
    before, dump = files(folder), dumps.write(tmp_path / "d", dumps.xml(TINY))

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(name_tables, "write_titles", full_disk)
        assert build(dump, "--model", folder) == 1
    assert files(folder) == before
    assert not list(tmp_path.glob("*work/**/manifest.json"))
    assert "a disk is full" in capsys.readouterr().err
    assert build(dump, "--model", folder) == 0
    assert capsys.readouterr().err.count("Reusing") == 3
    assert sorted(tmp_path.iterdir()) == [dump, folder]


def test_a_failed_task_shows_its_own_error(dump, tmp_path):
    setup = "--setup=echo the task complains; exit 3"
    result = script("mapper_reducer.py", dump, "--model", tmp_path / "m", setup, "--sh-bin=/bin/sh")
    assert result.returncode == 1
    assert "error: a task failed: the task complains" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("name", ["thesis.tex", "manifest.json"])
def test_a_folder_that_holds_something_else_is_left_alone(dump, tmp_path, capsys, name):
    (tmp_path / name).write_text("{}")
    assert build(dump, "--model", tmp_path) == 1
    assert "something other than a model" in capsys.readouterr().err
    assert files(tmp_path) == {tmp_path / name: b"{}"}


def test_a_second_build_into_one_folder_is_refused(dump, tmp_path, capsys):
    with held(tmp_path / "model"):
        assert build(dump, "--model", tmp_path / "model") == 1
    assert "another build" in capsys.readouterr().err


def test_the_environment_can_name_a_new_model_but_none_to_replace(dump, tmp_path, monkeypatch):
    monkeypatch.setenv("SSA_MODEL", str(tmp_path / "model"))
    assert build(dump) == 0
    before = files(tmp_path / "model")
    with pytest.raises(SystemExit, match="2"):
        build(dump, "--window", "3")
    assert files(tmp_path / "model") == before
