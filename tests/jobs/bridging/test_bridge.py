import gzip

import pytest

import ssa_core
from ssa_core.cli import main as ssa
from tests.support import dumps
from tests.support.running import ROOT
from tests.support.wikis import TOPICS, foreign, foreign_wiki, lexicon

UNSEEN = ["tiger", "engine", "guitar", "monk"]


@pytest.fixture(scope="module")
def bridged(bridge, lexicon_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bridge")
    rated = folder / "rated.csv"
    rated.write_text(f"word1,word2,score\ntiger,{foreign('engine')},1\nguitar,monks,0.5\n")
    assert bridge(folder / "m", "--lexicon", lexicon_file, "--exclude", rated) == 0
    return ssa_core.load(folder / "m")


def test_excluded_words_are_out_of_the_seed_and_still_find_their_topic(bridged):
    guest = bridged.manifest.guest
    content = [word for _, word in lexicon() if guest.language.is_content(word)]
    assert guest.seed_pairs == len(content) - len(UNSEEN)
    scores = bridged.matrix(UNSEEN, map(foreign, UNSEEN))
    assert scores.argmax(axis=1).tolist() == [0, 1, 2, 3]


def test_the_order_of_the_languages_is_the_callers(bridged, model):
    there = bridged.score("lion", foreign("prey"))
    assert bridged.score(foreign("prey"), "lion", languages=("xx", "en")) == there
    assert bridged.score("lion", "prey", languages=("en", "en")) == model.score("lion", "prey")
    with pytest.raises(ssa_core.UsageError, match="no language 'fr': it has 'en' and 'xx'"):
        bridged.score("lion", "lion", languages=("en", "fr"))


def test_a_bridge_has_nothing_to_tune(bridged, capsys):
    assert ssa(["tune", "--model", str(bridged.path)]) != 0
    assert "use a model of one language" in capsys.readouterr().err


def test_neighbors_suggest_translations(bridged):
    words = [word for word, _ in bridged.neighbors("piano", 2)]
    assert foreign("piano") in words
    assert {foreign(word)[:4] for word in words} < {w[:4] for w in TOPICS["Music"].split()}


def test_the_hosts_words_keep_their_signatures(bridged, model):
    def by_stem(store):
        positions, articles, bits = store.signatures["en"]
        stems = [store.word_at(position).stem for position in positions.tolist()]
        return dict(zip(stems, zip(articles.tolist(), bits.T.tolist(), strict=True), strict=True))

    assert "piano" in by_stem(bridged.store)
    assert by_stem(bridged.store) == by_stem(model.store)


def test_a_guests_sparse_vectors_are_in_rising_order(bridged):
    guests = [bridged.store.vectors(w) for w in bridged.store.vocabulary() if w.stem[:3] == "xx:"]
    rows = [[*row.concepts] for v in guests for row in (v.concepts, v.senses, v.collocates)]
    assert max(map(len, rows)) > 2
    assert rows == [*map(sorted, rows)]


def test_texts_are_scored_and_explained(bridged):
    text, same, other = "A whale hunts fish", foreign("whale fish sea"), foreign("truck road car")
    explanation = bridged.explain(text, same)
    assert explanation.score == bridged.score(text, same) > bridged.score(text, other)
    assert sum(part.score for part in explanation.parts) == pytest.approx(explanation.score)
    assert ("whale", foreign("whale")) in [pairing[:2] for pairing in explanation.pairings]


def test_the_smaller_model_may_be_named_first(bridge, lexicon_file, model, foreign_model, tmp_path):
    flags = "--lexicon", lexicon_file
    assert bridge(tmp_path / "a", *flags) == 0
    assert bridge(tmp_path / "b", *flags, "--columns", "2,1", models=(foreign_model, model)) == 0
    assert ssa_core.load(tmp_path / "a").manifest.tables == (
        ssa_core.load(tmp_path / "b").manifest.tables
    )
    pair = "lion", foreign("prey")
    assert ssa_core.score(*pair, tmp_path / "a") == ssa_core.score(*pair[::-1], tmp_path / "b")


def test_both_kinds_of_language_link_give_the_same_seed(bridge, tmp_path):
    titled = [(number, title, foreign(title)) for number, title in enumerate(foreign_wiki(), 1)]
    rows = ",".join(f"({n},'de','L\\'{n}'),({n},'en','{theirs}')" for n, _, theirs in titled)
    table = gzip.compress(f"INSERT INTO `langlinks` VALUES {rows};\n".encode())
    inline = {
        ours: f"text <!-- [[en:No]] --> [[de:X]] [[en:{theirs}]]" for _, ours, theirs in titled
    }
    files = {"langlinks.sql.gz": table, "old.xml": dumps.xml(inline, language="xx")}
    for name, content in files.items():
        path = dumps.write(tmp_path / name, content)
        assert bridge(tmp_path / f"{name}.model", "--langlinks", path) == 0
    first, second = (ssa_core.load(tmp_path / f"{name}.model") for name in files)
    assert first.manifest == second.manifest
    assert first.manifest.guest.seed_pairs == sum(" " not in title for _, title, _ in titled)


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ([(b, a) for a, b in lexicon()], "columns swapped"),
        (lexicon()[:4], "too few words: 4 pairs"),
        ([(a, f"{a}qq") for a, _ in lexicon()], "the second word of 0"),
    ],
)
def test_a_wrong_lexicon_is_refused_with_its_cause(bridge, tmp_path, capsys, entries, cause):
    (tmp_path / "words").write_text("".join(f"{a}\t{b}\n" for a, b in entries))
    assert bridge(tmp_path / "m", "--lexicon", tmp_path / "words") == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "m").exists()


def test_a_seed_that_was_all_excluded_says_so(bridge, lexicon_file, tmp_path, capsys):
    assert bridge(tmp_path / "m", "--lexicon", lexicon_file, "--exclude", lexicon_file) == 1
    assert f"--exclude take fewer than its {len(lexicon())} entries" in capsys.readouterr().err


def test_a_model_of_format_1_keeps_its_word_rules_in_a_bridge(
    bridge, lexicon_file, foreign_model, tmp_path
):
    old = ssa_core.load(ROOT / "tests/ssa_core/store/format-1")
    assert bridge(tmp_path / "m", "--lexicon", lexicon_file, models=(old, foreign_model)) == 0
    mixed = ssa_core.load(tmp_path / "m")
    assert [word.stem for word in mixed.words("Engines C++", "en")] == ["en:engin", "en:c"]
    assert [word.stem for word in mixed.words("C++", "xx")] == ["c++"]
    assert mixed.score("tiger", foreign("lion")) > mixed.score("tiger", foreign("piano"))
