"""The build and the scoring against a release, in turns, since a machine's speed drifts.

python -m tests.bench.release CHECKOUT DUMP GOLD [FOLDER]

CHECKOUT is a clone of the release with its `.venv`. FOLDER keeps the two models.
"""

import gzip
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.bench.costs import BIN, cost, size, table

TURNS = 5
WORK = {
    "`score_many` of sentences": ("stsb-dev", "model.score_many(pairs)"),
    "`score_many` of names": ("word-train", "model.score_many(pairs)"),
    "`score_many` of words": ("men-dev", "model.score_many(pairs)"),
    "`score` of two words": ("men-dev", "[model.score(*pair) for pair in pairs]"),
    "`score` of two sentences": ("stsb-dev", "[model.score(*pair) for pair in pairs[:200]]"),
    "`embed`": ("stsb-dev", "model.embed(texts)"),
    "`classify` on `agnews`": ("short", "classify(model, [t for _, t in pairs], LABELS)"),
    "`link` on news": ("news", "[model.link(text) for _, text in pairs]"),
}
OURS = """import ssa_core
from ssa_core.apps.classification import classify
model, LABELS = ssa_core.load(sys.argv[1]), ["world", "sports", "business", "technology"]
"""
WORDLLAMA = "from tests.bench.wordllama import loaded; model = loaded()"

_TIMED = """
import sys, time, warnings, scipy.sparse
warnings.simplefilter("ignore")
pairs = [tuple(line.split("\\t")[:2]) for line in open(sys.argv[2], encoding="utf-8")][:1500]
texts = [text for pair in pairs for text in pair]
{load}
started = time.process_time()
{work}
print(time.process_time() - started)
"""


def measured(checkout, dump, gold, folder):
    sides = {"ours": (BIN, Path.cwd()), "theirs": (checkout / ".venv/bin", checkout)}
    ours, theirs = (
        cost(bin / "ssa-build", "-q", dump, "--model", folder / name).cpu
        for name, (bin, _) in sides.items()
    )
    yield "the build's CPU time", f"{ours / theirs:.2f} times ({ours:.0f} and {theirs:.0f} s)"
    yield "the model", " and ".join(f"{size(folder / name) / 1e6:.0f}" for name in sides) + " MB"

    for name, file, count in ("news", "tune/bbc", 300), ("short", "report/agnews", 1500):
        lines = gzip.decompress((gold / f"../tasks/topics/{file}.tsv.gz").read_bytes()).splitlines()
        (folder / f"{name}.tsv").write_bytes(b"\n".join(lines[:count]))

    def seconds(side, name, load=OURS):
        (bin, where), (rated, work) = sides[side], WORK[name]
        script = _TIMED.format(load=load, work=work)
        pairs = (folder if rated in ("news", "short") else gold / "tune") / f"{rated}.tsv"
        command = bin / "python", "-c", script, folder / side, pairs
        one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        return float(subprocess.check_output(command, cwd=where, env=one_thread))

    for name in WORK:
        ratios = [seconds("theirs", name) / seconds("ours", name) for _ in range(TURNS)]
        yield name, f"{median(ratios):.1f} times as fast"
    ratios = [
        seconds("ours", "`embed`", WORDLLAMA) / seconds("ours", "`embed`") for _ in range(TURNS)
    ]
    yield "`embed`, against WordLlama", f"{median(ratios):.2f} times as fast"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(name).absolute() for name in (*sys.argv[1:], scratch)]
        table("against the release", measured(*paths[:4]))
