"""The bodies that the routes take. Their fields are the library's parameters."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictInt, model_validator
from starlette.exceptions import HTTPException

from ssa_core.apps.tagging.tags import DEFAULT_TOP
from ssa_core.measures.ssa.neighbors import Kind
from ssa_core.server.settings import CELLS_PER_ITEM, MOST_KEYS, MOST_RESULTS, Limits

MOST_SKIPPED = 10_000  # hits

Item = TypeVar("Item")

Many = Annotated[list[Item], Field(fail_fast=True)]
Top = Annotated[StrictInt, Field(ge=1, le=MOST_RESULTS)]
Share = Annotated[float, Field(ge=0, le=1)]
# The baselines are left out: some take minutes for two texts.
MeasureName = Literal["ssa", "ssa-n", "ssa-p", "esa", "lsa", "cl-msr"]
Value = str | int | float | bool


class Body(BaseModel):
    """A field that no route knows is refused, since it is likely a misspelt one."""

    # The constraint makes pydantic refuse half a surrogate pair, which no UTF-8 can hold.
    model_config = ConfigDict(extra="forbid", str_min_length=0)

    languages: tuple[str, str] | str | None = Field(
        None, description="In a bridge: each side's code, or one code for both."
    )

    @model_validator(mode="before")
    @classmethod
    def _has_few_keys(cls, given: Any) -> Any:
        """Each wrong one would get its own report, while all other requests wait."""
        for own in [given, *given.values()] if isinstance(given, dict) else ():
            if isinstance(own, dict) and len(own) > MOST_KEYS:
                raise ValueError(f"an object may have {MOST_KEYS:,} keys at most")
        return given

    def check(self, limits: Limits) -> None:
        """Refuses a long text or list."""
        for name, value in vars(self).items():
            _check(name, value, limits)


def _check(name: str, value: object, limits: Limits) -> None:
    if isinstance(value, str):
        if len(value) > limits.text:
            raise HTTPException(
                413, f"{name}: a text is over the limit of {limits.text:,} characters"
            )
    elif isinstance(value, list | tuple | dict):
        if len(value) > limits.batch and not isinstance(value, tuple):
            raise HTTPException(413, f"{name}: over the limit of {limits.batch:,} items")
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(name, item, limits)


def check_cells(rows: Sequence[str], columns: Sequence[str], limits: Limits) -> None:
    """Each text of one list is compared with each of the other."""
    most, longest = CELLS_PER_ITEM * limits.batch, CELLS_PER_ITEM * limits.body
    if len(rows) * len(columns) > most:
        raise HTTPException(413, f"{len(rows):,} by {len(columns):,} is over the limit of {most:,}")
    if len(rows) * sum(map(len, columns)) + len(columns) * sum(map(len, rows)) > longest:
        raise HTTPException(413, f"all pairs together are over the limit of {longest:,} characters")


class ScoreBody(Body):
    """Pairs of words or texts."""

    pairs: Many[tuple[str, str]] = Field(examples=[[["moon", "astronaut"]]])
    measure: MeasureName = "ssa"


class MatrixBody(Body):
    """The columns are by default the rows."""

    rows: Many[str] = Field(examples=[["moon", "orbit", "acid"]])
    columns: Many[str] | None = None
    measure: MeasureName = "ssa"

    def check(self, limits: Limits) -> None:
        """Refuses a large matrix too."""
        super().check(limits)
        check_cells(self.rows, self.rows if self.columns is None else self.columns, limits)


class ExplainBody(Body):
    """Two words or texts."""

    a: str = Field(examples=["moon"])
    b: str = Field(examples=["astronaut"])
    top: Top = 10


class ProfileBody(Body):
    """A word, name or text."""

    word: str = Field(examples=["moon"])
    top: Top = 10
    measure: MeasureName = "ssa"


class NeighborsBody(ProfileBody):
    """A word, name or text, and whether words or concepts are wanted."""

    kind: Kind = "words"


class SensesBody(Body):
    """A word or name."""

    name: str = Field(examples=["apollo"])


class LinkBody(Body):
    """A text, and any spans of it to link. Offsets count code points."""

    text: str = Field(examples=["Neil Armstrong walked on the Moon."])
    spans: Many[tuple[StrictInt, StrictInt]] | None = None
    threshold: Share | None = None

    def check(self, limits: Limits) -> None:
        """Refuses spans that cover the text many times over."""
        super().check(limits)
        if sum(end - start for start, end in self.spans or ()) > (most := 2 * limits.text):
            raise HTTPException(413, f"spans: together over the limit of {most:,} characters")


class TagBody(Body):
    """`vocabulary` is one of the names that `/model` lists. By default, tags are Wikipedia's."""

    texts: Many[str] = Field(examples=[["Neil Armstrong walked on the Moon."]])
    vocabulary: str | None = None
    top: Top = DEFAULT_TOP
    threshold: Share | None = None
    exclude: Many[str] = []

    def check(self, limits: Limits) -> None:
        """Refuses too many tags in all."""
        super().check(limits)
        check_cells([""] * len(self.texts), [""] * self.top, limits)


class SuggestForm(BaseModel):
    """Annif's clients send more fields, which are ignored."""

    text: str
    limit: int = Field(10, ge=1)
    threshold: Share = 0

    def check(self, limits: Limits) -> None:
        """Refuses a long text."""
        _check("text", self.text, limits)


class EmbedBody(Body):
    """Words or texts."""

    texts: Many[str] = Field(examples=[["lunar orbit"]])

    def check(self, limits: Limits) -> None:
        """A vector is some 20 KB of JSON, so a batch has fewer."""
        super().check(limits)
        if len(self.texts) > (most := -(-limits.batch // CELLS_PER_ITEM)):
            raise HTTPException(413, f"texts: over the limit of {most:,} vectors")


class ClassifyBody(Body):
    """Labels are names, or names with a description or with examples. Or else name a classifier."""

    texts: Many[str] = Field(examples=[["The crew reached orbit"]])
    labels: Many[str] | dict[str, str | Many[str]] | None = Field(
        None, examples=[["space", "farming"]]
    )
    classifier: str | None = None
    threshold: Share = 0
    multi: bool = False
    learn: bool = True

    def check(self, limits: Limits) -> None:
        """Refuses too many labels for the texts, and too many examples."""
        super().check(limits)
        check_cells([""] * len(self.texts), [""] * len(self.labels or ()), limits)
        about = self.labels.values() if isinstance(self.labels, Mapping) else ()
        _check("labels", [text for own in about if isinstance(own, list) for text in own], limits)


class GradeBody(Body):
    """All answers to one question. Each of the keys is right."""

    answers: Many[str] = Field(examples=[["They reached the lunar surface"]])
    keys: str | Many[str] = Field(examples=["Astronauts landed on the Moon"])
    question: str | None = None

    def check(self, limits: Limits) -> None:
        """Refuses too many keys for the answers."""
        super().check(limits)
        keys = [self.keys] if isinstance(self.keys, str) else self.keys
        check_cells(
            self.answers, [key + (self.question or "") for key in keys[:1]] + keys[1:], limits
        )


class SearchBody(Body):
    """`index` is one of the names that `/model` lists. With just one, it may be left out."""

    query: str | None = Field(None, examples=["space travel"])
    similar: str | None = Field(None, description="In place of a query: a document's id.")
    index: str | None = None
    top: Top = 10
    offset: Annotated[StrictInt, Field(ge=0, le=MOST_SKIPPED)] = 0
    plain: bool = Field(False, description="Whether quotes and signs are only prose.")
    where: dict[str, Value | Many[Value] | dict[str, Value | Many[Value]]] | Many[str] | None = (
        Field(None, examples=[{"year": {">=": 2003}}, ["year>=2003"]])
    )
    count_by: Annotated[list[str], Field(max_length=10)] = Field([], examples=[["concept"]])
