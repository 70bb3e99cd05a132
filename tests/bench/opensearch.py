"""Our query in OpenSearch, beside its own BM25 with the English analyzer.

python -m tests.bench.opensearch MODEL TASKS [SPLIT]

$OPENSEARCH_URL names a server, and $SSA_BRIDGE a bridge from Spanish to English.
"""

import json
import os
import sys
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from opensearchpy import OpenSearch, helpers

import ssa_core
from ssa_core.evaluation.search import ndcg
from ssa_core.integrations.opensearch import QueryBuilder, load, queries
from ssa_core.io.collection import read_judgements
from ssa_core.io.files import read_lines
from tests.bench.tasks import head, row, timed


def indexes(client, model, path):
    """Ours and the peer's."""
    names = f"ssa-bench-{path.name}", f"ssa-bench-{path.name}-english"
    corpus = [*map(json.loads, read_lines(path / "corpus.jsonl.gz"))]
    for name in names:
        client.indices.delete(index=name, ignore_unavailable=True)
    load(client, names[0], model, corpus)
    fields = {"text": {"type": "text", "analyzer": "english"}}
    client.indices.create(index=names[1], body={"mappings": {"properties": fields}})
    texts = ({"_id": own["_id"], "text": f"{own['title']} {own['text']}"} for own in corpus)
    helpers.bulk(client, texts, index=names[1], refresh=True)
    return names


def quality(client, index, path, body):
    judged, found = read_judgements(path / "qrels.tsv", "utf-8"), []
    for query in map(json.loads, read_lines(path / "queries.jsonl")):
        if max(judged.get(query["_id"], {}).values(), default=0) > 0:
            hits = client.search(index=index, body=body(query["text"]))["hits"]["hits"]
            found.append(ndcg([hit["_id"] for hit in hits], judged[query["_id"]], 10))
    return fmean(found)


def main(folder, tasks, split="report"):
    client = OpenSearch(os.environ["OPENSEARCH_URL"], timeout=120)
    head("nDCG@10", "ours", "without the topic", "OpenSearch's `english`", "a query, times that")
    for path in sorted(Path(tasks, "search", split).iterdir()):
        model = ssa_core.load(folder)
        if path.name.endswith("-es-en"):
            if not os.environ.get("SSA_BRIDGE"):
                continue
            model = ssa_core.load(os.environ["SSA_BRIDGE"]).between(("es", "en"))
        (ours, theirs), builder = indexes(client, model, path), QueryBuilder(model)

        def body(text, builder=builder):
            return builder.body(text, plain=True)

        with patch.object(queries, "TOPIC_FEATURES", 0):
            without = quality(client, ours, path, body)
        figure, seconds = timed(quality, client, ours, path, body)
        peer, peers = timed(
            quality, client, theirs, path, lambda t: {"query": {"match": {"text": t}}}
        )
        row(f"`{path.name}`", figure, without, peer, f"{seconds / peers:.1f}")
        client.indices.delete(index=[ours, theirs])


if __name__ == "__main__":
    main(*sys.argv[1:])
