"""Ranks a collection for a query.

Two cheap cosines, of topics and of terms, choose a shortlist. The measure then scores that.
"""

import json
import math
import reprlib
import warnings
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.errors import FileError
from ssa_core.io.documents import Document
from ssa_core.io.files import replaced
from ssa_core.measures import DEFAULT_MEASURE
from ssa_core.measures.reading import MAX_TEXT_LENGTH
from ssa_core.measures.unknown import warn, why_unknown
from ssa_core.model import Model, checked_top
from ssa_core.store.dbm import fingerprint
from ssa_core.store.folder import Folder
from ssa_core.store.values import Word
from ssa_core.text.containers import texts_in

SHORTLIST = 200


class Hit(NamedTuple):
    """A document that a search found."""

    number: int  # the document's place in the collection, from 0
    score: float
    title: str
    text: str

    def __repr__(self) -> str:
        start = f"Hit(number={self.number}, score={self.score}, title={self.title!r}"
        return f"{start}, text={self.text[:100] + '...' * (len(self.text) > 100)!r})"


@dataclass(frozen=True)
class Index:
    """Each document's terms lie end to end in `terms`, `weights` and `owners`."""

    model: Model
    documents: Sequence[Document]
    topics: NDArray[np.float32]
    terms: NDArray[np.uint64]
    weights: NDArray[np.float32]
    owners: NDArray[np.int32]

    def __repr__(self) -> str:
        return f"Index({len(self.documents):,} documents, {self.model!r})"

    @classmethod
    def of(cls, model: Model, documents: Iterable[str | Document]) -> "Index":
        """The keys of a dict become the titles.

        In a bridge, the documents are in its second language, and queries in its first.
        """
        kept, parts, values = [], [], texts_in(documents, "documents")
        titles = map(str, documents) if isinstance(documents, Mapping) else repeat("")
        for own, given in zip(titles, values, strict=False):
            is_pair = isinstance(given, tuple | list) and len(given) == 2
            title, text = given if is_pair else (own, given)
            if not isinstance(text, str):
                raise TypeError(
                    f"a document must be a str or (title, text), not {reprlib.repr(given)}"
                )
            if len(text) > MAX_TEXT_LENGTH:
                message = f"only the first {MAX_TEXT_LENGTH:,} characters of {title!r} are searched"
                warnings.warn(message, stacklevel=2)
            kept.append(Document(title, text[:MAX_TEXT_LENGTH]))
            parts.append(_vectors(model, model.words(kept[-1].text, model.languages[1])))
        topics, terms, weights = zip(*parts, _vectors(model, []), strict=True)
        owners = np.arange(len(terms), dtype=np.int32).repeat([*map(len, terms)])
        both = np.concatenate(terms), np.concatenate(weights)
        return cls(model, kept, np.array(topics)[:-1], *both, owners)

    def search(self, query: str, top: int = 10, measure: str = DEFAULT_MEASURE) -> list[Hit]:
        """The best documents, each with the score that `Model.score` gives it."""
        words = self.model.words(query)
        topic, terms, weights = _vectors(self.model, words)
        estimates = self.topics @ topic
        for term, weight in zip(terms, weights, strict=True):
            places = np.flatnonzero(self.terms == term)
            estimates[self.owners[places]] += weight * self.weights[places]
        size = max(SHORTLIST, 2 * (checked_top(top) or 0))
        listed = np.sort(np.argsort(-estimates, kind="stable")[:size]).tolist()
        pairs = [(query, self.documents[number].text) for number in listed]
        scores = self.model.score_many(pairs, measure, unknown="nan")
        best = [n for n in np.argsort(-scores, kind="stable")[:top] if scores[n] > 0]
        if not best and not any(word.frequency for word in words):
            warn(why_unknown(query, words))
        return [Hit(listed[n], float(scores[n]), *self.documents[listed[n]]) for n in best]

    def save(self, path: Folder) -> None:
        """Writes the index with its documents. No other kind of file is replaced."""
        if Path(path).exists() and not _is_index(Path(path)):
            raise FileError(f"{path} exists, and is not a search index: name another file")
        content = json.dumps([_stamp(self.model), self.documents]).encode()
        with replaced(Path(path)) as draft, draft.open("wb") as file:
            np.savez(
                file,
                ssa_index=np.frombuffer(content, np.uint8),
                topics=self.topics,
                terms=self.terms,
                weights=self.weights,
                owners=self.owners,
            )

    @classmethod
    def load(cls, model: Model, path: Folder) -> "Index":
        """Opens a saved index, with the model that made it."""
        with Path(path).open("rb") as file:
            try:
                if zipfile.ZipFile(file).testzip():  # numpy may stop before a checksum.
                    raise zipfile.BadZipFile
                file.seek(0)
                stored = np.load(file)
                stamp, documents = json.loads(stored["ssa_index"].tobytes())
                arrays = [stored[name] for name in ("topics", "terms", "weights", "owners")]
            except Exception:  # zipfile raises half a dozen kinds, by which bit is wrong.
                raise FileError(f"{path} is damaged, or not a search index: index again") from None
        if stamp != _stamp(model):
            raise FileError(f"{path} was made with another model or language: index again")
        return cls(model, [Document(*document) for document in documents], *arrays)


def _vectors(
    model: Model, words: Sequence[Word]
) -> tuple[NDArray[np.float32], NDArray[np.uint64], NDArray[np.float32]]:
    """A text's topic, and its terms with their weights. Both have length 1."""
    distinct = {word.stem: model.default_measure.term(word) for word in words}
    weights = np.array([term.weight for term in distinct.values()], np.float32)
    topic = model.store.zero_vectors.topic
    if distinct:
        topic = weights @ np.array([term.topic for term in distinct.values()], np.float32)
    keys = np.array([fingerprint(stem.encode()) for stem in distinct], np.uint64)
    return topic / (math.sqrt(topic @ topic) or 1), keys, weights / math.sqrt(weights @ weights)


def _stamp(model: Model) -> str:
    return f"{model.manifest.tables_folder} {model.languages[1]}"


def _is_index(path: Path) -> bool:
    with path.open("rb") as file:
        return b"ssa_index.npy" in file.read(64)
