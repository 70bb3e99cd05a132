"""How well each term of a text matches each term of another, from 0 to 1."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ssa_core.measures.ssa.arrays import Floats, TermArrays, across, cosines
from ssa_core.measures.ssa.names import Name
from ssa_core.measures.ssa.settings import TextSettings
from ssa_core.measures.ssa.terms import Term
from ssa_core.text.caching import bounded
from ssa_core.text.words import is_number


def term_matches(firsts: TermArrays, seconds: TermArrays, settings: TextSettings) -> Floats:
    """Pairs × the first text's terms × the second's."""
    a, b = firsts.records, seconds.records
    matches = across(np.multiply, settings.topic_by_hubness * a["hub_scaling"], b["hub_scaling"])
    matches += settings.topic
    matches *= cosines(a, b, "topic")
    # Across languages, a word that is used just as another is its translation.
    usage = np.maximum(cosines(a, b, "usage"), 0) * across(np.equal, a["is_guest"], b["is_guest"])
    matches -= settings.alternatives * usage**2
    matches += settings.same_start * across(np.equal, a["start"], b["start"])
    matches += settings.same_sense * across(np.equal, a["sense"], b["sense"])
    matches[across(np.equal, a["concept"], b["concept"])] = 1
    np.minimum(np.maximum(matches, 0, out=matches), 1, out=matches)
    for own, first, second in zip(matches, firsts.terms, seconds.terms, strict=True):
        for cell in _other_forms(first, second, settings.letters):
            own[cell] = 1
        for row, column in _other_forms(second, first, settings.letters):
            own[column, row] = 1
    return matches


def _other_forms(
    terms: Sequence[Term], others: Sequence[Term], likeness: float
) -> Iterator[tuple[int, int]]:
    """A name matches its shorter forms, and an unknown word those spelled much like it."""
    if odd := [(n, t.word) for n, t in enumerate(terms) if t.word.articles < 2]:
        if names := [(n, word) for n, word in odd if isinstance(word, Name)]:
            yield from _shorter_forms(names, others)
        if unknown := [(n, w.spelling) for n, w in odd if not (w.frequency or is_number(w.stem))]:
            yield from _like_spellings(unknown, others, likeness)


def _shorter_forms(
    names: Sequence[tuple[int, Name]], others: Sequence[Term]
) -> Iterator[tuple[int, int]]:
    """They start with one of a name's words, and may mean the same: "Obama", but not "dog"."""
    starting = defaultdict(list)
    for column, other in enumerate(others):
        for start in other.word.text.words[:1] if isinstance(other.word, Name) else [other.word]:
            starting[start.stem].append(column)
    for row, name in names:
        for word in name.text.words:
            for column in starting.get(word.stem, ()):
                if name.entry.concepts[0] in others[column].senses:
                    yield row, column


def _like_spellings(
    spellings: Sequence[tuple[int, str]], others: Sequence[Term], likeness: float
) -> Iterator[tuple[int, int]]:
    """By Dice's coefficient of letter triples."""
    theirs, having = [_triples(other.word.spelling) for other in others], defaultdict(list)
    wanted = frozenset().union(*(_triples(spelling) for _, spelling in spellings))
    for column, triples in enumerate(theirs):
        for triple in triples & wanted:
            having[triple].append(column)
    for row, spelling in spellings if having else ():
        mine = _triples(spelling)
        for column, shared in Counter(n for triple in mine for n in having[triple]).items():
            if 2 * shared > likeness * (len(mine) + len(theirs[column])):
                yield row, column


@partial(bounded, size=1 << 13)
def _triples(spelling: str) -> frozenset[str]:
    padded = f" {spelling.lower()} "
    return frozenset([padded[i : i + 3] for i in range(len(padded) - 2)])
