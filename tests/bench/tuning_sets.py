"""The rated pairs that settings are chosen on. None is a set that the results report.

Those of `tune/` have no similarity of words, no rare words, no rankings of names and no long
texts. So four more are made: two from WordNet, one from the search sets, and one model-labelled.
"""

import csv
import gzip
import json
import random
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ssa_core.baselines.wordnet import open_wordnet
from ssa_core.evaluation.ratings import read_ratings


class Rated(NamedTuple):
    pairs: list
    values: np.ndarray
    groups: np.ndarray | None = None  # Each group is a ranking of its own.


def tuning_sets(model, data):
    names = "men-dev", "hm65", "word-train", "bird", "stsb-dev", "msrp-train"
    read = {name: read_ratings(data / f"gold/tune/{name}.tsv") for name in names}
    sets = {name: Rated(own.pairs, np.array(own.values)) for name, own in read.items()}
    sets["similar"] = _from_wordnet(model, lambda uses: uses >= 200, 1)
    sets["rare"] = _from_wordnet(model, lambda uses: uses < 60, 2)
    sets["rankings"] = _rankings()
    sets["documents"] = _documents(data / "tasks")
    return sets


def _rated(triples):
    return Rated([triple[:2] for triple in triples], np.array([triple[2] for triple in triples]))


def _from_wordnet(model, is_wanted, seed):
    """Synonyms get 3, a word and its kind 2, two of a kind 1, and other associates 0."""
    draw, triples, net = random.Random(seed), [], open_wordnet()

    def uses(lemma):
        words = model.words(lemma) if lemma.isalpha() and lemma.islower() else []
        return words[0].frequency if words else -1

    def lemmas(synsets):
        """Those that have the synset as their commonest sense."""
        named = ((own, name) for own in synsets for name in own.lemma_names())
        return [name for own, name in named if own == commonest(name)]

    def commonest(name):
        """The first sense of its part of speech with the most senses."""
        return next(iter(max((net.synsets(name, part) for part in "nvar"), key=len)), None)

    for part, count in (("n", 1200), ("v", 350), ("a", 200)):
        words, goal = sorted(net.all_lemma_names(part)), len(triples) + count
        draw.shuffle(words)
        for word in (word for word in words if uses(word) >= 0 and is_wanted(uses(word))):
            if (sense := commonest(word)).pos().replace("s", "a") != part:
                continue
            kinds = sense.hypernyms() + sense.similar_tos()
            associates = [other.name() for own in sense.lemmas() for other in own.antonyms()]
            by_rating = [
                associates
                or re.findall("[a-z]{4,}", " ".join([sense.definition(), *sense.examples()]))[1:],
                lemmas([other for kind in kinds for other in kind.hyponyms()]),
                lemmas(kinds),
                lemmas([sense]),
            ]
            rating = draw.randrange(4)
            others = {other for other in by_rating[rating] if other[:4] != word[:4]}
            others -= {other for closer in by_rating[rating + 1 :] for other in closer}
            if others := sorted(other for other in others if uses(other) >= 100):
                triples.append((word, draw.choice(others), rating))
            if len(triples) == goal:
                break
    return _rated(triples)


def _rankings():
    """Each line has a title, and then others from the most related to the least."""
    with Path(__file__).with_name("model_labelled_rankings.tsv").open(encoding="utf-8") as file:
        lines = [*csv.reader(file, delimiter="\t")]
    triples = [(first, other, -n) for first, *others in lines for n, other in enumerate(others)]
    return _rated(triples)._replace(groups=np.array([first for first, _, _ in triples]))


def _documents(tasks):
    """Abstracts that answer one query or two; news under one label or two. Each has 80 words."""
    draw, triples, groups = random.Random(3), [], []
    for name in ("cisi", "med", "lisa", "bbc"):
        kinds = {}
        if name == "bbc":
            with gzip.open(tasks / "topics/tune/bbc.tsv.gz", "rt", encoding="utf-8") as file:
                for label, text in (line.split("\t") for line in file):
                    kinds.setdefault(label, []).append(text)
        else:
            with gzip.open(tasks / f"search/tune/{name}/corpus.jsonl.gz") as file:
                texts = {own["_id"]: own["text"] for own in map(json.loads, file)}
            for line in (tasks / f"search/tune/{name}/qrels.tsv").read_text().splitlines()[1:]:
                query, document, _ = line.split("\t")
                kinds.setdefault(query, []).extend([texts[document]] if document in texts else [])
        kinds = [[" ".join(text.split()[:80]) for text in own] for own in kinds.values()]
        kinds = [own for own in kinds if len(own) > 3]
        for _ in range(250):
            first, second = draw.sample(kinds, 2)
            triples += (*draw.sample(first, 2), 1), (draw.choice(first), draw.choice(second), 0)
            groups += name, name
    return _rated(triples)._replace(groups=np.array(groups))
