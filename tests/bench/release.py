"""The build and the analysis against a release, in turns, since a machine's speed drifts.

python -m tests.bench.release CHECKOUT DUMP NEWS

CHECKOUT is a clone of the release with its `.venv`. NEWS is a TSV file whose last column has texts.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.bench.costs import BIN, cost, size, table

TURNS = 5

_TIMED = """
import sys, time, ssa_core
from ssa_core.io.files import read_lines
from pathlib import Path
texts = [line.split("\\t")[-1] for line in read_lines(Path(sys.argv[2]))]
{imports}
model, started = ssa_core.load(sys.argv[1]), time.process_time()
{work}
print(time.process_time() - started)
"""
THEIRS = _TIMED.format(imports="", work="model.find_names(texts)")
OURS = _TIMED.format(
    imports="from tests.bench.speed import analyzed", work="analyzed(model, texts)"
)


def measured(checkout, dump, news, folder):
    sides = {"ours": (BIN, Path.cwd(), OURS), "theirs": (checkout / ".venv/bin", checkout, THEIRS)}
    ours, theirs = (
        cost(bin / "ssa-build", "-q", dump, "--model", folder / name).cpu
        for name, (bin, _, _) in sides.items()
    )
    yield "the build's CPU time", f"{ours / theirs:.2f} times ({ours:.0f} and {theirs:.0f} s)"
    yield "the model", " and ".join(f"{size(folder / name) / 1e6:.0f}" for name in sides) + " MB"

    def seconds(name):
        bin, where, script = sides[name]
        return float(
            subprocess.check_output([bin / "python", "-c", script, folder / name, news], cwd=where)
        )

    ratios = [seconds("theirs") / seconds("ours") for _ in range(TURNS)]
    yield "the analysis with names, against `find_names`", f"{median(ratios):.1f} times as fast"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(name).absolute() for name in (*sys.argv[1:], scratch)]
        table("against the release", measured(*paths))
