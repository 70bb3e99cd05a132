"""What the routes give. These are for the OpenAPI description, and hold the routes to it."""

from typing import Any

from pydantic import BaseModel, Field

from ssa_core.apps.classification.choices import Label
from ssa_core.server.settings import Limits

_UNKNOWN = "The words of which the model knows nothing."


class Error(BaseModel):
    """What is wrong, and what to do."""

    detail: str


class Health(BaseModel):
    """The model is loaded."""

    status: str


class IndexFacts(BaseModel):
    """An index that can be searched, and some queries for it."""

    name: str
    documents: int
    queries: list[str]


class VocabularyFacts(BaseModel):
    """One with which texts can be tagged."""

    name: str
    terms: int


class ClassifierFacts(BaseModel):
    """A saved one."""

    name: str
    labels: list[Label]


class ModelFacts(BaseModel):
    """`parts` says what each part of an explanation means. A model of format 1 has no names."""

    languages: list[str]
    articles: int
    words: int
    concepts: int
    has_names: bool
    credit: str
    licence: str
    indexes: list[IndexFacts]
    vocabularies: list[VocabularyFacts]
    classifiers: list[ClassifierFacts]
    limits: Limits
    parts: dict[str, str]
    pairs: list[tuple[str, str]]
    names: list[str]
    texts: list[str]


class Scores(BaseModel):
    """From 0 to 1, in the order of the pairs."""

    scores: list[float]
    unknown: list[int] = Field([], description="Pairs that score 0 for an unknown side, if any.")


class Matrix(BaseModel):
    """A list for each row."""

    scores: list[list[float]]
    unknown: list[tuple[int, int]] = Field([], description="Likewise, as rows and columns.")


class Evidence(BaseModel):
    """A concept or word that carries a part."""

    name: str
    value: float


class Part(BaseModel):
    """A share of the score."""

    name: str
    score: float
    evidence: list[Evidence]


class SharedConcept(BaseModel):
    """With what it adds to the score."""

    concept: str
    score: float
    url: str | None


class Pairing(BaseModel):
    """A word of each text, and what their match adds."""

    a: str
    b: str
    score: float


class ChosenSense(BaseModel):
    """The concept that some words of side 0 or 1 were taken for."""

    side: int
    words: str
    title: str


class Guess(BaseModel):
    """A word that the model never met, and those that stood in for it."""

    side: int
    word: str
    pieces: list[str]


class Explanation(BaseModel):
    """The parts add up to the score."""

    score: float
    summary: str
    percentile: float | None = Field(
        description="Among random pairs of this length, from 0 to 100."
    )
    parts: list[Part]
    concepts: list[SharedConcept]
    pairings: list[Pairing]
    senses: list[ChosenSense]
    guesses: list[Guess]
    unknown_titles: list[str] = Field(description="Of wiki links that name no concept.")
    unknown: tuple[list[str], list[str]] = Field(description=f"{_UNKNOWN} One list for each side.")


class Reading(BaseModel):
    """How the words of a request were read."""

    unknown: list[str] = Field(description=_UNKNOWN)
    guesses: list[Guess]


class Concept(BaseModel):
    """One that describes a word."""

    title: str
    weight: float
    url: str | None
    wikidata: str | None


class Profile(Reading):
    """Strongest first."""

    concepts: list[Concept]


class Neighbor(BaseModel):
    """A word, or a concept's title."""

    name: str
    score: float


class Neighbors(Reading):
    """Best first."""

    neighbors: list[Neighbor]


class Sense(BaseModel):
    """A meaning, with its share of the name's links."""

    title: str
    share: float
    url: str | None
    wikidata: str | None


class Senses(BaseModel):
    """Commonest first."""

    senses: list[Sense]


class Place(BaseModel):
    """Some words of a text."""

    start: int
    end: int
    text: str


class Mention(Place):
    """The words from `start` to `end` name a concept, with a confidence from 0 to 1."""

    title: str | None
    score: float
    url: str | None
    wikidata: str | None


class Mentions(BaseModel):
    """In the order of the text, or of the spans."""

    mentions: list[Mention]


class Tag(BaseModel):
    """The mentions name it if it is `named`, or else point to it. Passages show the first ones."""

    title: str
    id: str
    score: float
    named: bool
    url: str | None
    wikidata: str | None
    passages: list[str]
    mentions: list[Place]


class Tags(BaseModel):
    """A list for each text, best first."""

    tags: list[list[Tag]]


class Project(BaseModel):
    """As Annif describes one."""

    project_id: str
    name: str
    language: str
    backend: dict[str, str] = {"backend_id": "ssa"}
    is_trained: bool = True
    modification_time: None = None


class Projects(BaseModel):
    """As Annif lists them."""

    projects: list[Project]


class Suggestion(BaseModel):
    """A tag, as Annif gives it."""

    uri: str
    label: str
    notation: str | None
    score: float


class Suggestions(BaseModel):
    """Best first."""

    results: list[Suggestion]


class Vectors(BaseModel):
    """One for each text, with length 1; or zeros, for stop words alone."""

    vectors: list[list[float]]


class Choice(BaseModel):
    """`score` is how sure the label is among the others, and `fit` how close the text is to it."""

    label: Label | None
    score: float
    fit: float
    concepts: list[str]
    words: list[str]
    scores: dict[Label, float]
    labels: list[Label]


class Choices(BaseModel):
    """One for each text."""

    choices: list[Choice]


class Assessment(BaseModel):
    """The parts of the key that an answer covers and misses, and why a person should look."""

    score: float
    covers: list[str]
    misses: list[str]
    flags: list[str]
    evidence: list[str]


class Grades(BaseModel):
    """One of each for each answer."""

    scores: list[float]
    assessments: list[Assessment]


class Hit(BaseModel):
    """`passage` is the place of the best one in `text`. A match is a place and a query's word."""

    number: int
    score: float
    title: str
    heading: str
    text: str
    id: str
    fields: dict[str, Any]
    passage: tuple[int, int]
    matches: list[tuple[int, int, str]]
    title_matches: list[tuple[int, int, str]]
    parts: dict[str, float]
    concepts: list[str]


class Hits(Reading):
    """Best first."""

    hits: list[Hit]
    unmatched: list[str] = Field(description="The fields of `where` that no document matches.")
    corrections: dict[str, str] = Field(description="The collection's word for each misspelt one.")
    unmatched_words: list[str] = Field(description="What the query has, and no document.")
    total: int = Field(description="Of the documents that the query's words find.")
    counts: dict[str, list[tuple[str, int]]] = Field(description="Of those, for `count_by`.")
