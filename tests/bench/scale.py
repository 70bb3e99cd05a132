"""Search, duplicates and `matrix` on large collections: a dump's paragraphs and sentences.

python -m tests.bench.scale MODEL DUMP [JOB...]

The jobs are queries, duplicates, matrix and million.
"""

import bz2
import html
import random
import re
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import ssa_core
from ssa_core import cli
from ssa_core.apps.duplicates import duplicates
from ssa_core.apps.search import Index
from tests.bench.tasks import Bm25s, head, row, timed

MARKUP = re.compile(r"\[\[(?:[^\]|]*\|)?|\]\]|''+|<ref.*?(?:/>|</ref>)|\{\{.*?\}\}|<.*?>")


def paragraphs(dump):
    with bz2.open(dump, "rt", encoding="utf-8") as lines:
        for line in lines:
            if len(line) > 150 and line[0].isalpha():
                yield MARKUP.sub("", html.unescape(line)).strip()


def sentences(dump):
    for paragraph in paragraphs(dump):
        yield from (s for s in re.split(r"(?<=[a-z]{2}\.) (?=[A-Z])", paragraph) if len(s) > 30)


def queries(model, dump):
    texts, rng = [*islice(paragraphs(dump), 100_000)], random.Random(0)
    asked = [" ".join(text.split()[3 : 3 + rng.randint(3, 12)]) for text in rng.sample(texts, 1000)]
    (index, indexing), (peer, peer_indexing) = timed(Index.of, model, texts), timed(Bm25s, texts)
    row(
        f"indexing {len(texts):,} paragraphs",
        f"{indexing:.1f} s",
        f"{indexing / peer_indexing:.1f} times bm25s",
    )
    ours, theirs = (timed(list, map(own.search, asked))[1] for own in (index, peer))
    row("a query of them, 3 to 12 words", f"{ours:.1f} ms", f"{ours / theirs:.1f} times bm25s")


def pairs(model, dump):
    texts = [*islice(sentences(dump), 100_000)]
    ours, theirs = timed(duplicates, None, texts, 1000)[1], timed(Bm25s, texts)[1]
    row(
        f"duplicates among {len(texts):,} sentences",
        f"{ours:.1f} s",
        f"{ours / theirs:.1f} times bm25s's indexing",
    )


def matrix(model, dump):
    rng = random.Random(0)
    texts = rng.sample([*islice(sentences(dump), 50_000)], 2000)
    scores, ours = timed(model.matrix, texts[:1000], texts[1000:])
    i, j = np.array([rng.choices(range(1000), k=5000) for _ in "ij"])
    exact, theirs = timed(
        model.score_many, [(texts[a], texts[1000 + b]) for a, b in zip(i, j, strict=True)]
    )
    against = f"{theirs / len(i) * scores.size / ours:.0f} times faster a pair than `score_many`"
    row(
        "`matrix` of 1,000 by 1,000 sentences",
        f"{ours:.1f} s",
        f"{against}, and within {abs(scores[i, j] - exact).max():.0e}",
    )


def indexed(path, lines, count, target):
    """In a process of its own, for its memory."""
    with lines.open(encoding="utf-8") as texts:
        index, seconds = timed(Index.of, ssa_core.load(path), islice(texts, count))
    index.save(target)
    return (
        len(index.documents),
        seconds,
        int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1e6,
    )


def million(model, dump):
    with tempfile.TemporaryDirectory() as folder:
        lines, target = Path(folder, "lines"), Path(folder, "index")
        with lines.open("w", encoding="utf-8") as file:
            file.writelines(f"{text}\n" for text in islice(sentences(dump), 1_000_000))
        for count in 100_000, 1_000_000:
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                size, seconds, peak = pool.submit(
                    indexed, model.path, lines, count, target
                ).result()
            opening = timed(Index.load, model, target)[1] * 1e3
            stored = sum(file.stat().st_size for file in target.iterdir())
            about = f"{peak:.2f} GB at most; {stored >> 20} MB"
            about += f", opened in {opening:.1f} ms"
            row(f"indexing {size:,} sentences", f"{seconds:.0f} s", about)
        Path(folder, "more.txt").write_text("A few more.\nOnly three.\nThe last one.\n")
        command = ["index", str(target), str(Path(folder, "more.txt")), "--model", str(model.path)]
        row("adding three, with `ssa index`", f"{timed(cli.main, command)[1]:.1f} s", "")


JOBS = {"queries": queries, "duplicates": pairs, "matrix": matrix, "million": million}


def main(model, dump, *jobs):
    head("work", "time", "")
    with threadpool_limits(1):
        for job in jobs or JOBS:
            JOBS[job](ssa_core.load(model), dump)


if __name__ == "__main__":
    main(*sys.argv[1:])
