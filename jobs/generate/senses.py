"""Weighs the senses of names, from how editors link them and from the titles that they match."""

import numpy as np

from ssa_core.store.names import MOST_SENSES, NameRows, Route

from ..corpus.arrays import Floats, Ints, run_starts
from ..corpus.keys import ROW
from ..corpus.mentions import Mentions
from ..corpus.name_runs import LEAST_KEYPHRASENESS
from ..corpus.phrases import Phrases
from ..corpus.senses import NameUses, Use

ROUTES = {
    Use.LINK: Route.ANCHOR,
    Use.LOWER_LINK: Route.ANCHOR,
    Use.STOP_LINK: Route.ANCHOR,
    Use.TITLE: Route.TITLE,
    Use.REDIRECT: Route.REDIRECT,
    Use.SHORTENED: Route.SHORTENED,
    Use.LISTED: Route.LISTED,
    Use.SURNAME: Route.SURNAME,
}
# A route is worth so many links, times the root of 1 + the concept's mentions.
WORTH = {
    Route.TITLE: 1,
    Route.REDIRECT: 1,
    Route.SHORTENED: 0.1,
    Route.LISTED: 0.2,
    Route.SURNAME: 0.04,
}
LEAST_SURNAME_MENTIONS = 3
MOST_SURNAMES = 8  # "River" and "Smith" end thousands of titles.
UNLINKED = 0.5  # links that a name is presumed to have, if it has none

_HEAVIEST = 60_000  # that 16 bits can hold


def name_rows(uses: NameUses, phrases: Phrases, mentions: Mentions) -> NameRows:
    """The rows of those of a run of phrases that name a concept, or begin a name."""
    found = uses.only(*ROUTES)
    starts = run_starts(ROW.pack(found.phrases) | found.concepts)
    owners, concepts = found.phrases[starts], found.concepts[starts]
    route_of = np.array([ROUTES.get(use, 0) for use in Use], np.uint8)[found.uses]
    routes = np.bitwise_or.reduceat(route_of, starts)
    links = np.add.reduceat(found.counts * (route_of == Route.ANCHOR), starts)
    lower = np.add.reduceat(found.counts * (found.uses == Use.LOWER_LINK), starts)
    worth = np.array(
        [max(w * bool(n & r) for r, w in WORTH.items()) for n in range(2 * max(Route))]
    )
    met = mentions.loose[concepts]
    weights = links + worth[routes] * np.sqrt(1.0 + met)

    surname = routes == Route.SURNAME
    kept = np.flatnonzero(~surname | (met >= LEAST_SURNAME_MENTIONS))
    # A title comes first among equals, and is never cut: [[Title]] is found through it.
    exact = (routes & (Route.TITLE | Route.REDIRECT)) > 0
    kept = kept[np.lexsort((-weights[kept], ~exact[kept], owners[kept]))]
    kept = kept[~surname[kept] | (_places(owners[kept], surname[kept]) < MOST_SURNAMES)]
    kept = kept[_places(owners[kept], np.ones(len(kept), bool)) < MOST_SENSES]
    kept = kept[np.lexsort((-weights[kept], owners[kept]))]

    begun, occurring = uses.only(Use.BEGINNING).phrases, uses.only(Use.OCCURRENCE)
    names = np.union1d(owners[kept], begun)
    rows = names.searchsorted(owners[kept])
    linked = np.bincount(rows, links[kept], len(names)).clip(min=UNLINKED)
    occurrences, listed = np.zeros(len(names)), np.isin(occurring.phrases, names)
    occurrences[names.searchsorted(occurring.phrases[listed])] = occurring.counts[listed]
    scales: Floats = _HEAVIEST / np.bincount(rows, weights[kept], len(names)).clip(min=_HEAVIEST)
    return NameRows(
        phrases.keys[names],
        (linked / np.maximum(occurrences + 1, linked)).clip(min=LEAST_KEYPHRASENESS),
        NameRows.sizes_of(np.bincount(rows, minlength=len(names)), np.isin(names, begun)),
        concepts[kept].astype(np.uint32),
        weights[kept] * scales[rows],
        np.rint(255 * lower[kept] / links[kept].clip(min=1)).astype(np.uint8),
        routes[kept],
    )


def _places(owners: Ints, counted: Ints) -> Ints:
    """For each item, how many counted ones of its owner come before it."""
    before = np.cumsum(counted) - counted
    starts = run_starts(owners)
    places: Ints = before - np.repeat(before[starts], np.diff(starts, append=len(owners)))
    return places
