import numpy as np
import pytest

from jobs.corpus.vocabulary import Vocabulary
from jobs.generate.smoothing import StemClasses, relatives_of, smoothed
from ssa_core.text.language import Language

COUNTS = {"animal": 600, "anime": 200, "guitar": 90, "unguitar": 20, "Nonguitar": 20, "road": 50}
VOCABULARY = Vocabulary.of([(word.lower(), word, n) for word, n in COUNTS.items()])
WORDS = [spelling for _, spelling in VOCABULARY.entries(0, len(COUNTS))]
ENGLISH = Language.named("en")
RELATIVES = relatives_of(
    range(len(WORDS)), VOCABULARY, StemClasses.of(VOCABULARY, ENGLISH), ENGLISH
)


def test_weights_follow_the_manual():
    cells = zip(RELATIVES.spread(np.arange(len(WORDS))), *RELATIVES[1:], strict=True)
    found = {(WORDS[a], WORDS[b]): weight for a, b, weight in cells}
    expected = {
        ("animal", "anime"): 0.25 * 1.25,
        ("anime", "animal"): 0.75 * 1.5,
        ("unguitar", "guitar"): 1,
    }
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(("cosine", "trust"), [(0, 0.3), (0.125, 0.65), (0.6, 1)])
def test_a_relative_that_is_used_otherwise_counts_for_less(cosine, trust):
    word, other = WORDS.index("unguitar"), WORDS.index("guitar")
    topic, usage = np.eye(len(WORDS)), np.eye(len(WORDS))
    topic[word, [word, other]] = (1 - cosine**2) ** 0.5, cosine
    _, found = smoothed(
        [topic, usage], RELATIVES, [topic[RELATIVES.columns], usage[RELATIVES.columns]]
    )
    assert found[word] == pytest.approx(usage[word] + trust * usage[other])
