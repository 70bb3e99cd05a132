"""How a build's cost grows with many times the input.

python -m tests.bench.growth DUMP.bz2 [COPIES]

The larger input is ten or more copies of the dump, as plain XML. Each has titles of its own, and
renames a share of the long words and of the links, so that the vocabulary and anchors grow too.
Short words, which are the commonest, are in every copy, so the longest rows grow with the input.
"""

import bz2
import re
import string
import sys
import tempfile
from pathlib import Path

import ssa_core
from tests.bench.costs import build, size, table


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
    built = build(write_copies(dump, folder / "dump.xml", copies), model)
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


def main(dump, count=10):
    with tempfile.TemporaryDirectory() as folder:
        one, all_ = (measured(dump, Path(folder), copies) for copies in (1, int(count)))
    rows = ((k, f"{all_[k] / one[k]:.1f} times ({all_[k]:,.0f} and {one[k]:,.0f})") for k in one)
    table(f"{count} copies against one", rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
