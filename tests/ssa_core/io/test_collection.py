import pytest

from ssa_core.io.collection import read_collection


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "a car, a road\n\nthe tiger\n"),
        ("a.csv", 'id,text\n1,"a car, a road"\n2,the tiger\n'),
        ("a.jsonl", '{"text": "a car, a road"}\n{"text": "the tiger"}\n'),
    ],
)
def test_kinds_of_collection(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert [text for _, text in read_collection(tmp_path / name)] == ["a car, a road", "the tiger"]


def test_a_spreadsheets_empty_rows_do_not_hide_its_columns(tmp_path):
    (tmp_path / "sheet.csv").write_text("title,text\nA,the car\nB,the tiger\n" + ",\n" * 20)
    assert [*read_collection(tmp_path / "sheet.csv")] == [("A", "the car"), ("B", "the tiger")]


def test_a_folders_other_files_are_named(tmp_path):
    for name in ("a.txt", "b.png", "c.zip"):
        (tmp_path / name).write_text("lion")
    with pytest.warns(UserWarning, match="left out b.png and 1 more"):
        assert [*read_collection(tmp_path)] == [("a", "lion")]
