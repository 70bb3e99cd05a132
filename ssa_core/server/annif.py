"""The part of Annif's REST API that suggests subjects. A project is a vocabulary, or Wikipedia."""

from collections.abc import Mapping
from functools import partial
from urllib.parse import parse_qsl

from fastapi import APIRouter
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request

from ssa_core.apps.tagging import Tag, Vocabulary, tag
from ssa_core.apps.views.facts import Facts
from ssa_core.model import Model
from ssa_core.server import requests, responses
from ssa_core.server.guard import FORM
from ssa_core.server.settings import WIKIPEDIA, Limits
from ssa_core.server.work import Workers

MOST_FIELDS = 100


class AnnifRoutes:
    """Of one model."""

    def __init__(
        self, model: Model, vocabularies: Mapping[str, Vocabulary], limits: Limits, workers: Workers
    ) -> None:
        self._model, self._limits, self._workers = model, limits, workers
        self._projects = {**vocabularies, WIKIPEDIA: None}

    def add_to(self, router: APIRouter) -> None:
        """Under the addresses that Annif has."""
        form = {"content": {FORM: {"schema": requests.SuggestForm.model_json_schema()}}}
        for address, method, verb, response, extra in (
            ("", self.projects, "GET", responses.Projects, None),
            ("/{id}", self.project, "GET", responses.Project, None),
            ("/{id}/suggest", self.suggest, "POST", responses.Suggestions, {"requestBody": form}),
        ):
            router.add_api_route(
                f"/v1/projects{address}",
                method,
                methods=[verb],
                response_model=response,
                operation_id=method.__name__,
                openapi_extra=extra,
            )

    async def projects(self) -> Facts:
        """For Annif's clients: each vocabulary, and Wikipedia."""
        return {"projects": [await self.project(id) for id in self._projects]}

    async def project(self, id: str) -> Facts:
        """For Annif's clients: one of those."""
        self._vocabulary(id)
        return {"project_id": id, "name": id, "language": self._model.languages[0]}

    async def suggest(self, id: str, request: Request) -> Facts | None:
        """For Annif's clients: a text's tags. It takes form fields, and refuses web pages."""
        vocabulary = self._vocabulary(id)
        try:
            fields = parse_qsl(
                (await request.body()).decode(), True, errors="strict", max_num_fields=MOST_FIELDS
            )
        except ValueError:
            raise HTTPException(
                422, f"the body is not up to {MOST_FIELDS} form fields in UTF-8"
            ) from None
        try:
            form = requests.SuggestForm.model_validate(dict(fields))
        except ValidationError as error:
            faults = [fault | {"loc": ("body", *fault["loc"])} for fault in error.errors()]
            raise RequestValidationError(faults) from None
        form.check(self._limits)
        return await self._workers.run(partial(self._results, form, vocabulary), request.receive)

    def _results(self, form: requests.SuggestForm, vocabulary: Vocabulary | None) -> Facts:
        (tags,) = tag(self._model, [form.text], form.limit, vocabulary, threshold=form.threshold)
        return {"results": [self._result(own, vocabulary) for own in tags]}

    def _result(self, found: Tag, vocabulary: Vocabulary | None) -> Facts:
        title, uri, score, *_ = found
        notation = vocabulary and vocabulary.terms[vocabulary.numbers_of(uri)[0]].notation
        if not vocabulary:
            item = self._model.wikidata_id(title)
            uri = (
                f"http://www.wikidata.org/entity/{item}"
                if item
                else self._model.article_url(title) or title
            )
        return {"uri": uri, "label": title, "notation": notation or None, "score": score}

    def _vocabulary(self, id: str) -> Vocabulary | None:
        if id not in self._projects:
            raise HTTPException(404, f"no project has that id: use {', '.join(self._projects)}")
        return self._projects[id]
