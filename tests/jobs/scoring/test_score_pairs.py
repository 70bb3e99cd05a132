import gzip

import pytest

from jobs.cli.score_pairs import main
from tests.support import dumps
from tests.support.running import script

ROWS = "car\troad\t3.5\ntiger\ta lion's prey\n"


@pytest.fixture
def score(model_folder, tmp_path, capfd):
    def run(content, *args, name="pairs.tsv"):
        path = dumps.write(tmp_path / name, content)
        code = main([*map(str, ["-q", "-r", "inline", path, "--model", model_folder, *args])])
        return code, *capfd.readouterr()

    return run


@pytest.fixture
def expected(model):
    rows = ROWS.splitlines()
    return "".join(f"{row}\t{model.score(*row.split(chr(9))[:2]):.6f}\n" for row in rows)


def test_rows_keep_their_order_and_cells_on_the_local_runner(model_folder, tmp_path, expected):
    pairs = dumps.write(tmp_path / "pairs [1].tsv", ROWS.encode() * 3000)
    assert script("score_pairs.py", pairs, "--model", model_folder).stdout == expected * 3000


def test_files_as_saved(score, expected):
    assert score(("\n" + ROWS + "\t\n").replace("\n", "\r\n").encode("utf-8-sig"))[1] == expected
    assert score(ROWS.encode("utf-16"))[1] == expected
    assert score(gzip.compress(ROWS.encode()), name="pairs.gz")[1] == expected


def test_an_output_folder_is_never_overwritten(score, tmp_path, expected):
    assert score(ROWS.encode(), "-o", tmp_path / "out")[:2] == (0, "")
    assert score(b"a\tb\n", "-o", tmp_path / "out")[0] == 1
    assert "".join(part.read_text() for part in sorted((tmp_path / "out").iterdir())) == expected


def test_unknown_words_stay_in_the_output(score):
    code, out, err = score(b"car\tzzyzx\n")
    assert (code, out) == (0, "car\tzzyzx\t0.000000\n")
    assert "1 pairs with an unknown word" in err


def test_a_bad_row_is_named_before_the_job_starts(score):
    code, out, err = score(ROWS.encode() + b"no tab\n")
    assert (code, out) == (1, "")
    assert "line 3" in err
