"""`ssa-annotate` on this machine, beside the library, and its memory at two sizes.

python -m tests.bench.annotating MODEL DUMP [DOCUMENTS]

The documents are the dump's paragraphs. The library runs on all cores at once too, with its texts
in memory and with nothing written.
"""

import json
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil
from threadpoolctl import threadpool_limits

import ssa_core
from jobs.runtime.local_runner import usable_cores
from ssa_core.analysis.analyzer import batches
from ssa_core.apps.tagging import tag
from ssa_core.linking.linker import PART_LENGTH
from ssa_core.linking.weights import DEFAULT_THRESHOLD
from tests.bench.scale import paragraphs
from tests.bench.tasks import head, row
from tests.support.running import ROOT


def library(folder, texts):
    model, started = ssa_core.load(folder), time.perf_counter()
    with threadpool_limits(1):
        for some in batches(texts, PART_LENGTH):
            [*model.linker().link(some, DEFAULT_THRESHOLD)], tag(model, some), model.embed(some)
    return len(texts) / (time.perf_counter() - started)


def job(model, texts):
    """Its seconds, and the most private memory of one process."""
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "in.jsonl").open("w") as file:
            file.writelines(f"{json.dumps({'id': n, 'text': t})}\n" for n, t in enumerate(texts))
        command = sys.executable, ROOT / "jobs/annotate.py", file.name, "--model", model, "-q"
        started, peak = time.perf_counter(), 0
        process = psutil.Popen([*command, "--link", "--tag", "--embed", "-o", f"{folder}/out"])
        while process.poll() is None:
            with suppress(psutil.Error):
                sizes = [own.memory_info() for own in (process, *process.children(True))]
                peak = max(peak, *(size.rss - size.shared for size in sizes))
            time.sleep(0.2)
        assert process.returncode == 0
        return time.perf_counter() - started, peak


def main(model, dump, count=200_000):
    texts, cores = [*islice(paragraphs(dump), int(count))], usable_cores()
    with ProcessPoolExecutor(cores) as pool:
        shares = [texts[n::cores] for n in range(cores)]
        speed = sum(pool.map(library, [model] * cores, shares))
    print(f"{sum(map(len, texts)) / len(texts):.0f} characters a document, {cores} cores")
    head("documents", "a second, for each core", "of the library's speed", "memory of a task")
    for some in texts, texts[::10]:
        seconds, peak = job(model, some)
        rate = len(some) / seconds
        row(f"{len(some):,}", f"{rate / cores:,.0f}", f"{rate / speed:.0%}", f"{peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
