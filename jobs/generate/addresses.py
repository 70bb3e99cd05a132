"""Which site each concept belongs to, in a build from the inputs of several."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ssa_core.store.tables import ADDRESSES
from ssa_core.store.writer import ModelWriter

from ..corpus.results import ParsedCorpus
from ..corpus.titles import ConceptNames, SiteTitles, Titles


def write_addresses(
    writer: ModelWriter, blocks: Iterable[SiteTitles], corpus: ParsedCorpus, folder: Path
) -> None:
    """A concept is of the first site that has its article, or else of the first that links to it.

    The table lists those that are not of the model's first site.
    """
    sites, titles = corpus.sites, Titles.open(Titles.path(folder))
    ranks = np.full(corpus.concepts, 2 * len(sites), np.int32)
    for block in blocks:
        for keys, first in ((block.articles, 0), (block.targets, len(sites))):
            concepts = titles.concepts_of(keys)
            np.minimum.at(ranks, concepts[concepts >= 0], first + sites.index(block.site))
    # One that no input has or links to is another model's, or else only a redirect's target.
    addresses = [*sites, *sites, sites[0] if corpus.settings.concepts_from else ""]
    others = np.flatnonzero(np.array([own != sites[0] for own in addresses])[ranks])
    names = ConceptNames.open(ConceptNames.path(folder))
    # Concepts are numbered by their titles' fingerprints, which is the table's order.
    records = (
        ADDRESSES.records([names.line(n)], [addresses[ranks[n]]])[0] for n in others.tolist()
    )
    writer.write(ADDRESSES, records)
