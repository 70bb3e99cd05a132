"""Reads the terms of a SKOS vocabulary, with rdflib."""

import logging
import re
import warnings
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ssa_core.errors import FileError, needs
from ssa_core.io.files import kind_of, open_packed
from ssa_core.io.vocabularies import Term, Terms, chosen_language

FORMATS = {".ttl": "turtle", ".nt": "nt", **dict.fromkeys([".rdf", ".xml", ".skos", ".owl"], "xml")}

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_DEPRECATED = "http://www.w3.org/2002/07/owl#deprecated"
_WIKIDATA = re.compile(r"https?://www\.wikidata\.org/(?:entity|wiki)/(Q\d+)")

Statements = defaultdict[tuple[str, str], list[Any]]  # the objects of each subject and property


def read_skos(path: Path, languages: Sequence[str]) -> Terms:
    """With the labels in the first of the `languages` that it has, and no deprecated term."""
    about, uris = _statements(path)
    tags = {label.language for uri in uris for label in _literals(about, uri, "prefLabel")}
    if not tags:
        raise FileError(f"there is no skos:Concept with a skos:prefLabel in {path}")
    language, codes = (
        chosen_language(path, filter(None, tags), languages) if any(tags) else (None, [])
    )

    def texts(uri: str, *properties: str) -> tuple[str, ...]:
        literals = (own for name in properties for own in _literals(about, uri, name))
        kept = ((own.language or "~", own) for own in literals if own.language in (*codes, None))
        return tuple(filter(None, (" ".join(text.split()) for _, text in sorted(kept))))

    labels = {uri: own for uri in uris if (own := texts(uri, "prefLabel"))}
    if lacking := [uri for uri in uris if uri not in labels]:
        warnings.warn(
            f"{path}: {len(lacking):,} of {len(uris):,} terms have no label in {language}, "
            f"and are left out, such as {lacking[0]}",
            stacklevel=1,
        )
    terms = []
    for uri, (label, *more) in labels.items():
        broader, related = (
            tuple(labels[to][0] for to in sorted(map(str, about[uri, name])) if to in labels)
            for name in ("broader", "related")
        )
        items = sorted(m[1] for to in about[uri, "exactMatch"] if (m := _WIKIDATA.fullmatch(to)))
        term = Term(
            id=uri,
            label=label,
            synonyms=(*more, *texts(uri, "altLabel", "hiddenLabel")),
            definition=" ".join(texts(uri, "definition", "scopeNote")),
            concept="".join(items[:1]),
            broader=broader,
            related=related,
            notation=min(map(str, about[uri, "notation"]), default=""),
        )
        terms.append(term)
    return Terms(terms, language)


def _statements(path: Path) -> tuple[Statements, list[str]]:
    """Those of SKOS, and the URIs of the concepts that are in use."""
    with needs("skos", "a SKOS vocabulary"):
        from rdflib import RDF, Graph, URIRef

    logging.getLogger("rdflib.term").setLevel(logging.ERROR)  # It reports each odd date at length.
    graph = Graph(store="SimpleMemory")
    with open_packed(path) as file:
        content = file.read()
    try:
        graph.parse(data=content, format=FORMATS[kind_of(path)], publicID=path.absolute().as_uri())
    except Exception as error:  # Each of its parsers raises kinds of its own.
        cause = " ".join(str(error).split())[:200]
        raise FileError(f"{path} cannot be read as {FORMATS[kind_of(path)]}: {cause}") from None
    about: Statements = defaultdict(list)
    for subject, name, value in graph:
        about[str(subject), str(name).removeprefix(_SKOS)].append(value)
    uris = sorted(map(str, graph.subjects(RDF.type, URIRef(f"{_SKOS}Concept"))))
    return about, [uri for uri in uris if "true" not in map(str, about[uri, _DEPRECATED])]


def _literals(about: Statements, uri: str, name: str) -> list[Any]:
    return [value for value in about[uri, name] if hasattr(value, "language")]
