"""The tables of concepts and names: the base's, and then those that only the documents have."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from ssa_core.store.codecs import NumberMap
from ssa_core.store.concept_rows import ConceptRows
from ssa_core.store.names import NameRows
from ssa_core.store.reader import Store
from ssa_core.store.rows import batched
from ssa_core.store.tables import (
    ADDRESSES,
    CONCEPT_ROWS,
    CONCEPTS,
    NAMES,
    PAGE_IDS,
    PAGES,
    TITLES_PER_KEY,
)
from ssa_core.store.writer import ModelWriter

from ..corpus import name_runs
from .numbering import Numbering, renumbered
from .vectors import as_rows


def write_concepts(writer: ModelWriter, own: Store, base: Store, numbering: Numbering) -> None:
    """Titles, rows, names, addresses and page ids."""
    titles = chain(base.titles(), map(own.title, numbering.added.tolist()))
    runs = enumerate(batched(titles, TITLES_PER_KEY))
    writer.write_spooled(CONCEPTS, (CONCEPTS.records([key], [run])[0] for key, run in runs))

    writer.write_rows(CONCEPT_ROWS, chain(base.concepts.rows.blocks(), _added_rows(own, numbering)))
    writer.write(
        NAMES, (NAMES.records([key], [run])[0] for key, run in _names(own, base, numbering))
    )

    writer.write_wikidata(np.append(base.wikidata(), own.wikidata(numbering.added)))
    added = {own.title(concept) for concept in numbering.added.tolist()}
    addresses = {title: site for title, site in own.items(ADDRESSES) if title in added}
    addresses |= dict(base.items(ADDRESSES)) if ADDRESSES.name in base.tables else {}
    writer.write_unordered(ADDRESSES, ADDRESSES.records(addresses, [*addresses.values()]))
    pages, concepts = np.divmod(own.required(PAGES, PAGE_IDS).entries, 1 << 32)
    writer.write(
        PAGES, PAGES.records([PAGE_IDS], [NumberMap.of(pages, numbering.concepts[concepts])])
    )


def _added_rows(own: Store, numbering: Numbering) -> Iterator[ConceptRows]:
    for mentions, *cells in map(own.concepts.rows.row, numbering.added.tolist()):
        words = renumbered((cells[0], cells[1]), numbering.ranks)
        near = renumbered((cells[2], cells[3]), numbering.concepts)
        yield ConceptRows(np.array([mentions]), as_rows([words]), as_rows([near]))


def _names(own: Store, base: Store, numbering: Numbering) -> Iterator[tuple[int, NameRows]]:
    """A name gains the senses that only the documents have. Its others keep their weights."""
    added = np.full(len(numbering.concepts), -1)
    added[numbering.added] = numbering.concepts[numbering.added]
    new = name_runs.united([name_runs.renumbered(rows, added) for _, rows in own.items(NAMES)])
    count = len(base.tables[NAMES.name])
    by_key = dict(name_runs.name_records([new], count))
    for key, rows in base.items(NAMES):
        yield key, name_runs.united([rows, by_key[key]]) if len(by_key[key].keys) else rows
