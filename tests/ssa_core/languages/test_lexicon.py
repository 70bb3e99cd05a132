import pytest

from ssa_core.languages.lexicon import known_pairs, read_lexicon


@pytest.mark.parametrize("content", ["en,xx\ntiger,tigre\n", "XX;EN\ntigre;tiger\n"])
def test_a_header_of_language_codes_settles_the_order(tmp_path, model, foreign_model, content):
    (tmp_path / "lexicon.csv").write_text(content)
    assert read_lexicon(tmp_path / "lexicon.csv", model, foreign_model) == [("tiger", "tigre")]


@pytest.mark.parametrize(
    ("text", "known"),
    [("tiger", 1), ("The Tiger", 1), ("« tiger »", 1), ("tiger lion", 0), ("the", 0), ("qqq", 0)],
)
def test_an_entry_is_one_known_word(model, text, known):
    assert known_pairs([(text, "lion")], model, model) == [(*model.words("tiger lion"),)] * known
