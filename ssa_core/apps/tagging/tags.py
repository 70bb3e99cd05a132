"""Gives each text its few main concepts, or terms of a vocabulary."""

from collections.abc import Iterable, Iterator

from ssa_core.analysis.analyzer import batches
from ssa_core.apps.tagging.concepts import ConceptTagger
from ssa_core.apps.tagging.terms import TermTagger
from ssa_core.apps.tagging.vocabulary import Vocabulary
from ssa_core.errors import UsageError
from ssa_core.linking.linker import PART_LENGTH, checked_text, checked_threshold
from ssa_core.measures.unknown import warn
from ssa_core.model import Model, checked_top
from ssa_core.results.mentions import Tag
from ssa_core.text.containers import texts_in

DEFAULT_TOP = 5


def tag(
    model: Model,
    texts: Iterable[str] | str,
    top: int | None = DEFAULT_TOP,
    vocabulary: Vocabulary | None = None,
    *,
    threshold: float | None = None,
    exclude: Iterable[str] = (),
) -> list[list[Tag]]:
    """For each text: up to `top` tags, best first. They do not depend on the other texts.

    `threshold` is the least confidence; by default, doubtful tags are left out. `exclude` has
    titles, labels or ids that are no tags.
    """
    return [*tags_of(model, texts, top, vocabulary, threshold=threshold, exclude=exclude)]


def tags_of(
    model: Model,
    texts: Iterable[str] | str,
    top: int | None = DEFAULT_TOP,
    vocabulary: Vocabulary | None = None,
    *,
    threshold: float | None = None,
    exclude: Iterable[str] = (),
) -> Iterator[list[Tag]]:
    """As `tag`, but it reads only as many texts as it needs."""
    if vocabulary is not None and not (
        isinstance(vocabulary, Vocabulary) and vocabulary.fits(model)
    ):
        raise UsageError("vocabulary must be what Vocabulary.read(model, path) gave for this model")
    tagger = ConceptTagger(model) if vocabulary is None else TermTagger(vocabulary)
    least = None if threshold is None else checked_threshold(threshold)
    most, excluded = checked_top(top), set[int]()
    for name in [exclude] if isinstance(exclude, str) else exclude:
        if not (numbers := tagger.numbers_of(name)):
            warn(f"{name!r} is to be left out, but is no title or term")
        excluded.update(numbers)
    given = [texts] if isinstance(texts, str) else texts_in(texts, "texts")
    runs = batches(map(checked_text, given), PART_LENGTH)
    return (tags for some in runs for tags in tagger.tags(some, most, least, excluded))
