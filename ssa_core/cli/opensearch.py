"""Load documents into OpenSearch, and search them there.

--load takes collections as `ssa search` reads them, or the output of `ssa-annotate`. Queries and
filters are as for `ssa search`. An empty query finds every document.

examples:
  ssa opensearch news --load annotated/ --url http://127.0.0.1:19200 --model models/en
  ssa opensearch news "lunar landing" --where 'year>=1960' --facet concept --model models/en
"""

import logging
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ssa_core.apps.search.filters import conditions
from ssa_core.cli import flags
from ssa_core.cli.inputs import records_in
from ssa_core.cli.output import aligned, print_json
from ssa_core.errors import FileError, SSAError, UsageError, needs
from ssa_core.io.terminal import one_line
from ssa_core.model import Model

SHOWN_LENGTH, TIMEOUT = 100, 120  # characters; seconds


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("index", metavar="INDEX")
    parser.add_argument("query", nargs="?", metavar="QUERY")
    parser.add_argument("--load", nargs="+", type=Path, metavar="COLLECTION", help="to add")
    help = "the server, with any USER:PASSWORD@ (default: $OPENSEARCH_URL)"
    parser.add_argument("--url", default=os.environ.get("OPENSEARCH_URL"), help=help)
    parser.add_argument("--ca-certs", metavar="FILE", help="the authority of its certificate")
    help = "a filter such as year>=2003, concept=Moon or tag=Moon"
    parser.add_argument("--where", action="append", default=[], metavar="FILTER", help=help)
    help = "count the documents by a field, or by concept or tag"
    parser.add_argument("--facet", action="append", default=[], metavar="FIELD", help=help)
    parser.add_argument("--plain", action="store_true", help="read no signs or phrases")
    flags.add_top(parser, "hits")
    parser.add_argument("--offset", type=int, default=0, metavar="N", help="skip so many hits")
    parser.add_argument("--json", action="store_true", help="print the server's answer")
    flags.add_languages(parser)
    flags.add_layout(parser, "TEXT,TITLE")


def run(options: Namespace) -> None:
    """No message shows the address's password."""
    if (options.query is None) == (options.load is None):
        raise UsageError("name an index, and then a QUERY or --load COLLECTION")
    if not (options.url or "").startswith(("http://", "https://")):
        raise UsageError("give --url or $OPENSEARCH_URL, such as https://search.example:9200")
    with needs("opensearch", "ssa opensearch"):
        import opensearchpy

    model, server = flags.model_of(options), options.url.rpartition("@")[2]
    try:
        urlsplit(options.url).port  # noqa: B018
    except ValueError:
        raise UsageError("the URL cannot be read: percent-encode signs in its password") from None
    logging.getLogger("opensearch").setLevel(logging.ERROR)  # It logs each failed request.
    client = opensearchpy.OpenSearch(options.url, ca_certs=options.ca_certs, timeout=TIMEOUT)
    try:
        (_load if options.load else _search)(client, model, options)
    except opensearchpy.ConnectionError as error:
        raise SSAError(f"{server} does not answer: {error.info}") from None
    except opensearchpy.OpenSearchException as error:
        raise SSAError(f"{server} refused: {error}") from None


def _load(client: Any, model: Model, options: Namespace) -> None:
    from ssa_core.integrations.opensearch import load

    def name(id: str, reason: str) -> None:
        print(one_line(f"rejected {id!r}: {reason}"), file=sys.stderr)

    records = records_in(options.load, options)
    first = next(records)  # A file that cannot be read makes no index.
    loaded = load(client, options.index, model, chain([first], records), name)
    print(f"{options.index}: {loaded.added:,} added, {loaded.replaced:,} replaced", file=sys.stderr)
    if loaded.rejected:
        raise FileError(
            f"{loaded.rejected:,} of the documents were rejected: mend them, and run again"
        )


def _search(client: Any, model: Model, options: Namespace) -> None:
    from ssa_core.integrations.opensearch import QueryBuilder, check_index
    from ssa_core.integrations.opensearch.queries import path_of

    if not check_index(client, options.index, model):
        raise UsageError(f"there is no index {options.index}: make it with --load")
    names = {path_of(own): own for own, *_ in conditions(options.where)}
    names |= {path_of(own): own for own in options.facet}
    known = client.field_caps(index=options.index, fields="*")["fields"] if names else ()
    for path in names.keys() - known:
        raise UsageError(f"no document has the field {names[path]!r}")
    body = QueryBuilder(model).body(
        options.query,
        options.top,
        offset=options.offset,
        where=options.where,
        facets=options.facet,
        plain=options.plain,
    )
    answer = client.search(index=options.index, body=body, allow_partial_search_results=False)
    if options.json:
        print_json(answer)
    elif rows := [*_rows(answer)]:
        print(aligned(rows))
    else:
        print("no document matches", file=sys.stderr)


def _rows(answer: Any) -> Iterator[tuple[str, str, str]]:
    for hit in answer["hits"]["hits"]:
        shown = hit["_source"]["title"] or hit["_source"]["text"]
        yield f"{hit['_score']:.2f}", hit["_source"]["id"], shown[:SHOWN_LENGTH]
    for _, facet in sorted(answer.get("aggregations", {}).items()):
        yield from [("", "", "")] * bool(facet["buckets"])
        for bucket in facet["buckets"]:
            yield f"{bucket['doc_count']:,}", facet["meta"]["name"], bucket["key"]
