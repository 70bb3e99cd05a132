"""Measures the linker on judged documents, beside linking each name to its commonest sense.

python -m tests.bench.linking MODEL FOLDER...

Each folder has JSON lines of `text` and `mentions`, with `start`, `end` and `title`.
"""

import json
import sys
from pathlib import Path

import numpy as np

import ssa_core
from ssa_core.analysis.analyzer import Analyzer
from ssa_core.analysis.words import STOP_WORD
from ssa_core.linking.weights import DEFAULT_THRESHOLD
from ssa_core.store.names import MAX_NAME_WORDS, Route
from ssa_core.text.phrases import grown_hash, phrase_hash

THRESHOLDS = [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, *np.arange(1, 20) / 20]


def documents(path):
    """Each text with its mentions, as (start, end, title)."""
    records = map(json.loads, Path(path).read_text("utf-8").splitlines())
    return [
        (r["text"], [(m["start"], m["end"], m["title"]) for m in r["mentions"]]) for r in records
    ]


def commonest_sense(model, name):
    """The title that editors most often link an anchor to, and its keyphraseness."""
    entry = model.store.names[model.languages[0]].get(name)
    linked = entry and [
        c for c, r in zip(entry.concepts, entry.routes, strict=True) if r & Route.ANCHOR
    ]
    return (model.store.title(linked[0]), entry.keyphraseness) if linked else (None, 0)


def keyphrases(model, analyzer, text):
    """Every anchor of a text in its commonest sense, leftmost and then longest first."""
    words, found = analyzer.analyze([text]), []
    hashes = words.hashes.tolist()
    for start in range(len(hashes)):
        for stop in range(min(len(hashes), start + MAX_NAME_WORDS), start, -1):
            title, keyphraseness = commonest_sense(model, grown_hash(hashes[start:stop]))
            if title and (words.kinds[start:stop] != STOP_WORD).any():
                found.append((words.starts[start], words.stops[stop - 1], title, keyphraseness))
    return found


def f1(found, judged, threshold):
    """Of mentions with exactly the right span and title. None may overlap an earlier one."""
    right = given = 0
    for mentions, (_, gold) in zip(found, judged, strict=True):
        covered = 0
        for start, end, title, score in mentions:
            if score >= threshold and start >= covered:
                right, given, covered = right + ((start, end, title) in gold), given + 1, end
    return 2 * right / (given + sum(len(gold) for _, gold in judged))


def accuracy(model, judged):
    """For given mentions: ours, and that of the commonest sense."""
    ours, commonest, split = [], [], model.manifest.language.split
    for text, gold in judged:
        found = model.link(text, spans=[mention[:2] for mention in gold])
        for mention, (start, end, title) in zip(found, gold, strict=True):
            ours.append(mention.title == title)
            commonest.append(
                commonest_sense(model, phrase_hash(split(text[start:end])))[0] == title
            )
    return np.mean(ours), np.mean(commonest)


def detection(model, judged):
    """Our F1 by default and at the best threshold, and the keyphrases' at their best."""
    analyzer = Analyzer(model.store, model.languages[0])
    ours = [model.link(text, threshold=0) for text, _ in judged]
    theirs = [keyphrases(model, analyzer, text) for text, _ in judged]
    best = (max(f1(found, judged, t) for t in THRESHOLDS) for found in (ours, theirs))
    return f1(ours, judged, DEFAULT_THRESHOLD), *best


def main(model, *folders):
    model = ssa_core.load(model)
    print("| set | given | commonest sense | F1 | best F1 | keyphrases' best F1 |")
    print("| --- " * 6 + "|")
    for path in (path for folder in folders for path in sorted(Path(folder).glob("*.jsonl"))):
        judged = documents(path)
        figures = *accuracy(model, judged), *detection(model, judged)
        print(f"| `{path.stem}` |", " | ".join(f"{f:.3f}".lstrip("0") for f in figures), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
