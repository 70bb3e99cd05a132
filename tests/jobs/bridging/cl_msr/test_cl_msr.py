"""The jobs of cl-msr, against the paper's formulas on dense matrices."""

from collections import Counter
from contextlib import chdir
from itertools import product

import numpy as np
import pytest

import ssa_core
from jobs.bridging.cl_msr.tagging import NOUN, TaggedText, load_tagger
from ssa_core.errors import MissingExtraError
from ssa_core.text.language import Language
from tests.support.tagged import TAGS, cl_msr_flags, plain_texts
from tests.support.wikis import lexicon

MIN_COUNT, MIN_PMI, MIN_WEIGHT = 100, 0.5, 0.05


@pytest.fixture(scope="module")
def texts(pages):
    return plain_texts(pages)


@pytest.fixture(scope="module")
def bridged(bridge, lexicon_file, texts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cl-msr")
    flags = "--lexicon", lexicon_file, "--min-pmi", MIN_PMI, *cl_msr_flags(folder, texts)
    with chdir(folder):
        assert bridge("m", *flags) == 0
    return ssa_core.load(folder / "m")


def pmi(counts):
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = counts * counts.sum() / np.outer(counts.sum(axis=1), counts.sum(axis=0))
        return np.nan_to_num(np.log2(ratios), neginf=0).clip(0)


def term_context_matrix(pages):
    counts = Counter(
        (noun, words[near])
        for words in map(str.split, pages.values())
        for place, noun in enumerate(words)
        for near in range(max(0, place - 5), min(len(words), place + 6))
        if TAGS.get(noun) == "NOUN" and near != place and words[near] in TAGS
    )
    nouns, contexts = (np.array(sorted({pair[side] for pair in counts})) for side in (0, 1))
    table = np.array([[counts[noun, context] for context in contexts] for noun in nouns], float)
    rows, columns = table.sum(axis=1) >= MIN_COUNT, table.sum(axis=0) >= MIN_COUNT
    return dict(zip(nouns[rows], pmi(table)[rows][:, columns], strict=True)), contexts[columns]


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def test_scores_are_those_of_the_dense_method(bridged, texts):
    (host, ours), (guest, theirs) = map(term_context_matrix, texts.values())
    shared = sum(np.outer(guest[b], host[a]) for a, b in lexicon() if a in host and b in guest)
    alike = np.array([[TAGS[a] == TAGS[b] for a in ours] for b in theirs])
    mapping = pmi(shared) * alike
    mapping[mapping < MIN_PMI] = 0
    mapping /= mapping.sum(axis=1, keepdims=True).clip(1e-9)
    mapped = {noun: row @ mapping for noun, row in guest.items()}
    pairs = list(product(host, guest))
    expected = [cosine(host[a], mapped[b] * (mapped[b] >= MIN_WEIGHT)) for a, b in pairs]
    assert bridged.score_many(pairs, "cl-msr") == pytest.approx(expected, abs=1e-4)
    assert np.ptp(expected) > 0.5
    a, b = [*guest][:2]
    alone = bridged.score(a, b, "noun-pmi", languages=("xx", "xx"))
    assert alone == pytest.approx(cosine(guest[a], guest[b]), abs=1e-5)


def test_a_trained_tagger_finds_the_nouns():
    try:
        text = TaggedText(load_tagger("en_core_web_sm"), Language.named("en"))
    except MissingExtraError as error:
        pytest.skip(str(error))
    text.add(["The hungry tiger quickly ate a fish."])
    parts = [part for _, part in text.counts()]
    assert sorted(noun for part in parts for noun in part.nouns) == ["fish", "tiger"]
    assert sorted(int(key) & 3 == NOUN for key in parts[0].contexts) == [False, False, True]


def test_a_missing_tagger_says_how_to_get_it(
    bridge, lexicon_file, dump, foreign_dump, tmp_path, capsys
):
    flags = "--dump", dump, "--dump", foreign_dump, "--tagger", "en=en_none"
    assert bridge(tmp_path / "m", "--lexicon", lexicon_file, *flags) == 1
    assert "python -m spacy download en_none" in capsys.readouterr().err
