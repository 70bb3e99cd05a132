import pytest

from ssa_core.errors import FileError
from ssa_core.io.documents import read_documents


def test_markdown_gives_its_prose_and_its_title(tmp_path):
    source = "# The Title\n\nSome *st*ress, a [link](http://x.org/y).\n\n```\ncode\n```\n"
    (tmp_path / "a.md").write_text(source)
    (tmp_path / "b.md").write_text("---\ntitle: 'Front'\n---\n![image](z.png) Text\n")
    (first, a), (second, b) = read_documents(tmp_path)
    assert (first, second) == ("The Title", "Front")
    assert (a, b.strip()) == ("The Title\nSome stress, a link.", "Text")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"text": "a"}\n[1]\n', "line 2: not a JSON object"),
        (b'{"title": "a", "words": "b"}\n', "its fields are 'title', 'words'"),
        (b'{"text": "caf\xe9"}\n', "--encoding"),
    ],
)
def test_a_bad_line_is_named(tmp_path, content, cause):
    (tmp_path / "a.jsonl").write_bytes(content)
    with pytest.raises(FileError, match=cause):
        list(read_documents(tmp_path / "a.jsonl"))
