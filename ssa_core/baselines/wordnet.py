"""Opens WordNet through nltk, for the measures that rest on it."""

import io
import os
import threading
import warnings
from abc import abstractmethod
from functools import cache
from pathlib import Path
from typing import Any

from ssa_core.baselines.aggregations import WordMeasure
from ssa_core.errors import MissingExtraError, UsageError, needs
from ssa_core.store.caching import cached
from ssa_core.store.reader import Store
from ssa_core.store.values import Word

Sense = Any  # nltk's Synset

CACHED_WORDS = 1 << 13
SYSTEM_FOLDER = "/usr/share/wordnet"

_in_use = threading.RLock()  # nltk's reader seeks in files that all threads share.


class EnglishMeasure(WordMeasure):
    """Looks words up as they are typed. The model gives only stop words and counts."""

    stemmed = False

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        if [*store.languages] != ["en"]:
            codes = " and ".join(store.languages)
            raise UsageError(f"this measure is of English alone, and the model is of {codes}")


class WordNetMeasure(EnglishMeasure):
    """A measure that compares the senses of two words. Threads take turns."""

    parts_of_speech = "nvar"

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        with _in_use:
            self.wordnet = open_wordnet()
        self.senses = cached(self._senses, CACHED_WORDS)
        self._compared = cached(self.compare, 1 << 18)

    def knows(self, word: Word) -> bool:
        """Whether WordNet has a sense of it."""
        return bool(self.senses(word.spelling))

    def score_words(self, a: Word, b: Word) -> float:
        """`compare`, remembered."""
        with _in_use:
            return self._compared(a.spelling, b.spelling)

    @abstractmethod
    def compare(self, a: str, b: str) -> float:
        """The highest score of any sense of one word with any of the other."""

    def _senses(self, word: str) -> list[Sense]:
        with _in_use:
            found = (self.wordnet.synsets(word, part) for part in self.parts_of_speech)
            return [*dict.fromkeys(sense for some in found for sense in some)]


@cache
def open_wordnet() -> Any:
    """The reader of nltk, opened once."""
    with needs("baselines", "a WordNet measure"):
        from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def open(self, name: str) -> io.StringIO:
            """From memory, since forked processes would share a file's position."""
            if name == "lexnames":  # Debian leaves this file out, and no measure needs it.
                return io.StringIO("".join(f"{number} - -\n" for number in range(45)))
            with self._root.join(name).open() as file:
                return io.StringIO(file.read().decode("latin-1"), newline="")

        def map_wn(self, version: str = "") -> None:
            """nltk would look for a second WordNet here, for languages other than English."""

    with warnings.catch_warnings(action="ignore"):
        return Reader(_root(), None)


def _root() -> Any:
    import nltk.data

    folder = os.environ.get("WNSEARCHDIR") or SYSTEM_FOLDER
    if Path(folder, "data.noun").exists():
        nltk.data.path.append(folder)  # nltk reads only below these.
        return folder
    try:
        return nltk.data.find("corpora/wordnet/")
    except LookupError:
        raise MissingExtraError(
            f"WordNet is neither in {folder} nor in nltk's data: "
            "python -m nltk.downloader wordnet, or apt install wordnet-base"
        ) from None
