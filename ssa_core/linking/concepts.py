"""A concept as users know it: by its title, its address and its Wikidata id."""

import re
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from ssa_core.linking.senses import WIKI_LINK, concept_of, linked_concepts, names_of
from ssa_core.store.reader import Store
from ssa_core.store.tables import ADDRESSES

WIKIDATA_ID = re.compile("[Qq][1-9][0-9]{0,8}")


class Concept(NamedTuple):
    """`url` and `wikidata` are None where the model does not know them."""

    title: str
    url: str | None
    wikidata: str | None  # as "Q72"


def concept_numbers(store: Store, code: str, name: str) -> list[int]:
    """Of the concept with a title or a redirect, in brackets or not, or else with a Wikidata id."""
    names_of(store, code)
    name = name.strip()
    if WIKI_LINK.fullmatch(name):
        return [concept for _, concept in linked_concepts(store, code, name)]
    if (titled := concept_of(store, code, name)) is not None:
        return [titled]
    if WIKIDATA_ID.fullmatch(name):
        return np.flatnonzero(store.wikidata() == int(name[1:])).tolist()
    return []


def find_concept(store: Store, code: str, name: str) -> Concept | None:
    """The first of `concept_numbers`."""
    if not (found := concept_numbers(store, code, name)):
        return None
    title, item = store.title(found[0]), store.wikidata(np.array(found[:1])).item()
    return Concept(title, url_of(store, title), f"Q{item}" if item else None)


def url_of(store: Store, title: str) -> str | None:
    """The address of a concept's article, if the input that it came from is on the web."""
    manifest = store.manifest
    start = store.get(ADDRESSES, title) if ADDRESSES.name in manifest.tables else None
    if start is None and manifest.base:
        concept = concept_of(store, manifest.language.code, title)
        if (
            concept is not None and concept >= manifest.base.concepts
        ):  # It is not of the base's wiki.
            return None
    start = manifest.article_url if start is None else start
    if not start.startswith(("https://", "http://")):
        return None
    return start + quote(title.replace(" ", "_"), safe="/:(),")
