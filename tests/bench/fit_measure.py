"""Fits the numbers of the default measure on the tuning sets.

python -m tests.bench.fit_measure MODEL DATA [ROUNDS]

DATA has the folders gold/ and tasks/. The search starts from `Settings`, and changes one number at
a time. The model's scale rests on those numbers: so after a change, build it and fit again.
"""

import os
import sys
from dataclasses import asdict, replace
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import numpy as np

import ssa_core
from ssa_core.evaluation.metrics import spearman
from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.products import Paired
from ssa_core.measures.ssa.settings import Settings
from ssa_core.measures.ssa.terms import Terms
from tests.bench.tuning_sets import Rated, tuning_sets

# Each set's weight in the sum of correlations, and the most pairs that are taken of it.
WEIGHTS = {
    "men-dev": (1, 2000),
    "similar": (0.3, 2000),
    "rare": (0.1, 2000),
    "word-train": (1, 5000),
    "bird": (0.2, 1500),
    "rankings": (0.3, 1000),
    "stsb-dev": (2, 1500),
    "msrp-train": (0.15, 1500),
    "documents": (0.3, 1000),
}
# Rated sets have few names that mislead, and would switch these three off. They were set so that a
# hot dog is no dog and Apple juice no computer, and tests hold them to that.
# The scale undoes any factor of all the evidence, so the weight of the topic is kept too.
KEPT = "keyphraseness", "same_meaning", "seldom", "topic"
STEPS = 0.7, 1.4
LEAST_GAIN = 0.001  # Less is chance.

model, sets = None, {}


def prepare(folder, data):
    global model
    model = ssa_core.load(folder)
    for name, rated in tuning_sets(model, Path(data)).items():
        if name in WEIGHTS:
            some = np.random.default_rng(0).permutation(len(rated.pairs))[: WEIGHTS[name][1]]
            groups = np.zeros(len(some)) if rated.groups is None else rated.groups[some]
            sets[name] = Rated([rated.pairs[n] for n in some], rated.values[some], groups)


@cache
def sides_of(name, keyphraseness, links):
    settings = Settings(keyphraseness=keyphraseness, links=links)
    finder = Ssa(model.store, settings).finders[model.languages[0]]
    return [Terms.of(finder.read(side)) for side in zip(*sets[name].pairs, strict=True)]


def correlations(settings):
    measure, found = Ssa(model.store, settings), {}
    for name, (_, values, groups) in sets.items():
        compared = measure.compare(sides_of(name, settings.keyphraseness, settings.links), Paired())
        scores = measure.scaled(compared) * compared.is_scored
        each = [spearman(scores[groups == n], values[groups == n]) for n in np.unique(groups)]
        found[name] = np.mean(each)
    return found


def worth(found):
    return sum(WEIGHTS[name][0] * own for name, own in found.items())


def show(label, found):
    cells = " ".join(f"{name[:4]} {own:.3f}".replace("0.", ".") for name, own in found.items())
    print(f"{label:<20} {worth(found):.4f}  {cells}", flush=True)


def fit(settings, rounds, pool):
    best = correlations(settings)
    show("start", best)
    for number in range(rounds):
        for name in (name for name in asdict(settings) if name not in KEPT):
            steps = (step ** (1 / (number + 1)) for step in STEPS)
            values = [float(f"{getattr(settings, name) * step:.2g}") for step in steps]
            tried = [replace(settings, **{name: value}) for value in values]
            for other, found in zip(tried, pool.map(correlations, tried), strict=True):
                if worth(found) > worth(best) + LEAST_GAIN:
                    settings, best = other, found
                    show(f"{name} = {getattr(other, name)}", found)
    return settings


def main(folder, data, rounds="3"):
    prepare(folder, data)
    with get_context("fork").Pool(min(len(STEPS), os.cpu_count())) as pool:
        print(fit(Settings(), int(rounds), pool))


if __name__ == "__main__":
    main(*sys.argv[1:])
