"""The spaCy component "ssa": it links entities, and answers `similarity`.

spaCy finds it by its entry point, so `nlp.add_pipe("ssa", config={"model": ...})` needs no import.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from ssa_core.errors import UsageError, needs
from ssa_core.model import Model, kept_open
from ssa_core.text.codes import same_language

with needs("spacy", "the spaCy component"):
    from spacy.language import Language
    from spacy.scorer import Scorer
    from spacy.tokens import Doc, Span
    from spacy.util import filter_spans

LABEL, NIL = "CONCEPT", "NIL"
# An earlier component's entities of these kinds name no concept.
NUMERIC = {"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"}

_IDS = "ssa-wikidata"
Span.set_extension(
    "wikidata", getter=lambda span: span.doc.user_data.get(_IDS, {}).get(span.kb_id_), force=True
)


class Component:
    """A saved pipeline holds the model's name, not its files. So name a pack's URL to share one."""

    def __init__(
        self, model: str | None, threshold: float | None, spans_key: str, code: str
    ) -> None:
        opened = kept_open(model)
        codes = [own for own in opened.languages if code == "xx" or same_language(own, code)]
        if not codes:
            raise UsageError(
                f"the pipeline is in {code!r}, but the model in {opened.languages[0]!r}"
            )
        self.model: Model = opened.between([codes[0]] * 2)
        self.threshold, self.spans_key = threshold, spans_key
        self.model.link("", threshold=threshold)  # Refuses an old model, or a wrong threshold.

    def __call__(self, doc: Doc, hooks: bool = True) -> Doc:
        """Puts all concepts in `doc.spans`. The entities get their titles, or else are those."""
        mentions, spans, scores = self.model.link(doc.text, threshold=self.threshold), [], []
        for start, end, title, score in mentions:
            spans.append(doc.char_span(start, end, LABEL, title, alignment_mode="expand"))
            scores.append(score)
        doc.spans[self.spans_key] = spans
        doc.spans[self.spans_key].attrs["scores"] = scores
        if doc.has_annotation("ENT_IOB"):
            self._link_entities(doc)
        else:
            doc.ents = filter_spans(spans)
        titles = {span.kb_id_ for span in (*spans, *doc.ents)} - {"", NIL}
        doc.user_data[_IDS] = {title: self.model.wikidata_id(title) for title in sorted(titles)}
        return self.with_hooks(doc) if hooks else doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0, hooks: bool = True) -> Iterator[Doc]:
        """One at a time."""
        return (self(doc, hooks) for doc in docs)

    def with_hooks(self, doc: Doc) -> Doc:
        """Makes `similarity` of the doc, its spans and its tokens the model's score."""
        for hooks in (doc.user_hooks, doc.user_span_hooks, doc.user_token_hooks):
            hooks["similarity"] = self.similarity
        return doc

    def similarity(self, a: Any, b: Any) -> float:
        """A linked span is taken for its concept. A side with no known word gives 0."""
        titles = (own.kb_id_ if isinstance(own, Span) and own.label_ else "" for own in (a, b))
        texts = [
            f"[[{title}]]"
            if title not in ("", NIL) and self.model.senses(f"[[{title}]]")
            else own.text
            for title, own in zip(titles, (a, b), strict=True)
        ]
        score = self.model.score(texts[0], texts[1], unknown="nan")
        return 0.0 if math.isnan(score) else score

    def score(self, examples: Iterable[Any], **_: object) -> dict[str, Any]:
        """For `nlp.evaluate`: the figures of spaCy's own entity linker."""
        scores: dict[str, Any] = Scorer.score_links(examples, negative_labels=[NIL])
        return scores

    def _link_entities(self, doc: Doc) -> None:
        """Those that an earlier component has linked stay as they are."""
        unlinked = [entity for entity in doc.ents if entity.kb_id_ in ("", NIL)]
        named = [(own.start_char, own.end_char) for own in unlinked if own.label_ not in NUMERIC]
        mentions = self.model.link(doc.text, named, threshold=self.threshold)
        titles = {mention.start: mention.title for mention in mentions}
        for entity in unlinked:
            for token in entity:
                token.ent_kb_id_ = titles.get(entity.start_char) or NIL


class _PipeWithHooks:
    """Stands in for `nlp.pipe`, whose processes send docs back without their hooks."""

    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp

    def __call__(self, texts: Iterable[Any], **options: Any) -> Iterator[Any]:
        pipeline, off = self._nlp.pipeline, options.get("disable", ())
        ours = {
            name: own for name, own in pipeline if isinstance(own, Component) and name not in off
        }
        given = options.get("component_cfg") or {}
        options["component_cfg"] = given | {name: {"hooks": False} for name in ours}
        for found in type(self._nlp).pipe(self._nlp, texts, **options):
            for component in ours.values():
                component.with_hooks(found[0] if isinstance(found, tuple) else found)
            yield found


@Language.factory(  # type: ignore[untyped-decorator]
    "ssa",
    default_config={"model": None, "threshold": None, "spans_key": "ssa"},
    assigns=["doc.spans", "doc.ents", "token.ent_kb_id"],
    default_score_weights={"nel_micro_f": 1.0, "nel_micro_r": None, "nel_micro_p": None},
)
def make_component(
    nlp: Language, name: str, model: str | None, threshold: float | None, spans_key: str
) -> Component:
    """`model` is a folder, a pack or its URL; by default `$SSA_MODEL`."""
    component = Component(model, threshold, spans_key, nlp.lang)
    nlp.pipe = _PipeWithHooks(nlp)
    return component
