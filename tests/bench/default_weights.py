"""Makes a model's fitted weights the default ones.

python -m tests.bench.default_weights MODEL

A build draws its weights toward the defaults. So after a change of features, do both twice.
"""

import re
import sys
from pathlib import Path

import ssa_core
from ssa_core.linking import weights


def refitted(text, fitted):
    return re.sub(r"(?m)^(\w+) = .*", lambda line: f"{line[1]} = {fitted[line[1]]}", text)


if __name__ == "__main__":
    manifest = ssa_core.load(sys.argv[1]).manifest
    path = Path(weights.__file__).with_name("default_weights.toml")
    tables = path.read_text("utf-8").split("[tags]")
    text = "[tags]".join(map(refitted, tables, (manifest.linker, manifest.tagger)))
    path.write_text(text, "utf-8")
