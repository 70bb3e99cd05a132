"""Reads a text with each name as one term: "New York", or `[[Mercury (planet)]]`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise

import numpy as np

from ssa_core.analysis.names import name_spans
from ssa_core.analysis.tokens import Gap, Tokens
from ssa_core.analysis.words import NO_WORD
from ssa_core.linking.senses import entry_of, exact_entry, linked_concepts
from ssa_core.measures.reading import Reader, Text, checked_text, places_in_views
from ssa_core.measures.ssa.settings import TextSettings
from ssa_core.store.caching import cached
from ssa_core.store.names import MAX_NAME_WORDS, Entry, Route
from ssa_core.store.reader import Store
from ssa_core.store.values import Word
from ssa_core.text.phrases import phrase_hash

# With one content word or none, a name is mostly plain words: "the moon", but "The Who".
SURE_KEYPHRASENESS, SURE_LINKS = 0.3, 10

_SENTENCE_ENDS = tuple(".!?。！？؟।")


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


class Sentence(Text):
    """A text that ends as a sentence does, and is more than a name."""


class NameReader:
    """Of a language that has names. Inside a text, a name needs some keyphraseness."""

    def __init__(
        self, store: Store, readers: Mapping[str, Reader], code: str, settings: TextSettings
    ) -> None:
        self._store, self._code, self._settings = store, code, settings
        self._reader, self._titles = readers[code], readers[store.manifest.language.code]
        self.entry = cached(self._entry, 1 << 13)

    def read_many(self, texts: Sequence[str]) -> list[Text]:
        """Each text with its names."""
        if len(texts) == 1 and (word := self._reader.lone_word(texts[0])):
            return [self._as_name(texts[0], word) or word]
        tokens = self._reader.analyzer.analyze([*map(checked_text, texts)])
        views = []
        for typed, plain, (whole, named) in zip(
            texts, tokens.plain_texts, self._named(tokens), strict=True
        ):
            linked = self._with_links(typed)
            views.append(whole if whole and not linked else _marked(plain, linked or named))
        return views

    def _named(self, tokens: Tokens) -> Iterator[tuple[Text | None, Text]]:
        """Each text as one name, if it is that; and with the names that lie inside it."""
        views, edges = self._reader.views(tokens), pairwise(tokens.text_ends.tolist())
        for plain, view, spans, (start, stop) in zip(
            tokens.plain_texts, views, self._spans(tokens), edges, strict=True
        ):
            has_layout = "\n" in plain or "\t" in plain
            is_parted = has_layout and Gap.END in tokens.gaps[start + 1 : stop]
            yield None if is_parted else self._as_name(plain, view), self._with_names(view, spans)

    def _with_links(self, typed: str) -> Text | None:
        """A wiki link is read as its concept's title, whatever its label."""
        links = [*linked_concepts(self._store, self._code, typed)] if "[[" in typed else []
        if not links:
            return None
        edges = [0, *(edge for link, _ in links for edge in link.span()), len(typed)]
        between = [typed[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]
        first, *others = self._named(self._reader.analyzer.analyze(between))
        titles = [self._store.title(concept) for _, concept in links]
        pieces = [first[1]]
        for (_, concept), title, view, (_, following) in zip(
            links, titles, self._titles.read_many(titles), others, strict=True
        ):
            if not view.spellings:
                view = view._replace(spellings=[title], stems=[""], written=[title])
            pieces += view._replace(words=[Name.of(view, exact_entry(concept), title)]), following
        words, spellings, stems, _, written = zip(*pieces, strict=True)
        joined = Text(
            [*chain(*words)], [*chain(*spellings)], [*chain(*stems)], self._code, [*chain(*written)]
        )
        return joined

    def _entry(self, spellings: str) -> Entry | None:
        """The senses of folded words with spaces between them."""
        return entry_of(self._store, self._code, spellings.split())

    def _as_name(self, typed: str, text: Text) -> Text | None:
        """A text that is a name and nothing else is taken for it, however seldom it is linked."""
        size, words = len(text.spellings), text.words
        if size > 2 * MAX_NAME_WORDS or (size < 2 and (not words or words[0].frequency)):
            return None
        entry, start = self._whole_entry(typed, text.spellings), 0
        if len(words) > 1 and not text.stems[0] and text.stems[1]:  # "the European Union"
            bare = self._whole_entry(typed, text.spellings[1:])
            if bare and not (entry and entry.weights[0] > bare.weights[0]):
                entry, start = bare, 1
        if entry and size > 1 and len(words) < 2:
            capitals = not typed.isupper() and typed.split()[-1][0].isupper()
            if not (
                (capitals or self._is_sure(entry)) and self._differs_from_its_word(entry, text)
            ):
                return None
        if not entry:
            return None
        return text._replace(words=[Name.of(text.part(start, size, words), entry)])

    def _whole_entry(self, typed: str, spellings: list[str]) -> Entry | None:
        """Most sentences begin as no name does, which is quick to see."""
        if spellings[3:] and typed.isascii():
            beginning = phrase_hash(" ".join(spellings[:3]).split())
            if not self._store.names[self._code].find(beginning)[1]:
                return None
        return self.entry(" ".join(spellings))

    def _spans(self, tokens: Tokens) -> list[list[tuple[int, int]]]:
        """For each view: its likely names of several words, leftmost and then longest first."""
        by_text: list[list[tuple[int, int]]] = [[] for _ in tokens.plain_texts]
        if len(tokens) < 2:
            return by_text
        starts, stops, _, _, keyphraseness = name_spans(tokens, self._store.names[self._code])
        kept = (stops - starts > 1) & (keyphraseness >= self._settings.keyphraseness)
        starts, stops = starts[kept], stops[kept]
        if not len(starts):
            return by_text
        has_word = tokens.ids != NO_WORD
        words_before = np.append(0, has_word.cumsum())
        # "the Beatles" is found without its article.
        kept = has_word[starts] | (words_before[stops] == words_before[starts])
        if len(tokens.compounds):  # No name starts or stops between two halves.
            second_halves = tokens.compounds + 1
            kept &= ~np.isin(starts, second_halves) & ~np.isin(stops, second_halves)
        order = np.lexsort((-stops[kept], starts[kept]))
        starts, stops = starts[kept][order], stops[kept][order]
        owners = tokens.texts[starts]
        places = places_in_views(tokens, np.array([tokens.text_ends[owners], starts, stops]))
        for owner, first, start, stop in zip(owners.tolist(), *places.tolist(), strict=True):
            if stop - start > 1:
                by_text[owner].append((start - first, stop - first))
        return by_text

    def _with_names(self, text: Text, spans: Iterable[tuple[int, int]]) -> Text:
        words: list[Word] = []
        done, rest = 0, iter(text.words)
        for start, stop in spans:
            entry = self.entry(" ".join(text.spellings[start:stop])) if start >= done else None
            if entry and sum(entry.weights) >= self._settings.links:
                words += [next(rest) for stem in text.stems[done:start] if stem]
                name = text.part(start, stop, [next(rest) for s in text.stems[start:stop] if s])
                is_name = len(name.words) > 1 or (
                    self._is_sure(entry) and self._differs_from_its_word(entry, name)
                )
                words += [Name.of(name, entry)] if is_name else name.words
                done = stop
        return text._replace(words=[*words, *rest]) if done else text

    def _is_sure(self, entry: Entry) -> bool:
        return entry.keyphraseness >= SURE_KEYPHRASENESS and sum(entry.weights) >= SURE_LINKS

    def _differs_from_its_word(self, entry: Entry, text: Text) -> bool:
        """Whether a name means something else than its one content word is linked to."""
        if any(word.stem[1:].isupper() for word in text.words):  # "The WHO" is no band.
            return False
        spellings = [s for s, stem in zip(text.spellings, text.stems, strict=True) if stem]
        alone = self.entry(" ".join(spellings))
        return not (
            alone and alone.routes[0] & Route.ANCHOR and alone.concepts[0] == entry.concepts[0]
        )


def _marked(typed: str, text: Text) -> Text:
    return Sentence(*text) if text.words[1:] and typed.rstrip().endswith(_SENTENCE_ENDS) else text
