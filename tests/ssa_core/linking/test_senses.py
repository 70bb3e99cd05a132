import pytest

import ssa_core
from tests.support.running import ROOT, built


def titles(model, name):
    return [sense.title for sense in model.senses(name)]


def test_shares_add_up_and_fall(named):
    shares = [share for _, share in named.senses("mercury")]
    assert sorted(titles(named, "mercury")) == ["Mercury (element)", "Mercury (planet)"]
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("HOT DOG", ["Hot dog"]),
        ("hot dogs", ["Hot dog"]),
        ("frankfurter", ["Sausage"]),  # an anchor of a redirect
        ("quicksilver", ["Mercury (element)"]),  # a redirect that nothing links
        ("lonely probe", ["Lonely Probe"]),  # a title that nothing links
        ("Hermes", ["Ben Stone", "Mercury (planet)"]),  # a disambiguation page
        ("quill", ["Ada Quill"]),
        ("cafe noel", ["Café Noël"]),
        ("[[mercury_(planet)#Orbit|it]]", ["Mercury (planet)"]),
        ("[[Quicksilver]]", ["Mercury (element)"]),
        ("[[!!!]]", ["!!!"]),
        ("zzyzx", []),
        ("", []),
        ("?", []),
    ],
)
def test_each_route_leads_to_its_senses(named, name, expected):
    assert sorted(titles(named, name)) == expected


@pytest.mark.slow
def test_the_redirects_and_disambiguation_pages_of_real_dumps(data, tmp_path):
    (dump,) = data.glob("dumps/enwiki-latest-pages-articles1.xml-*")
    (tmp_path / dump.name).symlink_to(dump)
    model = built(tmp_path / dump.name)
    assert titles(model, "AccessibleComputing") == ["Computer accessibility"]
    assert titles(model, "[[AynRand]]") == ["Ayn Rand"]
    assert "Austin, Minnesota" in titles(model, "austin")
    assert model.score("AynRand", "Objectivism") > 2 * model.score("AynRand", "Albedo")


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.senses("tiger"),
        lambda model: model.link("tiger"),
        lambda model: model.find_names([]),
        lambda model: model.neighbors("tiger", kind="concepts"),
    ],
)
def test_format_1_must_be_built_again(call):
    with pytest.raises(ssa_core.ModelError, match=r"^this model has format 1.*build it again.*$"):
        call(ssa_core.load(ROOT / "tests/ssa_core/store/format-1"))


def test_format_1_reads_brackets_as_text():
    model = ssa_core.load(ROOT / "tests/ssa_core/store/format-1")
    with pytest.warns(ssa_core.UnknownWordWarning, match="no concept 'tiger'"):
        assert model.score("[[tiger]]", "lion") == model.score("tiger", "lion") > 0
