"""Finds the words or concepts that are likely to score highest with a text, and scores them."""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.name_views import Name
from ssa_core.measures.ssa.scorer import Scorer
from ssa_core.store.values import Word
from ssa_core.text.words import is_number

CANDIDATES, CONCEPT_CANDIDATES = 400, 100

Kind = Literal["words", "concepts"]
KINDS = get_args(Kind)

Scored = tuple[list[str], NDArray[np.float64]]


def usual_min_articles(articles: int) -> int:
    """A word of very few articles is mostly a name, and would crowd out ordinary words."""
    return min(articles // 1000, 200)


def near_words(default: Ssa, scorer: Scorer, text: str, top: int, min_articles: int) -> Scored:
    """A shortlist that is long enough for the best `top`. `default` chooses it."""
    source, target = scorer.readers
    terms = default.read(text, source).words
    size = (CANDIDATES if len(terms) == 1 else CANDIDATES // 8) + 4 * top
    near = candidates(default, terms, size, target.code, min_articles)
    spellings = [word.spelling for word in near]
    return spellings, scorer.matrix([text], spellings)[0]


def near_concepts(default: Ssa, scorer: Scorer, text: str, top: int, mentions: int) -> Scored:
    """The strongest concepts of the text's profile, but not those that it names."""
    store, terms = default.store, default.read(text, scorer.readers[0]).words
    concepts, weights = default.text_profile(terms)
    ranked = concepts[np.argsort(-weights, kind="stable")]
    ranked = ranked[~np.isin(ranked, default.term_vectors(terms).first_senses())]
    attested = ranked[store.concepts.mentions(ranked) >= mentions][: CONCEPT_CANDIDATES + 2 * top]
    titles = [*map(store.title, attested.tolist())]
    return titles, scorer.matrix([text], [f"[[{title}]]" for title in titles])[0]


def candidates(
    measure: Ssa, words: Sequence[Word], count: int, language: str, min_articles: int
) -> list[Word]:
    """Words with much the same axes as these, and their collocates; no numbers, and not these."""
    store, vectors = measure.store, measure.term_vectors([*dict.fromkeys(words)])
    scales = vectors.scales * vectors.weights[:, None]
    axes = np.append(scales[:, 0] @ vectors.topic, scales[:, 1] @ vectors.usage)
    collocates = store.vectors(words[0]).collocates.concepts.tolist() if len(words) == 1 else []
    nearest = store.signatures[language].nearest(axes, count, min_articles)
    found = store.words_at(np.array(nearest, int))
    found += store.words([store.context_stems[rank] for rank in collocates])
    own = {
        w.stem for term in words for w in (term.text.words if isinstance(term, Name) else [term])
    }
    others = {w for w in found if w.stem not in own and store.language_of(w) == language}
    return sorted(
        word for word in others if word.articles >= min_articles and not is_number(word.stem)
    )
