"""Our measures beside embeddings trained on the same dump, a pretrained one, and word overlap.

python -m tests.bench.accuracy DUMP GOLD [MODEL UNTRAINED]

GOLD has the folders report/ and tune/. Without the last two, a default model is built, with `lsa`,
and one with `--training-steps 0`. $NO_PEERS leaves out the peers that are slow to train or to run.
"""

import math
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import Stemmer

import ssa_core
from ssa_core.catalog import measure_class
from ssa_core.evaluation import metrics
from ssa_core.evaluation.evaluation import fit_threshold
from ssa_core.evaluation.ratings import read_ratings
from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.settings import Settings
from ssa_core.text.format1 import Format1Language
from tests.bench import wordllama
from tests.bench.minilm import minilm
from tests.bench.peers import trained

MEASURES = ["ssa", "ssa-n", "ssa-p", "esa", "lsa"]
WORD_SETS = ["ws353", "men-test", "rg65", "simlex999", "rw"]
NAME_SETS = ["wire", "wikisim", "word-test", "tr9856", "kore420"]
TEXT_SETS = ["li30", "stsb-test", "mohler2009", "lee50", "msrp-test"]

ABLATED = ["ws353", "men-test", "simlex999", "rw", *NAME_SETS, "stsb-test", "lee50", "msrp-test"]
SHUFFLED = ["men-test", "wire", "word-test", "stsb-test"]
WITHOUT = {
    **{part: Settings(**{part: 0}) for part in ("concepts", "senses", "usage", "hubness", "focus")},
    "names inside texts": Settings(links=math.inf),
    "concepts' mentions": Settings(mentions=0),
    "more of those for proper names": Settings(proper=1),
    "neighbours' topics": Settings(neighbors=0),
    "popularity": Settings(popularity=0),
    "other meanings": Settings(same_meaning=1e-9),
    "pairings": Settings(pairings=0),
    "wording": Settings(wording=0),
    "kinship": Settings(kinship=0),
    "alternatives": Settings(alternatives=0),
    "focus in pairings": Settings(matched=0, missed=0),
    "numbers' weight": Settings(number=1),
    "smoothing": Settings(smoothing=0),
}

ENGLISH = Format1Language("en", stemmed=False)  # The peers know runs of letters and digits.
stems = Stemmer.Stemmer("english").stemWords


def embedding(model, vector_of, entity_of=lambda title: None):
    """The cosine of vectors or, for texts that are no entity, of their sums by our model's idf."""

    def vector(text):
        total, words = 0, ENGLISH.split(text)
        for spelling in words:
            word, *_ = model.words(spelling) or [None]
            if (word or len(words) == 1) and (found := vector_of(spelling)) is not None:
                holding = word.articles if word else 0
                total += found * math.log(1 + model.manifest.counts.articles / (1 + holding))
        return total

    def whole(text):
        return vector(text) if (found := entity_of(text)) is None else found

    def cosine(a, b):
        return (
            np.dot(a, b) / norms if (norms := np.linalg.norm(a) * np.linalg.norm(b)) else math.nan
        )

    return lambda pairs: np.array([cosine(whole(a), whole(b)) for a, b in pairs])


def overlap(pairs):
    """The cosine of the two sets of stems."""
    sets = [[set(stems(ENGLISH.split(text))) for text in pair] for pair in pairs]
    return np.array([len(a & b) / math.sqrt(len(a) * len(b) or 1) for a, b in sets])


def word2vec(model, dump):
    from gensim.models import KeyedVectors

    words = KeyedVectors.load(str(trained("word2vec", dump)[0]))
    return embedding(model, lambda w: words[s] if (s := stems([w])[0]) in words else None)


def wikipedia2vec(model, dump):
    """By its words alone; and by its entity vector wherever a side is the title of one."""
    from wikipedia2vec import Wikipedia2Vec

    wiki = Wikipedia2Vec.load(str(trained("wikipedia2vec", dump)[0]))

    def vector(item):
        return None if item is None else wiki.get_vector(item)

    def word(spelling):
        return vector(wiki.get_word(spelling))

    def entity(title):
        return vector(wiki.get_entity(title[:1].upper() + title[1:]))

    return embedding(model, word), embedding(model, word, entity)


def figure(gold, name, scorer, with_interval=False):
    rated = read_ratings(gold / "report" / f"{name}.tsv")
    scores = np.nan_to_num(scorer(rated.pairs))
    metric = metrics.pearson if name == "lee50" else metrics.spearman
    if name == "kore420":  # Each left side has a ranking of its own.
        seeds, values = np.array([a for a, _ in rated.pairs]), np.array(rated.values)
        mean = np.mean([metric(scores[seeds == s], values[seeds == s]) for s in np.unique(seeds)])
        return f"{mean:.3f}".replace("0.", ".")
    if rated.yes_or_no:
        threshold = fit_threshold(scorer, read_ratings(gold / "tune/msrp-train.tsv"))
        metric, scores = metrics.accuracy, scores >= threshold
    text = f"{metric(scores, rated.values):.3f}"
    if with_interval:
        text += " ({:.2f} to {:.2f})".format(*metrics.interval(metric, scores, rated.values))
    return text.replace("0.", ".")


def table(corner, gold, sets, scorers):
    print(f"\n| {corner} | {' | '.join(sets)} |\n|{' --- |' * (len(sets) + 1)}")
    for name, scorer in scorers.items():
        cells = (figure(gold, rated, scorer, name == "`ssa`") for rated in sets)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def scale(model, gold):
    """Whether one threshold serves all kinds of pair, and trifles leave a score as it is."""
    print("\n| one side shuffled | 90th percentile |\n| --- | --- |")
    for name in SHUFFLED:
        firsts, seconds = zip(*read_ratings(gold / f"report/{name}.tsv").pairs, strict=True)
        seconds = np.random.default_rng(0).permutation(np.array(seconds, object))
        scores = np.nan_to_num(model.score_many(zip(firsts, seconds, strict=True), unknown="nan"))
        print(f"| `{name}` | {np.quantile(scores, 0.9):.3f} |")
    pairs = read_ratings(gold / "report/tr9856.tsv").pairs
    plain = model.score_many(pairs, unknown="nan")
    for form in "{}.", "{}?", "the {}", "The {}":
        scores = model.score_many([[*map(form.format, pair)] for pair in pairs], unknown="nan")
        print(f"{form!r} moves {np.mean(abs(scores - plain) > 0.05):.1%} of tr9856 by over 0.05")


def built(dump, scratch):
    command = [Path(sys.executable).with_name("ssa-build"), dump, "--work-dir", scratch / "work"]
    for name, flags in ("model", ["--lsa"]), ("untrained", ["--lsa", "--training-steps", "0"]):
        subprocess.run([*command, "--model", scratch / name, *flags], check=True)
        yield scratch / name


def main(dump, gold, *folders):
    gold = Path(gold)
    with tempfile.TemporaryDirectory() as scratch:
        model, untrained = map(ssa_core.load, folders or [*built(dump, Path(scratch))])

    def ours(measure):
        return partial(model.score_many, measure=measure, unknown="nan")

    measures = [name for name in MEASURES if measure_class(name).table in model.store.tables]
    scorers, entities = {f"`{name}`": ours(name) for name in measures}, {}
    if not os.environ.get("NO_PEERS"):
        scorers["word2vec"] = word2vec(model, dump)
        scorers["Wikipedia2Vec"], entities["Wikipedia2Vec, entities"] = wikipedia2vec(model, dump)
        scorers["MiniLM, pretrained"] = minilm()
    scorers["WordLlama, pretrained"] = wordllama.by_cosine(wordllama.embedded)
    scorers["`embed`"] = wordllama.by_cosine(model.embed)
    table("words", gold, WORD_SETS, scorers)
    table("names", gold, NAME_SETS, scorers | entities)
    overlaps = {"overlap of all words": overlap, "overlap of content words": ours("overlap")}
    table("texts", gold, TEXT_SETS, scorers | overlaps)
    scale(model, gold)
    without = {"training": partial(untrained.score_many, unknown="nan")}
    without |= {name: ours(Ssa(model.store, settings)) for name, settings in WITHOUT.items()}
    table("without", gold, ABLATED, without)


if __name__ == "__main__":
    main(*sys.argv[1:])
