"""Words as people write them. `words/` has a tiny dump for each language, and pairs to score."""

import csv
from functools import cache
from pathlib import Path

import pytest

import ssa_core
from tests.bench import linking
from tests.support.running import build

pytestmark = pytest.mark.slow

FOLDER = Path(__file__).with_name("words")
CLEARLY_BELOW_ONE = 0.95

# Other words of the same kinds, for the English model.
MORE = {
    "same": "moon|MOON; Moon|moon; 1,000,000|1000000; 3.50|3.50; N.A.S.A.|NASA; CO₂|CO2; C♯|C#; "
    "co-operate|cooperate; don't go|do not go; dog’s|dog; −40|-40; Tromsø|Tromso; cities|city; "
    "THE QUICK BROWN FOX|the quick brown fox; walked|walking; cafe|café; pdf|PDF; "
    "world war ii|World War II; u.s.|US; prefix|prefixes; think|thinking; sing|singing; "
    "bed|beds; non-traditional|nontraditional",
    "different": "C|C++; .NET|net; AT&T|T; 1.5|15; 1e5|1e-5; universe|university; organ|organic; "
    "general|generous; new|news; re-sign|resign; World War I|World War II; LED|led; "
    "Type A Blood|blood type; Browne|brown; morning|morn; Mars|mar",
    "known": "May|month; WHO|health; AT&T|telephone; U.S.|Canada",
}
with (FOLDER / "pairs.tsv").open(encoding="utf-8", newline="") as file:
    _, *ROWS = csv.reader(file, delimiter="\t")
ROWS += [["en", *pair.split("|"), kind] for kind in MORE for pair in MORE[kind].split("; ")]


@pytest.fixture(scope="module")
def model_of(request, tmp_path_factory):
    @cache
    def model(code):
        if code == "en":
            return request.getfixturevalue("large_model")
        source, folder = [FOLDER / f"{code}.xml"], tmp_path_factory.mktemp(code) / "model"
        if code == "ja":
            dump = request.getfixturevalue("data") / "dumps/jawiki-truncated-100k.xml.xz"
            source = [dump, "--allow-truncated"]
        assert build(*source, "--model", folder) == 0
        return ssa_core.load(folder)

    return model


@pytest.mark.parametrize(
    ("code", "left", "right", "expected"),
    [pytest.param(*row, marks=[pytest.mark.large] * (row[0] in ("en", "ja"))) for row in ROWS],
)
def test_pairs(model_of, code, left, right, expected):
    score = model_of(code).score(left, right, unknown="error")
    if expected == "same":
        assert score == 1
    else:
        assert 0 <= score < CLEARLY_BELOW_ONE


@pytest.mark.parametrize("code", [path.stem for path in sorted(FOLDER.glob("*.xml"))])
def test_every_printed_word_was_written_and_leads_to_its_own_row(model_of, code):
    model, text = model_of(code), (FOLDER / f"{code}.xml").read_text("utf-8")
    words = model.store.vocabulary()
    assert words
    for word in words:
        assert word.spelling in text
        assert model.words(word.spelling)[0].stem == word.stem
        assert all(neighbor in text for neighbor, _ in model.neighbors(word.spelling))


@pytest.mark.large
@pytest.mark.parametrize("word", ["us", "The", "the", "it", "who", "THE", "And", "After"])
def test_a_stop_word_that_is_no_name_gives_no_word(large_model, word):
    assert large_model.words(word) == []


# These share the large model, which takes minutes to build.
@pytest.mark.large
@pytest.mark.parametrize(
    ("text", "closer", "further"),
    [
        ("Steve Jobs", "Apple", "employment"),
        ("steve jobs", "Bill Gates", "Steve Irwin"),
        ("hot dog", "sausage", "puppy"),
        ("New York", "Manhattan", "New Zealand"),
        ("[[Mercury (planet)]]", "Venus", "arsenic"),
        ("the bank of the river", "the shore of the stream", "the bank lent money"),
        ("He lives in New York.", "He lives in Manhattan.", "He lives in New Zealand."),
        ("flashlight", "lamp", "pytorch"),
    ],
)
def test_names_and_senses(large_model, text, closer, further):
    assert large_model.score(text, closer) > large_model.score(text, further) + 0.05


@pytest.mark.large
def test_the_linker_beats_the_commonest_sense(large_model, data):
    judged = linking.documents(data / "tasks/linking/tune/oke.jsonl")
    ours, commonest = linking.accuracy(large_model, judged)
    by_default, _, keyphrases = linking.detection(large_model, judged)
    assert min(ours - commonest, by_default - keyphrases) > 0.05
