"""Tags on judged sets, beside the usual tools. `tests.bench.tasks` runs this.

$SSA_ANNIF names the command `annif`, with its extra `yake`. Without it, that column is empty.
"""

import csv
import json
import os
import re
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import numpy as np
import Stemmer
from sklearn.feature_extraction.text import TfidfVectorizer

import ssa_core
from ssa_core.apps.tagging import Vocabulary, tag
from ssa_core.io.files import read_lines

TOP, PHRASES, NEWS = 5, 200, 300
STEMMER = Stemmer.Stemmer("english")


def stems(title):
    return " ".join(STEMMER.stemWords(re.findall(r"\w+", re.sub(r"\(.*\)", "", title).lower())))


def f1(found, teams, key=str):
    """The mean over documents, and over each one's teams."""

    def of(ours, theirs):
        ours, theirs = {*map(key, ours)}, {*map(key, theirs)}
        return 2 * len(ours & theirs) / (len(ours) + len(theirs))

    pairs = zip(found, teams, strict=True)
    return float(np.mean([np.mean([of(ours, team) for team in some]) for ours, some in pairs]))


def best(scores, names):
    return [[names[n] for n in np.argsort(-row)[:TOP] if row[n] > 0] for row in scores]


def ours(model, texts, vocabulary=None):
    """By default, and always five."""
    for threshold in None, 0:
        found = tag(model, texts, TOP, vocabulary, threshold=threshold)
        yield [[own.id if vocabulary else own.title for own in tags] for tags in found]


def with_wikipedia(model, documents, minilm):
    """The peers choose among each text's own phrases, as KeyBERT does."""
    texts = [document["text"] for document in documents]
    phrases = TfidfVectorizer(stop_words="english", ngram_range=(1, 2), token_pattern="[a-z]{3,}")
    scores, names = phrases.fit_transform(texts), phrases.get_feature_names_out()
    by_words, by_minilm, summed = [], [], []
    for number, text in enumerate(texts):
        own = [*names[np.argsort(-scores[number].toarray()[0])[:PHRASES]]]
        by_words.append(own[:TOP])
        by_minilm += best(minilm([text]) @ minilm(own).T, own) if minilm else []
        sums = Counter()
        for mention in model.link(text, threshold=0):
            sums[mention.title] += mention.score
        summed.append([title for title, _ in sums.most_common(TOP)])
    teams = [document["teams"] for document in documents]
    found = *ours(model, texts), by_words, by_minilm, summed, None
    return [f1(own, teams, stems) if own else None for own in found]


def with_vocabulary(model, documents, path, minilm):
    vocabulary, texts = Vocabulary.read(model, path), [document["text"] for document in documents]
    ids, labels, *_ = zip(*vocabulary.terms, strict=True)
    words = TfidfVectorizer(analyzer=model.manifest.language.terms).fit(labels)
    by_words = best((words.transform(texts) @ words.transform(labels).T).toarray(), ids)
    by_minilm = minilm and best(minilm(texts) @ minilm([*labels]).T, ids)
    found = *ours(model, texts, vocabulary), by_words, by_minilm, None
    teams = [[document["tags"]] for document in documents]
    return [*(own and f1(own, teams) for own in found), yake(documents, path)]


def yake(documents, vocabulary):
    """Annif's own F1@5. It gets an untrained sentence splitter, so that it downloads none."""
    if not os.environ.get("SSA_ANNIF"):
        return None
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (splitter := folder / "tokenizers/punkt_tab/english").mkdir(parents=True)
        for table in (
            "abbrev_types.txt",
            "sent_starters.txt",
            "collocations.tab",
            "ortho_context.tab",
        ):
            (splitter / table).touch()
        (folder / "projects.cfg").write_text(
            "[yake]\nname=yake\nlanguage=en\nbackend=yake\nvocab=terms\nanalyzer=snowball(english)\n"
        )
        lines = (f"{d['text']}\t{' '.join(f'<{uri}>' for uri in d['tags'])}\n" for d in documents)
        (folder / "documents.tsv").write_text("".join(lines), "utf-8")
        for arguments in (
            ("load-vocab", "terms", vocabulary.absolute(), "--language", "en"),
            ("eval", "yake", "documents.tsv", "--metric", "F1@5", "--metrics-file", "found.json"),
        ):
            command, env = [os.environ["SSA_ANNIF"], *arguments], os.environ | {"NLTK_DATA": name}
            subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)
        return json.loads((folder / "found.json").read_text())["F1@5"]


def speed(model, folder):
    """Of `tag` against `link`, each just after `load`: the median of five turns."""
    lines = read_lines(folder / "../../topics/tune/bbc.tsv.gz")
    news = [line.split("\t")[1] for _, line in zip(range(NEWS), lines, strict=False)]

    def seconds(work):
        fresh, started = ssa_core.load(model.path), time.process_time()
        work(fresh)
        return time.process_time() - started

    works = {
        "`link` of each text": lambda fresh: [*map(fresh.link, news)],
        "the linker on all texts at once": lambda fresh: [*fresh.linker().link(news, 0.35)],
    }
    for name, work in works.items():
        ratios = (seconds(work) / seconds(lambda fresh: tag(fresh, news)) for _ in range(5))
        yield name, median(ratios)


def rows(model, folder, minilm):
    for path in sorted(folder.glob("*.jsonl")):
        documents = [*map(json.loads, read_lines(path))]
        if "teams" in documents[0]:
            yield f"`{path.stem}`", *with_wikipedia(model, documents, minilm)
        else:
            vocabulary = folder.with_name("yso-en.tsv")
            yield f"`{path.stem}`", *with_vocabulary(model, documents, vocabulary, minilm)


def glossary(model):
    """How many of the tickets' terms are found, and how many wrong ones."""
    folder = Path(__file__).parents[1] / "cases/glossary"
    vocabulary = Vocabulary.read(model, folder / "glossary.csv")
    labels = {n.lower(): t.label for t in vocabulary.terms for n in (t.label, *t.synonyms)}
    pattern = re.compile(rf"\b({'|'.join(sorted(labels, key=len, reverse=True))})s?\b")
    tickets = [*csv.DictReader(read_lines(folder / "tickets.csv"))]
    for name, find in (
        ("`link`", lambda text: {mention.title for mention in vocabulary.link(text)}),
        ("a regular expression", lambda text: {*map(labels.get, pattern.findall(text.lower()))}),
    ):
        pairs = [(find(row["text"]), {*row["terms"].split(";")}) for row in tickets]
        yield name, str(sum(len(a & b) for a, b in pairs)), str(sum(len(a - b) for a, b in pairs))
