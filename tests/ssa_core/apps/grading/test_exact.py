import pytest
from hypothesis import given
from hypothesis import strategies as st

from ssa_core.apps.grading import Flag, assess, grade


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        (
            "5",
            ["5.0", "+5", "five", "x = 5", "2 + 3 = 5", "It is 5."],
            ["-5", "50", "5 or 6", "not 5"],
        ),
        (
            "4",
            ["4 legs", "4 = x", "It is four."],
            [
                "x > 4",
                "less than 4",
                "4x",
                "4π",
                "4 million",
                "minus 4",
                "- 4",
                "twenty-four",
                "4^2",
                "sqrt(4)",
            ],
        ),
        ("12 cm2", ["12 cm²", "12 cm^2"], ["12 cm"]),
        ("x = 2, y = 3", ["y = 3, x = 2"], ["x = 3, y = 2", "x = 2"]),
        ("x = 3 or x = -3", ["3, -3"], ["3, 3"]),
        ("(2, 3)", ["(2,3)"], ["(3, 2)"]),
        ("a || b", ["a||b"], ["a && b", "b"]),
        ("-5", ["−5", "-5.00"], ["5", "-6"]),
        ("0", ["zero", "0.0"], ["", "no answer", "1"]),
        ("1000", ["1,000", "1 000", "1e3", "1 x 10^3"], ["1.000", "100", "10,000"]),
        ("1/2", ["0.5", ".5", "½", "2/4", "50%", "0,5"], ["1/3", "2", "1/0"]),
        ("1945", ["in 1945"], ["1946", "1945 or 1946"]),
        ("5 kg", ["5kg", "5", "5 kilograms"], ["5 g", "5 grams", "6 kg"]),
        ("B", ["b", "(b)", "B.", "Option B", "b) tiger", "A tiger is B"], ["C", "B or C", "not B"]),
        ("A", ["a", "A because it is"], ["A tiger", "B"]),
        ("A, C", ["C and A", "a c", "AC"], ["A", "A, B, C", "A or C"]),
        (
            "No",
            ["no.", "N", "False", "No, it cannot"],
            ["Yes", "no idea", "yes or no", "tiger", "²", "no clue at all"],
        ),
        ("True", ["T", "yes", "It is true"], ["False", "not true"]),
        ("T", ["true", "t"], ["false", "F"]),
        ("x > y", ["x>y", "y < x"], ["x < y", "x >= y", "x > y + 1"]),
        ("C++", ["c++", "It is C++."], ["C#", "C"]),
        ("2(a + b)", ["2a + 2b", "2*(b+a)"], ["2a + b", "9^9^9^9", "__import__('os')"]),
        ("E = mc^2", ["E=mc²", "mc**2"], ["E = mc", "E = m + c^2"]),
        ("O(n log n)", ["O(nlogn)"], ["O(n)", "O(log n)"]),
        ("H2O", ["H₂O"], ["H2O2", "HO2"]),
        ("2x", ["x*2"], ["2", "2y"]),
    ],
)
def test_such_keys_are_compared_as_what_they_are(model, key, right, wrong):
    answers = [key, *right, *wrong]
    scores = dict(zip(answers, grade(model, answers, key).tolist(), strict=True))
    assert scores == {answer: answer not in wrong for answer in answers}


def test_a_range_is_no_subtraction(model):
    right, wrong = grade(model, ["1939 to 1945", "1940-1946"], "1939-1945")
    assert right > 0.5 > wrong


def test_what_the_question_gave_is_no_solution(model):
    assert grade(model, ["6/8", "0.75"], "3/4", "Simplify 6/8.").tolist() == [0, 1]


def test_the_numbers_of_the_question_are_no_second_guess(model):
    assert grade(model, ["7 times 8 is 56", "7 times 8 is 54"], "56", "7 times 8?").tolist() == [
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("key", "answer", "flag"),
    [
        ("3.14", "3.1416", Flag.CLOSE),
        ("56", "fifty six", Flag.OTHER_FORM),
        ("5 kg", "5", Flag.UNIT),
        ("(x + 1)^2", "x^2 + 2x + 1", Flag.OTHER_FORM),
    ],
)
def test_a_verdict_that_may_be_wrong_is_flagged(model, key, answer, flag):
    assert assess(model, [answer], key)[0].flags == [flag]


TEXTS = st.lists(
    st.sampled_from([*"0159.,/-+^*()=<e% ½²AbxC|[]", "not", "yes", "log", "tiger"]), max_size=9
).map("".join)


@given(TEXTS.filter(str.strip), st.lists(TEXTS, max_size=3))
def test_any_key_is_right_for_itself(model, key, answers):
    own, *others = grade(model, [key, *answers], key)
    assert own == 1
    assert all(0 <= score <= 1 for score in others)
