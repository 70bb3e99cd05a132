from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ssa_core.text import language
from ssa_core.text.capitals import Shape
from ssa_core.text.codes import language_code, same_language
from ssa_core.text.format1 import Format1Language
from ssa_core.text.language import Language
from ssa_core.text.tokens import pieces

_named = cache(Language.named)
CODES = sorted(path.stem for path in Path(language.__file__).parent.glob("data/*"))


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        ("en", "The car's 4-wheel_drive!", "the car 's 4 wheel drive"),
        ("en", "Cafe\u0301 CAFÉ ﬁsh ＣＡＲ Brand™", "café café fish car brand"),
        ("en", "auto\u00admobile zero\u200bwidth", "automobile zero width"),
        ("en", "C++, C#, C♯, .NET and AT&T.", "c++ c# c# .net and at&t"),
        ("en", "H₂O, U.K. and Ph.D.", "h2o uk and phd"),
        ("en", "-5 +3 1,000.5 .5 1e-5 10² ½ 3/4", "-5 3 1000.5 0.5 1e-5 10^2 1/2 3/4"),
        ("en", "1914-1918, pages 3–5, 1990,1991", "1914 1918 pages 3 5 1990 1991"),
        ("en", "$5 or 5%", "$ 5 or 5 %"),
        ("en", "won't can’t isnʼt I'd Model T", "will not can not is not i would model t"),
        ("en", "1990's 1991's 5km 9AM 3rd", "1990s 1991 5 km 9 am 3rd"),
        ("zh", "第1，2章用C++和5％", "第 1 2 章用 c++ 和 5 %"),
        ("ko", "한국의 C++를", "한국 의 c++ 를"),
        ("de", "1.000,5 Maße Masse", "1000.5 maße masse"),
        ("fr", "l’eau à 1 000,5", "l' eau à 1000.5"),
        ("el", "ΉΛΙΟΣ", "ήλιος"),
        ("tr", "Işık İzmir", "ışık izmir"),
        ("uk", "м'ята м’ята мʼята", "м'ята м'ята м'ята"),
        ("hi", "हिन्दी भाषा १२", "हिन्दी भाषा 12"),
        ("zh", "電腦和软件", "电脑 和 软件"),
        ("ko", "학교에서 책을", "학교 에서 책 을"),
        ("th", "แมวกินปลา", "แมว กิน ปลา"),
    ],
)
def test_words(code, text, words):
    assert Language.named(code).split(text) == words.split()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The car's 4-wheel_drive!", "the car s 4 wheel drive"),
        ("كِتَابٌ، قَلَم", "كِتَابٌ قَلَم"),
        ("ﬁsh ＣＡＲ km² Brand™ C++", "fish car km brand c"),
        ("auto\u00admobile zero\u200bwidth", "automobile zero width"),
        ("İzmir l’eau Maße", "izmir l eau masse"),
    ],
)
def test_words_of_format_1(text, words):
    assert Format1Language("en", True).split(text) == words.split()


@pytest.mark.parametrize("code", ["en", "fr", "zh"])
@given(st.text("1２,，﹐.．٫'’s-−+^e²½/ a&#A\u0301", max_size=12))
def test_any_mix_of_digits_and_signs_is_read(code, text):
    tokens = [token for piece in pieces(text) for token in _named(code).tokens(piece)]
    assert all(t.written and t.spelling for t in tokens if t.shape >= Shape.PLAIN)


def test_stems_stay_those_of_stored_models():
    terms = Language.named("en-GB").terms("The universities were generously organizing skies")
    assert terms == ["universiti", "generous", "organiz", "sky"]


def test_common_nouns_are_not_stop_words():
    assert len(Language.named("en").terms("computer world year man")) == 4


@pytest.mark.parametrize("code", ["en", "es", "ar", "ro", "fr"])
def test_the_languages_of_the_papers_have_five_pairs_of_content_words(code):
    known = Language.named(code)
    assert known.stemmed
    assert [[len(known.terms(w)) for w in pair] for pair in known.near_synonyms] == [[1, 1]] * 5


@pytest.mark.parametrize("code", CODES)
def test_a_data_file_has_a_stop_list_that_holds_no_number(code):
    stop_words = Language.named(code).stop_words
    assert len(stop_words) >= 20
    assert not any(map(str.isdigit, "".join(stop_words)))


@pytest.mark.parametrize(("code", "words"), [("nb", "bil bilen"), ("nn", "hest hesten")])
def test_both_norwegian_standards_are_stemmed(code, words):
    assert len({*Language.named(code).terms(words)}) == 1


@pytest.mark.parametrize("codes", ["simple en", "no nb", "zh-yue yue", "als gsw", "zh-min-nan nan"])
def test_a_wikis_code_and_the_standard_one_are_one_language(codes):
    assert same_language(*codes.split())
    assert not any(same_language(code, "zh") for code in codes.split())


def test_a_models_code():
    codes = [*map(language_code, ["en-GB", "simple", "zh-yue", "no", "zh-Hant", "roa-tara"])]
    assert codes == ["en", "en", "yue", "no", "zh", "roa-tara"]
