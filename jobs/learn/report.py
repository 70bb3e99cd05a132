"""Measures a new model on its held-out articles, for `ssa check`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from scipy.sparse import csr_array

from ssa_core.analysis.analyzer import Analyzer
from ssa_core.analysis.tokens import Gap, Tokens
from ssa_core.analysis.words import NO_WORD
from ssa_core.evaluation.check import RIVALS
from ssa_core.evaluation.coverage import coverage_of
from ssa_core.linking.linker import Linker
from ssa_core.linking.weights import DEFAULT_THRESHOLD, FEATURES, PROBABILITY, Weights
from ssa_core.store.manifest import LinkFigures, Report
from ssa_core.store.reader import Store
from ssa_core.store.tables import SSA, WORDS
from ssa_core.store.word_vectors import idf_of, unit_rows

from ..corpus.arrays import Floats, Ints
from .excerpts import Passage
from .held_out_store import LEAST_ARTICLES

ARTICLE_LENGTH, COMPARED_ARTICLES = 2500, 300  # characters of each, for the test of sentences
SHORTEST_SENTENCE = 4  # content words

# The baseline takes each name in its commonest sense, and trusts it by its keyphraseness.
_COMMONEST = Weights.of(
    dict.fromkeys([*FEATURES, PROBABILITY], (0,) * 6)
    | {"share": (1, 0, 0) * 2, "bias": (0, 0, 2) * 2, "keyphraseness": (0, 0, 1) * 2}
)


def text_report(
    store: Store,
    analyzer: Analyzer,
    passages: Sequence[Passage],
    untrained: Sequence[Passage],
    boilerplate: float,
) -> Report:
    """`untrained` are the passages that the training has not seen either."""
    texts = _articles(passages)
    coverage = coverage_of(store, analyzer, texts, own_articles=1)
    known, well_known = np.nan_to_num(coverage[1:3]).round(3).tolist()
    report = Report(len(texts), known, well_known, round(boilerplate, 3))
    tokens = analyzer.analyze(_articles(untrained)[:COMPARED_ARTICLES])
    sentences, by_model, by_overlap = sentence_figures(store, tokens)
    return replace(report, sentences=sentences, by_model=by_model, by_overlap=by_overlap)


def sentence_figures(store: Store, tokens: Tokens) -> tuple[int, float, float]:
    """Each sentence of a text's second half is to find the first half, among those of others."""
    sentences = np.cumsum(tokens.gaps == Gap.END) - 1
    middles = sentences[(tokens.text_ends[:-1] + tokens.text_ends[1:] - 1)[tokens.texts] // 2]
    count, is_word = len(tokens.plain_texts), tokens.ids != NO_WORD
    rows = np.where(sentences > middles, count + sentences, tokens.texts)[is_word]
    ids, columns = np.unique(tokens.ids[is_word], return_inverse=True)
    bags = csr_array((np.ones(len(rows), "f4"), (rows, columns)), (count + len(tokens), len(ids)))
    queries = count + np.flatnonzero(bags.sum(axis=1)[count:] >= SHORTEST_SENTENCE)
    if count < RIVALS or len(queries) < RIVALS:
        return 0, 0, 0
    bags = bags[np.append(np.arange(count), queries)]
    owners = tokens.texts[sentences.searchsorted(queries - count)]
    bags.data = 1 + np.log(bags.data)

    stored = ids[ids < tokens.vocabulary.first_unseen]
    articles = np.pad(store.columns(WORDS).take(stored).articles, (0, len(ids) - len(stored)))
    bags = csr_array(bags * idf_of(articles, store.manifest.all_articles))
    (common,) = (articles >= LEAST_ARTICLES).nonzero()
    vectors = store.columns(SSA).take(ids[common], concepts=0, senses=0, collocates=0)
    topics = unit_rows(bags[:, common] @ (vectors.unit_axes()[0] * vectors.focus[:, None]))
    bags = csr_array(bags / np.sqrt(bags.power(2).sum(axis=1)).clip(min=1e-9)[:, None])
    overlap, topic = (bags[count:] @ bags[:count].T).toarray(), topics[count:] @ topics[:count].T
    return len(queries), _found(overlap + topic, owners), _found(overlap, owners)


def with_links(report: Report, linker: Linker, passages: Sequence[Passage]) -> Report:
    """With the linker's figures, and those of the commonest sense for as many concepts."""
    ours, marked = _link_figures(linker, passages)
    theirs, _ = _link_figures(Linker(linker.store, linker.analyzer, _COMMONEST), passages, marked)
    links = sum(len(passage.links) for passage in passages)
    return replace(report, links=links, linker=ours, commonest_sense=theirs)


def _link_figures(
    linker: Linker, passages: Sequence[Passage], most: int | None = None
) -> tuple[LinkFigures, int]:
    """Editors link a concept once, so each article's concepts count once. Also gives their number.

    With `most`, it is the baseline, and takes so many of the surest.
    """
    texts = [passage.text for passage in passages]
    links = [(n, *link) for n, passage in enumerate(passages) for link in passage.links]
    meanings = linker.senses(texts, [link[:3] for link in links], by_context=most is None)
    given = sum(own.concept == link[3] for own, link in zip(meanings, links, strict=True))

    scores = defaultdict[tuple[int, str | None], float](float)
    found = linker.link(texts, DEFAULT_THRESHOLD if most is None else 0, by_context=most is None)
    for passage, mentions in zip(passages, found, strict=True):
        for _, _, title, score in mentions:
            scores[passage.article, title] = max(score, scores[passage.article, title])
    marked = {*sorted(scores, key=scores.__getitem__, reverse=True)[:most]}
    wanted = {(passages[n].article, linker.title(concept)) for n, _, _, concept in links}
    articles = {passage.article: passage.concepts for passage in passages}
    right = {(n, linker.title(concept)) for n, concepts in articles.items() for concept in concepts}
    shares = (given, links), (len(marked & right), marked), (len(marked & wanted), wanted)
    return LinkFigures(*(round(count / (len(of) or 1), 3) for count, of in shares)), len(marked)


def _articles(passages: Sequence[Passage]) -> list[str]:
    runs = groupby(passages, lambda passage: passage.article)
    return ["\n\n".join(passage.text for passage in run)[:ARTICLE_LENGTH] for _, run in runs]


def _found(scores: Floats, owners: Ints) -> float:
    """The chance that a sentence's own article comes first among `RIVALS` random ones."""
    own = scores[np.arange(len(owners)), owners]
    beaten = (scores < own[:, None]).sum(axis=1) / (scores.shape[1] - 1)
    return round(float(np.mean(beaten ** (RIVALS - 1))), 3)
