"""Fits the weights by which a vocabulary's terms become tags, and prints them.

python -m tests.bench.fit_terms MODEL TASKS

Titles come from the tuning part of finna, with YSO. Long texts come from citeulike, with its
readers' tags added to YSO.
"""

import json
import os
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.linear_model import LogisticRegression

import ssa_core
from ssa_core.apps.tagging import Vocabulary
from ssa_core.apps.tagging.terms import WEIGHTS, TermTagger
from ssa_core.io.files import read_lines
from ssa_core.store.rows import batched


def examples(vocabulary, documents):
    """From texts, each with its right ids."""
    features, is_right = [], []
    for some in batched(documents, 100):
        texts = [text for text, _ in some]
        found = TermTagger(vocabulary).candidates(texts, vocabulary.reading(texts))
        features.append(found.features)
        is_right += [vocabulary.terms[t].id in some[n][1] for n, t in zip(*found[:2], strict=True)]
    return np.vstack(features), np.array(is_right)


def tuning_sets(model, folder):
    titles, papers = (
        [*map(json.loads, read_lines(folder / f"tune/{name}.jsonl"))]
        for name in ("finna", "citeulike")
    )
    yso = Vocabulary.read(model, folder / "yso-en.tsv")
    yield yso, [(d["text"], d["tags"]) for d in titles]
    papers = [(d["text"], {tag for team in d["teams"] for tag in team}) for d in papers]
    stems = model.manifest.language.terms
    terms = {(*stems(term.label),): term.label for term in yso.terms}
    terms |= {(*stems(tag),): tag for _, tags in papers for tag in sorted(tags)}
    with tempfile.TemporaryDirectory() as scratch, patch.dict(os.environ, XDG_CACHE_HOME=scratch):
        (path := Path(scratch, "tags.tsv")).write_text(
            "\n".join(["term", *terms.values()]), "utf-8"
        )
        vocabulary = Vocabulary.read(model, path)
    papers = [(text, {terms[*stems(tag),] for tag in tags}) for text, tags in papers]
    yield vocabulary, [(text[:length], tags) for text, tags in papers for length in (1500, None)]


def fitted(sets):
    regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky", C=10)
    regression.fit(*map(np.concatenate, zip(*sets, strict=True)))
    return regression.coef_[0]


if __name__ == "__main__":
    found = tuning_sets(ssa_core.load(sys.argv[1]), Path(sys.argv[2], "tags"))
    print(
        dict(zip(WEIGHTS, fitted([examples(*own) for own in found]).round(2).tolist(), strict=True))
    )
