import pytest

from ssa_core.languages.lexicon import read_lexicon


@pytest.mark.parametrize("content", ["en,xx\ntiger,tigre\n", "XX;EN\ntigre;tiger\n"])
def test_a_header_of_language_codes_settles_the_order(tmp_path, model, foreign_model, content):
    (tmp_path / "lexicon.csv").write_text(content)
    assert read_lexicon(tmp_path / "lexicon.csv", model, foreign_model) == [("tiger", "tigre")]
