"""The seed of a bridge: known translations, less those that must stay unseen."""

import re
import warnings
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ssa_core.errors import FileError
from ssa_core.io.columns import FIRST, SECOND, Role, as_number
from ssa_core.io.files import read_lines
from ssa_core.io.sheets import Layout, Sheet
from ssa_core.languages.lexicon import Entry, known_words
from ssa_core.model import Model
from ssa_core.store.reader import Store
from ssa_core.store.values import Word
from ssa_core.text.codes import same_language
from ssa_core.text.words import without_qualifier

_WORD = Role("WORD", f"{FIRST.names}|{SECOND.names}")
_SQL_ROW = re.compile(r"\((\d+),'([a-z-]+)','([^'\\]*(?:\\.[^'\\]*)*)'\)")
_INLINE_LINK = re.compile(r"<!--.*?(?:-->|$)|\[\[ ?([a-zA-Z-]+) ?:([^\[\]|#\n]+)\]\]", re.S)
_SIMPLE = re.compile(r"//simple\.|^simplewiki")
_USUAL_SHARE = 0.3
_MOST_SELF_LINKS = 0.01  # A wiki links to itself only by mistake.


class Excluded:
    """Every word of some files, as each of the two models reads it."""

    def __init__(self, files: Sequence[Path], models: Sequence[Model], encoding: str) -> None:
        sheets = (Sheet(path, [_WORD], Layout(None, ["1"], encoding)) for path in files)
        cells = {c for sheet in sheets for row in sheet for c in row.cells if as_number(c) is None}
        self._models = models
        self.stems = [
            {w.stem for words in model.words_of_each(cells) for w in words} for model in models
        ]

    def allowed(self, entries: Sequence[Entry]) -> list[bool]:
        """Whether each entry is free of them."""
        free = [True] * len(entries)
        for side, (model, stems) in enumerate(zip(self._models, self.stems, strict=True)):
            read = model.words_of_each(entry[side] for entry in entries) if stems else []
            for number, words in enumerate(read):
                free[number] &= stems.isdisjoint(word.stem for word in words)
        return free


def seed_pairs(
    entries: Sequence[Entry], first: Model, second: Model, excluded: int = 0
) -> list[tuple[Word, Word]]:
    """Distinct pairs of known words, enough of them to map one model's axes onto the other's."""
    words = known_words(entries, first, second)
    pairs = sorted({(a, b) for a, b in words if a and b})
    vectors = [model.store.zero_vectors for model in (first, second)]
    if not all(len(v.topic) for v in vectors):
        raise FileError("a model is too small to be bridged: build it from more text")
    fewest = max(10, min(len(v.topic) + len(v.usage) for v in vectors) // 5)
    known = [sum(bool(entry[side]) for entry in words) for side in (0, 1)]
    facts = (
        f"of {len(entries):,} entries, {first.path.name} ({first.languages[0]}) knows the first "
        f"word of {known[0]:,}, and {second.path.name} ({second.languages[0]}) the second word of "
        f"{known[1]:,}"
    )
    if len(pairs) < fewest:
        advice = f", or let --exclude take fewer than its {excluded:,} entries" * bool(excluded)
        raise FileError(
            f"the seed matches too few words: {len(pairs):,} pairs, where {fewest} are needed; "
            f"{facts}. Use a larger lexicon of these two languages{advice}"
        )
    if min(known) < _USUAL_SHARE * max(known):
        warnings.warn(f"is the lexicon of these two languages? {facts}", stacklevel=1)
    return pairs


def table_links(path: Path, models: Sequence[Model]) -> list[Entry]:
    """From `langlinks.sql.gz` of either model's wiki: page ids, and titles in other languages."""
    codes = [model.languages[0] for model in models]
    side_of = cache(lambda code: [n for n, m in enumerate(models) if is_link_to(code, wiki_of(m))])
    links: tuple[list[tuple[int, str]], ...] = ([], [])  # to each model's wiki
    is_table = False
    for line in read_lines(path, errors="replace"):  # Old rows have titles cut inside a letter.
        is_table = is_table or "`langlinks`" in line
        for page, code, title in _SQL_ROW.findall(line):
            for side in side_of(code):
                links[side].append((int(page), re.sub(r"\\(.)", r"\1", title)))
    if not (is_table and any(links)):
        raise FileError(f"{path} is not a table of language links to {codes[0]!r} or {codes[1]!r}")
    target = int(len(links[1]) > len(links[0]))
    own, to_itself = models[1 - target], len(links[1 - target])
    if to_itself > max(1, _MOST_SELF_LINKS * len(links[target])):
        raise FileError(
            f"{path} links to both {codes[0]!r} and {codes[1]!r}, so it is a third wiki's: "
            "take the table from the same wiki as one model's dump"
        )
    titled = ((own.store.title_of_page(page), title) for page, title in links[target])
    entries = title_entries((mine, theirs) for mine, theirs in titled if mine)
    if not entries:
        raise FileError(
            f"no page of {path} is an article of {own.path.name}: "
            "take the table from the same wiki as that model's dump"
        )
    return entries if target else [(b, a) for a, b in entries]


def wikidata_links(first: Store, second: Store) -> list[Entry]:
    """The titles of the concepts that have one id."""
    items, ours, theirs = np.intersect1d(first.wikidata(), second.wikidata(), return_indices=True)
    pairs = zip(ours[items > 0].tolist(), theirs[items > 0].tolist(), strict=True)
    return [(first.title(a), second.title(b)) for a, b in pairs]


def wiki_of(model: Model) -> str:
    """What language links call a model's wiki: its language, unless it is Simple English."""
    names = [model.manifest.article_url, *(entry.name for entry in model.manifest.inputs)]
    return "simple" if any(map(_SIMPLE.search, names)) else model.languages[0]


def is_link_to(prefix: str, wiki: str) -> bool:
    """Whether a language link's code names a wiki, as "no" does that in "nb"."""
    return prefix == wiki if "simple" in (prefix, wiki) else same_language(prefix, wiki)


def inline_link(wikitext: str, wiki: str) -> str | None:
    """The title in `[[fr:Titre]]`, as dumps had them until 2013."""
    links = _INLINE_LINK.findall(wikitext)
    return next((title for prefix, title in links if is_link_to(prefix.lower(), wiki)), None)


def title_entries(pairs: Iterable[Entry]) -> list[Entry]:
    """Pairs of titles. Those outside the main namespace go."""
    titles = ((a, b.replace("_", " ").strip()) for a, b in pairs)
    return [(a, b) for a, b in titles if b and ":" not in b]


def as_words(link: Entry) -> Entry:
    """A pair of titles as an entry of a lexicon."""
    return without_qualifier(link[0]), without_qualifier(link[1])
