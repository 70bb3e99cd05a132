"""Group a collection by topic, and name each group.

Collections are as `ssa search` reads them. It prints the groups; -o and --json give each document
with its group.

examples:
  ssa cluster news/ --model models/en
  ssa cluster tickets.csv --count 12 -o grouped.xlsx --html map.html --model models/en
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ssa_core.apps.clustering import cluster
from ssa_core.apps.views.cluster_map import cluster_page
from ssa_core.cli import flags
from ssa_core.cli.inputs import records_in
from ssa_core.cli.output import aligned, progress
from ssa_core.cli.record_table import write_records
from ssa_core.io.contents import Content
from ssa_core.io.replacing import text_output


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("files", nargs="+", type=Path, metavar="COLLECTION")
    help = "so many groups (default: as many as part the texts most clearly)"
    parser.add_argument("--count", type=int, metavar="N", help=help)
    flags.add_html(parser, "draw a map of the groups")
    flags.add_output(parser)
    flags.add_json(parser)
    flags.add_languages(parser)
    flags.add_layout(parser, "TEXT,TITLE")


def run(options: Namespace) -> None:
    """The groups come largest first, each with its most typical text."""
    model, records = flags.model_of(options), [*records_in(options.files, options)]
    texts = [record.whole_text for record in records]
    found = cluster(model, progress(texts, "texts"), options.count)
    if options.output or options.json:
        rows = {i: (n, group.name) for n, group in enumerate(found, 1) for i in group.members}
        write_records(
            records, ("group", "group name"), map(rows.__getitem__, sorted(rows)), options
        )
    if options.output or not options.json:
        shown = ((len(g.members), g.name, " ".join(texts[g.members[0]].split())) for g in found)
        print(aligned([(f"{size:,}", name, text[:70]) for size, name, text in shown]))
    if options.html:
        with text_output(options.html, Content.PAGE) as page:
            page.write(cluster_page(model, texts, found))
