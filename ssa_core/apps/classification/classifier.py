"""Makes a classifier of labels, applies it, and keeps it in a file."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import msgspec
import numpy as np
from scipy.special import softmax

from ssa_core.analysis.analyzer import batches
from ssa_core.apps.classification.choices import Choice, Label, Reasons
from ssa_core.apps.classification.examples import ByExamples, HeldOut, Regression, regression
from ssa_core.apps.classification.names import ByNames, Centroids
from ssa_core.errors import FileError, ModelError, UsageError
from ssa_core.io.contents import Content
from ssa_core.io.replacing import STANDARD_OUTPUT, replaced
from ssa_core.linking.linker import checked_threshold
from ssa_core.model import Model
from ssa_core.store.manifest import FORMAT
from ssa_core.store.word_vectors import Floats
from ssa_core.text.containers import texts_in

Labels = Iterable[Label] | Mapping[Any, str | Iterable[str]]

_CHARACTERS_AT_ONCE = 1_000_000


class Scoring(Protocol):
    """One way to score texts."""

    cut: float  # the closeness that gives a fit of one half
    temperature: float  # of the softmax over a text's scores
    runner_up: float  # the share of the best score that another label needs, to be chosen too

    @property
    def learnt(self) -> Centroids | Regression:
        """As plain data."""

    def scores(self, texts: Sequence[str]) -> tuple[Floats, Floats]:
        """Texts × labels, twice: the scores that rank the labels, and the closeness to each."""


class Saved(msgspec.Struct, tag="ssa-classifier", tag_field="kind"):
    """What a classifier's file holds, as JSON."""

    format: int
    model: str  # its manifest's `identity`
    languages: tuple[str, str]
    labels: list[Label]
    learnt: Centroids | Regression


class Classifier:
    """Make one with `fit` or `load`. A text's choice depends on no other text. Threads share it."""

    def __init__(self, model: Model, labels: list[Label], scoring: Scoring) -> None:
        self.model, self.labels, self._scoring = model, labels, scoring

    @classmethod
    def fit(cls, model: Model, labels: Labels, texts: Iterable[str] = ()) -> "Classifier":
        """`labels` are names, or a dict from each to a description or to a list of examples.

        It learns from the examples if each label has some, and from the unlabelled `texts` if none
        has. In between, examples count as descriptions.
        """
        about = _about(labels)
        names = [label for label in about if label is not None]
        if not names:
            raise UsageError("give at least one label")
        lists = {n: [own] * bool(own) if isinstance(own, str) else own for n, own in about.items()}
        has_examples = [bool(about[n]) and not isinstance(about[n], str) for n in names]
        if all(has_examples):
            return cls(model, names, ByExamples(model, regression(model, lists)))
        unlabelled = [] if any(has_examples) else _texts(texts)
        return cls(model, names, ByNames.fit(model, {n: lists[n] for n in names}, unlabelled))

    @classmethod
    def load(cls, model: Model, path: str | os.PathLike[str]) -> "Classifier":
        """What `save` wrote, with the same model."""
        try:
            saved = msgspec.json.decode(Path(path).read_bytes(), type=Saved)
            if saved.format > FORMAT:
                raise FileError(f"{path} is of a newer format: upgrade salient-semantic-analysis")
            if saved.model != model.manifest.identity:
                raise ModelError(f"{path} was made with another model: use that, or make it again")
            classifier = _restored(model, saved)
            classifier.classify("a")  # So its arrays suit each other.
        except (msgspec.DecodeError, ValueError, IndexError) as error:
            raise FileError(f"{path} is no saved classifier, or is damaged ({error})") from None
        return classifier

    def save(self, path: str | os.PathLike[str]) -> None:
        """As JSON. It holds any examples, so a new file is its owner's alone."""
        is_new = not (Path(path).exists() and Path(path).stat().st_size)
        if Path(path) in STANDARD_OUTPUT:
            raise UsageError("a classifier is saved to a file: name one")
        with replaced(Path(path), Content.CLASSIFIER) as draft:
            if is_new:
                draft.chmod(0o600)
            draft.write_bytes(msgspec.json.encode(self._saved()))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.model, self._saved())

    def _saved(self) -> Saved:
        identity, languages = self.model.manifest.identity, self.model.languages
        return Saved(FORMAT, identity, languages, self.labels, self._scoring.learnt)

    @property
    def held_out(self) -> HeldOut | None:
        """How well it labels its examples, each left out in turn; None if it has none."""
        return getattr(self._scoring.learnt, "held_out", None)

    def classify(
        self, texts: Iterable[str] | str, *, threshold: float = 0, multi: bool = False
    ) -> list[Choice]:
        """A choice for each text. One whose `fit` is under `threshold` gets no label.

        With `multi`, each label is judged by itself, and is chosen from a score of 0.5 up.
        """
        checked_threshold(threshold)
        runs = batches(_texts(texts), _CHARACTERS_AT_ONCE)
        return [choice for some in runs for choice in self._choices(some, threshold, multi)]

    def _choices(self, texts: Sequence[str], threshold: float, multi: bool) -> Iterator[Choice]:
        scoring = self._scoring
        scores, closeness = scoring.scores(texts)
        best = scores.argmax(axis=1, keepdims=True)
        closest = np.take_along_axis(closeness, best, 1).clip(min=0)
        fits = (closest / (closest + scoring.cut)).round(6)
        is_kept = (fits >= threshold) & (fits > 0)
        if multi:
            ratios = scores.clip(min=0) / scores.max(axis=1, keepdims=True).clip(min=1e-9)
            # A score is one half at the cut, or at the runner-up's share of the best if higher.
            behind = closest * scoring.runner_up * (1 - ratios) / (1 - scoring.runner_up)
            shares = (closest * ratios / (closest * ratios + behind.clip(min=scoring.cut))).round(6)
            is_chosen = is_kept & (shares >= 0.5)
        else:
            shares = softmax(scores / scoring.temperature, axis=1).round(6)
            is_chosen = is_kept & (np.arange(len(self.labels)) == best)
        best = np.where(is_chosen.any(axis=1), best[:, 0], -1)
        reasons = Reasons(self.model, texts, best, lambda words: scoring.scores(words)[0])
        chosen: list[list[Label]] = [[] for _ in texts]
        rows, columns = is_chosen.nonzero()
        order = np.lexsort((-scores[rows, columns], rows))
        for text, label in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
            chosen[text].append(self.labels[label])
        for text, (labels, own, (fit,)) in enumerate(
            zip(chosen, shares.tolist(), fits.tolist(), strict=True)
        ):
            by_label = dict(zip(self.labels, own, strict=True))
            first, score = (labels[0], by_label[labels[0]]) if labels else (None, 0.0)
            yield Choice(first, score, fit, by_label, labels, partial(reasons.of, text))


def classify(
    model: Model,
    texts: Iterable[str] | str,
    labels: Labels,
    *,
    threshold: float = 0,
    multi: bool = False,
    learn: bool = True,
) -> list[Choice]:
    """A choice for each text, by `Classifier`. Labels with no examples `learn` from the texts.

    In a bridge, labels and examples are in its first language, and texts in its second.
    """
    texts = _texts(texts)
    classifier = Classifier.fit(model, labels, texts if learn else ())
    return classifier.classify(texts, threshold=threshold, multi=multi)


def _restored(model: Model, saved: Saved) -> Classifier:
    model, learnt = model.between(saved.languages), saved.learnt
    if isinstance(learnt, Centroids):
        return Classifier(model, saved.labels, ByNames(model, learnt))
    return Classifier(model, saved.labels, ByExamples(model, learnt))


def _texts(texts: Iterable[str] | str) -> list[str]:
    given = [texts] if isinstance(texts, str) else texts_in(texts, "texts")
    return [text for some in batches(given) for text in some]  # That refuses what is no str.


def _about(labels: Labels) -> dict[Label | None, str | list[str]]:
    """Each label, as a plain value, with its description or its examples."""
    if not isinstance(labels, Mapping):
        labels = dict.fromkeys(texts_in(labels, "labels"), "")
    about: dict[Label | None, str | list[str]] = {}
    for given, texts in labels.items():
        label = given.item() if isinstance(given, np.generic) else given
        if not isinstance(label, Label | None) or label != label:
            raise UsageError(f"a label must be a str, a number or a truth value, not {label!r}")
        kept = [own.encode(errors="replace").decode() for own in _texts(texts) if own.strip()]
        about[label] = "".join(kept) if isinstance(texts, str) else kept
    return about
