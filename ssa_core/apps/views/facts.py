"""Results as plain data, for the JSON of the commands and of the server."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import msgspec

from ssa_core.apps.search import Hit, Hits
from ssa_core.apps.search.reasons import Reasons
from ssa_core.io.documents import Record
from ssa_core.model import Model
from ssa_core.results.explanation import Explanation
from ssa_core.results.mentions import Mention, Tag, TermMention
from ssa_core.text.words import is_number

Facts = dict[str, Any]

MOST_PASSAGES, AROUND = 3, 60  # of a tag; characters on each side of a mention


def explanation_facts(explanation: Explanation, top: int) -> Facts:
    """With its `top` shared concepts."""
    concepts, urls = explanation.concepts[:top], explanation.urls
    return {
        "score": explanation.score,
        "summary": explanation.summary,
        "percentile": explanation.percentile,
        "parts": [
            vars(part) | {"evidence": [{"name": n, "value": v} for n, v in part.evidence]}
            for part in explanation.parts
        ],
        "concepts": [{"concept": c, "score": s, "url": urls.get(c)} for c, s in concepts],
        "pairings": [pairing._asdict() for pairing in explanation.pairings],
        "senses": [sense._asdict() for sense in explanation.senses],
        "guesses": [guess._asdict() for guess in explanation.guesses],
        "unknown_titles": [*explanation.unknown_titles],
    }


def concept_facts(model: Model, ranked: Iterable[tuple[str, float]], number: str) -> list[Facts]:
    """Titles with their addresses and ids. `number` is the name of what ranks them."""
    return [{"title": t, number: value, **_ids_of(model, t)} for t, value in ranked]


def mention_facts(model: Model, text: str, mention: Mention) -> Facts:
    """With its words, and its concept's address and id."""
    start, end, title, score = mention
    about: Facts = {"title": title, "score": round(score, 4)}
    if isinstance(mention, TermMention):
        about |= {"id": mention.id, **_ids_of(model, None)}
    else:
        about |= _ids_of(model, title)
    return {"start": start, "end": end, "text": text[start:end], **about}


def tag_facts(model: Model, document: Record, tag: Tag, is_concept: bool) -> Facts:
    """From a tag of the document's `whole_text`. A mention's offsets are in its `field`."""
    whole, mentions = document.whole_text, []
    body = len(whole) - len(document.text)
    for start, end, *_ in tag.mentions:
        field, offset = ("text", body) if start >= body else ("title", 0)
        place = {"start": start - offset, "end": end - offset, "field": field}
        mentions.append(place | {"text": whole[start:end]})
    about = {"title": tag.title, "id": tag.id, "score": round(tag.score, 4), "named": tag.named}
    about |= _ids_of(model, tag.title if is_concept else None)
    return about | {
        "passages": [*islice(_passages(whole, tag.mentions), MOST_PASSAGES)],
        "mentions": mentions,
    }


def _passages(text: str, mentions: Sequence[Mention]) -> Iterator[str]:
    """The whole words around each mention, within its line."""
    shown = 0
    for start, end, *_ in mentions:
        if end > shown:
            before, after = text[max(0, start - AROUND) : start], text[end : end + AROUND]
            if len(before) == AROUND and "\n" not in before:
                before = "…" + (before.partition(" ")[2] or before)
            if len(after) == AROUND and "\n" not in after:
                after = (after.rpartition(" ")[0] or after) + "…"
            after = after.partition("\n")[0]
            yield (before.rpartition("\n")[2] + text[start:end] + after).strip()
            shown = end + len(after)


def hit_facts(reasons: Reasons, hit: Hit, why: bool) -> Facts:
    """With its matching words, and for `why` its score's parts and the shared concepts."""
    fields = msgspec.to_builtins(hit.fields)
    facts = hit._asdict() | {"id": hit.id, "fields": fields, "passage": hit.passage}
    facts |= {"matches": reasons.matches(hit), "title_matches": reasons.title_matches(hit)}
    return facts | ({"parts": hit.parts, "concepts": reasons.concepts(hit)} if why else {})


def count_facts(hits: Hits, fields: Iterable[str], top: int) -> dict[str, list[tuple[str, int]]]:
    """By each field. The name "concept" stands for the concepts that the documents mention."""
    return {
        name: hits.concept_counts(top)
        if name in ("concept", "concepts")
        else hits.field_counts(name, top)
        for name in fields
    }


def unknown_words(model: Model, text: str, language: str) -> list[str]:
    """Those of a text's words of which the default measure knows nothing."""
    terms = dict.fromkeys(model.terms(text, language=language))
    return [term.spelling for term in terms if not model.default_measure.knows(term)]


def reading_facts(model: Model, text: str) -> Facts:
    """The unknown words of a text in the first language, and those that are only guessed."""
    measure, terms = model.default_measure, dict.fromkeys(model.terms(text))
    unseen = (own for own in terms if not (own.frequency or is_number(own.stem)))
    guesses = ((own.spelling, measure.gatherer.guesser.guess(own).parts) for own in unseen)
    return {
        "unknown": unknown_words(model, text, model.languages[0]),
        "guesses": [
            {"side": 0, "word": word, "pieces": [part.spelling for part in parts]}
            for word, parts in guesses
            if parts
        ],
    }


def _ids_of(model: Model, title: str | None) -> Facts:
    return {"url": model.article_url(title), "wikidata": model.wikidata_id(title)}
