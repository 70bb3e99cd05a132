from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobs.parse.tokens import BlockTokenizer
from ssa_core.analysis.cleaning import clean
from ssa_core.analysis.names import name_spans
from ssa_core.analysis.scanning import cases_of, scan
from ssa_core.analysis.terms import terms_of
from ssa_core.analysis.tokens import Gap
from ssa_core.apps.grading import assess
from ssa_core.apps.grading.reading import Language
from ssa_core.apps.search import Index
from ssa_core.store.columns import fingerprints
from ssa_core.store.names import MAX_NAME_WORDS
from ssa_core.text.capitals import Shape, first_halves
from ssa_core.text.phrases import phrase_hash
from tests.support import dumps
from tests.support.running import built

PROSE = (
    "They flew to the US in May, and the [[World Health Organization|WHO]] asked us who may go. "
    "An e-mail is an email, and an email or e-mail to the hospital in "
    " [[South Africa]] is long-term. "
    "A song by [[The Who]] is by [[The Who]], if the [[World Health Organization|WHO]] says so. "
    "Read the invoice as a pdf before the request has a timeout in [[St. Louis]] or [[Africa]]. "
    "The key of [[C♯ minor|C♯]] is not [[C♭ major|C♭]], "
    "as the long term of JavaScript and Java shows."
)
PARTS = [
    *PROSE.replace("[[", "").replace("]]", "").replace("|", " ").split(),
    *"   \n\t.,-'’&(É²5I",
    *("\n\n", "<b>", "&amp;", "n't", " 000", "\u00ad", "\ud800"),
]
texts = st.text(max_size=12) | st.lists(st.sampled_from(PARTS), max_size=20).flatmap(
    lambda parts: st.sampled_from([" ".join(parts), "".join(parts)])
)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    pages = [dumps.page(f"Page {n}", PROSE) for n in range(30)]
    return built(dumps.write(tmp_path_factory.mktemp("prose") / "d.xml", dumps.xml(pages)))


def stems(model, text):
    return [word.stem for word in model.words(text)]


def described(tokens, text):
    """All that the analysis says of one text of a batch."""
    run = slice(*tokens.text_ends[text : text + 2])
    words = [tokens.vocabulary[id] for id in tokens.ids[run].tolist()]
    names = "starts", "stops", "hashes", "lemmas", "kinds", "gaps", "marked", "negations"
    return words, [getattr(tokens, name)[run].tolist() for name in names]


@given(st.lists(texts, max_size=5))
def test_a_text_is_read_alike_alone_and_in_any_batch(model, batch):
    analyze, measure = model.analyzer().analyze, model.default_measure
    together, reader = analyze(batch), measure.readers["en"]
    for number, text in enumerate(batch):
        assert described(together, number) == described(analyze([text]), 0)
    views = measure.read_many(["a", "b", "c", *batch], reader)[3:]
    assert views == [measure.read(text, reader) for text in batch]


@given(texts)
def test_every_feature_sees_the_same_words(model, text):
    tokens = model.analyzer().analyze([text])
    expected = [stem for id in tokens.ids.tolist() if (stem := tokens.vocabulary[id].stem)]
    assert stems(model, text) == expected
    terms = [word for term in model.terms(text) for word in getattr(term, "text", [[term]])[0]]
    assert [word.stem for word in terms] == expected
    graded = Language(model.default_measure, "en").read(text).tokens
    negations = model.manifest.language.negations
    if "<" not in text:  # Grading has taken the markup out, and reads what is left.
        assert [t.word.stem for t in graded if t.word] == [
            s for s in expected if s not in negations
        ]

    counts = Counter(word.stem for word in terms_of(model.analyzer(), [text]).words())  # Search's.
    has_parts = any(
        "." in t.written or t.written[1:] != t.written[1:].lower() for t in tokens.types[0]
    )
    assert counts >= Counter(expected) if has_parts else counts == Counter(expected)
    for mention in model.link(text, threshold=0):
        assert mention.start in tokens.starts
        assert mention.end in tokens.stops


@given(texts)
def test_the_build_sees_the_same_words_capitals_and_hyphens(model, text):
    language = model.manifest.language
    prose = clean(f"Some prose {text} and more prose", lambda _: False).text
    prose = prose.translate(dict.fromkeys(range(5)))  # The build marks links with these.
    block, scanned = BlockTokenizer(language).read([prose]), scan([prose], language)
    (words,) = (scanned.shapes >= Shape.PLAIN).nonzero()
    spellings = [scanned.types[n].spelling for n in scanned.tokens[words]]
    assert block.spellings[block.tokens[:-1]].tolist() == fingerprints(spellings).tolist()
    cases = cases_of([prose], scanned, np.array([len(words)]))
    assert block.cases[block.tokens[:-1]].tolist() == cases[words].tolist()
    assert words[block.hyphens].tolist() == first_halves(scanned.shapes).tolist()


@given(st.lists(texts, max_size=4), st.sampled_from([1, 40]))
def test_the_spans_are_all_runs_that_are_names(model, batch, copies):
    tokens, names = model.analyzer().analyze(batch * copies), model.store.names["en"]
    spellings = [tokens.types.tokens[n].spelling for n in tokens.type_ids]
    expected = {
        (start, stop)
        for start in range(len(tokens))
        for stop in range(start + 1, min(len(tokens), start + MAX_NAME_WORDS) + 1)
        if names.get(phrase_hash(spellings[start:stop]))
        and Gap.END not in tokens.gaps[start + 1 : stop].tolist()
    }
    found = name_spans(tokens, names)
    spelled = zip(*found[:3], strict=True)
    assert {(start, stop) for start, stop, name in spelled if names.get(int(name))} == expected


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("They flew to the\nUS in\r\nMay.", "They flew to the US in May."),
        ("taken to the hos-\npital", "taken to the hospital"),
        ("taken to the hos\u00ad \r\n  pital", "taken to the hospital"),
        ("> to the hos-\n> pital in\n> May", "to the hospital in May"),
        ("<p class=x hidden>pdf<o:p></o:p></p><!-- a --><style>b {c: d}</style>", "pdf"),
        ("it is long-\nterm", "it is long-term"),
        ("the <b>hos</b>pital in <a href='x.html'>May</a>", "the hospital in May"),
        ("<p>invoice</p><p>pdf<br/>caf&eacute;&nbsp;Java</p>", "invoice. pdf. café Java"),
    ],
)
def test_layout_changes_no_word(model, typed, clean):
    assert stems(model, typed) == stems(model, clean)


@pytest.mark.parametrize("text", ["List<String>", "if x<b and string=z>y", "a &string; b"])
def test_what_only_looks_like_html_keeps_its_words(model, text):
    assert "string" in [word.spelling for word in model.words(text)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("It was signed by South\nAfrica last year.", "South\nAfrica"),
        ("It was <i>signed</i> by <b>South</b> Africa.", "South</b> Africa"),
        ("It was signed by South Af-\r\nrica.", "South Af-\r\nrica"),
        ("They flew to St. Louis today.", "St. Louis"),
        ("It was signed by South\n\nAfrica last year.", None),
        ("It was signed by South\tAfrica last year.", None),
        ("They flew South. Africa was far.", None),
        ("# Going on South\nAfrica was far.", None),
        ("the way South\n- Africa", None),
        ("North\nSouth\nAfrica", None),
        ("South\tAfrica", None),
    ],
)
def test_the_scorer_and_the_linker_agree_on_what_parts_a_name(model, text, name):
    mentions = [text[m.start : m.end] for m in model.link(text, threshold=0)]
    assert [words for words in mentions if words.split()[1:]] == [name] * bool(name)
    assert sum(" " in term.spelling for term in model.terms(text)) == bool(name)


@pytest.mark.parametrize(
    ("query", "text", "matched"),
    [
        ("May", "They flew to the US in May.", "May"),
        ("invoice", "Open invoice.pdf now.", "invoice.pdf"),
        ("invoice.pdf", "Open invoice.pdf now.", "invoice.pdf"),
        ("timeout", "Set requestTimeout to 5.", "requestTimeout"),
        ("hospital", "Go to the hos-\npital now.", "hos-\npital"),
        ("email", "Send an e-mail now.", "e-mail"),
        ("C♯", "Play C♭ and C♯ now.", "C♯"),
        ("C♭", "Play C♭ and C♯ now.", "C♭"),
        ("span", "Write <span>this</span> now.", None),
    ],
)
def test_what_a_search_matches(model, query, text, matched):
    index = Index.of(model, [text])
    (hit,) = index.search(query if matched else "write")
    found = [text[start:end] for start, end, _ in index.matches(query, hit)]
    assert found == [matched] * bool(matched)


def test_a_tag_that_a_text_speaks_of_is_a_word(model):
    assert stems(model, "Use the <table> tag") == stems(model, "Use the table tag")


@pytest.mark.parametrize("text", ["South Africa is far.", "The Who", "South Africa"])
def test_tags_around_a_text_change_no_score(model, text):
    marked = f"<p>{text.replace(' ', ' <i>', 1)}</i></p>"
    assert model.score(marked, "<p>The hospital is long.</p>") == model.score(
        text, "The hospital is long."
    )


def test_a_query_that_a_document_has_whole_is_not_cut_into_parts(model):
    index = Index.of(model, ["Open invoice.pdf now.", "The invoice is a pdf."])
    assert [hit.number for hit in index.search("invoice.pdf") if hit.parts["words"]] == [0]
    assert len([hit for hit in index.search("invoice.doc") if hit.parts["words"]]) == 2


def test_grades_heed_a_denial_over_a_line_end_and_tags_that_are_meant(model):
    answers = "They never\nflew to South Africa", "They never flew to South Africa"
    wrapped, plain = assess(model, answers, "They flew to South Africa")
    assert wrapped.score == plain.score < 0.5
    (wrong,) = assess(model, ["Put it in &lt;ol&gt; and &lt;/ol&gt;"], "Put it in &lt;ul&gt;")
    assert wrong.score < 1


def test_a_known_word_is_not_cut_at_its_capitals(model):
    assert [word.stem for word in terms_of(model.analyzer(), ["JavaScript"]).words()] == [
        "javascript"
    ]


def test_an_acronym_is_no_name_that_has_its_letters_in_lower_case(model):
    assert stems(model, "They asked the WHO.") != stems(model, "They asked The Who.")
    assert [term.stem for term in model.terms("The WHO")] == ["WHO"]
    assert "The Who" not in [sense.title for sense in model.senses("WHO") + model.senses("The WHO")]
    titles = [m.title for m in model.link("They asked The WHO.", threshold=0)]
    assert titles == ["World Health Organization"]
    assert model.link("They asked The Who.", [(11, 18)])[0].title == "The Who"


def test_a_sharp_is_not_a_flat(model):
    assert model.score("C♯", "C#") == 1 > model.score("C♯", "C♭")
    mentions = model.link("the key of C♯ or of C♭", threshold=0)
    assert [mention.title for mention in mentions] == ["C♯ minor", "C♭ major"]


@given(st.lists(texts, max_size=4))
def test_words_of_each(model, batch):
    assert model.words_of_each(batch) == [*map(model.words, batch)]
