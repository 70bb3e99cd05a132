"""`ssa evaluate --qrels`: compares an index's hits with judgements of relevance."""

import warnings
from argparse import Namespace
from statistics import fmean

from ssa_core.apps.search import Index
from ssa_core.cli import flags
from ssa_core.cli.output import aligned, print_json, progress
from ssa_core.errors import FileError, UsageError
from ssa_core.evaluation.search import ndcg, recall
from ssa_core.io.collection import read_judgements, read_queries
from ssa_core.io.contents import is_index

FIGURES = {"nDCG@10": (ndcg, 10), "recall@10": (recall, 10), "recall@100": (recall, 100)}


def run(options: Namespace) -> None:
    """Each judged query counts, also one with no hit. Queries are read as plain text."""
    indexes = [*options.files, *filter(None, [options.index])]
    if not (options.queries and options.qrels and len(indexes) == 1):
        raise UsageError("give one index, --queries FILE and --qrels FILE")
    if indexes[0].exists() and not is_index(indexes[0]):
        raise UsageError(f"{indexes[0]} is no index: make one with `ssa index`")
    index = Index.load(flags.model_of(options), indexes[0])
    judged = read_judgements(options.qrels, options.encoding)
    judged = {query: gains for query, gains in judged.items() if max(gains.values()) > 0}
    queries = {
        id: text for id, text in read_queries(options.queries, options.encoding) if id in judged
    }
    if not queries:
        raise FileError(f"no query of {options.queries} has a relevant document in {options.qrels}")
    ids = {id for query in queries for id in judged[query]}
    if not (found := index.count({"id": [*ids]})):
        raise FileError(
            f"the index has no document that {options.qrels} names, such as {min(ids)!r}"
        )
    if found < len(ids) or len(queries) < len(judged):
        lacking = f"{len(ids) - found:,} documents and {len(judged) - len(queries):,} queries"
        warnings.warn(f"of what is judged, {lacking} are missing", stacklevel=1)
    rankings = {
        id: [hit.id for hit in index.search(text, 100, plain=True)]
        for id, text in progress(queries.items(), "queries")
    }
    means = {
        name: fmean(figure(ranking, judged[id], top) for id, ranking in rankings.items())
        for name, (figure, top) in FIGURES.items()
    }
    if options.json:
        print_json({"queries": len(queries), **means})
    else:
        print(
            aligned(
                [["queries", *means], [f"{len(queries):,}", *(f"{n:.3f}" for n in means.values())]]
            )
        )
