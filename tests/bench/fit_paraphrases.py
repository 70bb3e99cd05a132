"""Fits the weights of `ssa paraphrase`, and prints them.

python -m tests.bench.fit_paraphrases MODEL GOLD

MSRP has only long sentences with many shared words, so the well-rated pairs of STS-B count too.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

import ssa_core
from ssa_core.apps.paraphrases import Paraphrase, Signs
from ssa_core.evaluation.ratings import read_ratings
from ssa_core.measures.reading import Reader

SETS = {"msrp-train": (1, 1), "stsb-dev": (3.75, 0.3)}  # the least rating for a yes; the weight


def main(folder, gold):
    model, rows = ssa_core.load(folder), []
    measure, reader = Paraphrase(model.store), Reader(model.store, model.languages[0])
    for name, (least, weight) in SETS.items():
        rated = read_ratings(Path(gold, "tune", f"{name}.tsv"))
        scores = np.nan_to_num(model.score_many(rated.pairs, unknown="nan"))
        for pair, score, rating in zip(rated.pairs, scores, rated.values, strict=True):
            signs = measure.signs(*(measure.read(text, reader) for text in pair), score)
            rows.append((signs, rating >= least, weight))
    signs, answers, weights = zip(*rows, strict=True)
    fitted = LogisticRegression(C=10, max_iter=500).fit(np.array(signs)[:, 1:], answers, weights)
    print(Signs(*np.append(fitted.intercept_, fitted.coef_).round(2).tolist()))


if __name__ == "__main__":
    main(*sys.argv[1:])
