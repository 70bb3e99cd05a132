"""Hostile and oversized input, under caps on memory and CPU time that ordinary input meets too."""

import bz2
import resource
import subprocess
import sys

import pytest

import ssa_core
from jobs.dumps.pages import MAX_PAGE_BYTES
from tests.support import dumps, hostile
from tests.support.running import script

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


def capped():
    """Work in the square of these inputs' length would take hours, so no speed is tested here."""
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120))


def build_capped(dump):
    folder = dump.with_name("model")
    result = script("mapper_reducer.py", dump, "--model", folder, env=ONE_THREAD, preexec_fn=capped)
    assert result.returncode == 0, result.stderr
    return ssa_core.load(folder).manifest


@pytest.mark.large
def test_no_markup_stalls_a_build(tmp_path):
    pages = {name: hostile.page(name, 1_000_000) for name in hostile.PATTERNS}
    manifest = build_capped(dumps.write(tmp_path / "dump", dumps.xml(pages)))
    assert manifest.counts.articles == len(pages)


@pytest.mark.large
def test_a_page_that_unpacks_to_more_than_memory_is_skipped_and_named(tmp_path):
    before, after = dumps.xml({"A": "car", "Bomb": "HERE", "B": "road"}).split(b"HERE")
    filler = bz2.compress(b"a" * MAX_PAGE_BYTES) * 70
    content = bz2.compress(before) + filler + bz2.compress(after)
    manifest = build_capped(dumps.write(tmp_path / "dump", content))
    assert manifest.counts.articles == 2
    assert manifest.skipped["larger than 16 MB"].titles == ["Bomb"]


@pytest.mark.large
def test_the_longest_texts_are_scored(model_folder):
    code = """if True:
        import sys, ssa_core
        from ssa_core.measures.reading import MAX_TEXT_LENGTH as most
        names = " ".join(f"zq{chr(97 + n % 26)}{chr(0x4e00 + n // 26)}x" for n in range(most // 7))
        marks = "\\u0301" * 99_000 + "\\u0316" * 99_000
        texts = ["car " * (most // 4), f"car {names}", f"car a{marks}"]
        model = ssa_core.load(sys.argv[1])
        for measure in ("ssa", "ssa-n", "esa"):
            for a in texts:
                for b in [*texts, "a zqb truck on the road"]:
                    assert 0 < model.score(a, b, measure) <= 1
    """
    subprocess.run([sys.executable, "-c", code, model_folder], preexec_fn=capped, check=True)
