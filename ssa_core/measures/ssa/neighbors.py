"""Finds the words or concepts that are likely to score highest with a text, and scores them."""

from collections.abc import Sequence
from itertools import islice
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.pairs import PairScorer
from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.names import Name
from ssa_core.store.values import Word
from ssa_core.text.words import is_number

CANDIDATES, CONCEPT_CANDIDATES = 400, 100

Kind = Literal["words", "concepts"]
KINDS = get_args(Kind)

Scored = tuple[list[str], NDArray[np.float64]]


def usual_min_articles(articles: int) -> int:
    """A word of very few articles is mostly a name, and would crowd out ordinary words."""
    return min(articles // 1000, 200)


def near_words(default: Ssa, scorer: PairScorer, text: str, top: int, min_articles: int) -> Scored:
    """A shortlist that is long enough for the best `top`. `default` chooses it."""
    source, target = scorer.readers
    terms = default.read(text, source).words
    size = (CANDIDATES if len(terms) == 1 else CANDIDATES // 8) + 4 * top
    near = candidates(default, terms, size, target.code, min_articles)
    spellings = [word.spelling for word in near]
    is_word = len(terms) == 1 and terms[0].frequency and not isinstance(terms[0], Name)
    if near and is_word and scorer.measure is default:
        others = np.arange(len(near))
        return spellings, default.score_word_pairs([*near, *terms], others * 0 + len(near), others)
    return spellings, scorer.batch([(text, other) for other in spellings])


def near_concepts(default: Ssa, scorer: PairScorer, text: str, top: int, mentions: int) -> Scored:
    """The strongest concepts of the text's profile, but not those that it names."""
    store, terms = default.store, default.read(text, scorer.readers[0]).words
    own = {concept for term in terms for concept in default.term(term).senses[:1]}
    concepts, weights = default.text_profile(terms)
    ranked = (c for c in concepts[np.argsort(-weights, kind="stable")].tolist() if c not in own)
    attested = (c for c in ranked if store.concepts.row(c).mentions >= mentions)
    titles = [*map(store.title, islice(attested, CONCEPT_CANDIDATES + 2 * top))]
    return titles, scorer.batch([(text, f"[[{title}]]") for title in titles])


def candidates(
    measure: Ssa, words: Sequence[Word], count: int, language: str, min_articles: int
) -> list[Word]:
    """Words with much the same axes as these, and their collocates; no numbers, and not these."""
    store, axes, collocates = measure.store, [], set[int]()
    for word in words:
        if vectors := measure.vectors(word):
            axes.append(np.concatenate(vectors.unit_axes()) * measure.term(word).weight)
            collocates.update(vectors.collocates.concepts.tolist() if len(words) == 1 else ())
    if not axes:
        return []
    nearest = store.signatures[language].nearest(np.sum(axes, axis=0), count, min_articles)
    found = store.words_at(np.array(nearest, int))
    found += store.words([store.context_stems[rank] for rank in collocates])
    own = {
        w.stem for term in words for w in (term.text.words if isinstance(term, Name) else [term])
    }
    others = {w for w in found if w.stem not in own and store.language_of(w) == language}
    return sorted(
        word for word in others if word.articles >= min_articles and not is_number(word.stem)
    )
