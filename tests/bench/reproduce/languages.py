"""The thesis's Tables 6.6 and 6.7 and Figures 6.1 to 6.6, and Kennedy & Hirst's Table 2."""

import math
import subprocess
from collections import defaultdict
from functools import cache, partial
from itertools import product

import numpy as np
from PIL import Image

import ssa_core
from ssa_core.errors import MissingExtraError
from ssa_core.evaluation import metrics
from ssa_core.evaluation.combinations import by_size, each_combination, plot
from ssa_core.evaluation.ratings import read_ratings
from ssa_core.io.sheets import Layout
from ssa_core.languages.apertium import Apertium, installed_modes
from ssa_core.languages.lexicon import read_lexicon
from ssa_core.languages.together import Together, mean
from ssa_core.languages.translators import Lexicon, Parallel
from tests.bench.costs import BIN
from tests.bench.reproduce.cells import cell, correlation_table, estimate
from tests.bench.reproduce.english import TEXT_SETS, WORD_SETS
from tests.bench.reproduce.inputs import DOCS, PUBLISHED

CODES, SYSTEMS = ["en", "es", "ar", "ro"], ["ssa-n", "esa", "lsa"]


@cache
def english_entries(inputs, code):
    return read_lexicon(inputs.lexicon(code), inputs.model("en"), inputs.model(code))


def entries(inputs, source, target):
    """Through English."""
    if source == "en":
        return english_entries(inputs, target)
    onward = defaultdict(list)
    for english, word in english_entries(inputs, target) if target != "en" else ():
        onward[english].append(word)
    pairs = english_entries(inputs, source)
    return [(own, word) for en, own in pairs for word in ([en] if target == "en" else onward[en])]


@cache
def machine(inputs, source, target):
    """Apertium where it has the pair, and else the lexicons."""
    installed_modes()  # Without Apertium, the tables would silently be of other translations.
    try:
        return Apertium.between(source, target)
    except MissingExtraError:
        return Lexicon(entries(inputs, source, target), *map(inputs.model, (source, target)))


def together(inputs, source, translator):
    others = [(inputs.model(c), translator(source, c)) for c in CODES if c != source]
    return Together(inputs.model(source), others)


def multilingual(table, sets, inputs):
    all_four = together(inputs, "en", partial(machine, inputs))
    translated = {name: all_four.translate(inputs.rated(name).pairs) for name in sets}

    def scores_of(name, row):
        measure, _, several = row.partition(" ")
        if not several:
            return inputs.scores(name, measure)
        return np.nan_to_num(mean(all_four.by_language(translated[name], measure)))

    rows = {row: figures for row, figures in PUBLISHED[table].items() if " " in row}
    return correlation_table(inputs, sets, rows | {"ssa ml": []}, scores_of)


def every_combination(inputs, automatic):
    """By system and source, on the two sets that people have translated."""
    results = defaultdict(list)
    for path, source in product(sorted(inputs.gold.glob("*/clsr-*.csv")), CODES):
        rated = read_ratings(path, Layout(columns=[f"{source}1", f"{source}2", "score"]))
        translator = partial(machine, inputs) if automatic else partial(Parallel.read, path)
        models = together(inputs, source, translator)
        translated = models.translate(rated.pairs)
        for system in [*SYSTEMS, "ssa"]:
            scores = models.by_language(translated, system)
            results[system, source].append(each_combination(scores, rated.values, source))
    return results


def figures(inputs):
    def curve(systems, sources):
        return by_size(found for key in product(systems, sources) for found in results[key])

    rows, every = [], [*SYSTEMS, "ssa"]
    yield ["translations", "source", *(f"μ with {n}" for n in range(1, len(CODES) + 1))]
    for way in ("manual", "automatic"):
        results = every_combination(inputs, way == "automatic")
        sources = {code: curve(SYSTEMS, [code]) for code in CODES}
        for what, curves in {
            "each system, from all languages": {s: curve([s], CODES) for s in every},
            "the thesis's systems, from each language": sources,
            "each system, from English": {s: curve([s], ["en"]) for s in every},
        }.items():
            rows.append((f"Figure 6.{len(rows) + 1}, {way} translations: {what}", curves))
        for code, found in sources.items():
            yield [way, code, *(f"{c.harmonic_mean:.3f}" for c in found.values())]
    plot(rows, picture := inputs.folder / "combinations.png")
    smaller = Image.open(picture).convert("RGB").quantize(64)  # a third of the size
    smaller.save(DOCS / picture.name)


def kennedy_hirst(inputs):
    rated, folder = inputs.rated("rg65-en-fr"), inputs.folder / "en-fr"
    correlations = {"r": metrics.pearson, "ρ": metrics.spearman, "τ": metrics.kendall}

    def row(label, key, measure, languages=None):
        scores = ssa_core.load(folder).score_many(
            rated.pairs, measure, unknown="nan", languages=languages
        )
        ours = (estimate(m, "", np.nan_to_num(scores), rated.values) for m in correlations.values())
        theirs = PUBLISHED["Kennedy & Hirst"].get(key, [math.nan] * 3)
        cells = (cell(*own, figure) for own, figure in zip(ours, theirs, strict=True))
        return [label, f"{np.mean(~np.isnan(scores)):.0%}", *cells]

    yield ["measure", "coverage", *correlations]
    for threshold in "12345":
        command = [BIN / "ssa-bridge", *(inputs.model(code).path for code in ("en", "fr"))]
        command += ["--lexicon", inputs.lexicon("fr"), "--exclude", inputs.file("rg65-en-fr")]
        command += ["--dump", inputs.dump("en"), "--dump", inputs.dump("fr"), "--model", folder]
        command += ["--work-dir", inputs.folder / "work", "--min-pmi", threshold]
        command += ["--tagger", "fr=fr_core_news_md"]
        subprocess.run(command, check=True)
        yield row(f"cl-msr, threshold {threshold}", threshold, "cl-msr")
    for code in ("en", "fr"):
        yield row(f"noun-pmi, {code} alone", code, "noun-pmi", [code, code])
    yield row("ssa", None, "ssa")


TABLES = {
    "6.6": partial(multilingual, "6.6", WORD_SETS),
    "6.7": partial(multilingual, "6.7", TEXT_SETS),
    "figures": figures,
    "cl-msr": kennedy_hirst,
}
