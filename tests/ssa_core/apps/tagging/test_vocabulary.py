import csv
import pickle
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ssa_core
from ssa_core.apps.tagging import Vocabulary, cache, tag
from ssa_core.apps.tagging.tables import Tables
from ssa_core.linking import linker
from tests.support import dumps
from tests.support.running import ROOT, built
from tests.support.wikis import foreign, wiki_of_names

TERMS = """id,term,synonyms,definition,concept
sso,Single Sign-On,SSO;federated login,,
it,IT,,,
gate,FlowGate,load balancer,,
lb,balancer,,,
bill,stone,,,-
hg,mercury (metal),,toxic liquid alloy,
planet,Mercury (planet),,orbit telescope comet,
banger,banger,,,Sausage
sky,skywatching,,telescope orbit comet eclipse,
way,Milky Way,,,
ltd,"Quill, Stone & Co",,,
"""
PIECES = "SSO", "orbit", "stones", "Mercury", "load", "balancer", ".", "\n", "é", "5", "the"


def read(model, folder, content):
    (folder / "terms.csv").write_text(content, "utf-8")
    return Vocabulary.read(model, folder / "terms.csv")


@pytest.fixture(scope="module")
def terms(named, tmp_path_factory):
    return read(named, tmp_path_factory.mktemp("terms"), TERMS)


def found(vocabulary, text, **options):
    mentions = vocabulary.link(text, **options)
    return [(text[m.start : m.end], getattr(m, "id", m.title)) for m in mentions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Our single sign on and SSOs fail", [("single sign on", "sso"), ("SSOs", "sso")]),
        ("two federated logins; flowgates", [("federated logins", "sso"), ("flowgates", "gate")]),
        ("SSO IS DOWN", [("SSO", "sso")]),
        ("sso and Sso", []),
        ("Ask IT if it works", [("IT", "it")]),
        ("IS IT WORKING OR NOT", []),
        ("The load balancers", [("load balancers", "gate")]),
        ("Under load, balancers fail", [("balancers", "lb")]),
        ("federated.\n\nLogin", []),
        ("Quill, Stone & Co. sold", [("Quill, Stone & Co", "ltd")]),
        ("Molten zinc, said Ben Stone of the stone", [("stone", "bill")]),
        ("Molten mercury is a toxic vapour", [("mercury", "hg")]),
        ("A probe in orbit of Mercury", [("Mercury", "planet")]),
        ("Grill a frankfurter with mustard", [("frankfurter", "banger")]),
        ("", []),
    ],
)
def test_mentions(terms, text, expected):
    assert found(terms, text) == expected


def test_terms_win_over_wikipedias_concepts_which_may_stay(terms):
    text = "A probe saw Venus and the Milky Way"
    assert found(terms, text, wikipedia=True) == [("Venus", "Venus"), ("Milky Way", "way")]
    (mention,) = pickle.loads(pickle.dumps(terms.link(text)))
    assert (mention, mention.id) == ((26, 35, "Milky Way", 1), "way")


def test_tags_are_terms_named_or_not(named, terms):
    texts = [
        "SSO fails",
        "The telescope saw a lunar eclipse and a stellar crater",
        "kennel leash",
        "",
    ]
    (sso,), sky, *none = tag(named, texts, vocabulary=terms)
    assert (sso.title, sso.id, sso.named, none) == ("Single Sign-On", "sso", True, [[], []])
    assert {own.id for own in sky} <= {"sky", "planet", "way"}
    (sky,) = tag(named, texts[1], 3, terms, threshold=0)
    assert {own.id for own in sky} == {"sky", "planet", "way"}
    assert all(own.mentions and not own.named for own in sky)
    assert tag(named, texts[0], vocabulary=terms, exclude="single sign-on") == [[]]


@given(st.lists(st.lists(st.sampled_from(PIECES)).map(" ".join), max_size=4))
def test_tags_do_not_depend_on_the_other_texts(named, terms, texts):
    together = tag(named, texts, vocabulary=terms, threshold=0)
    assert together == [tag(named, text, vocabulary=terms, threshold=0)[0] for text in texts]


def test_offsets_hold_across_the_parts_of_a_long_text(named, terms, monkeypatch):
    monkeypatch.setattr(linker, "PART_LENGTH", 500)
    book = "Our SSO fails at the furnace again. " * 100
    assert found(terms, book) == [("SSO", "sso")] * 100
    assert len(tag(named, book, 1, terms)[0][0].mentions) == 100


def test_only_a_clear_term_gains_a_concept(named, terms, tmp_path):
    matched = {term.id: title for term, title in terms.matches() if title}
    assert matched == {
        "hg": "Mercury (element)",
        "planet": "Mercury (planet)",
        "banger": "Sausage",
        "way": "Milky Way",
    }
    ours = read(named, tmp_path, "term,definition,concept\nVenus,our kennel leash,\nMilky Way,,-\n")
    assert [title for _, title in ours.matches()] == [None, None]
    with pytest.raises(ssa_core.FileError, match="'Venus' has the concept 'Venu'"):
        read(named, tmp_path, "term,concept\nVenus,Venu\n")


def test_a_vocabulary_all_in_capitals_has_no_acronyms(named, tmp_path):
    shouted = read(named, tmp_path, "term\nORE\nHEAVY METALS\nTELESCOPES\n")
    assert [id for _, id in found(shouted, "ore, a heavy metal")] == ["ORE", "HEAVY METALS"]


def test_long_acronyms_leave_the_short_ones_their_capitals(named, tmp_path):
    listed = read(named, tmp_path, "term\nUNICEF\nUNESCO\nWHO\nSWIFT\n")
    assert found(listed, "who is swift at Unicef? The WHO.") == [
        ("Unicef", "UNICEF"),
        ("WHO", "WHO"),
    ]


def test_one_thing_is_one_tag(named, tmp_path):
    rows = "Invoice,\ninvoices,\nwiener,Sausage\nsausage,Sausage\ncredit card,\ncard,\n"
    same = read(named, tmp_path, "term,concept\n" + rows)
    (tags,) = tag(named, "An invoice for a wiener, a sausage and a credit card", 9, same)
    assert sorted(own.id[-2:] for own in tags) in (["ce", "er", "rd"], ["ce", "ge", "rd"])


def test_irregular_forms(tmp_path):
    pages = wiki_of_names()
    pages = {title: text + " child children" * ("orbit" in text) for title, text in pages.items()}
    model = built(dumps.write(tmp_path / "wiki.xml", dumps.xml(pages)))
    assert found(read(model, tmp_path, "term\nchild\n"), "two children") == [("children", "child")]


def test_the_cache_gives_the_same_until_the_file_changes(named, terms, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(cache, "LEAST_TERMS", 1)
    read(named, tmp_path, TERMS)
    (entry,) = tmp_path.glob("ssa/vocabularies/*")
    assert stat.S_IMODE(entry.stat().st_mode) == 0o600
    with monkeypatch.context() as patch:
        patch.delattr(Tables, "of")
        again = read(named, tmp_path, TERMS)
    text = "SSO and a frankfurter in orbit"
    assert (again.terms, tag(named, text, 9, again)) == (terms.terms, tag(named, text, 9, terms))
    assert len(read(named, tmp_path, TERMS + "new,new,,,\n")) == len(terms) + 1
    entry.write_bytes(entry.read_bytes()[:999])
    assert len(read(named, tmp_path, TERMS)) == len(terms)


def test_a_vocabulary_serves_only_its_model(model, terms):
    with pytest.raises(ssa_core.UsageError, match="for this model"):
        tag(model, "tiger", vocabulary=terms)


def test_in_a_bridge_the_terms_may_be_in_the_other_language(bridge, lexicon_file, tmp_path):
    assert bridge(tmp_path / "both", "--lexicon", lexicon_file) == 0
    both = ssa_core.load(tmp_path / "both")
    for model, words in (both, foreign), (both.between(["xx", "en"]), str):
        labels = [words(label) for label in ("tiger", "guitar", "truck")]
        other = read(model, tmp_path, "\n".join(["term", *labels]))
        text = foreign(words("piano melody violin concert"))
        assert other.language == model.languages[1]
        assert tag(model, text, 1, other, threshold=0)[0][0].id == labels[1]


def test_a_help_desks_glossary_needs_none_of_its_words_in_the_model(named):
    glossary = Vocabulary.read(named, ROOT / "tests/cases/glossary/glossary.csv")
    with (ROOT / "tests/cases/glossary/tickets.csv").open() as file:
        rows = [
            ({m.title for m in glossary.link(row["text"])}, {*row["terms"].split(";")})
            for row in csv.DictReader(file)
        ]
    assert sum(len(ours & right) for ours, right in rows) >= 61
    assert sum(len(ours - right) for ours, right in rows) <= 4
