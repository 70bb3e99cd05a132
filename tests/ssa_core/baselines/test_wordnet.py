import math
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import pytest
import wn
import wn.similarity

from ssa_core.baselines import hirst
from ssa_core.baselines.taxonomy import ancestors
from ssa_core.baselines.wordnet import SYSTEM_FOLDER, open_wordnet
from ssa_core.errors import MissingExtraError

pytestmark = pytest.mark.slow

PAIRS = [
    *[("tiger", "lion"), ("guitar", "piano"), ("monk", "priest"), ("road", "jungle")],
    *[("engine", "whale"), ("song", "prayer"), ("truck", "car"), ("cub", "driver")],
]


@pytest.fixture(scope="module", autouse=True)
def wordnet():
    try:
        return open_wordnet()
    except MissingExtraError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def second_opinion(wordnet, tmp_path_factory):
    """The senses of these words and all above them, loaded into the library Wn."""
    own = {sense for pair in PAIRS for word in pair for sense in wordnet.synsets(word, "n")}
    senses = "".join(
        f'<Synset id="t-{s.offset()}" ili="" partOfSpeech="n">'
        + "".join(
            f'<SynsetRelation relType="hypernym" target="t-{parent.offset()}"/>'
            for parent in s.hypernyms() + s.instance_hypernyms()
        )
        + "</Synset>\n"
        for s in {above for sense in own for above in ancestors(sense)}
    )
    wn.config.data_directory = folder = tmp_path_factory.mktemp("wn")
    (folder / "t.xml").write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE LexicalResource SYSTEM '
        '"http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">\n<LexicalResource>'
        '<Lexicon id="t" label="t" language="en" email="" license="" version="1">\n'
        f"{senses}</Lexicon></LexicalResource>"
    )
    wn.add(folder / "t.xml", progress_handler=None)
    return lambda sense: wn.synset(f"t-{sense.offset()}")


@pytest.mark.large
@pytest.mark.parametrize("name", ["wne", "path", "lch", "wup", "res", "lin", "jcn"])
def test_values_agree_with_another_library(model, wordnet, second_opinion, name):
    counts, other = model.measure("res").counts["n"], wn.similarity
    ic = {"n": {f"t-{offset}": count for offset, count in counts.items()} | {None: counts[0]}}
    scaled = {
        "wne": lambda x, y: 1 - len(x.shortest_path(y)) / 38,
        "path": other.path,
        "lch": lambda x, y: other.lch(x, y, 19) / math.log(38),
        "wup": other.wup,
        "res": lambda x, y: other.res(x, y, ic) / math.log(counts[0]),
        "lin": lambda x, y: other.lin(x, y, ic),
        "jcn": lambda x, y: 1 / (1 + 1 / other.jcn(x, y, ic)),
    }
    for pair in PAIRS:
        senses = [wordnet.synsets(word, "n")[0] for word in pair]
        theirs = scaled[name](*map(second_opinion, senses))
        assert model.measure(name).of_senses(*senses) == pytest.approx(theirs), pair


@pytest.mark.parametrize("name", ["wne", "lch", "wup", "res", "lin", "jcn", "li"])
def test_the_shortlist_holds_the_best_pair_of_senses(model, name):
    measure = model.measure(name)
    for a, b in [*PAIRS, ("running", "walked")]:
        every = product(measure.senses(a), measure.senses(b))
        joined = [(x, y) for x, y in every if ancestors(x).keys() & ancestors(y).keys()]
        best = max(measure.of_senses(x, y) for x, y in joined)
        assert model.score(a, b, name) == pytest.approx(best), (a, b)


def plain_hirst(starts, ends):
    """Follows every allowed path forwards."""
    steps = {"U": hirst.upward, "H": hirst.horizontal, "D": hirst.downward}
    allowed, best = {"U", "UH", "UD", "UHD", "H", "HD", "D", "DH"}, 0
    paths = {(sense, "") for sense in starts}
    for links in range(1, 6):
        paths = {
            (other, shape)
            for sense, so_far in paths
            for direction, step in steps.items()
            if (shape := so_far.removesuffix(direction) + direction) in allowed
            for other in step(sense)
        }
        found = [9 - links - len(shape) for sense, shape in paths if sense in ends and links > 1]
        best = max([best, *found])
    return best


def test_hirst_st_onge(model):
    senses = model.measure("hso").senses
    assert model.score("car", "automobile", "hso") == model.score("hot", "cold", "hso") == 1
    for a, b in [("guitar", "piano"), ("monk", "priest"), ("snore", "nap"), ("chilly", "tepid")]:
        best = max(plain_hirst(senses(x), set(senses(y))) for x, y in ((a, b), (b, a)))
        assert model.score(a, b, "hso") == best / 16, (a, b)
    assert model.score("guitar", "piano", "hso") == 5 / 16  # up to stringed instrument, and down


@pytest.mark.parametrize("name", ["lesk", "roget", "li"])
def test_words_that_the_corpus_lacks_and_texts(model, name):
    assert model.score("sorrows", "grief", name) > model.score("sorrows", "spoon", name)
    texts = "Zork felt sorrow", "Zork knew grief", "Zork had a spoon"
    assert 1 >= model.score(*texts[:2], name) > model.score(*texts[::2], name) > 0


def test_threads_share_a_measure(model):
    words = ["oak", "elm", "bread", "cheese", "harbour", "cloud", "anvil", "violet"]
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(lambda w: model.matrix([w], words, "path")[0].tolist(), words))
    assert rows == model.matrix(words, words, "path").tolist()


@pytest.mark.large
def test_nltk_may_hold_the_data_and_a_message_says_how_to_get_it(model, tmp_path):
    def score():
        command = [Path(sys.executable).with_name("ssa"), "score", "car", "automobile"]
        places = dict.fromkeys(["WNSEARCHDIR", "NLTK_DATA", "HOME"], str(tmp_path))
        flags = ["--measure", "path", "--model", model.path]
        return subprocess.run(command + flags, env=places, capture_output=True, text=True)

    if not Path(SYSTEM_FOLDER).exists():
        pytest.skip("install wordnet-base")
    assert "python -m nltk.downloader wordnet" in score().stderr
    (tmp_path / "corpora").mkdir()
    with zipfile.ZipFile(tmp_path / "corpora/wordnet.zip", "w") as archive:
        for path in filter(Path.is_file, Path(SYSTEM_FOLDER).iterdir()):
            archive.write(path, f"wordnet/{path.name}")
    assert score().stdout == "1.000000\n"
