"""Labels that are known by examples: kernel ridge regression, checked by leaving each one out."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import log_softmax

from ssa_core.analysis.tokens import Flags, Hashes, Ints, Tokens
from ssa_core.apps.bags import unit_sparse
from ssa_core.apps.classification.choices import Label
from ssa_core.apps.classification.names import name_of
from ssa_core.apps.ngrams import letter_runs
from ssa_core.apps.words import USAGE, Words
from ssa_core.model import Model
from ssa_core.store.columns import places_in
from ssa_core.store.rows import batched
from ssa_core.store.word_vectors import Floats
from ssa_core.text.phrases import MULTIPLIER

LETTERS, PAIRS = 0.4, 0.15  # their shares of two texts' likeness. The rest is their vectors'.
RIDGE = 0.15
BALANCE = 0.5  # A label with more examples is near more texts, so its target falls by this power.
RUNNER_UP = 0.5  # see `Scoring`
# The β of the F-score that the cut maximizes, since examples lack some of their labels.
RECALL = 1.5
MOST_AT_ONCE = 4000  # examples in one regression. More are dealt out to several.
_CELLS_AT_ONCE = 4_000_000


class HeldOut(msgspec.Struct, frozen=True):
    """How the examples were labelled when each was left out in turn."""

    examples: int
    accuracy: float
    confusions: list[tuple[Label, Label, int]]  # the right label, the chosen one, and how often


class Regression(msgspec.Struct, tag="examples"):
    """What was learnt."""

    texts: list[str]  # the examples, with the labels' names
    weights: list[list[float]]  # texts × labels
    cut: float  # see `Scoring`
    temperature: float
    held_out: HeldOut


class Features(NamedTuple):
    """Of some texts. The first two are texts × distinct hashes, with those hashes."""

    letters: tuple[csr_array, Hashes]
    pairs: tuple[csr_array, Hashes]
    topics: Floats

    @classmethod
    def of(cls, model: Model, texts: Sequence[str], language: str) -> "Features":
        """Runs of three and four letters, and pairs of words, with the stop words too."""
        analyzer = model.analyzer(language)
        tokens = analyzer.analyze(texts)
        spellings = [token.spelling for token in tokens.types.tokens]
        threes, fours = letter_runs(spellings, 3), letter_runs(spellings, 4)
        owners, runs = np.append(threes[0], fours[0]), np.append(threes[1], fours[1])
        of_types, hashes = _counts(owners, runs, len(spellings))
        cells = np.ones(len(tokens)), (tokens.texts, tokens.type_ids)
        letters = csr_array(cells, (len(texts), len(spellings))) @ of_types
        topics = Words.of(analyzer, tokens).topics(model.store, len(texts), USAGE).astype(float)
        return cls((letters, hashes), _counts(*_pairs(tokens), len(texts)), topics)


class Kernel:
    """The likeness of any texts to some examples. In a bridge, only their topics are alike."""

    def __init__(self, model: Model, examples: Sequence[str]) -> None:
        self.features = Features.of(model, examples, model.languages[0])
        is_bridged = model.languages[0] != model.languages[1]
        self._letters, self._pairs = (0.0, 0.0) if is_bridged else (LETTERS, PAIRS)
        self._topic = 1 - self._letters - self._pairs
        self.rows = self.weighted(self.features)
        self.columns = self.rows.T.tocsr()

    def weighted(self, features: Features) -> csr_array:
        """Texts × the examples' hashes, by TF-IDF. What no example has still counts in a length."""
        blocks = []
        for (counts, hashes), (theirs, known), share in (
            (features.letters, self.features.letters, self._letters),
            (features.pairs, self.features.pairs, self._pairs),
        ):
            places = places_in(known, hashes)
            holders = np.append(np.bincount(theirs.indices, minlength=len(known)), 0)[places]
            idf = 1 + np.log((theirs.shape[0] + 1) / (holders + 1))
            cells = (1 + np.log(counts.data)) * idf[counts.indices], counts.indices, counts.indptr
            rows = unit_sparse(csr_array(cells, counts.shape)).tocoo()
            kept = places[rows.col] >= 0
            cell_places = rows.row[kept], places[rows.col[kept]]
            shape = counts.shape[0], len(known)
            blocks.append(csr_array((rows.data[kept] * share**0.5, cell_places), shape))
        return csr_array(hstack(blocks, "csr"))

    def between(self, rows: csr_array, columns: csr_array, cosines: Floats) -> Floats:
        """k (1 + k) / 2 of the mixed cosine k, so that one near example outweighs two far ones."""
        likeness = (rows @ columns).toarray() + self._topic * cosines
        kernel: Floats = likeness * (1 + likeness) / 2
        return kernel


class ByExamples:
    """Scores texts by a `Regression`."""

    runner_up = RUNNER_UP

    def __init__(self, model: Model, learnt: Regression) -> None:
        self._model, self.learnt = model, learnt
        self._kernel = Kernel(model, learnt.texts)
        self._weights = np.array(learnt.weights)
        self.cut, self.temperature = learnt.cut, learnt.temperature

    def scores(self, texts: Sequence[str]) -> tuple[Floats, Floats]:
        """Texts × labels, twice the same."""
        kernel, runs = self._kernel, [self._weights[:0]]
        for some in batched(texts, 1 + _CELLS_AT_ONCE // len(self._weights)):
            features = Features.of(self._model, some, self._model.languages[1])
            cosines = features.topics @ kernel.features.topics.T
            runs.append(
                kernel.between(kernel.weighted(features), kernel.columns, cosines) @ self._weights
            )
        scores = np.vstack(runs)
        return scores, scores


def regression(model: Model, examples: Mapping[Label | None, Sequence[str]]) -> Regression:
    """A label's name is one more example. A text may have several labels, or be under None."""
    labels = [label for label in examples if label is not None]
    given = {text for some in examples.values() for text in some}
    texts = sorted(given.union(filter(None, map(name_of, labels))))
    places, targets = {text: n for n, text in enumerate(texts)}, np.zeros((len(texts), len(labels)))
    for column, label in enumerate(labels):
        targets[
            [places[text] for text in filter(None, [name_of(label), *examples[label]])], column
        ] = 1

    counts = targets.sum(axis=0).clip(min=1)
    targets *= (np.median(counts) / counts) ** BALANCE
    kernel = Kernel(model, texts)
    shards = [*_shards(np.where(targets.any(axis=1), targets.argmax(axis=1), len(labels)))]
    weights, held_out = np.zeros((2, *targets.shape))
    for shard in shards:
        rows, topics = kernel.rows[shard], kernel.features.topics[shard]
        inverse = np.linalg.inv(
            kernel.between(rows, rows.T, topics @ topics.T) + RIDGE * np.eye(len(shard))
        )
        solved = inverse @ targets[shard]
        weights[shard] += solved / len(shards)
        held_out[shard] = targets[shard] - solved / inverse.diagonal()[:, None]
    tested = [places[text] for text in sorted(given)]
    checks = held_out[tested], targets[tested] > 0
    return Regression(
        texts,
        weights.round(5).tolist(),
        _cut(*checks),
        _temperature(*checks),
        _held_out(*checks, labels),
    )


def _shards(labels: Ints) -> Iterator[Ints]:
    """Each has a pile of every label's examples, so a small label is whole in all of them."""
    shards = -(-len(labels) // MOST_AT_ONCE)
    piles = (np.bincount(labels) // 3).clip(1, shards)
    order, ranks = labels.argsort(kind="stable"), np.empty_like(labels)
    ranks[order] = np.arange(len(labels)) - labels[order].searchsorted(labels[order])
    for shard in range(shards):
        yield np.flatnonzero((ranks - shard) % piles[labels] == 0)


def _cut(scores: Floats, is_right: Flags) -> float:
    """Few examples say little, so the least of the cuts is one that no stray word reaches."""
    cuts = np.arange(0.08, 0.5, 0.01)
    chosen = ((scores >= cut) for cut in cuts)
    worth = [
        (own & is_right).sum() / (own.sum() + RECALL**2 * is_right.sum() + 1) for own in chosen
    ]
    return round(cuts.item(np.argmax(worth)), 2)


def _temperature(scores: Floats, is_right: Flags) -> float:
    """That with the highest likelihood. One more example, which went wrong, keeps it from 0."""
    temperatures = np.geomspace(0.02, 1, 18)
    worth = [log_softmax(scores / own, axis=1)[is_right].sum() - 0.1 / own for own in temperatures]
    return round(temperatures.item(np.argmax(worth)), 3)


def _held_out(scores: Floats, is_right: Flags, labels: Sequence[Label]) -> HeldOut:
    scores, is_right = scores[is_right.any(axis=1)], is_right[is_right.any(axis=1)]
    chosen = scores.argmax(axis=1)
    is_wrong = ~is_right[np.arange(len(chosen)), chosen]
    pairs = Counter(
        zip(is_right.argmax(axis=1)[is_wrong].tolist(), chosen[is_wrong].tolist(), strict=True)
    )
    confusions = [
        (labels[right], labels[wrong], count) for (right, wrong), count in pairs.most_common()
    ]
    return HeldOut(len(chosen), 1 - int(is_wrong.sum()) / max(1, len(chosen)), confusions)


def _pairs(tokens: Tokens) -> tuple[Ints, Hashes]:
    (seconds,) = (np.diff(tokens.texts, prepend=-1) == 0).nonzero()
    return tokens.texts[seconds], tokens.hashes[seconds - 1] * np.uint64(
        MULTIPLIER
    ) + tokens.hashes[seconds]


def _counts(owners: Ints, hashes: Hashes, rows: int) -> tuple[csr_array, Hashes]:
    distinct, columns = np.unique(hashes, return_inverse=True)
    return csr_array((np.ones(len(owners)), (owners, columns)), (rows, len(distinct))), distinct
