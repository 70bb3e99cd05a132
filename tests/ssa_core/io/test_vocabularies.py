import gzip

import pytest
from rdflib import Graph

from ssa_core import FileError
from ssa_core.io.skos import read_skos
from ssa_core.io.vocabularies import Term, read_table

TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix : <http://terms.example/> .
:a a skos:Concept; skos:prefLabel "ore"@en-GB, "Erz"@de; skos:altLabel "lode"@en, "Ader"@de;
   skos:hiddenLabel "oar"; skos:definition "A rock."@en; skos:broader :b; skos:notation "1.2";
   skos:exactMatch <http://www.wikidata.org/entity/Q102798> .
:b a skos:Concept; skos:prefLabel "rocks"@en, "Gestein"@de .
:c a skos:Concept; skos:prefLabel "old"@en; owl:deprecated true .
:all a skos:ConceptScheme; skos:prefLabel "All"@en .
"""
ORE = Term(
    "http://terms.example/a", "ore", ("lode", "oar"), "A rock.", "Q102798", ("rocks",), (), "1.2"
)


@pytest.fixture
def read(tmp_path):
    def terms(name, content, languages=("en",)):
        (path := tmp_path / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        is_table = any(ending in name for ending in (".csv", ".tsv", ".txt"))
        return (read_table if is_table else read_skos)(path, languages)

    return terms


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "term,synonyms\nore,lode;vein\nzinc,\n"),
        ("a.csv", "\ufeffSynonyms;Term\r\nlode | vein;ore\r\n\r\n;zinc\r\n"),
        ("a.csv", "Term,Synonym 1,Also known as\nore,lode,vein\nzinc,,\n"),
        ("a.csv", "term,synonym\nore,lode\nzinc,\nore,vein\n"),
        ("a.tsv", "label\taliases\nore\tlode; vein\nzinc\n"),
        ("a.csv.gz", gzip.compress(b"term,synonyms\nore,lode;vein\nzinc,\n", mtime=0)),
    ],
)
@pytest.mark.filterwarnings("ignore:.*not all rows")
def test_tables_as_people_save_them(read, name, content):
    assert read(name, content) == (
        [Term("ore", "ore", ("lode", "vein")), Term("zinc", "zinc")],
        None,
    )


def test_a_plain_list(read):
    terms, _ = read("a.txt", "name\n\n- Paris, Texas\n")
    assert [term.label for term in terms] == ["name", "Paris, Texas"]


def test_what_may_be_a_slip_is_named(read):
    with pytest.warns(UserWarning, match="not used: 'owner'|is one synonym") as said:
        (term,), _ = read("a.csv", 'term,synonyms,owner\nEDC,"1,2-DCA, pure",me\n')
    assert (term.synonyms, len(said)) == (("1,2-DCA, pure",), 2)


def test_rows_of_one_term_add_up(read):
    (cat, _), _ = read("a.csv", "id,term,broader\n1,cat,pet\n1,cat,2\n2,mammal,\n")
    assert cat.broader == ("pet", "mammal")


def test_annifs_files(read):
    terms = [
        Term("http://x.example/1", '"ore" rock', notation="1.2"),
        Term("http://x.example/2", "zinc"),
    ]
    tsv = '<http://x.example/1>\t"ore" rock\t1.2\n<http://x.example/2>\tzinc\n'
    assert read("a.tsv", tsv) == (terms, None)
    rows = 'http://x.example/1,1.2,malmi,"""ore"" rock"\nhttp://x.example/2,,sinkki,zinc\nhttp://x.example/3,,,\n'
    assert read("a.csv", "uri,notation,label_fi,label_en\n" + rows) == (terms, "en")


@pytest.mark.parametrize(
    ("name", "format"), [("a.ttl", "turtle"), ("a.rdf", "xml"), ("a.nt", "nt")]
)
def test_skos(read, name, format):
    content = Graph().parse(data=TURTLE, format="turtle").serialize(format=format)
    assert read(name, content) == ([ORE, Term("http://terms.example/b", "rocks")], "en")
    (ore, _), language = read(name, content, ["fr", "de"])
    assert (ore.label, ore.synonyms, language) == ("Erz", ("Ader", "oar"), "de")


def test_terms_with_no_label_in_the_language_are_counted(read):
    with pytest.warns(UserWarning, match="1 of 3 terms have no label in en.*terms.example/d"):
        read("a.ttl", TURTLE + ':d a skos:Concept; skos:prefLabel "Zink"@de .')


def test_xml_cannot_bring_in_another_file(read, tmp_path):
    (tmp_path / "other").write_text("private")
    content = Graph().parse(data=TURTLE, format="turtle").serialize(format="xml")
    entity = f'?><!DOCTYPE r [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    terms, _ = read("a.rdf", content.replace("?>", entity, 1).replace(">rocks<", ">rocks&e;<"))
    assert terms[1].label == "rocks"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "term,id\nore,1\nzinc,1\n", "line 3: '1' already has the label 'ore'"),
        ("a.csv", "term,synonyms\nore,\n,lode\n", "line 3: there is no term"),
        ("a.csv", "ore,lode\nzinc,spelter\n", "no column 'term'"),
        ("a.csv", "term,definition\nore,a\nore,b\n", "already has the definition"),
        ("a.csv", "term\n", "there is no term in"),
        ("a.csv", "", "there is no term in"),
        ("a.csv", f"term\n{'ore ' * 300}\n", "line 2: a name is over 1,000"),
        (
            "a.csv",
            "uri,notation,label_fi\nhttp://x.example/1,,malmi\n",
            "labels in fi, but the model is of en",
        ),
        (
            "a.tsv",
            "<http://x.example/1>\tore\n<http://x.example/2> zinc\n",
            "line 2: expected <URI>",
        ),
        ("a.ttl", TURTLE.replace('"rocks"@en,', '"rocks"@en'), "at line 7"),
        ("a.rdf", "<rdf>\n<a></rdf>", ":2:"),
        ("a.ttl", "", "no skos:Concept"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(read, name, content, message):
    with pytest.raises(FileError, match=message):
        read(name, content)
