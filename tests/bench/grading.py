"""How well `grade` and `paraphrase` agree with people, as Markdown tables.

python -m tests.bench.grading MODEL DATA [tune]
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

import ssa_core
from ssa_core.apps.grading import assess, marks
from ssa_core.apps.paraphrases import THRESHOLD, Paraphrase
from ssa_core.evaluation.metrics import spearman
from ssa_core.evaluation.ratings import read_ratings

MARKED, DRAWS = 5, 10


def questions_in(path):
    questions = defaultdict(list)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            questions[row["question"], row["key"]].append((row["answer"], float(row["grade"])))
    return [(*asked, *map(list, zip(*own, strict=True))) for asked, own in questions.items()]


def errors(graded, choose):
    """The mean error on the other answers, of our grades and of the mean of a question's marks."""
    highest, questions = max(max(grades) for _, grades in graded), []
    for found, grades in graded:
        question = marks.Question(found, np.full(len(found), np.nan), 0, highest)
        chosen = choose(question)
        question.marks[chosen] = np.take(grades, chosen)
        questions.append(question)
    found = []
    for question, ours, (_, grades) in zip(
        questions, marks.by_likeness(questions), graded, strict=True
    ):
        both = np.abs([ours - grades, np.nanmean(question.marks) - np.array(grades)])
        found.append(both[:, np.isnan(question.marks)])
    return np.hstack(found).mean(axis=1)


def figures(model, path):
    questions, rng = questions_in(path), np.random.default_rng(0)
    graded = [
        (assess(model, answers, key, asked), grades) for asked, key, answers, grades in questions
    ]
    grades = np.concatenate([own for _, own in graded])
    pairs = [(key, answer) for _, key, answers, _ in questions for answer in answers]
    yield spearman(np.array([found.score for own, _ in graded for found in own]), grades)
    for measure in ("ssa", "overlap"):
        yield spearman(np.nan_to_num(model.score_many(pairs, measure, unknown="nan")), grades)
    draws = [
        errors(graded, lambda q: rng.choice(len(q.marks), MARKED, False)) for _ in range(DRAWS)
    ]
    yield from np.mean(draws, axis=0)
    yield errors(graded, lambda question: marks.most_helpful(question, MARKED))[0]


def main(folder, data, part="report"):
    model = ssa_core.load(folder)
    print("| set | `grade` | `ssa` | `overlap` | mean error | of the mean | five that we choose |")
    print(f"|{' --- |' * 7}")
    for path in sorted(Path(data, "tasks/grading", part).glob("*.tsv")):
        print(f"| `{path.stem}` | {' | '.join(f'{n:.3f}' for n in figures(model, path))} |")
    for path in Path(data, "gold", part).glob("msrp-*.tsv"):
        rated = read_ratings(path)
        said = model.score_many(rated.pairs, Paraphrase(model.store)) >= THRESHOLD
        print(
            f"\n`ssa paraphrase` is right on {np.mean(said == rated.values):.1%} of `{path.stem}`."
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
