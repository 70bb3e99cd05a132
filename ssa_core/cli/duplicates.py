"""Find near-duplicates in a collection, or between two.

Collections are as `ssa search` reads them. A record is its title and its text. It needs no model.

examples:
  ssa duplicates products.csv
  ssa duplicates products.csv --groups -o groups.xlsx
  ssa duplicates ours.csv --against theirs.csv --top 500
"""

from argparse import ArgumentParser, Namespace
from operator import attrgetter
from pathlib import Path

from ssa_core.apps.duplicates import DEFAULT_THRESHOLD, duplicates, groups
from ssa_core.cli import flags
from ssa_core.cli.inputs import records_in
from ssa_core.cli.output import progress
from ssa_core.cli.record_table import write_records, write_rows
from ssa_core.io.documents import Record


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("files", nargs="+", type=Path, metavar="COLLECTION")
    kind = parser.add_mutually_exclusive_group()
    help = "find only pairs with one record of this"
    kind.add_argument("--against", action="append", type=Path, metavar="COLLECTION", help=help)
    kind.add_argument("--groups", action="store_true", help="list the records that pairs join")
    parser.add_argument("--top", type=int, metavar="N", help="so many pairs at most")
    help = f"the least score, from 0 to 1 (default: {DEFAULT_THRESHOLD}, or 0 with --top)"
    parser.add_argument("--threshold", type=float, metavar="P", help=help)
    flags.add_output(parser)
    flags.add_json(parser)
    flags.add_languages(parser)
    flags.add_layout(parser, "TEXT,TITLE")


def run(options: Namespace) -> None:
    """Writes the pairs, best first, or the groups, largest first."""
    firsts = [*records_in(options.files, options)]
    seconds = [*records_in(options.against, options)] if options.against else firsts
    pairs = duplicates(
        None,
        (record.whole_text for record in firsts),
        options.top,
        others=(record.whole_text for record in seconds) if options.against else None,
        threshold=options.threshold,
        progress=progress,
    )
    if options.groups:
        members = [(n, firsts[i]) for n, group in enumerate(groups(pairs), 1) for i in group]
        write_records([r for _, r in members], ["group"], ([n] for n, _ in members), options)
    else:
        found = ((score, firsts[i], seconds[j]) for i, j, score in pairs)
        shown = attrgetter("whole_text") if options.output or options.json else _on_one_line
        rows = ((score, a.id, b.id, shown(a), shown(b)) for score, a, b in found)
        write_rows(["score", "id", "other id", "text", "other text"], rows, options)


def _on_one_line(record: Record) -> str:
    return " ".join(record.whole_text.split())
