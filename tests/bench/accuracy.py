"""Our measures beside embeddings trained on the same dump, a pretrained one, and word overlap.

python -m tests.bench.accuracy DUMP GOLD [MODEL]

GOLD has the folders report/ and tune/. Without MODEL, a default one is built, with `lsa`.
"""

import math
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
from ssa_core.measures.ssa.settings import PhraseSettings, TextSettings, Weighting, WordSettings
from ssa_core.measures.ssa.words import WORD_PARTS
from ssa_core.text.format1 import Format1Language
from tests.bench.minilm import minilm
from tests.bench.peers import trained

MEASURES = ["ssa", "ssa-n", "ssa-p", "esa", "lsa"]
WORD_SETS = ["ws353", "men-test", "rg65", "simlex999", "rw"]
NAME_SETS = ["wire", "wikisim", "word-test", "tr9856", "kore420"]
TEXT_SETS = ["li30", "stsb-test", "mohler2009", "lee50", "msrp-test"]

WITHOUT_IN_WORDS = {
    **{part: WordSettings(**{part: 0}) for part in WORD_PARTS},
    "hubness": WordSettings(hubness_power=0),
    "all but concepts": WordSettings(senses=0, topic=0, usage=0, company=0, hubness_power=0),
}
WITHOUT_IN_TEXTS = {
    "concepts": TextSettings(concepts=0),
    "weights but idf": TextSettings(Weighting(), Weighting(), Weighting(), redundancy=0),
    "usage, against alternatives": TextSettings(alternatives=0),
    "wording": TextSettings(wording=0),
    "whole texts": TextSettings(least_whole=0, whole_words=(1e6, 2e6)),
    "names": TextSettings(keyphraseness=2),
    "other senses": TextSettings(other_sense=0),
}
WITHOUT_IN_NAMES = {
    **{part: PhraseSettings(**{part: 0}) for part in ("concepts", "senses", "topic")},
    "the concepts' rows": PhraseSettings(name_topic=0, name_concepts=0, literal=1e-9),
    "the choice of a sense": PhraseSettings(fit=0),
    "the neighbours' topics": PhraseSettings(neighbors=0),
}

ENGLISH = Format1Language("en", stemmed=False)  # The peers know runs of letters and digits.
stems = Stemmer.Stemmer("english").stemWords


class WithoutParts(Ssa):
    def knows(self, word):
        return word.frequency > 0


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


def main(dump, gold, folder=None):
    gold = Path(gold)
    with tempfile.TemporaryDirectory() as scratch:
        if not folder:
            folder, command = Path(scratch, "model"), Path(sys.executable).with_name("ssa-build")
            subprocess.run([command, dump, "--model", folder, "--lsa"], check=True)
        model = ssa_core.load(folder)

    def ours(measure):
        return partial(model.score_many, measure=measure, unknown="nan")

    measures = [name for name in MEASURES if measure_class(name).table in model.store.tables]
    scorers = {f"`{name}`": ours(name) for name in measures}
    scorers["word2vec"] = word2vec(model, dump)
    scorers["Wikipedia2Vec"], entities = wikipedia2vec(model, dump)
    scorers["MiniLM, pretrained"] = minilm()
    table("words", gold, WORD_SETS, scorers)
    table("names", gold, NAME_SETS, scorers | {"Wikipedia2Vec, entities": entities})
    overlaps = {"overlap of all words": overlap, "overlap of content words": ours("overlap")}
    table("texts", gold, TEXT_SETS, scorers | overlaps)
    without = {name: ours(Ssa(model.store, words=s)) for name, s in WITHOUT_IN_WORDS.items()}
    without["parts of unknown words"] = ours(WithoutParts(model.store))
    table("without", gold, WORD_SETS, without)
    without = {name: ours(Ssa(model.store, phrases=s)) for name, s in WITHOUT_IN_NAMES.items()}
    table("without", gold, NAME_SETS, without)
    without = {name: ours(Ssa(model.store, texts=s)) for name, s in WITHOUT_IN_TEXTS.items()}
    table("without", gold, TEXT_SETS, without)


if __name__ == "__main__":
    main(*sys.argv[1:])
