"""Carries the guest's names across: each keeps those of its senses that the host has too."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from ssa_core.languages.lexicon import Entry
from ssa_core.linking.senses import concept_of, lower_share
from ssa_core.store.reader import Store
from ssa_core.store.tables import GUEST_NAMES, NAMES
from ssa_core.store.writer import ModelWriter
from ssa_core.text.phrases import phrase_hash

from ..corpus.arrays import Ints
from ..corpus.models import same_titles
from ..corpus.name_runs import renumbered, united


def write_guest_names(
    writer: ModelWriter, host: Store, guest: Store, links: Iterable[Entry]
) -> int:
    """`links` has pairs of a host's title and a guest's. Gives the number of concepts carried."""
    if not all(names for store in (host, guest) for names in store.names.values()):
        return 0
    numbers = host_concepts(host, guest, links)
    records = (
        GUEST_NAMES.records([key], [united([renumbered(rows, numbers)])])[0]
        for key, rows in guest.items(NAMES)
    )
    writer.write(GUEST_NAMES, records)
    return int(np.count_nonzero(numbers >= 0))


def host_concepts(host: Store, guest: Store, links: Iterable[Entry]) -> Ints:
    """The host's number for each of the guest's concepts, or -1.

    Without a language link, the same title will do for a proper name: Paris, but not Pain.
    """
    numbers, ours, theirs = same_titles(guest, host), *(s.manifest.language for s in (host, guest))
    for concept, title in compress(enumerate(guest.titles()), numbers >= 0):
        own, words = numbers.item(concept), ours.split(title)
        entry = host.names[ours.code].get(phrase_hash(words)) if len(words) == 1 else None
        senses = zip(*entry[1:], strict=True) if entry else ()
        if any(lower_share(w, lower, r) > 0.5 for found, w, lower, r in senses if found == own):
            numbers[concept] = -1
    for a, b in links:
        hosts, guests = concept_of(host, ours.code, a), concept_of(guest, theirs.code, b)
        if hosts is not None and guests is not None:
            numbers[guests] = hosts
    return numbers
