import csv
import io

import pytest
from selectolax.lexbor import LexborHTMLParser

pytestmark = pytest.mark.filterwarnings("always::UserWarning")

HUNT, SUM = "What do tigers hunt?", "What is 2 + 3?"
ANSWERS = ("Ann", "prey in the jungle", "5"), ("Bo", "a piano", "6"), ("Cy", "", "five")
KEYS = "prey in the jungle | fish", "5"


@pytest.fixture
def sheet(tmp_path):
    def write(*rows, name="in.csv"):
        with (tmp_path / name).open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        return tmp_path / name

    return write


def table(out):
    return [*csv.DictReader(io.StringIO(out))]


def grades(out):
    cells = (
        row[name]
        for row in table(out)
        for name in row
        if name.endswith("suggested grade") and "total" not in name
    )
    return [round(float(cell)) for cell in cells if cell]


def test_every_layout_of_a_quiz_gives_the_same_grades(ssa, sheet):
    keys = (
        "--keys",
        sheet(
            ("question", "key"),
            (HUNT, "prey in the jungle"),
            (HUNT, "fish"),
            (SUM, 5),
            name="keys.csv",
        ),
    )
    long = [
        (who, *own) for who, *said in ANSWERS for own in zip((HUNT, SUM), KEYS, said, strict=True)
    ]
    numbered = (
        "Name",
        "Question 1",
        "Response 1",
        "Right answer 1",
        "Question 2",
        "Response 2",
        "Right answer 2",
    )
    layouts = [
        ([("student", "question", "key", "answer"), *long], ()),
        ([("student", "question", "answer"), *((a, b, d) for a, b, _, d in long)], keys),
        ([("Who", HUNT, SUM), ("Answer key", *KEYS), *ANSWERS], ()),
        ([("Who", HUNT, SUM), *ANSWERS], keys),
        ([numbered, *((w, HUNT, a, KEYS[0], SUM, b, KEYS[1]) for w, a, b in ANSWERS)], ()),
    ]
    for rows, flags in layouts:
        code, out, err = ssa("grade", sheet(*rows), "--scale", "0,2", *flags)
        assert (code, grades(out), "warning" in err) == (0, [2, 2, 0, 0, 0, 2], False), rows[0]


def test_a_quiz_export_is_marked_and_graded_again(ssa, sheet, tmp_path):
    rows = (
        ("Who", HUNT, f"{HUNT} [Score]"),
        ("KEY", KEYS[0], ""),
        ("A", "prey", "3.00 / 4"),
        ("B", "Prey.", "-- / 4"),
        ("C", "car", "0 / 4"),
        ("D", "fish", "4 / 4"),
    )
    assert ssa("grade", sheet(*rows), "-o", tmp_path / "out.csv")[0] == 0
    code, out, err = ssa("grade", tmp_path / "out.csv")
    assert (code, "warning" in err, "Fitted to 3 marks" in err) == (0, False, True)
    assert [row["total suggested grade"] for row in table(out)][1:3] == ["3.000000"] * 2
    assert (out.count("covers"), out.count("earlier ")) == (1, 2)


def test_marks_are_kept_and_no_answer_gets_the_lowest_grade(ssa, sheet):
    marked = ("tigers hunt prey", 5), ("tigers hunt", 3.5), ("a lion", 4)
    rows = ("answer", "grade"), *marked, ("NO ANSWER", ""), ("tigers", "")
    for flags, lowest in ((), 0), (("--scale", "1,6"), 1), (("--measure", "ssa"), 3.5):
        _, out, err = ssa("grade", sheet(*rows), "--key", "tigers hunt their prey", *flags)
        assert [float(row["suggested grade"]) for row in table(out)][:4] == [5, 3.5, 4, lowest]
        assert "Left out of the fit" in err
        assert ("would help most for line 6" in err) == ("--measure" not in flags)


def test_a_named_measure_gives_its_plain_score(ssa, sheet, model):
    out = ssa("grade", sheet(("key", "answer"), ("a tiger hunts", "a lion")), "--measure", "ssa")[1]
    assert [*table(out)[0].values()][2:] == [f"{model.score('a tiger hunts', 'a lion'):.6f}"]


def test_a_key_of_points_is_its_own_scale(ssa, sheet):
    key = "tigers hunt (3 marks); trucks need fuel (1 mark)"
    (row,) = table(ssa("grade", sheet(("id", "answer"), (1, "Tigers hunt")), "--key", key)[1])
    assert [*row.values()][3:6] == ["3.000000", "tigers hunt", "trucks need fuel"]
    scaled = ssa(
        "grade", sheet(("id", "answer"), (1, "Tigers hunt")), "--key", key, "--scale", "0,8"
    )
    assert grades(scaled[1]) == [6]
    code, _, err = ssa("grade", sheet(("answer", "mark"), ("tiger", 5)), "--key", key)
    assert (code, "line 2: expected a mark within the question's 0,4" in err) == (1, True)


def test_questions_that_differ_in_a_sign_have_their_own_keys(ssa, sheet):
    keys = sheet(("question", "key"), ("2+3?", 5), ("2*3?", 6), name="keys.csv")
    rows = ("question", "answer"), ("2 + 3", 6), ("2 * 3", 6)
    assert grades(ssa("grade", sheet(*rows), "--keys", keys, "--scale", "0,1")[1]) == [0, 1]


def test_a_question_without_a_key_is_named(ssa, sheet):
    keys = sheet(("question", "key"), (HUNT, "prey"), name="keys.csv")
    code, _, err = ssa(
        "grade", sheet(("question", "answer"), (HUNT, "a"), (SUM, 5)), "--keys", keys
    )
    assert (code, f"line 3: {SUM!r} has no key" in err) == (1, True)
    code, _, err = ssa("grade", sheet(("Who", HUNT, SUM), *ANSWERS), "--keys", keys)
    assert (code, f"{SUM!r} is not used, since it has no key" in err) == (0, True)


def test_the_page_shows_what_to_look_at_first_and_text_stays_text(ssa, sheet, tmp_path):
    rows = ("id", "answer"), ("<i>", "tigers hunt"), ("b", "<script>tigers</script> do not hunt")
    page = tmp_path / "review.html"
    assert ssa("grade", sheet(*rows), "--key", "tigers hunt", "--html", page)[0] == 0
    tree = LexborHTMLParser(page.read_text())
    assert not tree.css("script, i")
    assert tree.css_first("tbody p").text() == rows[2][1]
    assert [node.text() for node in tree.css("tbody .flag")] == ["denies the key"]
    assert ssa("grade", sheet(*rows), "--key", "tiger", "--html", sheet(*rows))[0] == 2
