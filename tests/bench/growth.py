"""How a build's cost grows with many times the input.

python -m tests.bench.growth DUMP.bz2 [COPIES [FOLDER]]

The larger input is ten or more copies of the dump, as plain XML. Each has titles of its own, and
renames a share of the long words and of the links, so that the vocabulary and anchors grow too.
Short words, which are the commonest, are in every copy, so the longest rows grow with the input.
The two models stay in FOLDER, if one is named.
"""

import bz2
import re
import string
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import median

import ssa_core
from tests.bench.costs import build, size, table
from tests.bench.speed import TURNS, seconds


def write_copies(dump, target, copies):
    header, start, rest = bz2.decompress(Path(dump).read_bytes()).partition(b"<page>")
    pages, end, _ = (start + rest).rpartition(b"</mediawiki>")
    with target.open("wb") as file:
        file.write(header + pages)
        for copy in range(1, copies):
            mark = b"q" * (1 + copy // 26) + string.ascii_lowercase[copy % 26].encode()
            letters = (string.ascii_lowercase * 2)[2 * copy % 26 :].encode()
            text = re.sub(rb" (?=[A-Za-z]{2}[%b][a-z]{4})" % letters[:9], b" " + mark, pages)
            text = re.sub(rb"\[\[(?=...[%b ])" % letters[:17], b"[[" + mark, text)
            file.write(text.replace(b"<title>", b"<title>" + mark))
        file.write(end)
    return target


def measured(dump, folder, copies):
    model = folder / f"model-{copies}"
    copied = write_copies(dump, folder / "dump.xml", copies)
    built = build(copied, model, flags=["--no-disk-check"])
    copied.unlink()
    table(f"peak memory with {copies}", ((k, f"{n / 1e6:.0f} MB") for k, n in built.peaks.items()))
    counts = ssa_core.load(model).manifest.counts
    return {
        "content words": counts.tokens,
        "vocabulary": counts.words,
        "concepts": counts.concepts,
        "CPU seconds": built.cpu,
        "the driver's CPU seconds": built.own_cpu,
        "seconds on the clock": built.wall,
        "peak temporary disk, MB": built.disk / 1e6,
        "peak memory of one process, MB": built.memory / 1e6,
        "model on disk, MB": size(model) / 1e6,
    }


def using(dump, models):
    """Each model's times, on the dump's own prose. Their pages are cached, and they take turns."""
    with bz2.open(dump, "rt", encoding="utf-8", errors="ignore") as file:
        prose = re.findall(r"(?m)^[A-Z][\w ,.()'-]{300,}", re.sub(r"\[\[|]]", "", file.read(10**7)))
    words = [*dict.fromkeys(re.findall(r"\b[a-z]{4,}\b", " ".join(prose)))][:2000]
    works = {
        "`load`": lambda model: ssa_core.load(model.path),
        "`score`": lambda model: [model.score(*pair, unknown="nan") for pair in pairwise(words)],
        "`link`, 200 paragraphs": lambda model: [*map(model.link, prose[:200])],
        "`link`, 2,000": lambda model: [*map(model.link, prose[:2000])],
    }
    for name, work in works.items():
        tries = [[seconds(work, ssa_core.load(model)) for model in models] for _ in range(TURNS)]
        one, all_ = map(median, zip(*tries, strict=True))
        yield name, f"{all_ / one:.2f} times ({all_ * 1e3:,.1f} and {one * 1e3:,.1f} ms)"


def main(dump, count=10, kept=None):
    with tempfile.TemporaryDirectory() as temporary:
        folder, sizes = Path(kept or temporary), (1, int(count))
        one, all_ = (measured(dump, folder, copies) for copies in sizes)
        rows = (
            (k, f"{all_[k] / n:.1f} times ({all_[k]:,.0f} and {n:,.0f})") for k, n in one.items()
        )
        table(f"{count} copies against one", rows)
        table("using the model", using(dump, [folder / f"model-{copies}" for copies in sizes]))


if __name__ == "__main__":
    main(*sys.argv[1:])
