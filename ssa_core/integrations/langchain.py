"""A retriever over an index, and embeddings, for LangChain."""

from collections.abc import Iterable
from typing import Any, Self

from ssa_core.apps.search import Hit, Hits, Index
from ssa_core.errors import UsageError, needs
from ssa_core.io.documents import Record, field_value
from ssa_core.model import Model, kept_open
from ssa_core.store.folder import Folder

with needs("langchain", "the retriever"):
    from langchain_core.callbacks import (
        AsyncCallbackManagerForRetrieverRun,
        CallbackManagerForRetrieverRun,
    )
    from langchain_core.documents import Document
    from langchain_core.embeddings import Embeddings
    from langchain_core.retrievers import BaseRetriever
    from langchain_core.runnables.config import run_in_executor
    from pydantic import ConfigDict, Field


class SSARetriever(BaseRetriever):
    """Gives the `k` best documents that match `where`. `invoke` takes both too.

    A document's metadata has its fields, and under "ssa" its score and why it matched.
    """

    model_config = ConfigDict(extra="forbid")

    index: Index
    k: int = 4
    where: dict[str, Any] | None = None
    # An index holds only plain values. These are as they were given, by document's number.
    given_metadata: list[dict[str, Any]] = Field(default_factory=list, repr=False)

    @classmethod
    def from_documents(
        cls, documents: Iterable[Document], model: Model | Folder | None = None, **options: Any
    ) -> Self:
        """Indexes the documents. Of those with one id, the last is kept."""
        given, records = [*{own.id or n: own for n, own in enumerate(documents)}.values()], []
        for document in given:
            fields = {str(name).lower(): value for name, value in document.metadata.items()}
            title = field_value(fields.get("title", ""))
            records.append(Record.of(title, document.page_content, document.id or "", fields))
        index = Index.of(kept_open(model), records)
        return cls(index=index, given_metadata=[own.metadata for own in given], **options)

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        top, where = options.get("k", self.k), options.get("where", self.where)
        if strange := options.keys() - {"k", "where", "verbose"}:
            raise UsageError(f"the retriever takes k and where, not {min(strange)}")
        hits = self.index.search(query, top, where=where, plain=True)
        return [self._document(hits, hit) for hit in hits]

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        search = self._get_relevant_documents
        return await run_in_executor(
            None, search, query, run_manager=run_manager.get_sync(), **options
        )

    def _document(self, hits: Hits, hit: Hit) -> Document:
        own = {"title": hit.title, **hit.fields}
        given = self.given_metadata[hit.number : hit.number + 1] or [own]
        why = {"score": hit.score, "parts": hit.parts, "passage": hit.passage}
        why["concepts"] = hits.reasons.concepts(hit)
        id = hit.id
        while not hit.has_id and self.index.count({"id": id}):  # Its number is another's id.
            id = f"#{id}"
        return Document(hit.text, id=id, metadata={**given[0], "ssa": why})


class SSAEmbeddings(Embeddings):
    """`Model.embed`. In a bridge, queries are in its first language and documents in its second."""

    def __init__(self, model: Model | Folder | None = None) -> None:
        self.model = kept_open(model)

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        """A vector for each."""
        return self._vectors(texts, self.model.languages[1])

    def embed_query(self, text: str) -> list[float]:
        """Its vector."""
        return self._vectors([text], self.model.languages[0])[0]

    def _vectors(self, texts: list[str], language: str) -> list[list[float]]:
        """Stores refuse zeros, so a text of stop words alone gets one value on every axis."""
        rows = self.model.embed(texts, language=language)
        rows[~rows.any(axis=1)] = rows.shape[1] ** -0.5
        vectors: list[list[float]] = rows.tolist()
        return vectors
