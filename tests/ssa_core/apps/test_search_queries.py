"""What people type, and filters."""

from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ssa_core.apps.search import Index
from ssa_core.errors import UsageError

pytestmark = pytest.mark.filterwarnings("ignore::ssa_core.UnknownWordWarning")

LONG = "The kennel has a leash. " * 200 + "Molten zinc in the Milky Way."
DOCUMENTS = [
    {
        "id": "sky",
        "title": "A comet",
        "text": "The telescope saw Mercury in orbit.",
        "year": 2003,
        "day": date(2003, 5, 31),
    },
    {
        "id": "ore",
        "text": "Toxic mercury vapour and molten zinc.",
        "year": 2004.5,
        "day": "2003-06-01",
    },
    {
        "id": "alloy",
        "text": "Zinc, when molten, is an alloy of the zqxabulary.",
        "year": "1999",
        "tags": ["a", "b"],
    },
    {"id": "dog", "text": LONG, "day": datetime(2003, 5, 31, 23, 59), "tags": ["b"], "open": True},
    {"id": "food", "text": "Grill a frankfurter with mustard at -5 degrees.", "zip": "007"},
]


@pytest.fixture(scope="module")
def index(named):
    return Index.of(named, DOCUMENTS)


def ids(index, query, **options):
    return " ".join(sorted(hit.id for hit in index.search(query, **options) if hit.parts["words"]))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("zinc", "alloy dog ore"),
        ("zinc -toxic", "alloy dog"),
        ("zinc -kennels", "alloy ore"),
        ("zinc +kennel", "dog"),
        ('"molten zinc"', "dog ore"),
        ("“when molten” zinc", "alloy"),
        ('zinc -"molten zinc"', "alloy"),
        ('"of the"', "alloy"),
        ('"zinc molten"', ""),
        ("[[Mercury (planet)]]", "sky"),
        ("mercury -[[Quicksilver]]", "sky"),
        ("[[Sausage]]", "food"),
        ("[[Milky Way]]", "dog"),
        ("-zinc", ""),
        ('grill - at -5, a 12" comet', "food sky"),
        ("non-toxic", "ore"),
    ],
)
def test_queries(index, query, expected):
    assert ids(index, query) == expected


def test_what_is_left_out_does_not_come_back_by_its_topic(index):
    assert "ore" not in [hit.id for hit in index.search("alloy -toxic")]


def test_in_a_pasted_paragraph_quotes_are_prose(index):
    assert ids(index, 'It is "zinc molten", ' + "and so on, " * 9) == "alloy dog ore"


def test_no_phrase_runs_over_the_end_of_a_title(index):
    assert ids(index, '"a comet"') == ids(index, '"the telescope"') == "sky"
    assert ids(index, '"comet a"') == ids(index, '"comet the"') == ""


def test_a_phrase_is_corrected_and_may_stand_in_brackets(index):
    assert ids(index, '("toxic mercuty")') == ids(index, "+zinc,+toxic") == "ore"


def test_a_name_stands_for_its_sense(index):
    assert index.search("[[Mercury]]").corrections["[[Mercury]]"].startswith("[[Mercury (")


def test_a_value_is_equal_however_it_is_written(index):
    wheres = ["day=2003-05"], ["year=2004.50"], ["open=TRUE"], ["zip=7"]
    assert [*map(index.count, wheres)] == [2, 1, 1, 0]


def test_a_range_counts_what_it_cannot_read(named):
    index = Index.of(named, [{"text": "zinc", "price": own} for own in ("2000", "$1500", "")])
    with pytest.warns(UserWarning, match="in 1 of the documents"):
        assert index.count(["price>1000"]) == 1


def test_a_matrix_is_prose_and_a_bound_may_be_huge(index):
    assert ids(index, "comet [[1, 2]]", where={"year": {">": -1e20}}) == "sky"


def test_a_plain_query_has_no_signs(index):
    assert ids(index, '-toxic "zinc molten"', plain=True) == "alloy dog ore"


@given(st.lists(st.sampled_from([*'"“-+[] :*\\(é', "[[", "]]", "zinc", "the", "AND"])).map("".join))
def test_no_query_is_an_error(index, query):
    assert len(index.search(query)) <= len(DOCUMENTS)


def test_a_misspelt_word_is_corrected_and_a_missing_one_is_named(index):
    hits = index.search('zqxabluary telscope rocket "zinc molten" qqqq [[Nowhere]]', plain=True)
    assert hits.corrections == {"zqxabluary": "zqxabulary", "telscope": "telescope"}
    assert hits.unmatched == ["rocket", "qqqq", "nowhere"]
    assert index.search('"zinc molten" [[Nowhere]]').unmatched[:2] == [
        '"zinc molten"',
        "[[Nowhere]]",
    ]
    (hit,) = index.search("+telscope")
    assert [hit.text[a:b] for a, b, _ in index.matches("+telscope", hit)] == ["telescope"]


def test_a_reason_is_mentioned_by_both_and_few_others(index, named):
    hit = index.search("comet near Mercury")[0]
    assert index.concepts("comet near Mercury", hit) == ["Mercury (planet)"]
    assert index.title_matches("comet near Mercury", hit) == [(2, 7, "comet")]
    assert index.concepts("Venus in orbit", hit) == []
    common = Index.of(named, [f"A probe saw Venus {n}" for n in range(9)])
    assert common.concepts("Venus", common.search("Venus")[0]) == []


def test_fields_keep_their_types(index, named, tmp_path):
    index.save(tmp_path / "i")
    expected = [
        {n: v for n, v in own.items() if n not in ("id", "title", "text")} for own in DOCUMENTS
    ]
    kept = [record.fields for record in Index.load(named, tmp_path / "i").documents]
    assert repr(kept) == repr(expected)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"year": {">=": 2003}}, "ore sky"),
        ({"Year": {">": 1999, "<": "2004.5"}}, "sky"),
        (["year>=1999", "year != 2003"], "alloy ore"),
        ("tags!=a", "dog food ore sky"),
        (["id=sky", "id=dog"], "dog sky"),
        ("day<=2003-05-31", "dog sky"),
        ("day>2003-05", "ore"),
        ("day>=2003", "dog ore sky"),
        ({"day": {"<": datetime(2003, 5, 31, 12)}}, "sky"),
        ({"day": date(2003, 5, 31)}, "dog sky"),
        ({"zip": "007"}, "food"),
    ],
)
def test_filters(index, where, expected):
    assert ids(index, "zinc comet grill", where=where) == expected


@pytest.mark.parametrize(
    "where",
    [
        "year",
        "year=>3",
        "year>soon",
        "day>31/05/2003",
        "yaer>3",
        "yaer!=3",
        "tags>3",
        {"year": {"$gt": 3}},
        {"year>": 3},
    ],
)
def test_a_filter_that_cannot_be_understood_is_refused(index, where):
    with pytest.raises(UsageError):
        index.search("zinc", where=where)


def test_a_result_counts_its_documents(index):
    hits = index.search("zinc kennel", top=1)
    assert (hits.total, hits.field_counts("Tags")) == (3, [("b", 2), ("a", 1)])
    assert hits.concept_counts(1) == [("Zinc", 3)]
    assert index.search("zinc", where="year<2000").field_counts("tags") == [("a", 1), ("b", 1)]
