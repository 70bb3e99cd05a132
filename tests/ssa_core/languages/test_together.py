import math

import numpy as np
import pytest

from ssa_core.errors import MissingExtraError, UnknownWordError, UsageError
from ssa_core.evaluation.combinations import by_size, each_combination
from ssa_core.evaluation.metrics import spearman
from ssa_core.languages import apertium
from ssa_core.languages.apertium import Apertium
from ssa_core.languages.together import Together
from ssa_core.languages.translators import Lexicon, Parallel
from tests.support import dumps
from tests.support.running import built
from tests.support.wikis import foreign, lexicon


@pytest.fixture(scope="module")
def translator(model, foreign_model):
    return Lexicon([*lexicon(), ("band", foreign("brakes"))], model, foreign_model)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("pair", [("tiger", "lion"), ("tiger hunting", "lion cub")])
def test_eq_26(model, foreign_model, translator, pair, weighted):
    result = Together(model, [(foreign_model, translator)], weighted=weighted).score(*pair, "ssa")
    scores = {"en": model.score(*pair), "xx": foreign_model.score(*map(foreign, pair))}
    weights = [math.log(m.manifest.counts.manual_links) ** weighted for m in (model, foreign_model)]
    assert result.scores == scores
    assert result.score == pytest.approx(np.average([*scores.values()], weights=weights))


def test_a_lexicon_chooses_the_senses_of_a_pair_together(translator):
    pairs = [("bands", "violin"), ("truck", "band"), ("truck", "zzyzx")]
    expected = [("band", "violin"), ("truck", "brakes")]
    assert translator.translate(pairs) == [*(tuple(map(foreign, p)) for p in expected), None]


def test_a_language_that_lacks_a_word_is_left_out_and_named(model, foreign_model):
    parallel = Parallel([(("Tiger", "lion"), ("zz", foreign("lion")))])
    together = Together(model, [(foreign_model, parallel)])
    lacking, untranslated = together.score_many([("lion", "tiger"), ("car", "road")])
    assert lacking.score == model.score("lion", "tiger")
    assert lacking.left_out == {"xx": f"the model lacks a word of {foreign('lion')} | zz"}
    assert untranslated.left_out == {"xx": "no translation"}
    with pytest.raises(UnknownWordError, match="no language can score"):
        together.score("zz", "car", unknown="error")


def test_eq_25_to_28():
    ratings, en, es, ro = np.random.default_rng(0).random((4, 20))
    results = each_combination({"en": en, "es": es, "ro": ro}, ratings, "es")
    assert [*results] == [("es",), ("es", "en"), ("es", "ro"), ("es", "en", "ro")]
    of_two = (spearman(es + en, ratings) + spearman(es + ro, ratings)) / 2
    assert by_size([results])[2].spearman == pytest.approx(of_two)


def test_apertium_keeps_each_text_apart_and_goes_through_a_third_language():
    try:
        direct, indirect = Apertium.between("en", "es"), Apertium.between("en", "fr")
    except MissingExtraError as error:
        pytest.skip(str(error))
    pairs = [("the red", "house"), ("dog\n^[cat]$ \\", "")]
    (_, house), (dog, empty) = direct.translate(pairs)
    assert (house.lower(), dog.lower().split()[0], empty) == ("casa", "perro", "")
    assert indirect.translate(pairs)[0][1].lower() == "maison"
    with pytest.raises(MissingExtraError, match="no mode for 'en' to 'xx'"):
        Apertium.between("en", "xx")
    direct.check_direction("en", "es")
    with pytest.raises(UsageError, match="the wrong way"):
        direct.check_direction("es", "en")


def test_apertiums_codes_of_three_letters_are_known_for_any_language(monkeypatch):
    modes = ["swe-nob", "nob-nno", "deu-eng", "hbs-slv"]
    monkeypatch.setattr(apertium, "installed_modes", lambda: modes)
    pairs = [("sv", "no"), ("sv", "nn"), ("de", "en"), ("hr", "sl")]
    found = [" ".join(Apertium.between(*pair).modes) for pair in pairs]
    assert found == ["swe-nob", "swe-nob nob-nno", "deu-eng", "hbs-slv"]


def test_a_translator_gets_the_accents_that_were_not_typed(tmp_path, model):
    class Echo:
        def translate(self, pairs):
            return pairs

    pages = {f"P{n}": f"El pájaro canta música [[C{n % 2}]]. " * 5 for n in range(4)}
    spanish = built(dumps.write(tmp_path / "wiki.xml", dumps.xml(pages, language="es")))
    typed = "Pajaro", "la musica canta, ¿no?"
    assert Together(spanish, [(model, Echo())]).translate([typed]) == {
        "es": [typed],
        "en": [("Pájaro", "la música canta, ¿no?")],
    }
    parallel = Parallel([(typed, ("bird", "music"))])
    assert Together(spanish, [(model, parallel)]).translate([typed])["en"] == [("bird", "music")]
