import pytest
from langchain_core.documents import Document
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_tests.integration_tests import (
    EmbeddingsIntegrationTests,
    RetrieversIntegrationTests,
)

import ssa_core
from ssa_core.apps.search import Index
from ssa_core.integrations.langchain import SSAEmbeddings, SSARetriever
from tests.support.wikis import texts_by_topic

TEXTS = texts_by_topic([4] * 4)
DOCUMENTS = [
    Document(text, metadata={"Topic": topic, "n": n}) for n, (topic, text) in enumerate(TEXTS)
]


class WithModel:
    @pytest.fixture(autouse=True)
    def keep(self, model_folder):
        self.folder = model_folder
        self.index = Index.of(ssa_core.load(model_folder), [text for _, text in TEXTS])


class TestRetriever(WithModel, RetrieversIntegrationTests):
    retriever_constructor = property(lambda _: SSARetriever)
    retriever_constructor_params = property(lambda self: {"index": self.index})
    retriever_query_example = property(lambda _: "tiger")


class TestEmbeddings(WithModel, EmbeddingsIntegrationTests):
    embeddings_class = property(lambda _: SSAEmbeddings)
    embedding_model_params = property(lambda self: {"model": self.folder})


async def test_documents_come_back_with_their_metadata_and_reasons(model):
    retriever = SSARetriever.from_documents(DOCUMENTS, model, k=2)
    first, _ = retriever.invoke("guitar")
    why = first.metadata.pop("ssa")
    assert first.metadata == DOCUMENTS[int(first.id)].metadata
    assert first.metadata["Topic"] == "Music"
    assert why["concepts"] == retriever.index.concepts(
        "guitar", retriever.index.search("guitar")[0]
    )
    assert len(retriever.invoke('-guitar "no such"')) == 2
    assert why["score"] == pytest.approx(sum(why["parts"].values()))
    found = await retriever.ainvoke("guitar tiger", k=3, where={"Topic": "Animals"})
    assert [document.metadata["Topic"] for document in found] == ["Animals"] * 3


def test_a_vector_store(model):
    store = InMemoryVectorStore.from_documents(DOCUMENTS, SSAEmbeddings(model))
    assert {d.metadata["Topic"] for d in store.similarity_search("a truck", 4)} == {"Vehicles"}


def test_a_repeated_id_keeps_its_last_text_and_metadata(model):
    given = [
        Document(text, id=id, metadata={"n": n})
        for n, (id, text) in enumerate([("a", "tiger"), ("a", "guitar"), ("b", "truck")])
    ]
    retriever = SSARetriever.from_documents(given, model, k=1)
    assert [retriever.invoke(query)[0].metadata["n"] for query in ("guitar", "truck")] == [1, 2]


@pytest.mark.parametrize("options", [{"filter": {"n": 1}}, {"where": {"n": {"$gte": 1}}}])
def test_the_options_of_vector_stores_are_refused_not_ignored(model, options):
    with pytest.raises(ssa_core.UsageError, match="where"):
        SSARetriever.from_documents(DOCUMENTS, model).invoke("tiger", **options)
    with pytest.raises(ValueError, match="search_kwargs"):
        SSARetriever.from_documents(DOCUMENTS, model, search_kwargs={"k": 1})


def test_a_number_is_not_given_as_another_documents_id(model):
    documents = [Document("a tiger hunts"), Document("a lion hunts", id="0")]
    found = SSARetriever.from_documents(documents, model).invoke("hunts")
    assert {own.page_content: own.id for own in found} == {
        "a tiger hunts": "#0",
        "a lion hunts": "0",
    }


def test_a_store_takes_a_text_of_stop_words(model):
    from langchain_core.vectorstores import InMemoryVectorStore

    store = InMemoryVectorStore.from_texts(["what is it", "a tiger"], SSAEmbeddings(model))
    assert [store.similarity_search(query, 1)[0].page_content for query in ("is it", "lion")] == [
        "what is it",
        "a tiger",
    ]
