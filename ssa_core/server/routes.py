"""Each route is one call of the library. A docstring is what the OpenAPI description says."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Mapping
from functools import partial

import numpy as np
from fastapi import APIRouter
from numpy.typing import NDArray
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from ssa_core.apps.classification import Classifier
from ssa_core.apps.grading import assess
from ssa_core.apps.search.filters import conditions
from ssa_core.apps.tagging import Vocabulary, tag
from ssa_core.apps.views import facts
from ssa_core.apps.views.facts import Facts
from ssa_core.errors import UsageError
from ssa_core.io.documents import Record
from ssa_core.model import Model
from ssa_core.results.explanation_html import MEANINGS
from ssa_core.server import requests, responses
from ssa_core.server.examples import examples_of, queries_of
from ssa_core.server.indexes import ServedIndex
from ssa_core.server.settings import WIKIPEDIA, Limits
from ssa_core.server.work import Workers
from ssa_core.store.credit import credit_and_licence

SHORT_PAIR = 60  # characters. One such pair costs less than handing it to a thread.
COUNTED = 12  # values of a field


class Routes:
    """Of one model. A method that is not `async` runs in a thread, and so holds up no other."""

    def __init__(
        self,
        model: Model,
        indexes: Mapping[str, ServedIndex],
        vocabularies: Mapping[str, Vocabulary],
        classifiers: Mapping[str, Classifier],
        limits: Limits,
        workers: Workers,
    ) -> None:
        self._model, self._indexes, self._vocabularies = model, indexes, vocabularies
        self._classifiers, self._limits, self._workers = classifiers, limits, workers
        self._queries = {name: queries_of(index.current()) for name, index in indexes.items()}
        counts, (credit, licence) = model.manifest.counts, credit_and_licence(model.manifest)
        self._about = {
            "languages": model.languages,
            "articles": model.manifest.all_articles,
            "words": counts.words,
            "concepts": counts.concepts,
            "has_names": all(map(model.has_names, model.languages)),
            "credit": credit,
            "licence": licence,
            "vocabularies": [{"name": n, "terms": len(own)} for n, own in vocabularies.items()],
            "classifiers": [{"name": n, "labels": own.labels} for n, own in classifiers.items()],
            "limits": limits,
            "parts": MEANINGS,
            **examples_of(model)._asdict(),
        }

    def add_to(self, router: APIRouter) -> None:
        """The commonest route is first, since they are tried in order."""
        for method, verb, response in (
            (self.score, "POST", responses.Scores),
            (self.health, "GET", responses.Health),
            (self.model, "GET", responses.ModelFacts),
            (self.matrix, "POST", responses.Matrix),
            (self.explain, "POST", responses.Explanation),
            (self.profile, "POST", responses.Profile),
            (self.neighbors, "POST", responses.Neighbors),
            (self.senses, "POST", responses.Senses),
            (self.link, "POST", responses.Mentions),
            (self.tag, "POST", responses.Tags),
            (self.embed, "POST", responses.Vectors),
            (self.classify, "POST", responses.Choices),
            (self.grade, "POST", responses.Grades),
            (self.search, "POST", responses.Hits),
        ):
            name = method.__name__
            endpoint = method if inspect.iscoroutinefunction(method) else self._in_thread(method)
            router.add_api_route(
                f"/{name}", endpoint, methods=[verb], response_model=response, operation_id=name
            )
        router.add_api_route("/health", self.health, methods=["HEAD"], include_in_schema=False)

    async def health(self) -> Facts:
        """Answers whenever the server runs, however busy it is."""
        return {"status": "ok"}

    async def model(self) -> Facts:
        """The model's size and credit, the indexes, the limits, and examples that it knows."""
        sizes = await asyncio.to_thread(
            lambda: [len(own.current().documents) for own in self._indexes.values()]
        )
        named = zip(self._queries.items(), sizes, strict=True)
        indexes = [
            {"name": name, "documents": size, "queries": some} for (name, some), size in named
        ]
        return self._about | {"indexes": indexes}

    async def score(self, body: requests.ScoreBody, request: Request) -> JSONResponse | None:
        """How related each pair is."""
        if len(body.pairs) == 1 and sum(map(len, pair := body.pairs[0])) <= SHORT_PAIR:
            score = self._checked(body).score(*pair, body.measure, unknown="nan")
            return JSONResponse({"scores": [score]} if score >= 0 else _scores(np.array([score])))

        def batch() -> JSONResponse:
            model = self._checked(body)
            return JSONResponse(_scores(model.score_many(body.pairs, body.measure, unknown="nan")))

        return await self._workers.run(batch, request.receive)

    def matrix(self, body: requests.MatrixBody) -> JSONResponse:
        """The score of each row with each column."""
        scores = self._checked(body).matrix(body.rows, body.columns, body.measure, unknown="nan")
        return JSONResponse(_scores(scores))

    def explain(self, body: requests.ExplainBody) -> Facts:
        """A pair's score in parts, each with the concepts or words that carry it."""
        model = self._checked(body)
        sides = zip((body.a, body.b), model.languages, strict=True)
        found = facts.explanation_facts(model.explain(body.a, body.b, body.top), body.top)
        return found | {"unknown": [facts.unknown_words(model, *side) for side in sides]}

    def profile(self, body: requests.ProfileBody) -> Facts:
        """The concepts that describe a word or text."""
        model = self._checked(body)
        found = facts.concept_facts(
            model, model.profile(body.word, body.top, body.measure), "weight"
        )
        return {"concepts": found} | facts.reading_facts(model, body.word)

    def neighbors(self, body: requests.NeighborsBody) -> Facts:
        """The words or concepts that score highest with a word or text."""
        model = self._checked(body)
        near = model.neighbors(body.word, body.top, body.measure, kind=body.kind)
        return {"neighbors": [{"name": n, "score": s} for n, s in near]} | facts.reading_facts(
            model, body.word
        )

    def senses(self, body: requests.SensesBody) -> Facts:
        """The concepts that a word or name may mean."""
        model = self._checked(body)
        return {"senses": facts.concept_facts(model, model.senses(body.name), "share")}

    def link(self, body: requests.LinkBody) -> Facts:
        """The concepts that a text mentions."""
        model = self._checked(body)
        mentions = model.link(body.text, body.spans, threshold=body.threshold)
        return {"mentions": [facts.mention_facts(model, body.text, own) for own in mentions]}

    def tag(self, body: requests.TagBody) -> Facts:
        """What each text is about, in Wikipedia's concepts or in a vocabulary's terms."""
        model, vocabulary = self._checked(body), self._vocabularies.get(body.vocabulary or "")
        if not vocabulary and body.vocabulary not in (None, WIKIPEDIA):
            known = ", ".join(self._vocabularies) or "start the server with --vocabulary"
            raise HTTPException(404, f"no vocabulary has that name. Try: {known}")
        if vocabulary and not vocabulary.fits(model):
            raise UsageError("a vocabulary keeps the server's --languages: leave them out")
        found = tag(
            model, body.texts, body.top, vocabulary, threshold=body.threshold, exclude=body.exclude
        )
        documents = (Record.of("", text, "", {}) for text in body.texts)
        return {
            "tags": [
                [facts.tag_facts(model, document, own, not vocabulary) for own in tags]
                for document, tags in zip(documents, found, strict=True)
            ]
        }

    def embed(self, body: requests.EmbedBody) -> Facts:
        """Dense vectors, for a vector store."""
        return {"vectors": self._checked(body).embed(body.texts).tolist()}

    def classify(self, body: requests.ClassifyBody) -> Facts:
        """Labels for each text, from the body's own or from a saved classifier."""
        model = self._checked(body)
        if (body.labels is None) == (body.classifier is None):
            raise UsageError("give either labels or classifier")
        if body.labels is not None:
            classifier = Classifier.fit(model, body.labels, body.texts if body.learn else ())
        elif body.classifier in self._classifiers:
            classifier = self._classifiers[body.classifier or ""]
            requests.check_cells(
                [""] * len(body.texts), [""] * len(classifier.labels), self._limits
            )
        else:
            known = ", ".join(self._classifiers) or "start the server with --classifier"
            raise HTTPException(404, f"no classifier has that name. Try: {known}")
        choices = classifier.classify(body.texts, threshold=body.threshold, multi=body.multi)
        names = responses.Choice.model_fields
        return {"choices": [{name: getattr(own, name) for name in names} for own in choices]}

    def grade(self, body: requests.GradeBody) -> Facts:
        """How much of a key each answer covers."""
        found = assess(self._checked(body), body.answers, body.keys, body.question)
        return {"scores": [own.score for own in found], "assessments": [*map(vars, found)]}

    def search(self, body: requests.SearchBody) -> Facts:
        """The best documents of an index, and why each matched."""
        if self._checked(body).languages != self._model.languages:
            raise UsageError("an index keeps the order of the server's --languages: leave them out")
        names = [*self._indexes]
        name = names[0] if body.index is None and len(names) == 1 else body.index or ""
        if name not in self._indexes:
            advice = (
                f"give index as one of {', '.join(names)}"
                if names
                else "start the server with --index"
            )
            raise HTTPException(404, f"no index has that name: {advice}" if body.index else advice)
        index, where = self._indexes[name].current(), body.where or {}
        if (body.query is None) == (body.similar is None):
            raise UsageError("give either query or similar")
        if body.query is None:
            hits = index.similar(body.similar, body.top, offset=body.offset, where=where)
        else:
            hits = index.search(
                body.query, body.top, offset=body.offset, where=where, plain=body.plain
            )
        unmet = (
            f
            for f, sign, value in conditions(where)
            if not (hits or index.count({f: {sign: value}}))
        )
        return facts.reading_facts(self._model, hits.reasons.asked.prose) | {
            "hits": [facts.hit_facts(hits.reasons, h, True) | {"heading": h.heading} for h in hits],
            "unmatched": [*dict.fromkeys(unmet)],
            "corrections": hits.corrections,
            "unmatched_words": hits.unmatched,
            "total": hits.total,
            "counts": facts.count_facts(hits, body.count_by, COUNTED),
        }

    def _in_thread(self, method: Callable[..., object]) -> Callable[..., Awaitable[object]]:
        """An endpoint with the method's name, description and body."""

        async def endpoint(body: requests.Body, request: Request) -> object:
            return await self._workers.run(partial(method, body), request.receive)

        endpoint.__name__, endpoint.__doc__ = method.__name__, method.__doc__
        endpoint.__annotations__["body"] = method.__annotations__["body"]
        return endpoint

    def _checked(self, body: requests.Body) -> Model:
        """The model in a body's languages, if the body is within the limits."""
        body.check(self._limits)
        codes = [body.languages] * 2 if isinstance(body.languages, str) else body.languages
        return self._model.between(codes) if codes else self._model


def _scores(scores: NDArray[np.float64]) -> Facts:
    """JSON has no NaN."""
    places = np.argwhere(np.isnan(scores))
    unknown = (places[:, 0] if scores.ndim == 1 else places).tolist()
    return {"scores": np.nan_to_num(scores).tolist()} | ({"unknown": unknown} if unknown else {})
