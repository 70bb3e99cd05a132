"""Fit δ, λ and γ of the measure ssa-p, and store them with the model.

Without files, an English model is tuned on the thesis's HM30 and HM65. The other measures do not
change. A rebuild of the model starts from the thesis's values again.

--synonyms sets λ of ssa-n, esa and lsa instead, from a few pairs of near synonyms (thesis 5.4.2).

examples:
  ssa tune my-ratings.csv --model models/en
  ssa tune --synonyms pairs.txt --model models/de
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ssa_core.cli import flags
from ssa_core.errors import FileError, UsageError
from ssa_core.evaluation.ratings import read_ratings
from ssa_core.evaluation.tuning import THESIS_SETS, quality, tune
from ssa_core.io.columns import PAIR
from ssa_core.io.sheets import Sheet
from ssa_core.languages.lexicon import known_pairs
from ssa_core.measures.thesis import THESIS_PARAMETERS, SsaN
from ssa_core.model import Model, load
from ssa_core.store.caching import cache_folder
from ssa_core.store.writer import rewrite_manifest
from ssa_core.text.language import Language


def configure(parser: ArgumentParser) -> None:
    """Adds the command's arguments."""
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="rated pairs")
    parser.add_argument("--reset", action="store_true", help="go back to the thesis's values")
    parser.add_argument("--synonyms", type=Path, metavar="FILE", help="two words in each row")
    flags.add_layout(parser)


def run(options: Namespace) -> None:
    """Rewrites the manifest. No table changes."""
    model = load(options.model)
    manifest = model.store.stored
    if model.path.parent == cache_folder("models"):
        raise UsageError("a pack cannot be changed: make a folder of it with `ssa import` first")
    model.measure("ssa-p")  # A bridge lacks it, and is told so.
    if options.synonyms:
        if options.files or options.reset:
            raise UsageError("--synonyms sets other measures than ssa-p: give it alone")
        _set_synonyms(model, Sheet(options.synonyms, PAIR, flags.layout_of(options)))
        return
    if options.reset:
        pairs = Language.named(manifest.language.code).near_synonyms
        language = replace(manifest.language, near_synonyms=pairs)
        rewrite_manifest(model.path, manifest, tuned=None, language=language)
        print(f"ssa-p: {THESIS_PARAMETERS}")
        return
    if not options.files and manifest.language.code != "en":
        raise UsageError(f"HM30 and HM65 are English: name ratings in {manifest.language.code!r}")
    sets = [read_ratings(path, flags.layout_of(options)) for path in options.files]
    sets = sets or [read_ratings(path) for path in THESIS_SETS]
    best = tune(model, sets)
    rewrite_manifest(model.path, manifest, tuned=best)
    print(f"Harmonic mean of Pearson and Spearman on {', '.join(rated.name for rated in sets)}")
    for name, parameters in (("thesis", THESIS_PARAMETERS), ("stored", best)):
        print(f"{name}  {quality(model, sets, parameters):.3f}  {parameters}")


def _set_synonyms(model: Model, sheet: Sheet) -> None:
    pairs = []
    for row in sheet:
        if not known_pairs([pair := sheet.pair(row)], model, model):
            raise sheet.bad(row, "two single words that the model knows")
        pairs.append([model.words(text)[0].spelling for text in pair])
    if not pairs:
        raise FileError(f"{sheet.name} has no pairs")
    language = replace(model.manifest.language, near_synonyms=pairs)
    rewrite_manifest(model.path, model.store.stored, language=language)
    print(f"ssa-n: lambda {SsaN(load(model.path).store).lambda_:.4g}, from {len(pairs)} pairs")
