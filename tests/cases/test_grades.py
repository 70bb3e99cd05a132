"""Answers as students type them, and things that only resemble the key."""

import random
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from ssa_core.apps.grading import Flag, assess
from ssa_core.apps.grading.page import MEANINGS
from tests.support import dumps
from tests.support.running import built

KINDS = {
    "planet rings orbit telescope sky": "Saturn, Uranus, Mars, Venus, Jupiter",
    "city capital river streets museum": "Paris, Lyon, London, Marseille",
    "wrote plays poems stage verse": "William Shakespeare, William Wordsworth, Charles Dickens",
    "gas plants breathe air leaves": "carbon dioxide, carbon monoxide, oxygen, nitrogen",
    "coast continent land trade ships": "Africa, South Africa, Pacific Ocean, Atlantic Ocean",
}
ALIASES = {"carbon dioxide": "CO2", "Pacific Ocean": "Pacific"}

# A key, the answers that are right, and those that earn nothing.
THINGS = [
    ("Paris", ["paris", "It is Paris", "Pariss"], ["Lyon", "lyon", "Marseille", "a city"]),
    ("Saturn [1]; Uranus [1]", ["Uranus and Saturn"], ["Mars and Venus"]),
    (
        "William Shakespeare",
        ["Shakespeare", "shakespeare", "W. Shakespeare", "Shakespeare, William"],
        ["William Wordsworth", "William", "Charles Shakespeare", "Dickens"],
    ),
    ("Shakespeare", ["William Shakespeare"], ["Wordsworth"]),
    ("carbon dioxide", ["CO2"], ["carbon monoxide", "oxygen", "dioxide"]),
    ("the Pacific Ocean", ["Pacific"], ["Atlantic Ocean", "Ocean"]),
    ("Africa", [], ["South Africa"]),
    ("South Africa", [], ["Africa"]),
    ("The capital is Paris", [], ["The capital is Lyon"]),
    ("Plants breathe oxygen", [], ["Plants breathe nitrogen"]),
    ("Newton's third law", ["Newton's 3rd law"], ["Newton's second law"]),
    ("It shows the behaviour", ["It shows the behavior"], []),
    ("It has 8 rings", [], ["It has 6 rings"]),
]
TYPED = [
    ("-12", ["\uff0d12", "\ufe6312", "–12", "—12", "\u201012", "minus 12"], ["12"]),
    ("12", ["１２"], ["\uff0d12"]),
    ("0.015625", ["0.015 625"], ["0.015"]),
    (
        "12500",
        ["12\u2009500", "12'500", "12’500", "1.25 X 10^4", "1.25·10⁴", "1.25*10**4"],
        ["125"],
    ),
    ("0.0042", ["4.2*10^(-3)", "4.2 × 10^{-3}", "4.2 x 10<sup>-3</sup>"], ["4.2*10^3"]),
    ("100000", ["10^5", "10⁵"], ["105"]),
    ("50 percent", ["50%", "50 per cent", "50％", "0.5"], ["5%"]),
    (
        "It doesn't orbit the planet",
        ["It doesn‘t orbit the planet", "It doesn´t orbit the planet"],
        [],
    ),
    ("It orbits the planet", [], ["It doesn‘t orbit the planet", "It doesn`t orbit the planet"]),
    (
        "<strong>Jupiter</strong>",
        ["Jupiter", '<p dir="ltr">Jupiter&nbsp;</p>'],
        ["<strong>Mars</strong>"],
    ),
    ("x<b", ["<p>x &lt; b</p>"], ["x>b"]),
    ("5 mW", ["5mW", "5 mw"], ["5 MW"]),
    ("5 MW", [], ["5 mW", "5 mw"]),
    ("5 mW", ["5 milliwatts"], ["5 megawatts"]),
    ("5 m", ["5 metres"], ["5 minutes", "5 miles"]),
    ("60 km/h", ["60 kph"], ["60 km"]),
    ("$3.50", ["3.50 dollars"], []),
    ("3 million", ["3,000,000", "3.000.000", "3e6"], ["3"]),
    ("9:3:3:1", ["9 : 3 : 3 : 1"], ["9:3:1", "1:3:3:9"]),
    ("1066", [], ["1066 BC"]),
    ("Fe2+", ["Fe²⁺", "Fe<sup>2+</sup>"], ["Fe3+"]),
    ("Paris", [], ["<s>Paris</s> Lyon"]),
    ("8 MB", [], ["8 Mb"]),
    ("5 kg", ["5 Kg", "5 KG"], []),
    ("5 mL", ["5 ml"], ["5 ML"]),
    ("Aa", ["aA"], ["AA", "aa"]),
    ("Both parents are Aa", [], ["Both parents are AA"]),
    ("CO", [], ["Co"]),
    ("H2O", ["h2o", "H<sub>2</sub>O"], []),
    ("F = GMm/r^2", [], ["F = gmm/r^2"]),
]


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    rng, pages = random.Random(0), {}
    for words, names in KINDS.items():
        for name in names.split(", "):
            links = [f"[[{own}]]" for own in names.split(", ")]
            links += [f"[[{name}|{ALIASES[name]}]]"] * 3 if name in ALIASES else []
            sentences = (
                f"The {' '.join(rng.sample(words.split(), 3))} of {rng.choice(links)} is known."
                for _ in range(30)
            )
            pages[name[0].upper() + name[1:]] = " ".join(sentences)
    return built(dumps.write(tmp_path_factory.mktemp("school") / "a.xml", dumps.xml(pages)))


def misgraded(model, key, right, wrong):
    scores = [found.score for found in assess(model, [*right, *wrong], key)]
    pairs = zip([*right, *wrong], scores, strict=True)
    return [(a, s) for a, s in pairs if (s < 0.9 if a in right else s > 0.1)]


@pytest.mark.parametrize(("key", "right", "wrong"), THINGS + TYPED)
def test_right_and_wrong(school, key, right, wrong):
    assert misgraded(school, key, right, wrong) == []


@pytest.mark.large
def test_with_a_real_model(large_model):
    assert [fault for case in THINGS + TYPED for fault in misgraded(large_model, *case)] == []


def test_half_of_a_list_earns_half_and_says_why(school):
    (found,) = assess(school, ["Saturn and Mars"], "Saturn [1]; Uranus [1]")
    assert (found.score, found.misses) == (pytest.approx(0.5, abs=0.1), ["Uranus"])
    assert found.flags == [Flag.OTHER_THING]


def test_a_wrong_answer_gains_nothing_from_others_who_gave_it(school):
    found = assess(school, ["Paris, not Lyon", "Paris near Lyon", "Lyon"], "Paris")
    assert found[-1].score == 0


def test_the_page_is_for_a_teacher(ssa, school):
    ssa(f"grade form-export.csv --scale 0,2 --html r.html --model {school.path}")
    page = LexborHTMLParser(Path("r.html").read_text())
    rows = page.css_first("article").css("tbody tr")
    grades = {row.css_first("bdi").text(): row.css_first(".grade").text() for row in rows}
    assert (grades["Ann Lee"], grades["Bo Chan"]) == ("2 of 2", "0 of 2")
    assert MEANINGS[Flag.OTHER_THING] in page.css_first("dl").text()
    assert MEANINGS.keys() == {*Flag}


def test_a_workbook_of_whole_scores_is_graded_the_same_again(ssa):
    ssa("grade student-max.csv --key 1969 --scale 0,5 -o a.xlsx")
    _, out, error = ssa("grade a.xlsx --key 1969 --scale 0,5")
    assert ("Fitted" in error, out.count("1.000000,5.000000")) == (False, 2)


def test_marks_in_the_graded_sheet_survive_the_first_command(ssa):
    Path("a.csv").write_text("answer,grade\n1969,\n1968,\n")
    line = "grade a.csv --key 1969 --scale 0,5 -o g.csv"
    assert [ssa(line)[0] for _ in range(2)] == [0, 0]
    Path("g.csv").write_text(marked := Path("g.csv").read_text().replace("1968,,", "1968,2,"))
    assert ("has marks that a.csv lacks" in ssa(line)[2], Path("g.csv").read_text()) == (
        True,
        marked,
    )


def test_a_doubtful_name_is_flagged(school):
    assert assess(school, ["Mars, Saturn"], "Saturn")[0].flags == [Flag.SEVERAL]
    questions = "", "Who is it?", "Which country is it?"
    found = [assess(school, ["Leone"], "Sierra Leone", asked)[0] for asked in questions]
    assert [(own.score > 0.9, bool(own.flags)) for own in found] == [
        (True, True),
        (True, False),
        (False, True),
    ]
