"""The senses that some spans may have, with the features that need no context."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.tokens import Flags, Hashes, Ints, Tokens
from ssa_core.analysis.words import CONTENT, STOP_WORD
from ssa_core.linking.senses import SINGULAR_WEIGHT, lower_share, suits_acronym
from ssa_core.linking.spotting import Spans, count_in
from ssa_core.store.names import NameRows, Names, Route
from ssa_core.store.rows import heads, joined
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import Floats
from ssa_core.text.capitals import Shape

MOST_CANDIDATES, LEAST_SHARE = 12, 0.002
KEYPHRASENESS_FLOOR = 1e-4
WELL_KNOWN_LINKS = 20

_EXACT, _ANCHOR, _SURNAME = int(Route.TITLE | Route.REDIRECT), int(Route.ANCHOR), int(Route.SURNAME)


class Candidates(NamedTuple):
    """A row for each span. Span n has the senses from `ends[n]` to `ends[n + 1]`, or none."""

    ends: Ints
    concepts: Ints
    features: Floats  # senses × the first of `weights.FEATURES`

    @property
    def rows(self) -> SparseRows:
        """For the operations on rows."""
        return SparseRows(*self)

    def only(self, spans: Ints) -> "Candidates":
        """The rows of some spans."""
        return heads(self, spans)


class Wider(NamedTuple):
    """The longer names of the text that hold some spans: "20 June" for "20"."""

    spans: Ints = np.empty(0, np.int64)
    hashes: Hashes = np.empty(0, np.uint64)


def candidates_of(
    tokens: Tokens, spans: Spans, wider: Wider, names: Names, title: Callable[[int], str]
) -> Candidates:
    """Those of each span's name, of its singular, and of the names that hold it."""
    count, (inflected,) = len(spans.starts), (spans.lemmas != spans.hashes).nonzero()
    rows = names.take(np.concatenate([spans.hashes, spans.lemmas[inflected], wider.hashes]))
    if len(wiki_links := (spans.linked >= 0).nonzero()[0]):
        rows = joined([rows, _exact(spans.linked[wiki_links])])
    sources = np.arange(count), inflected, wider.spans, wiki_links
    owners = np.concatenate(sources).repeat(rows.senses())
    kinds = np.arange(len(sources)).repeat([*map(len, sources)]).repeat(rows.senses())
    is_singular, is_wider = kinds == 1, kinds == 2
    weights = rows.weights * np.where(is_singular, SINGULAR_WEIGHT, 1.0)
    weights *= _suits(tokens, spans, owners, rows.concepts, title)

    has_capital = count_in(tokens.marked, spans.starts, spans.stops) > 0
    is_lower = (count_in(tokens.capitals, spans.starts, spans.stops) == 0) & tokens.cased[
        spans.starts
    ]
    in_lower = lower_share(rows.weights.astype(float), rows.lower, rows.routes)
    in_case = weights * np.where(
        has_capital[owners], 1 - in_lower, np.where(is_lower[owners], in_lower, 1)
    )
    totals, totals_in_case = (np.bincount(owners, own, count) + 1e-9 for own in (weights, in_case))

    # A concept that several of the names have is one sense, with the routes of the first.
    cells, firsts, places = np.unique(owners << 32 | rows.concepts, True, True)
    in_case, in_wider = (np.bincount(places, own) for own in (in_case, in_case * is_wider))
    owners = cells >> 32
    shares = in_case / totals_in_case[owners]
    kept = np.lexsort((-shares, owners))
    kept = kept[
        (np.arange(len(kept)) - owners.searchsorted(owners) < MOST_CANDIDATES)
        & (shares[kept] >= LEAST_SHARE)
    ]
    routes, owners = rows.routes[firsts[kept]], owners[kept]
    of_senses = [
        np.log(shares[kept]),
        routes & _EXACT > 0,
        routes & _ANCHOR > 0,
        routes == _SURNAME,
        is_singular[firsts[kept]],
        np.sqrt(in_wider[kept] / in_case[kept]),
    ]

    keyphraseness = rows.keyphraseness[:count].copy()
    singulars = SINGULAR_WEIGHT * rows.keyphraseness[count:][: len(inflected)]
    keyphraseness[inflected] = np.where(
        keyphraseness[inflected], keyphraseness[inflected], singulars
    )
    linked, links = np.log(keyphraseness.clip(min=KEYPHRASENESS_FLOOR)), np.log(totals)
    is_phrase = spans.stops - spans.starts > 1
    of_spans = [
        *(
            np.ones(count),
            linked,
            links,
            links * links / 10,
            np.log(totals_in_case / totals),
            spans.left_out,
        ),
        *(
            has_capital,
            has_capital * linked,
            has_capital * links,
            has_capital * (links - np.log(WELL_KNOWN_LINKS)).clip(0, 1),
        ),
        *(is_lower, is_lower * linked, is_lower * links),
        *(is_phrase, is_phrase * linked),
        *_of_words(tokens, spans.starts, spans.stops),
    ]
    features = np.vstack([of_senses, np.array(of_spans).take(owners, axis=1)])
    return Candidates(
        owners.searchsorted(np.arange(count + 1)), cells[kept] & 0xFFFFFFFF, features.T
    )


def _exact(concepts: Ints) -> NameRows:
    """A name with one link for each."""
    ones = np.ones(len(concepts), np.uint8)
    return NameRows._make([ones, ones, ones, concepts, ones, ones, ones])


def _of_words(tokens: Tokens, starts: Ints, stops: Ints) -> list[Flags]:
    is_content, is_stop = tokens.kinds == CONTENT, tokens.kinds == STOP_WORD
    # Whether a word and the one before it both have capitals, with nothing between them.
    is_glued = np.zeros(len(tokens) + 1, bool)
    is_named = tokens.capitals & is_content
    is_glued[1:-1] = is_named[1:] & (is_named & tokens.marked)[:-1] & tokens.adjacent[1:]
    goes_on = np.append(is_named & tokens.marked & tokens.adjacent, False)
    is_plain_stop = is_stop & ~tokens.marked
    is_all_stop = count_in(is_stop, starts, stops) == stops - starts
    return [
        is_glued[starts],
        goes_on[stops] & tokens.capitals[stops - 1],
        is_plain_stop[starts] | is_plain_stop[stops - 1],
        is_all_stop,
        ~is_all_stop & (count_in(is_content, starts, stops) == 0),
        tokens.shapes[starts] >= Shape.ACRONYM.value,
    ]


def _suits(
    tokens: Tokens,
    spans: Spans,
    owners: Ints,
    concepts: NDArray[np.uint32],
    title: Callable[[int], str],
) -> Flags:
    """Whether each sense's title has its span's acronym in the same capitals, if it has it."""
    suits, lasts = np.ones(len(owners), bool), spans.stops - 1
    for place in (tokens.acronyms[lasts] & (spans.linked < 0))[owners].nonzero()[0].tolist():
        acronym = tokens.vocabulary[tokens.ids.item(lasts[owners[place]])].spelling
        suits[place] = suits_acronym(title(concepts.item(place)), acronym)
    return suits
