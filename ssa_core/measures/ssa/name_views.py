"""A `Reading` as `Text`s in which each name is one term, for those who loop over terms."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from ssa_core.measures.reading import Reader, Text, places_in_views
from ssa_core.measures.ssa.names import Reading
from ssa_core.store.names import Entry
from ssa_core.store.reader import Store
from ssa_core.store.values import Word


class Name(Word):
    """A term that names a concept. `text` has its own words."""

    text: Text
    entry: Entry
    is_link: bool

    @classmethod
    def of(cls, text: Text, entry: Entry, link: str = "") -> "Name":
        """The whole of a text. `link` is the title that a wiki link gave."""
        has_article = text.words[1:] and not text.stems[0]
        stem = f"[[{link}]]" if link else f"[{' '.join(text.terms()[bool(has_article) :])}]"
        name = cls(stem, 1, 1, stem if link else " ".join(text.spellings))
        name.text, name.entry, name.is_link = text, entry, bool(link)
        return name


def views_of(reading: Reading, reader: Reader, titles: Reader, store: Store) -> Iterator[Text]:
    """A wiki link is read as its concept's title, by `titles`, whatever its label."""
    tokens, names, _ = reading
    edges = np.array([named[:2] for named in names], int).reshape(-1, 2)
    owners = tokens.texts[edges[:, 0]]
    edges = places_in_views(tokens, edges) - places_in_views(tokens, tokens.text_ends[owners, None])
    waiting = [*zip(owners.tolist(), edges.tolist(), names, strict=True)][::-1]
    for number, view in enumerate(reader.views(tokens)):
        pieces, done, rest = [], 0, iter(view.words)
        while waiting and waiting[-1][0] == number:
            _, (start, stop), named = waiting.pop()
            pieces.append(_part(view, done, start, rest))
            name, title = _part(view, start, stop, rest), ""
            if named.link:
                name = titles.read(title := store.title(named.entry.concepts[0]))
                if not name.spellings:
                    name = name._replace(spellings=[title], stems=[""], written=[title])
            pieces.append(name._replace(words=[Name.of(name, named.entry, title)]))
            done = stop
        if pieces:
            columns = zip(*pieces, _part(view, done, len(view.stems), rest), strict=True)
            words, spellings, stems, _, written, _ = ([*chain(*column)] for column in columns)
            view = Text(words, spellings, stems, view.language, written)
        yield view


def _part(view: Text, start: int, stop: int, words: Iterator[Word]) -> Text:
    return view.part(start, stop, [next(words) for stem in view.stems[start:stop] if stem])
