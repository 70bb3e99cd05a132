import pytest

from ssa_core.errors import FileError
from ssa_core.evaluation.ratings import read_ratings
from ssa_core.io.sheets import Layout

CLEAN = "car\tauto\t3.5\ncafé\ttea\t2\nnoon\t1990\t0.25\n"
ROWS = [("car", "auto", 3.5), ("café", "tea", 2), ("noon", "1990", 0.25)]
SAVED = {
    **{f"separator {s!r}": CLEAN.replace("\t", s) for s in ["\t", ",", ";", " ", "   ", " , "]},
    "decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "quoted decimal commas": '"car","auto","3,5"\ncafé,tea,2\nnoon,1990,"0,25"',
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM and header": "\ufeffWord 1\tWORD 2\tHuman (mean)\n" + CLEAN,
    "Excel's Unicode text": CLEAN.encode("utf-16"),
    "titles": "My ratings, 2024\t\t\n\nword1\tword2\tscore\n" + CLEAN,
    "title and no header": "My ratings\n" + CLEAN,
    "comments and empty rows": "# by\tme\tonly\n" + CLEAN.replace("\n", "\n\t\t\n#note\n\n"),
    "other order": "id,score,text2,text1\n1,3.5,auto,car\n2,2,tea,café\n3,0.25,1990,noon\n",
    "unknown names": "mot\tautre\tnote\n" + CLEAN,
    "a row of totals": CLEAN + "Mean\t\t1.9\n",
    "padded quotes": CLEAN.replace("\t", " , ").replace("auto", '"auto"'),
    "rating first": "3.5,car,auto\n2,café,tea\n0.25,noon,1990\n",
}


def read(tmp_path, content, **layout):
    path = tmp_path / "ratings"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    rated = read_ratings(path, Layout(**layout))
    return [(*pair, value) for pair, value in zip(rated.pairs, rated.values, strict=True)]


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_saved_reads_as_the_clean_one(tmp_path, content):
    assert read(tmp_path, content) == ROWS


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ('"Go," he said\tA\t1\n"B\tC\t0\n', [('"Go," he said', "A", 1), ('"B', "C", 0)]),
        ('"one,\ntwo",#1 hit,yes\n#2 hit,b,No', [("one,\ntwo", "#1 hit", 1), ("#2 hit", "b", 0)]),
        ("first,second,3\na,b,1\n", [("first", "second", 3), ("a", "b", 1)]),
    ],
)
def test_texts_that_look_like_syntax(tmp_path, content, rows):
    assert read(tmp_path, content) == rows


def test_tabs_may_have_quotes_of_either_kind_however_late_they_come(tmp_path):
    late = '"open\tb\t1\n"c" d\td\t2\n"two\nlines"\t"say ""e"""\t3\n'
    rows = [('"open', "b", 1), ('"c" d', "d", 2), ("two\nlines", 'say "e"', 3)]
    assert read(tmp_path, CLEAN * 1000 + late) == ROWS * 1000 + rows


@pytest.mark.parametrize(
    ("content", "message", "remedy"),
    [
        (CLEAN.encode("cp1252"), "--encoding", {"encoding": "windows-1252"}),
        ("mot\t2\tnote\n" + CLEAN, "line 1.*--header", {"header": True}),
        (CLEAN.replace("\n", "\t7\n"), "--columns", {"columns": ["1", "2", "3"]}),
        (CLEAN + "a\tb\tn/a\n", "line 4.*'n/a'", None),
        ("car\tauto\t\n" + CLEAN, "line 1", None),
        (CLEAN + "\nlonely\n", "line 5", None),
        ("a,b,1\nc,d,2\ne,f,3,5\n", "line 3: 4 cells", None),
        ("", "no rows", None),
    ],
)
def test_a_problem_is_named_with_its_remedy(tmp_path, content, message, remedy):
    with pytest.raises(FileError, match=message):
        read(tmp_path, content)
    if remedy:
        assert read(tmp_path, content, **remedy) == ROWS


@pytest.mark.parametrize(
    ("name", "columns", "size", "first"),
    [
        ("as-published/MEN_dataset_natural_form_full", "", 3000, "sun"),
        ("as-published/SimLex-999.txt", "", 999, "old"),
        ("as-published/clsr-WS353.csv", "ES.1 ES.2 score", 352, "entrada"),
        ("as-published/msr_paraphrase_test.txt", "", 1725, "PCCW's"),
        ("as-published/rg65_french.txt", "", 65, "corde"),
        ("as-published/sts-test.csv", "6 7 5", 1379, "A girl"),
        ("as-published/ws353-combined.csv", "", 353, "love"),
        ("tune/msrp-train.tsv", "", 4076, "Amrozi"),
        ("tune/stsb-dev.tsv", "", 1500, "A man"),
    ],
)
def test_published_files(data, name, columns, size, first):
    rated = read_ratings(data / "gold" / name, Layout(columns=columns.split()))
    assert len(rated.pairs) == size
    assert rated.pairs[0][0].startswith(first)
