"""Words, names and texts that show what a model can do, in whatever language it has."""

import tomllib
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ssa_core.apps.search import Index
from ssa_core.apps.views.facts import unknown_words
from ssa_core.model import Model
from ssa_core.store.values import Word
from ssa_core.text.words import is_number

SHOWN = 5
GOOD_SCORE = 0.3  # A small model may know both words of a pair, but too little of them.

_LOOKED_AT = 2000  # of the commonest words


class Examples(NamedTuple):
    """Each list may be short, or empty for a model of a few words."""

    pairs: list[tuple[str, str]]
    names: list[str]
    texts: list[str]


def examples_of(model: Model) -> Examples:
    """Those of `examples.toml` that the model knows, and then some of its own choosing."""
    first, second = model.languages
    written = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    listed = written.get(first, {})

    def knows(*texts: str) -> bool:
        return not any(unknown_words(model, text, first) for text in texts)

    pairs = [(a, b) for a, b in listed.get("pairs", ()) if first == second and knows(a, b)]
    pairs = [pair for pair in pairs if model.score(*pair) >= GOOD_SCORE]
    names = [name for name in listed.get("names", ()) if name in model]
    texts = [text for text in listed.get("texts", ()) if knows(text)]
    own = _topical_words(model, first)[:SHOWN]
    for word in own[len(pairs) :]:
        pairs += [(word, near) for near, _ in model.neighbors(word, 1)]
    titles = (title for word in own[:2] for title, _ in model.profile(word, 3, language=first))
    texts = texts or [text for text in [", ".join(dict.fromkeys([*own, *titles]))] if text]
    return Examples(pairs[:SHOWN], [*dict.fromkeys([*names, *own])][:SHOWN], texts[:SHOWN])


def queries_of(index: Index) -> list[str]:
    """Queries that find something: the weightiest word of each of a few documents, translated."""
    model, documents, found = index.model, index.documents, []
    for document in documents[:: len(documents) // SHOWN + 1]:
        words = model.words(document.text[:2000], model.languages[1])
        known = [word for word in words if word.frequency and not is_number(word.stem)]
        if known:
            word = max(known, key=_burstiness).spelling
            translated = model.between(model.languages[::-1]).neighbors(word, 1)
            is_bridged = model.languages[0] != model.languages[1]
            found.append(translated[0][0] if is_bridged and translated else word)
    return [*dict.fromkeys(found)]


def _topical_words(model: Model, code: str) -> list[str]:
    """Common words that articles are about, and with several senses if the model has those."""
    commonest = model.word_columns.at(model.word_columns.commonest(code)[: 2 * _LOOKED_AT])
    words = (word for word in commonest if word.spelling.isalpha() and len(word.spelling) > 1)
    topical = sorted(islice(words, _LOOKED_AT), key=_burstiness, reverse=True)
    spellings = [word.spelling for word in topical[: 40 * SHOWN]]
    if not model.has_names(code):
        return spellings
    return sorted(spellings, key=lambda word: -sum(s for _, s in model.senses(word)[1:2]))


def _burstiness(word: Word) -> float:
    return word.frequency / word.articles
