import subprocess
import sys

import pytest
import spacy

import ssa_core

TEXTS = ["A probe saw Mercury and the Milky Way.", "Molten zinc and mercury are toxic.", ""]


@pytest.fixture
def nlp(named):
    nlp = spacy.blank("en")
    nlp.add_pipe("ssa", config={"model": str(named.path)})
    return nlp


def links(spans):
    return [(span.text, span.kb_id_) for span in spans]


def test_concepts_become_entities_and_similarity_is_the_score(nlp, named):
    sky, metal, empty = map(nlp, TEXTS)
    expected = [("Mercury", "Mercury (planet)"), ("Milky Way", "Milky Way")]
    assert links(sky.ents) == links(sky.spans["ssa"]) == expected
    assert sky.spans["ssa"].attrs["scores"] == [m.score for m in named.link(TEXTS[0])]
    assert sky.similarity(metal) == named.score(*TEXTS[:2])
    assert sky[1].similarity(metal[1]) == named.score("probe", "zinc")
    assert sky.ents[0].similarity(metal.ents[-1]) == named.score(
        "[[Mercury (planet)]]", "[[Mercury (element)]]"
    )
    assert sky.similarity(empty) == 0


def test_an_earlier_components_entities_keep_their_labels(nlp):
    patterns = {"PLACE": "Mercury", "DATE": "Milky", "THING": "saw"}
    ruler = nlp.add_pipe("entity_ruler", first=True)
    ruler.add_patterns([{"label": label, "pattern": own} for label, own in patterns.items()])
    found = [(own.label_, own.kb_id_) for own in nlp(TEXTS[0]).ents]
    assert found == [("THING", "NIL"), ("PLACE", "Mercury (planet)"), ("DATE", "NIL")]


@pytest.mark.parametrize("n_process", [1, 2])
def test_docs_from_other_processes_are_the_same(nlp, named, n_process):
    numbered = zip(TEXTS, range(3), strict=True)
    (sky, _), (metal, number), _ = nlp.pipe(
        numbered, as_tuples=True, n_process=n_process, batch_size=1
    )
    assert (links(metal.ents), number) == (links(nlp(TEXTS[1]).ents), 1)
    assert links(sky.spans["ssa"]) == links(nlp(TEXTS[0]).ents)
    assert sky.similarity(metal) == named.score(*TEXTS[:2])


def test_a_saved_pipeline_loads_with_no_import_of_ours(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    code = f"import spacy; print(spacy.load({str(tmp_path)!r})({TEXTS[0]!r}).ents[0].kb_id_)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "Mercury (planet)\n"


def test_a_model_of_another_language_is_refused(named):
    with pytest.raises(ssa_core.UsageError, match="'de'"):
        spacy.blank("de").add_pipe("ssa", config={"model": str(named.path)})


def test_an_earlier_linkers_nil_is_linked_and_the_result_is_scored(named):
    nlp = spacy.blank("en")
    component = nlp.add_pipe("ssa", config={"model": str(named.path)})

    def marked(*ids):
        doc = nlp.make_doc("Mercury orbits past the comet and Venus")
        doc.ents = [
            spacy.tokens.Span(doc, n, n + 1, "THING", kb_id=id)
            for n, id in zip((0, 6), ids, strict=True)
        ]
        return doc

    linked = component(marked("NIL", "Q313"))
    assert [entity.kb_id_ for entity in linked.ents] == ["Mercury (planet)", "Q313"]
    example = spacy.training.Example(marked("NIL", "Q313"), marked("Mercury (planet)", "Q1"))
    assert nlp.evaluate([example])["nel_micro_p"] == 0.5
