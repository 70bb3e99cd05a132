"""Words are found as people type them."""

import unicodedata

import pytest

import ssa_core
from ssa_core.text.language import Language
from tests.support import dumps
from tests.support.running import build, built

TYPED = {
    "es": ("El pájaro canta junto al niño", {"pájaro": ["pajaro", "PÁJAROS"], "niño": ["nino"]}),
    "ro": ("Un pește înoată lângă țărm", {"pește": ["peşte"], "țărm": ["ţărm", "tarm"]}),
    "fr": (
        "L'élève ouvre son cœur",
        {"élève": ["l’élève", "d'eleve", "quoiqu'élève"], "cœur": ["coeur"]},
    ),
    "ar": ("الملك يقرأ كتاب", {"الملك": ["ملك", "المَلِك"], "كتاب": ["الكتاب", "كِتَاب"]}),
    "hi": ("हिन्दी एक भाषा है", {"हिन्दी": ["हिन्दी।"]}),
    "ja": ("東京で音楽を聴く", {"音楽": ["「音楽」"]}),
    "zh": ("我们在北京学习音乐", {"北京": ["北京。"]}),
}


@pytest.mark.parametrize("code", TYPED)
def test_each_way_to_type_a_word_finds_it(tmp_path, code):
    sentence, forms = TYPED[code]
    pages = {f"P{n}": f"{sentence} [[C{n % 2}]]. " * 5 for n in range(4)}
    model = built(dumps.write(tmp_path / "wiki.xml", dumps.xml(pages, language=code)))
    for word, others in forms.items():
        assert [found.frequency for found in model.words(word)] == [20]
        for other in [*others, unicodedata.normalize("NFD", word)]:
            assert model.words(other) == model.words(word), other


def test_a_bare_spelling_is_its_own_word_only_if_people_write_it(tmp_path):
    """The stems of "annee" and "anne" are the same, and so are those of "armee" and "arme"."""
    text = "Anne passe une année à l'armée avec une arme. Sa tâche fait une tache. [[Paris]] "
    pages = {f"P{n}": text * 5 for n in range(4)}
    model = built(dumps.write(tmp_path / "wiki.xml", dumps.xml(pages, language="fr")))
    assert model.words("annee armee") == model.words("année armée")
    words = "Anne année arme armée tâche tache"
    assert [word.spelling for word in model.words(words)] == words.split()


def test_a_code_that_is_not_the_dumps_own_is_pointed_out(tmp_path, capsys):
    dump = dumps.write(tmp_path / "wiki.xml", dumps.xml({"A": "un [[pește]] " * 9}, language="ro"))
    assert built(dump, "--language", "es").languages[0] == "es"
    assert "says that it is in 'ro', but is read as 'es'" in capsys.readouterr().err


def test_a_language_with_no_data_file_gets_its_stop_list_from_the_dump(tmp_path):
    """Two words are everywhere. So is the wiki's subject, "Zeme", but that has a capital."""
    pages = {
        f"P{n}": " ".join(f"ka [[w{n}x{m}]] tu Zeme v{m}y{n}." for m in range(9)) for n in range(9)
    }
    model = built(dumps.write(tmp_path / "wiki.xml", dumps.xml(pages, language="xx")))
    assert model.manifest.language.stop_words == ["ka", "tu"]
    assert [word.spelling for word in model.words("ka Zeme tu")] == ["Zeme"]


@pytest.mark.large
def test_the_counted_stop_list_of_real_text_is_mostly_function_words(data, tmp_path):
    dump = next((data / "corpora").glob("eswiki*.xml.bz2"))
    assert build(dump, "--language", "xx", "--model", tmp_path / "m") == 0
    counted = {*ssa_core.load(tmp_path / "m").manifest.language.stop_words}
    assert {"de", "en", "y", "la", "con"} <= counted
    assert len(counted & {*Language.named("es").stop_words}) > 0.7 * len(counted)
