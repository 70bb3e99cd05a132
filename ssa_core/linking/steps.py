"""The linker's steps for a batch of texts. A build runs them one by one, to fit their weights."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ssa_core.analysis.analyzer import Analyzer
from ssa_core.analysis.tokens import Flags, Ints, Tokens
from ssa_core.linking.candidates import Candidates, Wider, candidates_of
from ssa_core.linking.context import context_features
from ssa_core.linking.coreference import NO_LINK, Coreference, ShortForm
from ssa_core.linking.senses import linked_concepts, names_of
from ssa_core.linking.spans import Place, given_spans, wider_names
from ssa_core.linking.spotting import Spans, count_in, covered, spotted, without_overlaps
from ssa_core.linking.weights import FEATURES, Choice, Regressions
from ssa_core.store.reader import Store
from ssa_core.store.rows import joined, taken

LEAST_BELIEF = 0.005  # in a spotted sense. No context would make up for less.
SURE_CHANCE = 0.5

_WELL_KNOWN, _NAME_CASE = map(FEATURES.index, ("well_known", "name_case"))


class Batch(NamedTuple):
    """Some texts, with the spans that have senses."""

    texts: Sequence[str]
    tokens: Tokens
    spans: Spans
    candidates: Candidates
    links: dict[Place, int]  # the concept of each wiki link
    origins: Ints  # each span's number among the given ones and then the links; or -1 if spotted
    short_forms: Sequence[ShortForm] = ()

    def only(self, spans: Ints) -> "Batch":
        """With some of its spans."""
        candidates, origins = self.candidates.only(spans), self.origins[spans]
        return self._replace(spans=taken(self.spans, spans), candidates=candidates, origins=origins)

    def choose(self, regressions: Regressions) -> Choice:
        """A wiki link is certain."""
        choice, is_link = regressions.choose(self.candidates), self.spans.linked >= 0
        choice.chances[is_link] = choice.confidences[is_link] = 1
        return choice


class Steps:
    """Of one language of a model."""

    def __init__(self, store: Store, analyzer: Analyzer) -> None:
        self.store, self.analyzer, self._names = store, analyzer, names_of(store, analyzer.code)
        self.title = lru_cache(1 << 14)(store.title)

    def read(self, texts: Sequence[str], given: Sequence[Place] = ()) -> Batch:
        """With every span that may be a mention. They overlap."""
        tokens, code = self.analyzer.analyze(texts), self.analyzer.code
        links = {
            (number, *link.span()): concept
            for number, text in enumerate(texts)
            for link, concept in linked_concepts(self.store, code, text)
        }
        spans, wider = spotted(tokens, self._names, self.title), Wider()
        origins = np.full(len(spans.starts), -1)
        if given or links:
            fixed = given_spans(texts, tokens, given, links, self.store.entries(code), self._names)
            (with_words,) = (fixed.starts < fixed.stops).nonzero()
            fixed = taken(fixed, with_words)
            wider = wider_names(fixed, spans)
            spans, origins = joined([fixed, spans]), np.append(with_words, origins)
        candidates = candidates_of(tokens, spans, wider, self._names, self.title)
        batch = Batch(texts, tokens, spans, candidates, links, origins)
        return batch.only(np.diff(candidates.ends).nonzero()[0])

    def narrowed(self, batch: Batch, quick: Regressions) -> Batch:
        """With the given spans and the likely mentions, but for those that are short forms."""
        tokens, spans, is_fixed = batch.tokens, batch.spans, batch.origins >= 0
        choice, is_link = batch.choose(quick), spans.linked >= 0
        in_link = covered(tokens, spans.starts[is_link], spans.stops[is_link])
        kept = without_overlaps(spans, choice.confidences * ~is_fixed, in_link)
        is_free = ~covered(tokens, spans.starts[is_fixed], spans.stops[is_fixed])
        kept = kept[count_in(is_free, spans.starts[kept], spans.stops[kept]) > 0]
        kept = np.append(is_fixed.nonzero()[0], kept)
        own, language = taken(spans, kept), self.analyzer.language
        text = Coreference(
            batch.texts, tokens, own, _established(batch, choice), language, self._names
        )

        # A longer name that goes on after a short form stays: "Washington, D.C."
        is_inside = in_link | covered(tokens, own.starts, own.stops - 1)
        forms = [form for form in text.short_forms() if not is_inside[form.last]]
        is_short = np.zeros(len(tokens), bool)
        is_short[[word for form in forms for word in form[:2]]] = True
        is_whole = is_fixed[kept] & (own.stops - own.starts > 1) & (own.left_out == 0)
        for span in is_whole.nonzero()[
            0
        ].tolist():  # A given name of its own stays, but no "Ms Kelly".
            is_whole[span] = tokens.spelling(own.starts[span]) not in language.honorifics
        stays = ~is_short[own.stops - 1] | is_whole
        numbers = [*np.where(stays, stays.cumsum() - 1, NO_LINK).tolist(), NO_LINK]
        forms = [form._replace(span=numbers[form.span]) for form in forms]
        return batch.only(kept[stays])._replace(short_forms=forms)

    def with_context(self, batch: Batch, quick: Regressions) -> Batch:
        """With all features."""
        candidates, choice = batch.candidates, batch.choose(quick)
        spread, is_given = candidates.rows.spread, batch.origins >= 0
        trust = np.where(is_given, 1, choice.confidences / choice.probabilities[choice.best])
        beliefs = choice.probabilities * spread(trust)
        is_kept = spread(is_given) | (beliefs >= LEAST_BELIEF)
        is_kept[choice.best] = True
        candidates, beliefs = Candidates._make(candidates.rows.where(is_kept)), beliefs[is_kept]
        more = context_features(self.store, batch.tokens, batch.spans, candidates, beliefs)
        features = np.hstack([candidates.features, more])
        return batch._replace(candidates=candidates._replace(features=features))


def _established(batch: Batch, choice: Choice) -> Flags:
    """Whether each word alone has many links, mostly with a capital, and one clear sense."""
    spans, features = batch.spans, batch.candidates.features
    is_so = (features[choice.best, _WELL_KNOWN] > 0) & (
        features[choice.best, _NAME_CASE] > np.log(0.5)
    )
    is_so &= (choice.chances >= SURE_CHANCE) & (spans.stops - spans.starts == 1)
    return covered(batch.tokens, spans.starts[is_so], spans.stops[is_so])
