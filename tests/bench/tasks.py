"""Tags, search, labels, clusters and duplicates on judged sets, beside the usual tools.

python -m tests.bench.tasks MODEL TASKS [SPLIT] [JOB...]

SPLIT is tune or report, and the jobs are tags, search, labels, examples, clusters and duplicates.
$SSA_BRIDGE names a bridge from Spanish to English, and $NO_MINILM leaves out the slow
pretrained peer. "No model" is our method with all of the model's vectors set to zero.
"""

import json
import os
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score, recall_score, roc_auc_score
from threadpoolctl import threadpool_limits

import ssa_core
from ssa_core.apps.classification import Classifier, classify
from ssa_core.apps.clustering import cluster
from ssa_core.apps.duplicates import duplicates
from ssa_core.apps.search import Index
from ssa_core.apps.words import word_vectors
from ssa_core.io.collection import read_labels
from ssa_core.io.files import read_lines
from ssa_core.store.word_vectors import unit_rows
from tests.bench import tags
from tests.bench.minilm import embedder
from tests.bench.wordllama import embedded

ROWS = 2000
loaded = cache(embedder)
minilm = None if os.environ.get("NO_MINILM") else lambda texts: loaded()(texts)


@contextmanager
def no_model():
    """No word has a vector."""
    real = word_vectors
    with (
        patch("ssa_core.measures.ssa.columns.is_number", lambda _: True),
        patch("ssa_core.apps.words.word_vectors", lambda *given: 0 * real(*given)),
    ):
        yield


def timed(work, *arguments):
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started


def row(*cells):
    shown = (f"{cell:.3f}".lstrip("0") if isinstance(cell, float) else cell or "" for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)


def head(*names):
    print(f"\n| {' | '.join(names)} |\n|{' --- |' * len(names)}")


def cells_of(path):
    return [line.rstrip("\n").split("\t") for line in read_lines(path)]


class Bm25s:
    """With its stop list and Snowball, on its numpy backend."""

    def __init__(self, texts):
        import bm25s
        import Stemmer

        stemmer = Stemmer.Stemmer("english")
        self.tokens = lambda some: bm25s.tokenize(
            some, stopwords="en", stemmer=stemmer, show_progress=False
        )
        self.index = bm25s.BM25(backend="numpy")
        self.index.index(self.tokens(texts), show_progress=False)

    def search(self, query):
        return self.index.retrieve(self.tokens([query]), k=10, show_progress=False)[0][0].tolist()


def search(model, folder):
    head(
        "nDCG@10",
        "ours",
        "no model",
        "bm25s",
        "TF-IDF",
        "MiniLM",
        "`embed`",
        "WordLlama",
        "indexing, times bm25s",
        "a query",
    )
    for path in sorted(folder.iterdir()):
        own = model
        if path.name.endswith("-es-en"):
            if not os.environ.get("SSA_BRIDGE"):
                continue
            own = ssa_core.load(os.environ["SSA_BRIDGE"]).between(("es", "en"))
        corpus, gains = [*map(json.loads, read_lines(path / "corpus.jsonl.gz"))], defaultdict(dict)
        for query, document, gain in cells_of(path / "qrels.tsv")[1:]:
            gains[query][document] = max(0, int(gain))
        asked = [
            q for q in map(json.loads, read_lines(path / "queries.jsonl")) if q["_id"] in gains
        ]
        documents, queries = [(d["title"], d["text"]) for d in corpus], [q["text"] for q in asked]
        texts, discounts = [*map(" ".join, documents)], 1 / np.log2(np.arange(2, 12))

        def ndcg(rankings, asked=asked, gains=gains, corpus=corpus, discounts=discounts):
            found = []
            for query, ranking in zip(asked, rankings, strict=True):
                judged = gains[query["_id"]]
                got = [judged.get(corpus[n]["_id"], 0) for n in ranking[:10]]
                best = sorted(judged.values(), reverse=True)[:10]
                found.append(
                    np.dot(got, discounts[: len(got)]) / (np.dot(best, discounts[: len(best)]) or 1)
                )
            return float(np.mean(found))

        def ranked(index, queries=queries):
            return [[hit.number for hit in index.search(query)] for query in queries]

        (index, indexing), (peer, peer_indexing) = (
            timed(Index.of, own, documents),
            timed(Bm25s, texts),
        )
        (ours, asking), (theirs, peer_asking) = (
            timed(ranked, index),
            timed(list, map(peer.search, queries)),
        )
        with no_model():
            plain = ndcg(ranked(Index.of(own, documents)))
        words = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit(texts)
        by_words = (-(words.transform(queries) @ words.transform(texts).T).toarray()).argsort()
        dense = minilm and ndcg((-minilm(queries) @ minilm(texts).T).argsort())
        speed = f"{asking / peer_asking:.1f} ({asking / len(queries) * 1e3:.1f} ms)"
        row(
            f"`{path.name}`",
            ndcg(ours),
            plain,
            ndcg(theirs),
            ndcg(by_words),
            dense,
            ndcg((-own.embed(queries) @ own.embed(texts, language=own.languages[1]).T).argsort()),
            ndcg((-embedded(queries) @ embedded(texts).T).argsort()),
            f"{indexing / peer_indexing:.1f}",
            speed,
        )


def topic_sets(folder):
    """Each English set's name, its labels' names, and all its rows as (label's name, text)."""
    for path in sorted(folder.glob("*.labels.tsv")):
        if not (name := path.name.split(".")[0]).endswith(("-fra", "-spa")):
            names = dict(cells_of(path))
            rows = [(names[label], text) for label, text in cells_of(folder / f"{name}.tsv.gz")]
            yield f"`{name}`", [*names.values()], rows


def labels(model, folder):
    head(
        "accuracy",
        "ours",
        "each text alone",
        "TF-IDF",
        "MiniLM",
        "mean recall, halving sizes",
        "texts a second",
    )
    for name, names, rows in topic_sets(folder):
        right, texts = map(np.array, zip(*rows[:ROWS], strict=True))
        chosen, seconds = timed(classify, ssa_core.load(model.path), texts, names)
        alone = classify(model, texts, names, learn=False)
        words = TfidfVectorizer(stop_words="english").fit(texts)
        by_words = (words.transform(texts) @ words.transform(names).T).toarray().argmax(axis=1)
        dense = minilm and (minilm([*texts]) @ minilm(names).T).argmax(axis=1)
        by_label = [[r for r in rows if r[0] == label] for label in names]
        most = min(ROWS // 2, len(by_label[0]))
        uneven = [r for n, own in enumerate(by_label) for r in own[: max(1, most >> n)]]
        found = [
            choice.label or "" for choice in classify(model, [text for _, text in uneven], names)
        ]
        row(
            name,
            *(float(np.mean([c.label for c in some] == right)) for some in (chosen, alone)),
            *(
                None if best is None else float(np.mean(np.array(names)[best] == right))
                for best in (by_words, dense)
            ),
            float(
                recall_score([label for label, _ in uneven], found, labels=names, average="macro")
            ),
            f"{len(texts) / seconds:,.0f}",
        )


def routing(model, folder):
    head(
        "five examples a label",
        "best label is right",
        "AUC for none",
        "micro-F1",
        "MiniLM: right",
        "AUC",
    )
    for path in sorted(folder.iterdir()):
        examples = read_labels(path / "examples.tsv", "utf-8")
        rows = [*map(json.loads, read_lines(path / "texts.jsonl"))]
        texts, right = [r["text"] for r in rows], [{*r["labels"]} for r in rows]
        classifier, has_label = Classifier.fit(model, examples), [*map(bool, right)]

        def figures(best, fits, right=right, has_label=has_label):
            hits = sum(label in own for label, own in zip(best, right, strict=True))
            return hits / sum(has_label), None if all(has_label) else float(
                roc_auc_score(has_label, fits)
            )

        single, multi = classifier.classify(texts), classifier.classify(texts, multi=True)
        hits = sum(len(own.intersection(c.labels)) for c, own in zip(multi, right, strict=True))
        f1 = 2 * hits / (sum(len(c.labels) for c in multi) + sum(map(len, right)))
        peer = None, None
        if minilm:
            cosines = (
                minilm(texts)
                @ unit_rows(np.array([minilm(own).mean(0) for own in examples.values()])).T
            )
            peer = figures([classifier.labels[n] for n in cosines.argmax(1)], cosines.max(1))
        row(
            f"`{path.name}`",
            *figures([c.label for c in single], [c.fit for c in single]),
            f1,
            *peer,
        )


def clusters(model, folder):
    head("NMI", "ours", "TF-IDF", "MiniLM", "groups if no count is given")
    for name, names, rows in topic_sets(folder):
        right, texts = zip(*rows[:ROWS], strict=True)
        ours = np.zeros(len(texts), int)
        for number, group in enumerate(cluster(model, texts, len(names))):
            ours[group.members] = number
        words = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2).fit_transform(
            texts
        )
        peers = [words, *([minilm([*texts])] if minilm else [])]
        found = [
            ours,
            *(KMeans(len(names), n_init=10, random_state=0).fit_predict(p) for p in peers),
        ]
        figures = [float(normalized_mutual_info_score(right, own)) for own in found]
        row(name, *[*figures, None][:3], f"{len(cluster(model, texts))} for {len(names)}")


def pairs(model, folder):
    head("true pairs found", "ours", "TF-IDF of words", "of letter triples", "MiniLM")
    for path in sorted(folder.iterdir()):
        ids, texts = zip(*cells_of(path / "records.tsv"), strict=True)
        true = {frozenset(pair) for pair in cells_of(path / "pairs.tsv")}
        sources = np.array([name.split(":")[0] for name in ids])

        def share(ranked, ids=ids, true=true, sources=sources):
            across = [{ids[i], ids[j]} for i, j, *_ in ranked if sources[i] != sources[j]]
            return sum(pair in true for pair in across[: len(true)]) / len(true)

        def by_cosine(vectors, true=true, sources=sources):
            cosines = vectors @ vectors.T
            cosines = cosines if isinstance(cosines, np.ndarray) else cosines.toarray()
            cosines = np.triu(cosines * (sources[:, None] != sources)).ravel()
            return share(
                zip(
                    *np.divmod(np.argpartition(-cosines, len(true))[: len(true)], len(sources)),
                    strict=True,
                )
            )

        ours = share(duplicates(None, texts, 4 * len(texts)))
        options = {}, {"analyzer": "char_wb", "ngram_range": (3, 3)}
        peers = [by_cosine(TfidfVectorizer(**own).fit_transform(texts)) for own in options]
        row(f"`{path.name}`", ours, *peers, minilm and by_cosine(minilm([*texts])))


def tagging(model, folder):
    head("F1 of the best five", "ours", "always five", "TF-IDF", "MiniLM", "summed links", "yake")
    for cells in tags.rows(model, folder, minilm):
        row(*cells)
    head("a help desk's 65 terms", "found", "wrong")
    for cells in tags.glossary(model):
        row(*cells)
    head("`tag` on news, against", "times as fast")
    for cells in tags.speed(model, folder):
        row(*cells)


JOBS = {
    "tags": (tagging, "tags"),
    "search": (search, "search"),
    "labels": (labels, "topics"),
    "examples": (routing, "routing"),
    "clusters": (clusters, "topics"),
    "duplicates": (pairs, "duplicates"),
}


def main(model, tasks, split="report", *jobs):
    with threadpool_limits(1):
        for job, folder in map(JOBS.get, jobs or JOBS):
            job(ssa_core.load(model), Path(tasks, folder, split))


if __name__ == "__main__":
    main(*sys.argv[1:])
