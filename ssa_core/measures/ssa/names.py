"""Reads a text with each name as one term: "New York", or `[[Mercury (planet)]]`."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from ssa_core.linking.senses import entry_of, exact_entry, linked_concepts
from ssa_core.measures.reading import Reader, Text, checked_text
from ssa_core.measures.ssa.settings import TextSettings
from ssa_core.store.caching import cached
from ssa_core.store.names import MAX_NAME_WORDS, Entry, Route
from ssa_core.store.reader import Store
from ssa_core.store.values import Word
from ssa_core.text.caching import bounded
from ssa_core.text.phrases import grown_hash, word_hashes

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

    def __init__(self, store: Store, code: str, settings: TextSettings) -> None:
        self._store, self._code, self._settings = store, code, settings
        self._prefix, self._titles = store.prefix(code), Reader(store, store.manifest.language.code)
        self._find = lru_cache(1 << 16)(store.names[code].find)
        self._hashes = bounded(word_hashes, 1 << 15)
        self._start = cached(self._as_start, 1 << 15)
        self.entry = cached(self._entry, 1 << 13)

    def read(self, text: str, reader: Reader) -> Text:
        """A wiki link is read as its concept's title, whatever its label."""
        if "[[" not in checked_text(text):
            plain = reader.read(text)
            whole = self._whole(text, plain)
            if whole:
                return plain._replace(words=[whole])
            return _marked(text, self._with_names(plain))
        pieces: list[Text] = []
        done = 0
        for link, concept in linked_concepts(self._store, self._code, text):
            own = self._titles.read(title := self._store.title(concept))
            own = own if own.spellings else own._replace(spellings=[title], stems=[""])
            before, name = (
                reader.read(text[done : link.start()]),
                Name.of(own, exact_entry(concept), title),
            )
            pieces += self._with_names(before), own._replace(words=[name])
            done = link.end()
        if not pieces:
            return self.read(text.replace("[", "(").replace("]", ")"), reader)
        pieces.append(self._with_names(reader.read(text[done:])))
        joined = Text(
            [word for piece in pieces for word in piece.words],
            [spelling for piece in pieces for spelling in piece.spellings],
            [stem for piece in pieces for stem in piece.stems],
            self._code,
        )
        return _marked(text, joined)

    def _entry(self, spellings: str) -> Entry | None:
        """The senses of folded words with spaces between them."""
        return entry_of(self._store, self._code, spellings.split())

    def _whole(self, typed: str, text: Text) -> Name | None:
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
        own = text._replace(spellings=text.spellings[start:], stems=text.stems[start:])
        return entry and Name.of(own, entry)

    def _whole_entry(self, typed: str, spellings: list[str]) -> Entry | None:
        """Most sentences begin as no name does, which is quick to see."""
        first = chain.from_iterable(map(self._hashes, spellings[:3]))
        if spellings[3:] and typed.isascii() and not self._find(grown_hash(first))[1]:
            return None
        return self.entry(" ".join(spellings))

    def _with_names(self, text: Text) -> Text:
        words, done, rest = [], 0, iter(text.words)
        runs = [*self._runs(text)] if len(text.spellings) > 1 else []
        for start, stop, entry in runs:
            words += [next(rest) for stem in text.stems[done:start] if stem]
            parts = [next(rest) for stem in text.stems[start:stop] if stem]
            own = Text(parts, text.spellings[start:stop], text.stems[start:stop], text.language)
            is_name = len(parts) > 1 or (
                self._is_sure(entry) and self._differs_from_its_word(entry, own)
            )
            words += [Name.of(own, entry)] if is_name else parts
            done = stop
        return text._replace(words=[*words, *rest]) if runs else text

    def _runs(self, text: Text) -> Iterator[tuple[int, int, Entry]]:
        """The names of several words, leftmost and longest first."""
        _, spellings, stems, _ = text
        find, least, covered = self._find, self._settings.keyphraseness, 0
        for start in range(len(stems) - 1):
            # "the Beatles" is found without its article.
            if start < covered or (stems[start + 1] and not stems[start]):
                continue
            (phrase, begins), stops = self._start(spellings[start]), []
            for last in range(start + 1, len(stems)) if begins else ():
                key = stems[last].removeprefix(self._prefix)
                if key and not stems[start]:
                    break
                before, phrase = phrase, grown_hash(self._hashes(spellings[last]), phrase)
                keyphraseness, begins = find(phrase)
                if not keyphraseness and key and key != spellings[last]:
                    keyphraseness, _ = find(grown_hash(self._hashes(key), before))
                if keyphraseness >= least:
                    stops.append(last + 1)
                if not begins:
                    break
            for stop in reversed(stops):
                entry = self.entry(" ".join(spellings[start:stop]))
                if entry and sum(entry.weights) >= self._settings.links:
                    covered = stop
                    yield start, stop, entry
                    break

    def _as_start(self, spelling: str) -> tuple[int, bool]:
        """A word's hash as a phrase, and whether a longer name begins with it."""
        phrase = grown_hash(self._hashes(spelling))
        return phrase, self._find(phrase)[1]

    def _is_sure(self, entry: Entry) -> bool:
        return entry.keyphraseness >= SURE_KEYPHRASENESS and sum(entry.weights) >= SURE_LINKS

    def _differs_from_its_word(self, entry: Entry, text: Text) -> bool:
        """Whether a name means something else than its one content word is linked to."""
        spellings = [s for s, stem in zip(text.spellings, text.stems, strict=True) if stem]
        alone = self.entry(" ".join(spellings))
        return not (
            alone and alone.routes[0] & Route.ANCHOR and alone.concepts[0] == entry.concepts[0]
        )


def _marked(typed: str, text: Text) -> Text:
    return Sentence(*text) if text.words[1:] and typed.rstrip().endswith(_SENTENCE_ENDS) else text
