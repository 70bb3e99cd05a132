"""The concepts that a name may mean, and the one that `[[Title]]` does mean."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

from ssa_core.errors import ModelError
from ssa_core.store.names import Entry, Names, Route
from ssa_core.store.reader import Store
from ssa_core.text.phrases import phrase_hash
from ssa_core.text.words import can_normalize, without_accents

SINGULAR_WEIGHT = 0.15  # of the links of "engineer", among the senses of "engineers"
PRESUMED_LOWER = 0.3  # the share of a sense's links with no capital, until links tell

_ANCHOR = int(Route.ANCHOR)

# A title, any section, and any label.
WIKI_LINK = re.compile(
    r"\[\[([^\[\]|#\n]{1,300}+)(#[^\[\]|\n]{0,300}+)?(?:\|[^\[\]\n]{0,300}+)?\]\]"
)


class Sense(NamedTuple):
    """A meaning of a name."""

    title: str
    share: float


def names_of(store: Store, code: str) -> Names:
    """Raises `ModelError` if the language has none."""
    if not store.names[code]:
        raise ModelError(
            "this model has format 1, which holds no names: build it again with ssa-build"
            + ", and then its bridge" * bool(store.manifest.guest)
        )
    return store.names[code]


def lower_share(weight: Any, lower: Any, routes: Any) -> Any:
    """The share of a sense's uses that have no capital, from its fields: numbers, or arrays."""
    links = weight * (routes & _ANCHOR)
    return (lower / 255 * links + PRESUMED_LOWER) / (links + 1)


def with_singular(written: Entry | None, singular: Entry | None) -> Entry | None:
    """A name's own senses, with those that it has when its last word is not inflected."""
    if not singular:
        return written
    senses = {sense[0]: sense for sense in zip(*written[1:], strict=True)} if written else {}
    for concept, weight, lower, routes in zip(*singular[1:], strict=True):
        _, own, lower, more = senses.get(concept, (concept, 0.0, lower, 0))
        senses[concept] = concept, own + SINGULAR_WEIGHT * weight, lower, routes | more
    ranked = sorted(senses.values(), key=lambda sense: -sense[1])
    keyphraseness = written.keyphraseness if written else SINGULAR_WEIGHT * singular.keyphraseness
    return Entry(keyphraseness, *map(list, zip(*ranked, strict=True)))


def with_first(entry: Entry, concept: int) -> Entry:
    """With that sense before the others, if it has it."""
    senses = sorted(zip(*entry[1:], strict=True), key=lambda sense: sense[0] != concept)
    return Entry(entry.keyphraseness, *map(list, zip(*senses, strict=True)))


def suits_acronym(title: str, acronym: str) -> bool:
    """False if a title has an acronym's letters in other capitals: WHO is not The Who."""
    if not (acronym[1:].isupper() and acronym.lower() in title.lower()):
        return True
    return not re.search(rf"\b(?!{re.escape(acronym)})(?i:{re.escape(acronym)})\b", title)


def entry_of(store: Store, code: str, words: list[str]) -> Entry | None:
    """The senses of some folded words as a whole. Accents may be missing or extra."""
    if not words:
        return None
    names, (key,) = store.names[code], store.stems(words[-1:], code)
    key = key.removeprefix(store.prefix(code))
    singular = names.get(phrase_hash([*words[:-1], key])) if key and key != words[-1] else None
    entry = with_singular(names.get(phrase_hash(words)), singular)
    return entry or names.get(phrase_hash([*map(without_accents, words)]))


def concept_of(store: Store, code: str, title: str) -> int | None:
    """The concept with a title, or else with a redirect, that differs from it at most in case."""
    title = " ".join(title.replace("_", " ").split())
    title = unicodedata.normalize("NFC", title) if can_normalize(title) else title
    own = title[:1].upper() + title[1:]
    for language in dict.fromkeys([code, store.manifest.language.code]):
        entry = store.names[language].get(phrase_hash(store.languages[language].split(title)))
        senses = zip(entry.concepts, entry.routes, strict=True) if entry and title else ()
        exact = [(store.title(c), c, r) for c, r in senses if r & (Route.TITLE | Route.REDIRECT)]
        for matches in (
            [c for found, c, _ in exact if found == title],
            [c for found, c, _ in exact if found == own],
            [c for found, c, _ in exact if found.casefold() == title.casefold()],
            [c for _, c, routes in exact if routes & Route.REDIRECT or store.prefix(language)],
        ):
            if matches:
                return matches[0]
    return None


def linked_concepts(store: Store, code: str, text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each wiki link of a text that names a concept. A document's title may have a "#"."""
    for link in WIKI_LINK.finditer(text):
        titles = dict.fromkeys([link[1] + (link[2] or ""), link[1]])
        found = (concept_of(store, code, title) for title in titles)
        if (concept := next((c for c in found if c is not None), None)) is not None:
            yield link, concept


def exact_entry(concept: int) -> Entry:
    """That of a wiki link."""
    return Entry(1.0, [concept], [1.0], [0], [Route.TITLE])


def whole_name(store: Store, code: str, text: str, spellings: list[str]) -> Entry | None:
    """The senses of a text as one name or one wiki link. `spellings` are its folded words."""
    for link, concept in linked_concepts(store, code, text):
        if link[0] == text.strip():
            return exact_entry(concept)
    return entry_of(store, code, " ".join(spellings).split())
