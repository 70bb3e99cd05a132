import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ssa_core import Mention, UsageError
from ssa_core.linking import context, linker

SKY, LAB = "The telescope saw Mercury in orbit.", "Mercury is a toxic liquid, like molten zinc."


def found(model, text, **options):
    return [(text[start:end], title) for start, end, title, _ in model.link(text, **options)]


def test_the_context_chooses_the_sense(named):
    assert found(named, SKY) == [("Mercury", "Mercury (planet)")]
    assert found(named, LAB) == [("Mercury", "Mercury (element)"), ("zinc", "Zinc")]


def test_each_passage_of_a_long_text_has_its_own_sense(named, monkeypatch):
    monkeypatch.setattr(context, "PASSAGE_WORDS", 60)
    senses = [t for words, t in found(named, f"{SKY} " * 30 + f"{LAB} " * 30) if words == "Mercury"]
    assert (len(senses), senses[0], senses[-1]) == (60, "Mercury (planet)", "Mercury (element)")


def test_a_name_has_a_comma_only_if_its_title_has(named):
    assert "Milky, Way" not in dict(found(named, "We saw Milky, Way and others."))


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_offsets_count_the_characters_as_given(named, form):
    name = unicodedata.normalize(form, "Café Noël")
    text = f"🌭 İß\u200b 1,000\r\n  “{name}” sells hot-dogs; {name}'s sausage"
    expected = [(name, "Café Noël"), ("hot-dogs", "Hot dog"), (name, "Café Noël")]
    assert found(named, text, threshold=0.05) == [*expected, ("sausage", "Sausage")]


def test_no_name_runs_across_a_full_stop(named):
    assert "Hot dog" not in dict(found(named, "It was hot. Dog days came.", threshold=0)).values()


def test_a_higher_threshold_keeps_the_surer_ones(named):
    text = f"{SKY} {LAB} A puppy ate a hot dog at Stone."
    every = named.link(text, threshold=0)
    least = sorted(mention.score for mention in every)[2]
    assert named.link(text, threshold=least) == [m for m in every if m.score >= least] != every


def test_given_spans_may_overlap_and_keep_their_order(named):
    text = "A guide dog met Zzyzx and the Milky Way ?"
    spans = [(26, 39), (2, 11), (16, 21), (30, 39), (0, 0), (40, 41), (2, 11)]
    given = named.link(text, spans=spans)
    assert [mention[:2] for mention in given] == spans
    titles = ["Milky Way", "Guide dog", None, "Milky Way", None, None, "Guide dog"]
    assert [mention.title for mention in given] == titles
    assert given[0].score < given[3].score


@pytest.mark.parametrize(
    ("text", "span", "title"),
    [
        ("They walk guides dog.", "guides dog", "Guide dog"),
        ("They smelt heavy metals.", "heavy metals", "Heavy metal"),
        ("A tour of Ada Q. Quill", "Ada Q. Quill", "Ada Quill"),
        ("The Venusian orbit", "Venus", "Venus"),
        ("A probe of the Milky Way", "Way", "Milky Way"),
        ("A probe of Zora Quill", "Zora Quill", None),
        ("It grills !!! now", "grills", None),
    ],
)
def test_a_given_span_need_not_be_the_very_name(named, text, span, title):
    start = text.index(span)
    (mention,) = named.link(text, [(start, start + len(span))])
    assert mention.title == title


def test_a_very_long_text_is_linked_in_parts(named, monkeypatch):
    text = f"{SKY} A puppy ate a [[hot dog]]. " * 40
    spans = [mention[:2] for mention in named.link(text)]
    whole = [found(named, text), found(named, text, spans=spans)]
    monkeypatch.setattr(linker, "PART_LENGTH", 300)
    assert [found(named, text), found(named, text, spans=spans)] == whole
    assert len(spans) == 120


def test_a_wiki_link_is_a_sure_mention(named):
    text = "Toxic [[Mercury (planet)|it]] and [[Nothing]]"
    expected = [Mention(6, 29, "Mercury (planet)", 1.0)]
    assert named.link(text) == named.link(text, [(6, 29)]) == expected
    assert named.find_names([text]) == [expected]


def test_many_texts_are_looked_up_as_each_alone(named):
    texts = [
        SKY,
        "",
        "a hot",
        "dog and a sausage",
        "Ada Quill",
        "Milky",
        "Way",
        "Ada",
        "Stone",
        LAB,
    ]
    together = named.find_names(iter(texts))
    assert together == [named.find_names([text])[0] for text in texts]
    assert [[m.title for m in own] for own in together[1:5]] == [[], [], ["Sausage"], ["Ada Quill"]]


PIECES = [
    "Mercury",
    "hot",
    "dog",
    "Ada",
    "Stone",
    "[[Venus]]",
    "[[",
    " ",
    " ",
    ".",
    "\n",
    "-",
    "'s",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_mentions_lie_in_order_inside_any_text(named, text):
    for own in named.link(text, threshold=0), named.find_names([text], threshold=0)[0]:
        edges = [edge for mention in own for edge in mention[:2]]
        assert edges == sorted(edges)
        assert all(0 <= m.start < m.end <= len(text) and 0 <= m.score <= 1 for m in own)
    assert len(named.link(text, [(0, len(text)), (0, len(text) // 2)])) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"spans": [(3, 2)]}, "not inside"),
        ({"spans": [(0, 99)]}, "not inside"),
        ({"spans": [(0.5, 2)]}, "two whole numbers"),
        ({"spans": (0, 2)}, "two whole numbers"),
        ({"threshold": 2}, "from 0 to 1"),
    ],
)
def test_wrong_arguments(named, options, message):
    with pytest.raises(UsageError, match=message):
        named.link("Venus", **options)


def test_a_text_over_the_limit_is_refused(named):
    with pytest.raises(UsageError, match="link it in parts"):
        named.link("a" * (linker.MAX_LINKED_LENGTH + 1))
