import json
import os
import re

import pytest

import ssa_core
from jobs.dumps.documents import Documents
from tests.support.running import build, built, tables


@pytest.fixture(scope="module")
def texts(pages):
    """The made-up wiki with no markup, and so no links."""
    articles = {title: text for title, text in pages.items() if not text.startswith("#")}
    return {t: re.sub(r"\[\[|\]\]|\{\{.*?\}\}", "", text) for t, text in articles.items()}


def json_lines(path, texts):
    path.write_text("".join(json.dumps({"title": t, "text": x}) + "\n" for t, x in texts.items()))
    return path


def test_a_folder_and_json_lines_give_one_model_whose_concepts_are_titles(texts, tmp_path):
    (tmp_path / "notes/below").mkdir(parents=True)
    for number, (title, text) in enumerate(texts.items()):
        name = f"below/{title}.txt" if number % 2 else f"{title}.md"
        (tmp_path / "notes" / name).write_text(text, "utf-16" if number % 3 else "utf-8")
    first, second = built(tmp_path / "notes"), built(json_lines(tmp_path / "notes.jsonl", texts))
    assert tables(first.path) == tables(second.path)
    assert first.manifest.counts.added_links > len(texts)
    assert {title for title, _ in first.profile("tiger", measure="ssa-n")} <= texts.keys()
    assert first.score("tiger", "lion") > first.score("tiger", "guitar")


def test_concepts_can_come_from_another_model(texts, model, tmp_path):
    untitled = {f"Note {n}": text for n, text in enumerate(texts.values())}
    path = json_lines(tmp_path / "notes.jsonl", untitled)
    titles = {t for t, _ in built(path, "--concepts-from", model.path).profile("car", 5, "ssa-n")}
    assert len(titles) == 5
    assert titles <= {*model.store.titles()}


@pytest.mark.large
def test_a_wiki_without_links_gives_a_usable_model(data, tmp_path):
    assert (
        build(data / "corpora/arwiki-nolinks-multistream.xml.bz2", "--model", tmp_path / "m") == 0
    )
    model = ssa_core.load(tmp_path / "m")
    assert model.score("الملك", "الأمير") > model.score("الملك", "الماء")
    assert model.score("مَلِك", "الملك") == 1


@pytest.mark.parametrize("line", ["tiger lion\n", "тигр лев\n"])
@pytest.mark.slow
def test_a_document_over_the_limit_stops_the_build_and_is_named(tmp_path, capsys, line):
    (tmp_path / "corpus.txt").write_text(line * 1_600_000, "utf-8")
    assert build(tmp_path / "corpus.txt", "--model", tmp_path / "m") == 1
    assert re.search("corpus.txt is over the limit of 16 MB.*split it", capsys.readouterr().err)


def test_only_a_change_of_the_documents_makes_a_new_version(tmp_path):
    def version():
        return Documents.at("notes", str(tmp_path), "utf-8").version

    (tmp_path / "a.txt").write_text("tiger")
    first = version()
    (tmp_path / "model").mkdir()
    os.utime(tmp_path, (2e9, 2e9))
    assert version() == first
    (tmp_path / "a.txt").rename(tmp_path / "b.txt")
    assert version() != first
