"""Say what each document is about, in Wikipedia's concepts or in your own terms.

Give texts in quotes, or collections as `ssa search` reads them. Each document becomes a line of
JSON with its id, title, text, tags and other fields, or a row of a table.

examples:
  ssa tag "Emissions of CO2 rose again last year." --table --model models/en
  ssa tag news/ -o news.jsonl --model models/en
  ssa tag tickets.csv --vocabulary glossary.csv -o tagged.xlsx --model models/en
  ssa tag tickets.csv --by team --model models/en
  ssa tag --vocabulary thesaurus.ttl --matches -o terms.csv --model models/en
"""

import json
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import tee

from ssa_core.apps.tagging import Tag, Vocabulary, distinctive_tags
from ssa_core.apps.tagging.groups import TAGS_OF_EACH
from ssa_core.apps.tagging.tags import tags_of
from ssa_core.apps.views.facts import tag_facts
from ssa_core.cli import flags
from ssa_core.cli.inputs import field_of, given_records
from ssa_core.cli.record_table import json_line, write_records, write_rows
from ssa_core.cli.written import add_written
from ssa_core.errors import UsageError
from ssa_core.io.contents import ENDINGS, Content
from ssa_core.io.documents import Record
from ssa_core.io.files import kind_of, read_lines
from ssa_core.io.output import table_content
from ssa_core.io.replacing import text_output
from ssa_core.io.workbooks import WORKBOOKS
from ssa_core.model import Model

Tagged = Iterable[tuple[Record, list[Tag]]]

LONG_TEXT = 30_000  # characters. A table shows only the start of such a file.


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("inputs", nargs="*", metavar="TEXT|COLLECTION")
    flags.add_tag_choice(parser)
    help = "give the tags that tell the groups of this column or field apart"
    parser.add_argument("--by", metavar="COLUMN", help=help)
    help = "list the vocabulary with each term's concept, as a table that can be corrected"
    parser.add_argument("--matches", action="store_true", help=help)
    help = "write here; a .csv, .tsv or .xlsx gets a table (default: standard output)"
    add_written(parser, "-o", "--output", content=_content, help=help)
    shape = parser.add_mutually_exclusive_group()
    shape.add_argument("--table", action="store_true", help="write a table")
    shape.add_argument("--json", action="store_true", help="write JSON lines")
    flags.add_languages(parser)
    flags.add_layout(parser, "TEXT,TITLE")


def tagged(
    model: Model,
    vocabulary: Vocabulary | None,
    records: Iterable[Record],
    options: Namespace,
    top: int,
) -> Tagged:
    """Each document with the tags of its title and text."""
    lines = read_lines(options.exclude, options.encoding) if options.exclude else ()
    excluded, (ours, theirs) = [*filter(None, map(str.strip, lines))], tee(records)
    texts = (record.whole_text for record in theirs)
    tags = tags_of(model, texts, top, vocabulary, threshold=options.threshold, exclude=excluded)
    return zip(ours, tags, strict=True)


def run(options: Namespace) -> None:
    """JSON lines are written as the documents are read."""
    if options.matches == bool(options.inputs) or (options.matches and not options.vocabulary):
        raise UsageError(
            "give texts or collections to tag, or --vocabulary FILE --matches, but not both"
        )
    if options.matches and options.output and options.output.is_file():
        raise UsageError(f"{options.output} exists, and may hold corrections: name a new file")
    options.json = _content(options) is Content.JSON_LINES
    model = flags.model_of(options)
    vocabulary, records = flags.vocabulary_of(model, options), given_records(options)
    if vocabulary and options.matches:
        _write_matches(vocabulary, options)
    elif options.by:
        top = max(TAGS_OF_EACH, options.top)
        _write_groups(tagged(model, vocabulary, records, options, top), options)
    elif options.json:
        with text_output(options.output, Content.JSON_LINES) as lines:
            for record, tags in tagged(model, vocabulary, records, options, options.top):
                found = [tag_facts(model, record, tag, not vocabulary) for tag in tags]
                print(json.dumps(json_line(record, tags=found), default=str), file=lines)
    else:
        _write_table(tagged(model, vocabulary, records, options, options.top), options)


def _content(options: Namespace) -> Content:
    ending = options.output and ENDINGS.get(kind_of(options.output))
    is_summary = options.by or options.matches
    if options.output and kind_of(options.output) in WORKBOOKS and not options.json:
        return table_content(options.output)
    if options.json or (
        not options.table and (ending is Content.JSON_LINES or not (ending or is_summary))
    ):
        return Content.JSON_LINES
    return table_content(options.output) if options.output else Content.TABLE


def _write_table(found: Tagged, options: Namespace) -> None:
    """Ids get a column only where they say more than the titles."""
    records, rows = [], []
    for record, tags in found:
        if len(record.text) > LONG_TEXT and not record.given_text:
            record = copy(record)
            record.given_text = f"{record.text[:200]}…"
        records.append(record)
        rows.append(
            [[t.title for t in tags], [f"{t.score:.2f}" for t in tags], [t.id for t in tags]]
        )
    width = 2 + any(titles != ids for titles, _, ids in rows)
    names = "tags", "tag scores", "tag ids"
    write_records(records, names[:width], (row[:width] for row in rows), options)


def _write_groups(found: Tagged, options: Namespace) -> None:
    groups: list[str] = []

    def tags() -> Iterator[list[Tag]]:
        for record, own in found:
            groups.append(field_of(record, options.by, is_first=not groups))
            yield [tag._replace(mentions=[]) for tag in own]

    ranked = distinctive_tags([*tags()], groups, options.top)
    if len(ranked) < 2:
        warnings.warn(
            f"all documents have the same {options.by!r}: these are its commonest tags",
            stacklevel=1,
        )
    rows = ((group, *own) for group, some in ranked.items() for own in some)
    write_rows(("group", "tag", "id", "score", "share", "elsewhere"), rows, options)


def _write_matches(vocabulary: Vocabulary, options: Namespace) -> None:
    names = "id", "term", "concept", "synonyms", "definition", "broader", "related", "notation"
    rows = (
        (
            t.id,
            t.label,
            t.concept or title,
            [*t.synonyms],
            t.definition,
            [*t.broader],
            [*t.related],
            t.notation,
        )
        for t, title in vocabulary.matches()
    )
    write_rows(names, rows, options)
