"""Rank a collection for a query.

A collection is a file in Markdown, HTML, PDF, Word or JSON; a folder of those and of text files;
a table with a column of texts; or any other file with a document on each line. --index keeps it
for later queries, and `ssa index` changes that. A query may have "a phrase", +word, -word and
[[Concept]].

examples:
  ssa search "space travel" headlines.txt --model models/en
  ssa search "space travel" notes/ --index notes.index --model models/en
  ssa search "bank loans" --index notes.index --where "year>=2024" --why --model models/en
  ssa search '"interest rates" -mortgage [[Bank of England]]' --index notes.index --model models/en
  ssa search --similar 17 --index notes.index --model models/en
  ssa search --queries queries.jsonl --index notes.index --trec --top 100 --model models/en
"""

import json
import re
import warnings
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ssa_core.apps.search import Hit, Hits, Index
from ssa_core.apps.search.filters import conditions, what_is_there
from ssa_core.apps.search.reasons import Reasons
from ssa_core.apps.views.facts import count_facts, hit_facts
from ssa_core.cli import flags
from ssa_core.cli.index import new_index
from ssa_core.cli.output import aligned, print_json, progress
from ssa_core.cli.written import add_written
from ssa_core.errors import FileError, UsageError
from ssa_core.io.collection import read_queries
from ssa_core.io.contents import Content, is_index
from ssa_core.io.documents import Record
from ssa_core.io.terminal import one_line
from ssa_core.model import Model

SHOWN, SHOWN_BEFORE = 160, 30  # characters of a passage, and of those before its first match

Matches = Sequence[tuple[int, int, str]]


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("query", nargs="?", metavar="QUERY", help="a word, or a text in quotes")
    parser.add_argument("files", nargs="*", type=Path, metavar="COLLECTION")
    help = "the index to search; with a collection, a new one to keep it in"
    add_written(parser, "--index", content=Content.INDEX, help=help)
    help = "in place of QUERY: a query on each line, or a table or JSON lines with ids"
    parser.add_argument("--queries", type=Path, metavar="FILE", help=help)
    parser.add_argument("--similar", metavar="ID", help="in place of QUERY: more like this one")
    parser.add_argument("--plain", action="store_true", help="read quotes and signs as prose")
    help = "such as year=2024, team!=sales or date>=2024-05; several = are alternatives"
    parser.add_argument("--where", action="append", default=[], metavar="FILTER", help=help)
    help = "in place of the hits: count them by this field, or by `concept`"
    parser.add_argument("--count-by", action="append", default=[], metavar="FIELD", help=help)
    parser.add_argument("--offset", type=int, default=0, metavar="N", help="skip so many hits")
    parser.add_argument("--why", action="store_true", help="say why each document matched")
    flags.add_top(parser, "documents")
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument(
        "--json", action="store_true", help="print JSON; with --queries, JSON lines"
    )
    formats.add_argument("--trec", action="store_true", help="print a TREC run")
    help = f"give a shortlist the scores of one of {flags.MEASURE_NAMES}"
    parser.add_argument("--measure", metavar="NAME", help=help)
    flags.add_languages(parser)
    flags.add_layout(parser, "TEXT,TITLE")


def run(options: Namespace) -> None:
    """Makes or opens the index, and prints the hits."""
    files = [*map(Path, filter(None, [options.query])), *options.files]
    if options.similar:
        queries = [(options.similar, "")]
    elif options.queries:
        queries = [*read_queries(options.queries, options.encoding)]
        for name, times in Counter(name for name, _ in queries).most_common(1):
            if times > 1:
                raise FileError(f"{options.queries} has {times} queries with the id {name!r}")
    elif options.query is None:
        raise UsageError("give a QUERY, or --queries FILE")
    else:
        files, queries = options.files, [("1", options.query)]
    model, filters = flags.model_of(options), [*conditions(options.where)]
    if options.measure:
        model.measure(options.measure)
    index, page = _index(model, files, options), {"offset": options.offset, "where": options.where}
    for name, query in progress(queries, "queries"):
        if options.similar:
            hits = index.similar(name, options.top, **page)
        else:
            hits = index.search(query, options.top, options.measure, plain=options.plain, **page)
        notes = hits.reasons.asked.notes()
        if hits.reasons.asked.required and not (notes or hits or options.offset):
            notes = ["no document has all that the query demands"]
        for note in notes:
            warnings.warn(f"query {name}: {note}" if options.queries else note, stacklevel=1)
        _print_hits(name, query, hits, options)
    for field, operator, values in filters:
        if operator == "=" and not index.count({field: values}):
            message = f"no document has {field} in {values}"
            warnings.warn(f"{message}: {what_is_there(index.state().engine, field)}", stacklevel=1)


def _print_hits(name: str, query: str, hits: Hits, options: Namespace) -> None:
    if options.count_by:
        counts = count_facts(hits, options.count_by, options.top)
        if options.json:
            print(json.dumps({"id": name, "query": query, "total": hits.total, "counts": counts}))
        else:
            rows = [(f"{n:,}", field, value) for field, some in counts.items() for value, n in some]
            print(aligned([(f"{hits.total:,}", "in all", ""), *rows]))
    elif options.trec:
        for rank, hit in enumerate(hits, options.offset + 1):
            print(_one_word(name), "Q0", _one_word(hit.id), rank, f"{hit.score:.6f}", "ssa")
    elif options.json:
        found = [hit_facts(hits.reasons, hit, options.why) for hit in hits]
        if options.queries:
            said = {"corrections": hits.corrections, "unmatched": hits.unmatched}
            print(json.dumps({"id": name, "query": query, "hits": found, **said}))
        else:
            print_json(found)
    else:
        if options.queries:
            print(one_line(f"# {name}  {query}"))
        for hit in hits:
            _print(hits.reasons, hit, options.why)


def _index(model: Model, files: Sequence[Path], options: Namespace) -> Index:
    if not files:
        if not options.index:
            raise UsageError("name a collection, or an --index FILE that was made of one")
        if is_index(options.index) and options.index.is_file():
            advice = f"it is read anew each time, until `ssa index {options.index}` converts it"
            warnings.warn(f"{options.index} is of an earlier release: {advice}", stacklevel=1)
        return Index.load(model, options.index)
    index = new_index(model, files, options, options.index or Path("index"))
    if options.index and not index.save_new(options.index):
        kept = Index.load(model, options.index).documents
        if [*map(_content, kept)] != [*map(_content, index.documents)]:
            raise UsageError(
                f"{options.index} holds other documents, and a search never writes over an index: "
                "change it with `ssa index`, or name a new file"
            )
    return index


def _content(record: Record) -> tuple[object, ...]:
    return record.id, record.title, record.text, record.fields


def _print(why_found: Reasons, hit: Hit, why: bool) -> None:
    matches, title = why_found.matches(hit), hit.title
    for start, end, _ in reversed(why_found.title_matches(hit)):
        title = f"{title[:start]}*{title[start:end]}*{title[end:]}"
    name = title if hit.id == hit.title else f"{title} ({hit.id})"
    print(one_line(f"{hit.score:.3f}  {name}  {_excerpt(hit, matches)}"))
    if why:
        words = {hit.text[start:end].lower(): asked for start, end, asked in matches}
        reasons = {
            "score": [f"{part} {value:.3f}" for part, value in hit.parts.items() if value >= 5e-4],
            "words": [
                own if own == asked.lower() else f"{own} (for {asked})"
                for own, asked in words.items()
            ],
            "concepts": why_found.concepts(hit),
        }
        for kind, found in reasons.items():
            if found:
                print(one_line(f"       {kind}: {'; '.join(found)}"))


def _excerpt(hit: Hit, matches: Matches) -> str:
    """The part of the passage with most of the query's words, which stand between asterisks."""

    def shown(start: int) -> Matches:
        return [match for match in matches if start <= match[0] and match[1] <= start + SHOWN]

    first, last = hit.passage
    starts = [first, *(max(first, min(match[0] - SHOWN_BEFORE, last - SHOWN)) for match in matches)]
    start = max(starts, key=lambda start: len({asked for _, _, asked in shown(start)}))
    pieces, at = ["..." * (start > 0)], start
    for begin, end, _ in shown(start):
        pieces += hit.text[at:begin], "*", hit.text[begin : (at := end)], "*"
    pieces += hit.text[at : start + SHOWN], "..." * (start + SHOWN < len(hit.text))
    return " ".join("".join(pieces).split())


def _one_word(name: str) -> str:
    return one_line(re.sub(r"\s", "_", name))
