"""The cost of a default build and of scoring, as Markdown tables.

python -m tests.bench.speed GOLD DUMP...

Ratios are between commands of this one run. The first dump's model is timed on GOLD's MEN and
STS-B, if that folder exists.
"""

import bz2
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import psutil

import ssa_core
from jobs.dumps.pages import read_site
from jobs.parse.collector import ArticleCollector
from jobs.runtime.job import seldom_collecting
from ssa_core.analysis.analyzer import batches
from ssa_core.analysis.names import name_spans
from ssa_core.evaluation.ratings import read_ratings
from ssa_core.io.files import read_lines
from ssa_core.measures.ssa.neighbors import usual_min_articles
from ssa_core.text.language import Language
from tests.bench.costs import BIN, build, cost, size, table
from tests.support import dumps, hostile

REPEATS = 7
TURNS = 3  # A shared machine's speed drifts, so builds on two cores and on one take turns.


def seconds(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def one_stream(dump, target):
    target.write_bytes(bz2.compress(bz2.decompress(Path(dump).read_bytes())))
    return target


def building(dump, model, compare_cores):
    cores = psutil.Process().cpu_affinity()[:2] if sys.platform == "linux" else None
    before, built, after = cost("bzcat", dump), build(dump, model, cores), cost("bzcat", dump)
    unpack = (before.cpu + after.cpu) / 2
    ratio = f"{built.cpu / unpack:.1f} times ({built.cpu:.0f} and {unpack:.1f} s)"
    yield "CPU time against `bzcat`", ratio
    if compare_cores and cores:
        # Unwatched, since the watcher would take its time from the two cores but not from the one.
        turns = [build(dump, model, some, watch=False).wall for some in [cores, cores[:1]] * TURNS]
        two, one = sum(turns[::2]) / TURNS, sum(turns[1::2]) / TURNS
        ratio = f"{one / two:.2f} times ({two:.0f} and {one:.0f} s)"
        yield "two cores against one", ratio
        stream = one_stream(dump, model.with_suffix(".bz2"))
        single, many = (build(own, model, cores, watch=False).wall for own in (stream, dump))
        yield "one bz2 stream against many", f"{single / many:.2f} times on the clock"
    yield "peak memory of one process", f"{built.memory / 1e6:.0f} MB"
    yield "peak temporary disk", f"{built.disk / 1e6:,.0f} MB"
    yield "model on disk", f"{size(model) / 1e6:.0f} MB"


def scoring(folder, gold):
    def each(work, items):
        """Every try has a model that was just loaded, and so has cached nothing."""
        tries = [seconds(work, ssa_core.load(folder), items) for _ in range(REPEATS)]
        return median(tries) / len(items)

    def one_by_one(model, pairs):
        for a, b in pairs:
            model.score(a, b, unknown="nan")

    def together(model, pairs):
        model.score_many(pairs, unknown="nan")

    words, sentences = (read_ratings(gold / f"{n}.tsv").pairs for n in ("men-test", "stsb-test"))
    yield "`load`", f"{seconds(ssa_core.load, folder) * 1e3:.1f} ms"
    command = cost(BIN / "ssa", "score", "car", "automobile", "--model", folder)
    yield "`ssa score`, whole", f"{command.wall:.2f} s"
    yield "a word pair, just after `load`", f"{each(one_by_one, words) * 1e6:.0f} µs"
    yield "the same in `score_many`", f"{each(together, words) * 1e6:.0f} µs"
    names = read_ratings(gold / "wire.tsv").pairs
    yield "a pair of names", f"{each(one_by_one, names) * 1e6:.0f} µs"
    yield "sentence pairs", f"{1 / each(together, sentences):,.0f} a second"


def looking_up(folder, gold):
    """The recall is of the best ten, against scoring every candidate."""
    model = ssa_core.load(folder)
    words = read_ratings(gold / "men-test.tsv").pairs
    asked = [a for a, _ in words[:300] if a in model]
    yield "`neighbors`", f"{median(seconds(model.neighbors, w) for w in asked) * 1e3:.1f} ms"
    least = usual_min_articles(model.manifest.counts.articles)
    every = [w.spelling for w in model.store.vocabulary() if w.articles >= least]
    every = [word for word in every if not word[0].isdigit()]
    hits = []
    for word in asked[:30]:
        tenth = np.sort(np.nan_to_num(model.matrix([word], every, unknown="nan")[0]))[-11]
        hits += [score >= tenth for _, score in model.neighbors(word)]
    yield "its recall", f"{np.mean(hits):.0%}"


def analyzed(model, texts):
    names = model.store.names[model.languages[0]]
    return [name_spans(model.analyzer().analyze(batch), names) for batch in batches(texts)]


def linking(folder, gold):
    """Words a second in whole news articles, with a model that was just loaded."""
    texts = [
        line.split("\t")[-1]
        for line in read_lines(gold.parents[1] / "tasks/topics/tune/bbc.tsv.gz")
    ]
    words = sum(len(text.split()) for text in texts)
    for name, work in {
        "the analysis with names": lambda model: analyzed(model, texts),
        "`link`": lambda model: [*map(model.link, texts)],
        "`find_names`": lambda model: model.find_names(texts),
    }.items():
        model = ssa_core.load(folder)
        cold, warm = (words / seconds(work, model) for _ in range(2))
        yield f"{name}, words a second", f"{cold:,.0f}, and {warm:,.0f} once their names are cached"


def parsing():
    def read(name):
        collector = ArticleCollector(Language.named("en"), categories=False)
        page = dumps.page("Title", hostile.page(name, 1_000_000)).strip().encode()
        site = read_site(dumps.header().encode())
        with seldom_collecting():  # as in a task
            return seconds(lambda: (collector.add(page, site), collector.take()))

    worst, name = max((read(name), name) for name in hostile.PATTERNS)
    yield f"the slowest of {len(hostile.PATTERNS)} kinds", f"{worst:.2f} s ({name})"


def main(gold, *files):
    for dump in files:
        if not Path(dump).is_file():
            sys.exit(f"{dump} does not exist: use `make bench DUMP=FILE.bz2`, or set $SSA_DATA")
    with tempfile.TemporaryDirectory() as folder:
        for number, dump in enumerate(files):
            table(Path(dump).name, building(dump, Path(folder, str(number)), number == 0))
        if (report := Path(gold, "report")).is_dir():
            table("scoring", scoring(Path(folder, "0"), report))
            table("looking up", looking_up(Path(folder, "0"), report))
            table("linking", linking(Path(folder, "0"), report))
    table("hostile pages of 1 MB", parsing())


if __name__ == "__main__":
    main(*sys.argv[1:])
