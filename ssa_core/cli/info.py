"""Describe a model: its inputs, settings and counts.

example:
  ssa info --model models/en --json
"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from ssa_core.catalog import MEASURES, measure_class
from ssa_core.cli import flags
from ssa_core.cli.output import aligned, print_json
from ssa_core.model import load
from ssa_core.store.manifest import Manifest


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    flags.add_json(parser)


def run(options: Namespace) -> None:
    """Prints what the manifest says."""
    manifest = load(options.model).store.stored
    if not options.json:
        print(describe(manifest))
        return
    stored = asdict(manifest)
    facts = {
        "format": manifest.format,
        "language": manifest.language.code,
        "languages": [language.code for language in manifest.languages],
        **stored["counts"],
        **{name: stored[name] for name in ("skipped", "inputs", "settings", "tuned", "base")},
        **{name: stored[name] for name in ("training", "shrunk", "credit", "licence")},
        "near_synonyms": manifest.language.near_synonyms,
        "measures": [name for name in MEASURES if measure_class(name).table in manifest.tables],
        "bytes": manifest.size,
        "tables": {name: {"keys": t.keys, "bytes": t.size} for name, t in manifest.tables.items()},
    }
    print_json(facts)


def describe(manifest: Manifest) -> str:
    """A table for people to read. A build closes with it too."""
    rows = [("input", f"{entry.name} ({entry.size:,} bytes)") for entry in manifest.inputs]
    rows.append(("language", manifest.language.code))
    rows += [(name.replace("_", " "), f"{n:,}") for name, n in asdict(manifest.counts).items()]
    rows.append(("skipped pages", f"{sum(s.pages for s in manifest.skipped.values()):,}"))
    for reason, skipped in manifest.skipped.items():
        more = ", ..." if skipped.pages > len(skipped.titles) else ""
        titles = f" ({', '.join(skipped.titles)}{more})" if skipped.titles else ""
        rows.append((f"  {reason}", f"{skipped.pages:,}{titles}"))
    rows.append(("settings", ", ".join(f"{k}={v}" for k, v in manifest.settings.items())))
    if manifest.training:
        rows.append(("training", str(manifest.training)))
    if guest := manifest.guest:
        sources = ", ".join(entry.name for entry in guest.inputs)
        rows.append(("bridged language", f"{guest.language.code} ({sources})"))
        rows += [("  words", f"{guest.words:,}"), ("  seed pairs", f"{guest.seed_pairs:,}")]
    if base := manifest.base:
        rows.append(("base model", f"{base.articles:,} articles, {base.concepts:,} concepts"))
    if manifest.tuned:
        rows.append(("tuned ssa-p", str(manifest.tuned)))
    rows += [row for row in (("credit", manifest.credit), ("licence", manifest.licence)) if row[1]]
    size = f"{manifest.size / 1e6:,.1f} MB{', shrunk' * manifest.shrunk}"
    rows.append(("model", f"format {manifest.format}, {size}"))
    rows += [
        (f"  {n}", f"{t.keys:,} keys, {t.size / 1e6:,.1f} MB") for n, t in manifest.tables.items()
    ]
    return aligned(rows)
