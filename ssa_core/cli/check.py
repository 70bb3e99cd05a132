"""Say how good a model is, and how well it knows your texts.

The figures are those that its build measured on held-out articles. Collections are read as
`ssa search` reads them.

examples:
  ssa check --model models/en
  ssa check tickets.csv --model models/en --json
"""

import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from ssa_core.cli import flags
from ssa_core.cli.inputs import records_in
from ssa_core.cli.output import aligned, print_json, records
from ssa_core.evaluation.check import RIVALS, grades_of, verdict_of
from ssa_core.evaluation.coverage import WELL_KNOWN_USES, Coverage, coverage_of
from ssa_core.io.terminal import one_line
from ssa_core.store.manifest import Manifest, Report

_WIDTH = 100
_FAR_FEWER = 0.15  # known words than in the model's own corpus


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("collections", nargs="*", type=Path, metavar="COLLECTION")
    flags.add_top(parser, "unknown words")
    flags.add_json(parser)
    flags.add_languages(parser)
    flags.add_layout(parser, "TEXT,TITLE")


def run(options: Namespace) -> None:
    """Prints the report, and then what the model knows of the collections."""
    model, coverage = flags.model_of(options), None
    manifest, report = model.manifest, model.manifest.report
    if options.collections:
        texts = (record.whole_text for record in records_in(options.collections, options))
        coverage = coverage_of(model.store, model.analyzer(), texts)
    if not options.json:
        print(describe_report(manifest))
        if coverage:
            print(f"\n{_describe_coverage(coverage, report, options.top)}")
        return
    facts = {
        "report": report and asdict(report),
        "grades": report and grades_of(report)._asdict(),
        "verdict": report and verdict_of(grades_of(report)),
        "linker_weights": "fitted" if manifest.linker else "default",
        "notes": [*_notes(manifest)],
    }
    if coverage:
        unknown = records(coverage.unknown.most_common(options.top), "word", "uses")
        facts["collection"] = coverage._asdict() | {"unknown": unknown}
    print_json(facts)


def describe_report(manifest: Manifest) -> str:
    """For people to read. A build closes with it."""
    sentences, report = [*_notes(manifest)], manifest.report
    if not report:
        return textwrap.fill(" ".join(sentences), _WIDTH)
    verdict = textwrap.fill(" ".join([verdict_of(grades_of(report)), *sentences]), _WIDTH)
    return f"{aligned([*_rows(report)])}\n\n{verdict}"


def _rows(report: Report) -> Iterator[tuple[str, str, str]]:
    yield "held-out articles", f"{report.articles:,}", ""
    if report.articles:
        yield "  words that the model knows", f"{report.known:.0%}", ""
        yield f"  words that it has seen {WELL_KNOWN_USES} times", f"{report.well_known:.0%}", ""
    if report.sentences:
        beside = f"by shared words alone {report.by_overlap:.0%}"
        yield (
            f"  of {report.sentences:,} sentences, those that find their article among {RIVALS}",
            f"{report.by_model:.0%}",
            beside,
        )
    if report.linker and report.commonest_sense:
        labels = (
            f"  of {report.links:,} given links, those with the editors' concept",
            "  precision of its own links",
            "  recall of the editors' links",
        )
        figures = (asdict(own).values() for own in (report.linker, report.commonest_sense))
        for label, ours, theirs in zip(labels, *figures, strict=True):
            yield label, f"{ours:.0%}", f"by the commonest sense {theirs:.0%}"
    yield "boilerplate in the corpus", f"{report.boilerplate:.0%}", ""


def _notes(manifest: Manifest) -> Iterator[str]:
    if not manifest.report:
        yield (
            "This model is from an earlier release, so it has no report, and its linker has the"
            " default weights: build it again for both."
        )
        return
    if not manifest.linker:
        lacking = "fit" if manifest.report.linker else "fit or to test"
        yield f"The linker has the default weights: there were too few links to {lacking} it."
    if manifest.base:
        yield "The figures are those of the base model."
    if manifest.guest:
        yield f"The figures are for the language {manifest.language.code!r} alone."
    if manifest.shrunk:
        yield "The figures are those of the model before it was shrunk."


def _describe_coverage(coverage: Coverage, report: Report | None, top: int) -> str:
    if not coverage.words:
        return "Your texts have only stop words and numbers."
    usual = (report.known, report.well_known) if report and report.articles else (None, None)
    labels = "  that the model knows", f"  that it has seen {WELL_KNOWN_USES} times"
    rows = [("words in your texts", f"{coverage.words:,}", "")]
    for label, ours, theirs in zip(labels, coverage[1:3], usual, strict=True):
        rows.append(
            (label, f"{ours:.0%}", "" if theirs is None else f"in its own corpus {theirs:.0%}")
        )
    unknown = [f"{one_line(word)} ({uses:,})" for word, uses in coverage.unknown.most_common(top)]
    listed = textwrap.fill(f"The commonest unknown words: {', '.join(unknown)}", _WIDTH)
    paragraphs = [aligned(rows), *[listed] * bool(unknown)]
    if coverage.known < (usual[0] or 1) - _FAR_FEWER:
        paragraphs.append(
            "The model lacks many of these words. If the language is right, add your texts\n"
            "with ssa-build --concepts-from."
        )
    return "\n\n".join(paragraphs)
