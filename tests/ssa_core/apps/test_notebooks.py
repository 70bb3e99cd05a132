import copy
import pickle

from selectolax.lexbor import LexborHTMLParser

from ssa_core.apps.search import Index

MARKUP = "<script>x</script> $a$"


def drawn(result):
    cell = LexborHTMLParser(result._repr_html_())
    assert not cell.css("script")
    assert MARKUP in cell.css_first(".ssa.tex2jax_ignore").text()
    return cell


def test_an_explanation(named):
    explanation = named.explain(f"The Milky Way {MARKUP}", "A probe near Venus")
    cell = drawn(pickle.loads(pickle.dumps(explanation)))
    assert cell.css("path")
    assert "https://wiki.example/wiki/Venus" in [a.attributes["href"] for a in cell.css("a")]


def test_mentions(named):
    mentions = named.link(f"{MARKUP} Venus and the Milky Way")
    assert [mark.text() for mark in drawn(mentions).css("mark")] == ["Venus", "Milky Way"]
    assert repr(mentions) == repr([*mentions])
    assert type(pickle.loads(pickle.dumps(mentions))) is list
    assert copy.deepcopy(mentions) == mentions


def test_hits(named):
    hits = Index.of(named, [(MARKUP, f"{MARKUP} a comet"), ("Metal", "zinc")]).search("comet")
    assert [mark.text() for mark in drawn(hits).css("mark")] == ["comet"]
    assert pickle.loads(pickle.dumps(hits)) == hits
