"""Find the concepts that texts mention.

Give texts in quotes, or collections as `ssa search` reads them: a text file, or - for standard
input, has a document on each line. Each document becomes a line of JSON with its id, title, text,
mentions and other fields. Offsets count the characters of that text, from 0.

examples:
  ssa link "Jobs founded Apple in Cupertino." --model models/en
  ssa link "Mercury orbits the Sun." --spans 0:7,19:22 --model models/en
  ssa link news/ --threshold 0.5 -o news.jsonl --html news.html --model models/en
  ssa link tickets.csv --vocabulary glossary.csv --model models/en
  ssa link marked.jsonl --spans-field mentions --model models/en
"""

import json
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from ssa_core.apps.views.facts import mention_facts
from ssa_core.cli import flags
from ssa_core.cli.inputs import are_texts, is_file
from ssa_core.cli.output import progress
from ssa_core.cli.record_table import json_line
from ssa_core.cli.written import add_written
from ssa_core.errors import FileError, UsageError
from ssa_core.io.collection import read_collection
from ssa_core.io.contents import Content
from ssa_core.io.documents import Record
from ssa_core.io.replacing import text_output
from ssa_core.io.spans import Span, read_spanned
from ssa_core.linking.weights import DEFAULT_THRESHOLD
from ssa_core.results.mentions import PAGE_END, document_section, page_start


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("inputs", nargs="+", metavar="TEXT|COLLECTION")
    parser.add_argument(
        "--threshold",
        type=float,
        metavar="P",
        help="the least confidence, from 0 to 1: a higher one gives fewer and surer links "
        f"(default: {DEFAULT_THRESHOLD}, or 0 for given spans)",
    )
    given = parser.add_mutually_exclusive_group()
    given.add_argument("--spans", type=_spans, metavar="START:END,...", help="link just these")
    given.add_argument(
        "--spans-field",
        metavar="NAME",
        help='in JSON lines: the list of [START, END] or {"start": ..., "end": ...} to link',
    )
    flags.add_vocabulary(parser)
    help = "beside the terms of --vocabulary, keep Wikipedia's other concepts"
    parser.add_argument("--wikipedia", action="store_true", help=help)
    help = "write the JSON lines here"
    add_written(parser, "-o", "--output", content=Content.JSON_LINES, help=help)
    flags.add_html(parser, "mark the mentions on a page too")
    flags.add_languages(parser)
    flags.add_layout(parser, "TEXT,TITLE")


def run(options: Namespace) -> None:
    """Writes each document as soon as it is linked."""
    model = flags.model_of(options)
    model.link("", threshold=options.threshold)  # An old model is refused before a file is read.
    if options.vocabulary and (options.spans or options.spans_field):
        raise UsageError("a vocabulary finds its own spans: leave out the spans, or --vocabulary")
    if options.wikipedia and not options.vocabulary:
        raise UsageError(
            "--wikipedia goes with --vocabulary: without one, all links are Wikipedia's"
        )
    vocabulary, threshold = flags.vocabulary_of(model, options), options.threshold
    with ExitStack() as stack:
        lines = stack.enter_context(text_output(options.output, Content.JSON_LINES))
        page = options.html and stack.enter_context(text_output(options.html, Content.PAGE))
        if page:
            page.write(page_start())
        document = None
        for document, spans in progress(_documents(options), "documents"):
            try:
                if vocabulary:
                    mentions = vocabulary.link(
                        document.text, threshold=threshold, wikipedia=options.wikipedia
                    )
                else:
                    mentions = model.link(document.text, spans, threshold=threshold)
            except UsageError as error:
                raise UsageError(f"{document.title}: {error}") from None
            found = [mention_facts(model, document.text, mention) for mention in mentions]
            print(json.dumps(json_line(document, mentions=found), default=str), file=lines)
            if page:
                page.write(document_section(*document, mentions, model.article_url))
        if not document:
            raise FileError(f"there is no document in {', '.join(options.inputs)}")
        if page:
            page.write(PAGE_END)


def _documents(options: Namespace) -> Iterator[tuple[Record, list[Span] | None]]:
    layout, inputs = flags.layout_of(options), options.inputs
    if options.spans_field:
        for name in inputs:
            yield from read_spanned(Path(name), options.spans_field, layout.encoding)
    elif options.spans and (inputs[1:] or is_file(inputs[0])):
        raise UsageError("--spans is for one text in quotes: for a file, use --spans-field")
    elif are_texts(inputs):
        for number, text in enumerate(inputs, 1):
            yield Record.of("text", text, str(number), {}), options.spans
    else:
        for name in inputs:
            yield from ((document, None) for document in read_collection(Path(name), layout))


def _spans(text: str) -> list[Span]:
    found = [re.fullmatch(r"(\d{1,9}) ?[:-] ?(\d{1,9})", span) for span in flags.names(text)]
    if not all(found):
        raise ArgumentTypeError(f"needs offsets such as 0:5,9:12, not {text!r}")
    return [(int(span[1]), int(span[2])) for span in found if span]
