"""Writes the tables that no dense vector goes into: of names, concepts and the forms of words."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby
from operator import itemgetter

import numpy as np

from ssa_core.store.codecs import NumberMap
from ssa_core.store.concept_rows import ConceptRows, blank_rows
from ssa_core.store.dbm import fingerprint
from ssa_core.store.names import NAMES_PER_KEY, NameRows
from ssa_core.store.rows import batched
from ssa_core.store.tables import (
    CONCEPTS,
    NAMES,
    PAGE_IDS,
    PAGES,
    TITLES_PER_KEY,
    Record,
)
from ssa_core.store.values import AliasRows
from ssa_core.store.writer import ModelWriter

from ..corpus.articles import PageIds
from ..corpus.columns import in_key_order
from ..corpus.keys import ROWS_PER_PARTITION, row_run
from ..corpus.name_runs import name_records
from ..corpus.titles import ConceptNames, Titles

_ALIASES_AT_ONCE = 1 << 14


def write_names(writer: ModelWriter, runs: Iterable[NameRows], names: int) -> None:
    """From runs in the order of their hashes, of about so many names in all."""
    records = name_records(runs, names // NAMES_PER_KEY + 1)
    writer.write_spooled(NAMES, (NAMES.records([key], [rows])[0] for key, rows in records))


def all_partitions(runs: Iterator[tuple[int, ConceptRows]], concepts: int) -> Iterator[ConceptRows]:
    """With blank rows for a partition of which nothing was counted."""
    waiting = next(runs, None)
    for partition in range(math.ceil(concepts / ROWS_PER_PARTITION)):
        if waiting and waiting[0] == partition:
            yield waiting[1]
            waiting = next(runs, None)
        else:
            yield blank_rows(len(row_run(partition, concepts)))


def write_titles(writer: ModelWriter, names: ConceptNames) -> None:
    """The table of concepts."""

    def record(key: int) -> Record:
        start = key * TITLES_PER_KEY
        return CONCEPTS.records(
            [key], [names.lines(start, min(start + TITLES_PER_KEY, len(names)))]
        )[0]

    keys = range(math.ceil(len(names) / TITLES_PER_KEY))
    writer.write(
        CONCEPTS, map(record, sorted(keys, key=lambda k: fingerprint(CONCEPTS.key.encode(k))))
    )


def write_aliases(writer: ModelWriter, partitions: Iterable[Mapping[str, tuple[int, str]]]) -> None:
    """Where two partitions claim a form, the claim of higher standing wins."""
    claims = ([(form, *claim) for form, claim in aliases.items()] for aliases in partitions)
    by_form = groupby(chain.from_iterable(in_key_order(claims)), itemgetter(0))
    winners = ((form, max((int(n), key) for _, n, key in rivals)[1]) for form, rivals in by_form)
    writer.write_aliases(map(AliasRows.of, batched(winners, _ALIASES_AT_ONCE)))


def write_pages(writer: ModelWriter, blocks: Iterable[PageIds], titles: Titles, count: int) -> None:
    """The concept of each article whose page has an id, and all `count` concepts' Wikidata ids."""
    pages, keys, items = map(np.concatenate, zip(*blocks, strict=True))
    concepts, wikidata = titles.concepts_of(keys), np.zeros(count, np.uint32)
    writer.write(
        PAGES, PAGES.records([PAGE_IDS], [NumberMap.of(pages[pages > 0], concepts[pages > 0])])
    )
    np.maximum.at(wikidata, concepts[concepts >= 0], items[concepts >= 0])
    writer.write_wikidata(wikidata)
