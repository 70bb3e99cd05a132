"""What a pack and dense vectors lose against the whole model's scores.

python -m tests.bench.packing MODEL DATA [MAX_MB]
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import ssa_core
from ssa_core.evaluation.ratings import read_ratings
from ssa_core.export.packing import write_pack
from tests.bench.linking import accuracy, documents
from tests.bench.tasks import head, row, timed

SETS = "ws353", "men-test", "stsb-test", "rw", "wire"


def main(folder, data, max_mb=50):
    model = ssa_core.load(folder)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"], path = scratch, Path(scratch, "model.ssa")
        kept, packing = timed(lambda: write_pack(model, path, max_mb=float(max_mb)))
        pack, unpacking = timed(ssa_core.load, path)
        print(f"{path.stat().st_size / 1e6:.1f} MB, and {kept.size / 1e6:.0f} MB unpacked: {kept}")
        print(f"Packing took {packing:.0f} s, and the first `load` {unpacking:.0f} s.")
        head("set", "whole", "pack", "`embed`")
        for name in SETS:
            rated = read_ratings(Path(data, "gold/report", f"{name}.tsv"))
            scores = [own.score_many(rated.pairs, unknown="nan") for own in (model, pack)]
            scores.append(np.vecdot(*map(model.embed, zip(*rated.pairs, strict=True))))
            found = (float(spearmanr(np.nan_to_num(own), rated.values)[0]) for own in scores)
            row(f"`{name}`", *found)
        judged = documents(Path(data, "tasks/linking/report/spotlight.jsonl"))
        row("`spotlight`", *(accuracy(own, judged)[0] for own in (model, pack)), None)


if __name__ == "__main__":
    main(*sys.argv[1:])
