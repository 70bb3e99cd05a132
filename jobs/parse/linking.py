"""Finds concepts in text that has no links (thesis 7.6)."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ssa_core.analysis.matching import runs_of
from ssa_core.linking.linker import Linker
from ssa_core.linking.weights import DEFAULT_THRESHOLD
from ssa_core.store.columns import fingerprints
from ssa_core.store.reader import Store
from ssa_core.store.rows import joined
from ssa_core.store.tables import PHRASES
from ssa_core.text.language import Language
from ssa_core.text.phrases import phrase_hash
from ssa_core.text.words import is_number, without_qualifier

from ..corpus.arrays import Ints, Keys, Mask
from ..corpus.articles import Articles
from ..corpus.columns import Keyed, Lines
from ..corpus.phrases import anchor_beginnings
from ..corpus.spans import Spans, free, leftmost_longest, take
from .inventory import Inventory
from .markup import ANCHOR_END, ANCHOR_START, Prose

_ROWS_AT_ONCE = 1 << 18
_MARK = re.compile(f"[{ANCHOR_START}{ANCHOR_END}]")


@dataclass(frozen=True)
class Linkable(Keyed, Lines):
    """Phrases, and the title that each is to be linked to."""

    @classmethod
    def of_titles(cls, titles: Iterable[str], language: Language) -> Iterator["Linkable"]:
        """The phrases are of stems. "Mercury (planet)" gets "mercury" if no title is just that."""
        found: dict[int, str] = {}
        for title in titles:
            words = language.split(without_qualifier(title))
            stems = language.stems(words)
            if any(stem and not is_number(stem) for stem in stems):
                key = phrase_hash([stem or word for stem, word in zip(stems, words, strict=True)])
                found[key] = min(title, found.get(key, title), key=lambda t: (len(t), t))
        keys = sorted(found)
        yield cls(*Lines.pack([found[key] for key in keys]), np.array(keys, np.uint64))

    @classmethod
    def of_model(cls, store: Store) -> Iterator["Linkable"]:
        """For a model without names, which cannot link: its clear anchors, as they are spelled."""
        table = np.sort(np.fromiter(store.items(PHRASES), "u8,u4"), order="f0")
        for some in np.split(table, range(_ROWS_AT_ONCE, len(table), _ROWS_AT_ONCE)):
            yield cls(*Lines.pack([*map(store.title, some["f1"].tolist())]), some["f0"])

    def find(self, keys: Keys) -> tuple[Ints, Mask]:
        """For `runs_of`. Beginnings are not listed, so any run may grow."""
        return self.numbers(keys), np.ones(len(keys), bool)


def linked_prose(prose: Prose, linker: Linker) -> Prose:
    """With a link for each mention that the linker is sure of, and that touches no link."""
    marks = [found.start() for found in _MARK.finditer(prose.text)]
    targets, done = dict(zip(marks[::2], prose.targets, strict=True)), 0
    pieces: list[str] = []
    for start, end, title, _ in next(linker.link([prose.text], DEFAULT_THRESHOLD)):
        if (before := bisect(marks, start)) % 2 == 0 and before == bisect(marks, end - 1):
            pieces += prose.text[done:start], ANCHOR_START, prose.text[start:end], ANCHOR_END
            targets[start], done = str(title), end
    text = "".join(pieces) + prose.text[done:]
    return Prose(text, [targets[at] for at in sorted(targets)], prose.categories)


def with_links(articles: Articles, words: Keys, linkable: Linkable) -> tuple[Articles, Inventory]:
    """Links each phrase that no link covers yet. `words` has a key for each spelling."""
    found = []
    for runs in runs_of(words, articles.tokens, linkable.find):
        named = runs.values >= 0
        found.append(
            Spans(runs.starts[named], runs.starts[named] + runs.length, runs.values[named])
        )
    taken = np.zeros(len(articles.tokens), bool)
    take(Spans(articles.link_starts, articles.link_stops, articles.link_targets), taken)
    new = leftmost_longest(free(joined(found), taken))

    rows, places = np.unique(new.labels, return_inverse=True)
    titles = linkable.taken(rows)
    starts = np.append(articles.link_starts, new.starts)
    order = starts.argsort()
    linked = replace(
        articles,
        link_starts=starts[order],
        link_stops=np.append(articles.link_stops, new.stops)[order],
        link_targets=np.append(articles.link_targets, fingerprints(titles)[places])[order],
    )
    inventory = Inventory(targets=set(titles))
    inventory.add_phrases([keys for _, keys, _ in anchor_beginnings(linked)])
    return linked, inventory
