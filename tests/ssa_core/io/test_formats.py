import json
import os
import sys
import zipfile

import docx
import openpyxl
import pandas as pd
import pypdf
import pytest
from matplotlib.figure import Figure

from ssa_core.errors import FileError, MissingExtraError
from ssa_core.evaluation.ratings import read_ratings
from ssa_core.io import formats
from ssa_core.io.documents import read_documents
from ssa_core.io.sheets import Layout

RATED = pd.DataFrame({"word1": ["car", 1990], "word2": ["two\nlines", "noon"], "score": [3.5, 2]})


def texts(path):
    return [text for _, text in read_documents(path)]


@pytest.mark.parametrize(("ending", "engine"), [("xlsx", "openpyxl"), ("ods", "odf")])
def test_a_workbooks_sheets(tmp_path, ending, engine):
    with pd.ExcelWriter(path := tmp_path / f"a.{ending}", engine) as book:
        RATED[:1].to_excel(book, sheet_name="First", index=False)
        RATED.to_excel(book, sheet_name="All", index=False, startrow=2, startcol=1)
    with pytest.warns(UserWarning, match="only the sheet 'First' is read; --sheet chooses 'All'"):
        assert len(read_ratings(path).pairs) == 1
    for sheet in "all", "2":
        rated = read_ratings(path, Layout(sheet=sheet))
        assert (rated.pairs, [*rated.values]) == (
            [("car", "two\nlines"), ("1990", "noon")],
            [3.5, 2],
        )
    with pytest.raises(FileError, match="no sheet 'x': it has 'First', 'All'"):
        read_ratings(path, Layout(sheet="x"))


def test_word_gives_its_tables_too(tmp_path):
    document = docx.Document()
    document.add_paragraph("A tiger.")
    document.add_table(1, 2).cell(0, 1).text = "A lion."
    document.save(tmp_path / "a.docx")
    assert [*read_documents(tmp_path)] == [("a", "A tiger.\nA lion.")]


def test_a_stray_cell_far_out_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["CA1048576"] = "car"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(FileError, match="reaches to the cell CA1048576"):
        read_ratings(tmp_path / "a.xlsx")


def test_a_pdf(tmp_path):
    figure = Figure()
    figure.text(0.1, 0.5, "A tiger hunts")
    figure.savefig(tmp_path / "a.pdf")
    assert texts(tmp_path / "a.pdf") == ["A tiger hunts"]


def test_html_gives_what_a_reader_sees(tmp_path):
    page = "<title>Cats</title><style>p {}</style><p>Ti<b>ger</b>\n&amp;<br>lion<!-- x -->"
    (tmp_path / "a.html").write_text(page + "<script>y</script>")
    assert [*read_documents(tmp_path)] == [("Cats", "Tiger &\nlion")]


@pytest.mark.parametrize(
    "content", ['["a", "b"]', '[{"text": "a"},\n {"Body": "b"}]', '{"text": "a"}\n{"text": "b"}\n']
)
def test_json(tmp_path, content):
    (tmp_path / "a.json").write_text(content)
    assert texts(tmp_path / "a.json") == ["a", "b"]


def test_a_scan_is_refused_alone_and_named_in_a_folder(tmp_path):
    writer = pypdf.PdfWriter()
    writer.add_blank_page(100, 100)
    writer.write(tmp_path / "scan.pdf")
    (tmp_path / "a.txt").write_text("tiger")
    with pytest.raises(FileError, match="a PDF with no text"):
        texts(tmp_path / "scan.pdf")
    with pytest.warns(UserWarning, match="left out: .*scan.pdf is a PDF with no text"):
        assert texts(tmp_path) == ["tiger"]


@pytest.mark.parametrize(("name", "library"), [("a.pdf", "pypdf"), ("a.docx", "mammoth")])
def test_a_missing_extra_is_named(tmp_path, monkeypatch, name, library):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(MissingExtraError, match=r"the (PDF|Word file) .*\[documents\]"):
        texts(tmp_path / name)


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.xlsx", "a.ods", "a.json"])
def test_a_broken_file_gets_one_line(tmp_path, name):
    (tmp_path / name).write_text("[" * 100_000)
    with pytest.raises(FileError, match="read"):
        (read_ratings if name in ("a.xlsx", "a.ods") else texts)(tmp_path / name)


def test_a_zip_has_a_limit_on_its_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MAX_UNPACKED", 1 << 20)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * (2 << 20))
    with pytest.raises(FileError, match="unpacks to over 1 MB"):
        texts(tmp_path / "a.docx")


def test_markdown_that_is_nested_past_the_parsers_limit_is_kept(tmp_path):
    (tmp_path / "a.md").write_text("> " * 500 + "tiger\n\nlion")
    assert texts(tmp_path)[0].endswith("tiger\n\nlion")


def test_a_skipped_folder_is_named(tmp_path, monkeypatch):
    def scandir(path):
        if path.endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return usual(path)

    (tmp_path / "locked").mkdir()
    (tmp_path / "linked").symlink_to(tmp_path / "locked")
    (tmp_path / "a.txt").write_text("tiger")
    (tmp_path / "package.json").write_text(json.dumps({"name": "x"}))
    usual = os.scandir
    monkeypatch.setattr(os, "scandir", scandir)
    with pytest.warns(UserWarning, match="left out") as caught:
        assert texts(tmp_path) == ["tiger"]
    said = " ".join(str(warning.message) for warning in caught)
    assert all(name in said for name in ("linked is a link", "locked is left out", "package.json"))
