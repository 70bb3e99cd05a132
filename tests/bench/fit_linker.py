"""Fits the weights of ssa_core/linking/settings.py, and prints them.

python -m tests.bench.fit_linker MODEL FULLY_MARKED.jsonl OTHER.jsonl...

Senses are fitted on the given mentions of all files, each file counting alike. Mentions are fitted
on the first alone, which must mark all of its kind. Each fit is a logistic regression, and starts
from the features that the present weights give, so run it until they settle.
"""

import sys

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import ssa_core
from ssa_core.analysis.analyzer import Analyzer
from ssa_core.linking.choosing import Choices
from ssa_core.linking.linker import Linker
from ssa_core.linking.settings import ConfidenceWeights, MentionWeights, SenseWeights
from ssa_core.linking.spotting import Spotter
from tests.bench.linking import documents

RIDGE = 0.0005
# The judged sets mark a name mostly where it first stands, so they say nothing of these.
KEPT = ("same_concept", "last_word", "other_word", "initials", "stray_comma")


def fitted(kind, loss):
    def penalized(weights):
        value, gradient = loss(weights)
        return value + RIDGE * weights @ weights, gradient + 2 * RIDGE * weights

    bounds = [(w, w) if name in KEPT else (None, None) for name, w in kind()._asdict().items()]
    found = minimize(penalized, np.array(kind()), jac=True, bounds=bounds).x
    return kind(*found.round(2).tolist())


def logistic(features, labels, examples):
    features, labels = np.array(features), np.array(labels)

    def loss(weights):
        odds = features @ weights
        total = np.sum(np.logaddexp(0, odds) - labels * odds)
        return total / examples, (expit(odds) - labels) @ features / examples

    return loss


def given_senses(model, linker, judged):
    """The senses of the mentions whose right title is among them, and which those are."""
    features, right = [], []
    for text, gold in judged:
        words, runs, _ = linker.read_spans(text, [mention[:2] for mention in gold])
        for chosen, senses in linker.passages(text, words, runs):
            own = (np.split(column, senses.firsts[1:]) for column in senses[1:])
            for run, concepts, rows in zip(chosen, *own, strict=True):
                marks = [run < len(gold) and model.store.title(c) == gold[run][2] for c in concepts]
                if any(marks):
                    features.append(rows)
                    right += marks
    firsts = np.cumsum([0, *map(len, features)])[:-1]
    return Choices(firsts, None, np.vstack(features)), np.array(right)


def softmax(sets):
    def loss(weights):
        value = gradient = 0
        for senses, right in sets:
            chances = senses.probabilities(weights)
            value -= np.log(chances[right]).mean() / len(sets)
            gradient += (chances - right) @ senses.features / right.sum() / len(sets)
        return value, gradient

    return loss


def mention_loss(model, judged):
    code = model.languages[0]
    analyzer, spotter = (
        Analyzer(model.store, code),
        Spotter(model.store, code),
    )
    features, labels = [], []
    for text, gold in judged:
        spots, spans = spotter.runs(words := analyzer.analyze([text])), {m[:2] for m in gold}
        features += [*spots.features]
        labels += map(
            spans.__contains__,
            zip(words.starts[spots.starts], words.stops[spots.stops - 1], strict=True),
        )
    return logistic(features, labels, sum(labels))


def confidence_loss(model, linker, judged):
    features, labels = [], []
    for text, gold in judged:
        words, runs, _ = linker.read(text)
        for run, concept, row in zip(runs, *linker.weigh(text, words, runs), strict=True):
            span = words.starts[run.first], words.stops[run.stop - 1]
            features.append(row)
            labels.append((*span, model.store.title(concept)) in gold)
    return logistic(features, labels, sum(labels))


def main(model, *files):
    model, sets = ssa_core.load(model), [*map(documents, files)]
    linker = Linker(model.store, model.analyzer())
    print(fitted(MentionWeights, mention_loss(model, sets[0])))
    print(fitted(SenseWeights, softmax([given_senses(model, linker, judged) for judged in sets])))
    print(fitted(ConfidenceWeights, confidence_loss(model, linker, sets[0])))


if __name__ == "__main__":
    main(*sys.argv[1:])
